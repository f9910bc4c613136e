"""Measure how much of each question's evidence BM25 retrieves within a fixed reading budget.

usage: retrieval.py RETRIEVAL_DIR CHUNKS_DIR    (CHUNKS_DIR holds <corpus>.jsonl with "embed_text")

The budget is the same for every chunker, so larger chunks gain nothing by being larger.
"""

import csv
import json
import re
import sys
from pathlib import Path
from statistics import mean

import bm25s

BUDGET_WORDS = 800


def words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def triples(tokens: list[str]) -> set[tuple[str, ...]]:
    return set(zip(tokens, tokens[1:], tokens[2:], strict=False))


def score(folder: Path, chunks: list[str]) -> float:
    """Return the mean share of evidence word triples found in the words read."""
    tokens = [words(chunk) for chunk in chunks]
    index = bm25s.BM25()
    index.index(tokens, show_progress=False)
    shares = []
    with (folder / "questions.csv").open(encoding="utf-8", newline="") as file:
        questions = [q for q in csv.DictReader(file) if (folder / f"{q['corpus_id']}.md").exists()]
    for question in questions:
        ranked, _ = index.retrieve([words(question["question"])], k=min(200, len(tokens)), show_progress=False)
        read: set[tuple[str, ...]] = set()
        left = BUDGET_WORDS
        for hit in ranked[0]:
            read |= triples(tokens[hit][:left])
            left -= len(tokens[hit])
            if left <= 0:
                break
        evidence = set().union(*(triples(words(r["content"])) for r in json.loads(question["references"])))
        if evidence:
            shares.append(len(evidence & read) / len(evidence))
    return round(mean(shares), 3)


if __name__ == "__main__":
    lines = [line for path in sorted(Path(sys.argv[2]).glob("*.jsonl")) for line in path.read_bytes().splitlines()]
    print(score(Path(sys.argv[1]), [json.loads(line)["embed_text"] for line in lines]))
