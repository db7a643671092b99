import pytest
from PySide6.QtWidgets import QApplication

from linviz.gui.expression_edit import WrappingLineEdit


@pytest.fixture
def box(qtbot):
    qtbot.addWidget(box := WrappingLineEdit())
    box.show()
    return box


def heights(box):
    """The box's height after each of several turns of the event loop."""
    return [(QApplication.processEvents(), box.height())[1] for _ in range(10)]


def test_the_height_settles_at_every_width(box):
    box.setPlainText("x₂ >= 8.740279937791602 and x₁ >= -0.6672551780929723")
    for width in range(150, 450):
        box.setFixedWidth(width)
        assert len(set(heights(box)[5:])) == 1, width
        assert not box.horizontalScrollBar().isVisible(), width


def test_only_a_long_text_has_a_scroll_bar(box):
    box.setFixedWidth(200)
    for text, has_bar in (("y ~ x" + " + x" * 100, True), ("y ~ x", False)):
        box.setPlainText(text)
        heights(box)
        assert box.verticalScrollBar().isVisible() == has_bar
