"""Recognising a header of years, which looks like a row of data."""

from itertools import pairwise

from linviz.data.cells import CellType, parse_number
from linviz.data.errors import AmbiguousTable
from linviz.data.reading.rows_head import Head, filled_cells


def find_header_of_years(head: Head, header: bool | None) -> int | None:
    """Find a row such as "Country, 1960, 1961" that has only titles and details above it."""
    above: list[int] = []
    for i, row in head.rows.items():
        if years := _years(head, i):
            break
        is_detail = len(filled_cells(row)) <= 2 < head.usual_filled and head.kinds[i][0] is CellType.WORD
        if head.is_data(i) and not is_detail:
            return None
        above.append(i)
    else:
        return None
    data = [k for k in head.below(i) if head.rows[k] != row]  # joined files repeat their header
    below = [n for j in years for k in data if (n := parse_number(head.cell(k, j))) is not None]
    steps = {abs(later - earlier) for earlier, later in pairwise(years.values())}
    is_series = len(years) > 3 and len(steps) == 1 and not any(_years(head, k) for k in data)
    stands_out = is_series or not any(1500 <= n <= 2500 for n in below)
    is_labelled = len(years) > 1 and CellType.WORD in head.kinds[i]
    if not below or not (is_labelled or is_series or (len(data) > 2 and min(years.values()) >= 1900)):
        return None
    worded = [k for k in above if head.has_words_for_numbers(k) and not head.is_title(k)]
    if any(len(set(head.rows[k][: head.width]) - {""}) + (not head.rows[k][0]) >= head.width for k in worded):
        # A row of words names every column. Only an empty row below it suggests that it is a detail.
        in_doubt = stands_out and i - 1 not in head.rows and i + 1 in head.rows
    elif stands_out:
        return i
    else:
        in_doubt = steps == {1} and i - 1 not in worded
    if in_doubt and header is None:
        raise AmbiguousTable(
            f"Row {i + 1} could be a header of years, or data. Choose the row of the header, or no header."
        )
    return i if in_doubt and header and not stands_out else None


def _years(head: Head, i: int) -> dict[int, float]:
    """Return a row's numbers by column if they are years in order, and its texts could be names."""
    numbers = {j: n for j in head.numeric if (n := parse_number(head.cell(i, j))) is not None}
    values = list(numbers.values())
    if not all(value.is_integer() and 1800 <= value <= 2100 for value in values):
        return {}
    in_order = sorted(set(values)) in (values, values[::-1])
    enough = len(values) > 1 or (bool(head.textual) and len(head.numeric) == 1 and head.is_full(i))
    return numbers if in_order and enough and not head.is_title(i) and not head.resembles_data(i) else {}
