"""Where a fit's line could lie: bands around a curve, and the strip around a boundary."""

from __future__ import annotations

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from linviz.analysis.coefficients import why_no_inference
from linviz.analysis.curves import contour_tracer
from linviz.analysis.result import Result
from linviz.analysis.slices import Slice
from linviz.arrays import Array, Floats
from linviz.scene.display import Limits
from linviz.solver import FittedModel
from linviz.solver.inference import critical_value, require_uncertainty

_STRAIGHT_GRID, _CURVED_GRID = 48, 110
_MAX_CELLS = 4_000_000  # parameters × points of the grid


def why_no_band(result: Result) -> str:
    """Say in one line why the line on show has no band, or return "" if it has one."""
    if reason := why_no_inference(result, "bands"):
        return reason
    if result.shown is not None and result.shown.per_class:
        return "A band needs a single score. Pick a positive class to set against the rest."
    return ""


@lru_cache(maxsize=1)
def _covariance_root(fit: FittedModel) -> Floats:
    """Rows of coefficients whose scores, squared and summed, are the variance of the fit's score."""
    uncertainty = require_uncertainty(fit)
    variances, directions = np.linalg.eigh(uncertainty.covariance)
    root: Floats = (uncertainty.to_basis @ (directions * np.sqrt(variances.clip(0)))).T
    return root


@np.errstate(all="ignore")
def band(
    fit: FittedModel, part: Slice, xs: Floats, level: float, prediction: bool = False
) -> tuple[Floats, Floats]:
    """Return the pointwise confidence limits of the score along a slice, or those of a new outcome."""
    terms = part.terms(xs)
    variances = np.square(_covariance_root(fit) @ terms).sum(axis=0)
    if prediction:
        variances += require_uncertainty(fit).residual_variance
    scores, reach = part.predictor.coefficients @ terms, critical_value(fit, level) * np.sqrt(variances)
    return scores - reach, scores + reach


@np.errstate(all="ignore")
def boundary_strip(
    fit: FittedModel, surface: Slice, cutoff: float, limits: Limits, level: float
) -> tuple[Floats, Array] | None:
    """Outline the places in view whose score's confidence interval holds the cutoff; None if there are none.

    Returns the vertices in data coordinates, and their codes as matplotlib's Path has them.
    """
    count = _STRAIGHT_GRID if surface.is_linear else _CURVED_GRID
    count = min(count, math.isqrt(_MAX_CELLS // fit.basis.size))
    xs, ys = np.linspace(*limits.x, count), np.linspace(*limits.y, count)
    rows = np.vstack([surface.predictor.coefficients, _covariance_root(fit)])
    grids = replace(surface, predictor=replace(surface.predictor, coefficients=rows)).grid(xs, ys)
    errors = np.sqrt(np.square(grids[1:]).sum(axis=0))
    # Unlike its absolute value, z is smooth across the boundary, so a strip thinner than a cell survives.
    z, reach = (grids[0] - cutoff) / errors, critical_value(fit, level)
    vertices, codes = (chunks[0] for chunks in contour_tracer(z).filled(-reach, reach))
    if not isinstance(vertices, np.ndarray):
        return None
    return np.array([limits.x[0], limits.y[0]]) + vertices * limits.size, np.asarray(codes)
