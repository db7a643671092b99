"""What the options ask of each column, by themselves or through another table's column of its name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linviz.arrays import Floats
from linviz.data.cells import PERCENT_SIGNS
from linviz.data.column_selection import find_name, find_namesake
from linviz.data.conventions import Conventions
from linviz.data.dataset import MAX_LABELS, Column
from linviz.data.errors import UnlikeColumn
from linviz.data.kinds import Kind
from linviz.data.reading.columns_sentinels import find_sentinels
from linviz.data.reading.options import ReadOptions
from linviz.data.units import distinct_units
from linviz.wording import quoted


@dataclass(frozen=True)
class Request:
    """How to read one column."""

    keep: bool = False  # guess no gap code or date, and merge no labels
    kind: Kind | None = None
    like: Column | None = None  # the column that these cells are further rows of
    is_spare: bool = False  # nothing is computed from it, so all but plain numbers stay as they are written

    @property
    def usual(self) -> Conventions:
        return Conventions() if self.like is None else self.like.conventions

    @property
    def known_labels(self) -> tuple[str, ...]:
        """The labels of `like`, unless they are names, of which there are too many to compare."""
        labels = () if self.like is None else self.like.labels or ()
        return labels if len(labels) <= MAX_LABELS else ()

    def gap_codes(self, values: Floats, *, positive: bool) -> list[float]:
        """Return the values that stand for a gap. A few further rows cannot tell, but their table can."""
        codes = find_sentinels(values, positive=positive)
        if self.like is None:
            return codes
        known = self.like.numbers
        low, high = np.fmin.reduce(known, initial=np.inf), np.fmax.reduce(known, initial=-np.inf)
        usual = (code for code in self.usual.gap_codes if code in values)
        return sorted({*usual, *(code for code in codes if not low <= code <= high)})

    def check_unit(self, unit: str) -> None:
        """Refuse further rows in another unit than their table's."""
        if self.like and self.usual.unit and len(distinct_units([self.usual.unit, unit])) > 1:
            raise UnlikeColumn(
                f"{quoted(self.like.name)} is in {quoted(self.usual.unit)} in the table but in "
                f"{quoted(unit)} in these rows, and linviz converts no unit."
            )

    def check_not_percentages(self, unit: str, values: Floats) -> None:
        """Refuse percentages below a column that has no unit and could hold shares, as a workbook's does."""
        if self.like and unit in PERCENT_SIGNS and self.like.seems_shares_beside(values):
            raise UnlikeColumn(
                f"{quoted(self.like.name)} has a % sign in these rows, but the table seems to hold shares, "
                "as a workbook holds 5% as 0.05. Write the numbers as the table does, without the sign."
            )

    def check_not_shares(self, values: Floats) -> None:
        """Refuse bare numbers that are all shares, as a workbook holds 5%, below a column of percentages."""
        if self.like is None or self.usual.unit not in PERCENT_SIGNS or (np.abs(values) > 1).any():
            return
        if (fractions := values[values % 1 > 0]).size and (np.abs(self.like.numbers) > 1).any():
            raise UnlikeColumn(
                f"{quoted(self.like.name)} holds percentages in the table, but {fractions[0]:g} in these "
                "rows has no % sign and could be a share. Write it as text with the sign."
            )


def requests_for(names: Sequence[str], options: ReadOptions) -> dict[str, Request]:
    """Return a request for each of a table's columns."""
    like = {own: column for column in options.like if (own := find_namesake(names, column.name))}
    requests = dict.fromkeys(names, Request(keep=bool(like), is_spare=bool(like)))
    for name, column in like.items():
        kind = "category" if column.kind == "category" else column.conventions.chosen_kind
        requests[name] = Request(column.conventions.kept, kind, column)
    for requested in options.keep:
        name = find_name(names, requested)
        requests[name] = replace(requests[name], keep=True)
    for requested, kind in options.types:
        name = find_name(names, requested)
        requests[name] = replace(requests[name], kind=kind, is_spare=False)
    return requests
