"""Naming the binary formats that linviz does not read."""

import re
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from linviz.data.errors import DataError

SIGNATURE_LENGTH = 32
_COMPRESSION = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9]1AY&SY)|(?P<lzma>\xfd7zXZ\0)")
_R_DATA = re.compile(
    rb"(?P<RData>RD[ABX][23]\r?\n[ABX]\r?\n)"
    rb"|(?P<rds>X\n\0\0\0[\2\3]|B\n[\2\3]\0\0\0|A\r?\n[23]\r?\n\d{6}\r?\n(?:131840|197888)\r?\n)"
)


def refuse_unsupported(path: Path, start: bytes) -> None:
    """Raise a DataError for an R data file or any other compressed file. `start` is its first bytes."""
    if compression := _COMPRESSION.match(start):
        # Each module has its own errors for a damaged file, which is refused below all the same.
        with suppress(Exception), import_module(str(compression.lastgroup)).open(path) as file:
            start = file.read(SIGNATURE_LENGTH)
    if found := _R_DATA.match(start):
        raise DataError(
            f"This is an R data file (.{found.lastgroup}), which linviz does not read. "
            "In R, save the table with write.csv()."
        )
    if compression:
        raise DataError("The file is compressed. Unpack it, and open the table that it holds.")
