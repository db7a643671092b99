"""A kept layer against painting afresh."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from linviz.plots.layers import Layer
from linviz.plots.painter import Painter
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
