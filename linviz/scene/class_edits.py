"""Edits to the classes themselves."""

import string
from dataclasses import replace

import numpy as np

from linviz.data.dataset import NO_LABEL, Column
from linviz.data.errors import DataError
from linviz.scene.edits import check_class_count, delete_points
from linviz.scene.question_edits import with_colours, with_specification
from linviz.scene.scene import PinnedLine, Scene
from linviz.scene.specification import Variable
from linviz.solver.classes import class_number, number_name


def _label_column(scene: Scene) -> Column:
    _refuse_trials(scene)
    assert scene.class_column is not None
    return scene.data[scene.class_column]


def _refuse_trials(scene: Scene) -> None:
    if scene.specification.trials:
        raise DataError("With trials, the classes are always failure and success.")


def _with_labels(scene: Scene, column: Column) -> Scene:
    """Classes are kept sorted, so their looks are written down before their positions change."""
    check_class_count(scene, column)
    return replace(
        scene.with_settings(start=None), data=scene.data.with_column(column), custom_styles=scene.class_styles
    )


def next_class_name(scene: Scene) -> str:
    """Return a name for a new class that no class has yet."""
    numbers = [class_number(name) for name in scene.classes]
    if numbers and None not in numbers:
        return number_name(max(number or 0 for number in numbers) + 1)
    taken = {name.upper() for name in scene.classes} or {"A"}
    return next(letter for letter in string.ascii_uppercase if letter not in taken)


def add_class(scene: Scene, name: str) -> Scene:
    """Add a class with no points yet. Points that had no class column become class A."""
    _refuse_trials(scene)
    if scene.class_column is None:
        column = Column.of_codes(scene.data.unused_name("class"), np.zeros(len(scene.data)), ["A"])
        scene = replace(scene, data=scene.data.with_column(column))
        if scene.model.is_classifier:
            scene = with_specification(scene, replace(scene.specification, outcome=Variable(column.name)))
        else:
            scene = with_colours(scene, column.name)
    return _with_labels(scene, _label_column(scene).with_label(name))


def rename_class(scene: Scene, code: int, name: str) -> Scene:
    """Give a class another name."""
    column, old, name = _label_column(scene), scene.classes[code], name.strip()
    if not name:
        raise DataError("A class needs a name.")
    if column.label_like(name) not in (None, old):
        raise DataError(f"There is already a class named “{name}”.")
    names = [name if label == old else label for label in scene.classes]
    renamed = _with_labels(scene, column.with_codes(column.values, names))
    positive = name if scene.settings.positive == old else scene.settings.positive
    if positive is None and len(names) == 2 and renamed.classes[-1] != names[-1]:
        positive = names[-1]  # a new name must not turn the fit around
    held = tuple((column.name, name) if pair == (column.name, old) else pair for pair in scene.display.held)
    return replace(
        renamed.with_display(held=held),
        specification=scene.specification.with_level_renamed(column.name, old, name),
        settings=replace(renamed.settings, positive=positive),
        custom_styles=tuple(replace(s, name=new) for s, new in zip(scene.class_styles, names, strict=True)),
        pins=tuple(_pin_with_level_renamed(pin, column.name, old, name) for pin in scene.pins),
    )


def _pin_with_level_renamed(pin: PinnedLine, column: str, old: str, new: str) -> PinnedLine:
    def renamed(labels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(new if label == old else label for label in labels)

    by_variable = zip(pin.variables, pin.levels, strict=True)
    levels = tuple(renamed(own) if variable.column == column else own for variable, own in by_variable)
    return replace(pin, output_classes=renamed(pin.output_classes), levels=levels)


def recolour_class(scene: Scene, code: int, colour: str) -> Scene:
    """Give a class another colour."""
    custom_styles = list(scene.class_styles)
    custom_styles[code] = replace(custom_styles[code], colour=colour)
    return replace(scene, custom_styles=tuple(custom_styles))


def remove_class(scene: Scene, code: int) -> Scene:
    """Drop a class and its points."""
    name = scene.classes[code]
    scene = delete_points(scene, np.flatnonzero(scene.codes == code))
    column = _label_column(scene)
    codes = np.where(column.gaps, NO_LABEL, column.values - (column.values > code))
    scene = _with_labels(scene, column.with_codes(codes, [c for c in scene.classes if c != name]))
    return scene.with_settings(positive=None) if scene.settings.positive == name else scene
