"""The Scenes that work starts from: an empty plane, a table, generated points."""

import string
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import numpy as np

from linviz.data.column_selection import choose_columns, default_features, is_measurement, looks_like_classes
from linviz.data.dataset import Column, Dataset, Origin
from linviz.data.errors import DataError
from linviz.data.generators import GENERATORS, GeneratorSettings, generate
from linviz.data.identifiers import is_row_counter
from linviz.data.reading import Table
from linviz.scene.display import Display, Limits
from linviz.scene.edits import append_table, with_roles
from linviz.scene.positions import HEIGHT_SPAN
from linviz.scene.scene import Roles, Scene
from linviz.solver import MODELS, Settings
from linviz.wording import quoted

Blank = Literal["two features", "one feature", "regression"]

REGRESSION = Settings(model="regression")


def blank(kind: Blank = "two features") -> Scene:
    """Return an empty plane to click points on."""
    names = {"two features": ("x₁", "x₂"), "one feature": ("x",), "regression": ("x", "y")}[kind]
    data = Dataset.of([*(Column.of_numbers(n, []) for n in names), Column.of_codes("class", [], "AB")])
    y = names[1] if len(names) > 1 else None
    return Scene(
        data,
        Roles(names[0], y, "class"),
        REGRESSION if kind == "regression" else Settings(),
        display=Display(Limits((0.0, 10.0), (0.0, 10.0) if y else HEIGHT_SPAN)),
    )


def with_columns(scene: Scene, features: Sequence[str] | None = None, target: str | None = None) -> Scene:
    """Give the scene's model these columns; what is left out follows the default rule."""
    is_classifier = scene.model.is_classifier
    (x, *others), target = choose_columns(
        scene.data, regression=not is_classifier, features=features, target=target
    )
    if is_classifier:
        return with_roles(scene, Roles(x, next(iter(others), None), target, tuple(others[1:])))
    label = None if scene.roles.label in (x, target, *others) else scene.roles.label
    return with_roles(scene, Roles(x, target, label, tuple(others)))


def scene_of_table(table: Table, settings: Settings) -> Scene:
    """Wrap a table in a Scene whose features and target `with_columns` has yet to pick."""
    return Scene(table.data, Roles(table.data.names[0]), settings, notes=table.notes)


def declared_classes(table: Table) -> str | None:
    """Return the class column that the file itself names, as Orange and Weka files do."""
    target = table.target
    return target if target and looks_like_classes(table.data.included[target]) else None


def from_table(table: Table) -> Scene:
    """Classify where a column looks like classes, and otherwise regress."""
    with suppress(DataError):
        scene = with_columns(scene_of_table(table, Settings()), target=declared_classes(table))
        if not is_measurement(table.data.included[scene.target or ""]):
            return scene
    scene = scene_of_table(table, REGRESSION)
    try:
        return with_columns(scene)
    except DataError:
        # A row counter is no default, but the table must open for the user to pick it.
        features = default_features(table.data)
        counters = [c.name for c in table.data.included.columns if is_row_counter(c)]
        if not features or not counters:
            raise
        note = f"{quoted(counters[0])} only numbers the rows, so it is not picked by default."
        return replace(scene, roles=Roles(features[0]), notes=(*scene.notes, note))


def from_generator(recipe: GeneratorSettings, like: Scene) -> Scene:
    """Generate points, under the settings of `like` where they suit the data."""
    if like.recipe is not None and like.recipe.name == recipe.name:
        return _regenerated(recipe, like.recipe, like)
    data = generate(recipe)
    x, y, label = data.names
    roles = Roles(x, y, label)
    regression = GENERATORS[recipe.name].regression
    settings = replace(like.settings, positive=None, start=None)
    if MODELS[settings.model].is_classifier == regression:
        settings = REGRESSION if regression else Settings()
    display = replace(like.display, limits=None)
    return Scene(data, roles, settings, split=like.split, display=display, recipe=recipe)


def _regenerated(recipe: GeneratorSettings, earlier: GeneratorSettings, scene: Scene) -> Scene:
    """Replace the generated points by new ones. Names, and points added by hand, stay."""
    old, (x, y, label) = scene.data, generate(recipe).columns
    if (names := old.columns[2].as_classes().labels or ()) != label.labels:
        label = Column.of_codes(
            "", label.values, _current_class_names(generate(earlier).columns[2], old, names)
        )
    data = Dataset.of(replace(new, name=name) for new, name in zip((x, y, label), old.names, strict=False))
    added = old.take(old.origins == Origin.ADDED)
    across, up, classes = data.names
    fresh = replace(
        scene, data=data, recipe=recipe, roles=Roles(across, up, classes), looks=scene.class_styles
    )
    if len(added) or names != label.labels:
        return append_table(fresh, Dataset.of(added.columns[:3]))
    return fresh


def _current_class_names(generated_classes: Column, data: Dataset, names: tuple[str, ...]) -> list[str]:
    """Return the present name of each of a generator's classes, as the unedited rows show it."""
    classes = data.columns[2].as_classes()
    untouched = (data.origins == Origin.READ) & (data.ids < len(generated_classes.values)) & ~classes.gaps
    was, now = generated_classes.values[data.ids[untouched]], classes.values[untouched]
    found = {code: names[now[was == code][0]] for code in np.unique(was).tolist()}
    spare = (letter for letter in string.ascii_uppercase if letter not in found.values())
    return [found.get(code) or next(spare) for code in range(len(generated_classes.labels or ()))]
