"""Coordinates in which the design, with its penalty, is orthonormal.

Every exact solver works in them, so units, offsets, collinear columns and a fixed intercept are dealt
with here, once.
"""

import math
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from linviz.arrays import Floats
from linviz.solver.basis import EPSILON
from linviz.solver.design import Blocks, Design
from linviz.solver.linear_algebra import ROUGH_GRAM_SIZE, inverse_root, least, rough_gram
from linviz.solver.monomials import NUMERIC

_CHOLESKY_CONDITION = 1e6  # up to here the Gram matrix is accurate enough, and no QR is needed
_WELL_CONDITIONED = 100.0  # for up to ten terms; the estimate is at least their number, so it grows with it
_WELL_CONDITIONED_AT_MOST = 5000.0
_MAX_ROUNDING = 1e-3  # the share of the scores that may come from the terms' rounding


@dataclass(frozen=True, eq=False)
class Whitening:
    """Coordinates a with scores a·z, where z = transformᵀψ, and penalty ½‖penalty_root·a‖².

    Σ v·zzᵀ plus the penalty's Hessian is the identity.
    """

    transform: Floats
    to_basis: Floats  # from a to coefficients; unlike `transform`, it keeps what only the penalty decides
    to_user: Floats  # from a to the weights and the intercept
    penalty_root: Floats | None = None
    unique: bool = True  # the points and the penalty leave no weight free
    well_conditioned: bool = False  # so nearly orthogonal that sums over ψ lose no digits that matter
    full_rank: bool = True  # no direction was dropped as rounding
    strengths: Floats | None = None  # the penalty is ½‖strengths·w‖²; given only with the Cholesky factor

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

    def changed_by(self, change: Floats) -> "Whitening":
        """The same coordinates in another basis, given the matrix that takes coefficients there."""
        return replace(self, transform=change @ self.transform, to_basis=change @ self.to_basis)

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
    strengths = math.sqrt(l2) * design.term_scales[:, None] if l2 and standardize else np.sqrt(l2)
    if whitening := _by_cholesky(design, gram, strengths if l2 else None):
        return whitening

    root, free = design.root if root is None else root, _free_directions(design, gram.diagonal())
    unpenalised, blurred, rounding = _by_svd(
        design, np.pad(root, ((0, max(len(gram) - len(root), 0)), (0, 0))), free
    )
    if not l2:
        return unpenalised
    penalised = strengths * _to_user(design, free)[:-1]
    rank = unpenalised.size
    factors = _in_row_space(design, blurred[:rank], penalised, rounding)
    orthonormal, inverse = factors or _pivoted_qr(np.vstack([blurred, penalised]))
    to_basis = free @ inverse
    to_user = _to_user(design, to_basis)
    # A heavily penalised weight is a difference of large coefficients; the factor holds it directly.
    cancels = (np.abs(penalised) @ np.abs(inverse)).max(axis=1) > 1
    to_user[:-1][cancels] = (orthonormal[len(orthonormal) - len(penalised) :] / strengths)[cancels]
    transform = unpenalised.transform @ orthonormal[:rank]
    return Whitening(transform, to_basis, to_user, orthonormal[rank:], full_rank=unpenalised.full_rank)


def _in_row_space(
    design: Design, data: Floats, penalised: Floats, rounding: Floats
) -> tuple[Floats, Floats] | None:
    """The factors of `_pivoted_qr` for just the weights that a penalty picks among too few distinct points.

    None if the rank is lost in another way, or if those weights would lean on the terms' rounding.
    """
    if not (len(rounding) and len(data) and design.has_at_most_distinct(len(data))):
        return None
    orthonormal, inverse = _pivoted_qr(np.vstack([data, penalised]))
    fits = orthonormal[: len(data)].T  # the coordinates of the fit to each direction that the points span
    if not np.abs(rounding @ inverse @ fits).max() < _MAX_ROUNDING:
        return None
    spanning = fits @ _pivoted_qr(fits)[1]
    return orthonormal @ spanning, inverse @ spanning


def whiten_roughly(design: Design, l2: float) -> Whitening | None:
    """A whitening under a ridge penalty that is good to a few digits; None unless that saves time."""
    basis = design.basis
    if (
        design.is_wide
        or basis.size < ROUGH_GRAM_SIZE
        or not basis.monomials.are_features
        or design.has_far_points
    ):
        return None
    gram = reduce(np.add, (rough_gram(design.root_weighted(block, rows)) for rows, block in design.blocks))
    whitening = _by_cholesky(design, gram, np.sqrt(l2))
    return whitening and replace(whitening, well_conditioned=False)


def _by_cholesky(design: Design, gram: Floats, strengths: Floats | None) -> Whitening | None:
    """The whitening under a penalty of ½‖strengths·w‖²; None if the Gram matrix has too few digits for it."""
    total, squares = gram, _term_squares(design, gram.diagonal())
    if strengths is not None:
        curvatures = np.zeros((len(gram), 1))
        curvatures[:-1] = strengths * strengths
        total = design.basis.inverse_expansion.gram(curvatures[:, 0])
        squares = squares + total.diagonal()
        total += gram
    if not design.intercept:
        pivot, ratios = _origin_constraint(design, squares)
        others = np.arange(len(gram)) != pivot
        for _ in range(2):  # the columns, then the rows
            total = (total + total[:, pivot, None] * ratios)[:, others].T
    try:
        transform = inverse_root(total)
    except np.linalg.LinAlgError:
        return None
    if not design.intercept:
        transform = np.vstack([transform[:pivot], ratios[others].dot(transform), transform[pivot:]])
    condition = float(np.vecdot(transform, transform).dot(squares))  # about that of the scaled matrix
    if not condition < _CHOLESKY_CONDITION:
        return None
    to_user = _to_user(design, transform)
    return Whitening(
        transform,
        transform,
        to_user,
        None if strengths is None else strengths * to_user[:-1],
        strengths=None if strengths is None else strengths.ravel(),
        well_conditioned=condition < min(max(_WELL_CONDITIONED, len(total) ** 2), _WELL_CONDITIONED_AT_MOST),
    )


