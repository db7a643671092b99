"""What was decided on reading a column, so that further rows are read in the same way."""

from dataclasses import dataclass

from linviz.data.date_formats import DateOrder
from linviz.data.durations import DurationFormat
from linviz.data.kinds import Kind


@dataclass(frozen=True)
class Conventions:
    """How a column's source wrote its values. None stands where neither the cells nor the user told."""

    decimal: str | None = None
    separator: str | None = None  # between the cells of its table
    dates: DateOrder | None = None
    last_year: int | None = None  # the latest that a year of two digits can stand for
    durations: DurationFormat | None = None
    unit: str | None = None
    gap_codes: tuple[float, ...] = ()  # those that were guessed
    missing: tuple[str, ...] = ()  # by `ReadOptions.missing`
    chosen_kind: Kind | None = None  # by `ReadOptions.types`
    kept: bool = False  # by `ReadOptions.keep`
