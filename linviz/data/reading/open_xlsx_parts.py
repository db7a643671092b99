"""What calamine does not tell of an .xlsx workbook, read from its XML."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

CHUNK = 1_000_000  # bytes
_MAX_TAG_LENGTH = 10_000
_ZERO_PADDED = re.compile(r"(0{2,20})(?:;@)?")


def padded_columns(archive: ZipFile, sheet: str) -> dict[int, int]:
    """Find the columns, counted from 0, with a number format such as 00000, and how many digits it shows."""
    try:
        styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    except (KeyError, ElementTree.ParseError):
        return {}
    formats = {
        entry.get("numFmtId"): len(found[1])
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if (found := _ZERO_PADDED.fullmatch(entry.get("formatCode", "")))
    }
    digits = {
        b"%d" % style: formats[entry.get("numFmtId")]
        for style, entry in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if entry.get("numFmtId") in formats
    }
    if not digits or (member := sheet_member(archive, sheet)) is None:
        return {}
    cell = re.compile(rb'[<:]c r="([A-Z]{1,3})\d+"[^<>]*? s="(%b)"' % b"|".join(digits))
    found_cells = {pair: None for chunk in xml_chunks(archive, member) for pair in cell.findall(chunk)}
    return {column_number(letters) - 1: digits[style] for letters, style in found_cells}


def sheet_member(archive: ZipFile, sheet: str) -> str | None:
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


def xml_chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """Yield a file of XML in pieces that cut no tag in two."""
    rest = b""
    with archive.open(member) as stream:
        while chunk := stream.read(CHUNK):
            whole, bracket, tag = (rest + chunk).rpartition(b"<")
            rest = bracket + tag[:_MAX_TAG_LENGTH]
            yield whole


def column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
