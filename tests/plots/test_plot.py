import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from linviz.plots.plot import BARE, Plot
from linviz.plots.style import Style


class Blank(Plot):
    def frame_for(self, data):
        return BARE


def test_a_frame_wipes_the_last_one_up_to_the_edges():
    canvas = FigureCanvasAgg(Figure((2.01, 2.01), dpi=100))  # 200.99999999999997 pixels
    plot = Blank(canvas.figure, Style())
    plot.lay_out()
    plot.draw_frame()
    pixels = np.asarray(canvas.buffer_rgba())
    clean = pixels.copy()
    pixels[:] = 0
    plot.draw_frame()
    assert np.array_equal(canvas.buffer_rgba(), clean)
