"""What lessons can ask of resampling. Each measure is of the first weight, over the view's 1,000 draws."""

from __future__ import annotations

import math

import numpy as np

from linviz.analysis.estimands import estimands
from linviz.analysis.refit_series import RefitSeries, require_optimum
from linviz.analysis.result import Result
from linviz.analysis.truth import Truth
from linviz.analysis.views.calculator import NotApplicable
from linviz.analysis.views.sampling_distribution import SamplingDistribution, sampling_distribution
from linviz.progress import ignore_progress
from linviz.scene.display import MANY_RESAMPLES, ResampleSource
from linviz.solver.batch import BatchSolver

_MAX_CASES = 2000


def _distribution(result: Result, source: ResampleSource) -> SamplingDistribution | None:
    """A task is read after every edit, so this is None unless the refits are quick."""
    try:
        fit, problem = require_optimum(result), result.rows.train
        if problem.n_cases > _MAX_CASES or BatchSolver.of(fit, problem) is None:
            return None
        refits = RefitSeries.of(result, source).advance(MANY_RESAMPLES, math.inf, ignore_progress)
    except NotApplicable:
        return None
    truth = Truth.of(result) if source == "truth" else None
    return sampling_distribution(estimands(result)[0], refits, source, truth)


def samples_drawn(result: Result) -> int | None:
    """How many samples the Resample view has, if it is open."""
    display = result.scene.display
    return display.resample_count if display.view == "resample" else None


def bootstrap_width(result: Result) -> float | None:
    """The width of the percentile range."""
    found = _distribution(result, "bootstrap")
    return None if found is None or found.middle is None else found.middle[1] - found.middle[0]


def shuffle_p(result: Result) -> float | None:
    """The p-value from shuffled outcomes."""
    found = _distribution(result, "shuffle")
    return None if found is None else found.p


def coverage(result: Result) -> float | None:
    """The share of fresh samples' confidence intervals that hold the true weight."""
    found = _distribution(result, "truth")
    if found is None or found.covered is None or not (fitted := np.isfinite(found.values)).any():
        return None
    return float(found.covered[fitted].mean())
