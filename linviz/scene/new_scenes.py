"""The Scenes that work starts from: an empty plane, a table, generated points."""

from __future__ import annotations

import string
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from linviz.data.column_selection import choose_columns, default_features, looks_like_classes
from linviz.data.dataset import Column, Dataset, Origin
from linviz.data.errors import DataError
from linviz.data.generators import GENERATORS, GeneratorSettings, generate
from linviz.data.identifiers import is_row_counter
from linviz.data.outcomes import first_features, holds_classes, rank_outcomes
from linviz.scene.display import Display, Limits
from linviz.scene.edits import append_table
from linviz.scene.formula import default_variable
from linviz.scene.positions import HEIGHT_SPAN
from linviz.scene.question_edits import with_specification
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification, Variable
from linviz.solver import MODELS, Settings
from linviz.wording import quoted

if TYPE_CHECKING:
    from linviz.data.reading import Table

Blank = Literal["two features", "one feature", "regression"]

REGRESSION = Settings(model="regression")
_MOST_TRIED = 5  # outcomes


def blank(kind: Blank = "two features") -> Scene:
    """Return an empty plane to click points on."""
    names = {"two features": ("x₁", "x₂"), "one feature": ("x",), "regression": ("x", "y")}[kind]
    data = Dataset.of([*(Column.of_numbers(n, []) for n in names), Column.of_codes("class", [], "AB")])
    limits = Limits((0.0, 10.0), (0.0, 10.0) if len(names) > 1 else HEIGHT_SPAN)
    scene = Scene(data, Specification.of_columns("class", names), display=Display(limits))
    return scene.with_settings(model=REGRESSION.model) if kind == "regression" else scene


def with_columns(scene: Scene, features: Sequence[str] | None = None, target: str | None = None) -> Scene:
    """Give the scene's model these columns; what is left out follows the default rule."""
    data, weights = scene.data, scene.specification.row_weights
    if weights is not None:  # which is never a default
        data = data.with_column(replace(data[weights.column], is_metadata=True))
    numeric_target = not scene.model.is_classifier or scene.specification.trials is not None
    features, target = choose_columns(data, regression=numeric_target, features=features, target=target)
    terms = [(default_variable(scene.data, name),) for name in features]
    specification = replace(scene.specification, outcome=Variable(target)).with_terms(terms)
    return with_specification(scene.with_display(axes=()), specification)


def scene_of_table(table: Table, settings: Settings) -> Scene:
    """Wrap a table in a Scene whose features and target `with_columns` has yet to pick."""
    specification = Specification.of_columns(None, table.data.names[:1])
    return Scene(
        table.data, specification, settings, display=Display(confidence_band=True), notes=table.notes
    )


def declared_classes(table: Table) -> str | None:
    """Return the class column that the file itself names, as Orange and Weka files do."""
    target = table.target
    return target if target and looks_like_classes(table.data.included[target]) else None


def predicting(table: Table, outcome: str) -> Scene:
    """Open a table to predict one column from a few first features. Its points start locked."""
    scene = scene_of_table(table, Settings() if holds_classes(table.data.included[outcome]) else REGRESSION)
    features = first_features(table.data, outcome)
    return replace(with_columns(scene, features or None, outcome), locked=True)


def from_table(table: Table) -> Scene:
    """Open a table with the likeliest outcome that can be fitted, or else with none."""
    for outcome in rank_outcomes(table.data, table.target)[:_MOST_TRIED]:
        with suppress(DataError):
            return predicting(table, outcome)
    scene = replace(scene_of_table(table, REGRESSION), locked=True)
    try:
        return with_columns(scene)
    except DataError:
        # A row counter is no default, but the table must open for the user to pick it.
        features = default_features(table.data)
        counters = [c.name for c in table.data.included.columns if is_row_counter(c)]
        if not features or not counters:
            raise
        note = f"{quoted(counters[0])} only numbers the rows, so it is not picked by default."
        return replace(
            with_specification(scene, Specification.of_columns(None, features[:1])),
            notes=(*scene.notes, note),
        )


