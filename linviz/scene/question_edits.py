"""Edits to what is predicted, from what, and on which rows. Each takes a Scene and returns the next one.

An edit that cannot be made raises a DataError that names the cause, so the last good scene stays.
"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np

from linviz.data.column_selection import check_feature, check_target, check_unambiguous
from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.data.outcomes import holds_classes
from linviz.scene.edits import check_class_count
from linviz.scene.filters import Combination, Filter, Predicate, parse_filter
from linviz.scene.formula import default_variable, parse_formula
from linviz.scene.partition import RowState
from linviz.scene.positions import points_coincide
from linviz.scene.row_weights import model_refusal
from linviz.scene.scene import Scene
from linviz.scene.specification import MAX_LEVELS, RowWeights, Specification, Term, Variable
from linviz.solver import MAX_DEGREE, Settings
from linviz.wording import listed, quoted


def with_specification(scene: Scene, specification: Specification) -> Scene:
    """Ask another question of the table, and drop whatever belonged to the old one."""
    old = scene
    data = _typed_columns(scene, specification)
    if specification == old.specification and data is old.data:
        return scene
    scene = replace(scene, data=data, specification=specification)
    check_rows(scene)
    if (specification.outcome, specification.terms) != (old.specification.outcome, old.specification.terms):
        scene = replace(scene.with_settings(start=None), my_line=None)
    return _following_plane(scene, old)


def _following_plane(scene: Scene, old: Scene) -> Scene:
    """Drop the styles, limits, jitter and pinned lines that were those of other classes or other axes."""
    if (scene.class_column, scene.specification.trials) != (old.class_column, old.specification.trials):
        scene = replace(scene.with_settings(positive=None), custom_styles=(), threshold=None)
    if scene.axes != old.axes:
        scene = replace(scene.with_display(limits=None), pins=())
    if (scene.axes, scene.specification.row_weights) != (old.axes, old.specification.row_weights):
        was_chosen = old.display.jitter and not points_coincide(old)
        scene = scene.with_display(jitter=was_chosen or points_coincide(scene))
    return scene


def _typed_columns(scene: Scene, specification: Specification) -> Dataset:
    """The table with its classes and categories held as labels, and the other columns in use as numbers."""
    data, outcome = scene.data, specification.outcome
    if not specification.terms:
        raise DataError("A model needs at least one feature.")
    if any(sum(variable.power for variable in term) > MAX_DEGREE for term in specification.terms):
        raise DataError(f"A product can have at most {MAX_DEGREE} factors.")
    for name in specification.columns:
        check_unambiguous(data[name])
    for variable in specification.variables:
        name = variable.column
        if outcome is not None and name == outcome.column:
            raise DataError(f"{quoted(name)} cannot be both a feature and the outcome.")
        if not variable.categorical:
            check_feature(data.included[name] if data[name].labels else data[name])
        data = data.with_column(data[name].as_classes() if variable.categorical else data[name].as_numbers())
    for variable in specification.variables:
        if variable.categorical != (data[variable.column].labels is not None):
            raise DataError(f"{quoted(variable.column)} cannot be both a number and a category.")
    if outcome is None:
        return data
    if specification.row_weights is not None and specification.row_weights.column == outcome.column:
        raise DataError(f"{quoted(outcome.column)} cannot be both the outcome and the row weights.")
    if (outcome, specification.trials) == (scene.specification.outcome, scene.specification.trials):
        return data
    if specification.trials:
        if not (outcome.is_plain and data.included[outcome.column].is_numeric):
            raise DataError(f"With trials, {quoted(outcome.column)} must hold plain counts of successes.")
        return data.with_column(data[outcome.column].as_numbers())
    check_target(passing_rows(data, specification, outcome.column), regression=not scene.model.is_classifier)
    if not scene.model.is_classifier:
        return data.with_column(data[outcome.column].as_numbers())
    if not outcome.is_plain:
        raise DataError(f"The classes in {quoted(outcome.column)} cannot be transformed. Use a regression.")
    classes = data[outcome.column].as_classes()
    if len(classes.labels or ()) > MAX_LEVELS:
        raise DataError(
            f"{quoted(outcome.column)} has more than {MAX_LEVELS} distinct values in the whole table, "
            "too many for classes."
        )
    return data.with_column(classes)


def passing_rows(data: Dataset, specification: Specification, name: str) -> Column:
    """Return a column's rows that are not excluded and that pass the filter."""
    kept = data.exclusions == 0
    if specification.where is not None:
        kept &= specification.where.evaluate(data).passes
    return data[name] if kept.all() else replace(data[name], values=data[name].values[kept])


