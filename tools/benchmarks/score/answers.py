"""Does a keyword search over a whole folder bring up a chunk that answers the question?

usage: answers.py COMPANY_DIR CHUNKS_DIR    (CHUNKS_DIR holds <file name>.jsonl with "embed_text")

A chunk answers if it is from the right file and holds all the evidence: for a table, the row's
label, the column's header and the value. `anywhere` is the share of questions that some chunk
answers, and `top_5` the share for which BM25 ranks such a chunk among the first five.
"""

import json
import re
import sys
import unicodedata
from pathlib import Path

import bm25s


def folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))


def terms(text: str) -> list[str]:
    """Words, and pairs of Chinese characters."""
    return re.findall(r"[^\W_\u4e00-\u9fff]+", folded(text)) + re.findall(r"(?=([\u4e00-\u9fff]{2}))", folded(text))


def score(folder: Path, outputs: Path) -> dict[str, tuple[bool, bool]]:
    """For each question: whether any chunk answers it, and whether one of the first five does."""
    chunks = [
        (p.stem, json.loads(line)["embed_text"])
        for p in sorted(outputs.glob("*.jsonl"))
        for line in p.read_bytes().splitlines()
    ]
    texts = [bare(text) for _, text in chunks]
    index = bm25s.BM25()
    index.index([terms(text) for _, text in chunks], show_progress=False)
    result = {}
    for asked in map(json.loads, (folder / "questions.jsonl").read_bytes().splitlines()):
        evidence = [bare(each) for each in asked["evidence"]]
        good = {
            i for i, (name, _) in enumerate(chunks) if name == asked["file"] and all(e in texts[i] for e in evidence)
        }
        ranked, _ = index.retrieve([terms(asked["question"])], k=5, show_progress=False)
        result[asked["question"]] = bool(good), bool(good & set(ranked[0].tolist()))
    return result


def summary(questions: dict[str, tuple[bool, bool]]) -> dict[str, float]:
    anywhere, top = map(sum, zip(*questions.values(), strict=True))
    return {"anywhere": round(anywhere / len(questions), 3), "top_5": round(top / len(questions), 3)}


if __name__ == "__main__":
    scores = score(Path(sys.argv[1]), Path(sys.argv[2]))
    for question, (anywhere, top) in scores.items():
        if not top:
            print("ranked low:" if anywhere else "in no chunk:", question)
    print(summary(scores))
