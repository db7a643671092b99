"""Excel and OpenDocument workbooks."""

from __future__ import annotations

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from linviz.data.cells import detect_format
from linviz.data.errors import AmbiguousTable, DataError
from linviz.data.grid import Cells, Grid
from linviz.data.reading.options import ReadOptions, Table, check_limits
from linviz.data.reading.rows_header import HEAD_ROWS, find_layout, head_length
from linviz.progress import ProgressCallback, subtask_progress
from linviz.solver.classes import number_name
from linviz.wording import listed, quoted

if TYPE_CHECKING:
    from python_calamine import CalamineSheet, CalamineWorkbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BATCH_CELLS = 50_000


def is_workbook(start: bytes) -> bool:
    """Whether a file's first bytes are a workbook's. Many programs name their text export .xls."""
    return start.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(
    path: Path, options: ReadOptions, on_progress: ProgressCallback, max_rows: int | None
) -> Table:
    """Read the chosen sheet, or else the first visible one."""
    on_progress(0)
    book, sheets = _open(path)
    name = _sheet_name(sheets, options.sheet)
    sheet, padding = _load(path, book, name)
    if options.sheet is None and len(sheets) > 1 and not _has_numbers(sheet):
        raise AmbiguousTable(
            f"The first sheet, {quoted(name)}, has no numbers. Choose from {listed(sheets[1:])}."
        )
    decided = replace(options, separator=None, encoding=None, sheet=name)
    try:
        table = _read_sheet(sheet, padding, decided, on_progress, max_rows)
    except DataError as error:
        if len(sheets) == 1:
            raise
        raise type(error)(f"Sheet {quoted(name)}: {error} The sheets are {listed(sheets)}.") from error
    return replace(table, options=replace(table.options, decimal=options.decimal), sheets=sheets)


def sheets_of(path: Path) -> tuple[str, ...]:
    """Return a workbook's sheets, or none for any other file."""
    try:
        return _open(path)[1]
    except (DataError, OSError):
        return ()


