"""Where a new step's scene can come from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from linviz.data.generators import GENERATORS, GeneratorSettings
from linviz.data.reading import TABLE_SUFFIXES
from linviz.data.reading.source import Source
from linviz.gui.background import attempt
from linviz.gui.dialogs.paths import ask_to_open
from linviz.gui.document import Document
from linviz.gui.widgets import escape_mnemonics
from linviz.progress import ProgressCallback
from linviz.scene.new_scenes import blank, from_generator, from_table
from linviz.scene.project import Step
from linviz.scene.project_file import SUFFIX, is_project, load_project
from linviz.scene.samples import SAMPLES, Sample


def _steps_in(path: Path, on_progress: ProgressCallback) -> list[Step]:
    if is_project(path):
        return [replace(step, attempt=None, answers=()) for step in load_project(path).steps]
    return [Step(from_table(Source(path.absolute()).read(on_progress)), path.stem)]


class AddStepMenu(QMenu):
    """Hands new steps to `add`. A lesson's file gives all of its steps."""

    def __init__(self, editor: QWidget, document: Document, add: Callable[[Sequence[Step]], None]) -> None:
        super().__init__(editor)
        self._editor, self._add = editor, add
        self.addAction("From the scene on show", lambda: add([Step(document.scene)]))
        self.addAction("From my own work", lambda: add([Step(document.own.scene)]))
        self.addAction("From a file…", lambda: ask_to_open(editor, [SUFFIX, *TABLE_SUFFIXES], self.add_file))
        samples, generators = QMenu("From a sample", self), QMenu("From generated points", self)
        for sample in SAMPLES:
            samples.addAction(escape_mnemonics(sample.title), partial(self.add_sample, sample))
        for name, generator in GENERATORS.items():
            generators.addAction(escape_mnemonics(generator.title), partial(self._add_generated, name))
        self.addMenu(samples)
        self.addMenu(generators)

    def add_file(self, path: Path) -> None:
        self._read(path.name, partial(_steps_in, path))

    def add_sample(self, sample: Sample) -> None:
        self._read(sample.title, lambda _: [Step(sample.scene(), sample.title)])

    def _add_generated(self, name: str) -> None:
        self._add([Step(from_generator(GeneratorSettings(name), blank()), GENERATORS[name].title)])

    def _read(self, name: str, read: Callable[[ProgressCallback], list[Step]]) -> None:
        steps: list[Step] = []
        if attempt(self._editor, f"Opening {name}…", lambda on_progress: steps.extend(read(on_progress))):
            self._add(steps)
