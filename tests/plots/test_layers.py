"""A kept layer against painting afresh."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from linviz.plots.layers import Layer
from linviz.plots.legend import LegendEntry, paint_legend
from linviz.plots.painter import Painter
from linviz.plots.scatter import NO_ROWS, Points, ScatterLayer
from linviz.plots.style import Style


def paint(painter):
    x, y = np.random.default_rng(0).uniform(size=(2, 300))
    painter.markers(painter.at(x, y), "o", 9, "#0b5fa5", "#ffffff", alpha=0.75)
    painter.line(painter.at(x[:9], y[:9]), "#e08214", 3)


def frame(draw):
    canvas = FigureCanvasAgg(Figure((3.01, 2.37), facecolor="#40c0f0"))
    axes = canvas.figure.add_subplot()
    canvas.draw()
    draw(Painter(canvas.get_renderer(), axes, Style()))
    return np.asarray(canvas.buffer_rgba()).astype(int)


def test_a_layer_looks_like_what_was_painted_on_it():
    direct, pasted = frame(paint), frame(lambda painter: Layer(painter, paint).paste(painter))
    assert np.abs(direct - frame(lambda painter: None)).max() > 100
    assert np.abs(direct - pasted).max() <= 4


def after_frames(*frames, rising=True):
    """The last of several frames of one gesture, and how many markers were drawn for it."""
    layer = ScatterLayer()
    for points in frames:
        counts = []

        def draw(painter, points=points, counts=counts):
            painter.on_markers = counts.append
            if rising:
                layer.paint_rising(painter, points)
            else:
                layer.paint(painter, points, NO_ROWS, in_gesture=True, keep=True)

        picture = frame(draw)
    return picture, sum(counts)


def lattice():
    """Points that do not overlap and reach past the axes, with one gap."""
    x, y = (axis.ravel() for axis in np.meshgrid(np.arange(0, 1.1, 0.1), np.arange(-0.513, 1.5, 0.1)))
    y[100] = np.nan
    return Points(x, y, np.full(len(x), -1), ())


@pytest.mark.parametrize("pixels", [37, -52, 0])
def test_points_that_rise_as_one_are_moved_and_not_drawn_again(pixels):
    start, pixel = lattice(), 1 / (237 * 0.77)  # the axes take that share of the figure's height
    end = replace(start, y=start.y + pixels * pixel)
    moved, redrawn = after_frames(start, replace(start, y=start.y + 0.1), end)
    fresh, drawn = after_frames(end)
    assert np.abs(moved - fresh).max() <= 4
    assert redrawn < drawn / 2


@pytest.mark.parametrize("change", ["tilt", "gap", "sideways"])
def test_points_that_move_in_any_other_way_are_drawn_afresh(change):
    start = lattice()
    end = {
        "tilt": replace(start, y=start.y + 0.02 * start.x),
        "gap": replace(start, y=np.where(np.arange(len(start)) == 104, np.nan, start.y + 0.1)),
        "sideways": replace(start, x=start.x + 0.03),
    }[change]
    assert (after_frames(start, start, end)[0] == after_frames(end)[0]).all()


def test_a_few_points_are_kept_while_a_gesture_leaves_them_alone():
    start = lattice()
    fewer = start.take(slice(110, None))
    (kept, redrawn), (fresh, drawn) = (after_frames(*[start] * count, rising=False) for count in (3, 1))
    assert np.abs(kept - fresh).max() <= 4
    assert redrawn == 0 < drawn
    erased = after_frames(start, start, fewer, rising=False)[0]
    assert (erased == after_frames(fewer, rising=False)[0]).all()


@pytest.mark.parametrize("last_text", ["setosa", "virginica"])
def test_a_legend_that_stays_in_place_looks_as_if_painted_afresh(last_text):
    places = []

    def legend(text, ground, kept=None):
        def draw(painter):
            painter.fill(painter.at([0, 1, 1, 0], [0, 0, 1, 1]), ground)
            places.append(paint_legend(painter, [LegendEntry(text, "#0b5fa5", shape="o")], kept=kept))

        return frame(draw)

    legend("setosa", "#ff0000")
    assert places[0].picture is not None
    assert (legend(last_text, "#00ff00", places[0]) == legend(last_text, "#00ff00")).all()