def _open(path: Path) -> tuple[CalamineWorkbook, tuple[str, ...]]:
    """Open the workbook, and list its sheets of cells with the hidden ones last."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    from linviz.data.reading.open_used_range import check_archive  # the window starts without it

    with _as_data_error(), path.open("rb") as file:
        if not is_workbook(file.read(8)):
            raise DataError("The file is not a workbook.")
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                check_limits(size=sum(member.file_size for member in archive.infolist()))
                check_archive(archive)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
    found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    found.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
    return book, tuple(sheet.name for sheet in found)


def _load(path: Path, book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, dict[int, int]]:
    """Return a sheet, and the digits that its zero-padded columns show."""
    from python_calamine import MergedCellsNotSupported

    from linviz.data.reading.open_used_range import check_used_range, check_xlsx_sheet
    from linviz.data.reading.open_xlsx_parts import padded_columns

    padding = {}
    with _as_data_error():
        is_archive = zipfile.is_zipfile(path)
        if is_archive:
            with zipfile.ZipFile(path) as archive:
                check_xlsx_sheet(archive, name)
                padding = padded_columns(archive, name)
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        except MergedCellsNotSupported:  # as in OpenDocument
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if not is_archive:  # an .xls is too small to exhaust the memory, but its empty cells take long to read
        check_used_range(sheet.height, sheet.width, 10 * path.stat().st_size)
    return sheet, padding


@contextmanager
def _as_data_error() -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    damage = (CalamineError, zipfile.BadZipFile, RuntimeError, UnicodeError, EOFError, zlib.error)
    try:
        yield
    except PasswordError as error:
        raise DataError("The workbook is protected by a password. Save a copy without one.") from error
    except BaseException as error:
        if "Cell limit" in str(error):
            raise DataError(
                "The sheet spans too many rows and columns. Is there a stray cell far out?"
            ) from error
        if isinstance(error, damage) or type(error).__name__ == "PanicException":  # Rust's has no import
            raise DataError("The file is a damaged workbook, or an archive that is no workbook.") from error
        raise


def _has_numbers(sheet: CalamineSheet) -> bool:
    rows = sheet.to_python(nrows=HEAD_ROWS)
    return any(detect_format(_text(value)) for row in rows for value in row if value != "")


def _sheet_name(sheets: tuple[str, ...], wanted: str | None) -> str:
    if not sheets:
        raise DataError("The workbook has no sheet of cells.")
    if wanted is None:
        return sheets[0]
    by_key = {str(n): name for n, name in enumerate(sheets, 1)} | {name.casefold(): name for name in sheets}
    if wanted.casefold() not in by_key:
        raise DataError(f"The workbook has no sheet {quoted(wanted)}. Its sheets are {listed(sheets, 20)}.")
    return by_key[wanted.casefold()]


def _read_sheet(
    sheet: CalamineSheet,
    padding: dict[int, int],
    options: ReadOptions,
    on_progress: ProgressCallback,
    max_rows: int | None,
) -> Table:
    from linviz.data.reading.table import assemble  # the window starts without it

    if sheet.start is None:
        raise DataError("The table is empty.")
    check_limits(columns=sheet.width)
    every_row: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    rows = islice(every_row, max_rows and max_rows + 2 * head_length(options))
    head = list(islice(rows, head_length(options)))
    layout = find_layout([[_text(value).strip() for value in row] for row in head], options, None)
    line = layout.data_start + 1
    body = _fill_merged_cells(chain(head, rows), sheet)
    above = list(islice(body, layout.data_start))
    if layout.names and above:  # a name may be merged down from the upper row of a header
        names = zip(layout.names, above[-1], strict=False)
        layout = replace(layout, names=[name or _text(merged).strip() for name, merged in names])
    parts = [Grid.of_rows([], [], layout.width)]
    while batch := list(islice(body, _BATCH_CELLS // sheet.width)):
        on_progress(0.3 + 0.5 * min(1, line / sheet.height))
        columns = enumerate(zip(*batch, strict=True), sheet.start[1])
        part = Grid([_cells(values, padding.get(j)) for j, values in columns], line + np.arange(len(batch)))
        parts.append(part.take(part.filled))
        line += len(batch)
    return assemble(Grid.joined(parts), layout, options, subtask_progress(on_progress, 0.8, 1))


def _fill_merged_cells(rows: Iterator[Sequence[object]], sheet: CalamineSheet) -> Iterator[Sequence[object]]:
    """Repeat a cell that is merged down several rows, as a group's class often is, in each of them."""
    from python_calamine import MergedCellsNotSupported

    assert sheet.start is not None
    try:
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        merged = []
    tops: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in merged:
        if bottom > top and 0 <= left - sheet.start[1] < sheet.width:
            tops.setdefault(top, []).append((left - sheet.start[1], bottom))
    running: dict[int, tuple[object, int]] = {}
    for line, row in enumerate(rows):
        running = {column: cell for column, cell in running.items() if cell[1] >= line}
        running |= {column: (row[column], bottom) for column, bottom in tops.get(line, ())}
        yield [running[j][0] if j in running else value for j, value in enumerate(row)] if running else row


def _cells(values: Sequence[object], digits: int | None) -> Cells:
    """Convert a column. With `digits`, whole numbers get the leading zeros that the sheet shows."""
    if digits:
        values = [text.zfill(digits) if (text := _text(value)).isdecimal() else value for value in values]
    numbers = np.array(
        [value if type(value) in (float, int) else np.nan for value in values], dtype=np.float64
    )
    if not np.isnan(numbers).any():
        return Cells.of_numbers(numbers)
    texts = ["" if type(value) in (float, int) else _text(value) for value in values]
    return replace(Cells.of_texts(texts), numbers=numbers)


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if type(value).__name__ == "CellError":
        return "#N/A"
    return number_name(value) if isinstance(value, float) else str(value).replace("\0", "")
