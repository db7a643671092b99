"""What the Scores and Residuals views draw."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from linviz.analysis.views.calculator import ViewData
from linviz.arrays import Floats, Ints
from linviz.scene.display import Limits
from linviz.scene.specification import Variable

Coordinates = Callable[[Ints], tuple[Floats, Floats]]

MAX_RINGS = 40  # more would hide the points


def nowhere(rows: Ints) -> tuple[Floats, Floats]:
    """Give no place to any row, for a picture that draws no points."""
    return np.full(len(rows), np.nan), np.full(len(rows), np.nan)


class Curve(NamedTuple):
    """The graph of a function."""

    xs: Floats
    ys: Floats
    label: str = ""
    output_class: int | None = None  # whose colour it takes


class Guide(NamedTuple):
    """A straight line to judge the points by."""

    xs: tuple[float, float]
    ys: tuple[float, float]
    label: str = ""


class CalibrationCurve(NamedTuple):
    """One entry for each bin of the predicted probability of one class."""

    output_class: int
    predicted: Floats  # the mean probability
    observed: Floats  # the share of the cases that are of the class
    low: Floats  # of that share's confidence interval
    high: Floats


@dataclass(frozen=True, eq=False)
class ScoresData(ViewData):
    """The points of the Scores or Residuals view, and its axes."""

    kind: Literal[
        "curve",
        "leads",
        "loss",
        "probability",
        "term",
        "angle",
        "calibration",
        "residuals",
        "diagnostic",
        "residual-loss",
        "residual-weight",
    ]
    limits: Limits
    names: tuple[str, str]  # of the axes
    drawn_rows: Ints  # the rows in use that are drawn
    coordinates: Coordinates  # of any rows in use; NaN for one that has no place
    flagged: Ints  # the drawn rows that are mistakes, or have high leverage or influence
    guides: tuple[Guide, ...] = ()
    calibration: tuple[CalibrationCurve, ...] = ()
    x_variable: Variable | None = None  # the column along the horizontal axis, if one is
    curves: tuple[Curve, ...] = ()
    peaks: tuple[tuple[float, float], ...] = ()  # of the curves
    handle: tuple[float, float] | None = None  # where the line on show is, among the lines of a curve
