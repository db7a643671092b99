"""Provisional fits: which of a solver's offers stands in for a fit that is still running, and when.

A solver's early iterates lie far from where it will end, so showing them as they come would throw the
boundary back at every move of the mouse. Each offer is therefore held against the fit last shown.
"""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import NoReturn, TypeGuard

import numpy as np

from linviz.analysis.cache import LastValueCache
from linviz.analysis.metrics import ScoredRows
from linviz.analysis.rows import RowsInUse
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Settings, TrainingPath, solve

STILL_RUNNING = "Provisional: the fit is still running."

FitCallback = Callable[[FittedModel], None]

# All in seconds.
_FRAME = 0.016
_SLOW = 0.003  # a fit that takes longer leaves too little of a frame for painting
_HEAD_START = 0.001  # what a fit that is known to be slow gets before its offers are heard
_PER_ROW = 5e-7  # added to each of those, since many rows make a frame longer anyway
_LONGEST_WAIT = 0.08
_OVERDUE = 0.04  # an offer with no earlier fit to lean on is shown only after this
_BETWEEN_UPDATES = 0.25

_AS_GOOD = 1e-4  # objectives that differ by a smaller share are equal to the eye


class _Stopped(Exception):
    """Ends a fit at a provisional one."""

    def __init__(self, fit: FittedModel) -> None:
        self.fit = fit


def _stop(fit: FittedModel) -> NoReturn:
    raise _Stopped(fit)


class Refitter:
    """Fits one question again and again as its points and settings change. One thread at a time."""

    def __init__(self) -> None:
        self._finished = LastValueCache[FittedModel]()
        self._shown: FittedModel | None = None  # the last one, finished or provisional
        self._longest_run: FittedModel | None = None  # the last finished, or one that got further since
        self._durations = deque([0.0], maxlen=2)  # of two fits, so that one hiccup marks nothing

    def fit(
        self,
        rows: RowsInUse,
        settings: Settings,
        on_progress: ProgressCallback,
        on_provisional: FitCallback | None = None,
    ) -> FittedModel:
        """The finished fit, the same whatever came before. A slow one calls `on_provisional` first."""
        return self._finished.get(
            (rows, settings), lambda: self._solve(rows, settings, on_progress, on_provisional)
        )

    def _solve(
        self,
        rows: RowsInUse,
        settings: Settings,
        on_progress: ProgressCallback,
        on_provisional: FitCallback | None,
    ) -> FittedModel:
        started, finished = time.thread_time(), False
        try:
            on_offer = None
            if on_provisional is not None:
                on_offer = self._listener(rows, settings, on_progress, on_provisional)
            fit = solve(
                rows.train, settings, warm=self._finished.value, on_progress=on_progress, on_offer=on_offer
            )
            self._shown = self._longest_run = fit
            finished = True
            return fit
        finally:
            duration = time.thread_time() - started
            if finished or duration > _allowance(_SLOW, rows):
                self._durations.append(duration)

    def first_fit(
        self, rows: RowsInUse, settings: Settings, on_progress: ProgressCallback
    ) -> tuple[FittedModel, bool]:
        """The first fit that is worth showing, and whether it is provisional."""
        try:
            return self.fit(rows, settings, on_progress, _stop), False
        except _Stopped as stopped:
            return stopped.fit, True

    def _listener(
        self, rows: RowsInUse, settings: Settings, on_progress: ProgressCallback, on_provisional: FitCallback
    ) -> Callable[[Callable[[], FittedModel]], None]:
        """What hears the solver's offers during one fit."""
        is_slow = min(self._durations) > _allowance(_SLOW, rows)
        excused = not is_slow and self._finished.value is not None
        started = time.monotonic()
        due = started + _allowance(_HEAD_START if is_slow else _FRAME, rows)

        def hand_over(fit: FittedModel) -> None:
            nonlocal due
            self._shown = fit
            on_provisional(_marked(fit))
            due = time.monotonic() + _BETWEEN_UPDATES

        def on_offer(make_fit: Callable[[], FittedModel]) -> None:
            nonlocal due, excused
            if (now := time.monotonic()) < due:
                return
            if excused:  # a quick fit that was held up, as by the garbage collector, will end in a moment
                due, excused = now + _allowance(_SLOW, rows), False
            elif (fit := self._choose(make_fit(), rows, overdue=now - started >= _OVERDUE)) is not None:
                hand_over(fit)

        if is_slow and (fit := self._shortcut(rows, settings, on_progress)) is not None:
            hand_over(fit)
        return on_offer

    def _shortcut(
        self, rows: RowsInUse, settings: Settings, on_progress: ProgressCallback
    ) -> FittedModel | None:
        """A quick fit of the new rows from the one on show, where the solver's own early offers are poor."""
        shown, finished = self._shown, self._finished.value
        if shown is None or shown.settings != settings:
            return None
        if _keeps_fewest_errors(shown):
            return _trained_further(shown, rows, on_progress)
        if finished is not None and finished.settings == settings and finished.solution.fallback_penalty:
            # The real fit tries each larger penalty first.
            penalised = replace(settings, l2=finished.solution.fallback_penalty, standardize=True)
            return replace(
                solve(rows.train, penalised, warm=shown, on_progress=on_progress), settings=settings
            )
        return None

    def _choose(self, offer: FittedModel, rows: RowsInUse, overdue: bool) -> FittedModel | None:
        """What to show for an offer, or None to wait for a better one."""
        if offer.path is None and offer.model.effective(offer.settings).optimizer not in ("exact", "newton"):
            return None  # the optimum that a descent is judged against, which it may never reach
        if offer.path is not None and not _keeps_fewest_errors(offer):
            run = self._longest_run
            if _is_like(run, offer) and _goes_further(run, offer):
                return _completed(offer, run)
            if overdue:
                self._longest_run = offer
            return offer if overdue else None
        shown, finished = self._shown, self._finished.value
        if shown is None or not _same_terms(shown, offer):
            return offer if overdue and offer.solution.coefficients.any() else None
        if _keeps_fewest_errors(offer):
            return offer if _errors(offer, rows) < _errors(shown, rows) else shown if overdue else None
        # Only a finished fit knows the fallback penalty of separable classes.
        objective = offer.objective
        if _is_like(finished, offer) and finished.status == "separable":
            objective = finished.objective
        new, old = (replace(fit, objective=objective).objective_value(rows.train) for fit in (offer, shown))
        return offer if new <= old * (1 + _AS_GOOD) else None


