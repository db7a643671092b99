"""The best possible rule for two known Gaussian classes in the plane, and its error."""

import math
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats

_RAYS = 4_096


@dataclass(frozen=True)
class Gaussian:
    """A normal distribution in two dimensions."""

    mean_x: float
    mean_y: float
    std_x: float
    std_y: float
    correlation: float

    @property
    def mean(self) -> Floats:
        return np.array([self.mean_x, self.mean_y], dtype=np.float64)

    @property
    def root(self) -> Floats:
        """The Cholesky factor L of the covariance L·Lᵀ."""
        across = math.sqrt(1 - self.correlation**2)
        return np.array([[self.std_x, 0], [self.std_y * self.correlation, self.std_y * across]])

    def place(self, e: Floats, f: Floats) -> Floats:
        """Turn standard normal draws into points of this class, of shape (2, n)."""
        return self.mean[:, None] + self.root @ np.stack([e, f])

    def log_density(self) -> tuple[Floats, Floats, float]:
        """Return Q, w and b of the log density xᵀQx + w·x + b, up to a constant that classes share."""
        precision = np.linalg.inv(self.root @ self.root.T)
        linear = precision @ self.mean
        return -precision / 2, linear, float(-self.mean @ linear / 2 - np.log(np.diag(self.root)).sum())


def _odds(a: Gaussian, b: Gaussian, share: float) -> tuple[Floats, Floats, float]:
    (qa, wa, ba), (qb, wb, bb) = a.log_density(), b.log_density()
    return qb - qa, wb - wa, bb - ba + math.log(share / (1 - share))


def log_odds(a: Gaussian, b: Gaussian, share: float) -> tuple[Floats, float]:
    """Return b's log-odds as weights of x₁, x₂, x₁², x₁·x₂, x₂² and an intercept. `share` is its prior."""
    q, w, intercept = _odds(a, b, share)
    return np.array([*w, q[0, 0], 2 * q[0, 1], q[1, 1]]), intercept


def error_rate(a: Gaussian, b: Gaussian, share: float) -> float:
    """Return the Bayes error of the two classes. `share` is the prior of b."""
    q, w, intercept = _odds(a, b, share)
    if not q.any() and not w.any():  # the classes are one and the same
        return min(share, 1 - share)
    false_positive_rate = _chance_positive(a, q, w, intercept)
    false_negative_rate = _chance_positive(b, -q, -w, -intercept)
    return (1 - share) * false_positive_rate + share * false_negative_rate


def _chance_positive(source: Gaussian, q: Floats, w: Floats, b: float) -> float:
    """P(xᵀQx + w·x + b > 0), exact along each ray from the mean and averaged over the rays.

    On a ray the form is a quadratic in the whitened radius r, and P(radius > r) = exp(−r²/2).
    """
    angles = (np.arange(_RAYS) + 0.5) * (2 * np.pi / _RAYS)
    rays, mean = source.root @ np.stack([np.cos(angles), np.sin(angles)]), source.mean
    square, linear = (rays * (q @ rays)).sum(axis=0), (2 * q @ mean + w) @ rays
    constant = mean @ q @ mean + w @ mean + b
    with np.errstate(divide="ignore", invalid="ignore"):
        half = -(linear + np.copysign(np.sqrt(linear**2 - 4 * square * constant), linear)) / 2
        roots = np.stack([half / square, constant / half])
    far = 40.0  # no probability is left beyond
    roots = np.sort(np.nan_to_num(roots, nan=0.0).clip(0, far), axis=0)
    edges = np.vstack([np.zeros(_RAYS), roots, np.full(_RAYS, far)])
    middles = (edges[:-1] + edges[1:]) / 2
    positive = (square * middles + linear) * middles + constant > 0
    return float((positive * -np.diff(np.exp(-(edges**2) / 2), axis=0)).sum(axis=0).mean())
