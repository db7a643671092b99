"""Figures for files and the clipboard. Each is a fresh Figure, painted by the code that paints the screen."""

from pathlib import Path
from typing import BinaryIO

from matplotlib.figure import Figure

from linviz.analysis.comparison import Comparison
from linviz.analysis.result import Result
from linviz.data.errors import DataError
from linviz.plots.plane import PlanePlot
from linviz.plots.plane_state import PlaneState
from linviz.plots.style import Style
from linviz.plots.views import plot_of
from linviz.plots.views.view_plot import ViewState
from linviz.progress import Watch, unwatched
from linviz.scene.atomic import replacing

FORMATS = ("png", "svg", "pdf")
SIZE = (6.4, 5.2)  # inches
DPI = 200


def figure_of(result: Result, view: str = "plane", size: tuple[float, float] = SIZE) -> Figure:
    """`view` is "plane" or a view with a plot. One that does not apply gives a figure that says why."""
    figure = Figure(figsize=size, dpi=DPI)
    if view == "plane" and result.scene.fits_plane:
        state = PlaneState(result.scene, result, Comparison().others(result), standalone=True)
        PlanePlot(figure, Style()).show(state)
    else:
        plot = plot_of("scores" if view == "plane" else view)(figure, Style())
        plot.show(ViewState(plot.study().complete(result), standalone=True))
    return figure


def write_figure(figure: Figure, stream: BinaryIO, file_format: str) -> None:
    figure.savefig(stream, format=file_format, dpi=figure.dpi)


def format_of(path: Path) -> str:
    file_format = path.suffix.lower().lstrip(".")
    if file_format not in FORMATS:
        raise DataError(f"“{path.name}” must end in .png, .svg or .pdf, which says what to write.")
    return file_format


def export_figure(result: Result, path: Path, view: str = "plane") -> None:
    file_format, figure = format_of(path), figure_of(result, view)
    with replacing(path) as stream:
        write_figure(figure, stream, file_format)


def export_gif(result: Result, path: Path, watch: Watch = unwatched) -> None:
    """The fit's training as an animation. Raises DataError if it has no steps."""
    from linviz.plots.views.animation import write_gif  # with the Training view, which few runs need

    with replacing(path) as stream:
        write_gif(result, stream, watch)