def _errors(fit: FittedModel, rows: RowsInUse) -> float:
    metrics = ScoredRows.of(fit, rows).at(None).train
    return math.inf if metrics is None or metrics.errors is None else metrics.errors


def _allowance(seconds: float, rows: RowsInUse) -> float:
    return min(seconds + _PER_ROW * len(rows), _LONGEST_WAIT)


def _same_terms(earlier: FittedModel, fit: FittedModel) -> bool:
    """Whether the earlier fit's weights are a possible answer to the other's problem."""
    one, other = ((f.model, f.coding, f.basis.monomials, f.settings.intercept) for f in (earlier, fit))
    return earlier.is_fitted and one == other


def _is_like(earlier: FittedModel | None, fit: FittedModel) -> TypeGuard[FittedModel]:
    """Whether only the points differ."""
    return earlier is not None and earlier.settings == fit.settings and _same_terms(earlier, fit)


def _keeps_fewest_errors(fit: FittedModel) -> bool:
    """Whether it comes from a pocket algorithm, which seeks no optimum."""
    return fit.path is not None and fit.path.best is not None


def _trained_further(fit: FittedModel, rows: RowsInUse, on_progress: ProgressCallback) -> FittedModel:
    """The best weights of a short run on the new rows, which starts from the fit's own."""
    settings = replace(fit.settings, start=tuple(fit.solution.parameters.tolist()))
    try:
        further = solve(rows.train, settings, on_progress=on_progress, on_offer=lambda make: _stop(make()))
    except _Stopped as stopped:
        further = stopped.fit
    return replace(further, settings=fit.settings)


def _goes_further(run: FittedModel, offer: FittedModel) -> bool:
    """Whether a descent got past the step that another has reached, and did not diverge."""
    assert offer.path is not None
    return run.path is not None and run.path.total_steps > offer.path.total_steps and run.status != "diverged"


def _completed(offer: FittedModel, run: FittedModel) -> FittedModel:
    """A descent's steps so far, and then an earlier run's, shifted by what the edit is likely to do to them.

    The shift starts as the gap between the two runs, and turns into that between their optima as the
    earlier run nears its own.
    """
    begun, whole, to_basis = offer.path, run.path, offer.basis.from_user.T
    assert begun is not None
    assert whole is not None
    rest = whole.parameters[whole.steps.searchsorted(begun.total_steps, side="right") - 1 :]
    gap = begun.parameters[-1] - rest[0]
    estimate = rest + gap
    if begun.optimum is not None and whole.optimum is not None:
        distances = np.linalg.norm(((rest - whole.optimum) @ to_basis).reshape(len(rest), -1), axis=1)
        covered = 1 - np.fmin(distances / distances[0], 1.0)
        estimate += np.multiply.outer(covered**2, begun.optimum - whole.optimum - gap)
    steps = np.concatenate([begun.steps, whole.steps[whole.steps > begun.total_steps]])
    parameters = np.concatenate([begun.parameters, estimate[1:]])
    path = TrainingPath(steps, parameters, parameters @ to_basis)
    solution = replace(
        offer.solution, coefficients=path.coefficients[-1], parameters=parameters[-1], path=path
    )
    return replace(offer, solution=solution)


def _marked(fit: FittedModel) -> FittedModel:
    """With no claim that only a finished fit can make. A pocket's run so far is not the one that will end."""
    path = None if _keeps_fewest_errors(fit) else fit.path
    status = "stopped" if fit.is_fitted else fit.status
    solution = replace(fit.solution, status=status, message=STILL_RUNNING, uncertainty=None, path=path)
    return replace(fit, solution=solution)
