"""The checks that a Scene from a file must pass before anything is drawn from it."""

import re
from collections.abc import Iterator

from linviz.data.errors import DataError
from linviz.data.generators import values_of
from linviz.scene.comparison_models import COMPARISON_MODELS
from linviz.scene.display import MAX_FOLDS, MAX_SHOWN_RESAMPLES, SHAPES
from linviz.scene.scene import PinnedLine, Scene
from linviz.scene.specification import MAX_LEVELS, distinct_terms
from linviz.solver import MAX_TERMS, MODELS
from linviz.solver.classes import sort_classes
from linviz.solver.options import MAX_DEGREE
from linviz.solver.settings import MAX_CLASSES

MAX_TEST_SHARE = 0.9
MAX_WEIGHT = 1e150


def validation_errors(scene: Scene) -> Iterator[str]:
    """Yield what is wrong with a scene. Later checks lean on earlier ones, so take only the first."""
    data, display = scene.data, scene.display
    if scene.settings.model not in MODELS or not set(scene.compare) <= COMPARISON_MODELS.keys():
        yield "it names an unknown model"
    yield from _specification_errors(scene)
    if scene.classes != sort_classes(set(scene.classes)) or len(scene.classes) > MAX_LEVELS:
        yield "the classes are repeated, out of order or too many"
    if scene.generator_settings is not None:
        try:
            values_of(scene.generator_settings)
        except DataError as error:
            yield str(error)
    if scene.generator_settings is not None and len(data.columns) < 3:
        yield "a generated table lacks a column"
    if scene.threshold is not None and not threshold_in_range(scene, scene.threshold):
        yield "the threshold is out of range"
    if not (0 <= scene.split.share <= MAX_TEST_SHARE and 0 <= scene.split.seed < 2**31):
        yield "the test split is out of range"
    if display.limits is not None and not display.limits.drawable:
        yield "the axis limits cannot be drawn"
    if (
        min(*display.weight_axes, display.effects_feature) < 0
        or not 0 < display.miss_cost <= 1e6
        or max(map(abs, display.turn)) > 1e6
    ):
        yield "a view's option is out of range"
    if not (2 <= display.folds <= MAX_FOLDS and 0 <= display.fold_seed < 2**64):
        yield "the folds are out of range"
    if not (1 <= display.resample_count <= MAX_SHOWN_RESAMPLES and 0 <= display.resample_seed < 2**64):
        yield "the number of resamples or their seed is out of range"
    if not 0 < display.level < 1:
        yield "the confidence level is out of range"
    if not all(
        class_style.shape in SHAPES and re.fullmatch("#[0-9a-fA-F]{6}", class_style.colour)
        for class_style in scene.custom_styles
    ):
        yield "a class has an unknown colour or shape"
    if scene.my_line and max(map(abs, (*scene.my_line.weights, scene.my_line.intercept))) > MAX_WEIGHT:
        yield "the hand-placed line is out of range"
    if not all(map(_is_whole, scene.pins)):
        yield "a pinned line is incomplete"


def _specification_errors(scene: Scene) -> Iterator[str]:
    specification, data, display = scene.specification, scene.data, scene.display
    if not 0 < len(specification.terms) <= MAX_TERMS or not all(specification.terms):
        yield "the model has no terms, or too many"
    for name in (*specification.columns, *filter(None, [display.colour_by])):
        if name not in data.names:
            yield f"there is no column “{name}”"
    for term in (*specification.terms, display.axes):
        if any(variable.power < 1 for variable in term) or sum(v.power for v in term) > 2 * MAX_DEGREE:
            yield "a term has a power that is out of range"
    for variable in (variable for term in specification.terms for variable in term):
        if variable.categorical != (data[variable.column].labels is not None):
            yield f"column “{variable.column}” does not suit its use"
        if variable.categorical and (variable.transform is not None or variable.power > 1):
            yield f"the category “{variable.column}” is transformed"
    if len(specification.terms) > len(distinct_terms(specification.terms)):
        yield "a term is repeated"
    if (outcome := specification.outcome) is not None:
        if outcome.column in specification.features:
            yield f"column “{outcome.column}” is used twice"
        has_labels = data[outcome.column].labels is not None
        if outcome.categorical or outcome.power != 1 or (has_labels and not outcome.is_plain):
            yield f"the outcome “{outcome.column}” has a transform that does not suit it"
        if has_labels if specification.trials else scene.model.is_classifier and not has_labels:
            yield f"column “{outcome.column}” does not suit its use"
    if len({variable.column for variable in display.axes}) < len(display.axes) or len(display.axes) > 2:
        yield "the axes are repeated or too many"


def threshold_in_range(scene: Scene, threshold: float) -> bool:
    """Return whether a threshold is in the range of the scene's model."""
    return 0 < threshold < 1 if scene.model.scale == "probability" else abs(threshold) <= MAX_WEIGHT


def _is_whole(pin: PinnedLine) -> bool:
    count = len(pin.centres)
    levels = pin.levels or ((),) * count
    named = len(pin.variables) == len(pin.levels) == count
    return (
        1 <= count == len(pin.scales)
        and (named or (count <= 2 and not pin.variables and not pin.levels))
        and all(pin.scales)
        and 1 <= len(pin.weights) <= MAX_CLASSES
        and (len(pin.weights) == 1 or not pin.regression)
        and 0 < len(set(pin.powers)) == len(pin.powers) <= MAX_TERMS
        and all(len(row) == len(pin.powers) + 1 for row in pin.weights)
        and all(len(powers) == count and min(powers) >= 0 and any(powers) for powers in pin.powers)
        and all(
            power <= (len(names) or 2 * MAX_DEGREE**2)
            for powers in pin.powers
            for power, names in zip(powers, levels, strict=True)
        )
    )
