"""Linear models on numpy alone: arrays and settings in, a frozen Fit out."""

from linviz.solver.basis import MAX_TERMS
from linviz.solver.classes import class_number, number_name, sort_classes
from linviz.solver.model import Model
from linviz.solver.models import MODELS
from linviz.solver.path import TrainingPath
from linviz.solver.problem import Problem, SolverError
from linviz.solver.replay import training_errors, training_losses
from linviz.solver.result import Fit
from linviz.solver.settings import (
    MAX_CLASSES,
    MAX_DEGREE,
    MAX_EPOCHS,
    Optimizer,
    Reduction,
    Settings,
    Targets,
)
from linviz.solver.solving import check, fit, gradient, line, solve
from linviz.solver.task import Status

__all__ = [
    "MAX_CLASSES",
    "MAX_DEGREE",
    "MAX_EPOCHS",
    "MAX_TERMS",
    "MODELS",
    "Fit",
    "Model",
    "Optimizer",
    "Problem",
    "Reduction",
    "Settings",
    "SolverError",
    "Status",
    "Targets",
    "TrainingPath",
    "check",
    "class_number",
    "fit",
    "gradient",
    "line",
    "number_name",
    "solve",
    "sort_classes",
    "training_errors",
    "training_losses",
]