def _by_svd(design: Design, root: Floats, free: Floats) -> tuple[Whitening, Floats, Floats]:
    """The whitening with no penalty, a root of the Gram matrix in the free directions, and its rounding.

    The root's last rows raise the dropped directions to the noise level, or they would seem free.
    The rounding has a row for each of those directions, at the size that it has in the data.
    """
    _, singular, directions = np.linalg.svd(root.dot(free), full_matrices=False)
    noise = design.tolerance * max(singular[0], 1.0)
    rank = int((singular > noise).sum())
    transform, full = free.dot(directions[:rank].T) / singular[:rank], rank == free.shape[1]
    whitening = Whitening(transform, transform, _to_user(design, transform), unique=full, full_rank=full)
    dropped = np.maximum(singular[rank:], EPSILON * singular[0])[:, None] * directions[rank:]
    return whitening, np.maximum(singular, noise)[:, None] * directions, dropped


def whiten_points(
    design: Design, l2: float = 0.0, standardize: bool = False
) -> tuple[Whitening, Blocks[Floats]]:
    """Whiten a design, and give each point's coordinates z."""
    if design.has_far_points:
        return _whiten_far(design, l2, standardize)
    whitening = whiten(design, l2, standardize)
    return whitening, design.blocks.map(lambda _, block: whitening.transform.T.dot(block))


def _whiten_far(design: Design, l2: float, standardize: bool) -> tuple[Whitening, Blocks[Floats]]:
    """A far point's z is read from the orthonormal factor, because in transformᵀψ its digits would cancel."""
    shortened = design.shortened
    inner, far = whiten(shortened, l2, standardize), shortened.factors < 1
    # The inner transform is accurate only on the shortened rows, and a far row would magnify its rounding.
    free, to_user = inner.to_basis, inner.to_user
    penalty_root = np.empty((0, inner.size)) if inner.penalty_root is None else inner.penalty_root
    if inner.full_rank and not l2:  # terms that are not mixed keep the small ones of a far point
        free = _free_directions(shortened, shortened.gram.diagonal())
        to_user = _to_user(design, free)
    root_weights = design.root_weighted(np.ones(np.count_nonzero(far)), far)[:, None]
    rows = np.vstack([design.basis.terms(design.X[far]).T * root_weights, design.root_of(~far)]) @ free
    orthonormal, inverse = _pivoted_qr(np.vstack([rows, penalty_root]))
    transform = free @ inverse
    whitening = Whitening(
        transform,
        transform,
        to_user @ inverse,
        orthonormal[len(rows) :] if l2 else None,
        inner.unique,
        full_rank=inner.full_rank,
    )
    places, far_points = np.cumsum(far) - 1, orthonormal[: len(root_weights)] / root_weights

    def coordinates(some: slice, block: Floats) -> Floats:
        points: Floats = transform.T @ block
        points[:, far[some]] = far_points[places[some][far[some]]].T
        return points

    return whitening, design.blocks.map(coordinates)


def _to_user(design: Design, coefficients: Floats) -> Floats:
    """Columns of coefficients as weights and intercept in the user's units."""
    parameters = design.basis.inverse_expansion.of_coefficients(coefficients.T).T
    if not design.intercept:
        parameters[-1] = 0.0
    return parameters


def _term_squares(design: Design, gram_diagonal: Floats) -> Floats:
    """Each term's sum of squares. One that is 0 but for rounding gets the constant's, to stay negligible."""
    floor = 4 * design.rounding**2 * gram_diagonal.item(-1)
    if least(gram_diagonal) > floor:
        return gram_diagonal
    monomials, sizes = design.basis.monomials, design.feature_sizes
    constant = {
        factor
        for factor, row in monomials.factor_rows.items()
        if factor.level == NUMERIC
        and row < monomials.size
        and gram_diagonal[row] <= floor * sizes[factor.feature] ** 2
    }
    real = [constant.isdisjoint(term) for term in (*monomials.terms, ())]
    return np.where(real & (gram_diagonal > 0), gram_diagonal, gram_diagonal[-1])


def _origin_constraint(design: Design, squares: Floats) -> tuple[int, Floats]:
    """With no intercept, the coefficient that matters most at the origin, as multiples of the others."""
    origin = design.basis.to_user[-1]
    pivot = int((np.abs(origin) / np.sqrt(squares)).argmax())
    return pivot, origin / -origin[pivot]


def _free_directions(design: Design, gram_diagonal: Floats) -> Floats:
    """Columns that span the allowed coefficients, each moving the scores by about one unit."""
    squares = _term_squares(design, gram_diagonal)
    scaling = np.diag(squares**-0.5)
    if design.intercept:
        return scaling
    pivot, ratios = _origin_constraint(design, squares)
    scaling[pivot] = ratios * scaling.diagonal()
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
