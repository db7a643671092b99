"""The rows of a scene that take part in its fit."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from linviz.arrays import Array, Ints, Mask, places_in
from linviz.scene.heights import positions
from linviz.scene.scene import Scene, Split
from linviz.solver import Problem, Settings


@dataclass(frozen=True, eq=False)
class Rows:
    """Rows with no gap in a column in use. Every per-point array of a Result follows their order."""

    used: Problem
    train: Problem  # `used` without the test set
    in_table: Ints  # each one's row in the scene's table
    held_out: Mask | None
    class_codes: Ints  # for each of the problem's classes, its position in Scene.classes
    left_out: int

    def __len__(self) -> int:
        return len(self.in_table)

    @property
    def in_training(self) -> Ints:
        """For each row of `train`, its position among the rows in use."""
        return np.arange(len(self)) if self.held_out is None else np.flatnonzero(~self.held_out)

    def find(self, table_rows: Ints) -> Ints:
        """Positions among the rows in use of those of `table_rows` that are in use."""
        return places_in(self.in_table, table_rows)

    def spread(self, values: Array, fill: float) -> Array:
        """One value for each row of the table, with `fill` for those left out."""
        if not self.left_out:
            return values
        spread = np.full((len(self) + self.left_out, *values.shape[1:]), fill, dtype=values.dtype)
        spread[self.in_table] = values
        return spread

    def suited(self, settings: Settings) -> Settings:
        """A chosen positive class counts only while it has points."""
        absent = settings.positive is not None and settings.positive not in self.used.classes
        return replace(settings, positive=None) if absent else settings


def rows_key(scene: Scene) -> object:
    """Equal for two scenes if their rows in use are the same."""
    heights_matter = not scene.model.classifies and scene.roles.y is None
    positive = scene.settings.positive if heights_matter else None
    return scene.data, scene.features, scene.target, scene.model.classifies, scene.split, positive


def rows_in_use(scene: Scene) -> Rows:
    columns = [scene.data[name] for name in scene.features]
    y: Array = scene.codes if scene.model.classifies else positions(scene)[1]
    gaps = y < 0 if scene.model.classifies else np.isnan(y)
    for column in columns:
        gaps |= column.gaps
    in_table = np.flatnonzero(~gaps) if gaps.any() else _every_row(len(y))
    left_out = len(y) - len(in_table)
    kept = in_table if left_out else slice(None)
    X, y = np.stack([column.values[kept] for column in columns]).T, y[kept]

    class_codes = np.arange(len(scene.classes) if scene.model.classifies else 0)
    if len(class_codes):
        counts = np.bincount(y, minlength=len(class_codes)) if left_out else scene.class_counts
        if 2 <= np.count_nonzero(counts) < len(counts):
            class_codes, y = np.flatnonzero(counts), (np.cumsum(counts > 0) - 1)[y]
    used = train = Problem(X, y, tuple(scene.classes[code] for code in class_codes))

    held_out = _held_out(scene.data.ids[kept], scene.split)
    if held_out is not None:
        train = Problem(X.T.compress(~held_out, axis=1).T, y[~held_out], used.classes)
    return Rows(used, train, in_table, held_out, class_codes, left_out)


@lru_cache(maxsize=1)
def _every_row(count: int) -> Ints:
    return np.arange(count)


def _held_out(ids: Ints, split: Split) -> Mask | None:
    """Each row draws a lot from its id, so adding or deleting a point moves at most one other across."""
    count = round(split.share * len(ids))
    if not count:
        return None
    lots = ids.astype(np.uint64) + np.random.default_rng(split.seed).integers(2**63, dtype=np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        lots *= np.uint64(multiplier)
        lots ^= lots >> np.uint64(31)
    held_out: Mask = lots <= np.partition(lots, count - 1)[count - 1]
    return held_out
