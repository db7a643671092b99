"""The layout of the window's panels, and which of them give way when room is short."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from linviz.gui.canvas.plane_pane import PlanePane
from linviz.gui.menus import WindowParts
from linviz.gui.panels.controls import ControlsPanel
from linviz.gui.panels.results import ResultsPanel
from linviz.gui.widgets import in_ems, without_margins

if TYPE_CHECKING:
    from linviz.gui.presenting.screen import PresentingScreen

_SPLIT, _PRESENTING_SPLIT = [1050, 1000, 1020], [1300, 1000, 1020]  # the plane, a view and the table
_ROOM_FOR_ALL = 128  # ems of width; in less, the right panel makes way for a large view
_ROOM_FOR_TABLE = 70  # in less it makes way for the table too
_ROOM_FOR_TWO_PANELS = 56  # in less it goes beneath the left panel


class CentralWidget(QWidget):
    """Three columns: the controls, a splitter with the plane, a large view and the table, and the results."""

    def __init__(
        self,
        parts: WindowParts,
        toolbar: QWidget,
        controls: ControlsPanel,
        plane: PlanePane,
        table: QWidget,
        results: ResultsPanel,
    ) -> None:
        super().__init__()
        self._parts, self._toolbar = parts, toolbar
        self._controls, self._plane, self._results = controls, plane, results
        results.add_views(parts.views.small)
        self.splitter = QSplitter(childrenCollapsible=False)
        for index, widget in enumerate((plane, parts.views.large, table)):
            self.splitter.addWidget(widget)
            self.splitter.setStretchFactor(index, 1)
        self.splitter.setBackgroundRole(QPalette.ColorRole.Base)  # it is filled only without panels
        self.reset_splitter()
        self._left, middle, self._right = (
            parts.lessons.left,
            parts.lessons.middle,
            without_margins(QVBoxLayout()),
        )
        self.column, columns = without_margins(QVBoxLayout(self)), without_margins(QHBoxLayout())
        self.column.addLayout(columns, 1)
        columns.addLayout(self._left)
        columns.addLayout(middle, 1)
        columns.addLayout(self._right)
        self._left.addWidget(controls, 2)
        middle.addWidget(self.splitter, 1)
        self._right.addWidget(results)

    def reset_splitter(self) -> None:
        self.splitter.setSizes(_PRESENTING_SPLIT if self._parts.appearance.presenting else _SPLIT)

    def arrange(self, presenting: PresentingScreen | None) -> None:
        """Show, hide and size the panels to suit the window's width, a lesson and presenting."""
        document, views, lesson = self._parts.document, self._parts.views, self._parts.lessons.screen
        controls, results, width = self._controls, self._results, in_ems(self._parts.window.width())
        only_for_step = lesson is not None and not lesson.shows_all
        views.keep_to_step(only_for_step or (lesson is not None and presenting is not None))
        crowded = views.is_large and width < _ROOM_FOR_ALL
        narrow_lesson = lesson is not None and width < _ROOM_FOR_TWO_PANELS  # its column has no room to share
        makes_way = crowded or narrow_lesson or (document.scene.display.table and width < _ROOM_FOR_TABLE)
        is_bare = only_for_step or presenting is not None
        results.setVisible(presenting.wants_results if presenting else not (makes_way or is_bare))
        controls.setVisible(presenting.wants_controls if presenting else not is_bare)
        self._toolbar.setVisible(not is_bare)
        self._plane.offer_show_button(not is_bare or "show" in document.workspace.page.step.controls)
        views.show_key_numbers(crowded and not is_bare)
        self.splitter.setAutoFillBackground(is_bare)
        for panel in (controls, results):
            panel.fit_to_window(width)
        self._stack_panels(width < _ROOM_FOR_TWO_PANELS and lesson is None and not results.isHidden())
        if lesson is not None:
            controls.set_width(lesson.fit_to_window(width))
            if lesson.shows_all:
                controls.show()
            lesson.headline.setVisible((only_for_step or (narrow_lesson and not crowded)) and not presenting)

    def _stack_panels(self, stacked: bool) -> None:
        """Put the right panel beneath the left one, which leaves the plane its room, or back again."""
        column = self._left if stacked else self._right
        if column.indexOf(self._results) < 0:
            column.addWidget(self._results, 2)
        if stacked:
            self._controls.set_width(in_ems(self._results.sizeHint().width()))
