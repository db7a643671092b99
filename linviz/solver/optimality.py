"""The check behind the status `ok`: a duality gap.

Give each point a multiplier, a slope that its loss can have. If the multipliers balance the penalty's pull,
they yield a lower bound on the objective. No weights can beat a fit by more than its distance from that
bound, however the fit and the multipliers were found.
"""

import math
from typing import NamedTuple

_TOLERANCE = 1e-8
_BLUR = 1e-4


class DualityGap(NamedTuple):
    """The most by which a fit's objective can exceed the least possible; inf if no bound was found."""

    excess: float
    scale: float  # the size of the objective, beside which the excess must be negligible

    @property
    def closed(self) -> bool:
        return self.excess <= _TOLERANCE * self.scale

    def as_shown(self, blur: float) -> "DualityGap":
        """The gap of coefficients whose rounding adds `blur` to the objective, as it can at far points."""
        return self if blur <= _BLUR * self.scale else DualityGap(math.inf, self.scale)


def open_gap_message(has_far_points: bool) -> str:
    """Why a fit whose gap did not close is `stopped`."""
    if has_far_points:
        return (
            "Some points lie so far from the others that rounding blurs their scores, so this fit could not "
            "be confirmed as the best; move them nearer or lower the degree."
        )
    return (
        "Rounding ended the search before this fit could be confirmed as the best; "
        "a lower degree or a stronger penalty may help."
    )
