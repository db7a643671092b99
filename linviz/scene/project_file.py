"""Reading and writing .linviz files. docs/file-format.md describes them."""

from pathlib import Path

from linviz.data.errors import DataError
from linviz.progress import ProgressCallback, ignore_progress
from linviz.scene.atomic import atomic_write
from linviz.scene.project import Project

SUFFIX = ".linviz"


def is_project(path: Path) -> bool:
    """Return whether a path has the suffix of a project file."""
    return path.suffix.lower() == SUFFIX


def save_project(project: Project, path: Path) -> None:
    """Write the whole file or, on any failure, leave the old one as it was."""
    import msgspec

    from linviz.scene.storage.projects import store_project

    encode = msgspec.json.Encoder(enc_hook=lambda numpy_scalar: numpy_scalar.item()).encode
    head = msgspec.structs.asdict(store_project(project))
    tables = head.pop("tables")
    with atomic_write(path) as stream:
        # The steps are indented and each table takes one line, so that a lesson can be read in a diff.
        stream.write(msgspec.json.format(encode(head), indent=1).removesuffix(b"\n}") + b',\n "tables": [')
        for position, table in enumerate(tables):
            stream.write(b",\n  " if position else b"\n  ")
            stream.write(encode(table))
        stream.write(b"\n ]\n}\n")


def load_project(path: Path, on_progress: ProgressCallback = ignore_progress) -> Project:
    """Read a project file of any version. Raises DataError if that fails."""
    import msgspec

    from linviz.scene.storage.migrations import migrate
    from linviz.scene.storage.projects import restore_project
    from linviz.scene.storage.schema import FORMAT, VERSION, Header, StoredProject

    try:
        raw = path.read_bytes()
    except OSError as error:
        raise DataError(f"“{path.name}” cannot be read: {error.strerror}.") from error
    try:
        contents = msgspec.json.decode(raw)
        header = msgspec.convert(contents, Header)
        if header.format != FORMAT or header.version < 1:
            raise ValueError("it is of another format")
        if header.version <= VERSION:
            return restore_project(msgspec.convert(migrate(contents), StoredProject), on_progress)
    except (msgspec.MsgspecError, ValueError, TypeError, OverflowError, RecursionError) as error:
        cause = str(error).rstrip(".")
        raise DataError(f"“{path.name}” is damaged or is not a linviz project: {cause}.") from error
    raise DataError(
        f"“{path.name}” was saved by a newer linviz (format {header.version}; this one reads up to "
        f"{VERSION}). Update linviz to open it."
    )
