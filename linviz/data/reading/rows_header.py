"""Finding the header and the first row of data among the rows at the top of a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from linviz.data.cells import CellType, cell_type, parse_number
from linviz.data.dataset import Column
from linviz.data.errors import AmbiguousTable
from linviz.data.grid import Row
from linviz.data.reading.options import ReadOptions
from linviz.data.reading.rows_head import Head, filled_cells, is_horizontal_rule
from linviz.data.reading.rows_names import starts_with_row_names
from linviz.data.reading.rows_years import find_header_of_years
from linviz.data.units import is_date, split_unit
from linviz.wording import plural, quoted

HEAD_ROWS = 300

_UNIT = re.compile(
    r"[(\[].*[)\]]|in .+|.*[%°/²³$€£^].*|[kMGcmµμun]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|Ω|mol|Wh|bar|cal)[23]?"
    r"|(?i:h|hrs?|hours?|mins?|minutes|secs?|seconds|days|weeks|months|yrs?|years|in|inch(?:es)?|ft|feet|lbs?"
    r"|mi|miles|mph|rpm|ppm|psi|deg ?[cf]?|degrees|rad|eur|usd|gbp|pts|points|pcs|units?|percent|grams"
    r"|(?:centi|milli|kilo)?met(?:er|re)s|kilograms|newtons|volts|dollars|euros|mmhg|db)|[KCF]"
)


@dataclass(frozen=True)
class Layout:
    """Where a table's header and data are, and what its first rows say about the columns."""

    names: Row | None  # None without a header
    data_start: int  # the position of the first row of data
    width: int
    numeric: tuple[int, ...] = ()  # the columns that start as numbers
    notes: tuple[str, ...] = ()
    target: int | None = None
    header_row: int | None = None  # counted from 1
    metadata: tuple[int, ...] = ()  # the columns that the file declares to be neither features nor target


def head_length(options: ReadOptions) -> int:
    """Return how many of a table's first rows `find_layout` needs."""
    return HEAD_ROWS + (options.header_row or 0)


def find_layout(
    rows: Sequence[Row], options: ReadOptions, separator: str | None, first_cells_quoted: bool = False
) -> Layout:
    """Find the header and the first row of data in `rows`, the stripped cells at the top of a table.

    `first_cells_quoted` says that the rows' first cells were in quotes, which makes even numbers names.
    """
    if options.header_row is not None and options.header is not False:
        header_index: int | None
        head, header_index, start = _chosen_header(rows, options.header_row, separator)
    else:
        head = Head(rows)
        top, row = next(iter(head.rows.items()))
        if options.header is not False and len(row) == head.width and _has_names_of(row, options.like):
            head, header_index, start = _chosen_header(rows, top + 1, separator)
        else:
            is_data = options.header is None and _is_further_row(row, options.like)
            header_index, start = _guessed_header(head, False if is_data else options.header, separator)
    if header_index is not None:
        start = next((i for i in head.below(header_index) if i < start and _is_row_with_gaps(head, i)), start)
    skipped = [
        row
        for i, row in enumerate(rows[:start])
        if i != header_index and any(row) and not is_horizontal_rule(row)
    ]
    notes = []
    if skipped:
        first = quoted(" ".join(filled_cells(skipped[0])))
        notes.append(
            plural(
                len(skipped),
                "Skipped {count} row above the data, starting with {first}.",
                "Skipped {count} rows above the data, starting with {first}.",
                first=first,
            )
        )
    if header_index is None:
        return Layout(None, start, head.width, tuple(head.numeric), tuple(notes))
    names = _names(head, header_index, start, separator, first_cells_quoted, notes)
    return Layout(names, start, len(names), tuple(head.numeric), tuple(notes), header_row=header_index + 1)


def _has_names_of(row: Row, like: Sequence[Column]) -> bool:
    """Whether the row names every one of another table's columns, even if those names are numbers."""
    return bool(like) and {column.name for column in like} <= set(row)


