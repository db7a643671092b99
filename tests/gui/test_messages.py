"""Questions are complete before they open."""

from PySide6.QtWidgets import QMessageBox, QWidget

from linviz.gui.dialogs import messages
from linviz.gui.dialogs.messages import Button, ask
from tests.gui.looking import dialog


def test_a_question_has_its_labels_and_its_default_before_it_opens(qtbot, monkeypatch):
    parent, opened = QWidget(), []
    monkeypatch.setattr(messages, "show_dialog", opened.append)
    assert ask(parent, "Sure?", {Button.Yes: print}, {Button.Yes: "Delete"}, Button.Cancel) is None
    (box,) = opened
    assert (box.button(Button.Yes).text(), box.defaultButton()) == ("Delete", box.button(Button.Cancel))


def test_closing_a_question_is_cancel(qtbot):
    parent, answers = QWidget(), []
    qtbot.addWidget(parent)
    ask(parent, "Sure?", {Button.Yes: print, Button.Cancel: lambda: answers.append("cancelled")})
    dialog(parent, QMessageBox).close()
    assert answers == ["cancelled"]
