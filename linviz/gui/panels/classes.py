"""A chip for each class: it picks the class that a click adds, and its menu edits the class."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QPoint, QSize, Qt, Slot
from PySide6.QtGui import QColor, QResizeEvent
from PySide6.QtWidgets import QColorDialog, QHBoxLayout, QMenu, QSizePolicy, QToolButton, QWidget

from linviz.analysis.summary import distinct_parts
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.dialogs.messages import ask_text, show_dialog
from linviz.gui.document import Document
from linviz.gui.icons import marker_icon
from linviz.gui.widgets import escape_mnemonics, with_accessible_text, without_margins
from linviz.scene.class_edits import add_class, next_class_name, recolour_class, remove_class, rename_class
from linviz.solver.settings import MAX_CLASSES
from linviz.wording import plural, shorten

_CHIP_PADDING = 38  # pixels: the marker and the frame


class ClassBar(QWidget):
    """The row of class chips in the toolbar."""

    def __init__(self, document: Document, appearance: Appearance) -> None:
        super().__init__()
        self._document, self._appearance = document, appearance
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        layout = without_margins(QHBoxLayout(self), 1)
        self.chips = [self._chip(place) for place in range(MAX_CLASSES)]
        self._add = with_accessible_text(
            QToolButton(autoRaise=True), "Add a class", "Add another class of points."
        )
        self._add.setText("+ Class")
        self._add.clicked.connect(self.add_class)
        for button in (*self.chips, self._add):
            layout.addWidget(button)
        layout.addStretch(1)
        bind = Bindings(self, document, follows_rows=True)
        bind.follow(lambda scene: (scene.class_styles, scene.offered_codes), lambda _: self._update_chips())
        bind.follow(lambda scene: scene.class_counts.tolist(), lambda _: self._update_texts())
        document.active_class_changed.connect(self._mark_active)
        document.workspace_changed.connect(self._mark_active)
        appearance.changed.connect(self._update_chips)

    def _chip(self, place: int) -> QToolButton:
        chip = QToolButton(autoRaise=True)
        chip.setCheckable(True)
        chip.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        chip.clicked.connect(partial(self.pick, place))
        chip.customContextMenuRequested.connect(partial(self._show_context_menu, place))
        return chip

    def pick(self, place: int) -> None:
        """Make the class of one chip, counted from 0, the one that a click adds."""
        if place < len(offered := self._document.scene.offered_codes):
            self._document.pick_class(offered[place])

    @property
    def _names(self) -> tuple[str, ...]:
        scene = self._document.scene
        return tuple(scene.classes[code] for code in scene.offered_codes)

    def width_for_names(self) -> int:
        return self._width_of([shorten(name, 12) for name in distinct_parts(self._names)])

    def _width_of(self, texts: list[str]) -> int:
        words = self.fontMetrics().horizontalAdvance("".join(texts))
        return words + _CHIP_PADDING * len(texts) + self._add.sizeHint().width()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self._add.sizeHint().height())

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._update_texts()

    @Slot()
    def _update_chips(self) -> None:
        styles, offered = self._document.scene.class_styles, self._document.scene.offered_codes
        for place, chip in enumerate(self.chips):
            chip.setVisible(place < len(offered))
        for chip, style in zip(self.chips, (styles[code] for code in offered), strict=False):
            chip.setIcon(marker_icon(style.shape, self._appearance.style.solid(style.colour)))
        self._add.setVisible(len(styles) < MAX_CLASSES)
        self._update_texts()
        self._mark_active()

    def _update_texts(self) -> None:
        """Give the chips the fullest texts that there is room for."""
        scene, names = self._document.scene, self._names
        classes = list(zip(names, scene.class_counts[scene.offered_codes].tolist(), strict=True))
        choices = (
            [f"{shorten(name, 20)} (n = {count:,})" for name, count in classes],
            *([shorten(name, longest) for name in distinct_parts(names)] for longest in (20, 12, 7)),
        )
        fitting = (texts for texts in choices if self._width_of(texts) <= self.width())
        texts = next(fitting, [""] * len(classes))
        styles = Qt.ToolButtonStyle
        for place, (chip, text, (name, count)) in enumerate(zip(self.chips, texts, classes, strict=False)):
            chip.setText(escape_mnemonics(text))
            chip.setToolButtonStyle(styles.ToolButtonTextBesideIcon if text else styles.ToolButtonIconOnly)
            chip.setFixedSize(chip.sizeHint())  # a new count of the same width then needs no new layout
            tip = plural(
                count,
                "“{name}” has {count} point. Key {key} picks it; right-click edits.",
                "“{name}” has {count} points. Key {key} picks it; right-click edits.",
                name=name,
                key=(place + 1) % 10,
            )
            with_accessible_text(chip, f"Class {name}", tip)

    @Slot()
    def _mark_active(self) -> None:
        for code, chip in zip(self._document.scene.offered_codes, self.chips, strict=False):
            chip.setChecked(code == self._document.active_class)

    def _show_context_menu(self, place: int, position: QPoint) -> None:
        self.pick(place)
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Rename…", self.rename_class)
        menu.addAction("Colour…", self.recolour_class)
        menu.addAction("Remove, with its points", self.remove_class)
        menu.popup(self.chips[place].mapToGlobal(position))

    @Slot()
    def add_class(self) -> None:
        name = next_class_name(self._document.scene)
        self._document.edit("Add class", lambda scene: add_class(scene, name))
        if name in self._document.scene.classes:
            self._document.pick_class(self._document.scene.classes.index(name))

    def rename_class(self) -> None:
        document, code = self._document, self._document.active_class

        def rename(name: str) -> None:
            document.edit("Rename class", lambda scene: rename_class(scene, code, name))
            if name.strip() in document.scene.classes:
                document.pick_class(document.scene.classes.index(name.strip()))

        if document.scene.classes:
            ask_text(self, "Rename class", "Name of the class", document.scene.classes[code], rename)

    def recolour_class(self) -> None:
        document, code = self._document, self._document.active_class
        if document.scene.classes:
            dialog = QColorDialog(QColor(document.scene.class_styles[code].colour), self)
            dialog.colorSelected.connect(
                lambda colour: document.edit(
                    "Recolour class", lambda s: recolour_class(s, code, colour.name())
                )
            )
            show_dialog(dialog)

    def remove_class(self) -> None:
        document = self._document
        if len(document.scene.classes) <= 2:
            document.refused.emit("A classifier needs two classes. Erase the points instead.")
        else:
            document.edit_points("Remove class", lambda scene: remove_class(scene, document.active_class))
