"""Coordinates in which the design, with its penalty, is orthonormal.

Every exact solver works in them, so units, offsets, collinear columns and a fixed intercept are dealt
with here, once.
"""

import math
from dataclasses import dataclass

import numpy as np

from linviz.arrays import Floats
from linviz.solver.design import Blocks, Design
from linviz.solver.linear_algebra import sparse_dot, triangular_inverse
from linviz.solver.monomials import NUMERIC

_CHOLESKY_CONDITION = 1e6  # up to here the Gram matrix is accurate enough, and no QR is needed
_WELL_CONDITIONED = (
    100.0  # for up to ten terms; the estimate is at least their number, so it may grow with it
)
_WELL_CONDITIONED_AT_MOST = 5000.0


@dataclass(frozen=True, eq=False)
class Whitening:
    """Coordinates a with scores a·z, where z = transformᵀψ, and penalty ½‖penalty_root·a‖².

    Σ v·zzᵀ plus the penalty's Hessian is the identity.
    """

    transform: Floats
    to_basis: Floats
    to_user: Floats
    penalty_root: Floats | None = None
    unique: bool = True
    well_conditioned: bool = False  # so nearly orthogonal that sums over ψ lose no digits that matter
    full_rank: bool = True  # no direction was dropped as rounding

    @property
    def size(self) -> int:
        return int(self.transform.shape[1])

    @property
    def penalty(self) -> Floats:
        """The penalty's Hessian."""
        root = self.penalty_root
        return np.zeros((self.size, self.size)) if root is None else root.T.dot(root)

    def penalty_gradient(self, coordinates: Floats) -> Floats:
        """The penalty's gradient, without forming its Hessian."""
        root = self.penalty_root
        return np.zeros(coordinates.shape) if root is None else coordinates.dot(root.T).dot(root)

    def locate(self, design: Design, coefficients: Floats) -> Floats:
        """Coordinates with about the scores of some coefficients, to start a search from."""
        fitted: Floats = coefficients.dot(design.gram).dot(self.transform)
        if self.penalty_root is None:
            return fitted
        # The penalty shrinks that fit. Undoing it in full would magnify rounding where it shrinks most.
        located = fitted
        for _ in range(4):
            located = fitted + self.penalty_gradient(located)
        return located


def whiten(
    design: Design, l2: float = 0.0, standardize: bool = False, root: Floats | None = None
) -> Whitening:
    """Whiten a design, or only the part of it whose triangular root is given."""
    if design.is_wide and not l2:  # the Gram matrix is large, and singular for certain
        root = design.root if root is None else root
        return _by_svd(design, root, _free_directions(design, np.vecdot(root.T, root.T)))[0]
    gram = design.gram if root is None else root.T @ root
    free = _free_directions(design, gram.diagonal())
    to_user = _to_user(design)
    total = sparse_dot(free.T, sparse_dot(free.T, gram).T)
    if l2:
        strengths = math.sqrt(l2) * (design.term_scales[:, None] if standardize else 1.0)
        penalised = strengths * sparse_dot(to_user[:-1], free)
        shrink = 1 / np.hypot.reduce(penalised, axis=0, initial=1.0)
        shrunk = penalised * shrink
        total = total * shrink * shrink[:, None] + sparse_dot(shrunk.T, shrunk)
    inverse, condition = _inverse_cholesky(total)
    if condition < _CHOLESKY_CONDITION:
        transform = sparse_dot(free * shrink if l2 else free, inverse)
        penalty_root = sparse_dot(shrunk, inverse) if l2 else None
        return Whitening(
            transform,
            transform,
            sparse_dot(to_user, transform),
            penalty_root,
            well_conditioned=condition
            < min(max(_WELL_CONDITIONED, len(total) ** 2), _WELL_CONDITIONED_AT_MOST),
        )

    root = design.root if root is None else root
    unpenalised, data = _by_svd(design, np.pad(root, ((0, max(len(gram) - len(root), 0)), (0, 0))), free)
    if not l2:
        return unpenalised
    orthonormal, inverse = _pivoted_qr(np.vstack([data, penalised]))
    to_basis = free @ inverse
    to_user = to_user @ to_basis
    # A heavily penalised weight is a difference of large coefficients; the factor holds it directly.
    cancels = (np.abs(penalised) @ np.abs(inverse)).max(axis=1) > 1
    to_user[:-1][cancels] = (orthonormal[len(data) :] / strengths)[cancels]
    rank = unpenalised.size
    transform = unpenalised.transform @ orthonormal[:rank]
    return Whitening(transform, to_basis, to_user, orthonormal[rank:], full_rank=unpenalised.full_rank)


def _by_svd(design: Design, root: Floats, free: Floats) -> tuple[Whitening, Floats]:
    """The whitening with no penalty, and a root of the Gram matrix in the free directions.

    That root gives the directions that are lost in the data's rounding as much, or they would seem free.
    """
    _, singular, directions = np.linalg.svd(sparse_dot(free.T, root.T).T, full_matrices=False)
    noise = design.tolerance * max(singular[0], 1.0)
    rank = int((singular > noise).sum())
    transform, full = sparse_dot(free, directions[:rank].T) / singular[:rank], rank == free.shape[1]
    whitening = Whitening(
        transform, transform, sparse_dot(_to_user(design), transform), unique=full, full_rank=full
    )
    return whitening, np.maximum(singular, noise)[:, None] * directions


