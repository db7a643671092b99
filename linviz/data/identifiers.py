"""Recognising columns that only number the rows."""

import re

import numpy as np

from linviz.data.dataset import Column

_NUMBER_WORDS = {"no", "nr", "num", "number", "nummer", "numero", "número", "numéro", "index", "idx"}
_COUNTER_NAMES = (
    {"#", "n°", "nº", "№", "row", "rownames", "rowid", "rownum", "rownumber"}
    | {"sno", "sn", "s/n", "slno", "srno"}
    | {"obs", "observation", "case", "record", "entry", "serial", "sample", "item", "person", "student"}
    | {"subject", "participant", "patient", "respondent", "序号", "编号", "番号", "번호"}
)
# Counting these measures something, as in "Week no" or "Atomic number".
_PERIODS = {"hour", "day", "week", "month", "year", "trial", "cycle", "step"}
_QUANTITIES = {*_PERIODS, "atomic", "mass", "mach", "acid"}
_WORD = re.compile(r"[A-Z]?[^\W\d_A-Z]+|[A-Z]+(?![a-z])|#")


def is_row_counter(column: Column) -> bool:
    """Whether the column numbers the rows. Both its name and its values must say so.

    Under a name such as "No" the values count up by one, though a few rows may have been dropped.
    Under a name such as "PassengerId" they may be any distinct whole numbers.
    """
    words = [word.casefold() for word in _WORD.findall(column.name)] or [""]
    name = column.name.casefold().replace(" ", "").replace(".", "")
    is_id = "id" in (words[0], words[-1])
    has_suffix = words[-1] in {*_NUMBER_WORDS, "#"} or name.endswith("id")  # as in "passengerid"
    is_numbering = has_suffix and _QUANTITIES.isdisjoint(words)
    if not (is_id or is_numbering or name in _COUNTER_NAMES) or column.kind != "number":
        return False
    values = column.numbers[~column.gaps]
    if len(values) < 2 or (values % 1).any():
        return False
    steps = np.diff(np.sort(values))
    return bool(steps.all() and (is_id or 4 * np.count_nonzero(steps == 1) >= 3 * len(steps)))
