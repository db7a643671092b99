"""What a model is: a row of facts, and a function from a FitContext to a Solution."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

from linviz.solver.coding import Coding
from linviz.solver.context import FitContext, Solution
from linviz.solver.losses import Loss
from linviz.solver.objective import Objective
from linviz.solver.options import Optimizer
from linviz.solver.penalty import Penalty
from linviz.solver.problem import Problem
from linviz.solver.settings import DEFAULTS, Settings

FARTHEST_LOGIT = 745.0  # stands for probabilities of exactly 0 and 1


_OPTIMIZER_OPTIONS: dict[Optimizer, frozenset[str]] = {
    "exact": frozenset(),
    "gd": frozenset({"learning_rate", "epochs", "start"}),
    "minibatch": frozenset({"learning_rate", "epochs", "start", "seed", "batch_size"}),
    "sgd": frozenset({"learning_rate", "epochs", "start", "seed"}),
    "momentum": frozenset({"learning_rate", "epochs", "start", "momentum"}),
    "adam": frozenset({"learning_rate", "epochs", "start", "momentum"}),
    "newton": frozenset({"epochs", "start"}),
}
_TRAINING_OPTIONS = frozenset().union(*_OPTIMIZER_OPTIONS.values())
OPTIMIZERS = tuple(_OPTIMIZER_OPTIONS)
# The options of a model that minimises a smooth loss and a penalty with any of the optimizers.
SMOOTH_OPTIONS = _TRAINING_OPTIONS | {
    "degree",
    "intercept",
    "l1",
    "l2",
    "standardize",
    "optimizer",
    "reduction",
}


@dataclass(frozen=True, eq=False)
class Model:
    """One row of the table of models."""

    name: str
    title: str
    explanation: str
    method: str  # the family of mathematics, for derivations and exported code
    scale: Literal["score", "probability"] | None  # what the threshold is on; None for regression
    options: frozenset[str]
    loss_name: str
    loss: Loss
    coding: Callable[[tuple[str, ...], Settings], Coding]
    solve: Callable[[FitContext], Solution]
    per_class_loss: Loss | None = None
    optimizers: tuple[Optimizer, ...] = ()
    has_margins: bool = False
    row_weights: frozenset[str] = frozenset({"counts"})  # the fields of `Problem` that may weight its rows
    has_inference: bool = False  # whether its unpenalised optimum has standard errors

    def __reduce__(self) -> tuple[Callable[[str], "Model"], tuple[str]]:
        """Pickle it by name, so that it comes back as the very row of the table."""
        return _from_table, (self.name,)

    @property
    def is_classifier(self) -> bool:
        """Whether the target is a class."""
        return self.scale is not None

    @property
    def multiclass(self) -> bool:
        """Whether it can give each class a score."""
        return self.per_class_loss is not None

    def score_at(self, output: float) -> float:
        """The score that gives an output on the threshold's scale."""
        if self.scale != "probability":
            return output
        if 0 < output < 1:
            return math.log(output / (1 - output))
        return math.copysign(FARTHEST_LOGIT, output - 0.5)

    def loss_for(self, coding: Coding) -> Loss:
        """The loss that suits a coding."""
        return self.per_class_loss if coding.per_class and self.per_class_loss else self.loss

    def objective(self, coding: Coding, settings: Settings, problem: Problem) -> Objective:
        """What it minimises on a problem. The penalty does not know the terms' scales yet."""
        used = self.effective(settings)
        return Objective(
            self.loss_for(coding),
            # ½‖w‖² + C·loss has the same optimum as loss + ‖w‖² / 2C.
            Penalty(l2=1 / used.cost) if "cost" in self.options else Penalty(used.l1, used.l2),
            settings.reduction == "mean",
            coding.balanced_weights(problem.y, problem.row_weights) if used.balance else None,
        )

    def options_in_use(self, settings: Settings) -> frozenset[str]:
        """The options that the model reads with the chosen optimizer."""
        if not self.optimizers:
            return self.options
        return (self.options - _TRAINING_OPTIONS) | _OPTIMIZER_OPTIONS[settings.optimizer]

    def unused(self, settings: Settings) -> list[str]:
        """The options that were changed from their defaults but are not in use."""
        return [name for name in settings.changed if name not in self.options_in_use(settings)]

    def effective(self, settings: Settings) -> Settings:
        """The settings with every option that is not in use at its default."""
        unused: dict[str, Any] = {name: DEFAULTS[name] for name in self.unused(settings)}
        return replace(settings, **unused) if unused else settings


def _from_table(name: str) -> Model:
    from linviz.solver.models import MODELS  # which imports this module

    return MODELS[name]
