"""What the Resample view adds to the plane."""

from __future__ import annotations

from dataclasses import dataclass

from linviz.analysis.result import Result
from linviz.analysis.slices import LinearPredictor
from linviz.analysis.truth import Truth
from linviz.arrays import Floats
from linviz.solver.samples import Samples

MAX_LINES = 50


@dataclass(frozen=True, eq=False)
class Cloud:
    """Some refits of a result, to be drawn as faint lines."""

    result: Result
    coefficients: Floats  # of up to MAX_LINES refits that succeeded, in the basis of the result's fit
    latest: Samples | None = None  # the sample just drawn, of the training rows, while they come one by one
    latest_coefficients: Floats | None = None  # of its fit, unless that failed
    truth: Truth | None = None
    marks_prediction: bool = False  # whether to show the point whose prediction is resampled

    def predictor(self, coefficients: Floats) -> LinearPredictor:
        assert self.result.fit is not None
        return LinearPredictor(self.result.rows.feature_map, self.result.fit.basis, coefficients)
