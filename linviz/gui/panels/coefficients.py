"""The fit's weights in the right panel: as an equation or as a table, with links to the rest."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QVBoxLayout, QWidget

from linviz.analysis.interpretation import interpret
from linviz.gui.document import Document
from linviz.gui.links import Links
from linviz.gui.popups import add_choice, pop_up_below, popup_menu
from linviz.gui.text_grid import TextGrid
from linviz.gui.widgets import MUTED, Label, LabelStack, with_accessible_text, without_margins

_LONGEST_IN_LARGE_TYPE = 70
_LONGEST_SHOWN = 4000  # characters of an equation; the whole of it can be copied
_MOST_ROWS = 9


class EquationLabels(LabelStack):
    """The equation, in large type while it is short, and the boundary beneath it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        tip = "The model's score, in the units of your data."
        self._large, self._small = (with_accessible_text(Label(scale=s), "Equation", tip) for s in (1.2, 1.0))
        self._key = Label(tone=MUTED)
        self._boundary = with_accessible_text(
            Label(tone=MUTED), "Boundary", "Where the score equals the threshold."
        )
        super().__init__((self._large, self._small, self._key, self._boundary), spacing=3)
        self._small.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def refresh(self) -> None:
        summary = self._document.summary
        equation = summary.equation if summary.grid is None else ""
        if len(equation) > _LONGEST_SHOWN:
            equation = equation[:_LONGEST_SHOWN] + "…"
        short = len(equation) <= _LONGEST_IN_LARGE_TYPE
        self._large.set_text(equation if short else "")
        self._small.set_text("" if short else equation)
        self._key.set_text(summary.key if equation else "")
        self._boundary.set_text(summary.boundary_text if equation else "")
        if self.isHidden() == bool(equation):
            self.setVisible(bool(equation))
        self.keeps_height = self._document.in_gesture
        self.place_labels()


class CoefficientsPanel(QWidget):
    """The table of weights while it takes the equation's place, and the links that go with either."""

    details_wanted = Signal()
    copy_wanted = Signal()
    predict_wanted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        tip = "Each weight with its interval and p-value. Click a row to read what it means."
        self.grid = with_accessible_text(TextGrid(_MOST_ROWS), "Coefficients", tip)
        self.note = with_accessible_text(Label(tone=MUTED), "Meaning", "What the selected weight means.")
        self.links = Links()
        add, tip = self.links.add, "Show the weights as a table, with their intervals."
        add("table", "Coefficients", tip, partial(self._show_as, "table"))
        add("equation", "Equation", "Show the weights as an equation.", partial(self._show_as, "equation"))
        tip = "Copy the whole table for a spreadsheet or a word processor."
        add("copy", "Copy table", tip, self.copy_wanted.emit)
        add("predict", "Predict…", "Predict for another file, or for pasted rows.", self.predict_wanted.emit)
        add("more", "More ▾", "Standard errors, tests, and standardised weights.", self._show_more)
        layout = without_margins(QVBoxLayout(self), 3)
        for widget in (self.grid, self.note, self.links):
            layout.addWidget(widget)
        self.grid.hide()
        self.grid.selection_changed.connect(self._explain)

    def _show_as(self, choice: str) -> None:
        self._document.show("Change how the weights are shown", weights_as=choice)

    def _show_more(self) -> None:
        menu, is_standardized = popup_menu(self), self._document.scene.display.weights_as == "standardized"
        menu.addAction("All statistics and tests…", self.details_wanted.emit)
        toggle = partial(self._show_as, "table" if is_standardized else "standardized")
        add_choice(menu, "Standardise and sort", toggle, is_standardized)
        pop_up_below(menu, self.links["more"])

    def refresh(self) -> None:
        summary, grid = self._document.summary, self._document.summary.grid
        if self.grid.isHidden() != (grid is None):
            self.grid.setVisible(grid is not None)
        if grid is None:
            self.links.show_only(["table", "predict"] if summary.equation else [])
        else:
            self.grid.set_rows(grid.headings, grid.rows)
            if self.grid.selected is not None and self.grid.selected >= len(grid.table.rows):
                self.grid.select(None)  # a heading has taken the place of a weight
            self.links.show_only(["equation", "copy", "predict", "more"])
        self._explain()

    @Slot()
    def _explain(self) -> None:
        result, summary, key = self._document.result, self._document.summary, self.grid.selected
        if result is None or summary.grid is None:
            self.note.set_text("")
        elif key is None:
            self.note.set_text(
                " ".join(filter(None, [*summary.date_notes, summary.grid.table.why_no_inference]))
            )
        else:
            self.note.set_text(interpret(result, summary.grid.table.rows[key]))