def whiten_far(
    design: Design, l2: float = 0.0, standardize: bool = False
) -> tuple[Whitening, Blocks[Floats]]:
    """Whiten a design with far points, and give each point's coordinates z.

    A far point's z is read from the orthonormal factor, because in transformᵀψ its digits would cancel.
    """
    shortened = design.shortened
    inner, far = whiten(shortened, l2, standardize), shortened.factors < 1
    free, to_basis, to_user = inner.transform, inner.to_basis, inner.to_user
    penalty_root = np.empty((0, inner.size)) if inner.penalty_root is None else inner.penalty_root
    if inner.full_rank and not l2:  # terms that are not mixed keep the small ones of a far point
        free = to_basis = _free_directions(shortened, shortened.gram.diagonal())
        to_user = _to_user(design) @ free
    root_weights = design.root_weighted(np.ones(np.count_nonzero(far)), far)[:, None]
    rows = np.vstack([design.basis.terms(design.X[far]).T * root_weights, design.root_of(~far)]) @ free
    orthonormal, inverse = _pivoted_qr(np.vstack([rows, penalty_root]))
    whitening = Whitening(
        free @ inverse,
        to_basis @ inverse,
        to_user @ inverse,
        orthonormal[len(rows) :] if l2 else None,
        inner.unique,
        full_rank=inner.full_rank,
    )
    places, far_points = np.cumsum(far) - 1, orthonormal[: len(root_weights)] / root_weights

    def coordinates(some: slice, block: Floats) -> Floats:
        points: Floats = whitening.transform.T @ block
        points[:, far[some]] = far_points[places[some][far[some]]].T
        return points

    return whitening, design.blocks.map(coordinates)


def _to_user(design: Design) -> Floats:
    to_user = design.basis.to_user
    return to_user if design.intercept else np.vstack([to_user[:-1], np.zeros(len(to_user))])


def _inverse_cholesky(matrix: Floats) -> tuple[Floats, float]:
    """W with Wᵀ·matrix·W = I, and about the condition number, for a matrix with a diagonal near 1."""
    try:
        inverse: Floats = triangular_inverse(np.asarray(np.linalg.cholesky(matrix))).T
    except np.linalg.LinAlgError:
        return matrix, math.inf
    return inverse, float(np.vdot(inverse, inverse))


def _free_directions(design: Design, gram_diagonal: Floats) -> Floats:
    """Columns that span the allowed coefficients, each moving the scores by about one unit."""
    # A term that is zero but for rounding keeps the constant's scale, and so stays negligible.
    squares = gram_diagonal.tolist()
    floor = 4 * design.rounding**2 * squares[-1]
    monomials, sizes = design.basis.monomials, design.feature_sizes
    constant = {
        factor
        for factor, row in monomials.factor_rows.items()
        if factor.level == NUMERIC
        and row < monomials.size
        and squares[row] <= floor * sizes[factor.feature] ** 2
    }
    if constant:
        for row, term in enumerate(monomials.terms):
            if not constant.isdisjoint(term):
                squares[row] = 0.0
    scaling = np.diag([1 / math.sqrt(square or squares[-1]) for square in squares])
    if design.intercept:
        return scaling
    # The score at the origin must be 0: the coefficient that matters most there follows from the others.
    origin = design.basis.to_user[-1] * scaling.diagonal()
    pivot = int(np.abs(origin).argmax())
    scaling[pivot] = -scaling[pivot, pivot] * origin / origin[pivot]
    return np.delete(scaling, pivot, axis=1)


def _pivoted_qr(matrix: Floats) -> tuple[Floats, Floats]:
    """Orthonormal Q and W with matrix·W = Q, accurate in every row however the rows' sizes differ.

    That takes Householder QR with pivoting of both rows and columns, which numpy does not offer.
    """
    height, width = matrix.shape
    work, order, reflections = matrix.copy(), np.arange(width), []
    for k in range(width):
        column = k + int(np.abs(work[k:, k:]).max(axis=0).argmax())
        work[:, [k, column]], order[[k, column]] = work[:, [column, k]], order[[column, k]]
        row = k + int(np.abs(work[k:, k]).argmax())
        work[[k, row]] = work[[row, k]]
        mirror = work[k:, k] / work[k, k]
        mirror[0] += math.sqrt(mirror @ mirror)
        mirror *= math.sqrt(2 / (mirror @ mirror))
        work[k:, k:] -= mirror[:, None] * (mirror @ work[k:, k:])
        reflections.append((k, row, mirror))
    orthonormal, inverse = np.eye(height, width), np.empty((width, width))
    for k, row, mirror in reversed(reflections):
        orthonormal[k:] -= mirror[:, None] * (mirror @ orthonormal[k:])
        orthonormal[[k, row]] = orthonormal[[row, k]]
    inverse[order] = np.linalg.inv(np.triu(work[:width]))
    return orthonormal, inverse
