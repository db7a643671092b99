"""Least-squares classification: linear regression with the class, coded as a number, as y."""

from dataclasses import replace

from linviz.solver.classes import class_number
from linviz.solver.coding import PLUS_MINUS, ZERO_ONE, Coding, one_against_rest, wants_each_class
from linviz.solver.losses import SQUARED, SQUARED_PER_CLASS
from linviz.solver.model import OPTIMIZERS, SMOOTH_OPTIONS, Model
from linviz.solver.models import regression
from linviz.solver.settings import Settings

_MAX_TARGET = 1e100


def code_classes(classes: tuple[str, ...], settings: Settings) -> Coding:
    """The chosen targets where they suit the classes, and otherwise the default ones."""
    targets = settings.targets
    if targets in ("zero-one", "plus-minus"):
        return one_against_rest(classes, settings, ZERO_ONE if targets == "zero-one" else PLUS_MINUS)
    if wants_each_class(classes, settings) or (targets == "one-hot" and len(classes) == 2):
        return Coding(classes, per_class=True)
    coding = one_against_rest(classes, settings, ZERO_ONE)
    if len(classes) == 2:
        low, high = map(class_number, coding.output_classes)
        if low is not None and high is not None and -_MAX_TARGET < low < high < _MAX_TARGET:
            return replace(coding, levels=(low, high))
    return coding


MODEL = Model(
    name="least-squares",
    title="Least-squares classifier",
    explanation="Treats each class as a number, fits a regression to it, and cuts that at the threshold.",
    method="least-squares",
    scale="score",
    options=SMOOTH_OPTIONS | {"targets", "positive", "balance"},
    optimizers=OPTIMIZERS,
    loss_name="half squared error",
    loss=SQUARED,
    per_class_loss=SQUARED_PER_CLASS,
    coding=code_classes,
    solve=regression.solve,
)
