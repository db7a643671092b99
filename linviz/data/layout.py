"""Finding the header and the first row of data among the rows at the top of a table."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap

from linviz.data.cells import Kind, kind_of, number_in
from linviz.data.errors import DataError
from linviz.data.grid import Row
from linviz.data.summary_labels import names_a_summary
from linviz.data.table import AmbiguousTable, ReadOptions, check_limits
from linviz.wording import counted, quoted

HEAD_ROWS = 300

_RULE = re.compile(r"(?=.*(?:[-=_─]{3}|:-|-:))[-=_─┼+|: ]+|(?:```|~~~)\w*")
_UNIT = re.compile(
    r"[(\[].*[)\]]|in .+|.*[%°/²³$€£^].*|[kMGcmµμun]?(?:m|g|s|l|L|V|A|W|J|N|Pa|Hz|Ω|mol|Wh|bar|cal)[23]?"
    r"|(?i:h|hrs?|hours?|mins?|minutes|secs?|seconds|days|weeks|months|yrs?|years|in|inch(?:es)?|ft|feet|lbs?"
    r"|mi|miles|mph|rpm|ppm|psi|deg ?[cf]?|degrees|rad|eur|usd|gbp|pts|points|pcs|units?|percent|grams"
    r"|(?:centi|milli|kilo)?met(?:er|re)s|kilograms|newtons|volts|dollars|euros|mmhg|db)|[KCF]"
)


@dataclass(frozen=True)
class Layout:
    names: Row | None  # None without a header
    start: int  # the position of the first row of data
    width: int
    numeric: tuple[int, ...] = ()  # the columns that start as numbers
    notes: tuple[str, ...] = ()
    target: int | None = None
    header_row: int | None = None  # counted from 1
    metadata: tuple[int, ...] = ()  # the columns that the file declares to be neither features nor target


def is_rule(row: Row) -> bool:
    """A line that is only drawn: the dashes under a Markdown header, or a code fence."""
    return _RULE.fullmatch("".join(row)[:2_000]) is not None and not set(row) <= {"-", "--", ""}


def reach(row: Row) -> int:
    """The length of a row without its empty end."""
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell), 0)


def _filled(row: Row) -> list[str]:
    return [cell for cell in row if cell]


class _Head:
    """The rows at the top that hold something, by their position in the source."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = {i: row for i, row in enumerate(rows) if any(row) and not is_rule(row)}
        if not self.rows:
            raise DataError("The table is empty.")
        check_limits(columns=max(map(reach, self.rows.values())))
        self.kinds = {i: [kind_of(cell) for cell in row[: reach(row)]] for i, row in self.rows.items()}
        with_numbers = [i for i, kinds in self.kinds.items() if Kind.NUMBER in kinds] or list(self.rows)
        with_numbers = [i for i in with_numbers if not names_a_summary(self.rows[i][0])] or with_numbers
        lower = with_numbers[len(with_numbers) // 3 :]  # clear of titles
        lengths = Counter(len(self.rows[i]) for i in lower)
        # On a tie, the row with the fewest words is data and the other a remark.
        typical = max(lower, key=lambda i: (lengths[len(self.rows[i])], -self.kinds[i].count(Kind.WORD), i))
        self.length = len(self.rows[typical])
        usual = [i for i in lower if len(self.rows[i]) == self.length]
        self.width = max(len(self.kinds[i]) for i in usual)
        self.fill = sorted(len(_filled(self.rows[i])) for i in usual)[len(usual) // 2]
        tally = Counter((j, kind) for i in usual for j, kind in enumerate(self.kinds[i]))
        self.numeric = [j for j in range(self.width) if tally[j, Kind.NUMBER] > tally[j, Kind.WORD]]
        self.textual = [j for j in range(self.width) if j not in self.numeric and tally[j, Kind.WORD]]

    def cell(self, i: int, j: int) -> str:
        return self.rows[i][j] if j < len(self.rows[i]) else ""

    def count(self, i: int, kind: Kind) -> int:
        """How many of the numeric columns hold this kind of cell in row i."""
        return sum(self.kinds[i][j] is kind for j in self.numeric if j < len(self.kinds[i]))

    def column(self, j: int, start: int) -> list[str]:
        return [self.cell(i, j) for i in self.rows if i >= start]

    def is_full(self, i: int) -> bool:
        return len(_filled(self.rows[i])) >= self.fill and not self.is_caption(i)

    def below(self, i: int) -> list[int]:
        return [k for k in self.rows if k > i]

    def is_wordy(self, i: int) -> bool:
        """Whether the row has words where the data has numbers."""
        if self.count(i, Kind.NUMBER):
            return False
        short = len(self.rows[i]) < self.length and Kind.NUMBER not in self.kinds[i]
        return self.count(i, Kind.WORD) > 0 or (short and Kind.WORD in self.kinds[i])

    def is_caption(self, i: int) -> bool:
        """Whether the row is a title, or a detail such as "Year:, 2024"."""
        cells = _filled(self.rows[i])
        if kind_of(cells[0]) is not Kind.WORD:
            return False
        detail = cells[0].endswith(":") and not cells[-1].endswith(":")
        return len(cells) == 1 < self.fill or detail or cells[1:] == ["="]  # MATLAB prints "X ="

    def is_data(self, i: int) -> bool:
        return self.count(i, Kind.NUMBER) > 0 and not self.count(i, Kind.WORD) and not self.is_caption(i)

    def fits_columns(self, i: int) -> bool:
        """Whether the row could be data with gaps: it has a text or a number, and each in its place."""
        return not self.count(i, Kind.WORD) and any(kind is not Kind.GAP for kind in self.kinds[i])

    def recurs(self, i: int) -> bool:
        """Whether a text of the row comes again in the data below, as a class does and a name does not."""
        data = [k for k in self.below(i) if self.rows[k] != self.rows[i]]
        texts = [(j, self.cell(i, j)) for j in self.textual if kind_of(self.cell(i, j)) is Kind.WORD]
        return any(self.cell(k, j) == text for j, text in texts for k in data)


def head_length(options: ReadOptions) -> int:
    """How many rows from the top `find_layout` should be given."""
    return HEAD_ROWS + (options.header_row or 0)


def find_layout(
    rows: Sequence[Row], options: ReadOptions, separator: str | None, quoted_starts: bool = False
) -> Layout:
    """Find the header and the first row of data in `rows`, the stripped cells at the top of a table.

    `quoted_starts` says that the rows' first cells were in quotes, which makes even numbers names.
    """
    if options.header_row is not None and options.header is not False:
        name_row: int | None
        head, name_row, start = _chosen_header(rows, options.header_row, separator)
    else:
        head = _Head(rows)
        name_row, start = _guessed_header(head, options.header, separator)
    if name_row is not None:
        start = next((i for i in head.below(name_row) if i < start and head.fits_columns(i)), start)
    skipped = [row for i, row in enumerate(rows[:start]) if i != name_row and any(row) and not is_rule(row)]
    notes = []
    if skipped:
        first = quoted(" ".join(_filled(skipped[0])))
        notes.append(f"Skipped {counted(len(skipped), 'row')} above the data, starting with {first}.")
    if name_row is None:
        return Layout(None, start, head.width, tuple(head.numeric), tuple(notes))
    names = _names(head, name_row, start, separator, quoted_starts, notes)
    return Layout(names, start, len(names), tuple(head.numeric), tuple(notes), header_row=name_row + 1)


def _chosen_header(rows: Sequence[Row], number: int, separator: str | None) -> tuple[_Head, int, int]:
    """The rows from the user's header down, its position, and that of the first row of data."""
    name_row = number - 1
    if name_row >= len(rows):
        raise AmbiguousTable(f"Row {number:,} cannot be the header: it is not among the table's first rows.")
    if not any(rows[name_row]) or is_rule(rows[name_row]):
        raise AmbiguousTable(f"Row {number:,} cannot be the header: it holds no names.")
    head = _Head([row if i >= name_row else [] for i, row in enumerate(rows)])
    above, start = _split(head)
    return head, name_row, start if _name_row(head, above, separator) == name_row else name_row + 1


def _guessed_header(head: _Head, header: bool | None, separator: str | None) -> tuple[int | None, int]:
    """The position of the header, if there is one, and that of the first row of data."""
    name_row = _header_of_years(head, header)
    if name_row is not None:
        start = name_row + 1
    else:
        above, start = _split(head)
        name_row = _name_row(head, above, separator)
    if header is False:
        return None, start if name_row is None else name_row
    if name_row is None and start in head.rows and (header or _first_row_names(head, start)):
        return start, start + 1
    return name_row, start


def _header_of_years(head: _Head, header: bool | None) -> int | None:
    """The position of a row such as "Country, 1960, 1961" that has only titles and details above it."""
    above: list[int] = []
    for i, row in head.rows.items():
        if years := _years(head, i):
            break
        is_detail = len(_filled(row)) <= 2 < head.fill and head.kinds[i][0] is Kind.WORD
        if head.is_data(i) and not is_detail:
            return None
        above.append(i)
    else:
        return None
    data = [k for k in head.below(i) if head.rows[k] != row]  # joined files repeat their header
    below = [n for j in years for k in data if (n := number_in(head.cell(k, j))) is not None]
    steps = {abs(later - earlier) for earlier, later in pairwise(years.values())}
    is_series = len(years) > 3 and len(steps) == 1 and not any(_years(head, k) for k in data)
    stands_out = is_series or not any(1500 <= n <= 2500 for n in below)
    if len(data) < (2 if len(years) > 1 else 3) or not below:
        return None
    worded = [k for k in above if head.is_wordy(k) and not head.is_caption(k)]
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


def _years(head: _Head, i: int) -> dict[int, float]:
    """The row's numbers by column, if they are all years in order, and its texts could be names."""
    numbers = {j: n for j in head.numeric if (n := number_in(head.cell(i, j))) is not None}
    values = list(numbers.values())
    if not all(value.is_integer() and 1800 <= value <= 2100 for value in values):
        return {}
    in_order = sorted(set(values)) in (values, values[::-1])
    enough = len(values) > 1 or (bool(head.textual) and len(head.numeric) == 1 and head.is_full(i))
    return numbers if in_order and enough and not head.is_caption(i) and not head.recurs(i) else {}


def _split(head: _Head) -> tuple[list[int], int]:
    """The rows above the data, and the position at which the data starts."""
    order = list(head.rows)
    if not head.numeric:
        start = next((i for i in order if not head.is_caption(i)), order[0])
        return [i for i in order if i < start], start
    order = order[_count_details(head) :]
    first_clean = next((n for n, i in enumerate(order) if head.is_data(i)), len(order))
    upper = order[:first_clean]
    wordy = [i for i in upper if head.is_wordy(i) or head.is_caption(i)]
    # Below the header, a row that has lost all its numbers still shows its class.
    while len(wordy) > 1 and head.recurs(wordy[-1]) and head.is_full(wordy[-2]):
        wordy.pop()
    start = next((i for i in order if not wordy or i > wordy[-1]), order[-1] + 1)
    if wordy and set(head.rows.get(start, "?")) <= {"", "-", "–"} and "-" not in head.column(0, start + 1):
        start += 1  # units, of which there are none
    return [i for i in head.rows if i < start], start


def _count_details(head: _Head) -> int:
    """Details such as "Rows, 15" may look like data, but they are few, and a header follows them."""
    for count, (i, row) in enumerate(head.rows.items()):
        cells = _filled(row)
        is_pair = len(cells) <= 2 and kind_of(cells[0]) is Kind.WORD
        is_header = (
            head.is_wordy(i) and head.is_full(i) and (head.count(i, Kind.WORD) > 1 or not head.recurs(i))
        )
        few = head.fill > 2 or count <= min(10, len(head.rows) - count)
        if is_header and few and count and (not is_pair or i - 1 not in head.rows):
            return count
        if not is_pair:
            break
    return 0


def _name_row(head: _Head, above: list[int], separator: str | None) -> int | None:
    def names(i: int) -> int:
        return min(len(set(_filled(head.rows[i]))), head.width)

    def fits(i: int) -> bool:
        row = head.rows[i]
        if head.is_caption(i):  # but a lone name may follow the empty one of the row names
            return len(row) == head.length and not row[0]
        return (
            separator != " " or len(row) == head.width or (len(row) == head.width - 1 and i + 1 in head.rows)
        )

    candidates = [i for i in above if head.is_wordy(i) and fits(i)][-3:]
    if len(candidates) > 1 and head.rows[candidates[-1]][0].startswith('{"'):
        return candidates[0]  # Qualtrics writes the names, the questions, and then a row of JSON
    if len(candidates) > 1 and candidates[-2] == candidates[-1] - 1:
        cells = [cell for cell in _filled(head.rows[candidates[-1]]) if kind_of(cell) is not Kind.GAP]
        if 2 * sum(_UNIT.fullmatch(cell[:40]) is not None for cell in cells) > len(cells):
            candidates.pop()
    # One name may be missing: that of the row names.
    return max(candidates, key=lambda i: (min(names(i) + (not head.rows[i][0]), head.width), i), default=None)


def _first_row_names(head: _Head, i: int) -> bool:
    """Whether a first row that is not plainly words holds the names all the same."""
    if head.recurs(i):
        return False
    if not head.numeric:
        return True
    numbers = {j: number for j in head.numeric if (number := number_in(head.cell(i, j))) is not None}
    values = list(numbers.values())
    columns = [[n for n in map(number_in, head.column(j, i + 1)) if n is not None] for j in numbers]
    whole = all(value.is_integer() for value in values)
    if head.count(i, Kind.WORD):
        if whole and len(set(values)) == len(values) and not _has_class(values, columns):
            return True
        if not whole and head.count(i, Kind.WORD) == 1 < len(values):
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
        if indexed or any(_is_odd_one_out(head.cell(i, j), head.column(j, i + 1)) for j in head.textual):
            return True
        return measured > 1 or (len(values) > 2 and unseen and (fractional > 1 or not head.cell(i, 0)))
    return False


def _is_odd_one_out(cell: str, below: list[str]) -> bool:
    """Whether the cells below are a few classes that repeat, and this is none of them."""
    return bool(cell) and cell not in below and len(below) >= 3 * len(set(below))


def _has_class(values: list[float], columns: list[list[float]]) -> bool:
    return any(column.count(value) > 1 for value, column in zip(values, columns, strict=True))


def _names(
    head: _Head, i: int, start: int, separator: str | None, quoted_starts: bool, notes: list[str]
) -> Row:
    names = head.rows[i]
    trailing = head.length - head.width  # separators that end every line
    if trailing and len(names) < head.length and not any(names[-trailing:]):
        names = names[:-trailing]
    data = [head.rows[k] for k in head.below(start - 1) if len(head.rows[k]) == head.length]
    if len(names) == head.width - 1 and data and _starts_with_row_names(head, data, separator, quoted_starts):
        notes.append("The header is one name short, so the first column was read as the names of the rows.")
        return ["", *names]
    return names


def _starts_with_row_names(head: _Head, data: list[Row], separator: str | None, quoted_starts: bool) -> bool:
    """Whether the extra cell of each row is its name, as R writes it, and not half of another cell."""
    firsts = [row[0] for row in data]
    if len(set(firsts)) < len(firsts):
        return False
    if quoted_starts or 0 not in head.numeric:
        return True
    numbers = [number_in(first) for first in firsts]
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
