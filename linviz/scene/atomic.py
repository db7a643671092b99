"""Writing a file so that a crash or a full disk never leaves half of it."""

import io
import os
import shutil
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from linviz.data.errors import DataError

_ABANDONED_AFTER = 3600  # seconds without a write to a draft


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose contents take the place of `path` once all of them are on the disk.

    Raises DataError if the file is read-only or cannot be written.
    """
    try:
        if path.exists() and not path.is_file():  # a device or a pipe is written to, never replaced
            with path.open("wb") as stream:
                yield stream
        elif path.exists() and _is_read_only(path):
            raise DataError(f"“{path.name}” could not be written: it is read-only.")
        else:
            with _draft_of(Path(os.path.realpath(path))) as stream:  # through a link, not over it
                yield stream
    except OSError as error:
        raise DataError(f"“{path.name}” could not be written: {error.strerror or error}.") from error


def remove_drafts(target: Path) -> None:
    """Delete what killed saves left beside `target`: its own drafts, and abandoned ones of other files."""
    for draft in target.parent.glob(".linviz-*.part"):
        with suppress(OSError):
            abandoned = time.time() - draft.stat().st_mtime > _ABANDONED_AFTER
            if abandoned or draft.name.startswith(_draft_prefix(target)):
                draft.unlink()


def _is_read_only(path: Path) -> bool:
    # A rename ignores the file's permissions, and os.access ignores them for root.
    return not path.stat().st_mode & 0o222 or not os.access(path, os.W_OK)


def _draft_prefix(target: Path) -> str:
    return f".linviz-{zlib.crc32(os.fsencode(target.name)):08x}-"  # the name itself may be too long


@contextmanager
def _draft_of(target: Path) -> Iterator[BinaryIO]:
    remove_drafts(target)
    draft = target.with_name(f"{_draft_prefix(target)}{uuid.uuid4().hex[:12]}.part")
    stream = draft.open("wb")
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, draft)  # first, so that a private file's draft is private too
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def atomic_write_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    """Yield a text stream that replaces `path` as `atomic_write` does."""
    with atomic_write(path) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        yield text
        text.detach()  # flushes, and leaves the closing to `atomic_write`
