"""Every single action: the time until the window is at rest, and the longest that it held the GUI thread.

xvfb-run -s "-screen 0 1280x800x24" python benchmarks/actions.py [POINTS ...]
"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import LONE_POINT, open_window, points, print_table, show, spread
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from linviz.data.generators import GeneratorSettings
from linviz.data.writing import write_csv
from linviz.gui.checking.scripted_mouse import wait_until
from linviz.scene.lessons import LESSONS
from linviz.scene.new_scenes import from_generator
from linviz.scene.question_edits import with_axes
from linviz.scene.specification import Variable

REPEATS = 7
SECONDS = 4  # for each action; a slow one is repeated less often


def measure(mouse, act, prepare=lambda turn: None):
    times, holds, beats = [], [], []
    pulse = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    pulse.timeout.connect(lambda: beats.append(time.perf_counter()))
    for turn in range(REPEATS):
        prepare(turn)
        mouse.wait_until_idle()
        beats[:] = [time.perf_counter()]
        pulse.start()
        act(turn)
        wait_until(lambda: mouse.window.document.idle and mouse.canvas.idle, 600)
        beats.append(time.perf_counter())
        times.append(1000 * (beats[-1] - beats[0]))
        mouse.wait_until_idle()
        pulse.stop()
        holds.append(1000 * np.diff([*beats, time.perf_counter()]).max())
        if sum(times) > 1000 * SECONDS:
            break
    return f"{spread(times)} ({max(holds):.0f})"


def actions(mouse, scene, folder):
    """Name: what is timed, and optionally what sets it up. Each takes the number of the repeat."""
    window, document = mouse.window, mouse.window.document
    table, project = folder / "table.csv", folder / "project.linviz"
    ten = points(len(scene.data), classes=10)
    with table.open("w", encoding="utf-8", newline="") as stream:
        write_csv(stream, scene.data.columns)

    def afresh(_):
        show(mouse, scene)

    def holding(turn):
        afresh(turn)
        mouse.press(LONE_POINT)
        mouse.move((3, -3))

    def edited(turn):
        holding(turn)
        mouse.release()

    def half_selected(turn):
        afresh(turn)
        document.select(np.flatnonzero(scene.data["a"].values > 0))

    def generator_settings(seed):
        return GeneratorSettings("gaussians", (("n", len(scene.data)), ("seed", seed)))

    def stroke(tool, *places):
        def act(_):
            mouse.canvas.use_tool(tool)
            mouse.press(places[0])
            for place in places[1:]:
                QApplication.processEvents()
                mouse.move(place)
            QApplication.processEvents()
            mouse.release()

        return act, afresh

    def with_settings(**settings):
        return (lambda _: document.commit(document.scene.with_settings(**settings), "Change")), afresh

    def autosave(_):
        window.files.recovery.catch_up()
        wait_until(lambda: window.files.recovery.idle)

    views = ("roc", "weights", "3d", "training", "maths", "compare", "test")
    return {
        "click": stroke("point", (-4, 4)),
        "press and first move": (lambda _: (mouse.press(LONE_POINT), mouse.move((3, -3))), afresh),
        "release": (lambda _: mouse.release(), holding),
        "brush stroke": stroke("brush", (0, 0), (1, 1)),
        "erase stroke": stroke("erase", (0, 0), (1, 1)),
        "lasso": stroke("lasso", (-4, 4), (0, 2), (2, 0), (0, -2), (-2, 0)),
        "undo": (lambda _: document.undo(), edited),
        "resize": (lambda turn: window.resize(1200 + 80 * (turn % 2 == 0) - 1, 800), afresh),
        "model: lda": with_settings(model="lda"),
        "model: svm": with_settings(model="svm"),
        "degree 6": with_settings(degree=6),
        "ten classes": (lambda _: show(mouse, ten), lambda turn: (window.resize(1280, 800), afresh(turn))),
        "swap columns": (
            lambda _: document.edit("Change", lambda s: with_axes(s, Variable("b"), Variable("a"))),
            afresh,
        ),
        "switch view": (
            lambda turn: (document.show("Change", view=views[turn]), mouse.wait_until_idle()),
            afresh,
        ),
        "show table": (lambda _: document.show("Change", table=True), afresh),
        "sort table": (
            lambda _: window.table.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder),
            lambda _: show(mouse, scene.with_display(table=True)),
        ),
        "delete half": (lambda _: window.editing.delete(), half_selected),
        "generate": (
            lambda turn: document.commit(
                from_generator(generator_settings(turn + 1), document.scene), "Change"
            ),
            lambda _: show(mouse, from_generator(generator_settings(0), scene)),
        ),
        "playback step": (
            lambda turn: document.show_step(turn % 4),
            lambda turn: turn or show(mouse, scene.with_settings(optimizer="newton")),
        ),
        "open table": (lambda _: window.open(table), afresh),
        "save": (lambda _: window.files.saving.save_to(project, document.workspace), edited),
        "open project": (lambda _: window.open(project), afresh),
        "autosave": (autosave, edited),
        "export PNG": (lambda _: window.exports.figure(folder / "figure.png"), afresh),
        "export PDF": (lambda _: window.exports.figure(folder / "figure.pdf"), afresh),
        "export SVG": (lambda _: window.exports.figure(folder / "figure.svg"), afresh),
        "export CSV": (lambda _: window.exports.predictions(folder / "out.csv"), afresh),
    }


def lesson_steps(mouse):
    document = mouse.window.document
    mouse.window.open(LESSONS[0].path)
    return measure(mouse, lambda turn: document.go_to_step((turn + 1) % len(document.workspace.pages)))


if __name__ == "__main__":
    counts = [int(count) for count in sys.argv[1:]] or [100, 10_000, 1_000_000]
    with open_window() as mouse, tempfile.TemporaryDirectory() as folder:
        columns = []
        for count in counts:
            todo = actions(mouse, points(count), Path(folder))
            columns.append({name: measure(mouse, *steps) for name, steps in todo.items()})
        rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
        print("Milliseconds: median / 95th percentile / worst (longest hold of the GUI thread)\n")
        print_table(("action", *(f"{count:,} points" for count in counts)), rows)
        print("Lesson step:", lesson_steps(mouse))
