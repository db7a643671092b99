"""Refitting a model to many samples, and what the spread of those fits says."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from linviz.arrays import Array, Floats, Mask, batch_slices
from linviz.progress import Progress, ProgressCallback, ignore_progress, subtask_progress
from linviz.solver.batch import BatchSolver, fits_per_batch
from linviz.solver.design import Design
from linviz.solver.errors import SolverError
from linviz.solver.fitted_model import FittedModel
from linviz.solver.fitting import solve
from linviz.solver.problem import Problem
from linviz.solver.samples import Sampler, Samples, drawn_per_sample
from linviz.solver.whitening import whiten

MAX_RESAMPLES = 1_000_000
_MAX_RESULTS = 20_000_000  # resamples times weights


class Failure(IntEnum):
    """Why a sample has no fit that may be counted."""

    NONE = 0
    LOST_CLASS = 1
    LOST_LEVEL = 2
    SEPARABLE = 3
    NOT_UNIQUE = 4
    UNFINISHED = 5


@dataclass(frozen=True, eq=False)
class Refits:
    """The fits of B samples, with NaN for each that failed."""

    coefficients: Floats  # (B, p + 1) or (B, K, p + 1), in the basis of the original fit
    parameters: Floats  # the same in the user's units
    failures: Array  # a Failure for each
    covariance: Floats | None = None  # (B, p + 1, p + 1), of the coefficients, if it was asked for

    def __len__(self) -> int:
        return len(self.failures)

    @property
    def succeeded(self) -> Mask:
        return ~self.failures.astype(bool)

    @property
    def n_failed(self) -> int:
        return int(np.count_nonzero(self.failures))

    def __getitem__(self, chosen: slice) -> "Refits":
        covariance = None if self.covariance is None else self.covariance[chosen]
        return Refits(self.coefficients[chosen], self.parameters[chosen], self.failures[chosen], covariance)

    @classmethod
    def concatenate(cls, parts: Sequence["Refits"]) -> "Refits":
        covariances = [part.covariance for part in parts if part.covariance is not None]
        return cls(
            np.concatenate([part.coefficients for part in parts]),
            np.concatenate([part.parameters for part in parts]),
            np.concatenate([part.failures for part in parts]),
            np.concatenate(covariances) if covariances else None,
        )


def refit(
    fit: FittedModel,
    problem: Problem,
    sampler: Sampler,
    count: int,
    on_progress: ProgressCallback = ignore_progress,
) -> Refits:
    """Fit the model of `fit`, which is that of `problem`, to `count` samples. Any thread may call this.

    `on_progress` is called often with the fraction done, and cancels by raising.
    """
    return Refits.concatenate(list(iter_refits(fit, problem, sampler, count, on_progress)))


def iter_refits(
    fit: FittedModel,
    problem: Problem,
    sampler: Sampler,
    count: int,
    on_progress: ProgressCallback = ignore_progress,
    with_covariance: bool = False,
    warm: Floats | None = None,
) -> Iterator[Refits]:
    """Yield the same fits a few at a time, as they are found. Only one batch of samples is in memory.

    `with_covariance` is for a fit of a single score that has a covariance itself.
    `warm` has coefficients near each sample's optimum, or NaN. It only saves time.
    """
    most = min(MAX_RESAMPLES, _MAX_RESULTS // fit.solution.parameters.size)
    if isinstance(count, bool) or not isinstance(count, int | np.integer) or not 1 <= count <= most:
        raise SolverError(f"The number of resamples must be a whole number from 1 to {most:,}, not {count}.")
    with np.errstate(all="ignore"):
        batch = BatchSolver.of(fit, problem)
    length = samples_per_batch(fit, problem)
    for part in batch_slices(count, length):
        on_progress(part.start / count)
        samples = sampler(min(length, count - part.start))
        starts = None if warm is None else warm[part]
        refits, settled = _solve_together(fit, problem, samples, batch, with_covariance, starts)
        done = 0
        for index in np.flatnonzero(~settled).tolist():
            progress = subtask_progress(
                on_progress, (part.start + index) / count, (part.start + index + 1) / count
            )
            _solve_alone(fit, samples.problem(problem, index), progress, refits, index)
            yield refits[done : index + 1]
            done = index + 1
        if done < len(samples):
            yield refits[done:]


def samples_per_batch(fit: FittedModel, problem: Problem) -> int:
    """How many samples are drawn and solved at once."""
    return fits_per_batch(drawn_per_sample(problem), fit.basis.size)


@np.errstate(all="ignore")
def _solve_together(
    fit: FittedModel,
    problem: Problem,
    samples: Samples,
    batch: BatchSolver | None,
    with_covariance: bool,
    warm: Floats | None,
) -> tuple[Refits, Mask]:
    """The fits as far as a batch gets them, and which samples that settles."""
    failures = _lost_groups(fit, problem, samples)
    if batch is None:
        coefficients, parameters = np.empty((2, len(samples), *fit.solution.parameters.shape))
        covariance = np.empty((len(samples), fit.basis.size, fit.basis.size)) if with_covariance else None
        solved = np.zeros(len(samples), dtype=bool)
    else:
        coefficients, parameters, covariance, solved, separated = batch.solve(
            samples, with_covariance, warm=warm
        )
        failures[separated & (failures == 0)] = Failure.SEPARABLE
    failed = failures > 0
    for values in (coefficients, parameters, covariance):
        if values is not None:
            values[failed | ~solved] = np.nan
    return Refits(coefficients, parameters, failures, covariance), solved | failed


def _lost_groups(fit: FittedModel, problem: Problem, samples: Samples) -> Array:
    """Mark the samples that drew no case of some class, or of some level of a category."""
    failures = np.zeros(len(samples), dtype=np.int8)
    if samples.counts is None:
        if fit.classes and samples.y is not None:
            codes = fit.y_true(samples.y)
            for code in np.unique(fit.y_true(problem.y)):
                failures[~(codes == code).any(axis=1)] = Failure.LOST_CLASS
        return failures
    monomials, weights = fit.basis.monomials, problem.row_weights
    categories = {feature for feature, level in monomials.factor_rows if feature in monomials.categorical}
    groupings: list[tuple[Array, Failure]] = [
        (problem.X[:, feature], Failure.LOST_LEVEL) for feature in categories
    ]
    if fit.classes:
        groupings.append((fit.y_true(problem.y), Failure.LOST_CLASS))
    for groups, failure in groupings:
        codes = groups.astype(np.intp)
        order, sizes = codes.argsort(kind="stable"), np.bincount(codes)
        drawn = np.add.reduceat(
            samples.counts.take(order, axis=1), (sizes.cumsum() - sizes)[sizes > 0], axis=1
        )
        failures[~drawn[:, np.bincount(codes, weights)[sizes > 0] > 0].all(axis=1)] = failure
    return failures


def _solve_alone(
    original: FittedModel, sample: Problem, on_progress: ProgressCallback, refits: Refits, index: int
) -> None:
    """Fit one sample with `solve`, and write the answer into `refits`."""
    if "counts" not in original.model.row_weights:
        sample = sample.repeated()
    try:
        fit = solve(sample, original.settings, warm=original, on_progress=on_progress)
    except SolverError:
        refits.failures[index] = Failure.UNFINISHED
        return
    refits.failures[index] = failure_of(fit, sample)
    if refits.failures[index]:
        return
    change = original.basis.coefficients_from(fit.basis)
    refits.coefficients[index] = fit.solution.coefficients @ change.T
    refits.parameters[index] = fit.solution.parameters
    if refits.covariance is not None and (uncertainty := fit.solution.uncertainty) is not None:
        to_basis = change @ uncertainty.to_basis
        refits.covariance[index] = to_basis @ uncertainty.covariance @ to_basis.T


@np.errstate(all="ignore")
def failure_of(fit: FittedModel, sample: Problem) -> Failure:
    """Whether a sample's fit may be counted, and if not, why."""
    if fit.status in ("ok", "no-boundary"):
        return Failure.NONE
    if fit.status != "not-unique":
        return Failure.SEPARABLE if fit.status == "separable" else Failure.UNFINISHED
    # Repeated rows often tie a quantile's optima, which lie close together. A lost rank leaves a weight free.
    used, _ = sample.without_zero_weights()
    design = Design(used.X, fit.basis.monomials, fit.settings.intercept, Progress(), used.row_weights)
    return Failure.NOT_UNIQUE if fit.classes or not whiten(design).unique else Failure.NONE


def too_many_failed(failed: int, count: int, level: float) -> bool:
    """Whether the failed samples, which tend to be the steepest, could fill a tail of the interval."""
    return failed > round((1 - level) / 2 * count, 6)


def percentile_interval(values: Floats, succeeded: Mask, level: float) -> tuple[Floats, Floats] | None:
    """The range of the middle `level` of the samples, along the first axis; None if too many failed."""
    kept = values[succeeded]
    if len(kept) < 2 or too_many_failed(len(values) - len(kept), len(values), level):
        return None
    low, high = np.quantile(kept, [(1 - level) / 2, (1 + level) / 2], axis=0)
    return low, high
