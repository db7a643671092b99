"""Writes a quadratic as ½‖targets − root·w‖², the form in which the lasso keeps its digits."""

import numpy as np

from linviz.arrays import Floats
from linviz.solver.basis import Basis
from linviz.solver.design import Design
from linviz.solver.linear_algebra import triangular_root


def in_raw_terms(root: Floats, targets: Floats, basis: Basis) -> tuple[Floats, Floats]:
    """Turn a root and targets for a centred basis's coefficients into those for weights and intercept.

    The root's columns may be those of several scores, one after another. It is first made triangular by
    rising degree. Each row then holds only what its term adds to the lower ones, and keeps its own digits
    however much larger those are, as with powers of a year.
    """
    size, width = basis.size, root.shape[1]
    rising = np.arange(width).reshape(-1, size).T[np.arange(-1, size - 1)].ravel()
    triangle = np.asarray(np.linalg.qr(np.column_stack([root[:, rising], targets]), mode="r"))[:width]
    raw = basis.expansion.of_terms(triangle[:, rising.argsort()].reshape(-1, size)).reshape(-1, width)
    return raw, triangle[:, width:].reshape(-1, *targets.shape[1:])


def _centred_rows(design: Design, targets: Floats) -> tuple[Floats, Floats]:
    """A row for the means, and the design's own rows less those means."""
    root, level = np.zeros((design.count + 1, design.basis.size), order="F"), design.mean(targets)
    root[0, :-1], root[0, -1], root[1:, :-1] = design.term_means, 1.0, design.centred_terms
    lengths = np.append(np.sqrt(design.total_weight), np.sqrt(design.row_weights))[:, None]
    return root * lengths, np.vstack([level, targets - level]) * lengths


def squared_error_root(design: Design, targets: Floats) -> tuple[Floats, Floats]:
    """A few rows with the same squared error as the data, but for a constant, whatever the weights.

    The root has a column for each raw term and then the intercept. The targets have one for each score.
    """
    basis, targets = design.basis, targets.reshape(design.count, -1)
    if design.is_wide and not design.has_far_points:
        return _centred_rows(design, targets)
    moments, total = np.zeros((basis.size, targets.shape[1])), 0.0
    for rows, block in design.first_pass():
        weighted = design.weighted(targets[rows].T, rows).T
        moments += block @ weighted
        total += float(np.vdot(weighted, targets[rows]))
    rising = np.arange(-1, basis.size - 1)
    if (root := design.rising_root) is not None:
        fitted = np.asarray(np.linalg.solve(root.T, moments[rising]))
        # A fit that is all but exact may be one far target, whose rounding hides the others.
        if np.vdot(fitted, fitted) < 0.999 * total or not design.has_far_points:
            return root.dot(basis.from_user[rising]), fitted

    # Far points stay rows of their own, because mixing them with the others would drown those.
    far = design.shortened.factors < 1 if design.has_far_points else np.zeros(design.count, dtype=bool)
    blocks = (
        design.root_weighted(np.vstack([block, targets[rows].T]), rows)[:, ~far[rows]]
        for rows, block in design.blocks
    )
    near = triangular_root(blocks, basis.size + targets.shape[1])
    root, near_targets = in_raw_terms(near[:, : basis.size], near[:, basis.size :], basis)
    far_terms = design.root_weighted(basis.raw(basis.monomials).terms(design.X[far]), far)
    return np.vstack([far_terms.T, root]), np.vstack(
        [design.root_weighted(targets[far].T, far).T, near_targets]
    )
