"""Matrices and vectors as they are written in MATLAB, Python, NumPy and R."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from linviz.data.cells import CellType, cell_type
from linviz.data.errors import DataError
from linviz.data.grid import Grid, Row
from linviz.data.reading.options import ReadOptions, Table, check_limits
from linviz.data.reading.rows_header import HEAD_ROWS, Layout, find_layout
from linviz.data.reading.table import assemble
from linviz.progress import ProgressCallback, subtask_progress
from linviz.wording import plural, quoted

# Calls that only wrap their values, such as np.array(, torch.FloatTensor( and Variable(torch.Tensor(.
_CALL = (
    r"(?:(?:\w+\.){0,3}(?:(?:as)?array|mat|matrix|(?:[A-Z][a-z]+)?Tensor|(?:as_|convert_to_)?tensor|from_numpy"
    r"|constant|Variable|Series|DataFrame|float32|float64)\([ \t\n]*(?:data=)?){1,3}"
)
_START = re.compile(
    rf"(?:^|(?<=;))[ \t]*(?:>>>? ?)?(?:(?P<name>[^\W\d]\w*)[ \t]*(?:=|<-)[ \t\n]*)?"
    rf"(?:(?:{_CALL})?(?=\[)|(?(name)(?:(?=\{{)|c(?=\())|(?!)))",
    re.MULTILINE,
)
_TOKEN = re.compile(
    r"(?P<skip>[ \t,]+|[%#].*|\.\.\.[ \t]*\n(?![ \t]*\[))"
    r"""|(?P<open>[\[({])|(?P<close>[\])}])|(?P<end>[;\n])"""
    r"""|'(?P<text>(?:''|[^'\n])*)'|"(?P<text2>[^"\n]*)"|(?P<bare>[^\s,;%#\[\](){}]+|.)"""
)
_TRANSPOSE = re.compile(r"(?:,[ \t]*\w+=[\w.'\"]+)*\)*(\.?'|\.T\b|\.t\(\))")
_CONSTANT = re.compile(r"(?:(?:np|numpy|math)\.)?(true|false|nan|inf|none|na)", re.IGNORECASE)
_NUMBER = re.compile(r"[-+−]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?|[Ii]nf)")
_LINE_OF_NUMBERS = re.compile(r"^[-.,;\t ]*+\d[-\d.,;\t ]*+$", re.MULTILINE)
_FIRST_VALUE = re.compile(
    r"""[\[({\s]*(?:[%#].*\s*[\[(]?)?(?:[-+−.\d'"\]]|(?:np\.)?(?i:true|false|nan|none))"""
)


@dataclass(frozen=True)
class _Matrix:
    name: str
    rows: list[Row]

    def transposed(self) -> _Matrix:
        return _Matrix(self.name, [list(column) for column in zip(*self.rows, strict=True)])

    @property
    def names(self) -> Row:
        width = len(self.rows[0])
        return (
            [self.name] if width == 1 and self.name else [f"{self.name or 'x'}{j + 1}" for j in range(width)]
        )


def contains_matrices(text: str) -> bool:
    """Whether the text is code. In a table, too, a bracket may start a cell or a detail: size = [2, 3]."""
    head = text[:20_000]
    for start in _START.finditer(head):
        if not _FIRST_VALUE.match(head, start.end(), start.end() + 200):
            continue
        if start["name"]:
            after = head.rpartition("]")[2]
            return "]" not in head or "[" in after or len(_LINE_OF_NUMBERS.findall(after)) < 2
        before = [line.strip() for line in head[: start.start()].split("\n")]
        return all(not line or line.startswith(("%", "#", "```")) for line in before)
    return False