def outcome_is_in_doubt(table: Table, scene: Scene) -> bool:
    """Whether to ask what to predict: not if there is one candidate, nor for x and y, or x, y and a class."""
    candidates = rank_outcomes(table.data, table.target)
    if scene.target is None or len(candidates) < 2:
        return scene.target is None
    features = (scene.data[name] for name in scene.features)
    plain_classes = scene.model.is_classifier and not any(map(holds_classes, features))
    all_in_use = set(candidates) <= set(scene.specification.model_columns)
    return not (all_in_use and (plain_classes or scene.target.casefold() == "y"))


def from_generator(generator_settings: GeneratorSettings, like: Scene) -> Scene:
    """Generate points, under the settings of `like` where they suit the data."""
    if like.generator_settings is not None and like.generator_settings.name == generator_settings.name:
        return _regenerated(generator_settings, like.generator_settings, like)
    data = generate(generator_settings)
    regression = GENERATORS[generator_settings.name].regression
    settings = replace(like.settings, positive=None, start=None)
    if MODELS[settings.model].is_classifier == regression:
        settings = REGRESSION if regression else Settings()
    display = replace(like.display, limits=None)
    scene = Scene(
        data,
        like.specification,
        settings,
        split=like.split,
        display=display,
        generator_settings=generator_settings,
    )
    return _with_generated_columns(scene)


def _with_generated_columns(scene: Scene) -> Scene:
    """Give the scene the usual question for a generator's table, whose columns are x, y and the class."""
    x, y, label = scene.data.names
    if scene.model.is_classifier:
        specification, colour_by = Specification.of_columns(label, [x, y]), None
    else:
        specification, colour_by = Specification.of_columns(y, [x]), label
    return replace(scene.with_display(axes=(), colour_by=colour_by), specification=specification)


def _regenerated(generator_settings: GeneratorSettings, earlier: GeneratorSettings, scene: Scene) -> Scene:
    """Replace the generated points by new ones. Names, and points added by hand, stay."""
    old, (x, y, label) = scene.data, generate(generator_settings).columns
    if (names := old.columns[2].as_classes().labels or ()) != label.labels:
        label = label.with_codes(label.values, generated_class_names(earlier, old))
    data = Dataset.of(replace(new, name=name) for new, name in zip((x, y, label), old.names, strict=False))
    added = old.take(old.origins == Origin.ADDED)
    fresh = replace(scene, data=data, generator_settings=generator_settings, custom_styles=scene.class_styles)
    if not _reads_only(scene, data):
        fresh = _with_generated_columns(fresh)
    if len(added) or names != label.labels:
        return append_table(fresh, Dataset.of(added.columns[:3]))
    return fresh


def _reads_only(scene: Scene, data: Dataset) -> bool:
    """Whether `data` has every column that the scene uses, held in the same way."""
    names = (*scene.specification.columns, *filter(None, [scene.display.colour_by]))
    return all(n in data.names and (data[n].labels is None) == (scene.data[n].labels is None) for n in names)


@lru_cache(maxsize=1)
def _generated_classes(generator_settings: GeneratorSettings) -> Column:
    return generate(generator_settings).columns[2]


def generated_class_names(generator_settings: GeneratorSettings, data: Dataset) -> list[str]:
    """Return the present name of each of a generator's classes, as the unedited rows show it."""
    generated_classes, classes = _generated_classes(generator_settings), data.columns[2].as_classes()
    names = classes.labels or ()
    untouched = (data.origins == Origin.READ) & (data.ids < len(generated_classes.values)) & ~classes.gaps
    was, now = generated_classes.values[data.ids[untouched]], classes.values[untouched]
    found = {code: names[now[was == code][0]] for code in np.unique(was).tolist()}
    spare = (letter for letter in string.ascii_uppercase if letter not in found.values())
    return [found.get(code) or next(spare) for code in range(len(generated_classes.labels or ()))]
