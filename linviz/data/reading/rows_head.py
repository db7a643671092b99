"""The first rows of a table, with the shape that most of them share."""

import re
from collections import Counter
from collections.abc import Sequence

from linviz.data.cells import CellType, cell_type
from linviz.data.errors import DataError
from linviz.data.grid import Row
from linviz.data.reading.options import check_limits
from linviz.data.reading.rows_total_labels import names_a_summary
from linviz.data.units import is_date, split_unit

_RULE = re.compile(r"(?=.*(?:[-=_─]{3}|:-|-:))[-=_─┼+|: ]+|(?:```|~~~)\w*")


def is_horizontal_rule(row: Row) -> bool:
    """Whether the row is only drawn, like the dashes under a Markdown header or a code fence."""
    return _RULE.fullmatch("".join(row)[:2_000]) is not None and not set(row) <= {"-", "--", ""}


def used_length(row: Row) -> int:
    """Return the length of a row without the empty cells at its end."""
    return next((len(row) - i for i, cell in enumerate(reversed(row)) if cell), 0)


def filled_cells(row: Row) -> list[str]:
    return [cell for cell in row if cell]


class Head:
    """The first rows of a table, and the shape of a typical row of data among them.

    `rows` and `kinds` hold the rows that are not empty, by their position in the source. A typical row has
    `length` cells, of which the first `width` are in use and `usual_filled` hold something. `numeric` and
    `textual` list the columns of mostly numbers and of words.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = {i: row for i, row in enumerate(rows) if any(row) and not is_horizontal_rule(row)}
        if not self.rows:
            raise DataError("The table is empty.")
        check_limits(columns=max(map(used_length, self.rows.values())))
        self.kinds = {
            i: [cell_type(cell) for cell in row[: used_length(row)]] for i, row in self.rows.items()
        }
        with_numbers = [i for i, kinds in self.kinds.items() if CellType.NUMBER in kinds] or list(self.rows)
        with_numbers = [i for i in with_numbers if not names_a_summary(self.rows[i][0])] or with_numbers
        lower = with_numbers[len(with_numbers) // 3 :]  # clear of titles
        lengths = Counter(len(self.rows[i]) for i in lower)
        # On a tie, the row with the fewest words is data and the other a remark.
        typical = max(
            lower, key=lambda i: (lengths[len(self.rows[i])], -self.kinds[i].count(CellType.WORD), i)
        )
        self.length = len(self.rows[typical])
        usual = [i for i in lower if len(self.rows[i]) == self.length]
        self.width = max(len(self.kinds[i]) for i in usual)
        self.usual_filled = sorted(len(filled_cells(self.rows[i])) for i in usual)[len(usual) // 2]
        tally = Counter((j, kind) for i in usual for j, kind in enumerate(self.kinds[i]))
        self.numeric = [j for j in range(self.width) if tally[j, CellType.NUMBER] > tally[j, CellType.WORD]]
        self.textual = [j for j in range(self.width) if j not in self.numeric and tally[j, CellType.WORD]]

    def cell(self, i: int, j: int) -> str:
        return self.rows[i][j] if j < len(self.rows[i]) else ""

    def count(self, i: int, kind: CellType) -> int:
        """Count the numeric columns that hold this type of cell in row i."""
        return sum(self.kinds[i][j] is kind for j in self.numeric if j < len(self.kinds[i]))

    def column(self, j: int, start: int) -> list[str]:
        return [self.cell(i, j) for i in self.rows if i >= start]

    def is_full(self, i: int) -> bool:
        """Whether the row is no title and fills as many cells as a typical row."""
        return len(filled_cells(self.rows[i])) >= self.usual_filled and not self.is_title(i)

    def below(self, i: int) -> list[int]:
        """Return the positions of the rows below row i that are not empty."""
        return [k for k in self.rows if k > i]

    def has_words_for_numbers(self, i: int) -> bool:
        """Whether the row has words where the data has numbers."""
        if self.count(i, CellType.NUMBER):
            return False
        short = len(self.rows[i]) < self.length and CellType.NUMBER not in self.kinds[i]
        return self.count(i, CellType.WORD) > 0 or (short and CellType.WORD in self.kinds[i])

    def is_title(self, i: int) -> bool:
        """Whether the row is a title, or a detail such as "Year:, 2024"."""
        cells = filled_cells(self.rows[i])
        if cell_type(cells[0]) is not CellType.WORD:
            return False
        detail = cells[0].endswith(":") and not cells[-1].endswith(":")
        return len(cells) == 1 < self.usual_filled or detail or cells[1:] == ["="]  # MATLAB prints "X ="

    def is_data(self, i: int) -> bool:
        """Whether the row has numbers, and no words, in the numeric columns."""
        return (
            self.count(i, CellType.NUMBER) > 0 and not self.count(i, CellType.WORD) and not self.is_title(i)
        )

    def resembles_data(self, i: int) -> bool:
        """Whether a text of the row is like one below it, as a class or a date is and a name is not."""
        data = [k for k in self.below(i) if self.rows[k] != self.rows[i]]
        texts = [(j, self.cell(i, j)) for j in self.textual if cell_type(self.cell(i, j)) is CellType.WORD]
        repeats = any(self.cell(k, j) == text for j, text in texts for k in data)
        return repeats or any(_are_alike(text, self.cell(k, j)) for j, text in texts for k in data[:2])


def _are_alike(one: str, other: str) -> bool:
    """Whether both texts are dates or times, or numbers in one unit."""
    return (is_date(one) and is_date(other)) or "" != split_unit(one)[1] == split_unit(other)[1]