def read_matrices(text: str, options: ReadOptions, on_progress: ProgressCallback) -> Table:
    """Read a text's matrices side by side. A vector is a column, whichever way it is written."""
    matrices = list({m.name: m for m in _matrices(text, subtask_progress(on_progress, 0, 0.8))}.values())
    if not matrices:
        raise DataError("The matrix is empty.")
    matrices = [matrix.transposed() if len(matrix.rows) == 1 else matrix for matrix in matrices]
    count = max(len(matrix.rows) for matrix in matrices)
    # A matrix with a point in each column is transposed to match its vector of classes.
    matrices = [m.transposed() if len(m.rows) != count == len(m.rows[0]) else m for m in matrices]
    longest = next(matrix for matrix in matrices if len(matrix.rows) == count)
    for matrix in matrices:
        if len(matrix.rows) != count:
            raise DataError(
                plural(
                    count,
                    "{name} has {count} row but {other_name} has {other_count:,}, so they do not "
                    "make one table.",
                    "{name} has {count} rows but {other_name} has {other_count:,}, so they do not "
                    "make one table.",
                    name=quoted(longest.name),
                    other_name=quoted(matrix.name),
                    other_count=len(matrix.rows),
                )
            )
    names = [name for matrix in matrices for name in matrix.names]
    check_limits(rows=count, columns=len(names))
    rows = [[cell for matrix in matrices for cell in matrix.rows[i]] for i in range(count)]
    layout = Layout(names, 0, len(names))
    if len(matrices) == 1 and len(names) > 1 and CellType.NUMBER not in map(cell_type, rows[0]):
        found = find_layout(rows[:HEAD_ROWS], ReadOptions(header=options.header), None)
        layout = Layout(found.names, 1, len(names)) if found.names and found.data_start == 1 else layout
    grid = Grid.of_rows(rows[layout.data_start :], range(layout.data_start + 1, count + 1), len(names))
    return assemble(grid, layout, ReadOptions(decimal="."), subtask_progress(on_progress, 0.8, 1))


def _matrices(text: str, on_progress: ProgressCallback) -> Iterator[_Matrix]:
    position, unnamed = 0, False
    while start := _START.search(text, position):
        name = start["name"] or ""
        if not name and unnamed:
            raise DataError("The text holds several matrices without names. Write X = [...] before each.")
        unnamed |= not name
        rows, position = _rows(text, start.end(), on_progress)
        for number, row in enumerate(rows, 1):
            if len(row) != len(rows[0]):
                raise DataError(
                    plural(
                        len(row),
                        "Row {number} of {name} has {count} value, but row 1 has {width}.",
                        "Row {number} of {name} has {count} values, but row 1 has {width}.",
                        number=number,
                        name=quoted(name) if name else "the matrix",
                        width=len(rows[0]),
                    )
                )
        if rows:
            matrix = _Matrix(name, rows)
            yield matrix.transposed() if _TRANSPOSE.match(text, position) else matrix


def _rows(text: str, start: int, on_progress: ProgressCallback) -> tuple[list[Row], int]:
    """Parse the literal at `start`, and return its rows and the offset of its end."""
    rows: list[Row] = [[]]
    depth, has_semicolons = 0, False
    for count, token in enumerate(_TOKEN.finditer(text, start)):
        if count % 20_000 == 0:
            on_progress(token.start() / len(text))
        kind = token.lastgroup
        if kind == "bare":
            rows[-1].append(_value(token[0], len(rows)))
        elif kind in ("text", "text2"):
            rows[-1].append(token[kind].replace("''", "'"))
        elif kind != "skip":
            depth += (kind == "open") - (kind == "close")
            has_semicolons |= text.startswith(";", token.end() if depth == 0 else token.start())
            if depth == 0:
                return _join_wrapped_lines(
                    [row for row in rows if row], text[start : token.end()], has_semicolons
                ), token.end()
            if rows[-1] and (kind == "close" or (kind == "end" and depth == 1)):
                rows.append([])
    raise DataError("A bracket of the matrix is never closed.")


def _join_wrapped_lines(rows: list[Row], literal: str, has_semicolons: bool) -> list[Row]:
    """Join the lines of a long vector of Python or R. In MATLAB a line break starts a row."""
    if has_semicolons or len(rows) < 2 or re.match(r".\s*[\[(]", literal):
        return rows
    *full, last = map(len, rows)
    numpy_print = "," not in literal and len(set(full)) == 1 and last < full[0] and literal.find("\n") > 60
    if numpy_print or literal[0] == "(" or re.search(r",[ \t]*\n", literal):
        return [[cell for row in rows for cell in row]]
    return rows


def _value(text: str, row: int) -> str:
    if _NUMBER.fullmatch(text):
        return text
    if constant := _CONSTANT.fullmatch(text):
        return constant[1] if constant[1].lower() in ("true", "false") else ""
    if text == "...":
        raise DataError('The matrix was printed with "..." in place of some of its values. Print all of it.')
    raise DataError(f"Row {row} of the matrix holds {quoted(text)}, which is neither a number nor in quotes.")
