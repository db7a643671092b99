"""The elastic-net penalty on the weights, of which ridge and the lasso are the two ends."""

import math
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats


@dataclass(frozen=True, eq=False)
class Penalty:
    """λ₁‖s·w‖₁ + (λ₂/2)‖s·w‖², which is false if it is always 0.

    Weights have the terms on their last axis, and no intercept. As in proximal gradient descent, the smooth
    part has a gradient and the rest has a proximal step.
    """

    l1: float = 0.0
    l2: float = 0.0
    scales: Floats | None = None  # s: each term's standard deviation, if the terms are standardised

    def __bool__(self) -> bool:
        return bool(self.l1 or self.l2)

    @property
    def is_smooth(self) -> bool:
        """Whether it has a gradient everywhere, and so needs no proximal step."""
        return not self.l1

    @property
    def standardized(self) -> bool:
        """Whether it acts on the weights of the standardised terms."""
        return self.scales is not None

    def l1_strengths(self, terms: int) -> Floats:
        """What each |w| is multiplied by."""
        return np.full(terms, self.l1 * self._scales)

    def l2_roots(self, terms: int) -> Floats:
        """The square roots of the diagonal of the smooth part's Hessian, which is 0 elsewhere."""
        return np.full(terms, math.sqrt(self.l2) * self._scales)

    def values(self, weights: Floats) -> Floats:
        """What each weight adds to the penalty."""
        scaled = weights * self._scales
        # The root goes in first, so that huge weights do not overflow.
        values: Floats = np.square(math.sqrt(self.l2 / 2) * scaled) + self.l1 * np.abs(scaled)
        return values

    def gradient(self, weights: Floats) -> Floats:
        """The gradient of the smooth part."""
        return self.l2 * self._scales * (self._scales * weights)

    def proximal(self, weights: Floats, step: Floats | float) -> Floats:
        """The proximal step of the L1 part: each weight moves towards 0 by step·λ₁·s, and stops there."""
        threshold = step * self.l1 * self._scales
        return weights - np.minimum(np.maximum(weights, -threshold), threshold)

    def latex(self) -> str:
        """The terms that it adds to a loss, each after a plus sign."""
        weights = r"s \odot w" if self.standardized else "w"
        lasso = rf" + \lambda_1 \|{weights}\|_1" if self.l1 else ""
        strength = r"\lambda_2" if self.l1 else r"\lambda"
        ridge = rf" + \frac{{{strength}}}{{2}} \|{weights}\|^2" if self.l2 else ""
        return lasso + ridge

    @property
    def _scales(self) -> Floats | float:
        return 1.0 if self.scales is None else self.scales
