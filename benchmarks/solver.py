"""Times linviz's solvers against scikit-learn's in one run, and prints a Markdown table.

    python benchmarks/solver.py [--sizes 100 10000 1000000]

The peer in each row is scikit-learn's fastest solver for the same objective, at its loosest tolerance
that gives our weights to six digits. SVC has no such setting in reasonable time, and keeps its default.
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
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.svm import SVC

from linviz.solver import fit

TOLERANCES = (1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-10)
SAME_WEIGHTS = 1e-6
LARGEST_FOR_SVC = 10_000  # its time grows with the square of the points
ROUNDS = 5


def make_data(count: int, model: str) -> tuple[np.ndarray, np.ndarray]:
    """Two overlapping Gaussian classes in the plane, or a noisy plane for regression."""
    random = np.random.default_rng(0)
    y = random.integers(2, size=count)
    X = random.normal(size=(count, 2)) + np.outer(y, [1.5, 1.0]) + [3.0, 2.0]
    return X, X @ [0.5, -2.0] + random.normal(size=count) if model == "regression" else y


def race(*runs: Callable[[], object]) -> list[float]:
    """Each run's best time in seconds. They take turns, so that a busy machine slows them alike."""
    best = [np.inf] * len(runs)
    for _ in range(ROUNDS):
        for index, run in enumerate(runs):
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
    theirs = {name: partial(peer.fit, X, y) for name, peer in peers(model, X, y)}
    seconds = dict(zip(ours | theirs, race(*ours.values(), *theirs.values()), strict=True))
    peer = min(theirs, key=seconds.__getitem__, default=None)
    for name, run in ours.items():
        against = (
            f"{peer} | {seconds[peer] * 1e3:.2f} | {seconds[peer] / seconds[name]:.1f}x" if peer else " | | "
        )
        memory = peak_memory(run) / X.nbytes
        yield f"| {name} | {count:,} | {seconds[name] * 1e3:.2f} | {against} | {memory:.1f}x |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the solvers against scikit-learn's.")
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 10_000, 1_000_000])
    sizes = parser.parse_args().sizes
    warnings.filterwarnings("ignore", module="sklearn")
    print("| fit | points | linviz, ms | fastest in scikit-learn | its ms | speed-up | our peak memory / X |")
    print("|---|---:|---:|---|---:|---:|---:|")
    for model in ("regression", "least-squares", "logistic", "lda", "svm"):
        for count in sizes:
            for row in rows(model, count):
                print(row, flush=True)


if __name__ == "__main__":
    main()
