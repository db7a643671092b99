"""Many variants of one problem: bootstrap resamples, shuffled outcomes or fresh data."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from linviz.arrays import Array, Floats, Ints
from linviz.solver.problem import Problem

_MAX_LISTED = 100_000  # cases that are drawn one by one, exactly as the repeated rows would be


@dataclass(frozen=True, eq=False)
class Samples:
    """B variants of a problem of n rows. What is None stays as it is in the problem."""

    counts: Floats | None = None  # (B, n): how many cases each row stands for
    y: Array | None = None  # (B, n)
    X: Floats | None = None  # (B, n, d)

    def __len__(self) -> int:
        return next(len(part) for part in (self.counts, self.y, self.X) if part is not None)

    def take(self, chosen: Ints) -> "Samples":
        """Some of the samples."""
        return Samples(*(None if part is None else part[chosen] for part in (self.counts, self.y, self.X)))

    def problem(self, original: Problem, index: int) -> Problem:
        """One sample as a problem of its own."""
        return replace(
            original, **{name: part[index] for name, part in vars(self).items() if part is not None}
        )


# It draws that many more samples. The series is the same however it is cut into calls.
Sampler = Callable[[int], Samples]


def bootstrap_sampler(problem: Problem, seed: int) -> Sampler:
    """Draw as many cases as the problem has, with replacement. A precision weight stays with its row."""
    random, rows, cases = np.random.default_rng(seed), len(problem.y), problem.n_cases
    sizes = np.ones(rows) if problem.counts is None else problem.counts
    if problem.sample_weight is not None:
        sizes = sizes * (problem.sample_weight > 0)
    if cases > max(rows, _MAX_LISTED):
        return lambda count: Samples(random.multinomial(cases, sizes / cases, count).astype(np.float64))
    row_of_case = None if (sizes == 1).all() else np.repeat(np.arange(rows), sizes.astype(np.intp))

    def draw(count: int) -> Samples:
        drawn = random.integers(cases, size=(count, cases))
        if row_of_case is not None:
            drawn = row_of_case[drawn]
        drawn += rows * np.arange(count)[:, None]
        counts = np.zeros((count, rows))
        np.add.at(counts.ravel(), drawn.ravel(), 1.0)
        return Samples(counts)

    return draw


def drawn_per_sample(problem: Problem) -> int:
    """How many numbers it takes to draw one sample, which bounds how many are drawn at once."""
    return max(len(problem.y), min(problem.n_cases, _MAX_LISTED))


def permutation_sampler(problem: Problem, seed: int) -> Sampler:
    """Deal the outcomes out to the rows at random. Each row must be one case, with no weight."""
    assert problem.row_weights is None
    random = np.random.default_rng(seed)
    return lambda count: Samples(y=random.permuted(np.tile(problem.y, (count, 1)), axis=1))
