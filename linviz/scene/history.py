"""Undo and redo. QUndoStack can only cap its steps by number, and these must be capped by size."""

from __future__ import annotations

import itertools
from collections import deque
from dataclasses import dataclass, replace

from linviz.data.dataset import Column, Dataset
from linviz.scene.patch import Patch
from linviz.scene.scene import Scene

MAX_BYTES = 64 * 2**20
_STEP_BYTES = 1500  # a Scene without its table
_NO_DATA = Dataset.of([Column.of_numbers("", [])])
_versions = itertools.count()


@dataclass(frozen=True)
class _Step:
    """The way from the current scene to a neighbour in the history."""

    name: str
    shell: Scene  # the neighbour without its table
    patch: Patch | None
    version: int

    @classmethod
    def between(cls, name: str, source: Scene, target: Scene, version: int) -> _Step:
        patch = None if source.data is target.data else Patch(source.data, target.data)
        return cls(name, replace(target, data=_NO_DATA), patch, version)

    @property
    def size(self) -> int:
        return _STEP_BYTES + (self.patch.size if self.patch else 0)

    def taken_from(self, source: Scene) -> Scene:
        return replace(self.shell, data=self.patch.apply(source.data) if self.patch else source.data)


class History:
    """The current scene, and the named steps behind and ahead of it."""

    def __init__(self, scene: Scene, max_bytes: int = MAX_BYTES) -> None:
        self.scene = scene
        self.version = next(_versions)  # the same whenever the work is, whatever is in view
        self._back: deque[_Step] = deque()
        self._ahead: deque[_Step] = deque()
        self._room = max_bytes
        self._merging = False

    @property
    def undo_name(self) -> str | None:
        return self._back[-1].name if self._back else None

    @property
    def redo_name(self) -> str | None:
        return self._ahead[-1].name if self._ahead else None

    def commit(self, scene: Scene, name: str, merge: bool = False) -> None:
        """Make `scene` current. With `merge`, a run of steps of one name is undone as one."""
        if scene == self.scene:
            return
        before, version = self.scene, self.version
        if replace(scene, display=before.display) != before:
            self.version = next(_versions)
        if merge and self._merging and self.undo_name == name:
            step = self._pop(self._back)
            before, version = step.taken_from(before), step.version
        while self._ahead:
            self._pop(self._ahead)
        self.scene, self._merging = scene, merge
        self._push(self._back, _Step.between(name, scene, before, version))
        while self._room < 0 and len(self._back) > 1:
            self._room += self._back.popleft().size

    def end_run(self) -> None:
        """The next step stands alone, even if it has the last one's name."""
        self._merging = False

    def undo(self) -> None:
        self._walk(self._back, self._ahead)

    def redo(self) -> None:
        self._walk(self._ahead, self._back)

    def _walk(self, towards: deque[_Step], behind: deque[_Step]) -> None:
        if towards:
            step = self._pop(towards)
            scene = step.taken_from(self.scene)
            self._push(behind, _Step.between(step.name, scene, self.scene, self.version))
            self.scene, self.version, self._merging = scene, step.version, False

    def _push(self, steps: deque[_Step], step: _Step) -> None:
        steps.append(step)
        self._room -= step.size

    def _pop(self, steps: deque[_Step]) -> _Step:
        self._room += steps[-1].size
        return steps.pop()
