"""Huber and quantile regression, which an outlier pulls no harder for being farther away."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from linviz.arrays import Floats
from linviz.solver.coding import Coding
from linviz.solver.context import FitContext, Solution
from linviz.solver.huber import TUNING, fit_huber, residual_scale
from linviz.solver.losses import Loss
from linviz.solver.model import Model
from linviz.solver.optimality import open_gap_message
from linviz.solver.postprocessing import solution_at, zero_rounding_errors
from linviz.solver.quantile import fit_quantile
from linviz.solver.robust_losses import check_loss, huber_loss
from linviz.solver.selection import median_rows
from linviz.solver.settings import Settings
from linviz.solver.whitening import whiten_points

_BLUR = 1e-4  # the share of a fitted value that rounding may take
_UNCONFIRMED = "The search ended before this fit could be confirmed as the best; a lower degree may help."
_MAJORITY = "More than half of the points lie exactly on this fit, so the others have no weight."
_HUBER_TIE = (
    "Many weights fit equally well, because too few points lie near the fit to hold it in place; "
    "one such fit is shown."
)
_QUANTILE_TIE = "Many weights tie for the smallest check loss; one such fit is shown."


class _WhitenedProblem:
    """Orthonormal (size, n) terms, and the targets less their median, which no outlier can carry off."""

    def __init__(self, context: FitContext) -> None:
        self.context, design = context, context.design
        self.whitening, blocks = whiten_points(design)
        self.terms = np.empty((self.whitening.size, design.count))
        for rows, block in blocks:
            self.terms[:, rows] = block
        self.level = np.zeros(())
        if design.intercept:
            self.level += context.targets[median_rows(context.targets, design.weights)[0]]
        self.targets = context.targets - self.level

    @property
    def warm_start(self) -> Floats | None:
        """The earlier fit in these coordinates, if it can be of help."""
        warm, design = self.context.warm, self.context.design
        if warm is None or design.has_far_points:
            return None
        return self.whitening.locate(design, np.append(warm[:-1], warm[-1] - self.level))

    def offering(self, loss_at: Callable[[Floats], Loss]) -> Callable[[Floats], None]:
        """Make a solver's callback, which offers its coordinates as a provisional fit."""
        return partial(self.context.progress.offer, lambda so_far: self._at(so_far, loss_at(so_far)))

    def solution(self, coordinates: Floats, loss: Loss, converged: bool, tie: str | None) -> Solution:
        """Turn coordinates into a Solution. `tie` says why other coordinates are as good, if any are."""
        solution = self._at(coordinates, loss)
        if self.context.design.has_far_points and (not converged or self._is_blurred(coordinates)):
            return replace(solution, status="stopped", message=open_gap_message(has_far_points=True))
        if not converged:
            return replace(solution, status="stopped", message=_UNCONFIRMED)
        if tie and solution.status == "ok":
            solution = replace(solution, status="not-unique", message=tie)
        return zero_rounding_errors(self.context, solution)

    def _at(self, coordinates: Floats, loss: Loss) -> Solution:
        return replace(solution_at(coordinates, self.whitening, self.level), loss=loss)

    def _is_blurred(self, coordinates: Floats) -> bool:
        """Whether the coefficients lose a far point's fitted value to rounding."""
        coefficients, fitted = self.whitening.transform.dot(coordinates), coordinates.dot(self.terms)
        allowed = _BLUR * (np.abs(fitted) + np.abs(self.targets).mean())
        return any(
            (np.abs(coefficients.dot(block) - fitted[rows]) > allowed[rows]).any()
            for rows, block in self.context.design.blocks
        )


def solve_huber(context: FitContext) -> Solution:
    """Minimise Huber's loss, at the δ that the fit's own residuals give."""
    problem, design = _WhitenedProblem(context), context.design

    def loss_at(coordinates: Floats) -> Loss:
        distances = np.abs(problem.targets - coordinates.dot(problem.terms))
        return huber_loss(TUNING * residual_scale(distances, design.weights))

    fit = fit_huber(
        problem.terms,
        problem.targets,
        design.weights,
        rounding=design.tolerance,
        callback=problem.offering(loss_at),
    )
    rounding = 0.0 if fit.scale else design.tolerance * np.abs(context.targets[fit.weights > 0]).max()
    loss = huber_loss(TUNING * fit.scale, float(rounding))
    solution = problem.solution(fit.coefficients, loss, fit.converged, None if fit.unique else _HUBER_TIE)
    if solution.status == "ok" and not fit.scale and not fit.weights.all():
        return replace(solution, message=_MAJORITY)
    return solution


def solve_quantile(context: FitContext) -> Solution:
    """Minimise the check loss at the settings' quantile."""
    problem, design, quantile = _WhitenedProblem(context), context.design, context.settings.quantile
    loss = check_loss(quantile)
    fit = fit_quantile(
        problem.terms,
        problem.targets,
        quantile,
        design.weights,
        start=problem.warm_start,
        rounding=design.tolerance,
        callback=problem.offering(lambda _: loss),
    )
    tie = None if fit.unique else _QUANTILE_TIE
    return problem.solution(fit.coefficients, loss, fit.converged, tie)


HUBER = Model(
    name="huber",
    title="Huber regression",
    explanation="Like least squares for points near the line, but an outlier's pull is capped.",
    method="huber",
    scale=None,
    options=frozenset({"degree", "intercept", "reduction"}),
    loss_name="Huber loss",
    loss=huber_loss(TUNING),
    coding=lambda classes, settings: Coding(),
    solve=solve_huber,
)

QUANTILE = Model(
    name="quantile",
    title="Quantile regression",
    explanation="Finds the line with a share τ of the points below it. At 0.5 that is the median line.",
    method="quantile",
    scale=None,
    options=frozenset({"degree", "intercept", "reduction", "quantile"}),
    loss_name="check loss",
    loss=check_loss(Settings.quantile),
    coding=lambda classes, settings: Coding(),
    solve=solve_quantile,
)
