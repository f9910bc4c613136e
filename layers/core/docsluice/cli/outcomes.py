"""Progress, warnings and errors on standard error, while files are parsed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

from docsluice.cli.console import progress_bar, say
from docsluice.local.jobs import Failure, Parsed, Watcher

_SHOWN_WARNINGS = 5
_SHOWN_PLACES = 3
_PAGES_WORTH_A_BAR = 30


@contextmanager
def watching(files: int, quiet: bool = False) -> Iterator[Watcher]:
    """Show a bar for the files or, if there is one, for its pages. Unless `quiet`, say each file's faults."""
    with progress_bar("Parsing", files) as advance, ExitStack() as page_bar:
        advance_pages: Callable[[int], None] | None = None
        shown = 0

        def on_pages(done: int, total: int) -> None:
            nonlocal advance_pages, shown
            if files == 1 and total >= _PAGES_WORTH_A_BAR:
                advance_pages = advance_pages or page_bar.enter_context(progress_bar("Pages", total))
                advance_pages(done - shown)
                shown = done

        def on_file(name: str, outcome: Parsed[Any] | Failure) -> None:
            page_bar.close()
            if not quiet:
                _say_outcome(name, outcome)
            advance()

        yield Watcher(on_file, on_pages)


def _say_outcome(name: str, outcome: Parsed[Any] | Failure) -> None:
    if isinstance(outcome, Failure):
        say(f"{name}: error ({outcome.code}): {outcome.message}")
        return
    places: dict[tuple[str, str], list[str]] = {}
    for code, message, place in outcome.notices:
        places.setdefault((code, message), []).append(place)
    for (code, message), found in islice(places.items(), _SHOWN_WARNINGS):
        where = "; ".join(filter(None, found[:_SHOWN_PLACES]))
        more = f" and {len(found) - _SHOWN_PLACES} more" if len(found) > _SHOWN_PLACES else ""
        say(f"{name}: warning ({code}): {message}" + (f" [{where}{more}]" if where else ""))
    if len(places) > _SHOWN_WARNINGS:
        say(f"{name}: {len(places) - _SHOWN_WARNINGS} more warnings are in the document's JSON.")
