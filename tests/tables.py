"""A table with numbers and categories, for tests of models with many features."""

import numpy as np

from linviz.data.dataset import Column, Dataset
from linviz.scene.question_edits import with_formula
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification
from linviz.solver import Settings


def mixed_scene(formula, model="regression", count=60):
    """y and label depend on the positive numbers a, b and c, and on group, whose commonest level is p."""
    random = np.random.default_rng(5)
    a, b, c = random.uniform(1, 9, (3, count))
    group = np.resize([0, 0, 0, 1, 1, 2], count)
    y = 20 + a - 2 * b + 0.5 * c + 4 * group + random.normal(size=count)
    label = y + 4 * random.normal(size=count) > np.median(y)
    columns = [
        *(Column.of_numbers(name, values) for name, values in zip("abcy", (a, b, c, y), strict=True)),
        Column.of_codes("group", group, "pqr"),
        Column.of_codes("label", label, ["no", "yes"]),
    ]
    outcome = "y" if model == "regression" else "label"
    return with_formula(
        Scene(Dataset.of(columns), Specification.of_columns(outcome, "a"), Settings(model)), formula
    )
