"""How long `sync` takes when nothing has changed, and `search` beside `--help`."""

import random
import resource
import statistics
import subprocess
import sys
import time
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

from tools.benchmarks.parsers import table

FILES, SECTIONS = 10_000, 10
_REPEATS = 7
_WORDS_PER_SECTION = 120

_chance = random.Random(0)
_ENGLISH = ["".join(_chance.choices("abcdefghilmnoprstu", k=_chance.randint(3, 8))) for _ in range(30_000)]
_CHINESE = ["".join(chr(0x4E00 + _chance.randrange(3_000)) for _ in range(2)) for _ in range(30_000)]
# As in real prose, a word's frequency is the inverse of its rank: the first is in nearly every chunk.
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, 30_001)))
QUESTIONS = {
    "an English question": [" ".join(_ENGLISH[rank] for rank in (3, 60, 200, 900, 4_000))],
    "a Chinese question": ["".join(_CHINESE[rank] for rank in (3, 60, 200, 900, 4_000))],
    "the English one, with a filter": [
        " ".join(_ENGLISH[rank] for rank in (3, 60, 200, 900, 4_000)),
        "--where=source=team-7/*",
    ],
    "only the commonest words": [" ".join(_ENGLISH[:3])],
}


def report():
    with TemporaryDirectory() as folder:
        documents, results = Path(folder, "documents"), Path(folder, "results")
        write_documents(documents)
        first = cpu_seconds("sync", documents, "-o", results)
        return table(
            ["", "CPU seconds", "Ratio"], [["First `sync`", f"{first:.1f}", ""], *rows(documents, results, first)]
        )


def rows(documents, results, first):
    again = _median("sync", documents, "-o", results)
    yield [f"`sync` of {FILES:,} unchanged files", f"{again:.2f}", f"1/{first / again:.0f} of the first"]
    bare = _median("--help")
    yield ["`--help`", f"{bare:.3f}", ""]
    for label, arguments in QUESTIONS.items():
        seconds = _median("search", results, *arguments)
        yield [
            f"`search` of {FILES * SECTIONS:,} chunks: {label}",
            f"{seconds:.3f}",
            f"{seconds / bare:.1f} × `--help`",
        ]


def write_documents(folder):
    """Write Markdown files of about 8 KB, each section a chunk. One in five is Chinese."""
    chance = random.Random(1)
    for number in range(FILES):
        words, gap, stop = (_ENGLISH, " ", ". ") if number % 5 else (_CHINESE, "", "。")

        def phrase(length, words=words, gap=gap):
            return gap.join(chance.choices(words, cum_weights=_WEIGHTS, k=length))

        sections = (
            f"## {phrase(3)}\n\n{''.join(phrase(15) + stop for _ in range(_WORDS_PER_SECTION // 15))}\n"
            for _ in range(SECTIONS)
        )
        path = folder / f"team-{number // 100}" / f"note-{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"# {phrase(4)}\n\n" + "\n".join(sections), "utf-8")
    time.sleep(2)  # `sync` does not rely on the times of a file that was written just now


def cpu_seconds(*arguments):
    """Return the CPU time of the whole command, with its workers."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "docsluice", *arguments], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def _median(*arguments):
    return statistics.median(cpu_seconds(*arguments) for _ in range(_REPEATS))
