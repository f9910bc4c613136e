"""Where the project and the public test files are."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
CASES = ROOT / "tests" / "fixtures" / "cases"
CORPUS = Path(os.environ["DOCSLUICE_CORPUS"]).resolve() if os.environ.get("DOCSLUICE_CORPUS") else None
