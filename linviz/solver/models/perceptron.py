"""Rosenblatt's perceptron: go through the rows in order, and add y·φ to the weights wherever y·z ≤ 0."""

from collections.abc import Generator, Iterator

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.solver.basis import Basis
from linviz.solver.coding import signs
from linviz.solver.context import FitContext, Solution, Status
from linviz.solver.descent import raw_terms
from linviz.solver.losses import PERCEPTRON
from linviz.solver.model import Model
from linviz.solver.pocket import count_errors, fewest_errors
from linviz.solver.training_path import Recorder, TrainingPath
from linviz.wording import plural

_ROWS_AT_ONCE = 128
_FIRST_UPDATES = 128  # batches grow from this, so that a first answer comes early
_CELLS_AT_ONCE = 1 << 19  # of the weights whose errors are compared in one go
_TIE = 1e-12  # of a small point's squared length


def solve(context: FitContext) -> Solution:
    terms, positive, state = raw_terms(context).T, context.targets > 0, context.start
    signed = np.multiply(terms.T, context.targets[:, None], order="C")
    rule, recorder = _Rule(signed, context), Recorder(state, len(signed))
    best_step, fewest = 0, int(count_errors(state[None], terms, positive, context.progress)[0])
    for update_rows in rule.updates():
        states = signed[update_rows]
        states[0] += state
        state = states.cumsum(axis=0, out=states)[-1]
        fewest, better = fewest_errors(states, terms, positive, fewest, context.progress)
        if better is not None:
            best_step = recorder.total_steps + 1 + better
        recorder.extend(states, update_rows, better)
        context.progress.offer(_solution, context, rule, recorder, best_step)
    return _solution(context, rule, recorder, best_step)


def _solution(context: FitContext, rule: "_Rule", recorder: Recorder, best_step: int) -> Solution:
    """The last weights if the rule has settled, and otherwise those of the best step."""
    steps, states, rows = recorder.finish()
    status: Status
    if rule.settled:
        status, best = "ok", len(steps) - 1
        message = plural(
            recorder.total_steps,
            "The perceptron settled after {count} update, with every point on its own side.",
            "The perceptron settled after {count} updates, with every point on its own side.",
        )
    else:
        status, best = "stopped", int(steps.searchsorted(best_step))
        message = plural(
            context.settings.epochs,
            "The perceptron did not settle in {count} pass; the earliest weights with the "
            "fewest errors are shown.",
            "The perceptron did not settle in {count} passes; the earliest weights with the "
            "fewest errors are shown.",
        )
    # The rule is defined on the raw terms, and its ties are exact only there.
    basis = Basis.raw(context.design.basis.monomials)
    path = TrainingPath(steps, states, states, rows, best, rule.tie)
    return Solution(states[best], states[best], status, message, basis, path=path)


class _Rule:
    """One run over the points, each already multiplied by its y."""

    def __init__(self, signed: Floats, context: FitContext) -> None:
        self._signed, self._context, self._state = signed, context, context.start
        self._flags = bytearray(_ROWS_AT_ONCE)
        scores, flags = np.empty(_ROWS_AT_ONCE), np.frombuffer(self._flags, dtype=bool)
        blocks = np.split(signed, range(_ROWS_AT_ONCE, len(signed), _ROWS_AT_ONCE))
        self._blocks = [(block, scores[: len(block)], flags[: len(block)]) for block in blocks]
        self._update_rows: list[int] = []
        self._batch_size = _FIRST_UPDATES
        self.tie = 0.0

    @property
    def settled(self) -> bool:
        return bool((self._signed @ self._state).min() > self.tie)

    def updates(self) -> Iterator[Ints]:
        """The rows that cause an update, in batches."""
        epochs = self._context.settings.epochs
        for epoch in range(epochs):
            self._context.progress(epoch / epochs)
            if not ((yield from self._pass()) or (self._meets_tie() and (yield from self._pass()))):
                break
        if self._update_rows:
            yield self._take_batch()

    def _take_batch(self) -> Ints:
        batch = np.array(self._update_rows)
        self._update_rows.clear()
        self._batch_size = min(4 * self._batch_size, _CELLS_AT_ONCE // len(self._state))
        return batch

    def _pass(self) -> Generator[Ints, None, bool]:
        """Yield full batches, and return whether any row caused an update.

        Each update waits for the last, so this loop is kept lean.
        """
        update_rows, state, tie, updated = self._update_rows, self._state, np.array(self.tie), False
        add, at_most, find, note = np.add, np.less_equal, self._flags.find, update_rows.append
        for number, (block, scores, flags) in enumerate(self._blocks):
            first, length, score, row = number * _ROWS_AT_ONCE, len(block), block.dot, -1
            while True:
                at_most(score(state, scores), tie, flags)
                if (row := find(1, row + 1, length)) < 0:
                    break
                add(state, block[row], state)
                note(first + row)
                updated = True
            if len(update_rows) >= self._batch_size:
                yield self._take_batch()
            if number % 64 == 63:
                self._context.progress()
        return updated

    def _meets_tie(self) -> bool:
        """Decimals can leave a point on the line with a score of 1e-17. Training must not end on that."""
        terms = self._signed[:, :-1]
        tie = _TIE * float(np.quantile(np.vecdot(terms, terms), 0.25))
        if self.tie or (self._signed @ self._state).min() > tie or (terms == terms.round()).all():
            return False
        self.tie = float(f"{tie:.0e}")
        return True


MODEL = Model(
    name="perceptron",
    title="Perceptron",
    explanation="Visits the points in turn and nudges the line towards each one that is on the wrong side.",
    method="perceptron",
    scale="score",
    options=frozenset({"degree", "intercept", "positive", "epochs", "start", "reduction"}),
    row_weights=frozenset(),
    loss_name="perceptron loss",
    loss=PERCEPTRON,
    coding=signs,
    solve=solve,
)
