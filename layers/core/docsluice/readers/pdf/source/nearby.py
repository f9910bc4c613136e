"""Find the words at some height without going through them all."""

from collections import defaultdict

from docsluice.layout.page import Word

_BAND = 16  # points


class Nearby:
    def __init__(self, words: list[Word], page_height: float) -> None:
        self._words, self._height = words, page_height
        self._bands: defaultdict[float, list[int]] = defaultdict(list)
        for index, word in enumerate(words):
            self._bands[word.y // _BAND].append(index)

    def between(self, top: float, bottom: float) -> list[tuple[int, Word]]:
        """Each word whose middle is there, with its index."""
        bands = range(int(max(top, 0) // _BAND), int(min(bottom, self._height) // _BAND) + 1)
        found = ((index, self._words[index]) for band in bands for index in self._bands.get(band, ()))
        return [(index, word) for index, word in found if top <= word.y <= bottom]
