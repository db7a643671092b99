"""The open work, and the one place where a new Scene becomes the current one."""

from __future__ import annotations

import time
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from linviz.analysis.adjustment import with_view_limits
from linviz.arrays import Ints
from linviz.data.errors import DataError
from linviz.gui.live_fit import LiveFit, same_model
from linviz.plots.scatter import NO_ROWS
from linviz.scene.history import History
from linviz.scene.new_scenes import blank
from linviz.scene.scene import Scene
from linviz.scene.workspace import Workspace

_RUN_GAP = 0.8  # seconds of quiet that end a run of wheel turns or key repeats


class Document(LiveFit):
    """Holds the open work and the selection, makes every edit, and signals every change.

    GUI thread only. Panels ask it for a new Scene, and follow its signals.
    """

    workspace_changed = Signal()  # another project, lesson or step is open
    scene_changed = Signal()
    choices_changed = Signal()  # with it, but for the moves of a gesture that change only the table
    committed = Signal()  # the history, the name or the saved state may have changed
    selection_changed = Signal()
    active_class_changed = Signal()
    refused = Signal(str)
    warned = Signal(str)  # an edit was made, and did more than was asked

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.own = Workspace.of_scene(blank())
        self.lesson: Workspace | None = None  # covers the user's own work while it is open
        self.dragged: Ints = NO_ROWS  # the rows that a gesture is changing
        self._selected_ids: Ints = NO_ROWS
        # The table's ids, the selected ones, and their rows.
        self._selected_rows: tuple[Ints, Ints, Ints] = NO_ROWS, NO_ROWS, NO_ROWS
        self._active_class = ""
        self._last_commit = 0.0

    @property
    def workspace(self) -> Workspace:
        return self.lesson or self.own

    @property
    def withholds_best(self) -> bool:
        """Whether the views must not name or offer the best value, because a task may ask for it."""
        step = self.workspace.page.step
        return step.task is not None and not step.allowed.is_unrestricted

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
        self._forget_fits()
        self.dragged = self._selected_ids = NO_ROWS
        self._active_class = ""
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

    def _end_gesture(self) -> None:
        self.workspace.page.preview, self.dragged = None, NO_ROWS
        self._emit_scene_changed()
        self.select(self.selected)  # the id of a deleted row may be given to a later one
        self.committed.emit()

    def _emit_scene_changed(self, only_data: bool = False) -> None:
        self._end_playback_if_refitted()
        if not only_data:
            self.choices_changed.emit()
        self.scene_changed.emit()
        self._request()  # last, so that the worker and the panels do not take turns at the GIL
