"""Seeded data, and an exact reference for least squares."""

from fractions import Fraction
from math import prod

import numpy as np

XOR = np.array([[0.1, 0.1], [0.7, 0.7], [0.1, 0.7], [0.7, 0.1]]), np.array([0, 0, 1, 1])


def blobs(count=80, classes=2, gap=1.0, features=2, seed=0):
    """Gaussian classes whose means lie on a circle."""
    random = np.random.default_rng(seed)
    y = np.concatenate([np.arange(classes), random.integers(classes, size=count - classes)])
    angles = 2 * np.pi * y[:, None] / classes + 0.5 + np.arange(features) * np.pi / 2
    return random.normal(size=(count, features)) + gap * np.cos(angles) + 1.0, y


def exact_least_squares(X, y, powers, l2=0.0, intercept=True, standardize=False):
    """The weights and intercept from the normal equations, in rational arithmetic."""
    points = np.reshape(X, (len(y), -1)).tolist()
    rows = [
        [prod(Fraction(x) ** k for x, k in zip(point, power, strict=True)) for power in powers]
        for point in points
    ]
    columns = [list(column) for column in zip(*rows, strict=True)]
    variances = [sum(v * v for v in column) / len(y) - (sum(column) / len(y)) ** 2 for column in columns]
    columns += [[Fraction(1)] * len(y)] * intercept
    system = [
        [sum(a * b for a, b in zip(left, right, strict=True)) for right in [*columns, list(map(Fraction, y))]]
        for left in columns
    ]
    for term, variance in enumerate(variances):
        system[term][term] += Fraction(l2) * (variance if standardize else 1)
    for pivot in range(len(system)):
        top = [value / system[pivot][pivot] for value in system[pivot]]
        system = [[a - row[pivot] * b for a, b in zip(row, top, strict=True)] for row in system]
        system[pivot] = top
    answer = [float(row[-1]) for row in system]
    return answer if intercept else [*answer, 0.0]


def parameters(result):
    return np.concatenate([result.weights, np.asarray(result.intercept)[..., None]], axis=-1)
