"""What the window's benchmarks share: the points, the usual recipe as a baseline, and the stopwatch."""

import gc
import os
import tempfile
import time
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from matplotlib.backends.backend_qtagg import FigureCanvasQTAgg
from matplotlib.figure import Figure
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linviz.data.dataset import Column, Dataset
from linviz.gui import MainWindow
from linviz.gui.checking.scripted_mouse import ScriptedMouse, wait_until
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification
from linviz.scene.workspace import Workspace

LONE_POINT = (4.5, -4.5)  # the first row: away from the crowd and the boundary, so that a press takes it
_TURNS = 5
_LONGEST_RACE = 20.0  # seconds, after which no turn begins
_LONGEST_WAIT = 0.5  # seconds; a gesture need not wait for the end of a long fit


def points(count, classes=2, seed=2027, **settings):
    """Overlapping Gaussian classes around a circle."""
    random = np.random.default_rng(seed)
    codes = np.arange(count) % classes
    angles = np.pi / 5 + 2 * np.pi * codes / classes
    x, y = random.normal(size=(2, count)) + (0.6 + 0.25 * classes) * np.array(
        [np.cos(angles), np.sin(angles)]
    )
    x[0], y[0] = LONE_POINT
    columns = [
        Column.of_numbers("a", x),
        Column.of_numbers("b", y),
        Column.of_codes("class", codes, "ABCDEFGHIJ"[:classes]),
    ]
    return Scene(Dataset.of(columns), Specification.of_columns("class", "ab")).with_settings(**settings)


@contextmanager
def open_window():
    """The default window, with settings and recovery files of its own."""
    application = QApplication.instance() or QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINVIZ_HOME"] = home
        window = MainWindow()
        window.show()
        mouse = ScriptedMouse(window)
        mouse.wait_until_idle()
        gc.freeze()  # as the application does once it is up
        try:
            yield mouse
        finally:
            window.close_without_asking()
            application.processEvents()


def show(mouse, scene, seconds=60.0):
    """Open a scene, and wait until the window is idle, or has a boundary and has had that long."""
    window, end = mouse.window, time.perf_counter() + seconds
    window.document.open(Workspace.of_scene(scene))
    for _ in range(2):
        wait_until(lambda: window.idle or (time.perf_counter() > end and window.document.result is not None))


def until_drawn(window, act, timeout=20.0):
    """Milliseconds from `act` to the painted boundary and panels of the scene that it leads to.

    In a gesture the boundary may be provisional, but it is always one for that very scene.
    """
    loop, ends = QEventLoop(), []

    def drawn(result):
        if result.scene is window.document.scene and result.step == window.document.step:
            ends.append(time.perf_counter())
            loop.quit()

    window.drawn.connect(drawn)
    before, start = window.document.scene, time.perf_counter()
    act()
    if not ends and window.document.scene is not before:
        alarm = QTimer(singleShot=True)
        alarm.timeout.connect(loop.quit)
        alarm.start(round(1000 * timeout))
        loop.exec()
        alarm.stop()
    elif not ends:  # nothing was refitted, as with a lasso
        wait_until(lambda: window.canvas.idle)
        QApplication.processEvents()
    window.drawn.disconnect(drawn)
    return 1000 * ((ends[0] if ends else time.perf_counter()) - start)


def until_first_boundary(window, act, timeout=20.0):
    """Milliseconds from `act` to the first painted boundary, provisional or not, of the new scene."""
    document, ends = window.document, []

    def painted():  # connected after the window's own slot, which paints
        if document.result.scene is document.scene and document.result.shown is not None:
            ends.append(time.perf_counter())

    document.result_changed.connect(painted)
    start = time.perf_counter()
    act()
    wait_until(lambda: ends, timeout)
    document.result_changed.disconnect(painted)
    return 1000 * (ends[0] - start)


def circle(centre, radius, count):
    angles = np.arange(1, count + 1) * 0.37
    return np.column_stack([np.cos(angles), np.sin(angles)]) * radius + centre


def drag_frames(mouse, start, places, seconds=1.5):
    """The time of each move of one drag, which is then taken back. A slow scene gets fewer moves.

    If some moves change the scene, only those count: the eraser often touches nothing.
    """
    until_drawn(mouse.window, lambda: mouse.press(start))
    document, frames, edits = mouse.window.document, [], []
    for place in places:
        before = document.scene
        frames.append(until_drawn(mouse.window, lambda place=place: mouse.move(tuple(place))))
        if document.scene is not before:
            edits.append(frames[-1])
        if sum(frames) > 1000 * seconds and len(frames) >= 5:
            break
    # A release would wait for a whole new fit.
    QTest.keyClick(mouse.canvas, Qt.Key.Key_Escape)
    mouse.release()
    return edits or frames


class Race(NamedTuple):
    frames: list[float]  # linviz's, in milliseconds
    peer: float  # the peer's median frame
    ratio: float  # how many times as fast linviz is

    @property
    def cells(self):
        return f"{self.peer:,.1f}", spread(self.frames), f"{self.ratio:.1f}×"


def race(mouse, scene, gesture, draw):
    """A gesture in a scene and a peer that draws on axes take turns, and the median turn's ratio counts.

    A shared machine's speed can halve from one second to the next, so only neighbours can be compared.
    """
    frames, peers, ratios, end = [], [], [], time.perf_counter() + _LONGEST_RACE
    while len(ratios) < _TURNS and time.perf_counter() < end:
        show(mouse, scene, _LONGEST_WAIT)
        ours, size = gesture(mouse), mouse.canvas.size()
        show(mouse, points(4, model="lda"))  # no fit may go on beside the peer
        peers.append(_peer_frame(size, draw))
        ratios.append(peers[-1] / np.median(ours))
        frames += ours
    return Race(frames, np.median(peers), np.median(ratios))


def _peer_frame(size, draw):
    canvas = FigureCanvasQTAgg(Figure())
    canvas.resize(size)
    canvas.show()
    axes, frames = canvas.figure.add_subplot(), []
    QApplication.processEvents()
    while len(frames) < 4 and sum(frames) < 1.5:
        start = time.perf_counter()
        draw(axes)
        canvas.draw()
        canvas.repaint()
        frames.append(time.perf_counter() - start)
    canvas.close()
    return 1000 * float(np.median(frames[1:] or frames))


def recipe(scene):
    """scikit-learn's fit, DecisionBoundaryDisplay and scatter."""
    from sklearn.inspection import DecisionBoundaryDisplay  # the memory benchmark must not count it
    from sklearn.linear_model import LogisticRegression

    X, y = np.column_stack([scene.data["a"].values, scene.data["b"].values]), scene.codes

    def draw(axes):
        X[0] += 0.01
        axes.clear()
        model = LogisticRegression().fit(X, y)
        DecisionBoundaryDisplay.from_estimator(model, X, ax=axes, response_method="predict_proba", alpha=0.4)
        axes.scatter(X[:, 0], X[:, 1], c=y, edgecolors="k")

    LogisticRegression().fit(X[:100], y[:100])  # a recipe so slow that it runs once must not pay for imports
    return draw


def spread(frames):
    """Median / 95th percentile / worst."""
    return " / ".join(
        f"{value:.1f}" if value < 100 else f"{value:,.0f}" for value in np.percentile(frames, [50, 95, 100])
    )


def print_table(heading, rows):
    print(f"| {' | '.join(heading)} |\n|{'---|' * len(heading)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
