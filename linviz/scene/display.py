"""What a Scene shows, as opposed to what it fits."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from linviz.scene.specification import Variable

ViewName = Literal[
    "scores", "roc", "effects", "weights", "path", "3d", "training", "maths", "compare", "test", "resample"
]
ScoresMode = Literal["curve", "loss", "probability", "sigmoid", "log-sigmoid", "angle", "calibration"]
ResampleSource = Literal["bootstrap", "shuffle", "truth"]
ResampleStatistic = Literal["weight", "intercept", "prediction"]
ResampleChart = Literal["histogram", "intervals", "degree", "l1", "l2"]  # or bias² and variance by an option
Span = tuple[float, float]
HeldValue = float | str  # a number in its column's own units, or a level
AxisLabels = tuple[tuple[str, str], ...]  # (the name that an axis would have, the label in its place)
PLOT_VIEWS = ("plane", "scores", "roc", "effects", "weights", "path", "3d", "training", "test", "resample")

SHAPES = ("o", "s", "^", "D", "v", "P", "X", "p", "<", "*")
# After Okabe and Ito, whose colours stay apart under colour blindness; shapes carry the rest.
COLOURS = (
    *("#0b5fa5", "#e8801a", "#009e73", "#cc79a7", "#56b4e9"),
    *("#8c510a", "#7b52c9", "#b5a800", "#c1272d", "#70787f"),
)
MAX_FOLDS = 10_000
MANY_RESAMPLES = 1000
MAX_SHOWN_RESAMPLES = 10_000
MAX_AXIS_LABEL = 120  # characters
MAX_LIMIT = 1e150
_MIN_SPAN = 1e-150
_FINEST_ZOOM = 1e-12  # of the span to the values: past it, float64 cannot tell pixels apart


@dataclass(frozen=True)
class Limits:
    """The part of the plane in view."""

    x: Span
    y: Span

    @property
    def drawable(self) -> bool:
        return all(
            max(abs(low), abs(high)) <= MAX_LIMIT
            and high - low >= max(_MIN_SPAN, _FINEST_ZOOM * max(abs(low), abs(high)))
            for low, high in (self.x, self.y)
        )

    def shifted(self, dx: float, dy: float) -> Limits:
        return Limits((self.x[0] + dx, self.x[1] + dx), (self.y[0] + dy, self.y[1] + dy))

    def zoomed(self, about: tuple[float, float], by: tuple[float, float]) -> Limits:
        """Multiply the spans by `by`, with the point `about` staying where it is."""
        x, y = (
            (centre + (low - centre) * factor, centre + (high - centre) * factor)
            for (low, high), centre, factor in zip((self.x, self.y), about, by, strict=True)
        )
        return Limits(x, y)

    @property
    def centre(self) -> tuple[float, float]:
        return math.fsum(self.x) / 2, math.fsum(self.y) / 2

    @property
    def size(self) -> tuple[float, float]:
        return self.x[1] - self.x[0], self.y[1] - self.y[0]


@dataclass(frozen=True)
class ClassStyle:
    """How one class is drawn."""

    name: str
    colour: str
    shape: str


@dataclass(frozen=True)
class Display:
    """The choices that change the picture and not the fit."""

    limits: Limits | None = None  # None: around the data
    axes: tuple[Variable, ...] = ()  # the one or two features to draw; none: the first numeric ones
    axis_labels: AxisLabels = ()
    colour_by: str | None = None  # a column of classes, for the points of a regression
    held: tuple[tuple[str, HeldValue], ...] = ()  # (column, value), where that is not the typical one
    adjusted: bool = True  # a regression's points are partial residuals at the held values
    jitter: bool = False
    line: bool = True  # False hides the fit and all that would give it away
    shading: bool = True
    mistakes: bool = True
    by_prediction: bool = False
    distances: bool = False
    weight_vector: bool = False
    residuals: bool = True
    squares: bool = False
    confidence_band: bool = False
    prediction_band: bool = False
    bayes: bool = False
    table: bool = False

    view: ViewName | None = "scores"
    large: bool = False
    scores_mode: ScoresMode = "curve"
    residuals_by: Literal["fitted", "column", "qq", "leverage", "cook", "loss", "weight"] = "fitted"
    residual_column: str | None = None  # none, or one that the table lacks: that of the plane's x axis
    roc_mode: Literal["roc", "precision-recall"] = "roc"
    level: float = 0.95  # of confidence and prediction intervals
    weights_as: Literal["auto", "equation", "table", "standardized"] = "auto"
    miss_cost: float = 1.0  # of a false negative, where a false positive costs 1
    weight_axes: tuple[int, int] = (0, 1)  # positions among the weights followed by the intercept
    equal_scales: bool = False  # of the Weights view's axes
    penalty_apart: bool = True  # Weights draws the loss alone, and a penalty as a region
    path_penalty: Literal["l1", "l2"] | None = None  # that the Path view varies; None: the one in use
    effects_feature: int = 0  # the position of a feature whose panel the Effects view shows
    turn: tuple[float, float] = (22.0, -60.0)  # elevation and azimuth of the 3D view, in degrees
    sweep: str = "degree"  # the option that the validation curve varies
    resample_source: ResampleSource = "bootstrap"
    resample_count: int = MANY_RESAMPLES
    resample_seed: int = 0
    resample_statistic: ResampleStatistic = "weight"
    resample_index: int = 0  # among the statistics of that kind, class after class
    resample_chart: ResampleChart = "histogram"
    validation: Literal["hold-out", "k-fold", "leave-one-out"] = "hold-out"
    folds: int = 5
    fold_seed: int = 0

    def axis_label(self, name: str) -> str:
        """Return what to write on an axis. A label goes by name, so it never stays on another quantity."""
        return dict(self.axis_labels).get(name, name)

    def relabelled(self, labels: Mapping[str, str]) -> AxisLabels:
        """Return `axis_labels` with these changes. A blank label gives an axis its name back."""
        merged = {**dict(self.axis_labels), **labels}
        return tuple((name, label.strip()) for name, label in merged.items() if name and label.strip())