def _is_further_row(row: Row, like: Sequence[Column]) -> bool:
    """Whether each cell holds a number, a date or a level, as its column of another table does."""
    return len(row) == len(like) and all(
        cell != column.name
        and (cell_type(split_unit(cell)[0]) is CellType.NUMBER or is_date(cell) or column.label_like(cell))
        for cell, column in zip(row, like, strict=True)
    )


def _chosen_header(rows: Sequence[Row], number: int, separator: str | None) -> tuple[Head, int, int]:
    """Take the user's row as the header. Return the rows from there on, its position and the data's."""
    header_index = number - 1
    if header_index >= len(rows):
        raise AmbiguousTable(f"Row {number:,} cannot be the header: it is not among the table's first rows.")
    if not any(rows[header_index]) or is_horizontal_rule(rows[header_index]):
        raise AmbiguousTable(f"Row {number:,} cannot be the header: it holds no names.")
    head = Head([row if i >= header_index else [] for i, row in enumerate(rows)])
    above, start = _split_at_data(head)
    return (
        head,
        header_index,
        start if _best_header(head, above, separator) == header_index else header_index + 1,
    )


def _guessed_header(head: Head, header: bool | None, separator: str | None) -> tuple[int | None, int]:
    """Return the positions of the header, if there is one, and of the first row of data."""
    header_index = find_header_of_years(head, header)
    if header_index is not None:
        start = header_index + 1 + _holds_units(head.rows.get(header_index + 1, []))
    else:
        above, start = _split_at_data(head)
        header_index = _best_header(head, above, separator)
    if header is False:
        return None, start if header_index is None else header_index
    if header_index is None and start in head.rows and (header or _is_numeric_header(head, start)):
        return start, start + 1
    return header_index, start


def _is_row_with_gaps(head: Head, i: int) -> bool:
    """Whether a row right below the header is data, such as "Ada, absent, absent", and not units."""
    words = {cell for j in head.numeric if cell_type(cell := head.cell(i, j)) is CellType.WORD}
    if not words:
        return any(kind is not CellType.GAP for kind in head.kinds[i])
    is_named = any(cell_type(head.cell(i, j)) is CellType.WORD for j in head.textual)
    return is_named and len(words) == 1 < len(head.numeric) and not _holds_units(head.rows[i], share=0)


def _holds_units(row: Row, share: float = 0.5) -> bool:
    """Whether more than this share of a row's texts are units."""
    cells = [cell for cell in row if cell_type(cell) is not CellType.GAP]
    return sum(_UNIT.fullmatch(cell[:40]) is not None for cell in cells) > share * len(cells)


def _split_at_data(head: Head) -> tuple[list[int], int]:
    """Return the positions of the rows above the data, and that of its first row."""
    order = list(head.rows)
    if not head.numeric:
        start = next((i for i in order if not head.is_title(i)), order[0])
        return [i for i in order if i < start], start
    order = order[_count_details(head) :]
    first_clean = next((n for n, i in enumerate(order) if head.is_data(i)), len(order))
    upper = order[:first_clean]
    wordy = [i for i in upper if head.has_words_for_numbers(i) or head.is_title(i)]
    # Below the header, a row that has lost all its numbers still shows its class or its date.
    while len(wordy) > 1 and head.resembles_data(wordy[-1]) and head.is_full(wordy[-2]):
        wordy.pop()
    start = next((i for i in order if not wordy or i > wordy[-1]), order[-1] + 1)
    if wordy and set(head.rows.get(start, "?")) <= {"", "-", "–"} and "-" not in head.column(0, start + 1):
        start += 1  # units, of which there are none
    return [i for i in head.rows if i < start], start


def _count_details(head: Head) -> int:
    """Count the lines such as "Rows, 15" at the top. They look like data, but a header follows them."""
    for count, (i, row) in enumerate(head.rows.items()):
        cells = filled_cells(row)
        is_pair = len(cells) <= 2 and cell_type(cells[0]) is CellType.WORD
        is_header = (
            head.has_words_for_numbers(i)
            and head.is_full(i)
            and (head.count(i, CellType.WORD) > 1 or not head.resembles_data(i))
        )
        few = head.usual_filled > 2 or count <= min(10, len(head.rows) - count)
        if is_header and few and count and (not is_pair or i - 1 not in head.rows):
            return count
        if not is_pair:
            break
    return 0


