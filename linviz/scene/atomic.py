"""Writing a file so that a crash or a full disk never leaves half of it."""

import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TextIO

from linviz.data.errors import DataError


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents take the place of `path` once all of them are on the disk."""
    target = Path(os.path.realpath(path))  # through a link, not over it
    draft = target.with_name(f".linviz-{uuid.uuid4().hex[:12]}.part")
    try:
        stream = draft.open("wb")
        try:
            with stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(f"“{path.name}” could not be written: {error.strerror or error}.") from error


@contextmanager
def replacing_text(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    with replacing(path) as stream:
        text = io.TextIOWrapper(stream, encoding, newline="")
        yield text
        text.detach()  # flushes, and leaves the closing to `replacing`
