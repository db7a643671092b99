"""Times fits with many features against scikit-learn's in one run, and prints a Markdown table.

    python benchmarks/wide.py

The features are correlated. The peer in each row is scikit-learn's fastest solver at its loosest tolerance
that gives our weights to six digits. It gets a category as a sparse matrix, and is timed with StandardScaler
where we standardise. If no solver gets there, the row shows the nearest, and how far off it is.

Our times leave out listing the terms, which is done once for each formula and is then remembered.
"""

import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import ElasticNet, LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from solver import SAME_WEIGHTS, race

from linviz.solver import Problem, Settings, solve
from linviz.solver.monomials import Factor, Terms

TOLERANCES = (1e-6, 1e-7, 1e-8, 1e-10)
HOPELESS = 0.25  # seconds, after which a solver that is still off gets no tighter tolerance
MOST_FOR_CHOLESKY = 300  # weights; with more, newton-cholesky is never the fastest


class Case(NamedTuple):
    rows: int
    columns: int
    settings: Settings
    classes: int = 2
    twist: str = ""  # "mixed units", "counts" or "one category"


RIDGE, LOGISTIC = Settings("regression", l2=1.0), Settings(l2=1.0)
CASES = (
    Case(60, 1000, LOGISTIC),
    Case(60, 1000, LOGISTIC, twist="mixed units"),
    Case(60, 1000, Settings(l2=1.0, standardize=True), twist="mixed units"),
    Case(60, 1000, Settings(l2=1.0, intercept=False), twist="counts"),
    Case(60, 300, LOGISTIC, classes=4),
    Case(300, 2000, LOGISTIC),
    Case(2000, 500, LOGISTIC),
    Case(20_000, 100, LOGISTIC),
    Case(200_000, 20, LOGISTIC),
    Case(100_000, 200, LOGISTIC, twist="one category"),
    Case(60, 1000, RIDGE),
    Case(300, 2000, RIDGE),
    Case(2000, 500, RIDGE),
    Case(20_000, 100, RIDGE),
    Case(100_000, 200, RIDGE, twist="one category"),
    Case(60, 1000, Settings("regression")),
    Case(60, 1000, Settings("regression", l1=5.0)),
    Case(60, 1000, Settings("regression", l1=2.0, l2=2.0)),
    Case(60, 1000, Settings(l1=1.0)),
    Case(60, 1000, Settings("svm")),
    Case(300, 2000, Settings("svm")),
)


def make_problem(case: Case) -> tuple[Problem, Any]:
    """The problem, and its design matrix as scikit-learn takes it."""
    random, terms = np.random.default_rng(0), None
    if case.twist == "one category":
        X = np.column_stack([random.normal(size=case.rows), random.integers(case.columns, size=case.rows)])
        terms = Terms(2, ((Factor(0),), *((Factor(1, level),) for level in range(1, case.columns))))
        indicators = sparse.eye(case.columns, format="csr")[X[:, 1].astype(int), 1:]
        design = sparse.hstack([X[:, :1], indicators], format="csr")
        scores = design @ random.normal(size=(case.columns, case.classes)) / 2
    else:
        shared = random.normal(size=(case.rows, 5)) @ random.normal(size=(5, case.columns))
        X = design = random.normal(size=(case.rows, case.columns)) + shared / 2
        scores = X @ random.normal(size=(case.columns, case.classes)) * 1.5 / np.sqrt(case.columns)
    if case.twist == "mixed units":
        X = design = (X + 3) * 10 ** random.uniform(-2, 2, case.columns)
    scores += random.gumbel(size=scores.shape)
    counts = random.integers(1, 6, case.rows).astype(float) if case.twist == "counts" else None
    if case.settings.model == "regression":
        return Problem(X, scores[:, 0].copy(), terms=terms, counts=counts), design
    classes = tuple("abcd"[: case.classes])
    return Problem(X, scores.argmax(axis=1), classes, terms=terms, counts=counts), design


def estimators(case: Case) -> dict[str, Callable[..., Any]]:
    """The scikit-learn estimators that solve the same problem, each awaiting its `tol`."""
    l1, l2 = case.settings.l1, case.settings.l2
    if case.settings.model == "svm":
        return {"SVC": partial(SVC, kernel="linear")}
    if case.settings.model == "logistic":
        few = case.columns * (case.classes - 1) <= MOST_FOR_CHOLESKY
        # liblinear would penalise the intercept.
        solvers = ["saga"] if l1 else ["lbfgs", "newton-cg", *(["newton-cholesky"] if few else [])]
        options = {"C": 1 / (l1 + l2), "l1_ratio": l1 / (l1 + l2), "fit_intercept": case.settings.intercept}
        return {name: partial(LogisticRegression, solver=name, max_iter=500, **options) for name in solvers}
    if l1:
        return {
            "ElasticNet": partial(ElasticNet, (l1 + l2) / case.rows, l1_ratio=l1 / (l1 + l2), max_iter=9999)
        }
    return {"Ridge": partial(Ridge, l2)} if l2 else {"LinearRegression": LinearRegression}


def peers(case: Case, problem: Problem, design: Any, weights: np.ndarray) -> Iterator[tuple[float, str, Any]]:
    """For each estimator: how far it is from our weights (0 for six digits), its name and its run."""
    # With no penalty, ours are the shortest standardised weights.
    standardize = case.settings.standardize or case.settings == Settings("regression")

    def run(estimator: Any) -> np.ndarray:
        if not standardize:
            return estimator.fit(design, problem.y, problem.counts).coef_
        scaler = StandardScaler()
        return estimator.fit(scaler.fit_transform(design), problem.y).coef_ / scaler.scale_

    for name, make in estimators(case).items():
        for tolerance in TOLERANCES:
            start, peer = time.perf_counter(), partial(run, make(tol=tolerance))
            error = np.abs(peer() - weights).max() / np.abs(weights).max()
            if error < SAME_WEIGHTS or time.perf_counter() - start > HOPELESS:
                break
        yield 0.0 if error < SAME_WEIGHTS else error, name, peer


def row(case: Case) -> str:
    problem, design = make_problem(case)
    ours = partial(solve, problem, case.settings)
    fit = ours()
    found = list(peers(case, problem, design, fit.weights))
    error = min(off for off, _, _ in found)
    theirs = {name: run for off, name, run in found if off == error}
    seconds, *others = race(ours, *theirs.values())
    best, peer = min(zip(others, theirs, strict=True))
    options = [f"{name}={getattr(case.settings, name)}" for name in case.settings.changed if name != "model"]
    classes = f"{case.classes} classes" if case.classes > 2 else ""
    title = ", ".join(filter(None, [case.settings.model, *options, classes, case.twist]))
    peer += f" (off by {error:.0e})" if error else ""
    return (
        f"| {title} | {case.rows:,} × {case.columns:,} | {fit.status} | {seconds * 1e3:.1f} "
        f"| {peer} | {best * 1e3:.1f} | {best / seconds:.1f}x |"
    )


def main() -> None:
    warnings.filterwarnings("ignore", module="sklearn")
    print("| fit | rows × terms | status | linviz, ms | fastest peer | its ms | speed-up |")
    print("|---|---:|---|---:|---|---:|---:|")
    for case in CASES:
        print(row(case), flush=True)


if __name__ == "__main__":
    main()
