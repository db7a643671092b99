"""A flat button whose icon follows the theme and the text size."""

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtWidgets import QToolButton

from linviz.gui.appearance import Appearance
from linviz.gui.icons import line_icons
from linviz.gui.widgets import ems, with_accessible_text


class IconButton(QToolButton):
    """A flat button that redraws its icon when the theme or the text size changes."""

    def __init__(self, appearance: Appearance, icon: str, name: str, tip: str) -> None:
        super().__init__(autoRaise=True)
        self._appearance, self._icon = appearance, icon
        with_accessible_text(self, name, tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        appearance.changed.connect(self._draw)
        self._draw()

    def use_icon(self, icon: str) -> None:
        if icon != self._icon:
            self._icon = icon
            self._draw()

    @Slot()
    def _draw(self) -> None:
        self.setIcon(line_icons([self._icon], self._appearance.style.foreground)[0])
        self.setIconSize(QSize(ems(1.2), ems(1.2)))
        self.setFixedSize(ems(1.75), ems(1.75))
