"""The window's actions, kept by name so that the menus, the toolbar and the shortcut sheet share them."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject, Slot
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from linviz.gui.appearance import Appearance
from linviz.gui.icons import line_icons
from linviz.gui.inputs import finish_typing
from linviz.gui.widgets import tooltip

Keys = Sequence[str | QKeySequence.StandardKey]


class Commands(QObject):
    def __init__(self, window: QWidget, appearance: Appearance) -> None:
        super().__init__(window)
        self._window, self._appearance = window, appearance
        self._actions: dict[str, QAction] = {}
        self._icons: dict[str, list[QAction]] = {}
        self._foreground = ""
        appearance.changed.connect(self.paint_icons)

    def __getitem__(self, name: str) -> QAction:
        """By its text without & and …, as in "Save as"."""
        return self._actions[name]

    def with_shortcuts(self) -> dict[str, QAction]:
        return {name: action for name, action in self._actions.items() if action.shortcuts()}

    def add(
        self,
        menu: QMenu | None,
        text: str,
        do: Callable[[], object],
        keys: Keys = (),
        tip: str = "",
        icon: str = "",
        checkable: bool = False,
    ) -> QAction:
        name = text.replace("&", "").rstrip("…")
        action = self._actions[name] = QAction(
            text, self._window, checkable=checkable, iconVisibleInMenu=False
        )
        action.triggered.connect(self._finish_typing)
        action.triggered.connect(lambda: do())
        shortcuts = [
            s
            for k in keys
            for s in ([QKeySequence(k)] if isinstance(k, str) else QKeySequence.keyBindings(k))
        ]
        action.setShortcuts([s for place, s in enumerate(shortcuts) if s not in shortcuts[:place]])
        key = f" ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})" if shortcuts else ""
        action.setToolTip(tooltip(f"{name}{key}. {tip}".strip()))
        self._window.addAction(action)  # its keys then work while the menu bar is hidden
        if menu is not None:
            menu.addAction(action)
        if icon:
            self.give_icon(action, icon)
        return action

    @Slot()
    def _finish_typing(self) -> None:
        finish_typing(self._window)

    def give_icon(self, action: QAction, icon: str) -> None:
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
