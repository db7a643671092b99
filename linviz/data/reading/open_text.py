"""A file's bytes as chunks of whole lines."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from linviz.data.errors import DataError
from linviz.data.reading.options import ENCODINGS
from linviz.progress import ProgressCallback
from linviz.wording import quoted

_CHUNK_SIZE = 1_000_000  # characters: long enough to parse fast, short enough to keep the window alive
_MAX_LINE_LENGTH = 100_000_000  # a pasted matrix may be one line
_SAMPLE = 65_536  # bytes
_CLOSE = 0.7  # an encoding with this share of the best one's confidence is a rival
_UNICODE = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def detect_encoding(path: Path, on_progress: ProgressCallback, *, whole: bool) -> tuple[str, tuple[str, ...]]:
    """Return the file's encoding, and a note if that is unsure. `whole` is False to look only at the top."""
    import chardet

    sample = _non_ascii_lines(path, on_progress, whole)
    guess, *others = chardet.detect_all(
        sample, ignore_threshold=True, compat_names=False, include_encodings=[*ENCODINGS, *_UNICODE]
    )
    encoding = guess["encoding"]
    if encoding is None:
        raise DataError("The file is neither text nor a workbook.")
    text = sample.decode(encoding, errors="replace")
    rivals = (other["encoding"] for other in others if other["confidence"] >= _CLOSE * guess["confidence"])
    is_sure = all(sample.decode(rival, errors="replace") == text for rival in rivals if rival)
    if is_sure or sample.isascii() or encoding.startswith("utf"):
        return encoding, ()
    cells = re.split(r'[,;|"\t\r\n]', text)
    example = next((cell for cell in cells if not cell.isascii()), "")
    note = (
        f"The text encoding was guessed as {ENCODINGS.get(encoding, encoding)} ({encoding}). "
        f"If {quoted(example)} looks wrong, choose another."
    )
    return encoding, (note,)


def _non_ascii_lines(path: Path, on_progress: ProgressCallback, whole: bool) -> bytes:
    """Return the first lines that tell encodings apart. Lines of digits only blur the statistics."""
    with path.open("rb") as file:
        while (sample := file.read(_SAMPLE)) and (whole or file.tell() < 4 * _CHUNK_SIZE):
            if b"\0" in sample:  # UTF-16 and UTF-32 cannot be cut at the byte of a line end
                return sample + file.read(_SAMPLE)
            if not sample.isascii():
                sample += file.read(_SAMPLE) + file.readline(_SAMPLE)
                return b"".join(line for line in sample.splitlines(keepends=True) if not line.isascii())
            on_progress(0)
    return b""


def read_chunks(stream: TextIO, size: int, on_progress: ProgressCallback) -> Iterator[str]:
    """Yield the text in chunks of whole lines. `stream` must translate line ends; `size` is for progress."""
    done = 0
    try:
        while chunk := stream.read(_CHUNK_SIZE):
            rest = stream.readline(_MAX_LINE_LENGTH)
            if len(rest) == _MAX_LINE_LENGTH:
                raise DataError(
                    f"A line is longer than {_MAX_LINE_LENGTH:,} characters, so this is not a table."
                )
            on_progress(min(1, done / size))
            chunk += rest
            done += len(chunk)
            for mark in "\ufeff\0\x1a":  # the byte order marks of joined files, padding, the end mark of DOS
                chunk = chunk.replace(mark, "") if mark in chunk else chunk
            yield chunk
    except UnicodeError as error:
        raise DataError(f"The file is not {stream.encoding} text throughout. Save it as UTF-8.") from error
