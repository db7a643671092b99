import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from linviz.plots.painter import Painter
from linviz.plots.plot import BARE, AxesSpec, Plot
from linviz.plots.style import Style
from linviz.scene.display import Limits


class Blank(Plot):
    def frame_for(self, data):
        return BARE

    def paint(self, painter, data):
        pass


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


@pytest.mark.parametrize(
    ("span", "factor"),
    [((0, 7e5), "×10⁵"), ((0, 3e-6), "×10⁻⁶"), ((1.7e9, 1.7e9 + 9), "+1.7×10⁹"), ((0, 9), "")],
)
def test_an_axis_writes_its_factor_as_a_power_of_ten(span, factor):
    plot = Blank(FigureCanvasAgg(Figure()).figure, Style())
    plot.frame_for = lambda limits: AxesSpec(limits, "x", "y")
    plot.show(Limits(span, (0, 1)))
    plot.draw_frame()
    assert plot.axes.xaxis.get_offset_text().get_text() == factor


def test_an_opaque_picture_covers_axes_whose_edges_lie_between_pixels():
    canvas = FigureCanvasAgg(Figure((1, 1), dpi=100))
    axes = canvas.figure.add_axes((0.105, 0.105, 0.51, 0.51))
    painter = Painter(canvas.get_renderer(), axes, Style())
    painter.cover(np.full(painter.image_shape(), 0xFF0000FF, dtype=np.uint32), opaque=True)
    assert np.count_nonzero(np.asarray(canvas.buffer_rgba()).view(np.uint32) == 0xFF0000FF) == 51 * 51
