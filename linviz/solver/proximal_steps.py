"""Proximal Newton steps for a batch of fits under a lasso penalty."""

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.solver.lasso import guess_signs
from linviz.solver.newton_step import NewtonStep


class ProximalSteps:
    """Turns each fit's Newton step into the one that minimises its quadratic model plus a lasso penalty."""

    def __init__(self, to_weights: Floats, l1: Floats) -> None:
        self._to_weights, self._to_theta = to_weights, np.linalg.inv(to_weights)
        self._l1 = np.pad(l1, ((0, 0), (0, len(to_weights) - l1.shape[1])))
        self.removed = np.ones(self._l1.shape, dtype=bool)

    def instead_of(
        self, step: NewtonStep, fits: Ints, theta: Floats, downhill: Floats, hessian: Floats
    ) -> tuple[NewtonStep, Floats]:
        """The steps of some fits, and how much each raises the penalty."""
        l1, before = self._l1[fits], theta @ self._to_weights.T
        gram = (
            self._to_theta.T
            @ np.where(step.regular[:, None, None], hessian, np.eye(theta.shape[1]))
            @ self._to_theta
        )
        moments = np.vecdot(gram, before[:, None]) + downhill @ self._to_theta
        after, settled = guess_signs(gram, moments, l1, before)
        direction = after @ self._to_theta.T - theta
        rise, self.removed[fits] = np.vecdot(l1, np.abs(after) - np.abs(before)), after == 0
        decrement = np.vecdot(downhill, direction) - rise
        return NewtonStep(direction, decrement, step.inverse_hessian, step.regular & settled), rise
