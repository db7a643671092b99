"""What a fit minimises: Σ v·loss + penalty, where v is each row's weight."""

from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats
from linviz.solver.losses import Loss
from linviz.solver.penalty import Penalty
from linviz.solver.problem import Problem


@dataclass(frozen=True, eq=False)
class Objective:
    """A loss, the rows' weights and a penalty. Whatever shows or checks a fit's objective asks this."""

    loss: Loss
    penalty: Penalty
    mean: bool  # whether the whole is divided by the number of cases
    class_weights: Floats | None = None  # by class code, if the classes are balanced

    def row_weights(self, problem: Problem) -> Floats | None:
        """What each row's loss is multiplied by; None if that is 1 throughout."""
        weights = problem.row_weights
        if self.class_weights is None:
            return weights
        balancing: Floats = self.class_weights[problem.y]
        return balancing if weights is None else balancing * weights

    def summed_loss(self, scores: Floats, targets: Floats, problem: Problem) -> float:
        """Σ v·loss over a problem's rows."""
        with np.errstate(all="ignore"):
            losses, weights = self.loss.value(scores, targets), self.row_weights(problem)
        return float(losses.sum() if weights is None else losses @ weights)

    def divisor(self, problem: Problem) -> int:
        """The number of cases for a mean, and 1 for a sum."""
        return max(problem.n_cases, 1) if self.mean else 1

    def value(self, summed_loss: Floats | float, weights: Floats, problem: Problem) -> Floats:
        """The objective, from Σ v·loss and the (p,) or (K, p) weights. Both may have leading axes."""
        penalty = self.penalty.values(weights).reshape(*np.shape(summed_loss), -1).sum(axis=-1)
        value: Floats = (summed_loss + penalty) / self.divisor(problem)
        return value

    def gradient(
        self, scores: Floats, targets: Floats, terms: Floats, weights: Floats, problem: Problem
    ) -> Floats:
        """The gradient of all but the L1 penalty, in the weights of (n, p) terms and then the intercept."""
        with np.errstate(over="ignore"):
            slopes, row_weights = self.loss.gradient(scores, targets).T, self.row_weights(problem)
        if row_weights is not None:
            slopes = slopes * row_weights
        of_weights = slopes @ terms + self.penalty.gradient(weights)
        return np.concatenate([of_weights, slopes.sum(axis=-1, keepdims=True)], axis=-1) / self.divisor(
            problem
        )
