"""The choices that make an exported figure, shared by the dialog, Copy figure and `linviz fit`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from linviz.data.errors import DataError
from linviz.wording import quoted

Size = tuple[float, float]  # width and height, in inches

SIZES: dict[str, Size] = {"page": (6.4, 5.2), "slide": (10.0, 5.625), "column": (3.5, 3.2)}
SIDES = (2.0, 30.0)  # the least and the most, in inches
TEXT_SIZES = (5.0, 72.0)  # in points
MAX_TITLE = 200  # characters
_NUMBER = r"\s*(\d+[.,]?\d*|[.,]\d+)\s*"


@dataclass(frozen=True)
class FigureOptions:
    """How a figure is exported. Raises DataError if a value is out of range."""

    size: Size = SIZES["page"]
    text_size: float | None = None  # in points; None suits it to the size
    title: str = ""
    equation: bool = False
    metrics: bool = False  # R² or accuracy
    grid: bool = False
    legend: bool = True
    line: bool = True  # False leaves out the fit, even if the scene shows it
    greyscale: bool = False

    def __post_init__(self) -> None:
        if not all(SIDES[0] <= side <= SIDES[1] for side in self.size):
            raise DataError(
                f"A figure's width and height must each be from {SIDES[0]:g} to {SIDES[1]:g} inches, "
                f"not {self.size[0]:g} by {self.size[1]:g}."
            )
        if self.text_size is not None and not TEXT_SIZES[0] <= self.text_size <= TEXT_SIZES[1]:
            raise DataError(f"A figure's text must be from {TEXT_SIZES[0]:g} to {TEXT_SIZES[1]:g} points.")
        if len(self.title) > MAX_TITLE:
            raise DataError(f"A title can have {MAX_TITLE} characters, and this one has {len(self.title):,}.")

    @property
    def points(self) -> float:
        """The size of the text: the chosen one, or one that can be read where a figure of this size goes."""
        return self.text_size or max(8.0, round(2 * min(1.48 * self.size[0], 2.5 * self.size[1])) / 2)


def parse_size(text: str) -> Size:
    """Read a size such as 8x4.5, or the name of one."""
    if (name := text.strip().lower()) in SIZES:
        return SIZES[name]
    if found := re.fullmatch(f"{_NUMBER}[x×]{_NUMBER}", name):
        return float(found[1].replace(",", ".")), float(found[2].replace(",", "."))
    raise DataError(
        f"{quoted(text)} is not a size. Give the width and the height in inches, as in 8x4.5, "
        f"or one of {', '.join(SIZES)}."
    )
