"""Other lines beside the primary one: other models, pinned lines and the Bayes boundary."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from linviz.analysis.comparison import has_bayes_line
from linviz.analysis.pins import can_pin, pin_of
from linviz.gui.bindings import Bindings
from linviz.gui.document import Document
from linviz.gui.sections import Section
from linviz.gui.widgets import with_accessible_text
from linviz.scene.comparison_models import comparison_models_for
from linviz.scene.scene import Scene

MAX_PINS = 6
_TIP = "Draw other models' lines on the same plane, or pin this one to see what an edit does to it."


class CompareMenu(QMenu):
    """A menu of the models and lines that can be drawn beside the primary one."""

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__("Compare with", parent)
        self._document = document
        self.aboutToShow.connect(self._fill)

    @Slot()
    def _fill(self) -> None:
        document, scene = self._document, self._document.scene
        self.clear()
        for key, candidate in comparison_models_for(scene).items():
            action = self.addAction(candidate.title, partial(self._toggle, key))
            action.setCheckable(True)
            action.setChecked(key in scene.compare)
        if has_bayes_line(scene):
            action = self.addAction(
                "Bayes boundary", lambda: document.show("Compare", bayes=not scene.display.bayes)
            )
            action.setCheckable(True)
            action.setChecked(scene.display.bayes)
        self.addSeparator()
        self.addAction("Pin this line", partial(pin_line, document))
        unpin = self.addAction(
            "Remove pinned lines", lambda: document.commit(replace(scene, pins=()), "Remove pins")
        )
        unpin.setEnabled(bool(scene.pins))

    def _toggle(self, key: str) -> None:
        scene = self._document.scene
        compare = (
            tuple(k for k in scene.compare if k != key) if key in scene.compare else (*scene.compare, key)
        )
        self._document.commit(replace(scene, compare=compare), "Compare")


def pin_line(document: Document) -> None:
    """Keep the line on show on the plane, to compare later fits with it."""
    result, scene = document.current_result, document.scene
    if result is None or not can_pin(result):
        document.refused.emit("There is no line on the plane to pin.")
    elif result.provisional and not result.is_manual:
        document.refused.emit("This line is provisional. Pin it when the fit has finished.")
    elif len(scene.pins) >= MAX_PINS:
        document.refused.emit(f"{MAX_PINS} lines are pinned already. Remove them to pin more.")
    else:
        document.commit(replace(scene, pins=(*scene.pins, pin_of(result))), "Pin this line")


def compare_button(owner: Bindings) -> QPushButton:
    """Make the button that opens a CompareMenu and names what is being compared."""
    button = with_accessible_text(QPushButton(), "Compare with", _TIP)
    button.setMenu(CompareMenu(owner.document, button))
    owner.follow(_chosen, button.setText)
    return button


def _chosen(scene: Scene) -> str:
    if not (scene.compare or scene.pins or scene.display.bayes):
        return "nothing"
    names = [
        candidate.title for key, candidate in comparison_models_for(scene).items() if key in scene.compare
    ]
    names += ["Pinned line" for _ in scene.pins]
    if scene.display.bayes and has_bayes_line(scene):
        names.append("Bayes boundary")
    return f"{len(names)} other lines" if len(names) > 1 else next(iter(names), "nothing")


class CompareSection(Section):
    """The left panel's section for comparing models."""

    def __init__(self, document: Document) -> None:
        super().__init__("Compare", _TIP, folded=True)
        bind = Bindings(self, document)
        self.add(compare_button(bind), "With")
        bind.follow(_chosen, self.show_state)
