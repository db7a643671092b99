"""The search for the least log loss: Newton's method, then sturdier ones if it proves nothing."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from linviz.arrays import Floats
from linviz.solver.context import FitContext
from linviz.solver.design import Design
from linviz.solver.likelihood import Binary, Likelihood, Softmax
from linviz.solver.model import FARTHEST_LOGIT
from linviz.solver.newton import Iterate, minimise
from linviz.solver.newton_qr import minimise_by_qr
from linviz.solver.optimality import DualityGap
from linviz.solver.whitening import Whitening, whiten

SEPARATED_MARGIN = 12.0  # by the time the loss has levelled off, separable points have at least this margin
_MAX_REWHITENINGS = 5


class SearchResult(NamedTuple):
    """Where a search ended, and the likelihood whose coordinates that is in."""

    likelihood: Likelihood
    end: Iterate

    @property
    def gap(self) -> DualityGap:
        return DualityGap(self.end.excess, self.likelihood.design.total_weight)

    @property
    def proved(self) -> bool:
        """Whether this is the optimum, or shows that there is none."""
        return self.end.state == "separated" or self.gap.closed


def make_likelihood(context: FitContext, whitening: Whitening, design: Design | None = None) -> Likelihood:
    """The likelihood of the context's classes, on its own design unless another is given."""
    design = design or context.design
    if not context.coding.per_class:
        return Binary(design, whitening, context.signs)
    targets = (
        context.targets
        if all(context.class_totals)
        else context.targets[:, np.array(context.class_totals) > 0]
    )
    return Softmax(design, whitening, targets)


def refine(context: FitContext, plain: SearchResult, l2: float, standardize: bool) -> SearchResult:
    """The end of a plain search if it is proved, and otherwise the best that sturdier ones find.

    With no penalty, a state other than `optimum` means that some points separate.
    """
    # Far points can drown a direction in which the others differ.
    rank_lost = not plain.likelihood.whitening.full_rank and context.design.has_far_points
    if plain.proved and (not rank_lost or plain.end.state == "separated"):
        return plain
    tried = []
    for found in _starts(context, None if rank_lost else plain, l2, standardize):
        if not l2:
            found = _rewhitened(context, found)
        if l2 or found.end.state == "optimum":
            found = search_by_qr(context, found.likelihood.whitening, found.end.theta)
        if found.proved:
            return found
        tried.append(found)
    if not l2:
        return tried[0]
    tried.insert(0, SearchResult(plain.likelihood, plain.end._replace(excess=math.inf)))
    return min(tried, key=lambda found: _objective_as_shown(context, found))


def _starts(
    context: FitContext, plain: SearchResult | None, l2: float, standardize: bool
) -> Iterator[SearchResult]:
    """Searches in coordinates that suit the bulk of the points, then in those that suit them all."""
    if context.design.has_far_points:
        shortened = context.design.shortened
        likelihood = make_likelihood(context, whiten(shortened, l2, standardize), shortened)
        yield SearchResult(
            likelihood, minimise(likelihood, likelihood.initial_guess(), detect_separation=not l2)
        )
    if plain is not None:
        yield plain


def _rewhitened(context: FitContext, found: SearchResult) -> SearchResult:
    """A singular Hessian means separation, unless the classes overlap only in a small part of the design.

    So the design is whitened again on the points still in play, and the search goes on if they span it.
    """
    likelihood, end = found
    design = likelihood.design
    for _ in range(_MAX_REWHITENINGS):
        if end.state != "singular":
            break
        live = likelihood.margins(end.theta).min(axis=0) < SEPARATED_MARGIN
        root = design.root_of(live)
        whitening = whiten(design, root=root)
        if whitening.size != likelihood.whitening.size:
            break
        closer = make_likelihood(context, whitening, design)
        start = closer.fold(likelihood.coefficients(end.theta) @ root.T @ (root @ whitening.transform))
        likelihood, end = closer, minimise(closer, start, detect_separation=True)
        if end.theta is start:
            break
    return SearchResult(likelihood, end)


def search_by_qr(
    context: FitContext, whitening: Whitening, start: Floats, max_steps: int | None = None
) -> SearchResult:
    """The optimum of the real points, from where an earlier search ended. Its gap tells if it is one."""
    whitening = replace(whitening, well_conditioned=False)
    capped = context.design.capped(whitening.transform)
    likelihood = make_likelihood(context, whitening, capped)
    end = minimise_by_qr(likelihood, min(np.zeros_like(start), start, key=likelihood.value), max_steps)
    # Capping a point moves the dual bound by at most the entropy of its probabilities.
    far = capped.factors < 1
    margins = np.minimum(likelihood.margins(end.theta)[:, far], FARTHEST_LOGIT)
    entropy = (
        float(np.vdot(capped.weighted(1 + margins, far), np.exp(-margins)))
        if (margins > 0).all()
        else math.inf
    )
    found = SearchResult(likelihood, Iterate(end.theta, "optimum", end.covariance, end.excess + entropy))
    gap = found.gap.as_shown(_objective_as_shown(context, found) - likelihood.value(end.theta))
    return SearchResult(likelihood, found.end._replace(excess=gap.excess))


def _objective_as_shown(context: FitContext, found: SearchResult) -> float:
    """The objective of the coefficients themselves, on the real points."""
    whitening = found.likelihood.whitening
    value = make_likelihood(
        context, replace(whitening, transform=whitening.to_basis, well_conditioned=True)
    ).value(found.end.theta)
    return value if math.isfinite(value) else math.inf
