"""Matrix products and factors that NumPy lacks, or is slow at for the shapes met here."""

from collections.abc import Iterable
from typing import Protocol

import numpy as np

from linviz.arrays import Floats

_THIN_ROWS, _THIN_LENGTH = 9, 500
ROUGH_GRAM_SIZE = 200  # from here, `rough_gram` saves more than refining the solution costs
_SMALL = 32  # rows, up to which a matrix's structure saves less than it costs to use
_BLOCK_TO_ROOT = 6  # each QR factors the root again, so it waits for this many times as many columns
_LEAST_PIVOT = 1e-2  # beside its column's length; below it, Cholesky's factor loses digits that QR keeps


class ImplicitMatrix(Protocol):
    """A (size, n) matrix of terms that is not held as one, and can only be multiplied."""

    def __matmul__(self, values: Floats, /) -> Floats: ...

    def gram(self, weights: Floats | None) -> Floats: ...


Matrix = Floats | ImplicitMatrix


def largest(values: Floats) -> float:
    """The greatest of some values, or NaN. On a small array this takes a third of the time of `max`."""
    return values.item(values.argmax())


def least(values: Floats) -> float:
    """The same for the smallest."""
    return values.item(values.argmin())


def squared_norm(matrix: Floats) -> float | Floats:
    """The sum of the squared entries of a matrix, or of each of a stack of them."""
    return float(np.vdot(matrix, matrix)) if matrix.ndim == 2 else np.einsum("bij,bij->b", matrix, matrix)


def cross(left: Floats, right: Floats) -> Floats:
    """left·rightᵀ. For a few long rows, separate dot products beat BLAS's matrix product."""
    thin = len(left) <= _THIN_ROWS and left.shape[1] >= _THIN_LENGTH
    product: Floats = np.vecdot(left[:, None], right) if thin else left.dot(right.T)
    return product


def weighted_gram(block: Matrix, weights: Floats | None) -> Floats:
    """Σ v·ψψᵀ over a block's columns, for weights of at least 0. BLAS halves a symmetric product's work."""
    if not isinstance(block, np.ndarray):
        return block.gram(weights)
    if weights is None:
        return cross(block, block)
    if len(block) <= _THIN_ROWS:
        return cross(block * weights, block)
    scaled = block * np.sqrt(weights)
    return cross(scaled, scaled)


def rough_gram(block: Floats) -> Floats:
    """block·blockᵀ in single precision, which halves the time. It can only precondition a solution."""
    single = block.astype(np.float32)
    return (single @ single.T).astype(np.float64)


def triangular_inverse(lower: Floats) -> Floats:
    """The inverse of a lower triangular matrix. NumPy has only the general one, which is far slower."""
    if len(lower) <= _SMALL:
        return np.asarray(np.linalg.inv(lower))
    return _invert_by_halves(lower, np.zeros(lower.shape))


def _invert_by_halves(lower: Floats, inverse: Floats) -> Floats:
    if len(lower) <= _SMALL:
        inverse[:] = np.linalg.inv(lower)
        return inverse
    half = len(lower) // 2
    first = _invert_by_halves(lower[:half, :half], inverse[:half, :half])
    second = _invert_by_halves(lower[half:, half:], inverse[half:, half:])
    np.matmul(second, -(lower[half:, :half] @ first), out=inverse[half:, :half])
    return inverse


def inverse_root(matrix: Floats) -> Floats:
    """The upper triangular W with Wᵀ·matrix·W = I. It raises LinAlgError unless there is one."""
    return triangular_inverse(np.asarray(np.linalg.cholesky(matrix))).T


def positive_definite_inverse(matrix: Floats) -> Floats:
    """The inverse of a symmetric matrix, or of each of a stack of them.

    Unless it is positive definite, a single matrix may raise LinAlgError, and one of a stack may give NaN.
    """
    if matrix.ndim > 2:
        return _swept(matrix)
    if len(matrix) <= _SMALL:
        return np.asarray(np.linalg.inv(matrix))
    root = inverse_root(matrix)
    return cross(root, root)


def regular_inverse(matrix: Floats, max_condition: float) -> Floats | None:
    """The inverse of a symmetric matrix; None unless its condition number is below about the given one."""
    try:
        inverse = positive_definite_inverse(matrix)
    except np.linalg.LinAlgError:
        return None
    return inverse if squared_norm(inverse) * squared_norm(matrix) < max_condition**2 else None


def _swept(matrices: Floats) -> Floats:
    """Inverses by the sweep operator, since NumPy's `inv` gives up on all if one is singular."""
    swept = matrices.transpose(1, 2, 0).copy()
    for k in range(len(swept)):
        reciprocal = 1 / swept[k, k]
        row = swept[k] * reciprocal
        swept -= swept[:, k, None] * row
        swept[k], swept[:, k], swept[k, k] = row, row, -reciprocal
    return -swept.transpose(2, 0, 1)


def triangular_root(blocks: Iterable[Floats], size: int) -> Floats:
    """R with RᵀR = Σ block·blockᵀ, by QR, which does not square the condition number."""
    waiting = [np.zeros((size, size))]  # the root so far, and the blocks that it lacks
    for block in blocks:
        waiting.append(block)
        if sum(each.shape[1] for each in waiting) >= _BLOCK_TO_ROOT * size:
            waiting = [_root_of(waiting).T]
    return _root_of(waiting) if len(waiting) > 1 else waiting[0].T


def _root_of(blocks: list[Floats]) -> Floats:
    return np.asarray(np.linalg.qr(np.hstack(blocks).T, mode="r"))


def cholesky_root(matrix: Floats) -> Floats | None:
    """The upper triangular R with RᵀR = matrix; None if the matrix is too ill-conditioned for that."""
    try:
        root: Floats = np.asarray(np.linalg.cholesky(matrix)).T
    except np.linalg.LinAlgError:
        return None
    return root if (np.square(root.diagonal()) > _LEAST_PIVOT**2 * matrix.diagonal()).all() else None
