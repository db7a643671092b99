"""The functions that a formula can apply to a column."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from linviz.arrays import Floats, Mask

TransformName = Literal["log", "log10", "sqrt", "inverse"]


@dataclass(frozen=True)
class Transform:
    """A function of one column, and the way back to the column's own units."""

    title: str
    pattern: str  # how a name is written under it, as in "log({})"
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    in_domain: Callable[[Floats], Mask]


TRANSFORMS: dict[TransformName, Transform] = {
    "log": Transform("Natural log", "log({})", np.log, np.exp, lambda x: x > 0),
    "log10": Transform("Log, base 10", "log10({})", np.log10, lambda z: 10.0**z, lambda x: x > 0),
    "sqrt": Transform(
        "Square root",
        "sqrt({})",
        np.sqrt,
        lambda z: np.square(np.maximum(z, 0)),
        lambda x: x >= 0,
    ),
    "inverse": Transform("Reciprocal", "1/{}", np.reciprocal, np.reciprocal, lambda x: np.abs(x) > 1e-300),
}
