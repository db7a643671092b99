"""Small scenes that tests start from."""

from dataclasses import fields, is_dataclass, replace

import numpy as np

from linviz.data.dataset import Column, Dataset
from linviz.data.generators import GeneratorSettings
from linviz.scene.display import Display, Limits
from linviz.scene.new_scenes import blank, from_generator
from linviz.scene.samples import SAMPLES
from linviz.scene.scene import Scene
from linviz.scene.specification import RowWeights, Specification
from linviz.solver import Settings

PLANE = Limits((0.0, 10.0), (0.0, 10.0))


def scene_of(x, y, labels, limits=PLANE, **settings):
    """`y` may be None for one feature, and `labels` a string of one-letter classes."""
    names = sorted(set(labels))
    columns = [Column.of_numbers("u", x), *([] if y is None else [Column.of_numbers("v", y)])]
    columns.append(Column.of_codes("kind", [names.index(label) for label in labels], names))
    specification = Specification.of_columns("kind", "u" if y is None else "uv")
    scene = Scene(Dataset.of(columns), specification, display=Display(None if y is None else limits))
    return scene.with_settings(**settings)


def blobs(count=40, classes="AB", seed=1, **settings):
    """Overlapping classes around the middle of a 0 to 10 plane."""
    codes = np.arange(count) % len(classes)
    angles = np.pi * 1.25 + 2 * np.pi * codes / len(classes)
    x, y = (
        5
        + 1.5 * np.array([np.cos(angles), np.sin(angles)])
        + np.random.default_rng(seed).normal(0, 1.2, (2, count))
    )
    return scene_of(x, y, [classes[code] for code in codes], **settings)


def regression(x, y, **settings):
    data = Dataset.of([Column.of_numbers("x", x), Column.of_numbers("y", y)])
    return Scene(data, Specification.of_columns("y", ["x"]), Settings("regression", **settings))


def weighted(scene, kind, values):
    data = Dataset.of([*scene.data.columns, Column.of_numbers("k", values)])
    return replace(
        scene, data=data, specification=replace(scene.specification, row_weights=RowWeights(kind, "k"))
    )


def generated(name, /, **values):
    return from_generator(GeneratorSettings(name, tuple(values.items())), blank())


def sample(title):
    return next(sample for sample in SAMPLES if sample.title == title).scene()


def contents(value):
    """Equal for two scenes, or any of their parts, exactly when they are the same to the bit."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.tobytes()
    if is_dataclass(value):
        return {field.name: contents(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, tuple):
        return tuple(contents(item) for item in value)
    return value
