"""Descriptions of figures, by a vision model."""

from docsluice.reading import Reading
from docsluice.settings import Settings


def needs_descriptions(reading: Reading, settings: Settings) -> bool:
    return bool(reading.assets) and settings.describes_pictures
