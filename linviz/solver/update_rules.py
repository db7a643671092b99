"""Optimizers with a memory, as PyTorch defines them.

A rule is called with each step of plain gradient descent in turn, the learning rate times the gradient, and
returns the step to take instead. Its `gain` is what it multiplies a steady step by. The lasso's proximal step
needs the same gain, or the two would balance away from the optimum.
"""

import math

import numpy as np

from linviz.arrays import Floats
from linviz.solver.settings import Settings

ADAM_BETA_2, ADAM_EPSILON = 0.999, 1e-8


class Momentum:
    """Polyak's heavy ball: `torch.optim.SGD` with `momentum`."""

    def __init__(self, momentum: float) -> None:
        self._momentum: Floats = np.array(momentum)
        self._velocity: Floats = np.zeros(())
        self.gain = 1 / (1 - momentum)

    def __call__(self, step: Floats) -> Floats:
        self._velocity = self._momentum * self._velocity + step
        return self._velocity


class Adam:
    """Kingma and Ba's method: `torch.optim.Adam` with the momentum as β₁."""

    def __init__(self, momentum: float, learning_rate: float) -> None:
        self._beta_1, self._rate, self._steps = momentum, learning_rate, 0
        self._sum, self._sum_of_squares = Momentum(momentum), Momentum(ADAM_BETA_2)
        self.gain: Floats = np.ones(())

    def __call__(self, step: Floats) -> Floats:
        self._steps += 1
        gradient = step / self._rate
        # A decaying sum over the sum of its factors is the moving average, corrected for its bias.
        root = math.sqrt((1 - ADAM_BETA_2**self._steps) / (1 - ADAM_BETA_2))
        self.gain = root / (np.sqrt(self._sum_of_squares(gradient * gradient)) + ADAM_EPSILON * root)
        return self._sum(step) * self.gain * ((1 - self._beta_1) / (1 - self._beta_1**self._steps))


def update_rule(settings: Settings) -> Momentum | Adam | None:
    """Make a fresh rule for the settings' optimizer; None if each step is the gradient itself."""
    if settings.optimizer == "momentum":
        return Momentum(settings.momentum)
    return Adam(settings.momentum, settings.learning_rate) if settings.optimizer == "adam" else None
