"""Refusing a sheet whose few cells lie far apart, before it is loaded.

calamine allocates the whole rectangle around a sheet's cells, so one stray cell can cost gigabytes.
"""

import re
import struct
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from linviz.data.errors import DataError

_FREE_CELLS = 1_000_000  # a used range may hold this many cells, and one more for each byte of the sheet
_CHUNK = 1_000_000  # bytes
_MAX_TAG_LENGTH = 10_000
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
    member = _xlsx_member(archive, sheet)
    if member is None:
        return
    size = archive.getinfo(member).file_size
    declared = _DIMENSION.search(next(_chunks(archive, member), b""))
    # The declared range counts cells that are only formatted, so it can clear a sheet but not condemn it.
    if size > _CHUNK and declared and _column_number(declared[1]) * int(declared[2]) <= size:
        return
    rows, letters = set[int](), set[bytes]()
    for chunk in _chunks(archive, member):
        if cells := _XLSX_CELL.findall(chunk):
            numbers = [int(number) for _, number in cells]
            rows |= {min(numbers), max(numbers)}
            letters |= {column for column, _ in cells}
    if rows:
        columns = list(map(_column_number, letters))
        check_used_range(max(rows) - min(rows) + 1, max(columns) - min(columns) + 1, size)


def _xlsx_member(archive: ZipFile, sheet: str) -> str | None:
    """Return the name of the file in the archive that holds the sheet."""
    try:
        book, links = (
            ElementTree.fromstring(archive.read(name))
            for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
        )
    except (KeyError, ElementTree.ParseError):  # no .xlsx, or one that calamine will judge
        return None
    entries = (entry for entry in book.iterfind(".//{*}sheet") if entry.get("name") == sheet)
    ids = [value for entry in entries for key, value in entry.items() if key.endswith("}id")]
    targets = (link.get("Target", "") for link in links if link.get("Id") in ids)
    members = (str(PurePosixPath("/xl", target)).lstrip("/") for target in targets)
    return next((member for member in members if member in archive.namelist()), None)


def _ods_ranges(archive: ZipFile) -> Iterator[tuple[int, int]]:
    """Find for each sheet the last row and the last column that hold a value, with repeats counted."""
    row = column = height = width = 0
    for chunk in _chunks(archive, "content.xml"):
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


def _chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """Yield a file of XML in pieces that cut no tag in two."""
    rest = b""
    with archive.open(member) as stream:
        while chunk := stream.read(_CHUNK):
            whole, bracket, tag = (rest + chunk).rpartition(b"<")
            rest = bracket + tag[:_MAX_TAG_LENGTH]
            yield whole


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
