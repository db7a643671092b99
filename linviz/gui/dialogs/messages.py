"""Questions and notices. None of them blocks: the answer arrives through a callback."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QInputDialog, QMessageBox, QWidget

from linviz.gui.widgets import room_on_screen

Button = QMessageBox.StandardButton


def fit_to_screen(window: QWidget) -> None:
    """Shrink a window that has been given a size, if its screen has no room for that."""
    if window.testAttribute(Qt.WidgetAttribute.WA_Resized):  # Qt keeps any other within the screen
        window.resize(window.size().boundedTo(room_on_screen(window).size()))


def show_dialog(dialog: QDialog) -> None:
    """Show a modal dialog without blocking the caller."""
    # Not WA_DeleteOnClose: an answer may run a task, whose event loop would delete the dialog under it.
    dialog.finished.connect(dialog.deleteLater)
    fit_to_screen(dialog)
    dialog.open()


def message_box(
    parent: QWidget | None, icon: QMessageBox.Icon, text: str, buttons: Button = Button.Ok
) -> QMessageBox:
    """Make a message box that shows `text` as plain text."""
    box = QMessageBox(icon, "linviz", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box


def show_error(parent: QWidget, text: str) -> None:
    """Show an error message without blocking the caller."""
    show_dialog(message_box(parent, QMessageBox.Icon.Warning, text))


def ask(
    parent: QWidget,
    text: str,
    answers: Mapping[Button, Callable[[], object]],
    labels: Mapping[Button, str] | None = None,
    default: Button | None = None,
) -> None:
    """Ask a question with a button for each of `answers`, and Cancel, which also stands for closing the box.

    `labels` replace the buttons' standard texts. Return presses `default`, or else the first answer.
    The box is not handed out: macOS's native alert copies it on opening, and would miss any later change.
    """
    buttons = Button.Cancel
    for button in answers:
        buttons |= button
    box = message_box(parent, QMessageBox.Icon.Question, text, buttons)
    for button, label in (labels or {}).items():
        box.button(button).setText(label)
    box.setDefaultButton(default or next(iter(answers)))

    def answered() -> None:
        if answer := answers.get(box.standardButton(box.clickedButton()) or Button.Cancel):
            answer()

    box.finished.connect(answered)
    show_dialog(box)


def ask_text(parent: QWidget, title: str, label: str, text: str, answered: Callable[[str], object]) -> None:
    """Ask for a line of text, and pass it to `answered` unless the user cancels."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setLabelText(label)
    dialog.setTextValue(text)
    dialog.textValueSelected.connect(answered)
    show_dialog(dialog)
