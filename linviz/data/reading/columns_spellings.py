"""Whole numbers that a float would not write back as they stand: 01234, and those of over 15 digits.

They may be quantities, as months are, or identifiers, as postcodes are. The reader need not guess: the
column holds numbers, and remembers how they were spelled.
"""

from dataclasses import replace

import numpy as np

from linviz.data.cells import differ_in_digits, has_own_spelling
from linviz.data.dataset import NO_LABEL, Column
from linviz.data.grid import Cells
from linviz.solver.classes import number_name
from linviz.wording import quoted

_ZERO_AND_ONE = {"0", "1", "00", "01"}


def with_spellings(column: Column, cells: Cells, *, may_guess: bool) -> Column:
    """Give a column of numbers the spellings in its `cells`.

    It gets labels where two spellings would be one number. With `may_guess`, a column of only 00 and 01 is
    taken for an outcome, which identifies nothing.
    """
    import pandas as pd

    if not len(cells.texts) or not column.is_whole:
        return column
    values = column.values
    positions, texts = pd.factorize(cells.texts)
    own = np.fromiter(map(has_own_spelling, texts.tolist()), bool, len(texts))
    is_spelled = np.append(own[positions], False)[cells.codes] & ~column.gaps
    if not is_spelled.any():
        return column
    spelled, used = pd.factorize(positions[cells.codes[is_spelled]])
    numbers = {text: float(text) for text in texts[used].tolist()}
    if may_guess and numbers.keys() <= _ZERO_AND_ONE and np.unique(values[~column.gaps]).tolist() == [0, 1]:
        guess = f"In {quoted(column.name)}, “00” and “01” were read as 0 and 1."
        return replace(column, notes=(*column.notes, guess), guesses=(*column.guesses, guess))

    spellings = {value: text for text, value in numbers.items()}
    plain = np.unique(values[~is_spelled & ~column.gaps]).tolist()
    # A spreadsheet's cell may hold as a number what another holds as text.
    rivals = numbers | {number_name(value): value for value in plain}
    clashes = {value: text for text, value in rivals.items() if spellings.get(value, text) != text}
    if not clashes:
        return replace(column, spellings=spellings)

    labels = [*map(number_name, plain), *numbers]
    codes = np.where(column.gaps, NO_LABEL, np.searchsorted(plain, values)).astype(np.int32)
    codes[is_spelled] = len(plain) + spelled
    column = column.with_codes(codes, labels)
    too_long = next((v for v, text in clashes.items() if differ_in_digits(text, spellings[v])), None)
    value = min(clashes) if too_long is None else too_long
    name, one, other = quoted(column.name), quoted(clashes[value]), quoted(spellings[value])
    if too_long is None:
        note = f"In {name}, {one} and {other} are two levels but one number. The kind “number” merges them."
        return replace(column, notes=(*column.notes, note))
    note = f"{name} was read as a category: {one} and {other} have too many digits to differ as numbers."
    return replace(column, notes=(*column.notes, note), declared_kind="category")
