"""Figures for files and the clipboard. Each is a fresh Figure, painted by the code that paints the screen."""

import io
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure, SubFigure
from matplotlib.image import imsave

from linviz.analysis.cloud import Cloud
from linviz.analysis.comparison import Comparison
from linviz.analysis.figure_text import equation_lines, footnotes, metrics_line
from linviz.analysis.result import Result
from linviz.analysis.summary import Summary, summarise
from linviz.data.errors import DataError
from linviz.plots.figure_options import FigureOptions
from linviz.plots.page import FigurePage, TextBlock
from linviz.plots.painter import MARKER_BATCH
from linviz.plots.plane import PlanePlot
from linviz.plots.plane_state import PlaneState
from linviz.plots.plot import Plot
from linviz.plots.scatter import MAX_MARKERS
from linviz.plots.style import Style
from linviz.plots.views import plot_of
from linviz.plots.views.view_plot import ViewState
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.atomic import atomic_write
from linviz.scene.display import COLOURS

FORMATS = ("png", "svg", "pdf")
DPI = 200
_DRAFT_DPI = 40
_SMALLEST_TEXT = 3.0  # points
_DEFAULTS = FigureOptions()

matplotlib.rcParams["pdf.fonttype"] = 42  # TrueType; publishers refuse Type 3
# It reports each table that it leaves out of an embedded font.
logging.getLogger("fontTools").setLevel(logging.ERROR)


def file_format(path: Path) -> str:
    """Return the format that a file's name asks for, or raise DataError."""
    suffix = path.suffix.lower().lstrip(".")
    if suffix not in FORMATS:
        raise DataError(f"“{path.name}” must end in .png, .svg or .pdf, which says what to write.")
    return suffix


@dataclass(frozen=True)
class Drawing:
    """A figure that is laid out and ready to be saved."""

    figure: Figure
    text_size: float  # less than was asked for, if that left no room for the plot
    axis_names: tuple[str, ...]  # before any label takes their place

    def render(self, file_format: str = "png", dpi: float = DPI) -> Callable[[], bytes]:
        """Draw the figure, and return a function that gives the contents of its file.

        That function only compresses pixels and embeds fonts, so any thread may call it.
        """
        stream = io.BytesIO()
        finish: Callable[[], object] = stream.flush
        if file_format == "png":
            self.figure.set_dpi(dpi)
            width, height = self.figure.canvas.get_width_height()
            self.figure.savefig(raw := io.BytesIO(), format="rgba", dpi=dpi)
            pixels = np.frombuffer(raw.getbuffer(), np.uint8).reshape(height, width, 4)
            finish = partial(imsave, stream, pixels, format="png", dpi=dpi)
        elif file_format == "pdf":
            from matplotlib.backends.backend_pdf import PdfPages

            pages = PdfPages(stream)
            pages.savefig(self.figure, dpi=dpi)
            finish = pages.close
        else:
            self.figure.savefig(stream, format=file_format, dpi=dpi)

        def contents() -> bytes:
            finish()
            return stream.getvalue()

        return contents

    def image(self, file_format: str = "png", dpi: float = DPI) -> bytes:
        """Return the contents of a file."""
        return self.render(file_format, dpi)()