def check_rows(scene: Scene) -> None:
    """Refuse impossible row weights, a filter that leaves no rows, and too many classes or levels."""
    specification, partition = scene.specification, scene.partition
    if partition.refusal:
        raise DataError(partition.refusal)
    if RowState.FILTERED in partition.unused and specification.where is not None:
        passing = specification.where.evaluate(scene.data).passes & (scene.data.exclusions == 0)
        if not passing.any():
            raise DataError(f"No row passes the filter {specification.where}.")
    for variable in specification.variables:
        column = scene.data[variable.column]
        if len(column.labels or ()) > MAX_LEVELS:
            count = len(np.unique(column.values[partition.index]))
            if count > MAX_LEVELS:
                raise DataError(
                    f"{quoted(column.name)} has {count:,} levels; a category may have {MAX_LEVELS}."
                )


def with_formula(scene: Scene, text: str) -> Scene:
    """Take the outcome, the terms and the intercept from a formula."""
    specification, intercept = parse_formula(text, scene.data, scene.specification)
    if not intercept and "intercept" not in scene.model.options:
        raise DataError(f"{scene.model.title} always has an intercept, so the formula cannot remove it.")
    return with_specification(scene.with_settings(intercept=intercept), specification)


def with_typed_formula(scene: Scene, text: str) -> Scene:
    """Take a formula in which a new outcome decides between a classifier and a regression."""
    outcome = parse_formula(text, scene.data, scene.specification).specification.outcome
    assert outcome is not None
    if outcome.column != scene.target or not outcome.is_plain:
        scene = _ready_for(scene, outcome.is_plain and holds_classes(scene.data.included[outcome.column]))
    return with_formula(scene, text)


def with_filter(scene: Scene, text: str) -> Scene:
    """Use only the rows that pass a filter, or with an empty text all of them."""
    where = parse_filter(text, scene.data) if text.strip() else None
    return with_specification(scene, replace(scene.specification, where=where))


def _conjuncts(where: Filter | None) -> tuple[Filter, ...]:
    if isinstance(where, Combination) and where.operator == "and":
        return where.parts
    return () if where is None else (where,)


def conditions_on(scene: Scene, name: str) -> tuple[Filter, ...]:
    """Return the parts of the filter that every row must pass and that read only this column."""
    return tuple(part for part in _conjuncts(scene.specification.where) if part.columns == (name,))


def with_conditions(scene: Scene, name: str, conditions: Iterable[Filter]) -> Scene:
    """Replace the filter's conditions on one column, and keep its others."""
    parts = [part for part in _conjuncts(scene.specification.where) if part.columns != (name,)]
    for condition in conditions:
        parts.append(parse_filter(str(condition), scene.data))  # which checks it
        condition.changed(partial(_refuse_parting_one_number, scene.data[name]))
    where = Combination("and", tuple(parts)) if len(parts) > 1 else next(iter(parts), None)
    return with_specification(scene, replace(scene.specification, where=where))


def _refuse_parting_one_number(column: Column, condition: Predicate) -> Predicate:
    """A filter compares numbers, so it would keep or drop the levels 01 and 1 together."""
    if column.labels is not None and column.is_numeric:
        named = {column.parse(value): value for value in condition.values if value in column.labels}
        for label in set(column.labels).difference(condition.values):
            if twin := named.get(column.parse(label)):
                raise DataError(
                    f"{quoted(twin)} and {quoted(label)} are one number to a filter. "
                    f"To part them, open the table again with {quoted(column.name)} as a category."
                )
    return condition


def with_outcome(scene: Scene, name: str, classifies: bool | None = None) -> Scene:
    """Predict another column. Unless told, its kind decides between a classifier and a regression."""
    if classifies is None:
        classifies = holds_classes(scene.data.included[name])
    specification = scene.specification.without_feature(name)
    if not specification.terms:  # it was the only feature, so the old outcome or another column stands in
        spare = (scene.target, *(column.name for column in scene.data.columns if column.is_numeric))
        features = [other for other in spare if other is not None and other != name][:1]
        specification = specification.with_terms((default_variable(scene.data, f),) for f in features)
    return with_specification(_ready_for(scene, classifies), replace(specification, outcome=Variable(name)))


def _ready_for(scene: Scene, classifies: bool) -> Scene:
    """Return the scene with a model of the wanted kind, for an outcome that is about to be set."""
    if classifies == scene.model.is_classifier or scene.specification.trials:
        return scene
    return _with_model_before_outcome(scene, Settings().model if classifies else "regression")


def _with_model_before_outcome(scene: Scene, model: str) -> Scene:
    """Change the model and leave the outcome open, where `with_settings` would pick one by itself."""
    settings = replace(scene.settings, model=model, start=None)
    asked = replace(scene.specification, outcome=None)
    scene = replace(scene.with_display(limits=None), settings=settings, specification=asked)
    return replace(scene, threshold=None, pins=())


