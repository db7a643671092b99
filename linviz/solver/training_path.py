"""The record of a training run, thinned so that its size is bounded."""

from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats, Ints

MAX_RECORDS = 5000
_MIN_RECORDS = 200
_LOSS_BUDGET = 2 * 10**8  # in a plot of the run, each record's loss costs a pass over the points

Records = tuple[Ints, Floats, Ints]  # steps, the state after each, and the row that caused it or −1


@dataclass(frozen=True, eq=False)
class TrainingPath:
    """Record 0 is the start, and the last record is the last step."""

    steps: Ints
    parameters: Floats  # (records, p + 1) or (records, K, p + 1), in the user's units, intercept last
    coefficients: Floats  # the same in the fit's basis
    update_rows: Ints | None = None  # the row that caused each update; −1 for none
    best: int | None = None  # the record that is the fit, where training is judged by its errors
    tie: float = 0.0  # scores this near 0 were taken as 0, since only rounding kept a point off the line
    optimum: Floats | None = None  # the parameters that a descent heads for, if they are finite

    @property
    def total_steps(self) -> int:
        """How many steps were taken, recorded or not."""
        return int(self.steps[-1])

    @property
    def record_of_fit(self) -> int:
        return len(self.steps) - 1 if self.best is None else self.best


class Recorder:
    """Keeps every step at first, then every second, every fourth and so on, and always the last."""

    def __init__(self, start: Floats, points: int) -> None:
        self._capacity = min(max(_LOSS_BUDGET // points, _MIN_RECORDS), MAX_RECORDS)
        self._stride = 1
        self._last: Records = np.array([0]), start[None], np.array([-1])
        self._kept = [self._last]
        self._marked = self._last
        self.total_steps = 0

    def extend(self, states: Floats, update_rows: Ints, mark: int | None = None) -> None:
        """Add the states after some consecutive steps. The one last marked is kept whatever the thinning."""
        if not len(states):
            return
        added = np.arange(len(states)) + self.total_steps + 1, states, update_rows
        self.total_steps += len(states)
        self._last = _some(added, np.array([-1]))
        if mark is not None:
            self._marked = _some(added, np.array([mark]))
        while self.total_steps // self._stride > self._capacity:
            self._stride *= 2
            self._kept = [self._thinned(_joined(self._kept))]
        self._kept.append(self._thinned(added))

    def finish(self) -> Records:
        records = _joined([*self._kept, self._marked, self._last])
        return _some(records, np.unique(records[0], return_index=True)[1])

    def _thinned(self, records: Records) -> Records:
        return _some(records, np.flatnonzero(records[0] % self._stride == 0))


def _some(records: Records, places: Ints) -> Records:
    steps, states, update_rows = records
    return steps[places], states[places], update_rows[places]


def _joined(parts: list[Records]) -> Records:
    steps, states, update_rows = map(np.concatenate, zip(*parts, strict=True))
    return steps, states, update_rows
