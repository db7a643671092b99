"""Where a table came from, so that it can be read again in another way."""

from dataclasses import dataclass, field
from pathlib import Path

from linviz.data.errors import DataError
from linviz.data.reading import read_table, read_text, sheets_of
from linviz.data.reading.open_text import detect_encoding
from linviz.data.reading.options import ReadOptions, Table
from linviz.progress import ProgressCallback, ignore_progress

_MAX_SHOWN = 50_000  # characters


@dataclass(frozen=True)
class Source:
    """A file or a pasted text, with the options to read it by."""

    origin: Path | str  # a file, or pasted text
    options: ReadOptions = field(default_factory=ReadOptions)  # those that the user chose

    @property
    def path(self) -> Path | None:
        return self.origin if isinstance(self.origin, Path) else None

    @property
    def name(self) -> str:
        return "Pasted table" if self.path is None else self.path.name

    def sheets(self) -> tuple[str, ...]:
        return () if self.path is None else sheets_of(self.path)

    def first_lines(self, count: int) -> list[str]:
        """Return the first lines as they are written, to show for a table that cannot be read."""
        if isinstance(self.origin, str):
            return self.origin[:_MAX_SHOWN].splitlines()[:count]
        if not self.origin.is_file():
            return []
        try:
            encoding = self.options.encoding or detect_encoding(self.origin, ignore_progress, whole=False)[0]
            with self.origin.open(encoding=encoding) as stream:
                return stream.read(_MAX_SHOWN).splitlines()[:count]
        except (DataError, OSError, UnicodeError):
            return []

    def read(self, on_progress: ProgressCallback, max_rows: int | None = None) -> Table:
        """Read the table, or of a file only the first `max_rows` rows."""
        if isinstance(self.origin, Path):
            return read_table(self.origin, self.options, on_progress, max_rows)
        return read_text(self.origin, self.options)