@dataclass(frozen=True, eq=False)
class FigureExport:
    """The data of a figure to export. Any thread may make one, but only one thread may draw."""

    plot: type[Plot[Any]]
    data: object
    result: Result
    summary: Summary
    options: FigureOptions  # any but `line` can be replaced without computing the data again

    @classmethod
    def of(
        cls,
        result: Result,
        view: str = "plane",
        on_progress: ProgressCallback = ignore_progress,
        *,
        options: FigureOptions = _DEFAULTS,
    ) -> Self:
        """Compute the data of "plane" or of a view. One that does not apply gives a picture that says why."""
        if not options.line:
            result = replace(result, scene=result.scene.with_display(line=False))
        result = result.visible
        if view == "plane":
            others, cloud = Comparison().others(result, on_progress), _cloud(result, on_progress)
            state = PlaneState(result.scene, result, others, standalone=True, cloud=cloud)
            _ = state.limits, state.points  # slow for a large table, so not left to the thread that draws
            return cls(PlanePlot, state, result, summarise(result), options)
        plot = plot_of(view)
        data = ViewState(plot.calculator().complete(result, on_progress), standalone=True)
        return cls(plot, data, result, summarise(result), options)

    def draw(self, on_progress: ProgressCallback = ignore_progress) -> Drawing:
        """Lay the figure out, with text as large as was asked for and as leaves room for the plot.

        `on_progress` hears how many of the points `Drawing.render` has drawn.
        """
        options, points = self.options, self.options.points
        draft = self._plot_on(
            Figure(options.size, _DRAFT_DPI), self._style(min(points, 3 * min(options.size)))
        )
        width, height = draft.figure.bbox.size
        draft.paint_on(RendererAgg(int(width), int(height), _DRAFT_DPI))  # to learn what its legend holds
        entries = list(dict.fromkeys(draft.page_legend or ())) if options.legend else []
        named = [*draft.named_columns(), *(entry.text for entry in entries if not entry.colour)]
        notes = " ".join([*draft.captions(), *footnotes(self.result, named)])
        figure, above = Figure(options.size, DPI), self._heading()
        while True:
            style = self._style(points)
            page = FigurePage(
                figure, style, above, entries, [TextBlock(notes, 0.85, muted=True)] if notes else []
            )
            if page.has_room or points <= _SMALLEST_TEXT:
                break
            points = max(_SMALLEST_TEXT, round(0.92 * points, 1))
        plot = self._plot_on(page.add_to_figure(), style)
        plot.on_markers = _marker_progress(on_progress, min(len(self.result.scene.data), MAX_MARKERS))
        return Drawing(figure, points, plot.axis_names)

    def _heading(self) -> list[TextBlock]:
        options, summary = self.options, self.summary
        lines = equation_lines(summary) if options.equation else []
        metrics = metrics_line(summary) if options.metrics else ""
        most = 4 if len(lines) <= 2 else 2 if len(lines) <= 4 else 1
        if lines and summary.fallback_penalty:
            lines.append(summary.fallback_penalty)
        paragraphs = [TextBlock(options.title, 1.3), *(TextBlock(line, most_lines=most) for line in lines)]
        return [paragraph for paragraph in (*paragraphs, TextBlock(metrics)) if paragraph.text.strip()]

    def _style(self, points: float) -> Style:
        classes = [class_style.colour for class_style in self.result.scene.class_styles]
        return Style(
            text_size=points,
            weight=min((points / Style.text_size) ** 0.75, min(self.options.size) / 4.2),
            grid=self.options.grid,
            palette=tuple(dict.fromkeys([*classes, *COLOURS])) if self.options.greyscale else (),
        )

    def _plot_on(self, figure: Figure | SubFigure, style: Style) -> Plot[Any]:
        plot = self.plot(figure, style)  # type: ignore[arg-type]  # a SubFigure has all that a plot uses
        plot.page_legend = []
        plot.show(self.data)
        return plot

    def png(self) -> bytes:
        return self.draw().image()

    def save(self, path: Path) -> None:
        image = self.draw().image(file_format(path))
        with atomic_write(path) as stream:
            stream.write(image)


def _marker_progress(on_progress: ProgressCallback, total: int) -> Callable[[int], None]:
    """Turn the sizes of batches of markers into progress, reported about once for each full batch."""
    drawn = reported = 0

    def count(markers: int) -> None:
        nonlocal drawn, reported
        drawn += markers
        if drawn - reported >= MARKER_BATCH:
            reported = drawn
            on_progress(drawn / max(total, drawn))

    return count


def _cloud(result: Result, on_progress: ProgressCallback) -> Cloud | None:
    """The lines that the Resample view puts on the plane, if it is open."""
    if result.scene.display.view != "resample":
        return None
    view_data = plot_of("resample").calculator().complete(result, on_progress)
    return None if isinstance(view_data, str) else view_data.cloud


def export_gif(result: Result, path: Path, on_progress: ProgressCallback = ignore_progress) -> None:
    """Write the fit's training as an animated GIF. Raises DataError if it has no steps."""
    from linviz.plots.views.animation import write_gif  # with the Training view, which few runs need

    with atomic_write(path) as stream:
        write_gif(result, stream, on_progress)
