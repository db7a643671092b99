"""Recognising row names that have no name in the header, as R and pandas print them."""

import re
from collections.abc import Sequence
from itertools import pairwise, starmap

from linviz.data.cells import parse_number
from linviz.data.grid import Row
from linviz.data.reading.rows_head import Head


def starts_with_row_names(
    head: Head, data: list[Row], separator: str | None, first_cells_quoted: bool
) -> bool:
    """Whether the extra cell of each row is its name, as R writes it, and not half of another cell."""
    firsts = [row[0] for row in data]
    if len(set(firsts)) < len(firsts):
        return False
    if first_cells_quoted or 0 not in head.numeric:
        return True
    numbers = [parse_number(first) for first in firsts]
    if not all(number is not None and number % 1 == 0 for number in numbers):
        return False
    steps = [later - earlier for earlier, later in pairwise(filter(None, numbers))]
    counts_rows = 2 * steps.count(1) >= len(steps)  # a few may have been dropped
    if separator == ",":  # 1,5 may be one number, and the name that is missing may be the last
        return counts_rows and not all(cell.lstrip("-").isdecimal() for row in data for cell in row)
    if separator == " ":  # 120 000 may be one number, and two words one label
        two_words = any(j + 1 in head.textual for j in head.textual)
        columns = zip(*data, strict=True)
        return not any(starmap(_are_thousands, pairwise(columns))) and (counts_rows or not two_words)
    return True


def _are_thousands(left: Sequence[str], right: Sequence[str]) -> bool:
    grouped = all(re.fullmatch(r"-?\d{1,3} \d{3}", f"{a} {b}") for a, b in zip(left, right, strict=True))
    return grouped and any(cell.startswith("0") for cell in right)
