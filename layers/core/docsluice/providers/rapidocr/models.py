"""RapidOCR's two models: one finds lines, and one reads them. Both come inside its package."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib.resources import files
from math import atan2, degrees, dist, sqrt
from typing import Any, NamedTuple

import numpy
from PIL import Image
from rapidocr import RapidOCR

from docsluice.errors import ParseError
from docsluice.geometry import Box
from docsluice.readers.pictures import strips

Point = tuple[float, float]

_FEWEST_PIXELS = 500_000  # small print is missed below this
_MOST_PIXELS = 3_000_000  # and the detector needs a gigabyte above this
_STRIP_PIXELS = 900_000  # in a strip much longer than a page, thin lines are missed
_MARGIN = 16  # text that touches the edge is missed
_ALL_CORES = -1
_MOST_THREADS = 8


class Quad(NamedTuple):
    """The corners of a line of text, which may be skewed."""

    top_left: Point
    top_right: Point
    bottom_right: Point
    bottom_left: Point

    @property
    def box(self) -> Box:
        xs, ys = zip(*self, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    @property
    def length(self) -> float:
        return max(dist(self.top_left, self.top_right), dist(self.top_left, self.bottom_left))

    @property
    def thickness(self) -> float:
        return min(dist(self.top_left, self.top_right), dist(self.top_left, self.bottom_left))

    @property
    def is_tall(self) -> bool:
        return dist(self.top_left, self.bottom_left) >= 1.5 * dist(self.top_left, self.top_right)

    @property
    def skew(self) -> float:
        """By how many degrees the long side is turned clockwise from level or upright."""
        (x, y), (far_x, far_y) = self.top_left, self.bottom_left if self.is_tall else self.top_right
        return (degrees(atan2(far_y - y, far_x - x)) + 45) % 90 - 45


def detect(picture: Image.Image) -> list[Quad]:
    return [
        Quad(*((x, y + top) for x, y in quad))
        for top, strip in strips(picture, _STRIP_PIXELS)
        for quad in _detect_at_once(strip)
    ]


def recognise(picture: Image.Image, quads: list[Quad], flipped: bool = False) -> list[tuple[str, float]]:
    """Return each line's text and confidence. A tall line is read downward, or upward if `flipped`."""
    if not quads:
        return []
    # One thread for each line: threads that share so small a job spin in wait, and starve other processes.
    engine = _engine(threads=1)

    def read(crop: Any) -> tuple[str, float]:
        result = engine.recognize_txt([numpy.ascontiguousarray(numpy.rot90(crop, 2 * flipped))])
        return result.txts[0].strip(), float(result.scores[0])

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        return list(pool.map(read, engine.crop_text_regions(_as_bgr(picture), numpy.array(quads, "float32"))))


def _detect_at_once(picture: Image.Image) -> list[Quad]:
    pixels = picture.width * picture.height
    scale = min(sqrt(min(max(pixels, _FEWEST_PIXELS), _MOST_PIXELS) / pixels), 2)
    size = (max(round(picture.width * scale), 1), max(round(picture.height * scale), 1))
    scaled = _as_bgr(picture.resize(size, Image.Resampling.LANCZOS))
    framed = numpy.pad(scaled, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)), mode="median")
    found = _engine(threads=_ALL_CORES)(framed, use_det=True, use_cls=False, use_rec=False).boxes
    corners = [] if found is None else numpy.clip((found - _MARGIN) / scale, 0, picture.size).tolist()
    return [quad for quad in (Quad(*map(tuple, four)) for four in corners) if quad.thickness >= 2]


@cache
def _engine(threads: int) -> Any:
    # ONNX Runtime, which loads with the first model, reports its use to Microsoft unless it finds this.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    return RapidOCR(
        params={
            "Global.log_level": "error",
            "Global.use_preprocess_img": False,  # it would shrink a long screenshot beyond reading
            "Global.use_vertical_padding": False,
            "Det.model_path": _model_path("det"),
            "Det.limit_side_len": 32,
            "Det.box_thresh": 0.3,  # thin lines score near the usual 0.5; what is no text fails when it is read
            "Det.max_candidates": 20_000,  # lines past this are silently dropped
            "Rec.model_path": _model_path("rec"),
            "EngineConfig.onnxruntime.intra_op_num_threads": threads,
        }
    )


def _model_path(task: str) -> str:
    """Given no path, RapidOCR would download a model that it misses."""
    paths = sorted(str(path) for path in (files("rapidocr") / "models").iterdir() if f"_{task}_" in path.name)
    if not paths:
        raise ParseError("ocr_required", "RapidOCR is installed without its models. Install the extra 'ocr' again.")
    return paths[0]


def _as_bgr(picture: Image.Image) -> Any:
    return numpy.ascontiguousarray(numpy.asarray(picture)[:, :, ::-1])
