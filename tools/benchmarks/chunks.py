"""How well chunks retrieve and survive an edit, and how near the default counter is to a real tokenizer."""

from tokenizers import Tokenizer

import docsluice
from tools.benchmarks.parsers import table
from tools.benchmarks.score import retrieval
from tools.paths import CORPUS

_TOKENIZER = "FacebookAI/xlm-roberta-base"
_CHINESE = ["office/txt/chatchat_test.txt", "office/md/chatchat_zh_applications.md", "pdf/chinese-quarterly-report.pdf"]
_INSERTED = b"\n\nA paragraph was added here. It is about nothing in particular, and has two sentences.\n\n"


def report():
    if not CORPUS:
        return "Needs DOCSLUICE_CORPUS."
    paths = sorted(CORPUS.glob("retrieval/*.md"))
    english = [chunk for path in paths for chunk in _chunks(path.read_bytes(), path)]
    chinese = [chunk for name in _CHINESE for chunk in _chunks((CORPUS / name).read_bytes(), CORPUS / name)]
    tokenizer = Tokenizer.from_pretrained(_TOKENIZER).compile()
    rows = [
        ["Retrieval score", retrieval.score(CORPUS / "retrieval", [chunk.embed_text for chunk in english])],
        ["Ids kept after an insertion, in the worst of the texts", f"{min(map(_ids_kept, paths)):.1%}"],
    ]
    for label, chunks in (("English", english), ("Chinese", chinese)):
        real = [len(tokenizer.encode(chunk.embed_text).ids) for chunk in chunks]
        ratio, over = sum(real) / sum(chunk.tokens for chunk in chunks), sum(count > 512 for count in real)
        rows.append([f"{label}: real tokens for each counted", f"{ratio:.2f}"])
        rows.append([f"{label}: chunks over 512 real tokens", f"{over} of {len(real)}; the longest has {max(real)}"])
    return table(["", "docsluice"], rows)


def _chunks(data, path):
    return docsluice.chunk(docsluice.parse(data, name=path.name, ocr="off"))


def _ids_kept(path):
    data = path.read_bytes()
    before = {chunk.id for chunk in _chunks(data, path)}
    after = {chunk.id for chunk in _chunks(data.replace(b"\n", _INSERTED, 1), path)}
    return len(before & after) / len(before)
