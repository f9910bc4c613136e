import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
os.environ["ALIBABA_CLOUD_ECS_METADATA_DISABLED"] = "true"

# A developer's own providers and limits must not reach the tests, and OCR runs only where a test asks for it.
for name in [name for name in os.environ if name.startswith("DOCSLUICE_") and name != "DOCSLUICE_CORPUS"]:
    del os.environ[name]
os.environ["DOCSLUICE_OCR"] = "off"


@pytest.fixture(scope="session")
def corpus():
    """The folder of public test files."""
    from tests.support import CORPUS

    if CORPUS is None:
        pytest.skip("DOCSLUICE_CORPUS is not set")
    return CORPUS
