"""A file's bytes as blocks of whole lines."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from linviz.data.errors import DataError
from linviz.data.table import ENCODINGS
from linviz.progress import Watch

_BLOCK = 1_000_000  # characters: long enough to parse fast, short enough to keep the window alive
_LONGEST_LINE = 100_000_000  # a pasted matrix may be one line
_SAMPLE = 65_536  # bytes
_UNICODE = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def open_text(path: Path, encoding: str | None, watch: Watch, *, whole: bool) -> TextIO:
    """Open a file in its own encoding. `whole` is False where only its top will be read."""
    import chardet

    encoding = (
        encoding
        or chardet.detect(
            _telling_bytes(path, watch, whole), compat_names=False, include_encodings=[*ENCODINGS, *_UNICODE]
        )["encoding"]
    )
    if encoding is None:
        raise DataError("The file is neither text nor a workbook.")
    return path.open(encoding=encoding)


def _telling_bytes(path: Path, watch: Watch, whole: bool) -> bytes:
    """The first stretch that is more than plain ASCII: the only accent may be in the last row."""
    with path.open("rb") as file:
        while (sample := file.read(_SAMPLE)) and (whole or file.tell() < 4 * _BLOCK):
            if not sample.isascii() or b"\0" in sample:
                return sample + file.read(_SAMPLE)
            watch(0)
    return b""


def blocks_of(stream: TextIO, size: int, watch: Watch) -> Iterator[str]:
    """`stream` must translate its line ends. `size` is roughly its length."""
    done = 0
    try:
        while block := stream.read(_BLOCK):
            rest = stream.readline(_LONGEST_LINE)
            if len(rest) == _LONGEST_LINE:
                raise DataError(
                    f"A line is longer than {_LONGEST_LINE:,} characters, so this is not a table."
                )
            watch(min(1, done / size))
            block += rest
            done += len(block)
            for mark in "\ufeff\0\x1a":  # the byte order marks of joined files, padding, the end mark of DOS
                block = block.replace(mark, "") if mark in block else block
            yield block
    except UnicodeError as error:
        raise DataError(f"The file is not {stream.encoding} text throughout. Save it as UTF-8.") from error
