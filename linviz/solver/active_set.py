"""The lasso's subproblem: least squares on the active columns, with the signs of their weights fixed.

All methods minimise ½‖targets − columns·w‖² + ½ Σ l2·w² + slope·w for each row of `slopes`. They find the
residuals in their own right, since targets − columns·w cancels where the columns are nearly collinear.
"""

from contextlib import suppress

import numpy as np

from linviz.arrays import Floats, Mask
from linviz.solver.linear_algebra import positive_definite_inverse

_DEPENDENT = 1e-13
_UNBOUNDED = 1e100  # stands for the end of a ray
_WELL_CONDITIONED = 1e10
_NORMAL_CONDITION = 1e7
_FEW_COLUMNS = 12  # up to here, QR is as quick
_REFINEMENTS = 2


def solve_active(columns: Floats, targets: Floats, l2: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """The weights and the residuals, each with a row for each row of `slopes`.

    Dependent columns leave a direction that does not change the fit. If the slope falls along it, the weights
    are far out on that ray, and a step towards them takes some weight to 0. If not, the last column gets 0.
    """
    height, width = columns.shape
    if not width:
        return np.zeros_like(slopes), np.tile(targets, (len(slopes), 1))
    with suppress(np.linalg.LinAlgError):
        if width > height and np.count_nonzero(l2) > height:
            return _in_row_space(columns, targets, l2, slopes)
        if _FEW_COLUMNS < width <= height:
            return _by_cholesky(columns, targets, l2, slopes)
    return _by_qr(columns, targets, l2, slopes)


def _by_cholesky(columns: Floats, targets: Floats, l2: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """Solve the normal equations, and refine that on the residuals."""
    gram = columns.T.dot(columns) + np.diag(l2)
    inverse = positive_definite_inverse(gram)
    if not 0 < np.abs(inverse.diagonal()).dot(gram.diagonal()) < _NORMAL_CONDITION:
        raise np.linalg.LinAlgError("The normal equations are ill-conditioned.")
    weights, residuals = np.zeros_like(slopes), np.tile(targets, (len(slopes), 1))
    for _ in range(1 + _REFINEMENTS):
        step = (residuals.dot(columns) - l2 * weights - slopes).dot(inverse)
        weights += step
        residuals -= step.dot(columns.T)
    return weights, residuals


def _by_qr(columns: Floats, targets: Floats, l2: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    height, width = columns.shape
    stacked, padded = columns, targets
    if width > height or l2.any():
        stacked = np.vstack([columns, np.diag(np.sqrt(l2))])
        padded = np.concatenate([targets, np.zeros(width)])
    orthonormal, triangle = np.linalg.qr(stacked)
    dependent = _dependent(stacked, orthonormal, triangle.diagonal())
    if dependent.any():
        return _without(int(dependent.argmax()), triangle, columns, targets, l2, slopes)
    inverse = np.linalg.inv(triangle)
    fitted = padded.dot(orthonormal) - slopes.dot(inverse)
    residuals = padded - fitted.dot(orthonormal.T)
    for _ in range(_REFINEMENTS):
        correction = (residuals.dot(stacked) - slopes).dot(inverse)
        residuals -= correction.dot(orthonormal.T)
        fitted += correction
    # Back substitution, unlike a product with the inverse, leaves errors that cancel in the fit.
    return np.asarray(np.linalg.solve(triangle, fitted.T)).T, residuals[:, :height]


def _dependent(columns: Floats, orthonormal: Floats, pivots: Floats) -> Mask:
    """Which pivots are only rounding. That is judged row by row: a tiny pivot from a tiny row is real."""
    sizes = np.abs(columns)
    largest = sizes.max(axis=0)
    dependent: Mask = np.abs(pivots) <= _DEPENDENT * largest
    if dependent.any():
        rows = (sizes / np.where(largest > 0, largest, 1.0)).max(axis=1)
        noise = np.where(rows > 0, rows, 1.0).dot(np.abs(orthonormal))
        dependent &= np.abs(pivots) <= _DEPENDENT * largest * noise
    return dependent


def _without(
    column: int, triangle: Floats, columns: Floats, targets: Floats, l2: Floats, slopes: Floats
) -> tuple[Floats, Floats]:
    """The solution where a column is a combination of those before it."""
    null = np.zeros(columns.shape[1])
    null[:column], null[column] = -np.linalg.solve(triangle[:column, :column], triangle[:column, column]), 1.0
    lengths = np.linalg.norm(columns, axis=0)
    null[:column][np.abs(null * lengths)[:column] < _DEPENDENT * lengths[column]] = 0.0
    rises = slopes.dot(null)
    if (np.abs(rises) > 1e-11 * np.abs(slopes).dot(np.abs(null))).any():
        return np.outer(np.sign(rises), null * -_UNBOUNDED), np.tile(targets, (len(slopes), 1))
    others = np.arange(len(null)) != column
    weights, residuals = solve_active(columns[:, others], targets, l2[others], slopes[:, others])
    return np.insert(weights, column, 0.0, axis=1), residuals


def _in_row_space(columns: Floats, targets: Floats, l2: Floats, slopes: Floats) -> tuple[Floats, Floats]:
    """Eliminate the weights with a ridge penalty, which leaves an equation for each row and other weight."""
    height, spared = len(columns), l2 == 0
    give = np.divide(1, l2, out=np.zeros_like(l2), where=~spared)
    weighted, border = columns * give, columns[:, spared]
    system = np.zeros((height + border.shape[1],) * 2)
    system[:height, :height] = weighted.dot(columns.T) + np.eye(height)
    system[:height, height:], system[height:, :height] = border, border.T
    inverse = np.linalg.inv(system)
    if not np.linalg.norm(system) * np.linalg.norm(inverse) < _WELL_CONDITIONED:
        raise np.linalg.LinAlgError("The equations in the rows' space are ill-conditioned.")
    weights, residuals = np.zeros_like(slopes), np.zeros((len(slopes), height))
    for _ in range(1 + _REFINEMENTS):
        imbalance = slopes + l2 * weights - residuals.dot(columns)
        misfit = targets - residuals - weights.dot(columns.T)
        step = np.hstack([misfit + imbalance.dot(weighted.T), imbalance[:, spared]]).dot(inverse.T)
        residuals += step[:, :height]
        weights += (step[:, :height].dot(columns) - imbalance) * give
        weights[:, spared] += step[:, height:]
    return weights, residuals
