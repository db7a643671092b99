"""The names and ticks of an axis along a variable, in the original units of its column."""

from __future__ import annotations

import math
import textwrap
from functools import lru_cache

import numpy as np
from matplotlib.ticker import MaxNLocator

from linviz.analysis.feature_map import variable_name
from linviz.analysis.numbers import MINUS, to_superscript
from linviz.arrays import Floats
from linviz.data.dataset import Column
from linviz.data.kinds import Kind, format_value
from linviz.plots.plot import Ticks
from linviz.plots.text import printable
from linviz.scene.display import Span
from linviz.scene.specification import Variable
from linviz.wording import shorten

_SCALE_NAMES = {
    "log": "{} (log scale)",
    "log10": "{} (log scale)",
    "sqrt": "{} (square-root scale)",
    "inverse": "{} (reciprocal scale)",
}
_CALENDAR = (-719_000.0, 2_932_000.0)  # the days of the years 1 to 9999, which matplotlib can name
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_LETTERS_IN_A_TICK = 10


def axis_name(variable: Variable, name: str | None = None) -> str:
    """Return the label of an axis whose ticks are `axis_ticks`. `name` takes the place of the column's."""
    if variable.power > 1:
        return variable_name(variable)
    return _SCALE_NAMES.get(variable.transform or "", "{}").format(name or variable.column)


def axis_ticks(column: Column, variable: Variable, span: Span, count: int) -> Ticks | None:
    """Return about `count` ticks over a span of the variable's values, or None for plain round numbers."""
    if column.labels is not None:
        return _level_ticks(column.labels, span, count)
    ticks = _number_ticks(column.kind, variable, span, count)
    if ticks and variable.transform == "inverse" and span[0] < 0 < span[1] and not (column.numbers < 0).any():
        return tuple(tick for tick in ticks if tick[0] > 0)  # the margin reaches past infinity
    return ticks


@lru_cache(maxsize=32)
def round_ticks(span: Span, count: int) -> Ticks:
    """Return at most about `count` ticks at round numbers, for an axis that is painted by hand."""
    values = np.asarray(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(*span))
    return tuple((value, tick_label(value)) for value in values.tolist() if span[0] <= value <= span[1])


def powers_of_ten(span: Span, most: int = 4) -> Ticks:
    """Return ticks at powers of ten, for an axis that holds logarithms."""
    first, last = math.ceil(span[0]), math.floor(span[1])
    stride = next(n for n in (1, 2, 5, 10, 20, 50, 100, 200) if n * most >= last - first)
    powers = range(first + -first % stride, last + 1, stride)
    return tuple((p, f"{10.0**p:g}" if abs(p) <= 2 else f"10{to_superscript(p)}") for p in powers)


