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

from linviz.data.assembly import assemble
from linviz.data.errors import DataError
from linviz.data.grid import Cells, Grid
from linviz.data.layout import HEAD_ROWS, find_layout
from linviz.data.table import ReadOptions, Table, Watch, check_limits, part_of
from linviz.data.wording import listed, quoted
from linviz.solver.classes import number_name

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_BATCH_CELLS = 50_000


def is_workbook(start: bytes) -> bool:
    """By content, since many a program names its text export .xls."""
    return start.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(path: Path, options: ReadOptions, watch: Watch, max_rows: int | None) -> Table:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    watch(0)
    with _as_data_error(), path.open("rb") as file:
        if zipfile.is_zipfile(file):
            with zipfile.ZipFile(file) as archive:
                check_limits(size=sum(member.file_size for member in archive.infolist()))
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        found = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        found.sort(key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible)
        sheets = tuple(sheet.name for sheet in found)
        name = _sheet_name(sheets, options.sheet)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    try:
        table = _read_sheet(
            sheet, ReadOptions(header=options.header, decimal=options.decimal), watch, max_rows
        )
    except DataError as error:
        if len(sheets) == 1:
            raise
        raise type(error)(f"Sheet {quoted(name)}: {error} The sheets are {listed(sheets)}.") from error
    return replace(table, options=replace(table.options, decimal=options.decimal, sheet=name), sheets=sheets)


@contextmanager
def _as_data_error() -> Iterator[None]:
    from python_calamine import CalamineError, PasswordError

    damaged = "The file is a damaged workbook, or an archive that is no workbook."
    try:
        yield
    except PasswordError as error:
        raise DataError("The workbook is protected by a password. Save a copy without one.") from error
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        NotImplementedError,
        UnicodeError,
        EOFError,
    ) as error:
        raise DataError(damaged) from error
    except BaseException as error:
        if type(error).__name__ == "PanicException":  # from Rust; the class cannot be imported
            raise DataError(damaged) from error
        raise


def _sheet_name(sheets: tuple[str, ...], wish: str | None) -> str:
    if not sheets:
        raise DataError("The workbook has no sheet of cells.")
    if wish is None:
        return sheets[0]
    by_wish = {str(n): name for n, name in enumerate(sheets, 1)} | {name.casefold(): name for name in sheets}
    if wish.casefold() not in by_wish:
        raise DataError(f"The workbook has no sheet {quoted(wish)}. Its sheets are {listed(sheets, 20)}.")
    return by_wish[wish.casefold()]


def _read_sheet(sheet: CalamineSheet, options: ReadOptions, watch: Watch, max_rows: int | None) -> Table:
    if sheet.start is None:
        raise DataError("The table is empty.")
    check_limits(columns=sheet.width)
    rows = islice(sheet.iter_rows(), max_rows and max_rows + 2 * HEAD_ROWS)
    head = list(islice(rows, HEAD_ROWS))
    layout = find_layout([[_text(value).strip() for value in row] for row in head], options.header, None)
    body, line = chain(head[layout.start :], rows), layout.start + 1
    parts = [Grid.of_rows([], [], layout.width)]
    while batch := list(islice(body, _BATCH_CELLS // sheet.width)):
        watch(0.3 + 0.5 * min(1, line / sheet.height))
        part = Grid([_cells(values) for values in zip(*batch, strict=True)], line + np.arange(len(batch)))
        parts.append(part.take(part.filled))
        line += len(batch)
    return assemble(Grid.joined(parts), layout, options, part_of(watch, 0.8, 1))


def _cells(values: Sequence[object]) -> Cells:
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
    return number_name(value) if isinstance(value, float) else str(value).replace("\0", "")
