"""Finding the weights with the fewest errors among a great many, without scoring each on every point."""

import numpy as np

from linviz.arrays import Floats, Ints, Mask, batch_slices
from linviz.progress import Progress

_CELLS_AT_ONCE = 1 << 18
_POINTS_AT_ONCE = 16_384
_FEWEST_TO_SPLIT = 16  # weights; bounding fewer would cost about as much as scoring them
_SAMPLE = 4000
_ROUNDING = 1e-12


def count_errors(weights: Floats, terms: Floats, positive: Mask, progress: Progress) -> Ints:
    """How many of the (size, n) points each row of weights calls wrongly."""
    y_true, some = np.packbits(positive), max(_CELLS_AT_ONCE // 4 // max(len(positive), 1), 1)
    errors = np.empty(len(weights), dtype=np.intp)
    for rows in batch_slices(len(weights), some):
        progress()
        # Counting set bits is several times as fast as summing booleans.
        wrong = np.packbits(weights[rows] @ terms >= 0, axis=1) ^ y_true
        errors[rows] = np.bitwise_count(wrong).sum(axis=1, dtype=np.intp)
    return errors


def fewest_errors(
    weights: Floats, terms: Floats, positive: Mask, to_beat: int, progress: Progress
) -> tuple[int, int | None]:
    """The fewest errors and the first row of weights that has them, or `to_beat` and None if none has fewer.

    The weights' directions are halved into ever smaller boxes. A point that every direction in a box calls
    alike is counted once for all of them, and a box that has too many errors already is dropped.
    """
    units = np.maximum(np.abs(terms).max(axis=1), np.finfo(np.float64).tiny)
    directions = np.multiply(weights.T, units[:, None], order="C")
    directions /= np.maximum(np.abs(directions).max(axis=0), np.finfo(np.float64).tiny)
    best = to_beat, -1
    if len(positive) > _SAMPLE:  # the best on a sample is a good bound from the start
        some = slice(None, None, -(-len(positive) // _SAMPLE) | 1)
        _, guess = fewest_errors(weights, terms[:, some].copy(), positive[some], _SAMPLE + 1, progress)
        assert guess is not None
        best = min(best, (count_errors(weights[[guess]], terms, positive, progress).item(), guess))

    def search(members: Ints, terms: Floats, positive: Mask, certain: int) -> None:
        nonlocal best
        if len(members) < _FEWEST_TO_SPLIT or len(members) * len(positive) <= _CELLS_AT_ONCE:
            members.sort()
            errors = count_errors(weights[members], terms, positive, progress)
            best = min(best, (certain + int(errors.min()), int(members[errors.argmin()])))
            return
        progress()
        box = directions.take(members, axis=1)
        low, high = box.min(axis=1), box.max(axis=1)
        decided, wrong = _verdicts(
            (low + high) / 2 / units, ((high - low) / 2 + _ROUNDING) / units, terms, positive
        )
        least = certain + wrong
        if (least, int(members.min())) > best:
            return
        if 3 * np.count_nonzero(decided) > len(decided):  # enough to be worth a copy
            terms, positive, certain = terms.compress(~decided, axis=1), positive[~decided], least
        order = box[(high - low).argmax()].argpartition(len(members) // 2)
        for half in np.array_split(members[order], 2):
            search(half, terms, positive, certain)

    search(np.arange(len(weights)), terms, positive, 0)
    return best[0], None if best[1] < 0 else best[1]


def _verdicts(centre: Floats, reach: Floats, terms: Floats, positive: Mask) -> tuple[Mask, int]:
    """The points that all weights within `reach` of `centre` call alike, and how many of them are wrong."""
    decided, wrong = np.empty(len(positive), dtype=bool), 0
    for some in batch_slices(len(positive), _POINTS_AT_ONCE):
        scores = centre @ terms[:, some]
        decided[some] = np.abs(scores) > reach @ np.abs(terms[:, some])
        wrong += int(np.count_nonzero(decided[some] & ((scores > 0) != positive[some])))
    return decided, wrong
