"""Times 1,000 bootstrap resamples against a loop over scikit-learn in one run, and a drag with them.

    python benchmarks/resampling.py

Both sides draw their own resamples. The loop is timed on a tenth of them, at its default tolerance.
"""

import time
from dataclasses import replace

import numpy as np
from harness import (
    LONE_POINT,
    circle,
    drag_frames,
    open_window,
    points,
    print_table,
    race,
    recipe,
    show,
)
from PySide6.QtCore import QEventLoop, Qt, QTimer
from sklearn.linear_model import LinearRegression, LogisticRegression
from solver import make_data

from linviz.scene.specification import Specification
from linviz.solver import bootstrap

RESAMPLES, LOOPED = 1000, 100
PEERS = {"regression": LinearRegression(), "logistic": LogisticRegression(C=np.inf)}
TARGETS = {("regression", 100): 300, ("regression", 1000): 50, ("logistic", 100): 50, ("logistic", 1000): 8}


def best_times(*runs):
    """Each run's least processor time in milliseconds. They take turns, so that a busy machine slows both."""
    best = [np.inf] * len(runs)
    for _ in range(7):
        for index, run in enumerate(runs):
            for _ in range(2):
                start = time.process_time()
                run()
                best[index] = min(best[index], 1000 * (time.process_time() - start))
    return best


def fitting_row(model, count):
    X, y = make_data(count, model)

    def loop():
        for rows in np.random.default_rng(0).integers(count, size=(LOOPED, count)):
            PEERS[model].fit(X[rows], y[rows])

    ours, peer = best_times(lambda: bootstrap(X, y, model, RESAMPLES), loop)
    peer *= RESAMPLES / LOOPED
    return (
        model,
        f"{count:,}",
        f"{ours:.1f}",
        f"{peer:,.0f}",
        f"{peer / ours:.0f}x",
        f"{TARGETS[model, count]}x",
    )


def dragging_row(mouse, name, scene):
    """Drag the lone point with bands and Resample on, flat out and then at a mouse's pace."""
    scene = scene.with_display(view="resample", confidence_band=True, prediction_band=True)
    window, places = mouse.window, circle(LONE_POINT, 0.4, 250)
    flat_out = race(
        mouse, scene, lambda mouse: drag_frames(mouse, LONE_POINT, places[:50]), recipe(points(100))
    )
    show(mouse, scene)

    view, complete = window.views.current, []

    def count_if_complete():
        data = view.view_data
        is_new = not isinstance(data, str) and data not in complete
        if is_new and len(data.chart.values) == RESAMPLES:
            complete.append(data)

    mouse.press(LONE_POINT)
    view.painted.connect(count_if_complete)
    pause, pace = QEventLoop(), QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)  # a 125 Hz mouse
    pace.timeout.connect(pause.quit)
    pace.start()
    start = time.perf_counter()
    for place in places:
        mouse.move(tuple(place))
        pause.exec()
    rate = len(complete) / (time.perf_counter() - start)
    pace.stop()
    view.painted.disconnect(count_if_complete)
    mouse.release()
    return name, *flat_out.cells, f"{rate:.0f}"


def main():
    heading = ["model", "points", "linviz, ms", "scikit-learn, ms", "ratio", "target"]
    print_table(heading, (fitting_row(*case) for case in TARGETS))
    line = replace(points(100, model="regression"), specification=Specification.of_columns("b", "a"))
    scenes = {
        "regression": line,
        "logistic": points(100),
        "logistic, degree 2": points(100, degree=2, l2=0.1),
    }
    heading = [
        "drag at 100 points",
        "recipe, ms",
        "frame, ms",
        "faster (target 4x)",
        "whole histograms a second (target 20)",
    ]
    with open_window() as mouse:
        print_table(heading, (dragging_row(mouse, *each) for each in scenes.items()))


if __name__ == "__main__":
    main()
