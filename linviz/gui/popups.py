"""Pop-up menus, and menu items that show a tick."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget


def popup_menu(parent: QWidget) -> QMenu:
    """Make a menu that is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def pop_up_below(menu: QMenu, button: QWidget) -> None:
    """Show a menu beneath a button, without blocking the caller."""
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))


def add_choice(menu: QMenu, text: str, slot: Callable[[], object], checked: bool) -> QAction:
    """Add an item that can be ticked."""
    action = menu.addAction(text, slot)
    action.setCheckable(True)
    action.setChecked(checked)
    return action
