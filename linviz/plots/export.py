"""Figures for files and the clipboard. Each is a fresh Figure, painted by the code that paints the screen."""

import io
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from matplotlib.figure import Figure

from linviz.analysis.comparison import Comparison
from linviz.analysis.result import Result
from linviz.data.errors import DataError
from linviz.plots.plane import PlanePlot
from linviz.plots.plane_state import PlaneState
from linviz.plots.plot import Plot
from linviz.plots.style import Style
from linviz.plots.views import plot_of
from linviz.plots.views.view_plot import ViewState
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.atomic import atomic_write

FORMATS = ("png", "svg", "pdf")
SIZE = (6.4, 5.2)  # inches
DPI = 200


@dataclass(frozen=True, eq=False)
class FigureExport:
    """The data of a figure to export. Any thread may make one, but only one thread may draw."""

    plot: type[Plot[Any]]
    data: object

    @classmethod
    def of(cls, result: Result, view: str = "plane", on_progress: ProgressCallback = ignore_progress) -> Self:
        """Compute the data of "plane" or of a view. One that does not apply gives a picture that says why."""
        result = result.visible
        if view == "plane":
            others = Comparison().others(result, on_progress)
            return cls(PlanePlot, PlaneState(result.scene, result, others, standalone=True))
        plot = plot_of(view)
        return cls(plot, ViewState(plot.calculator().complete(result, on_progress), standalone=True))

    def figure(self, size: tuple[float, float] = SIZE) -> Figure:
        figure = Figure(figsize=size, dpi=DPI)
        self.plot(figure, Style()).show(self.data)
        return figure

    def png(self, size: tuple[float, float] = SIZE) -> bytes:
        stream = io.BytesIO()
        self.figure(size).savefig(stream, format="png", dpi=DPI)
        return stream.getvalue()

    def save(self, path: Path) -> None:
        file_format = path.suffix.lower().lstrip(".")
        if file_format not in FORMATS:
            raise DataError(f"“{path.name}” must end in .png, .svg or .pdf, which says what to write.")
        with atomic_write(path) as stream:
            self.figure().savefig(stream, format=file_format, dpi=DPI)


def export_gif(result: Result, path: Path, on_progress: ProgressCallback = ignore_progress) -> None:
    """Write the fit's training as an animated GIF. Raises DataError if it has no steps."""
    from linviz.plots.views.animation import write_gif  # with the Training view, which few runs need

    with atomic_write(path) as stream:
        write_gif(result, stream, on_progress)
