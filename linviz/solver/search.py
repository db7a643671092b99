"""The search for the least log loss: plain Newton first, and more care where that proves nothing."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linviz.solver.context import FitContext
from linviz.solver.design import Design
from linviz.solver.likelihood import Binary, Likelihood, Softmax
from linviz.solver.model import FARTHEST_LOGIT
from linviz.solver.newton import Iterate, minimise
from linviz.solver.optimality import DualityGap
from linviz.solver.stiff import minimise_stiff
from linviz.solver.whitening import Whitening, whiten

ESCAPED = 12.0  # by the time the loss has levelled off, separable points have at least this margin
_MAX_REWHITENINGS = 5


class Found(NamedTuple):
    """Where a search ended, and the objective whose coordinates that is in."""

    objective: Likelihood
    end: Iterate

    @property
    def gap(self) -> DualityGap:
        return DualityGap(self.end.excess, self.objective.design.total_weight)

    @property
    def proved(self) -> bool:
        """Whether this is the optimum, or shows that there is none."""
        return self.end.verdict == "separated" or self.gap.closed


def likelihood(context: FitContext, whitening: Whitening, design: Design | None = None) -> Likelihood:
    """The task's objective, on its own design unless another is given."""
    design = design or context.design
    if not context.coding.per_class:
        return Binary(design, whitening, context.signs)
    targets = (
        context.targets
        if all(context.class_totals)
        else context.targets[:, np.array(context.class_totals) > 0]
    )
    return Softmax(design, whitening, targets)


def confirmed(context: FitContext, plain: Found, l2: float, standardize: bool) -> Found:
    """The end of a plain search if it is proved, and otherwise the best that more care finds.

    With no penalty, a verdict other than `optimum` means that some points separate.
    """
    # Far points can drown a direction in which the others differ.
    drowned = not plain.objective.whitening.complete and context.design.has_far_points
    if plain.proved and (not drowned or plain.end.verdict == "separated"):
        return plain
    tried = []
    for found in _starts(context, None if drowned else plain, l2, standardize):
        if not l2:
            found = _rewhitened(context, found)
        if l2 or found.end.verdict == "optimum":
            found = _finished(context, found)
        if found.proved:
            return found
        tried.append(found)
    if not l2:
        return tried[0]
    tried.insert(0, Found(plain.objective, plain.end._replace(excess=math.inf)))
    return min(tried, key=lambda found: _objective_as_shown(context, found))


def _starts(context: FitContext, plain: Found | None, l2: float, standardize: bool) -> Iterator[Found]:
    """Searches in coordinates that suit the bulk of the points, then in those that suit them all."""
    if context.design.has_far_points:
        shortened = context.design.shortened
        objective = likelihood(context, whiten(shortened, l2, standardize), shortened)
        yield Found(objective, minimise(objective, objective.first_guess(), testing=not l2))
    if plain is not None:
        yield plain


def _rewhitened(context: FitContext, found: Found) -> Found:
    """A singular Hessian means separation, unless the classes overlap only in a small part of the design.

    So the design is whitened again on the points still in play, and the search goes on if they span it.
    """
    objective, end = found
    design = objective.design
    for _ in range(_MAX_REWHITENINGS):
        if end.verdict != "singular":
            break
        live = objective.margins(end.point).min(axis=0) < ESCAPED
        root = design.root_of(live)
        whitening = whiten(design, root=root)
        if whitening.size != objective.whitening.size:
            break
        closer = likelihood(context, whitening, design)
        start = closer.fold(objective.coefficients(end.point) @ root.T @ (root @ whitening.transform))
        objective, end = closer, minimise(closer, start, testing=True)
        if end.point is start:
            break
    return Found(objective, end)


def _finished(context: FitContext, found: Found) -> Found:
    """The optimum of the real points, which is known to exist, from the coordinates of an earlier search."""
    whitening = replace(found.objective.whitening, mild=False)
    capped = context.design.capped(whitening.transform)
    objective = likelihood(context, whitening, capped)
    end = minimise_stiff(objective, min(np.zeros_like(found.end.point), found.end.point, key=objective.value))
    # Capping a point moves the dual bound by at most the entropy of its probabilities.
    far = capped.factors < 1
    margins = np.minimum(objective.margins(end.point)[:, far], FARTHEST_LOGIT)
    entropy = (
        float(np.vdot(capped.weighted(1 + margins, far), np.exp(-margins)))
        if (margins > 0).all()
        else math.inf
    )
    found = Found(objective, Iterate(end.point, "optimum", end.covariance, end.excess + entropy))
    gap = found.gap.as_shown(_objective_as_shown(context, found) - objective.value(end.point))
    return Found(objective, found.end._replace(excess=gap.excess))


def _objective_as_shown(context: FitContext, found: Found) -> float:
    """The objective of the coefficients themselves, on the real points."""
    whitening = found.objective.whitening
    value = likelihood(context, replace(whitening, transform=whitening.to_basis, mild=True)).value(
        found.end.point
    )
    return value if math.isfinite(value) else math.inf
