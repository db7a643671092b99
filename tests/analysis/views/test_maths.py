import re
from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.result import Pipeline
from linviz.analysis.views.maths import MathsCalculator
from linviz.analysis.views.maths.page import Matrix, Numbers, as_text, matrix
from tests.scenes import blobs, sample, scene_of


class Page:
    """Reads numbers off the page as a student would."""

    def __init__(self, scene, step=None, point=None):
        calculator, self.result = MathsCalculator(), Pipeline().run(scene, step)
        calculator.point = point
        self.blocks = calculator.run(self.result).blocks
        self.lines = [block for block in self.blocks if isinstance(block, tuple)]
        used = self.result.rows.train
        self.X, self.y = np.column_stack([used.X, np.ones(len(used.y))]), used.y

    def after(self, start, last=False):
        """The first, or last, numbers that follow the first formula that begins with `start`."""
        for line in self.lines:
            for place, piece in enumerate(line):
                numbers = [p for p in line[place:] if isinstance(p, Numbers | Matrix)]
                if isinstance(piece, str) and piece.startswith(start) and numbers:
                    found = numbers[-1 if last else 0]
                    rows = found.rows if isinstance(found, Matrix) else [[found.text]]
                    return np.squeeze([[float(cell.replace("−", "-")) for cell in row] for row in rows])
        raise LookupError(start)


def as_printed(expected):
    return pytest.approx(np.asarray(expected), rel=1e-4, abs=1e-9)


def test_the_normal_equations_of_the_fifteen_points():
    page = Page(sample("Fifteen points"))
    assert page.after(r"X^\top X") == as_printed(page.X.T @ page.X)
    assert page.after(r"X^\top y") == as_printed(page.X.T @ (page.y + 1))
    assert page.after(r"(X^\top X)^+") == as_printed(np.linalg.inv(page.X.T @ page.X))
    assert page.after(r"\theta =") == as_printed([0.345775391878077, -0.132244768915654, 1.050288896739049])


@pytest.mark.parametrize("standardize", [False, True])
def test_with_a_penalty_the_inverse_shown_gives_the_weights_shown(standardize):
    page = Page(blobs(model="least-squares", l2=5.0, standardize=standardize))
    product = page.after(r"(X^\top X + \lambda D)^+") @ page.after(r"X^\top y")
    assert product == pytest.approx(page.after(r"\theta ="), rel=5e-3)


def test_collinear_columns_get_the_pseudo_inverse_solution():
    page = Page(scene_of([1, 2, 3, 4], [2, 4, 6, 8], "AABB", model="least-squares"))
    assert page.after(r"\theta =") == as_printed(np.linalg.pinv(page.X) @ page.y)


@pytest.mark.parametrize("standardize", [False, True])
def test_a_step_of_descent_leads_to_the_next_step(standardize):
    scene = sample("Three students").with_settings(standardize=standardize)
    page = Page(scene, step=3)
    X, theta = page.X.copy(), page.after(r"\theta =")
    if standardize:
        X[:, 0] = (X[:, 0] - X[:, 0].mean()) / X[:, 0].std()
    assert page.after(r"\nabla J") == as_printed(X.T @ (1 / (1 + np.exp(-X @ theta)) - page.y))
    assert page.after(r"\theta \leftarrow") == as_printed(Page(scene, step=4).after(r"\theta ="))


def test_a_step_on_one_point_shows_that_points_gradient():
    page = Page(blobs(optimizer="sgd", epochs=2), step=5)
    row, theta = page.result.path.update_rows[6], page.result.path.parameters[5]
    assert page.after("g =") == as_printed(
        page.X[row] * (1 / (1 + np.exp(-page.X[row] @ theta)) - page.y[row])
    )


def test_the_perceptrons_update_starts_from_the_step_before():
    page = Page(blobs(model="perceptron", epochs=3), step=4)
    assert page.after(r"\theta \leftarrow") == as_printed(page.result.path.parameters[3])
    assert page.after(r"\theta \leftarrow", last=True) == as_printed(page.result.path.parameters[4])
    assert page.after(r"y\,z") <= 0


