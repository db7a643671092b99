"""A page of mathematics. Its LaTeX never holds a number, so each formula is typeset only once."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from linviz.analysis.numbers import MINUS, number
from linviz.arrays import Floats

DIGITS = 5
_MAX_ROWS, _MAX_COLUMNS = 6, 6
_ROUNDING = 1e-13


@dataclass(frozen=True)
class Heading:
    """A heading on the page."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """A paragraph of plain text."""

    text: str


@dataclass(frozen=True)
class Numbers:
    """Numbers, and the signs between them, as plain text."""

    text: str


@dataclass(frozen=True)
class Matrix:
    """A matrix whose entries are formatted already."""

    rows: tuple[tuple[str, ...], ...]


# LaTeX is a plain str. A line may break before each piece of LaTeX, and before figures that follow figures.
Line = tuple[str | Numbers | Matrix, ...]
Block = Heading | Paragraph | Line


def format_number(value: float) -> str:
    """Format a number with enough digits to check by hand, and no trailing zeros."""
    rounded = float(f"{value:.{DIGITS}g}")
    if abs(rounded - value) <= 1e-12 * abs(value) and (not value or 1e-4 <= abs(value) < 1e5):
        return f"{rounded + 0.0:g}".replace("-", MINUS)
    return number(value, DIGITS)


def without_noise(values: ArrayLike, sizes: ArrayLike, share: float = _ROUNDING) -> Floats:
    """Put 0 for each value that is a mere `share` of the size of the terms that were summed to give it."""
    return np.where(np.abs(values) < share * np.asarray(sizes), 0.0, values)


def product(left: ArrayLike, right: ArrayLike) -> Floats:
    """Return a matrix product, with 0 where its terms cancel but for rounding."""
    return without_noise(np.matmul(left, right), np.abs(left) @ np.abs(right))


def scalar(value: ArrayLike) -> Numbers:
    """Format a number as a piece of a line."""
    return Numbers(format_number(float(np.asarray(value))))


def matrix(values: ArrayLike) -> Matrix:
    """Format an array as a Matrix. A vector is a column, and the middle of a large matrix is left out."""
    table = np.asarray(values, dtype=np.float64)
    table = table.reshape(len(table), -1)

    def kept(count: int, most: int) -> list[int | None]:
        return [*range(count)] if count <= most else [*range(most - 3), None, count - 1]

    def cell(row: int | None, column: int | None) -> str:
        if row is None:
            return "⋱" if column is None else "⋮"
        return "⋯" if column is None else format_number(float(table[row, column]))

    columns = kept(table.shape[1], _MAX_COLUMNS)
    return Matrix(tuple(tuple(cell(row, c) for c in columns) for row in kept(len(table), _MAX_ROWS)))


def as_text(blocks: list[Block]) -> str:
    """Write blocks as plain text, for a screen reader."""

    def said(piece: Heading | Paragraph | str | Numbers | Matrix) -> str:
        if isinstance(piece, Matrix):
            return "[" + "; ".join(", ".join(row) for row in piece.rows) + "]"
        return piece if isinstance(piece, str) else piece.text

    return "\n".join(" ".join(map(said, b)) if isinstance(b, tuple) else said(b) for b in blocks)
