"""LaTeX formulas as pictures."""

from __future__ import annotations

import inspect
import math
import re
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from types import FrameType

from PySide6.QtCore import QByteArray, QRectF, Qt
from PySide6.QtGui import (
    QImage,
    QPainter,
)
from PySide6.QtSvg import QSvgRenderer

MAX_FORMULA_LENGTH = 3000  # characters
_MAX_FORMULA_SIZE = 120  # ems, either way
_TYPESETTER = threading.Lock()  # ziamath reads its font through one shared stream
_EM = 100  # the size at which outlines are kept
_MACRO = re.compile(r"\\(def|(re)?new(command|environment)|DeclareMathOperator)")  # can expand without end
# A sign, which ziamath would space as a sum or a difference. Words are passed over.
_SIGN = re.compile(r"\\text\{[^}]*\}|([=(,<>]|\\(?:approx|geq?|leq?|pm|times|cdot))\s*([-+]|\\pm\b)")
_MATRIX = re.compile(r"\\begin\{(.matrix)\}.*?\\end\{\1\}", re.DOTALL)


@dataclass(frozen=True)
class TypesetFormula:
    """A typeset formula. Lengths are in ems."""

    svg: str
    width: float
    height: float  # above the baseline
    depth: float  # below it


def _tidied(latex: str) -> str:
    """ziamath needs braces around a sign and a matrix with an exponent, and sets columns too close."""
    latex = _MATRIX.sub(lambda found: "{" + found[0].replace("&", r"\;\;&") + "}", latex)
    return _SIGN.sub(lambda found: f"{found[1]}{{{found[2]}}}" if found[1] else found[0], latex)


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Raise TimeoutError in the enclosed code once it has used `seconds` of processor time.

    ziamath's time doubles with each level of nesting and has no bound on a stretched bracket, and only
    a profile function can interrupt it on any thread.
    """
    deadline, cpu_deadline = time.monotonic() + seconds, time.thread_time() + seconds

    def check(frame: FrameType, *_: object) -> None:
        if time.monotonic() < deadline or time.thread_time() < cpu_deadline:  # the first clock is cheaper
            return
        # Python drops this function once it raises, so it must not raise where errors are ignored:
        # in a generator that is being closed, or in the standard library's clean-up code.
        in_typesetter = frame.f_globals.get("__name__", "").startswith(("ziamath", "latex2mathml"))
        if in_typesetter and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            raise TimeoutError

    sys.setprofile(check)
    try:
        yield
    finally:
        sys.setprofile(None)


@lru_cache(maxsize=1024)
def typeset_formula(latex: str, inline: bool, time_limit: float | None = None) -> TypesetFormula | None:
    """Typeset a formula; None if that fails or exceeds `time_limit` seconds. Any thread may call this."""
    if len(latex) > MAX_FORMULA_LENGTH or _MACRO.search(latex):
        return None
    with _TYPESETTER, warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # of its font
        from ziamath.config import config
        from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws no <symbol>
    try:
        with _TYPESETTER, nullcontext() if time_limit is None else _time_limit(time_limit):
            svg = Latex(_tidied(latex), size=_EM, inline=inline, color="currentColor").svg()
    except Exception:  # the parser's errors share no base class
        return None
    box = QSvgRenderer(QByteArray(svg.encode())).viewBoxF()
    if box.isEmpty() or max(box.width(), abs(box.top()), abs(box.bottom())) > _MAX_FORMULA_SIZE * _EM:
        return None
    return TypesetFormula(svg, box.width() / _EM, -box.top() / _EM, box.bottom() / _EM)


@lru_cache(maxsize=256)
def picture_of(
    outline: TypesetFormula, em: float, above: int, below: int, foreground: str, ratio: float
) -> QImage:
    """Draw a typeset formula, with its baseline `above` pixels from the top."""
    width = outline.width * em
    size = math.ceil(math.ceil(width + 1) * ratio), math.ceil((above + below) * ratio)
    image = QImage(*size, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    place = QRectF(0.5, above - outline.height * em, width, (outline.height + outline.depth) * em)
    with QPainter(image) as painter:
        QSvgRenderer(QByteArray(outline.svg.replace("currentColor", foreground).encode())).render(
            painter, place
        )
    return image


def formula_picture(latex: str, em: float, foreground: str, ratio: float) -> tuple[QImage, int]:
    """Draw one of linviz's own formulas. Returns the picture, and its baseline's depth in pixels."""
    outline = typeset_formula(latex, False)
    assert outline is not None
    above, below = math.ceil(outline.height * em), max(0, math.ceil(outline.depth * em))
    return picture_of(outline, em, above, below, foreground, ratio), above