@pytest.mark.parametrize("classes", ["AB", "ABC"])
def test_the_formulas_of_lda_give_its_weights(classes):
    page = Page(blobs(50, classes, model="lda"))
    means, shares, pooled = page.after(r"\mu ="), page.after(r"\pi ="), page.after(r"\Sigma =")
    assert as_printed([page.X[page.y == k, :2].mean(axis=0) for k in range(len(classes))]) == means.T
    if len(classes) == 2:
        weights = np.linalg.solve(pooled, means[:, 1] - means[:, 0])
        intercept = np.log(shares[1] / shares[0]) - weights @ means.sum(axis=1) / 2
    else:
        centre = (means @ shares)[:, None]
        weights = np.linalg.solve(pooled, means - centre)
        intercept = np.log(shares) - (weights * (means + centre)).sum(axis=0) / 2
    assert page.after("w") == pytest.approx(weights, abs=1e-3)
    assert page.after("b") == pytest.approx(intercept, abs=5e-3)


def test_the_objectives_of_the_other_models():
    page = Page(blobs(model="svm", cost=2.0))
    theta = page.result.fit.solution.parameters
    hinge = np.maximum(0, 1 - (2 * page.y - 1) * (page.X @ theta)).sum()
    assert page.after("J =", last=True) == as_printed(theta[:2] @ theta[:2] / 2 + 2 * hinge)
    page = Page(blobs(model="signed-distance"))
    assert page.after("w =") == as_printed(page.after("u =") / np.hypot(*page.after("u =")))


def test_a_selected_point_from_its_score_to_its_loss():
    page = Page(replace(blobs(), threshold=0.8), point=2)
    theta = page.result.fit.solution.parameters
    z = page.X[2] @ theta
    assert page.y[2] == 0
    assert page.after("z = w", last=True) == as_printed(z)
    assert page.after("d =") == as_printed((z - np.log(4)) / np.hypot(*theta[:2]))
    assert page.after(r"y \cdot d") == -page.after("d =")
    assert page.after("p =") == as_printed(1 / (1 + np.exp(-z)))
    assert page.after(r"\text{loss}") == as_printed(np.log1p(np.exp(z)))


def test_a_large_matrix_keeps_its_corners():
    rows = matrix(np.arange(100).reshape(10, 10)).rows
    assert (rows[0], rows[-2][-2], rows[-1][-1]) == (("0", "1", "2", "⋯", "9"), "⋱", "99")


@pytest.mark.parametrize("model", ["least-squares", "logistic"])
def test_under_the_lasso_the_gradient_balances_the_penalty(model):
    page = Page(blobs(model=model, l1=2.0, balance=True, reduction="sum"))
    weights = page.result.fit.weights
    assert weights.all()
    assert page.after("g =", last=True) == as_printed([*(-2 * np.sign(weights)), 0])


def test_the_normal_equations_hold_the_rows_weights():
    page = Page(scene_of([1, 2, 3, 4], [2, 1, 6, 3], "ABBB", model="least-squares", balance=True))
    assert page.after(r"X^\top V X") == as_printed(page.X.T * [2, 2 / 3, 2 / 3, 2 / 3] @ page.X)


def test_the_pseudo_inverse_itself_is_shown_and_defined():
    page = Page(scene_of([1, 2, 3, 4], [2, 4, 6, 8], "AABB", model="least-squares"))
    assert page.after("X^+") == as_printed(np.linalg.pinv(page.X))
    assert "A⁺ is the pseudo-inverse" in as_text(page.blocks)
    assert "The target y is 0 for “A” and 1 for “B”." in as_text(page.blocks)


def test_the_margin_is_the_distance_to_the_nearest_point():
    page = Page(scene_of([0, 0, 4, 4], [0, 1, 0, 1], "AABB", model="svm", cost=100.0))
    assert page.after(r"\text{margin}") == as_printed(2)


@pytest.mark.parametrize("targets", ["zero-one", "plus-minus", "one-hot"])
def test_every_coding_of_the_targets_gives_the_same_boundary(targets):
    page = Page(blobs(model="least-squares", targets=targets))
    a, b, c = np.linalg.lstsq(page.X, page.y - 0.5)[0]
    assert page.after(r"\text{slope}") == as_printed(-a / b)
    assert page.after(r"-\frac{c}{b}") == as_printed(-c / b)


@pytest.mark.parametrize("model", ["least-squares", "logistic", "lda", "svm", "signed-distance"])
def test_sums_that_cancel_are_shown_as_zero(model):
    x, y = [-0.3, -0.1, -0.2, 0.1, 0.3, 0.1, 0.2, -0.1, 0.0, 0.0], [0.7, -0.3, -0.4, 0.0] * 2 + [0.0, 0.0]
    text = as_text(Page(scene_of(x, y, "AAAABBBBAB", model=model), point=8).blocks)
    assert not re.search(r"e[-−]\d|10⁻", text), text
