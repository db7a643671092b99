"""The grid repaints only the rows that change, so what is on the screen is held against a whole new paint."""

import pytest
from PySide6.QtWidgets import QApplication

from linviz.analysis.coefficient_grid import GridRow
from linviz.gui.text_grid import TextGrid


def rows(changed):
    return [GridRow((f"x{i}", "1.11", changed if i == 9 else "1.11"), key=i) for i in range(12)]


@pytest.mark.parametrize("cell", ["2.57", "−2.57e−12"])
def test_a_changed_cell_reaches_the_screen(qtbot, cell):
    grid = TextGrid(6)
    qtbot.addWidget(grid)
    grid.set_rows(("term", "a", "b"), rows("1.11"))
    with qtbot.waitExposed(grid):
        grid.show()
    grid.verticalScrollBar().setValue(5)

    def on_screen():
        QApplication.processEvents()
        return grid.screen().grabWindow(grid.winId()).toImage()

    before = on_screen()
    grid.set_rows(("term", "a", "b"), rows(cell))
    after = on_screen()
    grid.viewport().update()
    assert before != after == on_screen()
