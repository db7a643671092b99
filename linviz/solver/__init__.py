"""Linear models on numpy alone: `fit` for scripts, and `solve` for the rest of linviz."""

from linviz.solver.api import Fit, fit
from linviz.solver.bootstrapping import bootstrap
from linviz.solver.classes import class_number, number_name, sort_classes
from linviz.solver.context import Status
from linviz.solver.errors import SolverError
from linviz.solver.fitted_model import FittedModel
from linviz.solver.fitting import from_weights, gradient, solve, validate
from linviz.solver.model import Model
from linviz.solver.models import MODELS
from linviz.solver.monomials import MAX_TERMS
from linviz.solver.objective import Objective
from linviz.solver.options import MAX_DEGREE, MAX_EPOCHS, OPTIONS, Optimizer, Option, Reduction, Targets
from linviz.solver.penalty import Penalty
from linviz.solver.penalty_path import RegularizationPath, regularization_path
from linviz.solver.problem import Problem
from linviz.solver.settings import MAX_CLASSES, Settings
from linviz.solver.training_curves import training_errors, training_losses
from linviz.solver.training_path import TrainingPath

__all__ = [
    "MAX_CLASSES",
    "MAX_DEGREE",
    "MAX_EPOCHS",
    "MAX_TERMS",
    "MODELS",
    "OPTIONS",
    "Fit",
    "FittedModel",
    "Model",
    "Objective",
    "Optimizer",
    "Option",
    "Penalty",
    "Problem",
    "Reduction",
    "RegularizationPath",
    "Settings",
    "SolverError",
    "Status",
    "Targets",
    "TrainingPath",
    "bootstrap",
    "class_number",
    "fit",
    "from_weights",
    "gradient",
    "number_name",
    "regularization_path",
    "solve",
    "sort_classes",
    "training_errors",
    "training_losses",
    "validate",
]
