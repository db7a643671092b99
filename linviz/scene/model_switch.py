"""What a change between a classifier and a regression does to the question. The picture stays as it was."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from linviz.data.column_selection import is_measurement, looks_like_classes
from linviz.scene.specification import Specification, Variable

if TYPE_CHECKING:
    from linviz.scene.scene import Scene


def as_regression(scene: Scene) -> Scene:
    """Ask a classifier's scene for a regression: the vertical axis becomes the outcome.

    With one feature on the plane, or a category among the features, the class stays the outcome.
    """
    specification, x, y = scene.specification, scene.axes.x, scene.axes.y
    if y is None or any(variable.categorical for variable in specification.variables):
        return scene
    remaining = specification.without_feature(y.column)
    if x.column not in remaining.features:
        remaining = remaining.with_terms([(x,), *remaining.terms])
    scene = scene.with_display(axes=scene.display.axes[:1], colour_by=scene.class_column)
    return replace(scene, specification=replace(remaining, outcome=y.base))


def as_classification(scene: Scene) -> Scene:
    """Ask a regression's scene for classes: the colours become the outcome, and the old outcome a feature.

    An outcome that is classes already, such as 0 and 1, stays the outcome unless colours were chosen.
    """
    specification, outcome, x = scene.specification, scene.axes.y, scene.axes.x
    if outcome is None:
        return scene
    column, classes = scene.data[outcome.column], scene.class_column
    if scene.display.colour_by is None and looks_like_classes(column) and not is_measurement(column):
        data = scene.data.with_column(column.as_classes())
        specification = replace(specification, outcome=Variable(outcome.column))
        return replace(scene.with_display(limits=None), data=data, specification=specification, pins=())
    if classes is not None:
        specification = specification.without_feature(classes)
    specification = replace(_with_feature_after(specification, x, outcome), outcome=None)
    if classes is not None:
        specification = replace(specification, outcome=Variable(classes))
    axes = (x, outcome) if scene.display.axes and not x.categorical else ()
    limits = None if x.categorical else scene.display.limits
    return replace(scene.with_display(axes=axes, colour_by=None, limits=limits), specification=specification)


def _with_feature_after(specification: Specification, earlier: Variable, added: Variable) -> Specification:
    terms = list(specification.terms)
    terms.insert(terms.index((earlier,)) + 1 if (earlier,) in terms else len(terms), (added,))
    return specification.with_terms(terms)
