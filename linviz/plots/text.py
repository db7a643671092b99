"""Text for live frames. Setting a label takes milliseconds, so on screen each is set once and kept."""

import re
from functools import lru_cache
from itertools import accumulate
from unicodedata import bidirectional

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from linviz.arrays import Array
from linviz.plots.style import font_for

LINE_HEIGHT = 1.4  # in ems
_DESCENT = 0.36
_SHIFTS = 4  # places within a pixel at which text can start
_SPARE = 4  # pixels
_RUN = re.compile(r"[0-9]|[^0-9]+")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Replace control characters, which no font draws and an SVG file may not hold."""
    return _UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "\N{REPLACEMENT CHARACTER}", text)


@lru_cache(maxsize=4)
def _bench(dpi: float) -> tuple[Figure, RendererAgg]:
    return Figure(dpi=dpi), RendererAgg(1, 1, dpi)


@lru_cache(maxsize=4096)
def _ink_width(text: str, size: float, dpi: float) -> float:
    return float(_bench(dpi)[1].get_text_width_height_descent(text, font_for(text, size), ismath=False)[0])


def _advance(text: str, size: float, dpi: float) -> float:
    """How far some text moves the next along."""
    return _ink_width(f"|{text}|", size, dpi) - _ink_width("||", size, dpi)


def _runs(text: str, size: float, dpi: float) -> list[tuple[str, float]]:
    """Cut a line into its digits and the text between them, each with its offset in pixels.

    A live number is new in every frame, and its parts are not. Right-to-left text is ordered as a whole.
    """
    text = printable(text)
    is_whole = not text or any(bidirectional(letter) in ("R", "AL") for letter in text)
    runs = [text] if is_whole else _RUN.findall(text)
    offsets = accumulate((_advance(run, size, dpi) for run in runs[:-1]), initial=0.0)
    return list(zip(runs, offsets, strict=True))


@lru_cache(maxsize=4096)
def text_width(text: str, size: float, dpi: float) -> float:
    """Return the width of a line of text, in pixels."""
    last, offset = _runs(text, size, dpi)[-1]
    return offset + _ink_width(last, size, dpi)


def set_text(
    renderer: RendererBase, x: float, y: float, text: str, size: float, colour: str, dpi: float
) -> None:
    """Draw one line, with the lower left corner of its box at a pixel."""
    text = printable(text)
    baseline = y + _DESCENT * size * dpi / 72
    label = Text(x, baseline, text, color=colour, fontproperties=font_for(text, size), parse_math=False)
    label.set(figure=_bench(dpi)[0], transform=IdentityTransform())
    label.draw(renderer)


@lru_cache(maxsize=2048)
def _coverage(run: str, shift: float, size: float, dpi: float) -> Array:
    """How much of each pixel some text covers, from the bottom row up, when it starts within a pixel."""
    height = round(LINE_HEIGHT * size * dpi / 72)
    renderer = RendererAgg(round(_ink_width(run, size, dpi)) + _SPARE, height, dpi)
    set_text(renderer, shift, 0, run, size, "black", dpi)
    return np.asarray(renderer.buffer_rgba())[::-1, :, 3].copy()


@lru_cache(maxsize=1024)
def text_image(text: str, size: float, colour: str, dpi: float) -> Array:
    """Render what `set_text` draws, as RGBA from the bottom row up."""
    parts = []
    for run, offset in _runs(text, size, dpi):
        left, step = divmod(round(offset * _SHIFTS), _SHIFTS)
        parts.append((left, _coverage(run, step / _SHIFTS, size, dpi)))
    width = max(left + part.shape[1] for left, part in parts)
    image = np.empty((len(parts[0][1]), width, 4), dtype=np.uint8)
    image[:] = *(round(255 * share) for share in to_rgb(colour)), 0
    for left, part in parts:
        alpha = image[:, left : left + part.shape[1], 3]
        np.maximum(alpha, part, out=alpha)
    return image


@lru_cache(maxsize=4096)
def _ems_of(letter: str) -> float:
    """The ems that a letter takes in a line. Adding these up is far quicker than setting a long text."""
    return _advance(printable(letter), 100, 72) / 100


def _letters_within(text: str, ems: float) -> int:
    """How many of a text's first letters fit. Hinting can widen them a little."""
    ends = accumulate(map(_ems_of, text))
    return next((count for count, end in enumerate(ends) if end * 1.02 > ems), len(text))


@lru_cache(maxsize=256)
def elided(text: str, ems: float) -> str:
    """Cut a line with an ellipsis, if it is wider than so many ems."""
    if len(text) * 2 < ems or _letters_within(text, ems) == len(text):
        return text
    return text[: max(1, _letters_within(text, ems - 1))].rstrip() + "…"


def wrapped(text: str, ems: float) -> list[str]:
    """Break text into lines of so many ems, between words or, in a longer word, between letters."""
    lines, rest = [], re.sub(r"[^\S\xa0]+", " ", text).strip()
    while rest:
        end = max(1, _letters_within(rest, ems))
        if end < len(rest) and (space := rest.rfind(" ", 0, end + 1)) > 0:
            end = space
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines
