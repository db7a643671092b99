"""Questions and notices. None of them blocks: the answer arrives through a callback."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog, QMessageBox, QWidget

Button = QMessageBox.StandardButton


def show_dialog(dialog: QDialog) -> None:
    # Not WA_DeleteOnClose: an answer may run a task, whose event loop would delete the dialog under it.
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def message_box(
    parent: QWidget | None, icon: QMessageBox.Icon, text: str, buttons: Button = Button.Ok
) -> QMessageBox:
    box = QMessageBox(icon, "linviz", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def complain(parent: QWidget, text: str) -> None:
    show_dialog(message_box(parent, QMessageBox.Icon.Warning, text))


def ask(parent: QWidget, text: str, answers: dict[Button, Callable[[], object]]) -> QMessageBox:
    """The first answer is the default. Cancel, or closing the box, does nothing."""
    buttons = Button.Cancel
    for button in answers:
        buttons |= button
    box = message_box(parent, QMessageBox.Icon.Question, text, buttons)
    box.setDefaultButton(next(iter(answers)))

    def answered() -> None:
        if answer := answers.get(box.standardButton(box.clickedButton())):
            answer()

    box.finished.connect(answered)
    show_dialog(box)
    return box


def ask_text(parent: QWidget, title: str, label: str, text: str, answered: Callable[[str], object]) -> None:
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(answered)
    show_dialog(dialog)
