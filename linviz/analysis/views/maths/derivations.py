"""How each family of models arrives at its weights, with the training points' own numbers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from linviz.analysis.equation import term_names
from linviz.analysis.views.maths.page import Block, Heading, Numbers, Paragraph, figure, matrix
from linviz.arrays import Floats
from linviz.progress import ProgressCallback
from linviz.solver import FittedModel, Problem, gradient, solve

_WORST_CONDITION = 1e7  # past this, an inverse of the rounded numbers would be nonsense
_NOISE = 1e-7  # a gradient, as a share of its terms' size, that is rounding
_MOST_NAMED_TERMS = 9


def design_of(fit: FittedModel, X: Floats) -> Floats:
    """Return the design matrix: each point's terms, then a 1 if there is an intercept."""
    terms = fit.terms(X)
    return np.column_stack([terms, np.ones(len(X))]) if has_intercept(fit) else terms


def has_intercept(fit: FittedModel) -> bool:
    """Return whether the model was fitted with an intercept."""
    return fit.model.effective(fit.settings).intercept


def as_column(fit: FittedModel, parameters: Floats) -> Floats:
    """Arrange parameters as θ: the weights, then any intercept, with a column for each score."""
    return parameters[..., : None if has_intercept(fit) else -1].T


def _what_x_holds(fit: FittedModel) -> Paragraph:
    names = term_names(fit)
    names = names if len(names) <= _MOST_NAMED_TERMS else [*names[:3], "…", names[-1]]
    terms = ", ".join(names)
    if has_intercept(fit):
        return Paragraph(f"X has a row ({terms}, 1) for each point. θ holds the weights, then b.")
    return Paragraph(f"X has a row ({terms}) for each point. θ holds the weights.")


def _penalty_note(fit: FittedModel) -> list[Block]:
    strength, standardised = fit.effective_penalty
    if not strength:
        return []
    if standardised:
        sentences = [f"λ = {strength:g}. D is diagonal, with the variance of each term."]
    else:
        sentences = [f"λ = {strength:g}. D is diagonal, with 1 for each weight."]
    if has_intercept(fit):
        sentences.append("Its entry for b is 0.")
    return [Paragraph(" ".join(sentences))]


