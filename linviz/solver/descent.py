"""Training step by step, and the status of where it ended."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, repeat

import numpy as np

from linviz.arrays import Floats, Ints, batch_slices
from linviz.solver.basis import MAX_EXPONENT, Basis
from linviz.solver.context import FitContext, Solution
from linviz.solver.errors import SolverError
from linviz.solver.linear_algebra import triangular_root
from linviz.solver.losses import SQUARED, SQUARED_PER_CLASS, Loss, summed_losses
from linviz.solver.penalty import Penalty
from linviz.solver.settings import Settings
from linviz.solver.training_path import Recorder, TrainingPath
from linviz.solver.update_rules import update_rule
from linviz.wording import plural

_CHUNK_CELLS = 1 << 18  # the work between two reports of progress
_FIRST_CHUNK, _MAX_CHUNK = 16, 128  # steps; the first few give a provisional fit at once
_GATHERED = 4096  # cases whose rows are picked out at once
_MAX_SHUFFLED = 10_000_000  # cases that counts stand for
_ARRIVED = 1e-6  # how near the optimum's scores, relative to the targets' spread, counts as there

# The terms, the targets, the terms times the loss's rate, the penalty's rate, the decay and the first row.
_Batch = tuple[Floats, Floats, Floats, Floats, Floats, int]


def descend(context: FitContext, optimum: Solution) -> Solution:
    """Gradient descent on all points, on batches or on single points, judged against the exact optimum."""
    settings, count = context.settings, context.problem.n_cases
    batch = settings.batch_of(count)
    terms, targets, to_user = _descent_terms(context)
    row_weights = context.design.row_weights
    if batch == count and context.loss in (SQUARED, SQUARED_PER_CLASS):
        terms, targets = _compressed(context, terms, targets)
        row_weights = np.ones(len(terms))

    state = context.start
    if settings.standardize:
        state = state @ np.linalg.inv(to_user).T
    recorder = Recorder(state, len(terms))
    total = settings.epochs * math.ceil(count / batch)
    chunk = min(max(_CHUNK_CELLS // (min(batch, len(terms)) * state.size), 1), _MAX_CHUNK)
    # Past this, squared errors could not be summed.
    largest = 10.0**MAX_EXPONENT / max(terms.max(), -terms.min(), np.abs(to_user).max())
    steps = _steps(context, terms, targets, row_weights, state, batch)

    def path_so_far() -> TrainingPath:
        recorded, states, rows = recorder.finish()
        parameters = states @ to_user.T
        coefficients = parameters @ context.design.basis.from_user.T
        update_rows = rows if settings.optimizer == "sgd" else None
        goal = None if optimum.status == "separable" else optimum.parameters
        return TrainingPath(recorded, parameters, coefficients, update_rows, optimum=goal)

    overflowed, length = False, min(_FIRST_CHUNK, chunk)
    while (done := recorder.total_steps) < total:
        context.progress(done / total)
        after, update_rows = zip(*islice(steps, min(length, total - done)), strict=True)
        states = np.array(after)
        finite = np.abs(states).reshape(len(states), -1).max(axis=1) <= largest
        overflowed = not finite.all()
        kept = slice(finite.argmin() if overflowed else None)
        recorder.extend(states[kept], np.array(update_rows)[kept])
        if overflowed:
            break
        context.progress.offer(lambda: _last_step(path_so_far()))
        length = min(2 * length, chunk)

    path = path_so_far()
    if not (overflowed or _rose(context, path)):
        return _judged(context, path, optimum)
    fault = f"overflowed at step {path.total_steps + 1:,}" if overflowed else "ended above its starting loss"
    if settings.optimizer == "adam":  # its steps do not scale with the gradient, so curvature names no rate
        message = f"The descent {fault} because the learning rate is too high; try a lower one."
    else:
        message = (
            f"The descent {fault} because the learning rate is too high; "
            f"a rate of {_safe_rate(context, terms, row_weights, batch):g} would work."
        )
    return replace(_last_step(path), status="diverged", message=message)


def _last_step(path: TrainingPath) -> Solution:
    return Solution(path.coefficients[-1], path.parameters[-1], path=path)


def retrace(
    context: FitContext, coefficients: list[Floats], parameters: list[Floats], optimum: Solution
) -> Solution:
    """The solution of a method that took these steps from the settings' start."""
    start = context.start
    all_parameters = np.array([start, *parameters])
    states = np.array([start @ context.design.basis.from_user.T, *coefficients])
    return _judged(context, TrainingPath(np.arange(len(states)), all_parameters, states), optimum)


