"""What the views' calculations share."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Generic, TypeVar

import numpy as np

from linviz.analysis.metrics import Evaluation
from linviz.analysis.result import Result
from linviz.arrays import Floats, Ints
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.display import Span
from linviz.scene.positions import span_around
from linviz.solver import FittedModel, Problem

MAX_DRAWN_POINTS = 1500
_MIN_PER_CLASS = 40


@dataclass(frozen=True, eq=False)
class ViewData:
    """What a view shows of a result."""

    result: Result
    caption: str


F = TypeVar("F", bound=ViewData)


class NotApplicable(Exception):
    """Raised where a view does not apply to a result. Its message says why, in one line."""


class ViewCalculator(Generic[F]):
    """Computes a view's data from a Result.

    It caches what the next result may share, so use it from one thread at a time.
    """

    unfinished = False  # whether another run on the same result would add to its data
    may_reveal_fit = True  # False if it draws nothing but `result.shown`, which may be the user's own line

    def compute(self, result: Result, on_progress: ProgressCallback, in_gesture: bool) -> F:
        raise NotImplementedError

    def run(
        self, result: Result, on_progress: ProgressCallback = ignore_progress, in_gesture: bool = False
    ) -> F | str:
        """Return the view's data, or the reason why there is none."""
        self.unfinished = False
        if result.hidden_fit is not None and self.may_reveal_fit:
            return result.message
        try:
            with np.errstate(all="ignore"):  # the last steps of a diverged descent overflow
                return self.compute(result, on_progress, in_gesture)
        except NotApplicable as reason:
            return str(reason)

    def complete(self, result: Result, on_progress: ProgressCallback = ignore_progress) -> F | str:
        view_data = self.run(result, on_progress)
        while self.unfinished:
            view_data = self.run(result, on_progress)
        return view_data


def require_fit(result: Result) -> tuple[FittedModel, Evaluation]:
    """Return the model on show and its evaluation, or raise NotApplicable if there are none."""
    if result.shown is None or result.evaluation is None:
        raise NotApplicable(result.message)
    if result.evaluation.train is None:
        raise NotApplicable("There are no points to fit yet. Add some.")
    return result.shown, result.evaluation


def evenly_spaced(count: int, max_count: int) -> Ints:
    """Return up to `max_count` evenly spaced indices out of `count`, with the first and the last."""
    return (
        np.arange(count)
        if count <= max_count
        else np.linspace(0, count - 1, max_count).round().astype(np.intp)
    )


def random_subset(count: int, max_count: int) -> Ints:
    """Return up to `max_count` random indices out of `count`, sorted, and the same every time."""
    if count <= max_count:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, max_count, replace=False, shuffle=False))


def sample_rows(points: Problem) -> Ints:
    """Choose the points to draw: all of a few, or a sample of many in which no class goes missing."""
    count = len(points.y)
    chosen = random_subset(count, MAX_DRAWN_POINTS)
    if count > MAX_DRAWN_POINTS and points.classes:
        drawn = np.bincount(points.y[chosen], minlength=len(points.classes))
        for code in np.flatnonzero(drawn < _MIN_PER_CLASS):
            chosen = np.union1d(chosen, np.flatnonzero(points.y == code)[:_MIN_PER_CLASS])
    return chosen


def sample_note(drawn: int, count: int) -> str:
    """Return a sentence that says that only a sample is drawn, or "" if every point is."""
    return f"{drawn:,} of {count:,} points are drawn." if drawn < count else ""


def join_sentences(*parts: str) -> str:
    """Join whole sentences with spaces, skipping empty ones."""
    return " ".join(filter(None, parts))


def round_span(values: Floats, margin: float = 0.06) -> Span:
    """A range around the values that stays the same through small changes, since new axes are slow."""
    low, high = span_around(values[np.isfinite(values)], margin)
    unit = 2.0 ** math.floor(math.log2((high - low) / 12))
    return math.floor(low / unit) * unit, math.ceil(high / unit) * unit
