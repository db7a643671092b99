"""Rosenblatt's perceptron: go through the rows in order, and add y·φ to the weights wherever y·z ≤ 0."""

from collections.abc import Iterator

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.solver.basis import Basis
from linviz.solver.coding import signs
from linviz.solver.descent import batched_scores, raw_terms
from linviz.solver.losses import PERCEPTRON
from linviz.solver.model import Model, Solution, Task
from linviz.solver.path import Recorder, TrainingPath

_ROWS_AT_ONCE = 256
_UPDATES_AT_ONCE = 1024


def solve(task: Task) -> Solution:
    terms, start = raw_terms(task), task.start
    signed = np.multiply(terms, task.targets[:, None], order="C")
    recorder = Recorder(start, len(terms))
    best, fewest = start, int(_errors(task, start[None], terms)[0])
    for states, culprits in _updates(task, signed, start):
        recorder.extend(states, culprits)
        errors = _errors(task, states, terms)
        if errors.min() < fewest:
            best, fewest = states[errors.argmin()], int(errors.min())

    steps, states, rows = recorder.finish()
    losses = np.concatenate(
        [task.loss.value(scores, task.targets).sum(axis=1) for scores in batched_scores(task, states, terms)]
    )
    losses /= len(terms) if task.settings.reduction == "mean" else 1
    path = TrainingPath(steps, losses, states, states, rows, _errors(task, states, terms))
    # The rule is defined on the raw terms, and its ties are exact only there.
    basis = Basis.raw(task.problem.X.shape[1], task.settings.degree)
    if (signed @ states[-1]).min() > 0:
        updates = "1 update" if path.total_steps == 1 else f"{path.total_steps:,} updates"
        message = f"The perceptron settled after {updates}, with every point on its own side."
        return Solution(states[-1], states[-1], "ok", message, basis, path=path)
    passes = "1 pass" if task.settings.epochs == 1 else f"{task.settings.epochs:,} passes"
    message = (
        f"The perceptron did not settle in {passes}; the earliest weights with the fewest errors are shown."
    )
    return Solution(best, best, "stopped", message, basis, path=path)


def _updates(task: Task, signed: Floats, state: Floats) -> Iterator[tuple[Floats, list[int]]]:
    """The weights after each update and the rows that caused them, in batches."""
    blocks = [
        (first, signed[first : first + _ROWS_AT_ONCE]) for first in range(0, len(signed), _ROWS_AT_ONCE)
    ]
    zero = np.zeros(())
    states: list[Floats] = []
    culprits: list[int] = []
    for epoch in range(task.settings.epochs):
        before = state
        for first, block in blocks:
            row = -1
            # One product scores the whole block, and a search of its bytes finds the next mistake.
            while (row := (block.dot(state) <= zero).tobytes().find(1, row + 1)) >= 0:
                state = state + block[row]
                states.append(state)
                culprits.append(first + row)
            if len(states) >= _UPDATES_AT_ONCE:
                yield np.array(states), culprits
                states, culprits = [], []
        task.progress(epoch / task.settings.epochs)
        if state is before:
            break
    if states:
        yield np.array(states), culprits


def _errors(task: Task, states: Floats, terms: Floats) -> Ints:
    """How many points each of some weights calls wrongly."""
    positive = np.packbits(task.targets > 0)
    # Counting set bits is several times as fast as summing booleans.
    wrong = (np.packbits(scores >= 0, axis=1) ^ positive for scores in batched_scores(task, states, terms))
    return np.concatenate([np.bitwise_count(bits).sum(axis=1, dtype=np.intp) for bits in wrong])


MODEL = Model(
    name="perceptron",
    title="Perceptron",
    explanation="Visits the points in turn and nudges the line towards each one that is on the wrong side.",
    method="perceptron",
    scale="score",
    options=frozenset({"degree", "intercept", "positive", "epochs", "start", "reduction"}),
    loss_name="perceptron loss",
    loss=PERCEPTRON,
    coding=signs,
    solve=solve,
)
