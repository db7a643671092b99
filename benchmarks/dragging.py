"""From a mouse move to the painted boundary and panels, against the usual recipe in the same run.

xvfb-run -s "-screen 0 1280x800x24" python benchmarks/dragging.py [main] [gestures] [heavy] [views]
"""

import sys
import time
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np
from harness import (
    LONE_POINT,
    circle,
    drag_frames,
    empty_axes_frame,
    open_window,
    points,
    print_table,
    recipe_frame,
    show,
    spread,
    until_drawn,
)

from linviz.gui.checking.scripted_mouse import wait_until
from linviz.scene.display import ViewName
from linviz.scene.scene import Split
from linviz.solver import MODELS

MOVES = 120


def point(mouse):
    return drag_frames(mouse, LONE_POINT, circle((2.5, -2.5), 1, MOVES))


def threshold(mouse):
    path = mouse.canvas.plot.model_path()[:2]
    start = 0.97 * path[0] + 0.03 * path[1]  # at its end, where no point is in the way
    return drag_frames(mouse, tuple(start), circle((0, 0), 0.8, MOVES))


def with_tool(tool, start, radius, mouse):
    mouse.canvas.use_tool(tool)
    mouse.settle()
    return drag_frames(mouse, start, circle((0, 0), radius, MOVES // 2))


def zoom(mouse):
    turns = [1] * 10 + [-1] * 20 + [1] * 10
    return [until_drawn(mouse.window, partial(mouse.scroll, (0, 0), turn / 2)) for turn in turns]


GESTURES = {
    "point": point,
    "threshold": threshold,
    "brush": partial(with_tool, "brush", (1, 0), 1.0),
    "erase": partial(with_tool, "erase", (1, 0), 1.5),
    "lasso": partial(with_tool, "lasso", LONE_POINT[::-1], 2.0),
    "my line": partial(with_tool, "line", (2, 2), 1.0),
}


def timed(mouse, scene, gesture):
    show(mouse, scene)
    return gesture(mouse)


def main(mouse):
    def row(count):
        scene = points(count)
        frames = [timed(mouse, scene, gesture) for gesture in (point, threshold)]
        recipe = recipe_frame(mouse, scene)
        cells = (cell for f in frames for cell in (spread(f), f"{recipe / np.median(f):.1f}×"))
        return f"{count:,}", f"{recipe:,.0f}", *cells

    heading = ("points", "recipe, ms", "point, ms", "faster", "threshold, ms", "faster")
    print_table(heading, map(row, (100, 1_000, 10_000, 100_000, 1_000_000)))


def gestures(mouse):
    """How many times faster than the recipe each gesture of each model is."""
    settings = {name: {"model": name} for name in MODELS} | {"logistic, gd": {"optimizer": "gd"}}

    def rows():
        for count in (100, 10_000):
            recipe = recipe_frame(mouse, points(count))
            for name, chosen in settings.items():
                scene = points(count, **chosen)
                medians = (
                    np.median(timed(mouse, scene, gesture))
                    if scene.model.is_classifier or key != "threshold"
                    else 0
                    for key, gesture in GESTURES.items()
                )
                yield (
                    f"{count:,}",
                    name,
                    *(f"{recipe / m:.{1 + (recipe < m)}f}×" if m else "" for m in medians),
                )

    print_table(("points", "model", *GESTURES), rows())

    def view_row(count):
        frames = [timed(mouse, points(count), g) for g in (partial(with_tool, "pan", (0, 0), 1.0), zoom)]
        empty = empty_axes_frame(mouse)
        cells = (cell for f in frames for cell in (spread(f), f"{np.median(f) / empty:.2f}"))
        return f"{count:,}", f"{empty:.1f}", *cells

    heading = ("points", "empty axes, ms", "pan, ms", "of that", "zoom, ms", "of that")
    print_table(heading, map(view_row, (100, 10_000, 1_000_000)))


def heavy(mouse):
    """The boundary follows as it can; the point under the mouse must not wait for it."""

    def row(name, scene):
        boundary = timed(mouse, scene, point)
        show(mouse, scene)
        mouse.press(LONE_POINT)
        moves = []
        for place in circle((2.5, -2.5), 1, 40):
            start = time.perf_counter()
            mouse.move(tuple(place))
            wait_until(lambda: mouse.canvas.plot.data.scene is mouse.window.document.scene)
            moves.append(1000 * (time.perf_counter() - start))
        mouse.release()
        return name, f"{len(scene.data):,}", spread(moves), spread(boundary)

    cases = {
        "degree 6": {"degree": 6},
        "ten classes": {"classes": 10},
        "perceptron, 10 passes": {"model": "perceptron", "epochs": 10},
    }
    rows = (row(name, points(count, **case)) for name, case in cases.items() for count in (100, 10_000))
    print_table(("scene", "points", "point, ms", "boundary, ms"), rows)


def views(mouse):
    recipe = recipe_frame(mouse, points(1000))

    def row(name):
        cells = []
        for large in (False, True):
            # The Training view needs a training path; Newton's method has a short one.
            scene = points(1000, optimizer="newton" if name == "training" else "exact")
            show(
                mouse,
                replace(scene.with_display(view=name, large=large), split=Split(0.3 * (name == "test"))),
            )
            painted = []
            view = mouse.window.views.view_stack.view(name)
            connection = view.painted.connect(lambda painted=painted: painted.append(time.perf_counter()))
            frames = point(mouse)
            view.painted.disconnect(connection)
            cells += [f"{recipe / np.median(frames):.1f}×", f"{1 / np.median(np.diff(painted)):.0f}"]
        return name, *cells

    heading = (
        "view",
        "small: drag faster",
        "its frames a second",
        "large: drag faster",
        "its frames a second",
    )
    print_table(heading, map(row, get_args(ViewName)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (main, gestures, heavy, views)}
    with open_window() as mouse:
        for name in sys.argv[1:] or parts:
            parts[name](mouse)
