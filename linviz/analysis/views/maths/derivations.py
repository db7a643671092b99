"""How each family of models arrives at its weights, with the training points' own numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linviz.analysis.views.maths import robust
from linviz.analysis.views.maths.page import (
    Block,
    Heading,
    Numbers,
    Paragraph,
    matrix,
    product,
    scalar,
    without_noise,
)
from linviz.analysis.views.maths.terms import (
    as_column,
    design_matrix,
    has_intercept,
    parameters_of,
    what_x_holds,
    what_y_holds,
)
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Problem, gradient, solve

_WORST_CONDITION = 1e7  # past this, an inverse of the rounded numbers would be nonsense
_NOISE = 1e-7  # a gradient, as a share of its terms' size, that is rounding
_CHAIN_RULE: list[Block] = [
    Paragraph("By the chain rule, the derivative of one point's log loss L is its error, p − y:"),
    (r"\frac{dL}{dz} = \frac{dL}{dp}\,\frac{dp}{dz}", r"= \frac{p - y}{p\,(1 - p)}\;p\,(1 - p)", "= p - y"),
]


def _row_weights(fit: FittedModel, points: Problem) -> tuple[Floats, str, str]:
    """Each row's weight, and the LaTeX of one weight and of their matrix: nothing if all are 1."""
    weights = fit.objective.row_weights(points)
    return (np.ones(len(points.y)), "", "") if weights is None else (weights, r"v_i\,", "V ")


def _weights_note(fit: FittedModel, points: Problem) -> list[Block]:
    if fit.objective.row_weights(points) is None:
        return []
    return [Paragraph("Each row has a weight v. V is the diagonal matrix of them, and n counts cases.")]


def _penalty_note(fit: FittedModel) -> list[Block]:
    penalty, sentences = fit.objective.penalty, []
    if penalty.l1:
        sentences.append(f"λ₁ = {penalty.l1:g}.")
    if penalty.l2:
        sentences.append(f"λ₂ = {penalty.l2:g}." if penalty.l1 else f"λ = {penalty.l2:g}.")
        sentences.append(
            "D is diagonal, with the variance of each term."
            if penalty.standardized
            else "D is diagonal, with 1 for each weight."
        )
        if has_intercept(fit):
            sentences.append("Its entry for b is 0.")
    return [Paragraph(" ".join(sentences))] if sentences else []


def _stationary_point(shown: FittedModel, points: Problem, loss: str, residuals: str) -> list[Block]:
    """The objective of a summed loss, and the condition on its gradient that marks the optimum."""
    objective, penalty = shown.objective, shown.objective.penalty
    weights, _, V = _row_weights(shown, points)
    slope = rf"X^\top {V}({residuals})"
    if penalty.l2:
        slope += r" + \lambda_2 D \theta" if penalty.l1 else r" + \lambda D \theta"
    plain = replace(shown, settings=replace(shown.settings, standardize=False))
    slopes = as_column(shown, gradient(plain, points))
    sizes = weights @ np.abs(design_matrix(shown, points.X)) / objective.divisor(points)
    slopes = without_noise(slopes.T, sizes, _NOISE).T
    n, name = r"n\," if objective.mean else "", "g" if penalty.l1 else r"\nabla J"
    if penalty.l1:
        scale = "s" if penalty.standardized else ""
        condition: list[Block] = [
            Paragraph("No formula gives θ. g is the gradient of all but the L1 penalty, and at the optimum:"),
            (rf"{n}g = -\lambda_1 {scale}\,\mathrm{{sign}}(w) \quad \text{{where}}\ w \neq 0",),
            (rf"{n}|g| \leq \lambda_1 {scale} \quad \text{{where}}\ w = 0",),
        ]
    else:
        condition = [
            Paragraph("No formula gives θ. It is searched for, and found where the gradient ∇J is zero.")
        ]
    if penalty and penalty.standardized:
        condition.append(Paragraph("s holds each term's standard deviation."))
    return [
        (f"{n}J = {loss}{penalty.latex()}",),
        (
            "J =",
            scalar(shown.objective_value(points)),
            *(("n =", Numbers(f"{points.n_cases:,}")) if objective.mean else ()),
        ),
        (f"{n}{name} = {slope}",),
        (r"\theta =", matrix(as_column(shown, parameters_of(shown, points.X))), f"{name} =", matrix(slopes)),
        *condition,
        *_penalty_note(shown),
        *_weights_note(shown, points),
        what_x_holds(shown),
        *what_y_holds(shown),
    ]


