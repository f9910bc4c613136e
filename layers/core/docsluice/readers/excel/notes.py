"""Notes and threaded comments on cells."""

from collections.abc import Iterator, Mapping

from docsluice.markup.inline import escape
from docsluice.model import Block
from docsluice.readers.excel.references import Area, Position, parse_area
from docsluice.readers.excel.sheet import Sheet
from docsluice.readers.excel.strings import S, read_string, unescaped
from docsluice.readers.office.package import Part
from docsluice.readers.office.xml import integer

_MAX_CONTEXT_LENGTH = 60


def read_people(part: Part | None) -> dict[str, str]:
    return {person.get("id", ""): person.get("displayName", "") for person in (part.xml() if part else ())}


def note_blocks(sheet: Sheet, part: Part, people: Mapping[str, str]) -> Iterator[tuple[Position, Block]]:
    """A note is found apart from its table, so it names its cell, its row's label and the cell's value."""
    # For older versions, Excel also keeps each thread as a note that starts with a long notice.
    for cell, text in (dict(_notes(part)) | _threads(part, people)).items():
        if text and not sheet.is_hidden(*cell.corner):
            row = sheet.rows.get(cell.top, {})
            sheet.budget.spread(len(row))
            context = dict.fromkeys((row[min(row)], row.get(cell.left, "")) if row else ())
            about = ", ".join(_shortened(words) for words in context if words)
            text = f"{cell} ({about}): {text}" if about else f"{cell}: {text}"
            yield cell.corner, Block(kind="note", text=escape(text), locator=sheet.locate(cell))


def _notes(part: Part) -> Iterator[tuple[Area, str]]:
    for root in (notes.xml() for notes in part.all("comments")):
        authors = dict(enumerate(author.text or "" for author in root.iterfind(f"{S}authors/{S}author")))
        for note in root.iterfind(f"{S}commentList/{S}comment"):
            cell, body = parse_area(note.get("ref")), note.find(f"{S}text")
            if cell and body is not None:
                text = read_string(body)
                text = text if isinstance(text, str) else text.text
                # Excel starts a note with its author's name on a line of its own.
                author = authors.get(integer(note.get("authorId")), "")
                yield cell, text.replace(f"{author}:\n", f"{author}: ", 1) if text.startswith(author) else text


def _threads(part: Part, people: Mapping[str, str]) -> dict[Area, str]:
    threads: dict[Area, list[str]] = {}
    for comment in (comment for threaded in part.all("threadedComment") for comment in threaded.xml()):
        text = unescaped(comment.findtext("{*}text", "")).strip()
        if text and (cell := parse_area(comment.get("ref"))):
            author = _shortened(people.get(comment.get("personId", ""), ""))
            threads.setdefault(cell, []).append(f"{author}: {text}" if author else text)
    return {cell: "\n".join(comments) for cell, comments in threads.items()}


def _shortened(text: str) -> str:
    return " ".join(text[:_MAX_CONTEXT_LENGTH].split()) + "…" * (len(text) > _MAX_CONTEXT_LENGTH)
