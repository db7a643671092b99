"""Times linviz's solvers against scikit-learn's in one run, and prints a Markdown table.

    python benchmarks/solver.py [--sizes 100 10000 1000000]

The peer in each row is scikit-learn's fastest solver for the same objective, at its loosest tolerance
that gives our weights to six digits. SVC has no such setting in reasonable time, and keeps its default.

Huber and quantile regression also race statsmodels. Its RLM is the only peer with our Huber scale; its 0.6745
has more digits, so it is held to six digits of its own limit. QuantileRegressor is left out above 10,000
points, as QuantReg is by then the faster. A run of over a second is timed once.
"""

import argparse
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import (
    Lasso,
    LassoLars,
    LinearRegression,
    LogisticRegression,
    QuantileRegressor,
    Ridge,
    lasso_path,
)
from sklearn.svm import SVC
from statsmodels.regression.quantile_regression import QuantReg
from statsmodels.robust.robust_linear_model import RLM

from linviz.solver import MODELS, Problem, Settings, fit, regularization_path

TOLERANCES = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10)
SAME_WEIGHTS = 1e-6
LARGEST_FOR_SVC = 10_000  # its time grows with the square of the points
LARGEST_FOR_LINPROG = 10_000
ROUNDS = 5
LONG_RUN = 1.0  # seconds
ROBUST = ("huber", "quantile")
LASSO_FEATURES, LASSO_ALPHA, PATH_POINTS = 10, 0.1, 1000


def make_data(count: int, model: str) -> tuple[np.ndarray, np.ndarray]:
    """Two overlapping Gaussian classes in the plane, or a noisy plane; heavy-tailed for robust fits."""
    random = np.random.default_rng(0)
    y = random.integers(2, size=count)
    X = random.normal(size=(count, 2)) + np.outer(y, [1.5, 1.0]) + [3.0, 2.0]
    if MODELS[model].is_classifier:
        return X, y
    return X, X @ [0.5, -2.0] + (
        random.standard_t(3, count) if model in ROBUST else random.normal(size=count)
    )


def make_correlated(count: int) -> tuple[np.ndarray, np.ndarray]:
    """A regression on correlated features, most of which do not matter."""
    random = np.random.default_rng(0)
    X = random.normal(size=(count, LASSO_FEATURES)) + random.normal(size=(count, 1))
    return X, X[:, :4] @ [2.0, -1.0, 0.5, 0.1] + 3 + 2 * random.normal(size=count)


def race(*runs: Callable[[], object]) -> list[float]:
    """Each run's best time in seconds. They take turns, so that a busy machine slows them alike."""
    best = [np.inf] * len(runs)
    for _ in range(ROUNDS):
        for index, run in enumerate(runs):
            if LONG_RUN < best[index] < np.inf:
                continue
            deadline = time.perf_counter() + 0.03
            while (start := time.perf_counter()) < deadline:
                run()
                best[index] = min(best[index], time.perf_counter() - start)
    return best


def peers(model: str, X: np.ndarray, y: np.ndarray) -> Iterator[tuple[str, Any]]:
    """The scikit-learn estimators that solve the same problem."""
    if model in ("regression", "least-squares"):
        yield "LinearRegression", LinearRegression()
        yield "Ridge, cholesky", Ridge(alpha=0, solver="cholesky")
    elif model == "lda":
        for solver in ("svd", "lsqr", "eigen"):
            yield f"LDA, {solver}", LinearDiscriminantAnalysis(solver=solver)
    elif model == "svm":
        if len(X) <= LARGEST_FOR_SVC:
            yield "SVC", SVC(kernel="linear")
    else:
        weights = fit(X, y).weights
        for solver in ("lbfgs", "newton-cholesky", "newton-cg", "liblinear"):
            for tolerance in TOLERANCES:
                cost = 1e12 if solver == "liblinear" else np.inf  # liblinear cannot drop its penalty
                peer = LogisticRegression(C=cost, solver=solver, tol=tolerance)
                if np.allclose(peer.fit(X, y).coef_[0], weights, rtol=SAME_WEIGHTS, atol=0):
                    yield f"LogisticRegression, {solver}", peer
                    break


