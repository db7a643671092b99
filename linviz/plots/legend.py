"""A legend of lines and markers, cheap enough to paint in every frame."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats
from linviz.plots.painter import Painter
from linviz.plots.style import Style
from linviz.scene.scene import Scene
from linviz.wording import shorten

_CORNERS = ((0, 1), (1, 1), (1, 0), (0, 0))


@dataclass(frozen=True)
class LegendEntry:
    """One row of a legend: its text, and the line or marker beside it."""

    text: str
    colour: str
    dashes: Sequence[float] = ()
    shape: str | None = None  # a marker in place of a line
    hollow: bool = False

    @classmethod
    def heading(cls, column: str) -> "LegendEntry":
        """The name of the column whose classes or levels follow."""
        return cls(shorten(column, 40), colour="")


def class_entries(scene: Scene, style: Style, has_test_set: bool) -> list[LegendEntry]:
    """The legend of the points: the class column, and those of its classes that have rows in use."""
    counts = np.bincount(scene.codes[scene.partition.index] + 1, minlength=len(scene.classes) + 1)[1:]
    styles = [class_style for class_style, count in zip(scene.class_styles, counts, strict=True) if count]
    entries = []
    if len(styles) > 1:
        entries.append(LegendEntry.heading(scene.class_column or "most trials"))
        entries += [LegendEntry(shorten(s.name, 40), style.solid(s.colour), shape=s.shape) for s in styles]
    if has_test_set:
        entries.append(LegendEntry("test set", style.muted, shape="o", hollow=True))
    return entries


def paint_legend(
    painter: Painter,
    entries: Sequence[LegendEntry],
    corner: tuple[float, float] = (0, 1),
    scale: float = 0.95,
    avoid: Floats | None = None,
) -> None:
    """Paint a legend in a `corner` of the axes: (0, 1) is the upper left, and (1, 0) the lower right.

    It takes another corner if that covers fewer of the pixels in `avoid`.
    """
    if not entries:
        return
    em, style = painter.em * scale, painter.style
    sample = em * (1.0 if all(entry.shape or not entry.colour for entry in entries) else 2.4)
    texts = [shorten(entry.text, max(8, int((painter.box.width - sample) / em * 1.7))) for entry in entries]
    widths, heights = zip(*(painter.text_size(text, scale) for text in texts), strict=True)
    size = np.array([sample + max(widths) + 1.5 * em, sum(heights) + 0.6 * em])
    places = painter.box.p0 + em / 2 + (painter.box.size - size - em) * np.array([corner, *_CORNERS])
    offsets = (np.zeros((0, 2)) if avoid is None else avoid) - places[:, None]
    left, bottom = places[((offsets > -em) & (offsets < size + em)).all(axis=2).sum(axis=1).argmin()]
    painter.fill(np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size + (left, bottom), style.background, 0.82)
    for place, (entry, text) in enumerate(zip(entries, texts, strict=True)):
        x, y = left + em / 2, bottom + size[1] - 0.3 * em - (place + 0.5) * heights[0]
        if not entry.colour:
            painter.text((x, y), text, style.muted, scale=scale)
            continue
        if entry.shape is None:
            painter.line(np.array([(x, y), (x + sample, y)]), entry.colour, 1.8, entry.dashes)
        else:
            face, edge = (None, entry.colour) if entry.hollow else (entry.colour, None)
            painter.markers(np.array([(x + sample / 2, y)]), entry.shape, 7.5, face, edge, 1.2)
        painter.text((x + sample + em / 2, y), text, scale=scale)
