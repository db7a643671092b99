"""Dealing the training cases into folds, and fitting a model without one of them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.feature_map import FeatureMap
from linviz.arrays import Floats, Ints, Mask
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Problem, Settings, solve

_MAX_DEALT = 1_000_000  # counted cases; past this, each draws its fold alone


@dataclass(frozen=True, eq=False)
class Fold:
    """The cases that one fit does not see."""

    points: Ints  # positions in the problem
    counts: Floats  # how many cases of each

    @staticmethod
    def of_one_case(point: int) -> Fold:
        return Fold(np.array([point]), np.ones(1))


def stratified_folds(problem: Problem, count: int, seed: int) -> Iterator[Fold]:
    """Shuffle the cases and deal them out class by class, so that each fold gets its share of each.

    Rows of counts get the folds that the repeated rows would.
    """
    random, points = np.random.default_rng(seed), np.arange(len(problem.y))
    if problem.counts is not None:
        left = problem.counts.astype(np.int64)
        if problem.n_cases > _MAX_DEALT:
            for folds_left in range(count, 0, -1):
                taken = random.binomial(left, 1 / folds_left)
                left = left - taken
                yield Fold(points[taken > 0], taken[taken > 0].astype(np.float64))
            return
        points = points.repeat(left)
    points = random.permutation(points)
    if problem.classes:
        points = points[np.argsort(problem.y[points], kind="stable")]
    for fold in range(count):
        held, counts = np.unique(points[fold::count], return_counts=True)
        yield Fold(held, counts.astype(np.float64))


@dataclass(frozen=True, eq=False)
class FoldSplit:
    """A problem parted at a fold, with the levels learned from the training part alone."""

    train: Problem
    held_out: Problem  # its X is NaN at a level that `train` lacks
    feature_map: FeatureMap

    @staticmethod
    def of(problem: Problem, feature_map: FeatureMap, fold: Fold) -> FoldSplit:
        left = np.ones(len(problem.y)) if problem.counts is None else problem.counts.copy()
        left[fold.points] -= fold.counts
        train = (problem if problem.counts is None else replace(problem, counts=left)).take(left > 0)
        held_out, levels = replace(problem.take(fold.points), counts=fold.counts), list(feature_map.levels)
        for feature, names in enumerate(feature_map.levels):
            if not names:
                continue
            present = np.bincount(train.X[:, feature].astype(np.intp), minlength=len(names)) > 0
            if not present.all():
                levels[feature] = tuple(name for name, seen in zip(names, present, strict=True) if seen)
                positions = np.where(present, present.cumsum() - 1, np.nan)
                for part in (train, held_out):
                    part.X[:, feature] = positions[part.X[:, feature].astype(np.intp)]
        if tuple(levels) != feature_map.levels:
            feature_map = replace(feature_map, levels=tuple(levels))
        return FoldSplit(train, held_out, feature_map)

    @property
    def can_be_scored(self) -> Mask:
        """Which held-out points have only levels that the training part has."""
        return np.asarray(~np.isnan(self.held_out.X).any(axis=1))

    def with_training_classes(self) -> FoldSplit:
        """Drop the classes that the training part lacks. Held-out points of those get the code −1."""
        present = np.bincount(self.train.y, minlength=len(self.train.classes)) > 0
        if present.all():
            return self
        classes = tuple(name for name, seen in zip(self.train.classes, present, strict=True) if seen)
        codes = np.where(present, present.cumsum() - 1, -1)
        train, held_out = (replace(p, y=codes[p.y], classes=classes) for p in (self.train, self.held_out))
        return FoldSplit(train, held_out, self.feature_map)

    def fit(self, settings: Settings, warm: FittedModel | None, on_progress: ProgressCallback) -> FittedModel:
        """Fit the training part. Raises SolverError if it is left without a term."""
        train = replace(self.train, terms=self.feature_map.solver_terms)
        return solve(train, settings, warm=warm, on_progress=on_progress)
