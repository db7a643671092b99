"""The parts of the shipped samples that lessons ask questions of. A lesson's file holds only those parts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linviz.analysis.coefficients import Coefficient, coefficient_table
from linviz.analysis.result import analyse
from linviz.data.dataset import Column, Dataset
from linviz.scene.new_scenes import REGRESSION
from linviz.scene.question_edits import with_typed_formula
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification
from scripts.lessons.kit import numbers, sample, within

_PENGUIN_COLUMNS = {
    "flipper": "flipper_length_mm",
    "bill_length": "bill_length_mm",
    "bill_depth": "bill_depth_mm",
    "species": "species",
    "sex": "sex",
}


def penguins(formula: str, spare: Sequence[str] = (), **levels: str) -> Scene:
    """The birds of these levels that have a value in the formula's columns and in the `spare` ones."""
    whole = sample("Palmer penguins")
    columns = [replace(whole.data[old], name=new) for new, old in _PENGUIN_COLUMNS.items()]
    table = Dataset.of([Column.of_numbers("mass", whole.data["body_mass_g"].values / 1000), *columns])
    names = [name for name in table.names if name in formula or name in spare]
    kept = ~np.any([table[name].gaps for name in names], axis=0)
    for name, level in levels.items():
        kept &= table[name].values == (table[name].labels or ()).index(level)
    data = Dataset.of(replace(table[name], values=table[name].values[kept]) for name in names)
    notes = (whole.notes[0], "Mass is in kg and lengths are in mm. Birds with a gap are left out.")
    scene = Scene(data, Specification.of_columns(names[0], names[1:]), REGRESSION, locked=True, notes=notes)
    return with_typed_formula(scene, formula).with_display(view=None)


def engel(formula: str) -> Scene:
    """Engel's households, to a hundredth of a franc."""
    whole = sample("Engel's food budgets")
    data = Dataset.of(Column.of_numbers(c.name, c.values.round(2)) for c in whole.data.columns)
    return with_typed_formula(replace(whole, data=data), formula)


def anscombe(numeral: str) -> Scene:
    whole = sample(f"Anscombe's quartet {numeral}")
    scene = numbers(*(column.values for column in whole.columns_in_use))
    return within(replace(scene, notes=whole.notes[:1]), (2.0, 20.0), (2.0, 14.0))


def coefficients(scene: Scene) -> Sequence[Coefficient]:
    """The rows of the coefficient table, with the intercept last."""
    table = coefficient_table(analyse(scene))
    assert table is not None
    return table.rows
