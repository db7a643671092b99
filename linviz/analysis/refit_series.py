"""The refits of a Result from each source of samples, worked out a little at a time."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from linviz.analysis.result import Result
from linviz.analysis.truth import Truth
from linviz.analysis.views.calculator import NotApplicable, require_fit
from linviz.arrays import Floats
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.display import ResampleSource
from linviz.solver import FittedModel, Problem
from linviz.solver.resampling import Failure, Refits, failure_of, iter_refits, samples_per_batch
from linviz.solver.samples import Sampler, Samples, bootstrap_sampler, permutation_sampler

_MAX_SHUFFLED_CASES = 1_000_000
_MAX_COVARIANCE_TERMS = 30  # each sample keeps the square of this many numbers
_MAX_WEIGHTS = 2000

_NOTHING_TO_RESAMPLE = {
    Failure.SEPARABLE: "The classes separate, so no resample has a best fit. A penalty gives them one.",
    Failure.NOT_UNIQUE: "Many weights fit equally well, so their spread means nothing.",
    Failure.UNFINISHED: "The fit has not reached an optimum, so its resamples would not either.",
}


def require_optimum(result: Result, allow_separable: bool = False) -> FittedModel:
    """Return the result's fit, or raise NotApplicable if its resamples would have none."""
    require_fit(result)
    fit = result.fit
    if fit is None or not fit.is_fitted:
        raise NotApplicable(result.message)
    if result.provisional:
        raise NotApplicable("Resampling starts when the fit has finished.")
    if fit.solution.parameters.size > _MAX_WEIGHTS + 1:
        raise NotApplicable(f"This view takes up to {_MAX_WEIGHTS:,} weights.")
    failure = failure_of(fit, result.rows.train)
    if failure and not (allow_separable and failure == Failure.SEPARABLE):
        raise NotApplicable(_NOTHING_TO_RESAMPLE[failure])
    return fit


@dataclass
class RefitSeries:
    """An endless, seeded series of samples, and the fits of as many as have been asked for."""

    fit: FittedModel
    problem: Problem
    make_sampler: Callable[[], Sampler]
    with_covariance: bool = False
    refits: Refits | None = None
    _warm: Floats | None = None  # coefficients of the same draws before an edit
    _running: tuple[int, Iterator[Refits]] | None = None  # the count that it works towards
    _on_progress: ProgressCallback = ignore_progress

    @classmethod
    def of(cls, result: Result, source: ResampleSource) -> RefitSeries:
        """Start the series of a result that has a fit. Raises NotApplicable for an unsuited source."""
        fit, problem, seed = result.fit, result.rows.train, result.scene.display.resample_seed
        assert fit is not None
        if source == "bootstrap":
            return cls(fit, problem, partial(bootstrap_sampler, problem, seed))
        covariance = (
            fit.solution.uncertainty is not None
            and not fit.per_class
            and fit.basis.size <= _MAX_COVARIANCE_TERMS
        )
        if source == "shuffle":
            problem = _single_cases(problem)
            return cls(fit, problem, partial(permutation_sampler, problem, seed), covariance)
        if (truth := Truth.of(result)) is None:
            raise NotApplicable(
                "Fresh samples need generated points, from Samples, with their own features and outcome."
            )
        return cls(fit, problem, partial(truth.sampler, seed), covariance)

    def start_from(self, earlier: RefitSeries) -> None:
        """Begin each fit where that of the same draw ended before an edit, which halves the steps."""
        fit, before = self.fit, earlier.fit
        if (
            earlier.refits is not None
            and len(earlier.problem.y) == len(self.problem.y)
            and (before.model, before.coding) == (fit.model, fit.coding)
            and before.basis.monomials == fit.basis.monomials
        ):
            self._warm = earlier.refits.coefficients @ fit.basis.coefficients_from(before.basis).T

    def __len__(self) -> int:
        return 0 if self.refits is None else len(self.refits)

    def advance(self, count: int, seconds: float, on_progress: ProgressCallback) -> Refits:
        """Fit samples until there are `count`, or one more and the time is up. Return those fitted so far."""
        deadline, self._on_progress = time.monotonic() + seconds, on_progress
        parts = [] if self.refits is None else [self.refits]
        done, running, self._running = len(self), self._running, None  # a cancelled iterator is spent
        if done < count and (running is None or running[0] != count):
            sampler = self._sampler_after(done)
            warm = self._warm[done:count] if self._warm is not None and len(self._warm) >= count else None
            rest = iter_refits(
                self.fit, self.problem, sampler, count - done, self._report, self.with_covariance, warm
            )
            running = count, rest
        try:
            while running is not None and done < count:
                parts.append(next(running[1]))
                done += len(parts[-1])
                if time.monotonic() > deadline:
                    self._running = running if done < count else None
                    break
        finally:
            self.refits = Refits.concatenate(parts) if parts else None
        assert self.refits is not None
        return self.refits[:count]

    def sample(self, index: int) -> Samples:
        """Draw one sample of the series again."""
        return self._sampler_after(index)(1)

    def _report(self, fraction: float) -> None:
        self._on_progress(fraction)

    def _sampler_after(self, count: int) -> Sampler:
        sampler, length = self.make_sampler(), samples_per_batch(self.fit, self.problem)
        for start in range(0, count, length):
            self._report(0.0)
            sampler(min(length, count - start))
        return sampler


def _single_cases(problem: Problem) -> Problem:
    """The problem with a row for each case, among which outcomes can be exchanged."""
    if problem.sample_weight is not None:
        raise NotApplicable("Outcomes of unequal precision cannot be exchanged, so they are not shuffled.")
    if problem.counts is None:
        return problem
    if problem.n_cases > _MAX_SHUFFLED_CASES:
        raise NotApplicable(f"At most {_MAX_SHUFFLED_CASES:,} cases can be shuffled.")
    return problem.repeated()
