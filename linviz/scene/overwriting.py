"""Checks that keep an output from replacing a file that the user still needs."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from linviz.data.errors import DataError


def same_file(one: Path, other: Path) -> bool:
    """Return whether two paths lead to one file, by whatever spelling, symbolic link or hard link."""
    try:
        return one.samefile(other)
    except OSError:  # one of them is yet to be written
        return os.path.realpath(one) == os.path.realpath(other)


def protect_inputs(output: Path, inputs: Iterable[Path]) -> None:
    """Raise DataError if writing `output` would replace one of `inputs`."""
    for path in inputs:
        if same_file(output, path):
            raise DataError(
                f"Writing “{output.name}” would replace “{path.name}”, which the data was read from. "
                "Choose another name."
            )


def checksum(path: Path) -> bytes | None:
    """Return a hash of a file's contents, or None if there is no file that can be read.

    A file's time would not do: it is coarse on memory sticks, and synchronising a folder changes it.
    """
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").digest()
    except OSError:
        return None
