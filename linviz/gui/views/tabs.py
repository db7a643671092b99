"""A quiet row of tabs. Those that do not fit wait in a menu at its end."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPalette
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from linviz.analysis.views import VIEWS
from linviz.gui.widgets import MUTED, PLAIN, ems, with_accessible_text
from linviz.scene.display import ViewName


class _Tab(QToolButton):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.current = False
        self.setText(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.text()) + ems(0.8), metrics.height() + ems(0.7))

    def paintEvent(self, event: QEvent) -> None:
        highlight = self.palette().color(QPalette.ColorRole.Highlight)
        foreground = self.palette().color(PLAIN if self.current or self.underMouse() else MUTED)
        with QPainter(self) as painter:
            painter.setPen(highlight if self.hasFocus() else foreground)
            painter.drawText(self.rect().adjusted(0, 0, 0, -2), Qt.AlignmentFlag.AlignCenter, self.text())
            if self.current:
                painter.fillRect(0, self.height() - 2, self.width(), 2, highlight)


class Tabs(QWidget):
    """A tab for each view that is offered. It emits `picked` with the view's name."""

    picked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.tabs = {
            name: with_accessible_text(_Tab(self, row.title), row.title, row.tip)
            for name, row in VIEWS.items()
        }
        for name, tab in self.tabs.items():
            tab.clicked.connect(partial(self._pick, name))
        self._offered: tuple[ViewName, ...] = ()
        self.more = with_accessible_text(
            _Tab(self, "More ›"), "More views", "The views that have no room here."
        )
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._menu = QMenu(self)
        self.more.setMenu(self._menu)

    def _pick(self, name: str) -> None:
        self.picked.emit(name)

    def set_titles(self, is_classifier: bool) -> None:
        """Name the tabs for a classifier, or for a regression."""
        for name, tab in self.tabs.items():
            title = VIEWS[name].title_for(is_classifier)
            tab.setText(title)
            tab.setAccessibleName(title)
        self._arrange()

    def offer(self, names: tuple[ViewName, ...]) -> None:
        """Give a tab to these views alone."""
        self._offered = names
        self._arrange()

    def mark(self, current: str | None) -> None:
        for name, tab in self.tabs.items():
            tab.current = name == current
        self._arrange()
        self.update()

    def sizeHint(self) -> QSize:
        return self.more.sizeHint()

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._arrange()
        return super().event(event)

    def _arrange(self) -> None:
        def width(tabs: list[_Tab]) -> int:
            return sum(tab.sizeHint().width() for tab in tabs)

        offered = [self.tabs[name] for name in self._offered]
        shown = list(offered)
        if width(shown) > self.width():
            shown.append(self.more)
            for tab in reversed(offered):
                if width(shown) > self.width() and not tab.current:
                    shown.remove(tab)
        left, spare = 0, min(ems(1.2), max(0, self.width() - width(shown)) // max(1, len(shown)))
        for tab in shown:
            tab.setGeometry(left, 0, tab.sizeHint().width() + spare, self.height())
            left += tab.width()
        self.more.setVisible(self.more in shown)
        self._menu.clear()
        for name, tab in self.tabs.items():
            tab.setVisible(tab in shown)
            if tab in offered and tab not in shown:
                self._menu.addAction(tab.text(), partial(self._pick, name))
