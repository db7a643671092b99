"""Which rows are fitted, how much each counts, what colours them, and the notes on how they were read."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QMenu, QPushButton

from linviz.data.association import sample_rows
from linviz.data.column_selection import looks_like_classes
from linviz.gui.dialogs.messages import show_dialog
from linviz.gui.document import Document
from linviz.gui.expression_edit import ExpressionEdit
from linviz.gui.links import Links
from linviz.gui.panels.row_weights import RowWeightsControl
from linviz.gui.popups import add_choice
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, Label, escape_mnemonics, with_accessible_text
from linviz.scene.question_edits import with_colours, with_filter
from linviz.scene.scene import Scene
from linviz.wording import plural, shorten

_FILTER_TIP = (
    'Only the rows that pass are fitted, as in: age >= 18 and sex == "female". '
    "It takes == != < <= > >= and in (…), joined by and, or and not. Enter applies it."
)


def _filter(scene: Scene) -> str:
    return str(scene.specification.where or "")


class RowsSection(Section):
    reading_options_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__("Rows", "Which rows are fitted, and how they were read.", folded=True)
        self._document = document
        self._links = Links()
        tip = "Keep the rows with certain values, or within a range."
        self._links.add("filter", "+ Filter", tip, self._add_filter)
        clear = partial(document.edit, "Clear the filter", partial(with_filter, text=""))
        self._links.add("clear", "Clear the filter", "Fit every row again.", clear)
        self.add(self._links)
        self.filter = ExpressionEdit(document, "Filter", _FILTER_TIP, _filter, with_filter)
        self.filter.box.setPlaceholderText("or type a filter")
        self.add(self.filter)

        self._colours = with_accessible_text(
            QPushButton(), "Colour by", "The column that colours the points."
        )
        self._colour_menu = QMenu(self._colours)
        self._colour_menu.aboutToShow.connect(self._list_colours)
        self._colours.setMenu(self._colour_menu)
        self.add(self._colours, "Colour by")
        self.add(RowWeightsControl(document), "Weight by")
        self._notes = Label(tone=MUTED)
        self.add(self._notes)
        tip = "Read the file again with another sheet, separator, header or decimal mark."
        self._reading = Links()
        self._reading.add("reading", "Reading options…", tip, self.reading_options_wanted.emit)
        self._reading.show_only(["reading"])
        self.add(self._reading)
        self._refresh()
        document.committed.connect(self._refresh)
        document.result_changed.connect(self._show_notes)
        document.result_dropped.connect(self._show_notes)

    @Slot()
    def _refresh(self) -> None:
        scene = self._document.scene
        self.filter.follow_scene()
        self._links.show_only(["filter", "clear"] if scene.specification.where else ["filter"])
        self._colours.setText(escape_mnemonics(shorten(scene.class_column or "Nothing", 16)))
        self.show_row(self._colours, not scene.model.is_classifier and scene.axes.y is not None)
        self._reading.setVisible(self._document.workspace.source is not None)
        self._show_notes()

    @Slot()
    def _show_notes(self) -> None:
        if self._document.in_gesture:
            return
        scene, notes = self._document.scene, self._document.summary.notes
        total = len(scene.data)
        used = total - sum(scene.partition.unused.values())
        parts = [f"{used:,} of {total:,}" if used < total else f"all {total:,}" if total else "none yet"]
        if notes:
            parts.append(plural(len(notes), "{count} note", "{count} notes"))
        self.show_state(" · ".join(parts))
        self._notes.set_text("\n".join(notes))

    def _add_filter(self) -> None:
        from linviz.gui.dialogs.filter import FilterDialog

        show_dialog(FilterDialog(self.window(), self._document))

    @Slot()
    def _list_colours(self) -> None:
        scene, menu = self._document.scene, self._colour_menu
        numbers = {scene.target, *(v.column for v in scene.specification.variables if not v.categorical)}
        names = [c.name for c in sample_rows(scene.data).columns if looks_like_classes(c)]
        menu.clear()
        for name in (None, *(name for name in names if name not in numbers)):
            colour = partial(self._document.edit, "Change colours", partial(with_colours, name=name))
            text = escape_mnemonics(shorten(name or "Automatic", 40))
            add_choice(menu, text, colour, name == scene.display.colour_by)
