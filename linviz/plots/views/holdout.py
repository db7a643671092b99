"""The Test set view."""

from __future__ import annotations

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from linviz.analysis.scoring import Scorer
from linviz.analysis.views.calculator import round_span
from linviz.analysis.views.holdout import ValidationCurve, ValidationCurveCalculator
from linviz.arrays import Floats
from linviz.plots.legend import LegendEntry, paint_legend_above
from linviz.plots.painter import Painter
from linviz.plots.plot import AxesSpec
from linviz.plots.ticks import powers_of_ten
from linviz.plots.views.view_plot import ViewPlot
from linviz.scene.display import Limits

_TEST = "#c1272d"
_ZERO_GAP = 1.4  # decades
_HEADROOM = 2.5  # times the worst training error; a test error can be millions of times as large


def positions(view_data: ValidationCurve, values: ArrayLike) -> Floats:
    """Return where the swept values lie along the horizontal axis.

    A penalty is on a log scale, with 0 standing apart at its left end.
    """
    numbers = np.asarray(values, dtype=np.float64)
    if view_data.option == "degree":
        return numbers
    least = min(value for value in view_data.values if value)
    return np.where(numbers > 0, np.log10(np.maximum(numbers, least)), np.log10(least) - _ZERO_GAP)


class ValidationCurvePlot(ViewPlot[ValidationCurve]):
    """Draws the training and the test error against the degree or the penalty."""

    calculator = ValidationCurveCalculator
    margins = (4.9, 3.5, 1.0, 1.6)

    def frame_of(self, view_data: ValidationCurve) -> AxesSpec:
        places = positions(view_data, view_data.values)
        across = float(places[0] - 0.4), float(places[-1] + 0.4)
        train, test = (errors[np.isfinite(errors)] for errors in view_data.errors.T)
        highs = view_data.spread[np.isfinite(view_data.spread[:, 1]), 1]
        worst = max(train.max(initial=0), *(errors.min() for errors in (test, highs) if len(errors)), 0)
        test = np.append(test, highs)
        is_classifier = view_data.result.scene.model.is_classifier
        top = max(
            worst, test.max(initial=0) if is_classifier else min(test.max(initial=0), _HEADROOM * worst)
        )
        top = round_span(np.array([0, top or 0.1]), 0.3)[1]
        if view_data.option == "degree":
            ticks = tuple((v, f"{v}") for v in view_data.values)
        elif view_data.values[0]:
            ticks = powers_of_ten(across)
        else:
            ticks = ((float(places[0]), "0"), *powers_of_ten((float(places[1]), across[1])))
        limits = Limits(across, (-0.04 * top, top))
        if not is_classifier:
            return AxesSpec(limits, view_data.name, Scorer.of(view_data.result.scene).name, ticks)
        shares = MaxNLocator(4 if self.size[1] < 20 * self.em else 7, steps=[1, 2, 5, 10]).tick_values(0, top)
        per_cent = tuple((float(share), f"{100 * share:g}%") for share in shares if share <= min(top, 1))
        return AxesSpec(limits, view_data.name, "error rate", ticks, per_cent)

    def draw(self, painter: Painter, view_data: ValidationCurve) -> None:
        style, places, top = self.style, positions(view_data, view_data.values), self.frame.limits.y[1]
        colours = style.foreground, style.solid(_TEST)
        own, alpha = positions(view_data, view_data.own[0]), 1.0 if view_data.fresh.all() else 0.55
        painter.line(painter.at(own, self.frame.limits.y), style.accent, 7, alpha=0.16)
        low, high = (painter.at(places, ends) for ends in view_data.spread.T)
        painter.fill_between(low, high, colours[1], 0.16)
        first = int(view_data.values[0] == 0)  # the scale breaks between 0 and the next value
        for part, (colour, errors) in enumerate(zip(colours, view_data.errors.T, strict=True)):
            pixels, face = painter.at(places, errors), style.background if part else colour
            painter.line(pixels[: first + 1], colour, 1.5, (1, 2), alpha)
            painter.line(pixels[first:], colour, 1.5, alpha=alpha)
            painter.markers(pixels[view_data.fresh & (errors <= top)], "o", 4.6, face, colour, 1.2)
            with painter.unclipped():
                painter.markers(painter.at(places[errors > top], top), "^", 5, colour)
                painter.markers(
                    painter.at(own, np.minimum(view_data.own[1 + part], top)), "o", 7.5, face, colour, 1.6
                )
        unseen = "test" if view_data.result.scene.display.validation == "hold-out" else "held out ± SE"
        training = LegendEntry("training", colours[0], shape="o")
        paint_legend_above(painter, [training, LegendEntry(unseen, colours[1], shape="o", hollow=True)])


PLOT = ValidationCurvePlot
