"""Coordinates in which the design, with its penalty, is orthonormal.

Every exact solver works in them, so units, offsets, collinear columns and a fixed intercept are dealt
with here, once.
"""

import math
from dataclasses import dataclass

import numpy as np

from linviz.solver.design import Design
from linviz.solver.problem import Floats

_WELL_CONDITIONED = 1e6  # up to here the Gram matrix is accurate enough, and no QR is needed


@dataclass(frozen=True, eq=False)
class Whitening:
    """Coordinates a with scores a·(loadᵀψ), penalty ½ aᵀ·penalty·a, and Σ (loadᵀψ)(loadᵀψ)ᵀ + penalty = I."""

    load: Floats
    penalty: Floats
    to_basis: Floats
    to_user: Floats
    unique: bool

    def locate(self, design: Design, coefficients: Floats) -> Floats:
        """The coordinates whose scores are nearest to those of some coefficients."""
        data = design.gram @ self.load
        located: Floats = coefficients @ data
        if self.penalty.any():
            overlap = self.load.T @ data
            located = np.linalg.solve(overlap + 1e-12 * np.eye(len(overlap)), located.T).T
        return located


def whiten(
    design: Design, l2: float = 0.0, standardize: bool = False, root: Floats | None = None
) -> Whitening:
    """Whiten a design, or only the part of it whose triangular root is given."""
    gram = design.gram if root is None else root.T @ root
    free = _free_directions(design, gram)
    to_user = design.basis.to_user
    if not design.intercept:
        to_user = np.vstack([to_user[:-1], np.zeros(len(to_user))])
    strengths = math.sqrt(l2) * (design.term_scales[:, None] if standardize and l2 else np.ones((1, 1)))
    total = free.T.dot(gram).dot(free)
    if l2:
        penalised = strengths * to_user[:-1].dot(free)
        shrink = 1 / np.sqrt(1 + (penalised * penalised).sum(axis=0))
        total = (total + penalised.T.dot(penalised)) * shrink * shrink[:, None]
    values, vectors = np.linalg.eigh(total)
    if values[0] * _WELL_CONDITIONED > max(values[-1], 1.0):
        inverse = vectors / np.sqrt(values)
        if l2:
            inverse *= shrink[:, None]
        load = free.dot(inverse)
        rows = penalised.dot(inverse) if l2 else np.zeros_like(inverse)
        return Whitening(load, rows.T.dot(rows), load, to_user.dot(load), unique=True)

    _, singular, directions = np.linalg.svd(
        (design.root if root is None else root) @ free, full_matrices=False
    )
    rank = int((singular > design.tolerance * max(singular[0], 1.0)).sum())
    singular, directions = singular[:rank], directions[:rank]
    load = free @ directions.T / singular
    if not l2:
        return Whitening(load, np.zeros((rank, rank)), load, to_user @ load, unique=rank == len(total))

    orthonormal, inverse = _pivoted_qr(np.vstack([singular[:, None] * directions, penalised]))
    to_basis, rows = free @ inverse, orthonormal[rank:]
    to_user = to_user @ to_basis
    # A heavily penalised weight is a difference of large coefficients; the factor holds it directly.
    cancels = (np.abs(penalised) @ np.abs(inverse)).max(axis=1) > 1
    to_user[:-1][cancels] = (rows / strengths)[cancels]
    return Whitening(load @ orthonormal[:rank], rows.T @ rows, to_basis, to_user, unique=True)


def _free_directions(design: Design, gram: Floats) -> Floats:
    """Columns that span the allowed coefficients, each moving the scores by about one unit."""
    # A term that is zero but for rounding keeps the constant's scale, and so stays negligible.
    floor = 4 * design.basis.rounding**2 * gram[-1, -1]
    squares = gram.diagonal().tolist()
    features = len(design.basis.centres)
    if min(squares[:features]) <= floor:
        constant = [feature for feature in range(features) if squares[feature] <= floor]
        for term, power in enumerate(design.basis.monomials.powers):
            if any(power[feature] for feature in constant):
                squares[term] = 0.0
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
    work, reflections = matrix.copy(), np.eye(height)
    order = np.arange(width)
    for k in range(width):
        column = k + int(np.abs(work[k:, k:]).max(axis=0).argmax())
        work[:, [k, column]], order[[k, column]] = work[:, [column, k]], order[[column, k]]
        row = k + int(np.abs(work[k:, k]).argmax())
        work[[k, row]], reflections[[k, row]] = work[[row, k]], reflections[[row, k]]
        mirror = work[k:, k] / work[k, k]
        mirror[0] += math.sqrt(mirror @ mirror)
        mirror *= math.sqrt(2 / (mirror @ mirror))
        work[k:, k:] -= mirror[:, None] * (mirror @ work[k:, k:])
        reflections[k:] -= mirror[:, None] * (mirror @ reflections[k:])
    inverse = np.empty((width, width))
    inverse[order] = np.linalg.inv(np.triu(work[:width]))
    return reflections[:width].T, inverse