def raw_terms(context: FitContext) -> Floats:
    """Every point's raw terms, as (n, p + 1). Without an intercept the constant is 0, so b never moves."""
    terms = Basis.raw(context.design.basis.monomials).terms(context.problem.X).T
    terms[:, -1] = context.settings.intercept
    return terms


def _descent_terms(context: FitContext) -> tuple[Floats, Floats, Floats]:
    """The terms and targets that descent sees, and the matrix that takes its state to the user's units."""
    terms, to_user = raw_terms(context), np.eye(context.design.basis.size)
    if context.settings.standardize:
        means, scales = context.design.standardising
        terms[:, :-1] -= means
        terms[:, :-1] /= scales
        to_user[-1, :-1] = -means
        to_user[:, :-1] /= scales
    return terms, context.targets, to_user


def _compressed(context: FitContext, terms: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """A few rows with the same summed squared error as all the points, whatever the weights."""
    size = terms.shape[1]
    blocks = (
        context.design.root_weighted(np.column_stack([terms[rows], targets[rows]]).T, rows)
        for rows, _ in context.design.blocks
    )
    root = triangular_root(blocks, size + targets[0].size)
    return root[:, :size].copy(), root[:, size:].reshape(-1, *targets.shape[1:]).copy()


def _steps(
    context: FitContext, terms: Floats, targets: Floats, row_weights: Floats, state: Floats, batch: int
) -> Iterator[tuple[Floats, int]]:
    """Each step's new state and the first row of its batch, without end.

    A batch bears its share of the penalty, and `mean` divides by the batch's size. Batches are drawn from
    the cases, so a row with a count comes up that many times in an epoch.
    """
    settings, count, gradient = context.settings, context.problem.n_cases, context.loss.gradient
    penalty, penalised = context.penalty, np.append(np.ones(terms.shape[1] - 1), 0.0)

    def rates(size: int) -> tuple[float, Floats, Floats]:
        """The loss's rate, the penalty's, and the factor by which the smooth penalty shrinks the state."""
        rate = settings.learning_rate / (size if settings.reduction == "mean" else 1)
        share = rate * size / count * penalised
        return rate, share, 1 - penalty.gradient(share)

    def batches() -> Iterator[_Batch]:
        rate, share, decay = usual = rates(batch)
        if batch == count:
            yield from repeat((terms.T, targets, rate * row_weights[:, None] * terms, share, decay, 0))
        cases, case_weights = _cases(context, row_weights)
        random, whole = np.random.default_rng(settings.seed), count - count % batch
        remainder = rates(count - whole or batch)

        def gathered(rows: Ints, rate: float, share: Floats, decay: Floats) -> Iterator[_Batch]:
            """A batch for each row of `rows`."""
            some = terms.take(rows, axis=0)
            scaled = rate * some if case_weights is None else rate * case_weights[rows, None] * some
            columns, wanted = some.transpose(0, 2, 1), targets.take(rows, axis=0)
            return zip(columns, wanted, scaled, repeat(share), repeat(decay), rows[:, 0].tolist())

        while True:
            order = random.permutation(cases)
            for run in batch_slices(whole, batch * max(_GATHERED // batch, 1)):
                yield from gathered(order[:whole][run].reshape(-1, batch), *usual)
            if whole < count:
                yield from gathered(order[None, whole:], *remainder)

    rule, smooth = update_rule(settings), penalty.is_smooth
    for columns, wanted, scaled, share, decay, row in batches():
        change = gradient(state.dot(columns).T, wanted).T.dot(scaled)
        if rule is None:
            state = (state * decay if penalty.l2 else state) - change
        else:
            state = state - rule(change + share * penalty.gradient(state) if penalty.l2 else change)
        if not smooth:
            state = penalty.proximal(state, share if rule is None else share * rule.gain)
        yield state, row


def _cases(context: FitContext, row_weights: Floats) -> tuple[Ints, Floats | None]:
    """The row of each case, and for each row the weight of one of its cases, if there are weights."""
    counts, rows = context.problem.counts, np.arange(len(row_weights))
    if counts is None:
        return rows, context.design.weights
    if context.problem.n_cases > _MAX_SHUFFLED:
        raise SolverError(
            f"The counts add up to more than {_MAX_SHUFFLED:,} cases, too many to take in batches. "
            "Use gradient descent on all of them at once."
        )
    return rows.repeat(counts.astype(np.intp)), row_weights / counts


def _rose(context: FitContext, path: TrainingPath) -> bool:
    """Whether the objective ended above its start."""
    design, ends = context.design, [0, -1]
    losses = summed_losses(
        context.loss,
        path.coefficients[ends],
        design.blocks,
        context.targets,
        design.weights,
        context.progress,
    )
    penalties = context.penalty_in_user_units.values(path.parameters[ends, ..., :-1])
    first, last = losses + penalties.reshape(2, -1).sum(axis=1)
    return bool(last > first * (1 + 1e-12))


def _safe_rate(context: FitContext, terms: Floats, row_weights: Floats, batch: int) -> float:
    count = context.problem.n_cases
    if batch == count:
        spread = np.linalg.eigvalsh(terms.T * row_weights @ terms)[-1] / count
    else:
        _, case_weights = _cases(context, row_weights)
        squares = np.square(terms).sum(axis=1) * (1.0 if case_weights is None else case_weights)
        spread = 10 * squares.max()  # smaller still, as batches are noisy
    return safe_rate(context.loss, context.penalty, context.settings, float(spread), count, batch)


def safe_rate(
    loss: Loss, penalty: Penalty, settings: Settings, spread: float, count: int, batch: int
) -> float:
    """A round rate of at most one over the objective's largest curvature, so that every step descends.

    `spread` bounds the mean square of the points' terms along any direction.
    """
    curvature = loss.curvature * spread + penalty.l2 / count
    rate = 1 / (curvature * (1 if settings.reduction == "mean" else batch))
    unit = 10.0 ** math.floor(math.log10(rate))
    return float(f"{math.floor(rate / unit) * unit:.1g}")


def _target_scale(context: FitContext) -> float:
    """The targets' standard deviation, or their size if they are all alike."""
    design, targets = context.design, context.targets
    variance = design.mean(np.square(targets - design.mean(targets).mean())).mean()
    return float(math.sqrt(variance) or np.abs(targets).max() or 1.0)


def _judged(context: FitContext, path: TrainingPath, optimum: Solution) -> Solution:
    """The last step, with the optimum's status if the gradient has vanished there and `stopped` if not."""
    coefficients, parameters = path.coefficients[-1], path.parameters[-1]
    if optimum.status == "separable":
        message = plural(
            path.total_steps,
            "Training stopped after {count} step; the classes separate, so the weights would grow for ever.",
            "Training stopped after {count} steps; the classes separate, so the weights would grow for ever.",
        )
        return Solution(coefficients, parameters, "stopped", message, path=path)
    gap = coefficients - optimum.coefficients
    if context.coding.per_class and context.loss is not SQUARED_PER_CLASS:
        gap = gap - gap.mean(axis=0)  # softmax ignores what all the scores share
    distance = np.linalg.norm(gap @ context.design.root.T) / math.sqrt(context.design.total_weight)
    if not distance <= _ARRIVED * _target_scale(context):
        message = plural(
            path.total_steps,
            "Training stopped after {count} step, before reaching the best fit.",
            "Training stopped after {count} steps, before reaching the best fit.",
        )
        return Solution(coefficients, parameters, "stopped", message, path=path)
    if optimum.status == "no-boundary":
        return replace(optimum, path=path)
    message = plural(
        path.total_steps,
        "Training reached the best fit within {count} step.",
        "Training reached the best fit within {count} steps.",
    )
    return replace(
        optimum,
        coefficients=coefficients,
        parameters=parameters,
        message=message if optimum.status == "ok" else optimum.message,
        path=path,
    )
