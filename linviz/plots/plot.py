"""What every plot has: axes that seldom change, and a live picture over them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FixedFormatter, FixedLocator, MaxNLocator, ScalarFormatter

from linviz.analysis.numbers import MINUS, to_superscript
from linviz.plots.greyscale import GreyscalePainter
from linviz.plots.labels import paint_labels
from linviz.plots.legend import LegendEntry
from linviz.plots.painter import Painter, segments
from linviz.plots.style import Style, blend, font_for
from linviz.plots.text import elided, printable, text_width
from linviz.scene.display import Display, Limits, Span
from linviz.wording import shorten

T = TypeVar("T")
Ticks = tuple[tuple[float, str], ...]


@dataclass(frozen=True)
class AxesSpec:
    """Everything about the axes. Drawing them is slow, so it happens only when this changes."""

    limits: Limits
    x_name: str = ""
    y_name: str = ""
    x_ticks: Ticks | None = None  # None: round numbers
    y_ticks: Ticks | None = None
    visible: bool = True
    square: bool = False  # as high as they are wide


BARE = AxesSpec(Limits((0.0, 1.0), (0.0, 1.0)), visible=False)


class _PowerOfTenFormatter(ScalarFormatter):
    """Writes the factor at the end of an axis as ×10⁵ and not as 1e5, without matplotlib's slow mathtext."""

    def get_offset(self) -> str:
        def power(match: re.Match[str]) -> str:
            return "×10" + to_superscript(int(match[1].replace(MINUS, "-")))

        return re.sub(rf"(?:^1)?e({MINUS}?\d+)", power, super().get_offset())


class Live(Artist):
    """Gives the live picture its place among the artists of an export."""

    zorder = 3

    def __init__(self, paint: Callable[[RendererBase], None]) -> None:
        super().__init__()
        self._paint = paint
        self.set_animated(True)

    def draw(self, renderer: RendererBase) -> None:
        self._paint(renderer)


def painter_for(renderer: RendererBase, axes: Axes, style: Style) -> Painter:
    """Return a painter in colour or in black and white, as the style has it."""
    return (GreyscalePainter if style.greyscale else Painter)(renderer, axes, style)


