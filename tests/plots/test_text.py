"""Text that is put together from kept parts, against the same text set as a whole."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg

from linviz.plots.text import set_text, text_image


@pytest.mark.parametrize(
    "text", ["LDA · 14 errors", "−0.117 TN", "x1 = 2011-11-04", "AVATAR", "שלום 12 עולם"]
)
@pytest.mark.parametrize(("size", "dpi"), [(9.5, 96), (13, 144)])
def test_a_line_with_numbers_looks_as_if_it_were_set_whole(text, size, dpi):
    image = text_image(text, size, "#203040", dpi)
    renderer = RendererAgg(image.shape[1], image.shape[0], dpi)
    set_text(renderer, 0, 0, text, size, "#203040", dpi)
    whole = np.asarray(renderer.buffer_rgba())[::-1, :, 3].astype(int)
    assert np.abs(image[..., 3] - whole).sum() < 0.1 * whole.sum()
    assert (image[..., :3] == (0x20, 0x30, 0x40)).all()
