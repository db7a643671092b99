"""The cases that the rows in use stand for, and their train/test split."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from linviz.arrays import Ints, Mask

if TYPE_CHECKING:
    from linviz.scene.scene import Split

MAX_CASES = 10**12
_MAX_LISTED = 1_000_000  # cases that may be shuffled one by one


@dataclass(frozen=True, eq=False)
class Cases:
    """Groups of identical cases, in the table's order. Each group is one point of the fit.

    An ordinary row is one group of one case. A row of counts or trials makes a group for each kind of
    case that it has: failures and successes, in the training set and in the test set.
    """

    in_table: Ints  # each group's row
    held_out: Mask | None = None  # None: there is no test set
    counts: Ints | None = None  # None: one case in each
    outcomes: Ints | None = None  # under trials, 0 for failures and 1 for successes

    def take(self, kept: Mask) -> Cases:
        """Return some of the groups."""
        held_out = None if self.held_out is None or not self.held_out[kept].any() else self.held_out[kept]
        counts, outcomes = (None if part is None else part[kept] for part in (self.counts, self.outcomes))
        return Cases(self.in_table[kept], held_out, counts, outcomes)


def single_cases(rows: Ints, ids: Ints, split: Split) -> Cases:
    """Take each of these rows as one case. `ids` has a value for every row of the table."""
    return Cases(rows, _shuffle_split(ids[rows], split) if split.share else None)


def counted_cases(rows: Ints, counts: Ints, successes: Ints | None, split: Split) -> Cases:
    """Group the cases of these rows. `counts` and `successes` have a value for every row of the table."""
    kinds = counts[:, None] if successes is None else np.column_stack([successes, counts - successes])
    sizes = kinds[rows].ravel()
    firsts = (kinds.cumsum().reshape(kinds.shape) - kinds)[rows].ravel()
    test = _test_counts(sizes, firsts, split)
    groups = np.column_stack([sizes - test, test]).ravel()
    present = np.flatnonzero(groups)
    place, held_out = np.divmod(present, 2)
    row, kind = np.divmod(place, kinds.shape[1])
    outcomes = None if successes is None else 1 - kind
    return Cases(rows[row], held_out == 1 if test.any() else None, groups[present], outcomes)


def _test_counts(sizes: Ints, firsts: Ints, split: Split) -> Ints:
    """Draw the test set from groups of cases, and count its cases in each group.

    `firsts` holds the id that each group's first case would have in a table of the repeated rows.
    """
    total = int(sizes.sum())
    wanted = round(split.share * total)
    if not wanted:
        return np.zeros_like(sizes)
    if total <= _MAX_LISTED:
        group = np.repeat(np.arange(len(sizes)), sizes)
        ids = np.arange(total) + (firsts - (sizes.cumsum() - sizes))[group]
        return np.bincount(group[_shuffle_split(ids, split)], minlength=len(sizes))
    # Toss a coin for each case, then move a random few across to make the total exact.
    random = np.random.default_rng(split.seed)
    test = random.binomial(sizes, split.share)
    excess = int(test.sum()) - wanted
    source = test if excess > 0 else sizes - test
    picked = random.choice(int(source.sum()), abs(excess), replace=False, shuffle=False)
    moved = np.bincount(np.searchsorted(source.cumsum(), picked, side="right"), minlength=len(sizes))
    return test - moved if excess > 0 else test + moved


def _shuffle_split(ids: Ints, split: Split) -> Mask | None:
    """Shuffle the cases for the train/test split, and mark the first ones as the test set.

    The order is a seeded hash of the ids, so adding or deleting a point moves at most one other across.
    """
    count = round(split.share * len(ids))
    if not count:
        return None
    keys = ids.astype(np.uint64) + np.random.default_rng(split.seed).integers(2**63, dtype=np.uint64)
    for multiplier in (0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        keys *= np.uint64(multiplier)
        keys ^= keys >> np.uint64(31)
    held_out: Mask = keys <= np.partition(keys, count - 1)[count - 1]
    return held_out
