"""The window's commands, kept by id so that the menus, the toolbar and the shortcut sheet share them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.icons import line_icons
from linviz.gui.inputs import finish_typing
from linviz.gui.key_names import shortcut_name
from linviz.gui.widgets import tooltip

Keys = Sequence[str | QKeySequence.StandardKey]


def plain_text(action: QAction) -> str:
    """Return an action's text without its mnemonic and its ellipsis, for a tooltip or a screen reader."""
    return action.iconText().rstrip("…")  # Qt 6.9 leaves the ellipsis on


class Commands(QObject):
    """A registry of the window's actions: `commands["save-as"]` is a QAction."""

    def __init__(self, window: QWidget, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._appearance = window, appearance
        self._actions: dict[str, QAction] = {}
        self._names: dict[QAction, str] = {}  # for use outside the menus; a caption such as Undo's changes
        self._icons: dict[str, list[QAction]] = {}
        self._foreground = ""
        appearance.changed.connect(self.paint_icons)

    def __getitem__(self, command_id: str) -> QAction:
        return self._actions[command_id]

    def shortcuts(self) -> list[tuple[str, str]]:
        """Return each keyboard shortcut with the name of its command, in the order of the menus."""
        return [(shortcut_name(action), name) for action, name in self._names.items() if action.shortcuts()]

    def add(
        self,
        menu: QMenu | None,
        command_id: str,
        text: str,
        slot: Callable[[], object],
        keys: Keys = (),
        tip: str = "",
        icon: str = "",
        checkable: bool = False,
    ) -> QAction:
        """Create an action, add it to `menu`, and register it under an id such as "save-as"."""
        if command_id in self._actions:
            raise ValueError(f"Two commands have the id {command_id!r}.")
        action = self._actions[command_id] = QAction(
            text, self._window, checkable=checkable, iconVisibleInMenu=False
        )
        action.setObjectName(command_id)
        action.triggered.connect(self._finish_typing)
        action.triggered.connect(lambda: slot())
        shortcuts = [
            s
            for k in keys
            for s in ([QKeySequence(k)] if isinstance(k, str) else QKeySequence.keyBindings(k))
        ]
        action.setShortcuts([s for index, s in enumerate(shortcuts) if s not in shortcuts[:index]])
        key = f" ({shortcut_name(action)})" if shortcuts else ""
        action.setToolTip(tooltip(f"{plain_text(action)}{key}. {tip}".strip()))
        self._window.addAction(action)  # its keys then work while the menu bar is hidden
        self._names[action] = plain_text(action)
        if menu is not None:
            menu.addAction(action)
            if isinstance(menu.parent(), QMenu):
                self._names[action] = f"{plain_text(menu.menuAction())} › {plain_text(action)}"
        if icon:
            self.set_icon(action, icon)
        return action

    @Slot()
    def _finish_typing(self) -> None:
        finish_typing(self._window)

    def set_icon(self, action: QAction, icon: str) -> None:
        self._icons.setdefault(icon, []).append(action)
        self._foreground = ""

    @Slot()
    def paint_icons(self) -> None:
        if self._foreground != self._appearance.style.foreground:
            self._foreground = self._appearance.style.foreground
            for actions, icon in zip(
                self._icons.values(), line_icons(list(self._icons), self._foreground), strict=True
            ):
                for action in actions:
                    action.setIcon(icon)