def _best_header(head: Head, above: list[int], separator: str | None) -> int | None:
    """Choose, among the rows above the data, the one that names the most columns."""

    def names(i: int) -> int:
        return min(len(set(filled_cells(head.rows[i]))), head.width)

    def fits(i: int) -> bool:
        row = head.rows[i]
        if head.is_title(i):  # but a lone name may follow the empty one of the row names
            return len(row) == head.length and not row[0]
        return (
            separator != " " or len(row) == head.width or (len(row) == head.width - 1 and i + 1 in head.rows)
        )

    candidates = [i for i in above if head.has_words_for_numbers(i) and fits(i)][-3:]
    if len(candidates) > 1 and head.rows[candidates[-1]][0].startswith('{"'):
        return candidates[0]  # Qualtrics writes the names, the questions, and then a row of JSON
    if (
        len(candidates) > 1
        and candidates[-2] == candidates[-1] - 1
        and _holds_units(head.rows[candidates[-1]])
    ):
        candidates.pop()
    # One name may be missing: that of the row names.
    return max(candidates, key=lambda i: (min(names(i) + (not head.rows[i][0]), head.width), i), default=None)


def _is_numeric_header(head: Head, i: int) -> bool:
    """Whether a first row that is not plainly words holds the names all the same."""
    if head.resembles_data(i):
        return False
    if not head.numeric:
        return True
    numbers = {j: number for j in head.numeric if (number := parse_number(head.cell(i, j))) is not None}
    values = list(numbers.values())
    columns = [[n for n in map(parse_number, head.column(j, i + 1)) if n is not None] for j in numbers]
    whole = all(value.is_integer() for value in values)
    if head.count(i, CellType.WORD):
        if whole and len(set(values)) == len(values) and not _repeats_below(values, columns):
            return True
        if not whole and head.count(i, CellType.WORD) == 1 < len(values):
            return False
        raise AmbiguousTable(
            f"Row {i + 1} mixes words and numbers, so it could be the header or data. Choose whether "
            "the table has a header."
        )
    if not values or not whole or min(map(len, columns)) < 3:
        return False
    # pandas names columns 0, 1, 2... Such a row among long decimals is no measurement.
    if len(values) > 1 and values == list(range(len(values))):
        measured = sum(all(n != round(n, 3) for n in column[:3]) for column in columns)
        fractional = sum(not any(n.is_integer() for n in column[:3]) for column in columns)
        unseen = values[-1] not in columns[-1]
        indexed = not head.cell(i, 0) and head.column(0, i + 1)[:3] == ["0", "1", "2"]
        if indexed or any(_is_not_a_class(head.cell(i, j), head.column(j, i + 1)) for j in head.textual):
            return True
        return measured > 1 or (len(values) > 2 and unseen and (fractional > 1 or not head.cell(i, 0)))
    return False


def _is_not_a_class(cell: str, below: list[str]) -> bool:
    """Whether the cells below are a few classes that repeat, and this is none of them."""
    return bool(cell) and cell not in below and len(below) >= 3 * len(set(below))


def _repeats_below(values: list[float], columns: list[list[float]]) -> bool:
    return any(column.count(value) > 1 for value, column in zip(values, columns, strict=True))


def _names(
    head: Head, i: int, start: int, separator: str | None, first_cells_quoted: bool, notes: list[str]
) -> Row:
    """Return the column names in row `i`, with an empty one in front if the rows have names."""
    names = head.rows[i]
    trailing = head.length - head.width  # separators that end every line
    if trailing and len(names) < head.length and not any(names[-trailing:]):
        names = names[:-trailing]
    data = [head.rows[k] for k in head.below(start - 1) if len(head.rows[k]) == head.length]
    if (
        len(names) == head.width - 1
        and data
        and starts_with_row_names(head, data, separator, first_cells_quoted)
    ):
        notes.append("The header is one name short, so the first column was read as the names of the rows.")
        return ["", *names]
    return names
