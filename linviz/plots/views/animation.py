"""A training run as an animated GIF: the plane beside the loss curve."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from linviz.analysis.adjustment import with_view_limits
from linviz.analysis.comparison import Comparison
from linviz.analysis.result import Result
from linviz.analysis.views.calculator import NotApplicable
from linviz.analysis.views.training import at_record, training_path
from linviz.arrays import Array, Ints
from linviz.data.errors import DataError
from linviz.plots.plane import PlanePlot
from linviz.plots.plane_state import PlaneState
from linviz.plots.plot import Plot
from linviz.plots.style import Style
from linviz.plots.views.training import TrainingPlot
from linviz.plots.views.view_plot import ViewState
from linviz.progress import ProgressCallback

MAX_FRAMES = 60
_DPI = 100
_SIZES = (5.2, 4.4), (3.8, 4.4)  # inches
_DURATION, _SLOWEST_FRAME, _LAST_FRAME = 6000, 500, 2000  # milliseconds


def frame_records(count: int) -> Ints:
    """Choose which of `count` records to show: mostly early ones, where most of the change is."""
    if count <= MAX_FRAMES:
        return np.arange(count)
    spare = (count - MAX_FRAMES) * np.linspace(0, 1, MAX_FRAMES) ** 3
    return np.arange(MAX_FRAMES) + spare.round().astype(np.intp)


def _frame_drawer(plot_type: type[Plot[Any]], size: tuple[float, float]) -> Callable[[object], Array]:
    canvas = FigureCanvasAgg(Figure(figsize=size, dpi=_DPI))
    plot = plot_type(canvas.figure, Style())

    def draw(data: object) -> Array:
        plot.show(data)
        plot.draw_frame()
        return np.asarray(canvas.buffer_rgba())[..., :3]

    return draw


def _frames(
    result: Result, records: list[int | None], on_progress: ProgressCallback
) -> Iterator[Image.Image]:
    scene, others = with_view_limits(result.scene, result), Comparison().others(result, on_progress)
    main, side = _frame_drawer(PlanePlot, _SIZES[0]), _frame_drawer(TrainingPlot, _SIZES[1])
    training = TrainingPlot.calculator()
    for done, record in enumerate(records):
        on_progress(done / len(records))
        now = at_record(result, record)
        left = main(PlaneState(scene, now, others, standalone=True))
        picture = Image.fromarray(np.hstack([left, side(ViewState(training.run(now), standalone=True))]))
        yield picture.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def write_gif(result: Result, stream: BinaryIO, on_progress: ProgressCallback) -> None:
    """Draw the frames of a training run, and write them to `stream` as a GIF."""
    try:
        count = len(training_path(result).steps)
    except NotApplicable as reason:
        raise DataError(str(reason)) from None
    records: list[int | None] = [*frame_records(count).tolist()[:-1], None]
    pause = min(_SLOWEST_FRAME, _DURATION // len(records))
    first, *rest = _frames(result, records, on_progress)
    first.save(
        stream, "GIF", save_all=True, append_images=rest, duration=[pause] * len(rest) + [_LAST_FRAME], loop=0
    )
