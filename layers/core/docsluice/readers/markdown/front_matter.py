"""YAML between `---` lines, or TOML between `+++` lines, at the top of a file."""

import json
import re

from pydantic_core import PydanticSerializationError, to_json

from docsluice.model import Block
from docsluice.readers.html.metadata import metadata_of
from docsluice.readers.spans import SourceText, with_newlines
from docsluice.reading import Reading

_OPENING = re.compile(r"\s*+(---|\+\+\+)[ \t]*(?=[\r\n])")
_CLOSING = {
    "---": re.compile(r"[\r\n](?:---|\.\.\.)(?=[ \t]*(?:[\r\n]|\Z))"),
    "+++": re.compile(r"[\r\n]\+\+\+(?=[ \t]*(?:[\r\n]|\Z))"),
}
# Without a key right below it, the first line is a thematic break.
_FIRST_KEY = re.compile(r"""\n(?:\#.*\n)*+["']?\w[\w .-]*+["']?(?::\s|[ \t]*=)|\n\[\w""")
# All else stays text. YAML 1.1 would make false of NO, 8 of 010, 750 of 12:30, and 1.1 of version 1.10.
_TYPED_VALUES = {
    "null": "~|null|",
    "bool": "[Tt]rue|[Ff]alse",
    "int": "0|-?[1-9][0-9]{0,14}",
    "float": r"-?(?:0|[1-9][0-9]{0,8})\.[0-9]{0,5}[1-9]",
}
_MAX_LENGTH = 100_000
_MAX_DEPTH = 30


def read_front_matter(source: SourceText, reading: Reading) -> int:
    """Put the front matter in the reading's metadata, and return where it ends: 0 if there is none."""
    opening = _OPENING.match(source.text)
    closing = opening and _CLOSING[opening[1]].search(source.text, opening.end(), _MAX_LENGTH)
    if not (opening and closing):
        return 0
    body = with_newlines(source.text[opening.end() : closing.start() + 1])
    if not _FIRST_KEY.match(body):
        return 0
    language = "yaml" if opening[1] == "---" else "toml"
    try:
        values = _load_yaml(body) if language == "yaml" else _load_toml(body)
        fields = json.loads(to_json(values, inf_nan_mode="strings"))
    except (ValueError, TypeError, RecursionError, PydanticSerializationError):
        locator = source.locator(opening.start(1), closing.end())
        reading.warn("damaged_part", f"The front matter is not plain {language.upper()}; it was kept as code.", locator)
        reading.blocks.append(Block(kind="code", text=body.strip("\n"), language=language, locator=locator))
        return closing.end()
    if not isinstance(fields, dict):
        return 0
    reading.metadata = metadata_of(fields).model_copy(update={"front_matter": fields})
    return closing.end()


def _load_toml(text: str) -> object:
    import tomllib

    return tomllib.loads(text)


def _load_yaml(text: str) -> object:
    """Refuse aliases, with which a few lines expand to gigabytes, and tags, which make values that JSON lacks."""
    import yaml  # most files have no front matter, and need not wait for it

    class Loader(yaml.SafeLoader):
        yaml_implicit_resolvers = {}  # noqa: RUF012 (as PyYAML declares it)

    for kind, pattern in _TYPED_VALUES.items():
        Loader.add_implicit_resolver(f"tag:yaml.org,2002:{kind}", re.compile(rf"(?:{pattern})\Z"), None)
    depth = 0
    try:
        for event in yaml.parse(text, yaml.SafeLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or getattr(event, "tag", None) or depth > _MAX_DEPTH:
                raise ValueError("not plain YAML")
        return yaml.load(text, Loader)
    except yaml.YAMLError:
        raise ValueError("not YAML") from None
