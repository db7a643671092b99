"""The checks that a Scene from a file must pass before anything is drawn from it."""

import re
from collections.abc import Iterator

from linviz.data.errors import DataError
from linviz.data.generators import values_of
from linviz.scene.comparison_models import COMPARISON_MODELS
from linviz.scene.display import SHAPES
from linviz.scene.scene import PinnedLine, Scene
from linviz.solver import MODELS
from linviz.solver.classes import sort_classes
from linviz.solver.settings import MAX_CLASSES, MAX_DEGREE

MAX_TEST_SHARE = 0.9
LARGEST_WEIGHT = 1e150


def validation_errors(scene: Scene) -> Iterator[str]:
    """What is wrong with the scene. Later checks lean on earlier ones, so take only the first."""
    roles, data, display = scene.roles, scene.data, scene.display
    for name in (*roles.numeric, *(() if roles.label is None else (roles.label,))):
        if name not in data.names:
            yield f"there is no column “{name}”"
        if (data[name].labels is not None) != (name == roles.label) or roles.numeric.count(name) > 1:
            yield f"column “{name}” does not suit its use"
    if roles.label in roles.numeric:
        yield f"column “{roles.label}” is used twice"
    if scene.classes != sort_classes(set(scene.classes)) or len(scene.classes) > MAX_CLASSES:
        yield "the classes are repeated, out of order or too many"
    if scene.settings.model not in MODELS or not set(scene.compare) <= COMPARISON_MODELS.keys():
        yield "it names an unknown model"
    if scene.recipe is not None:
        try:
            values_of(scene.recipe)
        except DataError as error:
            yield str(error)
    if scene.recipe is not None and len(data.columns) < 3:
        yield "a generated table lacks a column"
    if scene.threshold is not None and not threshold_suits(scene, scene.threshold):
        yield "the threshold is out of range"
    if not (0 <= scene.split.share <= MAX_TEST_SHARE and 0 <= scene.split.seed < 2**31):
        yield "the test split is out of range"
    if display.limits is not None and not display.limits.drawable:
        yield "the axis limits cannot be drawn"
    if min(display.weight_axes) < 0 or not 0 < display.miss_cost <= 1e6 or max(map(abs, display.turn)) > 1e6:
        yield "a view's option is out of range"
    if not all(look.shape in SHAPES and re.fullmatch("#[0-9a-fA-F]{6}", look.colour) for look in scene.looks):
        yield "a class has an unknown colour or shape"
    if scene.my_line and max(map(abs, (*scene.my_line.weights, scene.my_line.intercept))) > LARGEST_WEIGHT:
        yield "the hand-placed line is out of range"
    if not all(map(_is_whole, scene.pins)):
        yield "a pinned line is incomplete"


def threshold_suits(scene: Scene, threshold: float) -> bool:
    return 0 < threshold < 1 if scene.model.scale == "probability" else abs(threshold) <= LARGEST_WEIGHT


def _is_whole(pin: PinnedLine) -> bool:
    return (
        1 <= len(pin.centres) == len(pin.scales) <= 2
        and all(pin.scales)
        and 1 <= len(pin.weights) <= MAX_CLASSES
        and (len(pin.weights) == 1 or not pin.regression)
        and bool(pin.powers)
        and all(len(row) == len(pin.powers) + 1 for row in pin.weights)
        and all(len(p) == len(pin.centres) and 0 <= min(p) <= max(p) <= MAX_DEGREE for p in pin.powers)
    )