class Plot(Generic[T]):
    """The base class of the plots. A subclass says what its axes are and how to paint its data."""

    margins = (5.6, 3.7, 1.2, 1.5)  # left, bottom, right and top, in ems
    fits_ticks = False  # whether the axes make way for wide tick labels on screen, as they do in an export

    def __init__(self, figure: Figure, style: Style) -> None:
        if figure.axes:
            figure.delaxes(figure.axes[0])
        self.figure, self.style = figure, style
        self.data: T | None = None
        self.frame = BARE
        self.page_legend: list[LegendEntry] | None = None  # an export sets it, and paints the legend itself
        self.on_markers: Callable[[int], None] | None = None  # an export sets it, to report its progress
        self._background: object = None
        self._laid_out: object = None
        figure.set_facecolor(style.background)
        self.axes = figure.add_axes((0, 0, 1, 1))
        self.axes.patch.set_visible(False)
        self.axes.set_title("", y=1)  # a given height spares a layout pass in every draw
        self.axes.spines[["top", "right"]].set_visible(False)
        for side in ("left", "bottom"):
            self.axes.spines[side].set(
                color=style.faint, linewidth=0.8 * style.weight, position=("outward", 0.4)
            )
        self.axes.tick_params(
            color=style.faint,
            labelcolor=style.muted,
            labelsize=style.text_size,
            length=0.32 * style.text_size,
            pad=0.37 * style.text_size,
        )
        self.axes.add_artist(Live(self.paint_on))

    def frame_for(self, data: T) -> AxesSpec:
        raise NotImplementedError

    def paint(self, painter: Painter, data: T) -> None:
        raise NotImplementedError

    def display_of(self, data: T) -> Display | None:
        """Return the display choices of the scene that the data is of."""
        return None

    def named_columns(self) -> tuple[str, ...]:
        """Return the columns that the axes name."""
        return ()

    def captions(self) -> list[str]:
        """Return the sentences that an export needs in place of the controls and captions of the window."""
        return []

    @property
    def on_page(self) -> bool:
        """Whether this is part of an exported figure, whose page has the legend and the captions."""
        return self.page_legend is not None

    @property
    def axis_names(self) -> tuple[str, ...]:
        """The names that the axes have unless the user gives them labels."""
        return tuple(filter(None, (self.frame.x_name, self.frame.y_name)))

    def axis_label(self, name: str) -> str:
        """Return the user's label for the axis of this name, or else the name."""
        display = None if self.data is None else self.display_of(self.data)
        return name if display is None else display.axis_label(name)

    def show(self, data: T) -> None:
        self.data = data
        self.lay_out()

    def draw_frame(self) -> None:
        """Paint one frame on a figure with an Agg canvas. The axes are drawn only if they have changed."""
        canvas: Any = self.figure.canvas
        if self._background is None:
            FigureCanvasAgg.draw(canvas)
            # The figure's own box can be 200.99999 pixels wide, and would then lose its last column.
            self._background = canvas.copy_from_bbox(canvas.get_renderer().bbox)
        else:
            canvas.restore_region(self._background)
        self.paint_on(canvas.get_renderer())

    def forget_axes(self) -> None:
        self._background = None

    def paint_on(self, renderer: RendererBase) -> None:
        if self.data is not None:
            with np.errstate(all="ignore"):  # far from the data a curve may overflow; it is then not drawn
                painter = painter_for(renderer, self.axes, self.style)
                painter.page_legend, painter.on_markers = self.page_legend, self.on_markers
                self.paint_grid(painter)
                self.paint(painter, self.data)
                paint_labels(painter)

    def paint_grid(self, painter: Painter) -> None:
        """Paint a line at each tick, if the style has a grid. Call it again after covering the axes."""
        if self.style.grid and self.frame.visible:
            xs, ys, limits = self.axes.get_xticks(), self.axes.get_yticks(), self.frame.limits
            upright = segments(*(painter.at(xs, y) for y in limits.y))
            level = segments(*(painter.at(x, ys) for x in limits.x))
            colour = blend(self.style.background, self.style.faint, 0.65)
            painter.line(np.vstack([upright, level]), colour, 0.5, backdrop=True)

    @property
    def em(self) -> float:
        return float(self.style.text_size * self.figure.dpi / 72)

    @property
    def size(self) -> tuple[int, int]:
        """The width and the height of the axes, in pixels."""
        return self._box(visible=True)[2:]

    @property
    def tick_counts(self) -> tuple[int, int]:
        """About how many ticks have room along the x axis and the y axis."""
        width, height = self.size
        return max(3, min(8, int(width / self.em / 6))), max(4, min(8, int(height / self.em / 3.5)))

    def _box(self, visible: bool) -> tuple[int, int, int, int]:
        margins = (*self.margins[:3], 1.0) if self.on_page else self.margins
        left, bottom, right, top = (round((m if visible else 0.4) * self.em) for m in margins)
        width, height = map(int, self.figure.bbox.size)
        return left, bottom, max(8, width - left - right), max(8, height - bottom - top)

    def lay_out(self) -> None:
        """Bring the axes in line with the data and the figure's size."""
        frame = self.frame = BARE if self.data is None else self.frame_for(self.data)
        wide, high = np.maximum(self.figure.bbox.size, 1)
        x_name, y_name = self.axis_label(frame.x_name), self.axis_label(frame.y_name)
        if self._laid_out == (layout := (frame, x_name, y_name, wide, high, self.em)):
            return
        self._laid_out, self._background = layout, None
        left, bottom, width, height = self._box(frame.visible)
        if frame.square:
            side = min(width, height)
            left, bottom, width, height = (
                left + (width - side) // 2,
                bottom + (height - side) // 2,
                side,
                side,
            )
        # A second line of ticks would run into the label, but for the last, where a date has its year.
        lift = round(1.2 * self.em) if any("\n" in label for _, label in (frame.x_ticks or ())[:-1]) else 0
        bottom, height = bottom + lift, max(8, height - lift)
        self.axes.set(xlim=frame.limits.x, ylim=frame.limits.y)
        self.axes.axison = frame.visible
        self._style_axis(self.axes.xaxis, x_name, frame.x_ticks, width / self.em, self.tick_counts[0])
        self._style_axis(self.axes.yaxis, y_name, frame.y_ticks, height / self.em, self.tick_counts[1])
        more_left = more_right = 0
        if frame.visible and (self.on_page or self.fits_ticks):
            more_left, more_right = self._tick_overhang(width, wide - left - width)
            narrower = max(8, width - more_left - more_right)
            width, height = narrower, max(8, round(height * narrower / width))  # equal scales stay equal
        self.axes.set_position(((left + more_left) / wide, bottom / high, width / wide, height / high))
        self.axes.xaxis.set_label_coords(0.5, -((self.margins[1] - 1.6) * self.em + lift) / height)
        self.axes.yaxis.set_label_coords(-((self.margins[0] - 1.4) * self.em + more_left) / width, 0.5)

    def _tick_overhang(self, width: int, right_margin: float) -> tuple[int, int]:
        """Return the pixels that wide tick labels need beyond the left and the right margin."""

        def widths(axis: Axis, span: Span) -> list[tuple[float, float]]:
            places, size = list(axis.get_majorticklocs()), self.style.text_size
            return [
                (place, max(text_width(line, size, self.figure.dpi) for line in label.split("\n")))
                for place, label in zip(places, axis.get_major_formatter().format_ticks(places), strict=True)
                if span[0] <= place <= span[1]
            ]

        limits = self.frame.limits
        room = (self.margins[0] - 2.3) * self.em  # between the axis's label and its ticks
        left = [wide - room for _, wide in widths(self.axes.yaxis, limits.y)]
        right = [
            wide / 2 + 2 - right_margin - (limits.x[1] - place) / limits.size[0] * width
            for place, wide in widths(self.axes.xaxis, limits.x)
        ]
        return round(max([0, *left])), round(max([0, *right]))

    def _style_axis(self, axis: Axis, name: str, ticks: Ticks | None, length: float, count: int) -> None:
        """Give an axis of `length` ems its label and ticks."""
        name = elided(shorten(printable(name), 200), max(5.0, length / 1.05))
        font = font_for(name, self.style.text_size * 1.05)
        axis.set_label_text(name, color=self.style.foreground, fontproperties=font, parse_math=False)
        axis.get_offset_text().set(color=self.style.muted, size=self.style.text_size * 0.9)
        if ticks is None:
            formatter = _PowerOfTenFormatter()
            formatter.set_powerlimits((-3, 5))
            axis.set_major_locator(MaxNLocator(count, steps=[1, 2, 5, 10], min_n_ticks=min(count, 4)))
            axis.set_major_formatter(formatter)
        else:
            letters = "".join(label for _, label in ticks)
            if not letters.isascii():  # a category's levels may be in any script
                axis.set_tick_params(labelfontfamily=font_for(letters, 1).get_family())
            axis.set_major_locator(FixedLocator([place for place, _ in ticks]))
            axis.set_major_formatter(FixedFormatter([label.replace("$", r"\$") for _, label in ticks]))