def _least_squares(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    penalty, (weights, v, V) = fit.objective.penalty, _row_weights(fit, points)
    if penalty.l1:
        loss = rf"\frac{{1}}{{2}} \sum_i {v}(z_i - y_i)^2"
        title = "The elastic net" if penalty.l2 else "The lasso"
        return [Heading(title), (r"z = X \theta",), *_stationary_point(shown, points, loss, "z - y")]
    if fit.path is not None:
        fit = solve(points, replace(fit.settings, optimizer="exact"), on_progress=on_progress)
    X, y = design_matrix(fit, points.X), fit.targets(points.y)
    weighted = X.T * weights
    gram, moments = product(weighted, X), product(weighted, y)
    system, name = gram.copy(), rf"X^\top {V}X + \lambda D" if penalty else rf"X^\top {V}X"
    diagonal = np.arange(len(fit.powers))
    system[diagonal, diagonal] += penalty.l2_roots(len(diagonal)) ** 2
    blocks: list[Block] = [
        Heading("The least-squares solution"),
        *_normal_equations(fit, name, V),
        (rf"X^\top {V}X =", matrix(gram), rf"X^\top {V}y =", matrix(moments)),
        *_penalty_note(fit),
        *_weights_note(fit, points),
    ]
    theta, inverse = as_column(fit, parameters_of(fit, points.X)), None
    sizes = np.sqrt(np.diag(system))
    if not np.isfinite(system).all():
        blocks.append(Paragraph("These sums are too large to invert."))
    elif fit.status == "not-unique":
        inverse = np.linalg.pinv(system, rcond=1e-13, hermitian=True)
        blocks.append(Paragraph("Many θ fit equally well. The pseudo-inverse gives the shortest of them."))
        theta = product(inverse, moments)
    elif sizes.all() and np.linalg.cond(balanced := system / sizes / sizes[:, None]) < _WORST_CONDITION:
        inverse = np.linalg.inv(balanced) / sizes / sizes[:, None]
    else:
        blocks.append(
            Paragraph("Inverting this by hand would lose most digits, so the fit works on centred terms.")
        )
    if inverse is not None:
        roots = np.sqrt(np.abs(np.diag(inverse)))
        blocks.append((f"({name})^+ =", matrix(without_noise(inverse, np.outer(roots, roots)))))
        if not (penalty or V):
            blocks.append((r"X^+ = (X^\top X)^+ X^\top =", matrix(product(inverse, X.T))))
    return [
        *blocks,
        (r"\theta =", matrix(theta)),
        Paragraph(
            "A⁺ is the pseudo-inverse of A, which is A⁻¹ if A has an inverse. "
            "A⁺y is the θ that brings Aθ nearest to y, or the shortest such θ."
        ),
        what_x_holds(fit),
        *what_y_holds(fit),
        ("X =", matrix(X), "y =", matrix(y)),
    ]


def _normal_equations(fit: FittedModel, system: str, V: str) -> list[Block]:
    """From the squared error, by its derivative, to the formula for θ. `system` is the matrix to invert."""
    penalised = bool(fit.objective.penalty)
    ridge = r" + \lambda\,\theta^\top D \theta" if penalised else ""
    left = f"({system})" if penalised else system
    return [
        *([Paragraph("Each column of y is fitted by itself, for a column of θ.")] if fit.per_class else []),
        (rf"E = (X\theta - y)^\top {V}(X\theta - y){ridge}",),
        (rf"= \theta^\top {left} \theta - 2\,\theta^\top X^\top {V}y + y^\top {V}y",),
        (rf"\nabla E = 2\,{left} \theta - 2\,X^\top {V}y",),
        Paragraph("At the least squared error E the gradient is 0, which gives the normal equations:"),
        (rf"{left}\,\theta = X^\top {V}y",),
        (rf"\theta = ({system})^+ X^\top {V}y" + ("" if penalised or V else " = X^+ y"),),
    ]


def _logistic(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    _, v, _ = _row_weights(shown, points)
    own = r"\ln p_{i,y_i}" if shown.per_class else r"[y_i \ln p_i + (1-y_i) \ln(1-p_i)]"
    return [
        Heading("Maximum likelihood"),
        (
            r"p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}" if shown.per_class else r"p = \frac{1}{1 + e^{-z}}",
            r"z = X \theta",
        ),
        *([] if shown.per_class else _CHAIN_RULE),
        *_stationary_point(shown, points, rf"-\sum_i {v}{own}", "p - y"),
    ]


def _lda(fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback) -> list[Block]:
    points, _ = points.without_zero_weights()
    terms, (weights, v, _) = fit.terms(points.X), _row_weights(fit, points)
    present, indices = np.unique(fit.y_true(points.y), return_inverse=True)
    members = (np.arange(len(present))[:, None] == indices) * weights
    counts = members.sum(axis=1)
    means = product(members, terms) / counts[:, None]
    deviations = terms - means[indices]
    parameters = parameters_of(fit, points.X)
    w, b = parameters[..., :-1], parameters[..., -1]
    pooled = product(deviations.T * weights, deviations) / max(points.n_cases - len(present), 1)
    blocks: list[Block] = [
        Heading("Gaussian classes with one covariance"),
        Paragraph("Each class has a column of means μ and a prior π. Σ is their pooled covariance."),
        (r"\mu =", matrix(means.T), r"\pi =", matrix((counts / counts.sum())[None])),
        (
            r"\Sigma = \frac{1}{n - K} \sum_i " + v + r"(x_i - \mu_{y_i})(x_i - \mu_{y_i})^\top",
            "=",
            matrix(pooled),
        ),
        *_weights_note(fit, points),
    ]
    if fit.per_class:
        return [
            *blocks,
            (r"w_k = \Sigma^{-1} (\mu_k - \bar{x})", "=", matrix(w.T)),
            (r"b_k = \ln \pi_k - \frac{1}{2} w_k \cdot (\mu_k + \bar{x})", "=", matrix(b[None])),
        ]
    return [
        *blocks,
        (r"w = \Sigma^{-1} (\mu_1 - \mu_0) =", matrix(w)),
        (r"b = \ln \frac{\pi_1}{\pi_0} - \frac{1}{2} w \cdot (\mu_1 + \mu_0)", "=", scalar(b)),
    ]


def _svm(fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback) -> list[Block]:
    hinge = fit.objective.summed_loss(shown.decision_function(points.X), shown.targets(points.y), points)
    _, v, _ = _row_weights(fit, points)
    hinge, parameters = float(without_noise(hinge, points.n_cases, _NOISE)), parameters_of(shown, points.X)
    squared, cost = float(shown.weights @ shown.weights), shown.settings.cost
    return [
        Heading("The widest margin"),
        (r"J = \frac{1}{2} \|w\|^2 + C \sum_i " + v + r"\max(0, 1 - y_i z_i)",),
        (
            "J =",
            Numbers(f"{scalar(squared / 2).text} + {cost:g} × {scalar(hinge).text}"),
            "=",
            scalar(squared / 2 + cost * hinge),
        ),
        ("w =", matrix(parameters[:-1]), "b =", scalar(parameters[-1])),
        *([(r"\text{margin} = \frac{1}{\|w\|} =", scalar(1 / squared**0.5))] if squared else []),
        Paragraph("The margin reaches that far to each side of the line, to where z = ±1."),
        Paragraph("y is ±1. Only points with y·z ≤ 1, the support vectors, hold the line in place."),
        *_weights_note(fit, points),
    ]


def _signed_distance(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    terms, (weights, v, _) = fit.terms(points.X), _row_weights(fit, points)
    centre = product(weights, terms) / weights.sum() if has_intercept(fit) else np.zeros(terms.shape[1])
    parameters = parameters_of(fit, points.X)
    return [
        Heading("The largest sum of signed distances"),
        Paragraph(
            "y is ±1, and the line passes through c, the mean."
            if has_intercept(fit)
            else "y is ±1, and the line passes through c, the origin."
        ),
        (
            "c =",
            matrix(centre),
            rf"u = \sum_i {v}y_i (x_i - c) =",
            matrix(product(weights * fit.targets(points.y), terms - centre)),
        ),
        Paragraph("The sum of signed distances is w·u, which is largest when w points along u."),
        *_weights_note(fit, points),
        (r"w = \frac{u}{\|u\|} =", matrix(parameters[:-1]), r"b = -w \cdot c =", scalar(parameters[-1])),
    ]


# By Model.method. A model without a row still has its points and its steps worked through.
DERIVATIONS: dict[str, Callable[[FittedModel, FittedModel, Problem, ProgressCallback], list[Block]]] = {
    "least-squares": _least_squares,
    "huber": robust.huber,
    "quantile": robust.quantile,
    "logistic": _logistic,
    "lda": _lda,
    "svm": _svm,
    "signed-distance": _signed_distance,
}