def _least_squares(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    if fit.path is not None:
        fit = solve(points, replace(fit.settings, optimizer="exact"), on_progress=on_progress)
    X, y = design_of(fit, points.X), fit.targets(points.y)
    gram, moments, (strength, standardised) = X.T @ X, X.T @ y, fit.effective_penalty
    system, name = gram.copy(), r"X^\top X + \lambda D" if strength else r"X^\top X"
    weights = np.arange(len(fit.powers))
    system[weights, weights] += strength * (
        fit.term_scales**2 if standardised and fit.term_scales is not None else 1
    )
    blocks: list[Block] = [
        Heading("The least-squares solution"),
        (rf"\theta = ({name})^+ X^\top y",),
        (r"X^\top X =", matrix(gram), r"X^\top y =", matrix(moments)),
        *_penalty_note(fit),
    ]
    theta = as_column(fit, fit.solution.parameters)
    sizes = np.sqrt(np.diag(system))
    if not np.isfinite(system).all():
        blocks.append(Paragraph("These sums are too large to invert."))
    elif fit.status == "not-unique":
        inverse = np.linalg.pinv(system, rcond=1e-13, hermitian=True)
        blocks.append((f"({name})^+ =", matrix(inverse)))
        blocks.append(Paragraph("Many θ fit equally well. The pseudo-inverse gives the shortest of them."))
        theta = inverse @ moments
    elif sizes.all() and np.linalg.cond(balanced := system / sizes / sizes[:, None]) < _WORST_CONDITION:
        blocks.append((f"({name})^+ =", matrix(np.linalg.inv(balanced) / sizes / sizes[:, None])))
    else:
        blocks.append(
            Paragraph("Inverting this by hand would lose most digits, so the fit works on centred terms.")
        )
    return [*blocks, (r"\theta =", matrix(theta)), _what_x_holds(fit), ("X =", matrix(X), "y =", matrix(y))]


def _logistic(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    count, mean, penalised = (
        len(points.y),
        shown.settings.reduction == "mean",
        bool(shown.effective_penalty[0]),
    )
    summed = float(shown.losses(shown.decision_function(points.X), points.y).sum())
    loss = r"-\sum_i \ln p_{i,y_i}" if shown.per_class else r"-\sum_i [y_i \ln p_i + (1-y_i) \ln(1-p_i)]"
    slope = r"X^\top (p - y)"
    if penalised:
        loss += r" + \frac{\lambda}{2} \theta^\top D \theta"
        slope += r" + \lambda D \theta"
    plain = replace(shown, settings=replace(shown.settings, standardize=False))
    slopes, X = as_column(shown, gradient(plain, points)), design_of(shown, points.X)
    sizes = np.abs(X).sum(axis=0) / (count if mean else 1)
    slopes.T[np.abs(slopes.T) < _NOISE * sizes] = 0.0
    n = r"n\," if mean else ""
    return [
        Heading("Maximum likelihood"),
        (
            r"p_k = \frac{e^{z_k}}{\sum_j e^{z_j}}" if shown.per_class else r"p = \frac{1}{1 + e^{-z}}",
            r"z = X \theta",
        ),
        (f"{n}J = {loss}",),
        (
            "J =",
            figure(shown.objective(summed, shown.weights, count)),
            *(("n =", Numbers(f"{count:,}")) if mean else ()),
        ),
        (rf"{n}\nabla J = {slope}",),
        (r"\theta =", matrix(as_column(shown, shown.solution.parameters)), r"\nabla J =", matrix(slopes)),
        Paragraph("No formula gives θ. It is searched for, and found where the gradient ∇J is zero."),
        *_penalty_note(shown),
        _what_x_holds(shown),
    ]


def _lda(fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback) -> list[Block]:
    terms, y_true = fit.terms(points.X), fit.y_true(points.y)
    present, places, counts = np.unique(y_true, return_inverse=True, return_counts=True)
    means = np.array([terms[y_true == code].mean(axis=0) for code in present])
    deviations = terms - means[places]
    pooled = deviations.T @ deviations / max(len(terms) - len(present), 1)
    blocks: list[Block] = [
        Heading("Gaussian classes with one covariance"),
        Paragraph("Each class has a column of means μ and a prior π. Σ is their pooled covariance."),
        (r"\mu =", matrix(means.T), r"\pi =", matrix((counts / len(terms))[None])),
        (r"\Sigma = \frac{1}{n - K} \sum_i (x_i - \mu_{y_i})(x_i - \mu_{y_i})^\top", "=", matrix(pooled)),
    ]
    if fit.per_class:
        return [
            *blocks,
            (r"w_k = \Sigma^{-1} (\mu_k - \bar{x})", "=", matrix(fit.weights.T)),
            (r"b_k = \ln \pi_k - \frac{1}{2} w_k \cdot (\mu_k + \bar{x})", "=", matrix(fit.intercept[None])),
        ]
    return [
        *blocks,
        (r"w = \Sigma^{-1} (\mu_1 - \mu_0) =", matrix(fit.weights)),
        (r"b = \ln \frac{\pi_1}{\pi_0} - \frac{1}{2} w \cdot (\mu_1 + \mu_0)", "=", figure(fit.intercept)),
    ]


def _svm(fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback) -> list[Block]:
    hinge = float(shown.losses(shown.decision_function(points.X), points.y).sum())
    squared, cost = float(shown.weights @ shown.weights), shown.settings.cost
    return [
        Heading("The widest margin"),
        (r"J = \frac{1}{2} \|w\|^2 + C \sum_i \max(0, 1 - y_i z_i)",),
        (
            "J =",
            Numbers(f"{figure(squared / 2).text} + {cost:g} × {figure(hinge).text}"),
            "=",
            figure(squared / 2 + cost * hinge),
        ),
        ("w =", matrix(shown.weights), "b =", figure(shown.intercept)),
        *([(r"\text{margin} = \frac{2}{\|w\|} =", figure(2 / squared**0.5))] if squared else []),
        Paragraph("y is ±1. Only points with y·z ≤ 1, the support vectors, hold the line in place."),
    ]


def _signed_distance(
    fit: FittedModel, shown: FittedModel, points: Problem, on_progress: ProgressCallback
) -> list[Block]:
    terms = fit.terms(points.X)
    centre = terms.mean(axis=0) if has_intercept(fit) else np.zeros(terms.shape[1])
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
            r"v = \sum_i y_i (x_i - c) =",
            matrix(fit.targets(points.y) @ (terms - centre)),
        ),
        Paragraph("The sum of signed distances is w·v, which is largest when w points along v."),
        (r"w = \frac{v}{\|v\|} =", matrix(fit.weights), r"b = -w \cdot c =", figure(fit.intercept)),
    ]


# By Model.method. A model without a row still has its points and its steps worked through.
DERIVATIONS: dict[str, Callable[[FittedModel, FittedModel, Problem, ProgressCallback], list[Block]]] = {
    "least-squares": _least_squares,
    "logistic": _logistic,
    "lda": _lda,
    "svm": _svm,
    "signed-distance": _signed_distance,
}
