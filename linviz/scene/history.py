"""Undo and redo. QUndoStack can only cap its steps by number, and these must be capped by size."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, replace

from linviz.data.dataset import Column, Dataset
from linviz.scene.patch import Patch
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification

MAX_BYTES = 48_000_000
_STEP_BYTES = 1500  # a Scene without its table
_NO_DATA = Dataset.of([Column.of_numbers("", [])])
_NO_STEP = Step(Scene(_NO_DATA, Specification(None, ())))
_versions = itertools.count()


@dataclass(frozen=True)
class _UndoStep:
    """The way from the current scene to a neighbour in the history."""

    text: str
    scene_without_data: Scene  # the neighbour without its table
    patch: Patch | None
    version: int
    authored: Step

    @classmethod
    def between(cls, text: str, source: Scene, target: Scene, version: int, authored: Step) -> _UndoStep:
        patch = None if source.data is target.data else Patch(source.data, target.data)
        return cls(text, replace(target, data=_NO_DATA), patch, version, authored)

    @property
    def size(self) -> int:
        return _STEP_BYTES + (self.patch.size if self.patch else 0)

    def taken_from(self, source: Scene) -> Scene:
        return replace(
            self.scene_without_data, data=self.patch.apply(source.data) if self.patch else source.data
        )


class History:
    """The current scene, and the named steps behind and ahead of it."""

    def __init__(self, scene: Scene, authored: Step = _NO_STEP, max_bytes: int = MAX_BYTES) -> None:
        self.scene = scene
        self.authored = authored  # in a lesson, the step as its author wrote it
        self.version = next(_versions)  # the same whenever the work is, whatever is in view
        self._back: deque[_UndoStep] = deque()
        self._ahead: deque[_UndoStep] = deque()
        self._room = max_bytes
        self._merge_id: Hashable = None

    @property
    def undo_text(self) -> str | None:
        return self._back[-1].text if self._back else None

    @property
    def redo_text(self) -> str | None:
        return self._ahead[-1].text if self._ahead else None

    def commit(
        self, scene: Scene, text: str, merge_id: Hashable = None, authored: Step | None = None
    ) -> None:
        """Make `scene` current, as one step that the Undo menu describes with `text`.

        Consecutive steps with the same `merge_id` are undone as one, as with `QUndoCommand.id`.
        """
        if scene == self.scene and authored is None:
            return
        before, version = self.scene, self.version
        if authored is not None or replace(scene, display=before.display) != before:
            self.version = next(_versions)
            while self._ahead:  # merely looking around keeps them
                self._pop(self._ahead)
        if merge_id is not None and merge_id == self._merge_id:
            step = self._pop(self._back)
            before, version = step.taken_from(before), step.version
        self._push(self._back, _UndoStep.between(text, scene, before, version, self.authored))
        self.scene, self.authored, self._merge_id = scene, authored or self.authored, merge_id
        while self._room < 0 and len(self._back) > 1:
            self._room += self._back.popleft().size

    def end_merge(self) -> None:
        """Keep the next step apart from the last, even if they have the same `merge_id`."""
        self._merge_id = None

    def undo(self) -> None:
        self._walk(self._back, self._ahead)

    def redo(self) -> None:
        self._walk(self._ahead, self._back)

    def _walk(self, towards: deque[_UndoStep], behind: deque[_UndoStep]) -> None:
        if towards:
            step = self._pop(towards)
            scene = step.taken_from(self.scene)
            self._push(behind, _UndoStep.between(step.text, scene, self.scene, self.version, self.authored))
            self.authored = step.authored
            self.scene, self.version, self._merge_id = scene, step.version, None

    def _push(self, steps: deque[_UndoStep], step: _UndoStep) -> None:
        steps.append(step)
        self._room -= step.size

    def _pop(self, steps: deque[_UndoStep]) -> _UndoStep:
        self._room += steps[-1].size
        return steps.pop()
