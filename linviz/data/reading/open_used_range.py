"""Refusing a sheet whose few cells lie far apart, before it is loaded.

calamine allocates the whole rectangle around a sheet's cells, so one stray cell can cost gigabytes.
"""

import re
import struct
from collections.abc import Iterator
from zipfile import ZipFile

from linviz.data.errors import DataError
from linviz.data.reading.open_xlsx_parts import CHUNK, column_number, sheet_member, xml_chunks

_FREE_CELLS = 1_000_000  # a used range may hold this many cells, and one more for each byte of the sheet
_DIMENSION = re.compile(rb'<(?:\w+:)?dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')
_XLSX_CELL = re.compile(rb"""[<:]c (?:[^<>]*? )??r=["']([A-Z]{1,3})(\d{1,9})["'][^<>]*(?<!/)>(?!</)""")
_XLSB_DIMENSION = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # the record BrtWsDim
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^<>]*|/)?>")
_ODS_REPEAT = re.compile(rb"""-repeated=["'](\d{1,12})""")


def check_used_range(rows: int, columns: int, size: int) -> None:
    """Refuse a range of cells that is far larger than `size` bytes can fill."""
    if rows * columns > _FREE_CELLS + size:
        raise DataError(
            f"The sheet spans {rows:,} rows and {columns:,} columns, far more than its cells fill. "
            "Delete the stray cells far from the table."
        )


def check_archive(archive: ZipFile) -> None:
    """Check the sheets of an .ods or .xlsb workbook. An .ods is loaded whole as soon as it is opened."""
    for member in archive.infolist():
        if member.filename == "content.xml":
            for rows, columns in _ods_ranges(archive):
                check_used_range(rows, columns, member.file_size)
        elif re.fullmatch(r"xl/worksheets/[^/]+\.bin", member.filename):
            with archive.open(member) as stream:
                if record := _XLSB_DIMENSION.search(stream.read(1_000)):
                    top, bottom, left, right = struct.unpack("<4I", record[1])
                    check_used_range(bottom - top + 1, right - left + 1, 10 * member.file_size)


def check_xlsx_sheet(archive: ZipFile, sheet: str) -> None:
    """Check one sheet of an .xlsx workbook. Any other archive passes."""
    member = sheet_member(archive, sheet)
    if member is None:
        return
    size = archive.getinfo(member).file_size
    declared = _DIMENSION.search(next(xml_chunks(archive, member), b""))
    # The declared range counts cells that are only formatted, so it can clear a sheet but not condemn it.
    if size > CHUNK and declared and column_number(declared[1]) * int(declared[2]) <= size:
        return
    rows, letters = set[int](), set[bytes]()
    for chunk in xml_chunks(archive, member):
        if cells := _XLSX_CELL.findall(chunk):
            numbers = [int(number) for _, number in cells]
            rows |= {min(numbers), max(numbers)}
            letters |= {column for column, _ in cells}
    if rows:
        columns = list(map(column_number, letters))
        check_used_range(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1, size)


def _ods_ranges(archive: ZipFile) -> Iterator[tuple[int, int]]:
    """Find for each sheet the last row and the last column that hold a value, with repeats counted."""
    row = column = height = width = 0
    for chunk in xml_chunks(archive, "content.xml"):
        for tag, attributes in _ODS_TAG.findall(chunk):
            count = int(repeat[1]) if (repeat := _ODS_REPEAT.search(attributes)) else 1
            if tag == b"table":
                yield height, width
                row = height = width = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes:
                    height, width = row, max(width, column)
    yield height, width
