"""The codes that the user declared to stand for a gap."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linviz.data.cells import parse_number
from linviz.data.grid import NO_TEXT, Cells


@dataclass(frozen=True)
class MissingCodes:
    """The cells that the user declared to be gaps, like `na_values` in pandas. 77 also matches 77.0."""

    texts: frozenset[str]
    numbers: tuple[float, ...]

    @classmethod
    def of(cls, codes: Sequence[str], decimal: str) -> "MissingCodes":
        texts = frozenset(code.strip() for code in codes)
        numbers = (parse_number(text, decimal) for text in texts)
        return cls(texts, tuple(number for number in numbers if number is not None))

    def mask(self, cells: Cells) -> Cells:
        """Empty the cells that hold a code as it was typed, or as a number that is already parsed."""
        if not self.texts:
            return cells
        is_code = np.array([*(text in self.texts for text in cells.texts.tolist()), False])
        numbers = np.where(np.isin(cells.numbers, self.numbers), np.nan, cells.numbers)
        return Cells(numbers, np.where(is_code[cells.codes], NO_TEXT, cells.codes), cells.texts)