def with_row_weights(scene: Scene, weights: RowWeights | None) -> Scene:
    """Weight the rows by a column, or with None all alike.

    Trials turn a regression into a logistic one. Without them, the outcome's kind decides again.
    """
    specification = replace(scene.specification, row_weights=weights)
    if weights is not None:
        if not scene.data.included[weights.column].is_numeric:
            raise DataError(f"{quoted(weights.column)} holds text, so it cannot weight the rows.")
        if (others := specification.without_feature(weights.column)).terms:
            specification = others
    if specification.trials and not scene.model.is_classifier:
        scene = _with_model_before_outcome(scene, Settings().model)
    elif scene.specification.trials and not specification.trials and scene.target is not None:
        asked = replace(specification, outcome=None)
        plain = replace(scene.with_settings(positive=None), specification=asked, threshold=None)
        scene = with_outcome(plain.with_display(limits=None), scene.target)
    if weights is not None and (refusal := model_refusal(scene.model, weights.kind, weights.column)):
        raise DataError(refusal)
    return with_specification(scene, specification)


def with_features(scene: Scene, names: Iterable[str]) -> Scene:
    """Add a main effect for each of these columns: numbers as they are, and text as a category."""
    new = [name for name in names if name not in scene.features]
    for name in new:
        check_feature(scene.data.included[name], text_allowed=True)
    return with_terms(scene, [*scene.specification.terms, *((default_variable(scene.data, n),) for n in new)])


def without_term(scene: Scene, term: Term) -> Scene:
    """Remove one term, and with a main effect those interactions that would bring it back."""

    def goes(other: Term) -> bool:
        return other == term or (len(term) == 1 and term[0] in other and any(v.categorical for v in other))

    return with_terms(scene, (other for other in scene.specification.terms if not goes(other)))


def with_terms(scene: Scene, terms: Iterable[Term]) -> Scene:
    """Predict the outcome from these terms."""
    return with_specification(scene, scene.specification.with_terms(terms))


def without_feature(scene: Scene, name: str) -> Scene:
    """Remove every term that reads a column."""
    return with_specification(scene, scene.specification.without_feature(name))


def with_variable_replaced(scene: Scene, old: Variable, new: Variable) -> Scene:
    """Read a column in another way, as under a log or as a category, wherever the terms read it as `old`."""

    def replaced(variable: Variable) -> Variable:
        if variable.base != old.base:
            return variable
        return replace(new, power=1 if new.categorical else variable.power * new.power // old.power or 1)

    axes = tuple(replaced(variable) for variable in scene.display.axes)
    if any(variable.categorical for variable in axes) and len(axes) > 1:
        axes = ()
    changed = with_specification(scene, scene.specification.with_variables_changed(replaced))
    return _following_plane(changed.with_display(axes=axes), scene)


def with_reference(scene: Scene, name: str, level: str) -> Scene:
    """Compare the other levels of a category with this one."""
    if Variable(name, categorical=True) not in scene.specification.variables:
        raise DataError(f"{quoted(name)} is not a category among the features, so it has no reference level.")
    column = scene.data[name]
    labels = column.labels or ()
    present = [labels[code] for code in np.unique(column.values[scene.partition.index])]
    found = level if level in labels else column.label_like(level)
    if found is None or found not in present:
        raise DataError(f"No row in use has {quoted(level)} in {quoted(name)}. It has {listed(present, 10)}.")
    specification = scene.specification.with_reference(name, found)
    return replace(scene.with_settings(start=None), specification=specification, my_line=None)


def with_axes(scene: Scene, *variables: Variable) -> Scene:
    """Draw these one or two features. A category can only be the sole one."""
    if len(variables) > 1 and any(variable.categorical for variable in variables):
        raise DataError("A category can be on the horizontal axis only when no feature is on the other.")
    if len({variable.column for variable in variables}) < len(variables):
        raise DataError(f"{quoted(variables[0].column)} cannot be on both axes.")
    return _following_plane(scene.with_display(axes=variables), scene)


def with_on_axis(scene: Scene, variable: Variable, vertical: bool) -> Scene:
    """Put a feature on one axis. If it is on the other already, the two change places."""
    if variable.categorical or not scene.model.is_classifier:
        return with_axes(scene, variable)
    x, y = scene.axes.x, scene.axes.y
    candidates = (
        (x, y, *scene.specification.variables) if vertical else (y, x, *scene.specification.variables)
    )
    other = next((v for v in candidates if v and not v.categorical and v.column != variable.column), None)
    if other is None:
        return with_axes(scene, variable)
    return with_axes(scene, other, variable) if vertical else with_axes(scene, variable, other)


def with_colours(scene: Scene, name: str | None) -> Scene:
    """Colour a regression's points by a column of classes, or with None by the default."""
    data = scene.data
    if name is not None:
        numeric = (variable.column for variable in scene.specification.variables if not variable.categorical)
        if name == scene.target or name in numeric:
            raise DataError(f"{quoted(name)} is in use as a number, so it cannot colour the points.")
        data = data.with_column(data[name].as_classes())
        check_class_count(scene, data[name])
    return _following_plane(replace(scene.with_display(colour_by=name), data=data), scene)
