"""Telling comment lines from rows of data that happen to start with #, % or //."""

import re
from dataclasses import dataclass

from linviz.data.cells import CellType, cell_type
from linviz.data.reading.parse_separator import split_rows
from linviz.data.reading.rows_head import used_length
from linviz.data.reading.rows_header import Layout
from linviz.wording import plural, quoted

COMMENT = re.compile(
    r"""^[ \t]*(?:
        \#+[ ](?!of[ ]|[,;|\t]).*                         # "# of cars" is a name
      | \#(?!\d|N/?A|NV|[A-Z/0]+[!?])[^,;|\t\n]*          # and "#3" and "#N/A" are cells
      | (?:%|//)[ ][^,;|\t\n]*
      | (?P<frame>\+--[-+]*)                              # of a drawn table
    )$""",
    re.MULTILINE | re.VERBOSE,
)


@dataclass
class CommentFilter:
    """Empties comment lines, so that rows keep their numbers, and counts them for a note.

    A line whose cells fit the columns of `layout` is data. Without a layout, none is.
    """

    layout: Layout | None = None
    separator: str = ","
    spaces_after_commas: bool = False  # whether the table's own rows have them, as prose does
    count: int = 0
    first: str = ""

    def apply(self, chunk: str, header_lines: int = 0) -> str:
        """The chunk without its comments. No data is looked for in the first `header_lines` lines."""
        # A search for one letter is much the quicker.
        if not any(mark[0] in chunk and mark in chunk for mark in ("#", "% ", "// ", "+--")):
            return chunk
        body = sum(len(line) + 1 for line in chunk.split("\n", header_lines)[:header_lines])
        kept, position, quotes = [], 0, 0
        for line in COMMENT.finditer(chunk):
            kept.append(chunk[position : line.start()])
            quotes += kept[-1].count('"')
            position = line.start()
            in_quoted_cell = quotes % 2 == 1
            if in_quoted_cell or (position >= body and self._fits_columns(line[0])):
                continue
            position = line.end()
            is_header = position + 1 == body
            if not is_header and not line["frame"] and line[0].strip("#%/ \t"):
                self.count += 1
                self.first = self.first or line[0]
        return "".join([*kept, chunk[position:]])

    @property
    def notes(self) -> tuple[str, ...]:
        if not self.count:
            return ()
        return (
            plural(
                self.count,
                "Skipped {count} comment line, starting with {first}.",
                "Skipped {count} comment lines, starting with {first}.",
                first=quoted(self.first),
            ),
        )

    def _fits_columns(self, line: str) -> bool:
        layout = self.layout
        if layout is None or 0 in layout.numeric:
            return False
        if self.separator == "," and ", " in line and not self.spaces_after_commas:
            return False
        cells = split_rows(line, self.separator)[0][0]
        needed = used_length(layout.names) if layout.names else layout.width
        if len(cells) < needed or layout.width < max(2, used_length(cells)):
            return False
        kinds = [cell_type(cells[j]) for j in layout.numeric if j < len(cells)]
        return kinds.count(CellType.WORD) <= kinds.count(CellType.NUMBER)
