"""The model's terms as a list of buttons, each with a menu of what can be done to it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Slot
from PySide6.QtGui import QAction, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QVBoxLayout,
    QWidget,
)

from linviz.analysis.feature_map import term_name, variable_name
from linviz.gui.document import Document
from linviz.gui.popups import pop_up_below
from linviz.gui.sections import paint_name_and_state
from linviz.gui.widgets import ems, escape_mnemonics, with_accessible_text, without_margins
from linviz.scene import question_edits as edits
from linviz.scene.scene import Scene
from linviz.scene.specification import Term, Variable, reference_level
from linviz.scene.transforms import TRANSFORMS
from linviz.wording import plural, shorten

_ROWS_IN_VIEW = 4.5  # half a row shows that the list scrolls
_SPACING = 3


def _levels(scene: Scene, name: str) -> tuple[str, ...]:
    """Return the levels of a category that have rows in the fit."""
    return scene.data[name].levels_in(scene.partition.training_index)


def _role(scene: Scene, term: Term) -> str:
    if len(term) > 1:
        return ""
    (variable,) = term
    if variable in (scene.axes.x, scene.axes.y):
        return "x axis" if variable == scene.axes.x else "y axis"
    if variable.categorical:
        return plural(len(_levels(scene, variable.column)), "{count} level", "{count} levels")
    return "" if variable.column in scene.axes.columns else "held"


class TermMenu(QMenu):
    """What can be done to one term. An interaction has a submenu for each of its features."""

    def __init__(self, document: Document, term: Term, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._scene = document, document.scene
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for variable in term:
            title = escape_mnemonics(shorten(variable_name(variable), 40))
            self._add_variable(self.addMenu(title) if len(term) > 1 else self, variable)
        self.addSeparator()
        self._add(self, "Remove", "Remove term", partial(edits.without_term, term=term))

    def _add(
        self, menu: QMenu, text: str, undo_text: str, edit: Callable[[Scene], Scene], on: bool | None = None
    ) -> QAction:
        action = menu.addAction(escape_mnemonics(text), partial(self._document.edit, undo_text, edit))
        action.setCheckable(on is not None)
        action.setChecked(bool(on))
        return action

    def _add_reading(self, menu: QMenu, text: str, old: Variable, new: Variable) -> QAction:
        edit = partial(edits.with_variable_replaced, old=old, new=new)
        return self._add(menu, text, "Change feature", edit, new == old)

    def _add_variable(self, menu: QMenu, variable: Variable) -> None:
        scene, plain = self._scene, Variable(variable.column)
        number = self._add_reading(menu, "Number", variable, plain if variable.categorical else variable)
        number.setEnabled(scene.data[variable.column].is_numeric)
        self._add_reading(menu, "Category", variable, replace(plain, categorical=True))
        menu.addSeparator()
        if variable.categorical:
            self._add_references(menu.addMenu("Reference level"), variable.column)
        else:
            transforms = menu.addMenu("Transform")
            self._add_reading(transforms, "None", variable, plain)
            for name, transform in TRANSFORMS.items():
                self._add_reading(transforms, transform.title, variable, replace(plain, transform=name))
            self._add_reading(transforms, "Square", variable, replace(plain, power=2))
            terms, square = scene.specification.terms, (replace(variable, power=2),)
            if square not in terms:
                self._add(
                    menu, "Add its square", "Add term", partial(edits.with_terms, terms=[*terms, square])
                )
        menu.addSeparator()
        on_x = partial(edits.with_on_axis, variable=variable, vertical=False)
        self._add(menu, "On the x axis", "Change axes", on_x, variable == scene.axes.x)
        if scene.model.is_classifier and not variable.categorical and len(scene.features) > 1:
            on_y = partial(edits.with_on_axis, variable=variable, vertical=True)
            self._add(menu, "On the y axis", "Change axes", on_y, variable == scene.axes.y)

    def _add_references(self, menu: QMenu, name: str) -> None:
        levels = _levels(self._scene, name)
        menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        for level in levels:
            edit = partial(edits.with_reference, name=name, level=level)
            is_reference = level == reference_level(self._scene.specification.references, name, levels)
            self._add(menu, shorten(level, 40), "Change reference level", edit, is_reference)


class TermButton(QPushButton):
    """A term's name, with its part in the picture on the right."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.term: Term = ()
        self.role = ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.clicked.connect(self._open_menu)

    def show_term(self, term: Term, role: str) -> None:
        self.term, self.role, name = term, role, term_name(term)
        with_accessible_text(
            self, f"Term {name}", f"{name}: click to transform it, put it on an axis or remove it."
        )
        self.update()

    @Slot()
    def _open_menu(self) -> None:
        pop_up_below(TermMenu(self._document, self.term, self.window()), self)

    def paintEvent(self, event: QEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_PushButton, option, painter, self)
            area = self.rect().adjusted(ems(0.4), 0, -ems(0.5), 0)
            paint_name_and_state(painter, self, area, term_name(self.term), self.role, "down")


class TermList(QScrollArea):
    """As tall as its few terms. With many it scrolls by itself, so that the rest of the panel stays put."""

    def __init__(self, document: Document) -> None:
        super().__init__(widgetResizable=True)
        self._document = document
        self.buttons: list[TermButton] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        content = QWidget()
        self._column = without_margins(QVBoxLayout(content), _SPACING)
        self.setWidget(content)

    def refresh(self) -> None:
        scene = self._document.scene
        terms = scene.specification.terms
        while len(self.buttons) > len(terms):
            spare = self.buttons.pop()
            spare.hide()
            spare.deleteLater()
        while len(self.buttons) < len(terms):
            button = TermButton(self._document)
            self._column.addWidget(button)
            QWidget.setTabOrder(self.buttons[-1] if self.buttons else self, button)
            self.buttons.append(button)
            button.show()
        for button, term in zip(self.buttons, terms, strict=True):
            button.show_term(term, _role(scene, term))
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        pitch = self.buttons[0].sizeHint().height() + _SPACING if self.buttons else _SPACING
        count = len(self.buttons)
        return QSize(
            ems(5), round(pitch * (count if count <= _ROWS_IN_VIEW + 1 else _ROWS_IN_VIEW)) - _SPACING
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
