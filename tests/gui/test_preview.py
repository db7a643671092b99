import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from linviz.data.reading.options import ReadOptions
from linviz.data.reading.source import Source
from linviz.gui.dialogs.preview import PreviewDialog


@pytest.fixture
def preview(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)

    def opened(origin, **options):
        dialog = PreviewDialog(parent, Source(origin, ReadOptions(**options)))
        dialog.show()
        return dialog

    return opened


def cells(dialog, column):
    return [dialog.columns.index(row, column).data() for row in range(dialog.columns.rowCount())]


def chosen(qtbot, dialog):
    with qtbot.waitSignal(dialog.chosen) as signal:
        dialog.accept()
    return signal.args[0].options


def test_a_guess_is_reversed_and_taken_up_again(qtbot, preview):
    text = "x,k\n1,Yes\n-999,yes\n3,No\n4,Yes\n"
    dialog = preview(text)
    assert dialog.guesses.list.count() == 2
    dialog.guesses.list.item(0).setCheckState(Qt.CheckState.Unchecked)
    qtbot.waitUntil(lambda: cells(dialog, 0) == ["1", "-999", "3", "4"])
    assert cells(dialog, 1) == ["Yes", "Yes", "No", "Yes"]
    assert chosen(qtbot, dialog).keep == ("x",)

    dialog = preview(text, keep=("x",))
    dialog.guesses.list.item(0).setCheckState(Qt.CheckState.Checked)
    qtbot.waitUntil(lambda: cells(dialog, 0) == ["1", "", "3", "4"])
    assert chosen(qtbot, dialog).keep == ()


def test_codes_for_a_gap(qtbot, preview):
    dialog = preview("x,k\n1,a\n77,b\n3,unknown\n")
    dialog.missing.setText("77; unknown")
    dialog.missing.editingFinished.emit()
    assert (cells(dialog, 0), cells(dialog, 1)) == (["1", "", "3"], ["a", "b", ""])
    assert chosen(qtbot, dialog).missing == ("77", "unknown")


def test_another_header_row_forgets_the_kept_columns(qtbot, preview):
    dialog = preview("a,b\n10,20\n1,2\n3,4\n5,7\n", keep=("a",))
    assert dialog.header_row.placeholderText() == "Auto: 1"
    qtbot.keyClicks(dialog.header_row, "2")
    dialog.header_row.editingFinished.emit()
    assert [column.name for column in dialog.columns.columns] == ["10", "20"]
    assert chosen(qtbot, dialog) == ReadOptions(header_row=2)


def test_a_total_far_down_shows_as_excluded(preview, tmp_path):
    (tmp_path / "a.csv").write_text("k,x\n" + "".join(f"r{i},{i}\n" for i in range(1_000)) + "Total,499500\n")
    model = preview(tmp_path / "a.csv").columns
    assert [model.headerData(row, Qt.Orientation.Vertical) for row in (999, 1_000)] == [
        "1000",
        "1001 (excluded)",
    ]


def test_the_order_of_dates_and_a_kind_are_chosen(qtbot, preview):
    dialog = preview("day,k\n01/02/2024,4\n03/05/2024,6\n")
    assert cells(dialog, 0) == ["01/02/2024", "03/05/2024"]
    dialog.choices["dates"].setCurrentIndex(dialog.choices["dates"].findData("mdy"))
    assert cells(dialog, 0) == ["2024-01-02", "2024-03-05"]
    dialog.kinds.column.setCurrentIndex(1)
    dialog.kinds.kind.setCurrentIndex(dialog.kinds.kind.findData("category"))
    assert dialog.columns.headerData(1, Qt.Orientation.Horizontal) == "k\ncategory"
    options = chosen(qtbot, dialog)
    assert (options.dates, options.types) == ("mdy", (("k", "category"),))
