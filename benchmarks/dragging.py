"""From a mouse move to the painted boundary and panels, against the usual recipe in the same run.

xvfb-run -s "-screen 0 1280x800x24" python benchmarks/dragging.py [PART…] [--only TEXT…] [--points N…]

During a gesture the boundary that counts may be provisional, but is one for the points of that very move.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from typing import get_args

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
    spread,
    until_drawn,
    until_first_boundary,
)

from linviz.gui.checking.scripted_mouse import wait_until
from linviz.scene.comparison_models import comparison_models_for
from linviz.scene.display import ViewName
from linviz.scene.edits import change_points
from linviz.scene.positions import limits_around_data
from linviz.scene.scene import Split
from linviz.scene.specification import Specification
from linviz.solver import MODELS

MOVES = 24


def point(mouse, moves=MOVES):
    return drag_frames(mouse, LONE_POINT, circle((2.5, -2.5), 1, moves))


def threshold(mouse, moves=MOVES):
    path = mouse.canvas.plot.model_path()[:2]
    start = 0.97 * path[0] + 0.03 * path[1]  # at its end, where no point is in the way
    return drag_frames(mouse, tuple(start), circle((0, 0), 0.8, moves))


def with_tool(tool, start, radius, mouse, moves=MOVES):
    document = mouse.window.document
    before = document.scene
    mouse.canvas.use_tool(tool)
    frames = drag_frames(mouse, start, circle((0, 0), radius, moves))
    if document.scene is not before:  # the tool placed my line
        document.undo()
    mouse.canvas.use_tool("point")
    return frames


def zoom(mouse):
    turns = [1] * 10 + [-1] * 20 + [1] * 10
    return [until_drawn(mouse.window, partial(mouse.scroll, (0, 0), turn / 2)) for turn in turns]


# Those that need no new fit come first, while the first fit is still the one on show.
GESTURES = {
    "threshold": threshold,
    "lasso": partial(with_tool, "lasso", LONE_POINT[::-1], 2.0),
    "my line": partial(with_tool, "line", (2, 2), 1.0),
    "point": point,
    "brush": partial(with_tool, "brush", (1, 0), 1.0),
    "erase": partial(with_tool, "erase", (1, 0), 1.5),
}


def with_far_point(count, **settings):
    """One point lies a million times as far out as the rest, and out of view."""
    scene = points(count, **settings)
    scene = scene.with_display(limits=limits_around_data(scene))
    return change_points(scene, np.array([1]), np.array([-1e6]), np.array([-1e6]))


SCENES = {name: partial(points, model=name) for name in MODELS}
SCENES |= {f"logistic, {name}": partial(points, optimizer=name) for name in MODELS["logistic"].optimizers[1:]}
SCENES |= {
    "logistic, degree 3, far point": partial(with_far_point, degree=3),
    "huber, compared with least squares": lambda count: replace(
        points(count, model="huber"), compare=("regression",)
    ),
    "logistic, compared with all": lambda count: replace(
        points(count), compare=tuple(comparison_models_for(points(4)))
    ),
}
LONG_FITS = {
    "perceptron": (10_000, {"model": "perceptron"}),
    "perceptron, many points": (100_000, {"model": "perceptron"}),
    "logistic, gd, 100,000 epochs": (10_000, {"optimizer": "gd", "epochs": 100_000}),
    "logistic, sgd": (10_000, {"optimizer": "sgd"}),
    "logistic, ten classes, degree 6": (10_000, {"classes": 10, "degree": 6}),
    "svm, degree 10": (100_000, {"model": "svm", "degree": 10}),
}


def chosen(cases, options):
    return {
        name: case
        for name, case in cases.items()
        if not options.only or any(text in name for text in options.only)
    }


def main(mouse, options):
    def row(count):
        scene = points(count)
        races = (race(mouse, scene, gesture, recipe(scene)) for gesture in (point, threshold))
        return f"{count:,}", *(cell for each in races for cell in each.cells)

    heading = ("points", "recipe, ms", "point, ms", "faster", "recipe, ms", "threshold, ms", "faster")
    print_table(heading, map(row, options.points or (100, 1_000, 10_000, 100_000, 1_000_000)))


def bands(mouse, options):
    """A dragged point with every band on, against the recipe, which draws none."""

    def one_feature(count):
        scene = points(count)
        return replace(scene, specification=Specification.of_columns("class", "a"))

    def sideways(mouse):
        start = mouse.canvas.plot.data.points.x[0], mouse.canvas.plot.data.points.y[0]
        return drag_frames(mouse, start, start + circle((0, 0), 1, MOVES) * (0.5, 0.05))

    def row(name, count, make):
        scene = make(count).with_display(confidence_band=True, prediction_band=True)
        return name, f"{count:,}", *race(mouse, scene, sideways, recipe(points(count))).cells

    cases = {"boundary": points, "sigmoid": one_feature, "regression": partial(points, model="regression")}
    counts = options.points or (100, 10_000)
    rows = (row(name, count, make) for name, make in chosen(cases, options).items() for count in counts)
    print_table(("band", "points", "recipe, ms", "point, ms", "faster"), rows)


def gestures(mouse, options):
    """How many times faster than the recipe each gesture of each model is."""

    def row(name, count, make):
        scene, draw, cells = make(count), recipe(points(count)), []
        for key, gesture in GESTURES.items():
            applies = key != "threshold" or scene.model.is_classifier
            cells.append(race(mouse, scene, partial(gesture, moves=12), draw).cells[-1] if applies else "")
        return f"{count:,}", name, *cells

    counts = options.points or (100, 10_000)
    rows = (row(name, count, make) for count in counts for name, make in chosen(SCENES, options).items())
    print_table(("points", "model", *GESTURES), rows)


def long(mouse, options):
    """From choosing a model whose fit takes long to its first boundary."""
    window = mouse.window

    def row(name, count, case):
        scene = points(count, **case)
        show(mouse, scene.with_settings(model="lda", degree=1))
        wait = until_first_boundary(window, lambda: window.document.commit(scene, "Choose model"))
        return (
            name,
            f"{count:,}",
            f"{wait:.0f}",
            "provisional" if window.document.result.provisional else "finished",
        )

    rows = (row(name, *case) for name, case in chosen(LONG_FITS, options).items())
    print_table(("fit", "points", "first boundary, ms", "which was"), rows)


def axes(mouse, options):
    """Panning and zooming, against a draw of empty axes."""

    def row(count):
        moves = partial(with_tool, "pan", (0, 0), 1.0), zoom
        races = (race(mouse, points(count), gesture, lambda axes: None) for gesture in moves)
        return f"{count:,}", *(cell for each in races for cell in each.cells)

    heading = ("points", "empty axes, ms", "pan, ms", "faster", "empty axes, ms", "zoom, ms", "faster")
    print_table(heading, map(row, options.points or (100, 10_000, 1_000_000)))


def heavy(mouse, options):
    """The boundary follows as it can; the point under the mouse must not wait for it."""

    def row(name, scene):
        show(mouse, scene)
        boundary = point(mouse)
        show(mouse, scene)
        mouse.press(LONE_POINT)
        moves = []
        for place in circle((2.5, -2.5), 1, 20):
            start = time.perf_counter()
            mouse.move(tuple(place))
            wait_until(lambda: mouse.canvas.plot.data.scene is mouse.window.document.scene)
            moves.append(1000 * (time.perf_counter() - start))
        mouse.release()
        return name, f"{len(scene.data):,}", spread(moves), spread(boundary)

    cases = {
        "degree 6": {"degree": 6},
        "ten classes": {"classes": 10},
    }
    counts = options.points or (100, 10_000)
    rows = (row(name, points(n, **case)) for name, case in chosen(cases, options).items() for n in counts)
    print_table(("scene", "points", "point, ms", "boundary, ms"), rows)


def views(mouse, options):
    def row(name):
        cells, intervals = [], []

        def watched(mouse):
            painted, view = [], mouse.window.views.view_stack.view(name)
            connection = view.painted.connect(lambda: painted.append(time.perf_counter()))
            frames = point(mouse, 2 * MOVES)
            view.painted.disconnect(connection)
            intervals.extend(np.diff(painted))
            return frames

        for large in (False, True):
            # The Training view needs a training path; Newton's method has a short one.
            scene = points(1000, optimizer="newton" if name == "training" else "exact")
            scene = replace(scene.with_display(view=name, large=large), split=Split(0.3 * (name == "test")))
            intervals.clear()
            faster = race(mouse, scene, watched, recipe(points(1000))).cells[-1]
            cells += [faster, f"{1 / np.median(intervals):.0f}"]
        return name, *cells

    heading = (
        "view",
        "small: drag faster",
        "its frames a second",
        "large: drag faster",
        "its frames a second",
    )
    print_table(heading, map(row, chosen(dict.fromkeys(get_args(ViewName)), options)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (main, bands, gestures, long, axes, heavy, views)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)}; all by default")
    parser.add_argument("--only", nargs="+", metavar="TEXT", help="the rows whose names hold one of these")
    parser.add_argument("--points", nargs="+", type=int, metavar="N", help="other numbers of points")
    options = parser.parse_args()
    for name in set(options.parts) - parts.keys():
        parser.error(f"There is no part {name}.")
    with open_window() as mouse:
        for name in options.parts or parts:
            parts[name](mouse, options)
