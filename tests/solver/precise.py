"""Seeded problems with far points, and optima found in decimal arithmetic with digits to spare."""

from decimal import Decimal, localcontext

import numpy as np

from tests.solver.samples import blobs

decimals = np.vectorize(lambda value: Decimal(float(value)), otypes=[object])
exp = np.vectorize(lambda value: max(value, Decimal(-9999)).exp(), otypes=[object])


def with_far_points(seed, distance, far=1, classes=2, features=2, count=60):
    """Overlapping classes, the last few points of which lie far out, in any direction and of any class."""
    X, y = blobs(count, classes, gap=0.6, features=features, seed=seed)
    random = np.random.default_rng(seed + 1)
    X[-far:] = distance * random.normal(size=(far, features))
    return X, y


def exact_terms(X, powers, intercept=True):
    terms = [np.prod([decimals(x) ** k for x, k in zip(X.T, power, strict=True) if k], 0) for power in powers]
    return np.column_stack(terms + [decimals(np.ones(len(X)))] * intercept)


def solved(matrix, right):
    system = np.column_stack([matrix, right])
    for k in range(len(system)):
        top = system[k] / system[k, k]
        system = system - np.outer(system[:, k], top)
        system[k] = top
    return system[:, -1]


def precise_optimum(X, y, powers, hinge=False, l2=0.0, intercept=True, standardize=False, classes=2):
    """The parameters that minimise the penalised log loss or hinge loss, or None if the search fails."""
    with localcontext(prec=60 + int(3 * max(map(sum, powers)) * np.log10(np.abs(X).max()))):
        terms = exact_terms(X, powers, intercept)
        deviations = terms - terms.sum(axis=0) / len(X)
        strengths = Decimal(l2) * ((deviations**2).sum(axis=0) / len(X) if standardize else terms[0] * 0 + 1)
        strengths[len(powers) :] = Decimal(0)
        if hinge:
            found = _barrier(terms * (2 * y[:, None] - 1), strengths)
        else:
            found = _newton(terms, y, classes, strengths)
        if found is None:
            return None
        found = found.astype(float)
        return found if intercept else np.concatenate([found, 0 * found[..., :1]], axis=-1)


def _newton(terms, y, classes, strengths):
    """Newton's method on each class's weights less the first's, halving a step that would do harm."""
    own = np.eye(classes, dtype=int)[y]
    centring = decimals(np.eye(classes)) - 1 / Decimal(classes)
    penalty = np.kron(centring[1:, 1:] if classes > 2 else [[1]], np.diag(strengths))

    def state(point):
        scores = np.column_stack([terms[:, 0] * 0, terms @ point.reshape(classes - 1, -1).T])
        scores -= scores.max(axis=1)[:, None]
        powers = exp(scores)
        totals = powers.sum(axis=1)
        return powers / totals[:, None], totals.prod().ln() - (
            scores * own
        ).sum() + point @ penalty @ point / 2

    point = decimals(np.zeros(len(penalty)))
    shares, value = state(point)
    for _ in range(600):
        downhill = ((own - shares)[:, 1:].T @ terms).ravel() - penalty @ point
        rivals = range(1, classes)
        blocks = [
            [terms.T * (shares[:, j] * ((j == k) - shares[:, k])) @ terms for k in rivals] for j in rivals
        ]
        step = solved(penalty + np.block(blocks), downhill)
        if np.abs(terms @ step.reshape(classes - 1, -1).T).max() < 1e-8:
            return point if classes == 2 else centring[:, 1:] @ point.reshape(classes - 1, -1)
        while (ahead := state(point + step))[1] > value:
            step /= 2
        point, (shares, value) = point + step, ahead
    return None


def _barrier(points, strengths):
    """A plain primal-dual path-following method, on margin + shortfall − surplus = 1."""
    point, surplus = strengths * 0, np.abs(points).max(axis=1) + 1
    shortfall, alpha = surplus * 0 + 1, 1 / (2 * surplus)
    for _ in range(600):
        gap = alpha @ surplus + (1 - alpha) @ shortfall
        if gap < 1e-20:
            return point
        aim = gap / (20 * len(points))
        weights = 1 / (surplus / alpha + shortfall / (1 - alpha))
        residual = 1 - points @ point + aim / alpha - aim / (1 - alpha)
        normal = np.diag(strengths) + points.T * weights @ points
        step = solved(normal, points.T @ (alpha + weights * residual) - strengths * point)
        change = weights * (residual - points @ step)
        more = aim / alpha - surplus - surplus / alpha * change
        less = aim / (1 - alpha) - shortfall + shortfall / (1 - alpha) * change
        worst = -np.concatenate(
            [more / surplus, less / shortfall, change / alpha, change / (alpha - 1)]
        ).min()
        length = 1 / max(worst * Decimal("1.05"), Decimal(1))
        point, alpha = point + length * step, alpha + length * change
        surplus, shortfall = surplus + length * more, shortfall + length * less
    return None
