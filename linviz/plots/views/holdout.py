"""The Test set view."""

from __future__ import annotations

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from linviz.analysis.views.calculator import round_span
from linviz.analysis.views.holdout import ValidationCurve, ValidationCurveCalculator
from linviz.arrays import Floats
from linviz.plots.painter import Painter
from linviz.plots.plot import AxesSpec
from linviz.plots.views.training import powers_of_ten
from linviz.plots.views.view_plot import ViewPlot
from linviz.scene.display import Limits

_TEST = "#c1272d"
_HEADROOM = 2.5  # times the worst training error; a test error can be millions of times as large


def positions(view_data: ValidationCurve, values: ArrayLike) -> Floats:
    """Return where the swept values lie along the horizontal axis. A penalty is on a log scale."""
    numbers = np.asarray(values, dtype=np.float64)
    return numbers if view_data.option == "degree" else np.log10(numbers)


class ValidationCurvePlot(ViewPlot[ValidationCurve]):
    """Draws the training and the test error against the degree or the penalty."""

    calculator = ValidationCurveCalculator
    margins = (4.9, 3.5, 1.0, 1.6)

    def frame_of(self, view_data: ValidationCurve) -> AxesSpec:
        places = positions(view_data, view_data.values)
        across = float(places[0] - 0.4), float(places[-1] + 0.4)
        train, test = (errors[np.isfinite(errors)] for errors in view_data.errors.T)
        worst = max(train.max(initial=0), test.min() if len(test) else 0)
        is_classifier = view_data.result.scene.model.is_classifier
        top = max(
            worst, test.max(initial=0) if is_classifier else min(test.max(initial=0), _HEADROOM * worst)
        )
        top = round_span(np.array([0, top or 0.1]), 0.3)[1]
        ticks = (
            tuple((v, f"{v}") for v in view_data.values)
            if view_data.option == "degree"
            else powers_of_ten(across)
        )
        limits = Limits(across, (-0.04 * top, top))
        if not is_classifier:
            return AxesSpec(limits, view_data.name, "RMSE", ticks)
        shares = MaxNLocator(4 if self.size[1] < 20 * self.em else 7, steps=[1, 2, 5, 10]).tick_values(0, top)
        per_cent = tuple((float(share), f"{100 * share:g}%") for share in shares if share <= min(top, 1))
        return AxesSpec(limits, view_data.name, "error rate", ticks, per_cent)

    def draw(self, painter: Painter, view_data: ValidationCurve) -> None:
        style, places, top = self.style, positions(view_data, view_data.values), self.frame.limits.y[1]
        colours = style.foreground, style.solid(_TEST)
        if view_data.own is not None:
            own = positions(view_data, view_data.own[0])
            painter.line(painter.at(own, self.frame.limits.y), style.accent, 7, alpha=0.16)
        for part, (colour, errors) in enumerate(zip(colours, view_data.errors.T, strict=True)):
            pixels, face = painter.at(places, errors), style.background if part else colour
            painter.line(pixels, colour, 1.5, alpha=1.0 if view_data.fresh.all() else 0.55)
            painter.markers(pixels[view_data.fresh & (errors <= top)], "o", 4.6, face, colour, 1.2)
            with painter.unclipped():
                painter.markers(painter.at(places[errors > top], top), "^", 5, colour)
            if view_data.own is not None:
                painter.markers(painter.at(own, view_data.own[1 + part]), "o", 7.5, face, colour, 1.6)
        with painter.unclipped():  # above the axes, since the curves may be anywhere inside them
            x, y = painter.box.x1, painter.box.y1 + 0.8 * painter.em
            for name, colour in (("○ test", colours[1]), ("● training", colours[0])):
                painter.text((x, y), name, colour, (1, 0.5), 0.85)
                x -= painter.text_size(name, 0.85)[0] + painter.em


PLOT = ValidationCurvePlot
