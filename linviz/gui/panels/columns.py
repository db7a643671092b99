"""Which columns of the table are on the plane."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QMenu, QPushButton

from linviz.data.column_selection import looks_like_classes
from linviz.gui.bindings import Bindings, Field
from linviz.gui.document import Document
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, Label, escape_mnemonics, with_accessible_text
from linviz.scene.edits import assign_column, toggle_extra
from linviz.wording import shorten


def _role(role: str) -> Field:
    return (lambda scene: getattr(scene.roles, role)), (lambda scene, name: assign_column(scene, role, name))


class ColumnsSection(Section):
    reading_options_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Columns", "Which columns of the table are in use.", folded=True)
        self._document = document
        self._numeric: tuple[tuple[object, str], ...] = ()
        self._class_like: tuple[tuple[object, str], ...] = ()
        bind = Bindings(self, document)
        # Telling what a column holds takes a pass over it, so that is not done for every moved point.
        bind.follow(
            lambda scene: (document.workspace, scene.data.names, scene.roles, len(scene.excluded)),
            lambda _: self._list_columns(),
        )
        none = ((None, "(none)"),)
        for role, name, tip, items in (
            ("x", "x", "The column along the horizontal axis.", lambda _: self._numeric),
            (
                "y",
                "y",
                "The column along the vertical axis; none for one feature.",
                lambda _: none + self._numeric,
            ),
            (
                "label",
                "Class",
                "The column that gives each point its class.",
                lambda _: none + self._class_like,
            ),
        ):
            self.add(bind.choice(f"{name} column", tip, _role(role), items), name)

        tip = "More features than the plane has axes for. The Scores view then takes its place."
        self._extra = with_accessible_text(QPushButton(), "Also use", tip)
        self._menu = QMenu(self._extra)
        self._menu.aboutToShow.connect(self._list_extras)
        self._extra.setMenu(self._menu)
        self.add(self._extra, "Also")
        bind.follow(
            lambda scene: len(scene.roles.extra),
            lambda n: self._extra.setText(f"{n} more" if n else "(none)"),
        )

        notes = Label(tone=MUTED)
        self.add(notes)
        document.result_changed.connect(lambda: notes.set_text(" ".join(document.summary.notes)))
        document.workspace_changed.connect(lambda: notes.set_text(""))
        tip = "Read the file again with another sheet, separator, header or decimal mark."
        self._options = with_accessible_text(QPushButton("Reading options…"), "Reading options", tip)
        self._options.clicked.connect(self.reading_options_wanted)
        self.add(self._options)
        document.workspace_changed.connect(self._on_work)

    def _list_columns(self) -> None:
        scene = self._document.scene
        columns, roles, included = scene.data.columns, scene.roles, scene.data.included
        self._numeric = tuple((c.name, shorten(c.name, 40)) for c in columns if c.is_numeric)
        self._class_like = tuple(
            (c.name, shorten(c.name, 40))
            for c in columns
            if c.name == roles.label or (c.name != roles.x and looks_like_classes(included[c.name]))
        )

    @Slot()
    def _list_extras(self) -> None:
        self._menu.clear()
        roles = self._document.scene.roles
        for name, title in self._numeric:
            if isinstance(name, str) and name not in (roles.x, roles.y, roles.label):
                action = self._menu.addAction(escape_mnemonics(title))
                action.setCheckable(True)
                action.setChecked(name in roles.extra)
                action.triggered.connect(partial(self._toggle_extra, name))
        if self._menu.isEmpty():
            self._menu.addAction("There are no other numeric columns").setEnabled(False)

    def _toggle_extra(self, name: str) -> None:
        self._document.edit("Change features", lambda scene: toggle_extra(scene, name))

    @Slot()
    def _on_work(self) -> None:
        workspace, scene = self._document.workspace, self._document.scene
        self.show_row(self._options, workspace.source is not None)
        noted = bool(scene.notes) or any(column.notes for column in scene.columns_in_use)
        wanted = len(scene.data.columns) > 3 or noted
        self.heading.setChecked("columns" in workspace.page.step.controls if workspace.is_lesson else wanted)