def _level_ticks(labels: tuple[str, ...], span: Span, count: int) -> Ticks:
    codes = range(max(0, math.ceil(span[0])), min(len(labels), math.floor(span[1]) + 1))
    codes = codes[:: math.ceil(len(codes) / (3 * count)) or 1]
    letters = max(4, _LETTERS_IN_A_TICK * count // max(1, len(codes)))
    return tuple((code, _in_two_lines(printable(labels[code]), letters)) for code in codes)


def _in_two_lines(label: str, letters: int) -> str:
    """Break a long label at a space, so that "General Motors" and "General Electric" still differ."""
    first, *rest = textwrap.wrap(label, letters, break_long_words=False) or [label]
    return "\n".join(shorten(line, letters) for line in (first, " ".join(rest)) if line)


@lru_cache(maxsize=32)
@np.errstate(all="ignore")
def _number_ticks(kind: Kind, variable: Variable, span: Span, count: int) -> Ticks | None:
    if variable.power > 1:
        return None
    if variable.transform is None:
        if kind == "date":
            return _date_ticks(span, count)
        return _duration_ticks(span, count) if kind == "duration" else None
    ends = variable.invert(np.array(span))
    if variable.transform in ("log", "log10") and 0 < ends[0] * 8 < ends[1] < np.inf:
        values = _decades(math.log10(ends[0]), math.log10(ends[1]), count)
    elif np.isfinite(ends).all() and 1 / 8 <= ends[0] / ends[1] <= 2:
        values = np.asarray(MaxNLocator(count, steps=[1, 2, 5, 10]).tick_values(*sorted(ends)))
    else:
        values = _evenly_placed(variable, span, count)
    values = values[np.isfinite(values)]
    # Where the scale squeezes round numbers together, only some have room for a label.
    ticks: list[tuple[float, str]] = []
    for place, value in sorted(zip(variable.apply(values).tolist(), values.tolist(), strict=True)):
        if span[0] <= place <= span[1] and (
            not ticks or place - ticks[-1][0] > (span[1] - span[0]) / count / 2
        ):
            ticks.append((place, tick_label(value) if kind == "number" else format_value(value, kind)))
    return tuple(ticks)


def _decades(low: float, high: float, count: int) -> Floats:
    """Powers of ten between two exponents, with 2 and 5 or with 3 between them where there is room."""
    per_decade = count / (high - low)
    multiples = (1, 2, 5) if per_decade >= 2 else (1, 3) if per_decade >= 1.3 else (1,)
    stride = max(1, math.floor(1 / per_decade + 0.4))
    exponents = np.arange(math.floor(low / stride) * stride, math.ceil(high) + 1, stride)
    return np.outer(10.0**exponents, multiples).ravel()


def _evenly_placed(variable: Variable, span: Span, count: int) -> Floats:
    """The roundest value near each of some evenly spaced places."""
    places, step = np.linspace(*span, count + 1, retstep=True)
    values = []
    for place, exact in zip(places, variable.invert(places), strict=True):
        rounded = np.array([float(f"{exact:.{digits}g}") for digits in range(1, 8)])
        values += rounded[np.abs(variable.apply(rounded) - place) < 0.45 * step][:1].tolist()
    return np.array(values)


def tick_label(value: float) -> str:
    """Write a round number as it stands on an axis."""
    if value and not 1e-3 <= abs(value) < 1e5:
        mantissa, exponent = f"{value:.8e}".split("e")
        text = f"{float(mantissa):.9g}×10{to_superscript(int(exponent))}".removeprefix("1×")
    else:
        text = f"{value:.10g}"
    return text.replace("-", MINUS)


def _date_ticks(span: Span, count: int) -> Ticks | None:
    from matplotlib import dates  # slow to import, and most tables have none

    if not _CALENDAR[0] < span[0] < span[1] < _CALENDAR[1] or span[1] - span[0] < 1e-4:
        return None
    locator = dates.AutoDateLocator(minticks=2, maxticks=max(5, count + 1))
    try:
        places = [
            place for place in locator.tick_values(*dates.num2date(span)) if span[0] <= place <= span[1]
        ]
    except (ValueError, OverflowError):  # the next round year lies outside the calendar
        return None
    formatter = dates.ConciseDateFormatter(locator)
    labels = formatter.format_ticks(places) if places else []
    if labels and formatter.get_offset() and not any(label.isdigit() and len(label) == 4 for label in labels):
        labels[-1] = f"{labels[-1]}\n{formatter.get_offset()}"
    return tuple(zip(map(float, places), labels, strict=True))


def _duration_ticks(span: Span, count: int) -> Ticks | None:
    step = next((step for step in _CLOCK_STEPS if step * count >= span[1] - span[0]), None)
    if span[1] - span[0] < 2:
        return None
    if step is None:
        places = 3600 * np.asarray(MaxNLocator(count).tick_values(span[0] / 3600, span[1] / 3600))
    else:
        places = np.arange(math.ceil(span[0] / step), span[1] / step) * step
    return tuple((p, format_value(p, "duration")) for p in places.tolist() if span[0] <= p <= span[1])
