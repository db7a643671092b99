"""The class table: a row for each hand-in, and a column for each task and question."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from linviz.analysis.marking import ClassTable, GradeItem, Mark, MarkedFile
from linviz.gui.background import attempt
from linviz.gui.dialogs.paths import ask_to_write
from linviz.gui.widgets import GOOD, MUTED, WARNING, Label, ems, tooltip, with_accessible_text
from linviz.progress import ProgressCallback
from linviz.scene.atomic import atomic_write_text
from linviz.wording import plural, shorten

_FIRST_MARK = 3  # the columns before it hold the name, the file and the score
_CELL_LENGTH, _DETAILS_LENGTH = 120, 10_000  # characters, in the table and beneath it


class MarksDialog(QDialog):
    """Shows a class's marks. It stays open beside the window while attempts are looked at."""

    attempt_chosen = Signal(Path, int)  # a file, and the step to show

    def __init__(self, parent: QWidget, title: str, marks: ClassTable, inputs: Sequence[Path]) -> None:
        super().__init__(parent, Qt.WindowType.Window)  # a dialog would stay in front of the attempt
        self._title, self._marks = title, marks
        self._inputs = [*inputs, *(row.path for row in marks.rows)]
        self.setWindowTitle(f"Marks: {shorten(title, 60)}")
        self.table = self._make_table()
        self.details = with_accessible_text(QPlainTextEdit(readOnly=True), "Details", "Of the chosen cell.")
        self.details.setFixedHeight(ems(6))
        self.status = Label(tone=MUTED)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.open_button = buttons.addButton("&Open attempt", QDialogButtonBox.ButtonRole.ActionRole)
        self.export_button = buttons.addButton("&Export CSV…", QDialogButtonBox.ButtonRole.ActionRole)
        self.open_button.clicked.connect(self._open_attempt)
        self.export_button.clicked.connect(self._ask_where)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        for widget in (Label(_summary(marks)), self.table, self.details, self.status, buttons):
            column.addWidget(widget)
        self.status.hide()
        self.open_button.setDefault(True)  # the dialog hears of it only once the button is its child
        self.table.currentCellChanged.connect(self._show_details)
        self.table.doubleClicked.connect(self._open_attempt)
        self.table.setCurrentCell(next((i for i, row in enumerate(marks.rows) if row.marks), 0), 0)
        self.resize(parent.size() * 0.85)

    def _make_table(self) -> QTableWidget:
        marks = self._marks
        table = QTableWidget(len(marks.rows), _FIRST_MARK + len(marks.headings))
        table.setWordWrap(False)
        table.setAccessibleName("Class table")
        table.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setTabKeyNavigation(False)
        table.setAlternatingRowColors(True)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(ems(1.8))
        table.setHorizontalHeaderLabels(["Name", "File", f"Score\nof {marks.full_score}"])
        for place, heading in enumerate(marks.headings):
            item = QTableWidgetItem(_header(marks, place))
            item.setToolTip(tooltip(shorten(heading.prompt, 300)))
            table.setHorizontalHeaderItem(_FIRST_MARK + place, item)
        for line, row in enumerate(marks.rows):
            for place, item in enumerate(self._items(row)):
                table.setItem(line, place, item)
            if row.problem:
                table.setSpan(line, _FIRST_MARK - 1, 1, len(marks.headings) + 1)
        for place in range(table.columnCount()):
            is_text = place < 2 or (
                place >= _FIRST_MARK and not marks.headings[place - _FIRST_MARK].is_scored
            )
            table.setColumnWidth(
                place, ems(12) if is_text else table.horizontalHeader().sectionSizeHint(place)
            )
        ends_with_text = bool(marks.headings) and not marks.headings[-1].is_scored
        table.horizontalHeader().setStretchLastSection(ends_with_text)
        return table

    def _items(self, row: MarkedFile) -> list[QTableWidgetItem]:
        items = [QTableWidgetItem(shorten(text, _CELL_LENGTH)) for text in (row.name, row.path.name)]
        if row.problem:
            problem = QTableWidgetItem(shorten(row.problem, _CELL_LENGTH))
            problem.setForeground(self.palette().brush(WARNING))
            return [*items, problem]
        score = QTableWidgetItem(str(row.score))
        score.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        return [*items, score, *map(self._mark_item, row.marks)]

    def _mark_item(self, mark: Mark) -> QTableWidgetItem:
        if mark.right is None:
            return QTableWidgetItem(shorten(mark.text, _CELL_LENGTH))
        item = QTableWidgetItem("✓" if mark.right else "✗" if mark.text else "–")
        item.setData(Qt.ItemDataRole.AccessibleTextRole, _outcome(mark))
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        item.setForeground(self.palette().brush(GOOD if mark.right else WARNING if mark.text else MUTED))
        return item

    def _chosen(self) -> tuple[MarkedFile, int]:
        """The current row, and the place of the current column among the headings, or a negative number."""
        return self._marks.rows[self.table.currentRow()], self.table.currentColumn() - _FIRST_MARK

    @Slot()
    def _show_details(self) -> None:
        row, place = self._chosen()
        self.open_button.setEnabled(not row.problem)
        if row.problem or place < 0:
            hint = "Click a mark to see the answer or the reason. Double-click it to open the attempt there."
            self.details.setPlainText(row.problem or hint)
        else:
            self.details.setPlainText(_details(self._marks.headings[place], row.marks[place]))

    @Slot()
    def _open_attempt(self) -> None:
        row, place = self._chosen()
        if not row.problem:
            self.attempt_chosen.emit(row.path, self._marks.headings[place].step if place >= 0 else 0)

    @Slot()
    def _ask_where(self) -> None:
        name, kinds = f"{self._title} marks", {".csv": "CSV table"}
        ask_to_write(self, "Export the marks", name, kinds, self.export, self._inputs)

    def export(self, path: Path) -> None:
        def write(_: ProgressCallback) -> None:
            with atomic_write_text(path, "utf-8-sig") as stream:  # Excel needs the mark to read UTF-8
                self._marks.write_csv(stream)

        if attempt(self, f"Writing {path.name}…", write, cancellable=False):
            self.status.set_text(f"Exported {path.name}.")


def _summary(marks: ClassTable) -> str:
    scores = [row.score for row in marks.rows if row.score is not None]
    sentences = [plural(len(scores), "Marked {count} attempt.", "Marked {count} attempts.")]
    if scores and marks.full_score:
        sentences.append(f"The mean score is {sum(scores) / len(scores):.1f} of {marks.full_score}.")
    if problems := len(marks.rows) - len(scores):
        sentences.append(plural(problems, "{count} file has no score.", "{count} files have no score."))
    return " ".join(sentences)


def _header(marks: ClassTable, place: int) -> str:
    """A heading's title, and beneath it how many students had it right."""
    heading = marks.headings[place]
    right = sum(row.marks[place].right is True for row in marks.rows if row.marks)
    lines = [f"Step {heading.step + 1}", heading.part]
    return "\n".join([*lines, f"{right} right" if heading.is_scored else "not scored"])


def _outcome(mark: Mark) -> str:
    if not mark.text:
        return "No answer."
    return {True: "Right.", False: "Not right.", None: ""}[mark.right]


def _details(heading: GradeItem, mark: Mark) -> str:
    return f"{heading.prompt}\n\n" + f"{_outcome(mark)} {mark.text[:_DETAILS_LENGTH]}".strip()
