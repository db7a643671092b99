"""Optimizers with a memory, as PyTorch defines them.

A rule is called with each step's gradient in turn, and returns the step before the learning rate. It also
returns its gain: what it multiplies a steady gradient by. The lasso's proximal step needs the same gain, or
the two would balance away from the optimum.
"""

import numpy as np

from linviz.arrays import Floats
from linviz.solver.settings import Settings

ADAM_BETA_2, ADAM_EPSILON = 0.999, 1e-8


class Momentum:
    """Polyak's heavy ball: `torch.optim.SGD` with `momentum`."""

    def __init__(self, momentum: float) -> None:
        self._momentum = momentum
        self._velocity = np.zeros(())

    def __call__(self, gradient: Floats) -> tuple[Floats, Floats | float]:
        self._velocity = self._momentum * self._velocity + gradient
        return self._velocity, 1 / (1 - self._momentum)


class Adam:
    """Kingma and Ba's method: `torch.optim.Adam` with the momentum as β₁."""

    def __init__(self, momentum: float) -> None:
        self._beta_1, self._steps = momentum, 0
        self._mean = self._mean_square = np.zeros(())

    def __call__(self, gradient: Floats) -> tuple[Floats, Floats | float]:
        self._steps += 1
        self._mean = self._beta_1 * self._mean + (1 - self._beta_1) * gradient
        self._mean_square = ADAM_BETA_2 * self._mean_square + (1 - ADAM_BETA_2) * gradient**2
        size = np.sqrt(self._mean_square / (1 - ADAM_BETA_2**self._steps)) + ADAM_EPSILON
        return self._mean / (1 - self._beta_1**self._steps) / size, 1 / size


def update_rule(settings: Settings) -> Momentum | Adam | None:
    """Make a fresh rule for the settings' optimizer; None if each step is the gradient itself."""
    if settings.optimizer == "momentum":
        return Momentum(settings.momentum)
    return Adam(settings.momentum) if settings.optimizer == "adam" else None
