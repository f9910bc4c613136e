"""What an invitation (iCalendar) says of its meeting. A mail program shows this above the text, which omits it."""

import re

from docsluice.markup.inline import escape
from docsluice.model import Block

WORD = re.compile(r"[^\W_]+")

_REPEATS = 0.9
_LABELS = {"SUMMARY": "Event", "DTSTART": "Start", "DTEND": "End", "RRULE": "Repeats", "LOCATION": "Location"}
_LABELS |= {"STATUS": "Status", "DESCRIPTION": "Description"}
_LINE = re.compile(r'(?m)^([A-Za-z-]++)((?:;(?:"[^"\n]*+"|[^":\n])*+)?):(.*)')
_TIME = re.compile(r"(\d{4})(\d\d)(\d\d)(?:T(\d\d)(\d\d)\d\d(Z?))?")
_ZONE = re.compile(r'TZID=(?:"([^"]*)"|([^;]*))')


def invitation_blocks(calendar: str, body_words: set[str]) -> list[Block]:
    """Return a paragraph for each event. A description that only repeats the mail's text is left out."""
    events: list[dict[str, str]] = []
    inside: list[str] = []
    for name, parameters, value in _LINE.findall(re.sub(r"\r?\n[ \t]", "", calendar)):
        name, value = name.upper(), value.strip()
        if name == "BEGIN":
            inside.append(value.upper())
            events += [{}] * (inside[-1] == "VEVENT")
        elif name == "END":
            del inside[-1:]
        elif inside[-1:] == ["VEVENT"]:
            events[-1][name] = _time(value, parameters) if name.startswith("DT") else _unescaped(value)
    for event in events:
        words = set(WORD.findall(event.get("DESCRIPTION", "")))
        if len(words & body_words) >= _REPEATS * len(words):
            event.pop("DESCRIPTION", "")
    lines = ([f"{label}: {event[name]}" for name, label in _LABELS.items() if event.get(name)] for event in events)
    return [Block(kind="paragraph", text=escape("\n".join(found))) for found in lines if found]


def _time(value: str, parameters: str) -> str:
    if not (found := _TIME.fullmatch(value)):
        return value
    year, month, day, hour, minute, in_utc = found.groups("")
    zone = "UTC" if in_utc else "".join(named.groups("")) if (named := _ZONE.search(parameters)) else ""
    return " ".join(filter(None, (f"{year}-{month}-{day}", hour and f"{hour}:{minute}", zone)))


def _unescaped(value: str) -> str:
    return re.sub(r"\\(.)", lambda found: "\n" if found[1] in "nN" else found[1], value).strip()
