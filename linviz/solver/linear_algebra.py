"""Matrix products and factors that NumPy lacks, or is slow at for the shapes met here."""

from collections.abc import Iterable

import numpy as np

from linviz.arrays import Floats
from linviz.solver.cells import Block, SparseBlock

_THIN_ROWS, _THIN_LENGTH = 9, 500
_SMALL = 32  # rows, up to which a matrix's structure saves less than it costs to use
_LEAST_PIVOT = 1e-2  # beside its column's length; below it, Cholesky's factor loses digits that QR keeps


def cross(left: Floats, right: Floats) -> Floats:
    """left·rightᵀ. For a few long rows, separate dot products beat BLAS's matrix product."""
    thin = len(left) <= _THIN_ROWS and left.shape[1] >= _THIN_LENGTH
    product: Floats = np.vecdot(left[:, None], right) if thin else left.dot(right.T)
    return product


def weighted_gram(block: Block, weights: Floats | None) -> Floats:
    """Σ v·ψψᵀ over a block's columns, for weights of at least 0. BLAS halves a symmetric product's work."""
    if isinstance(block, SparseBlock):
        return block.gram(weights)
    if weights is None:
        return cross(block, block)
    if len(block) <= _THIN_ROWS:
        return cross(block * weights, block)
    scaled = block * np.sqrt(weights)
    return cross(scaled, scaled)


def sparse_dot(left: Floats, right: Floats) -> Floats:
    """left·right, which is quick if most rows of `left` have a single entry."""
    if len(left) <= 3 * _SMALL:
        small: Floats = left.dot(right)
        return small
    filled = left != 0
    columns, full = filled.argmax(axis=1), np.count_nonzero(filled, axis=1) > 1
    product: Floats = right[columns]
    product *= left[np.arange(len(left)), columns][:, None]
    product[full] = left[full].dot(right)
    return product


def triangular_inverse(lower: Floats) -> Floats:
    """The inverse of a lower triangular matrix. NumPy has only the general one, which is far slower."""
    if len(lower) <= _SMALL:
        return np.asarray(np.linalg.inv(lower))
    half, inverse = len(lower) // 2, np.zeros(lower.shape)
    inverse[:half, :half] = first = triangular_inverse(lower[:half, :half])
    inverse[half:, half:] = second = triangular_inverse(lower[half:, half:])
    inverse[half:, :half] = -second.dot(lower[half:, :half].dot(first))
    return inverse


def positive_definite_inverse(matrix: Floats) -> Floats:
    """The inverse of a symmetric matrix. It may raise LinAlgError unless the matrix is positive definite."""
    if len(matrix) <= _SMALL:
        return np.asarray(np.linalg.inv(matrix))
    root = triangular_inverse(np.asarray(np.linalg.cholesky(matrix)))
    return cross(root.T, root.T)


def triangular_root(blocks: Iterable[Floats], size: int) -> Floats:
    """R with RᵀR = Σ block·blockᵀ, by QR, which does not square the condition number."""
    root = np.zeros((size, size))
    for block in blocks:
        root = np.asarray(np.linalg.qr(np.hstack([root.T, block]).T, mode="r"))
    return root


def cholesky_root(matrix: Floats) -> Floats | None:
    """The upper triangular R with RᵀR = matrix; None if the matrix is too ill-conditioned for that."""
    try:
        root: Floats = np.asarray(np.linalg.cholesky(matrix)).T
    except np.linalg.LinAlgError:
        return None
    return root if (np.square(root.diagonal()) > _LEAST_PIVOT**2 * matrix.diagonal()).all() else None
