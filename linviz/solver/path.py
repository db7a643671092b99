"""The record of a training run, thinned so that its size is bounded."""

from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats, Ints

MAX_RECORDS = 5000
_MIN_RECORDS = 200
_LOSS_BUDGET = 2 * 10**8  # each record's loss costs a pass over the points


@dataclass(frozen=True, eq=False)
class TrainingPath:
    """Record 0 is the start, and the last record is the last step."""

    steps: Ints
    losses: Floats  # the objective, summed or mean as the settings say
    parameters: Floats  # (records, p + 1) or (records, K, p + 1), in the user's units, intercept last
    coefficients: Floats  # the same in the fit's basis
    culprits: Ints | None = None  # the row that caused each update; −1 for none
    errors: Ints | None = None  # the perceptron's mistakes at each record

    @property
    def total_steps(self) -> int:
        """How many steps were taken, recorded or not."""
        return int(self.steps[-1])


class Recorder:
    """Keeps every step at first, then every second, every fourth and so on, and always the last."""

    def __init__(self, start: Floats, points: int) -> None:
        self._capacity = min(max(_LOSS_BUDGET // points, _MIN_RECORDS), MAX_RECORDS)
        self._stride = 1
        self._kept = [(0, start, -1)]
        self._last = self._kept[0]

    def extend(self, states: Floats, culprits: list[int] | None = None) -> None:
        """Add the states after some consecutive steps."""
        first = self._last[0] + 1

        def record(index: int) -> tuple[int, Floats, int]:
            return first + index, states[index].copy(), culprits[index] if culprits else -1

        if len(states):
            self._last = record(len(states) - 1)
        while self._last[0] // self._stride > self._capacity:
            self._kept = self._kept[::2]
            self._stride *= 2
        self._kept += map(record, range(-first % self._stride, len(states), self._stride))

    def finish(self) -> tuple[Ints, Floats, Ints]:
        """The recorded steps, states and culprits."""
        records = self._kept if self._kept[-1][0] == self._last[0] else [*self._kept, self._last]
        steps, states, culprits = zip(*records, strict=True)
        return np.array(steps), np.array(states), np.array(culprits)
