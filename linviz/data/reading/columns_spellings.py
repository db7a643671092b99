"""Whole numbers that a float would not write back as they stand: 01234, and those of over 15 digits.

They may be quantities, as months are, or identifiers, as postcodes are. The reader need not guess: the
column holds numbers, and remembers how they were spelled.
"""

from dataclasses import replace

import numpy as np

from linviz.data.cells import INEXACT, has_own_spelling
from linviz.data.dataset import NO_LABEL, Column
from linviz.data.grid import NO_TEXT, Cells
from linviz.data.reading.columns_labels import MAX_LABELS, all_as_text
from linviz.wording import quoted

_ZERO_AND_ONE = {"0", "1", "00", "01"}


def with_spellings(column: Column, cells: Cells, *, may_guess: bool, may_split: bool) -> Column:
    """Give a column of numbers the spellings in its `cells`.

    With `may_split`, it gets labels where two spellings would be one number. With `may_guess`, a column of
    only 00 and 01 is taken for an outcome, which identifies nothing.
    """
    values = column.values
    if not len(cells.texts) or not column.is_whole:
        return column
    by_code = np.full(len(cells.texts) + 1, np.nan)
    by_code[cells.codes[~column.gaps]] = values[~column.gaps]
    by_code[NO_TEXT] = np.nan
    used = np.flatnonzero(~np.isnan(by_code))
    pairs = zip(by_code[used].tolist(), cells.texts[used].tolist(), strict=True)
    numbers = {text: value for value, text in pairs if has_own_spelling(text)}
    if not numbers:
        return column
    if may_guess and numbers.keys() <= _ZERO_AND_ONE and np.unique(values[~column.gaps]).tolist() == [0, 1]:
        guess = f"In {quoted(column.name)}, “00” and “01” were read as 0 and 1."
        return replace(column, notes=(*column.notes, guess), guesses=(*column.guesses, guess))

    spellings = {value: text for text, value in numbers.items()}
    cells = all_as_text(cells)
    is_spelled = np.array([*(text in numbers for text in cells.texts.tolist()), False])[cells.codes]
    plain = np.unique(values[~is_spelled & ~column.gaps]).tolist()
    # A spreadsheet's cell may hold as a number what another holds as text.
    rivals = {column.format(value): value for value in plain} | numbers
    clashes = {value: text for text, value in rivals.items() if spellings.get(value, text) != text}
    column = replace(column, spellings={v: text for v, text in spellings.items() if v not in clashes})
    if not clashes or not may_split:
        return column

    code_of = {text: code for code, text in enumerate(rivals)}
    spelled = np.array([*(code_of.get(text, NO_LABEL) for text in cells.texts.tolist()), NO_LABEL])
    unspelled = np.searchsorted(plain, values)  # they come first among the rivals
    codes = np.where(column.gaps, NO_LABEL, np.where(is_spelled, spelled[cells.codes], unspelled))
    if len(rivals) > MAX_LABELS:
        column = replace(column, values=codes.astype(np.int32), labels=tuple(rivals))
    else:
        column = column.with_codes(codes, list(rivals))
    value = min(clashes)
    name, one, other = quoted(column.name), quoted(clashes[value]), quoted(spellings[value])
    if value < INEXACT:
        note = f"In {name}, {one} and {other} are two levels but one number. The kind “number” merges them."
        return replace(column, notes=(*column.notes, note))
    note = f"{name} was read as a category: {one} and {other} have too many digits to differ as numbers."
    return replace(column, notes=(*column.notes, note), declared_kind="category")
