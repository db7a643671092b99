"""Replaying a fit's training: the clock, and the buttons that work it."""

from __future__ import annotations

import math
import time

from PySide6.QtCore import QObject, QSignalBlocker, QTimer, Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QWidget

from linviz.analysis.result import fit_key
from linviz.gui.appearance import Appearance
from linviz.gui.document import Document
from linviz.gui.inputs import Slider
from linviz.gui.views.icon_button import IconButton
from linviz.gui.widgets import with_accessible_text, without_margins

_TICK = 33  # milliseconds
_FIRST_PACE = 2.5  # records a second; it then quickens, since most of the change comes early
_SECONDS_TO_QUICKEN = 7.0


class Player(QObject):
    """Replays a fit's training.

    Positions are records of the training path. At `end` the window shows the fit itself.
    """

    changed = Signal()

    def __init__(self, parent: QObject, document: Document) -> None:
        super().__init__(parent)
        self._document = document
        self._reached = self._ticked = 0.0
        self._timer = QTimer(self, interval=_TICK)
        self._timer.timeout.connect(self._tick)
        document.workspace_changed.connect(self.pause)
        document.result_changed.connect(self.changed)
        document.step_changed.connect(self.changed)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def end(self) -> int:
        """The last position, which is 0 if there is nothing to replay."""
        result = self._document.finished_result
        if result is None or result.path is None or result.is_manual or not result.scene.display.line:
            return 0
        last = len(result.path.steps) - 1
        return last if result.path.record_of_fit == last else last + 1

    @property
    def waiting(self) -> bool:
        """Whether the run to replay is still being trained."""
        return self._document.result is not None and self._document.result.provisional

    @property
    def position(self) -> int:
        return self.end if self._document.step is None else self._document.step

    def _show(self, position: int) -> None:
        self._document.show_step(max(0, position) if 0 < self.end > position else None)

    @Slot(int)
    def go_to(self, position: int) -> None:
        self.pause()
        self._show(position)

    def step(self, by: int) -> None:
        self.go_to(self.position + by)

    @Slot()
    def pause(self) -> None:
        self._timer.stop()
        self.changed.emit()

    @Slot()
    def toggle(self) -> None:
        if self.playing or not self.end:
            self.pause()
            return
        self._reached, self._ticked = self._document.step or 0, time.monotonic()
        self._timer.start()
        self._show(int(self._reached))
        self.changed.emit()

    @Slot()
    def _tick(self) -> None:
        document, now = self._document, time.monotonic()
        seconds, self._ticked = min(now - self._ticked, 0.2), now
        if document.step is None:  # an edit has voided the run: start again once its fit is there
            result = document.finished_result
            if document.in_gesture or result is None or fit_key(result.scene) != fit_key(document.scene):
                return
            self._reached = 0.0
        elif document.fitter.idle:
            quickening = math.log1p(self.end / 10) / _SECONDS_TO_QUICKEN
            self._reached += seconds * (_FIRST_PACE + quickening * self._reached)
        self._show(int(self._reached))
        if document.step is None:
            self.pause()


class PlaybackBar(QWidget):
    """The play button and the slider, shown beneath any view while there is training to replay."""

    def __init__(self, player: Player, appearance: Appearance) -> None:
        super().__init__()
        self._player = player
        self.back = IconButton(appearance, "back", "Step back", "Show the step before this one.")
        self.play = IconButton(appearance, "play", "Play or pause", "Replay the training.")
        self.forward = IconButton(appearance, "forward", "Step forward", "Show the next step.")
        self.slider = with_accessible_text(Slider(0, 1), "Training step", "Scrub through the training.")
        layout = without_margins(QHBoxLayout(self), 2)
        for widget in (self.back, self.play, self.forward, self.slider):
            layout.addWidget(widget)
        for button, by in ((self.back, -1), (self.forward, 1)):
            button.setAutoRepeat(True)
            button.clicked.connect(lambda *, by=by: player.step(by))
        self.play.clicked.connect(player.toggle)
        self.slider.valueChanged.connect(player.go_to)
        player.changed.connect(self._follow)
        self.hide()
        QTimer.singleShot(0, self, self._follow)  # once it has a parent

    @Slot()
    def _follow(self) -> None:
        player, end = self._player, self._player.end
        self.setEnabled(not player.waiting)
        if self.isHidden() == bool(end) and not player.waiting:  # the view above must not jump in a drag
            self.setVisible(bool(end))
        if end:
            self.play.use_icon("pause" if player.playing else "play")
            with QSignalBlocker(self.slider):
                self.slider.setMaximum(end)
                self.slider.setPageStep(end // 20 or 1)
            self.slider.set_position(player.position)