def robust_peers(model: str, X: np.ndarray, y: np.ndarray) -> Iterator[tuple[str, Callable[[], object]]]:
    """Yield the runs of statsmodels and scikit-learn that solve the same problem."""
    terms = np.column_stack([X, np.ones(len(X))])

    def run(tolerance: float) -> np.ndarray:
        if model == "huber":
            return RLM(y, terms).fit(conv="coefs", tol=tolerance, maxiter=500).params[:-1]
        return QuantReg(y, terms).fit(p_tol=tolerance, max_iter=5000).params[:-1]

    weights = run(TOLERANCES[-1]) if model == "huber" else fit(X, y, model).weights
    # QuantReg may never reach six digits, and then keeps its tightest tolerance.
    enough = (t for t in TOLERANCES if same_weights(run(t), weights))
    yield "RLM" if model == "huber" else "QuantReg", partial(run, next(enough, TOLERANCES[-1]))
    if model == "quantile" and len(X) <= LARGEST_FOR_LINPROG:
        yield "QuantileRegressor", partial(QuantileRegressor(alpha=0, solver="highs-ipm").fit, X, y)


def peak_memory(run: Callable[[], object]) -> int:
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def rows(model: str, count: int) -> Iterator[str]:
    X, y = make_data(count, model)
    ours = {model: partial(fit, X, y, model)}
    if model == "logistic":
        before = X.copy()
        before[0] += 0.1
        ours["logistic, one point moved"] = partial(fit, X, y, warm=fit(before, y))
    if model in ROBUST:
        theirs = dict(robust_peers(model, X, y))
    else:
        theirs = {name: partial(peer.fit, X, y) for name, peer in peers(model, X, y)}
    return table_rows(ours, theirs, X)


def same_weights(theirs: np.ndarray, ours: np.ndarray) -> bool:
    return np.allclose(theirs, ours, rtol=0, atol=SAME_WEIGHTS * np.abs(ours).max())


def lasso_rows(count: int) -> Iterator[str]:
    X, y = make_correlated(count)
    ours = partial(fit, X, y, "regression", l1=LASSO_ALPHA * count)
    weights, theirs = ours().weights, {"LassoLars": partial(LassoLars(LASSO_ALPHA).fit, X, y)}
    for name, precompute in (("Lasso", False), ("Lasso, precompute", True)):
        for tolerance in TOLERANCES:
            peer = Lasso(LASSO_ALPHA, precompute=precompute, tol=tolerance)
            if same_weights(peer.fit(X, y).coef_, weights):
                theirs[name] = partial(peer.fit, X, y)
                break
    return table_rows({f"lasso, {LASSO_FEATURES} features": ours}, theirs, X)


def path_rows() -> Iterator[str]:
    """100 strengths of each penalty. Only the lasso's path has a counterpart."""
    X, y = make_correlated(PATH_POINTS)
    numbers, classes = Problem(X, y), Problem(X, (y > 3).astype(int), ("low", "high"))
    ours = partial(regularization_path, numbers, Settings("regression"))
    path, theirs = ours(), {}
    for tolerance in TOLERANCES:
        peer = partial(
            lasso_path, X - X.mean(axis=0), y - y.mean(), alphas=path.strengths / len(y), tol=tolerance
        )
        if same_weights(peer()[1].T, path.parameters[:, :-1]):
            theirs["lasso_path"] = peer
            break
    yield from table_rows({"lasso path": ours}, theirs, X)
    others = {
        "ridge path": partial(ours, "l2"),
        "logistic lasso path": partial(regularization_path, classes, Settings(), "l1"),
        "logistic ridge path": partial(regularization_path, classes, Settings(), "l2"),
    }
    yield from table_rows(others, {}, X)


def table_rows(ours: dict[str, Any], theirs: dict[str, Any], X: np.ndarray) -> Iterator[str]:
    """A row for each of our runs, against the fastest of theirs."""
    seconds = dict(zip(ours | theirs, race(*ours.values(), *theirs.values()), strict=True))
    peer = min(theirs, key=seconds.__getitem__, default=None)
    for name, run in ours.items():
        against = (
            f"{peer} | {seconds[peer] * 1e3:.2f} | {seconds[peer] / seconds[name]:.1f}x" if peer else " | | "
        )
        memory = peak_memory(run) / X.nbytes
        yield f"| {name} | {len(X):,} | {seconds[name] * 1e3:.2f} | {against} | {memory:.1f}x |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the solvers against scikit-learn's.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 1_000_000])
    sizes = parser.parse_args().sizes
    warnings.filterwarnings("ignore", module="sklearn")
    print("| fit | points | linviz, ms | fastest peer | its ms | speed-up | our peak memory / X |")
    print("|---|---:|---:|---|---:|---:|---:|")
    for model in ("regression", *ROBUST, "least-squares", "logistic", "lda", "svm"):
        for count in sizes:
            for row in rows(model, count):
                print(row, flush=True)
    for count in sizes:
        print(*lasso_rows(count), flush=True)
    print(*path_rows(), sep="\n")


if __name__ == "__main__":
    main()
