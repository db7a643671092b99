"""The Edit menu's work on the selection and the clipboard."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMimeData, QObject, QPoint, Signal
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.data.writing import as_tsv
from linviz.gui.background import run_in_background
from linviz.gui.dialogs.messages import Button, ask
from linviz.gui.document import Document
from linviz.gui.files import Files
from linviz.gui.panels.table import DataTable
from linviz.gui.popups import popup_menu
from linviz.gui.widgets import escape_mnemonics
from linviz.scene import edits
from linviz.wording import plural, quoted, shorten

if TYPE_CHECKING:
    from linviz.scene.pasting import PastedRows

_DUPLICATE_OFFSET = 0.03  # of the view


class Editing(QObject):
    """Carries out the Edit menu's commands on the selected rows and the clipboard."""

    status_message = Signal(str)

    def __init__(self, window: QWidget, document: Document, files: Files, table: DataTable) -> None:
        super().__init__(window)
        self._window, self._document, self._files, self._table = window, document, files, table
        self._copied: tuple[int, Dataset] | None = None
        table.menu_wanted.connect(self.show_context_menu)

    def select_all(self) -> None:
        self._document.select(np.arange(len(self._document.scene.data)))

    def delete(self) -> None:
        rows = self._document.selected
        self._document.edit_points("Delete points", lambda scene: edits.delete_points(scene, rows))

    def exclude(self) -> None:
        self._document.edit_rows("Exclude rows", partial(edits.exclude_rows, rows=self._document.selected))

    def include(self) -> None:
        self._document.edit_rows("Include rows", partial(edits.include_rows, rows=self._document.selected))

    def include_all(self) -> None:
        self._document.edit_rows("Include rows", lambda scene: edits.include_rows(scene, scene.excluded))

    @property
    def can_exclude(self) -> bool:
        return not self._document.scene.data.exclusions[self._document.selected].all()

    @property
    def can_include(self) -> bool:
        return bool(self._document.scene.data.exclusions[self._document.selected].any())

    def clear(self) -> None:
        self._document.edit_points("Clear the plane", edits.clear_points)

    def relabel(self, code: int) -> None:
        rows = self._document.selected
        self._document.edit_points(
            "Relabel points", lambda scene: edits.change_points(scene, rows, code=code)
        )

    def relabel_as_next(self) -> None:
        scene, rows = self._document.scene, self._document.selected
        if len(rows) and scene.classes:
            self.relabel(scene.class_after(int(scene.codes[rows[0]])))

    def duplicate(self) -> None:
        document = self._document
        rows, count, limits = document.selected, len(document.scene.data), document.scene.display.limits
        if len(rows) and limits is not None:
            dx, dy = (_DUPLICATE_OFFSET * size for size in limits.size)
            document.edit_points(
                "Duplicate points", lambda scene: edits.duplicate_points(scene, rows, dx, -dy)
            )
            self._select_added(count)

    def _select_added(self, count_before: int) -> None:
        if len(self._document.scene.data) > count_before:
            self._document.select(np.arange(count_before, len(self._document.scene.data)))

    def copy(self) -> None:
        """Copy the selected rows, or the whole table if there are none, as cells for a spreadsheet."""
        rows = self._table.shown_order
        if self._document.has_selection:
            rows = rows[np.isin(rows, self._document.selected)]
        data = Dataset.of(replace(c, values=c.values[rows]) for c in self._document.scene.data.columns)
        text = run_in_background(self._window, "Copying…", lambda _: as_tsv(data.columns), cancellable=False)
        self._copied = hash(text), data
        QApplication.clipboard().setText(text)
        self.status_message.emit(plural(len(data), "Copied {count} row.", "Copied {count} rows."))

    def cut(self) -> None:
        if len(self._document.selected):
            self.copy()
            self.delete()

    def paste(self) -> None:
        self.paste_mime_data(QApplication.clipboard().mimeData())

    def paste_mime_data(self, contents: QMimeData | None) -> None:
        """Handle what was pasted or dropped: a file, points copied here, a column, rows, or a table."""
        document, count = self._document, len(self._document.scene.data)
        files = [url.toLocalFile() for url in contents.urls() if url.isLocalFile()] if contents else []
        if files:
            self._files.open(Path(files[0]))
        elif contents is None or not contents.text().strip():
            document.refused.emit("There is no table on the clipboard.")
        elif (copied := self._own_points(contents)) is not None:
            document.edit_points("Paste points", lambda scene: edits.append_table(scene, copied))
            self._select_added(count)
        else:
            self._paste_text(contents.text())

    def _own_points(self, contents: QMimeData) -> Dataset | None:
        if self._copied is None or hash(contents.text()) != self._copied[0]:
            return None
        return self._copied[1] if self._copied[1].names == self._document.scene.data.names else None

    def _paste_text(self, text: str) -> None:
        from linviz.scene.pasting import read_rows

        scene = self._document.scene
        count, new_table = len(scene.data), partial(self._files.open_text, text)
        if not count:
            new_table()
            return
        column = run_in_background(
            self._window, "Reading…", lambda _: _as_column(text, count), cancellable=False
        )
        if column is not None and len(column.values) == count and "\t" not in text.strip():
            self._add_column(column)
            return
        name = quoted(self._document.workspace.name)
        labels = {Button.Open: "Open as a new table"}
        try:
            rows = run_in_background(
                self._window, "Reading…", lambda _: read_rows(text, scene), cancellable=False
            )
        except DataError as error:
            if column is not None:
                self._add_column(column)
                return
            question = f"Open the pasted text as a new table, in place of {name}?"
            ask(self._window, f"{question}\n\n{error}", {Button.Open: new_table}, labels)
        else:
            question = plural(
                len(rows.data),
                "Append {count} pasted row to {name}?",
                "Append {count} pasted rows to {name}?",
                name=name,
            )
            labels[Button.Yes] = "Append rows"
            answers = {Button.Yes: partial(self._append, rows), Button.Open: new_table}
            ask(self._window, f"{question}\n\n{' '.join(rows.notes)}", answers, labels)

    def _append(self, rows: PastedRows) -> None:
        count = len(self._document.scene.data)
        self._document.edit_rows("Append rows", lambda scene: edits.append_table(scene, rows.data))
        self._select_added(count)

    def _add_column(self, column: Column) -> None:
        document, width = self._document, len(self._document.scene.data.columns)
        if len(column.values) == len(document.scene.data):
            column = replace(column, values=column.values[np.argsort(self._table.shown_order)])
        document.edit_rows("Paste column", lambda scene: edits.add_column(scene, column))
        if len(document.scene.data.columns) > width:
            name = quoted(document.scene.data.names[-1])
            self.status_message.emit(f"Added the column {name}. To use it, click + Add under Predict.")

    def fill_relabel_menu(self, menu: QMenu) -> None:
        menu.clear()
        for code, name in enumerate(self._document.scene.classes):
            menu.addAction(escape_mnemonics(shorten(name, 40)), partial(self.relabel, code))

    def show_context_menu(self, position: QPoint) -> None:
        menu = popup_menu(self._window)
        menu.addAction("Delete", self.delete)
        if self.can_exclude:
            menu.addAction("Exclude from the fit", self.exclude)
        if self.can_include:
            menu.addAction("Include in the fit", self.include)
        if self._document.scene.classes:
            self.fill_relabel_menu(menu.addMenu("Relabel as"))
        menu.addAction("Duplicate", self.duplicate)
        menu.addAction("Copy", self.copy)
        menu.popup(position)


def _as_column(text: str, length: int) -> Column | None:
    from linviz.data.reading import read_vector

    try:
        return read_vector(text, length)
    except DataError:
        return None  # reading it as a table will say what is wrong
