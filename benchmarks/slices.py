"""Dragging a point or a held value in a model of five features, against the usual recipe in the same run.

xvfb-run -s "-screen 0 1280x800x24" python benchmarks/slices.py
"""

from dataclasses import replace
from functools import partial

import numpy as np
from harness import (
    LONE_POINT,
    circle,
    drag_frames,
    open_window,
    points,
    print_table,
    race,
    until_drawn,
)

from linviz.data.dataset import Column
from linviz.scene.question_edits import with_formula, with_outcome

MOVES = 30
NUMBERS = "abcd"


def five_features(count, regression):
    """The benchmarks' points with two more numbers and a category, which the outcome depends on."""
    scene, random = points(count), np.random.default_rng(1)
    c, d = random.normal(size=(2, count)) + 0.4 * scene.codes
    group = (random.integers(2, size=count) + scene.codes).clip(0, 2)
    y = scene.data["a"].values + 0.5 * (c - d + group) + random.normal(size=count)
    y[0] = LONE_POINT[1]
    data = scene.data.with_column(Column.of_codes("group", group, "pqr"))
    for name, values in {"c": c, "d": d, "y": y}.items():
        data = data.with_column(Column.of_numbers(name, values))
    outcome = "y" if regression else "class"
    scene = with_outcome(replace(scene, data=data), outcome)
    return with_formula(scene, f"{outcome} ~ a + b + c + d + group")


def recipe(scene):
    """scikit-learn's fit, its predictions over the slice, and scatter."""
    from sklearn.linear_model import LinearRegression, LogisticRegression

    data, group = scene.data, scene.data["group"].values
    X = np.column_stack([*(data[name].values for name in NUMBERS), group == 1, group == 2])
    xs, ys = (np.linspace(column.min(), column.max(), 100) for column in X.T[:2])

    def classifier(axes):
        model, grid = LogisticRegression().fit(X, scene.codes), np.tile(X.mean(axis=0), (10_000, 1))
        grid[:, :2] = np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)
        axes.contourf(xs, ys, model.predict_proba(grid)[:, 1].reshape(100, 100), alpha=0.4)
        axes.scatter(X[:, 0], X[:, 1], c=scene.codes, edgecolors="k")

    def regression(axes):
        model, line = LinearRegression().fit(X, data["y"].values), np.tile(X.mean(axis=0), (100, 1))
        line[:, 0] = xs
        for indicators in np.eye(3)[:, 1:]:
            line[:, 4:] = indicators
            axes.plot(xs, model.predict(line))
        adjusted = data["y"].values - (X - X.mean(axis=0))[:, 1:4] @ model.coef_[1:4]
        axes.scatter(X[:, 0], adjusted, c=group, edgecolors="k")

    def draw(axes):
        X[0, 0] += 0.01
        axes.clear()
        (classifier if scene.model.is_classifier else regression)(axes)

    return draw


def point(mouse):
    drawn = mouse.canvas.plot.data.points
    return drag_frames(mouse, (drawn.x[0], drawn.y[0]), circle((2.5, -2.5), 1, MOVES))


def held_value(mouse):
    slider, fit = mouse.window.plane.held.controls[0].slider, mouse.window.document.result.fit
    notches = slider.maximum() * (0.5 + 0.3 * np.sin(0.37 * np.arange(1, MOVES + 1)))
    slider.setSliderDown(True)
    frames = [until_drawn(mouse.window, partial(slider.setValue, round(notch))) for notch in notches]
    slider.setSliderDown(False)
    mouse.wait_until_idle()
    assert mouse.window.document.result.fit is fit, "a held value was refitted"
    return frames


def row(mouse, count, regression):
    scene = five_features(count, regression)
    races = (race(mouse, scene, gesture, recipe(scene)) for gesture in (point, held_value))
    return scene.model.title, f"{count:,}", *(cell for each in races for cell in each.cells)


if __name__ == "__main__":
    with open_window() as mouse:
        heading = ("model", "points", "recipe, ms", "point, ms", "faster", "recipe, ms", "held, ms", "faster")
        cases = ((count, regression) for regression in (False, True) for count in (1_000, 10_000))
        print_table(heading, (row(mouse, *case) for case in cases))
