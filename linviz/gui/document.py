"""The open work, and the one place where a new Scene becomes the current one."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal, Slot

from linviz.analysis.adjustment import with_view_limits
from linviz.analysis.cloud import Cloud
from linviz.analysis.comparison import ComparedLine, has_others
from linviz.analysis.result import Pipeline, Result, fit_key, question_key
from linviz.analysis.summary import Summary
from linviz.arrays import Ints
from linviz.data.errors import DataError
from linviz.gui.comparer import Comparer
from linviz.gui.fit_job import GESTURE_GRACE_PERIOD, FitJob, Request
from linviz.gui.worker import Worker
from linviz.plots.scatter import NO_ROWS
from linviz.scene.history import History
from linviz.scene.new_scenes import blank
from linviz.scene.scene import Scene
from linviz.scene.workspace import Workspace

AWAITS_GUESS = "The result appears once you have guessed."
_STALE_AFTER = 400  # milliseconds for which the last result may stand in for one that is being fitted
_RUN_GAP = 0.8  # seconds of quiet that end a run of wheel turns or key repeats


class Document(QObject):
    """Holds the open work, fits its scene on a worker, and signals every change.

    GUI thread only. Panels ask it for a new Scene, and follow its signals.
    """

    workspace_changed = Signal()  # another project, lesson or step is open
    scene_changed = Signal()
    choices_changed = Signal()  # with it, but for the moves of a gesture that change only the table
    committed = Signal()  # the history, the name or the saved state may have changed
    result_changed = Signal()
    result_dropped = Signal()  # there is none until a long fit ends, or the next step is fitted
    others_changed = Signal()
    cloud_changed = Signal()
    selection_changed = Signal()
    step_changed = Signal()
    active_class_changed = Signal()
    refused = Signal(str)
    warned = Signal(str)  # an edit was made, and did more than was asked

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.own = Workspace.of_scene(blank())
        self.lesson: Workspace | None = None  # covers the user's own work while it is open
        self._result: Result | None = None
        self.summary = Summary()
        self.others: tuple[ComparedLine, ...] = ()
        self._cloud: Cloud | None = None
        self.dragged: Ints = NO_ROWS  # the rows that a gesture is changing
        self.step: int | None = None  # the record of the training path on show; None is the end
        self.fitter, self._comparer = Worker(self), Comparer(self)
        self._pipeline = Pipeline()
        self._selected_ids: Ints = NO_ROWS
        # The table's ids, the selected ones, and their rows.
        self._selected_rows: tuple[Ints, Ints, Ints] = NO_ROWS, NO_ROWS, NO_ROWS
        self._active_class = ""
        self._requested: object = None
        self._job: FitJob | None = None
        self._last_commit = 0.0
        self._stale = QTimer(self, singleShot=True, interval=_STALE_AFTER)
        self._stale.timeout.connect(self._drop_stale_result)
        for worker, take in ((self.fitter, self._take_result), (self._comparer.worker, self._take_others)):
            worker.handed_over.connect(take)
            worker.done.connect(take)

    @property
    def workspace(self) -> Workspace:
        return self.lesson or self.own

    @property
    def scene(self) -> Scene:
        return self.workspace.scene

    @property
    def in_gesture(self) -> bool:
        return self.workspace.page.preview is not None

    @property
    def withholds_best(self) -> bool:
        """Whether the views must not name or offer the best value, because a task may ask for it."""
        step = self.workspace.page.step
        return step.task is not None and not step.allowed.is_unrestricted

    @property
    def idle(self) -> bool:
        return self.fitter.idle and self._comparer.idle

    def close(self) -> None:
        self.fitter.close()
        self._comparer.worker.close()

    def open(self, workspace: Workspace) -> None:
        """Open a workspace. A lesson opens over the user's own work; anything else replaces it."""
        self.workspace.page.preview = None
        self.own, self.lesson = (self.own, workspace) if workspace.is_lesson else (workspace, None)
        self.go_to_step(workspace.index)

    def go_to_step(self, index: int) -> None:
        """Show a step of the open work afresh."""
        for page in self.workspace.pages:
            page.preview = None
        self.workspace.index, self.workspace.furthest = index, max(index, self.workspace.furthest)
        self.fitter.abandon()
        self._comparer.reset()
        self._pipeline = Pipeline()  # no fit of other work may stand in
        self._result, self.summary, self.others = None, Summary(), ()
        self.dragged = self._selected_ids = NO_ROWS
        self._active_class, self._requested = "", None
        self._emit_scene_changed()
        self.workspace_changed.emit()
        self.result_dropped.emit()
        self.selection_changed.emit()
        self.committed.emit()

    def preview(self, scene: Scene, dragged: Ints = NO_ROWS) -> None:
        """Show where a gesture has got to. `commit` or `cancel_gesture` ends it."""
        if self._is_held_back(scene):
            return
        page, scene = self.workspace.page, self._as_next(scene)
        only_data = page.preview is not None and scene.differs_only_in_data(page.preview)
        page.preview, self.dragged = scene, dragged
        self._emit_scene_changed(only_data)

    def commit(self, scene: Scene, text: str, merge_id: Hashable = None) -> None:
        """Make `scene` current as one undo step. Quick repeats with the same `merge_id` count as one."""
        if self._is_held_back(scene):
            return
        history, now = self.workspace.page.history, time.monotonic()
        if now - self._last_commit > _RUN_GAP:
            history.end_merge()
        self._last_commit = now
        history.commit(self._as_next(scene), text, merge_id)
        self._end_gesture()

    def _is_held_back(self, scene: Scene) -> bool:
        """Until a step's guesses are made, the plane can only be zoomed and panned."""
        page = self.workspace.page
        if not page.awaits_guess or scene.with_display(limits=page.scene.display.limits) == page.scene:
            return False
        return not self.may_go_on()

    def may_go_on(self) -> bool:
        """Return whether the open step's guesses are made, and tell the user if they are not."""
        if is_waiting := self.workspace.page.awaits_guess:
            self.refused.emit("Guess first: answer the question beside the plane.")
        return not is_waiting

    def _as_next(self, scene: Scene) -> Scene:
        """Drop what the change has made meaningless, and write down the limits."""
        scene, result = scene.reconciled_with(self.workspace.page.history.scene), self.result
        return with_view_limits(
            scene, result if result is not None and same_model(result.scene, scene) else None
        )

    def edit(self, text: str, change: Callable[[Scene], Scene], merge_id: Hashable = None) -> None:
        """Commit a change that may be refused with a DataError."""
        try:
            self.commit(change(self.scene), text, merge_id)
        except DataError as error:
            self.refused.emit(str(error))

    def edit_points(self, text: str, change: Callable[[Scene], Scene], merge_id: Hashable = None) -> None:
        if self.may_change_points():
            self.edit(text, change, merge_id)

    def edit_rows(self, text: str, change: Callable[[Scene], Scene]) -> None:
        """Exclude, include or append rows, or add a column. Only a lesson's lock can forbid that."""
        is_free = not self.workspace.is_lesson or self.workspace.page.step.allowed.permits("points.remove")
        if is_free or self.may_change_points():
            self.edit(text, change)

    def may_change_points(self) -> bool:
        """Return whether the points may be edited, and tell the user if they are locked."""
        if self.scene.locked:
            self.refused.emit("The points are locked. Click Locked in the toolbar to unlock them.")
        return not self.scene.locked

    def show(self, text: str, merge_id: Hashable = None, **display: Any) -> None:
        self.commit(self.scene.with_display(**display), text, merge_id)

    def answer(self, position: int, text: str) -> None:
        """Record the answer to a question of the open step. The last guess shows a line that was hidden."""
        page = self.workspace.page
        was_waiting = page.awaits_guess
        page.answer(position, text)
        if was_waiting and not page.awaits_guess:
            self.show("Show the line", line=True)
        self.committed.emit()

    def cancel_gesture(self) -> None:
        if self.in_gesture:
            self._end_gesture()

    def undo(self) -> None:
        self._move_in_history(History.undo)

    def redo(self) -> None:
        self._move_in_history(History.redo)

    def _move_in_history(self, move: Callable[[History], None]) -> None:
        page, step = self.workspace.page, self.workspace.page.step
        if not self.in_gesture:
            move(page.history)
        if page.step is step:
            self._end_gesture()
        else:
            self.go_to_step(self.workspace.index)

    @property
    def selected(self) -> Ints:
        """The indices of the selected rows in the scene's table, in ascending order."""
        data, ids = self.scene.data, self._selected_ids
        if self._selected_rows[0] is not data.ids or self._selected_rows[1] is not ids:
            self._selected_rows = data.ids, ids, data.rows_of(ids)
        return self._selected_rows[2]

    @property
    def has_selection(self) -> bool:
        return len(self._selected_ids) > 0

    def select(self, rows: Ints) -> None:
        ids = self.scene.data.ids[np.sort(rows)]
        if not np.array_equal(ids, self._selected_ids):
            self._selected_ids = ids
            self.selection_changed.emit()

    @property
    def active_class(self) -> int:
        """The position in Scene.classes of the class that a click adds."""
        classes, offered = self.scene.classes, self.scene.offered_codes
        return next(
            (code for code in offered if classes[code] == self._active_class), min(offered, default=0)
        )

    def pick_class(self, code: int) -> None:
        if code in self.scene.offered_codes:
            self._active_class = self.scene.classes[code]
            self.active_class_changed.emit()

    def show_step(self, step: int | None) -> None:
        if step != self.step:
            self.step = step
            self._request()
            self.step_changed.emit()

    def _end_gesture(self) -> None:
        self.workspace.page.preview, self.dragged = None, NO_ROWS
        self._emit_scene_changed()
        self.select(self.selected)  # the id of a deleted row may be given to a later one
        self.committed.emit()

    def _emit_scene_changed(self, only_data: bool = False) -> None:
        if self.step is not None and fit_key(self.scene) != self._requested:
            self.step = None
            self.step_changed.emit()
        if not only_data:
            self.choices_changed.emit()
        self.scene_changed.emit()
        self._request()  # last, so that the worker and the panels do not take turns at the GIL

    def _request(self) -> None:
        request, key = Request(self.scene, self.step, self.in_gesture), fit_key(self.scene)
        if self._job is not None and key == self._requested:
            self._job.request = request
            self.fitter.submit(self._job, math.inf)
        else:
            self._job, self._requested = FitJob(self.fitter, self._pipeline, request), key
            self.fitter.submit(self._job, self.grace_period)
        self._stale.start()

    @Slot()
    def _drop_stale_result(self) -> None:
        outdated = self.result is None or fit_key(self.result.scene) != self._requested
        if outdated and not self.fitter.idle and not self.in_gesture:
            self._comparer.worker.abandon()
            self._result, self.summary, self.others = None, Summary(status="Fitting…"), ()
            self.result_dropped.emit()

    @property
    def grace_period(self) -> float:
        """How long a job may run before it gives way to the next."""
        return GESTURE_GRACE_PERIOD if self.in_gesture or self.step is not None else 0.0

    @Slot(object)
    def _take_result(self, outcome: tuple[Result, Summary]) -> None:
        result, self.summary = outcome
        if result.visible.status == "hidden" and self.workspace.page.awaits_guess:
            result = replace(result, why_hidden=AWAITS_GUESS)
            self.summary = replace(self.summary, status=AWAITS_GUESS)
        if (
            self.result is None
            or not same_model(self.result.scene, result.scene)
            or not has_others(result.scene)
            or result.scene.display.line != self.result.scene.display.line
        ):
            self._comparer.worker.abandon()
            self.others = ()
        self._result = result
        self.result_changed.emit()
        if has_others(result.scene) and result is self._result:
            self._comparer.request()

    @Slot(object)
    def _take_others(self, others: tuple[ComparedLine, ...]) -> None:
        self.others = others
        self.others_changed.emit()

    @property
    def result(self) -> Result | None:
        """What may be shown of the newest result, which may be provisional or of an earlier scene."""
        return None if self._result is None else self._result.visible

    def show_cloud(self, cloud: Cloud | None) -> None:
        """Put the Resample view's lines on the plane, or take them off."""
        if cloud is not self._cloud:
            self._cloud = cloud
            self.cloud_changed.emit()

    @property
    def cloud(self) -> Cloud | None:
        """Those lines, unless the fit is hidden or they answer another question than the scene now asks."""
        cloud, result = self._cloud, self.current_result
        if cloud is None or result is None or result.fit is None:
            return None
        return cloud if same_model(cloud.result.scene, self.scene) else None

    @property
    def current_result(self) -> Result | None:
        """The newest result, unless it answers a different question than the scene now asks."""
        return self.result if self.result is not None and same_model(self.result.scene, self.scene) else None

    @property
    def finished_result(self) -> Result | None:
        """The newest result, even if hidden, unless it is provisional. Keep or judge only this."""
        return None if self._result is None or self._result.provisional else self._result


def same_model(one: Scene, other: Scene) -> bool:
    """Return whether two scenes have the same specification, model and classes."""
    return question_key(one) == question_key(other)
