"""Printing to a standard stream that may be a closed pipe or a file on a full disk."""

import errno
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from linviz.data.errors import DataError

_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL)  # Windows reports the second


def print_output(text: str) -> None:
    """Print to standard output, or raise DataError. A reader may stop early, as `head` does."""
    try:
        _print(text, sys.stdout)
    except OSError as error:
        if error.errno not in _CLOSED_PIPE:
            raise DataError(f"Standard output could not be written: {error.strerror}.") from error


def print_error(text: str) -> None:
    """Print to standard error, if it can be written."""
    with suppress(OSError):
        _print(text, sys.stderr)


def _print(text: str, stream: TextIO) -> None:
    try:
        print(text, file=stream, flush=True)
    except OSError:
        # Python would try the rest again at exit, complain, and change the exit status.
        with suppress(OSError), Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())
        raise
