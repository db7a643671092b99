"""Times softmax on classes that a high degree only just separates, and gives scikit-learn as long.

    python benchmarks/separable.py

linviz must first find its fallback penalty. scikit-learn is told it, and gets the standardised terms.
"""

import csv
import time
import warnings
from pathlib import Path

import numpy as np
from harness import print_table
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from linviz.solver import Problem, Settings, solve

PENGUINS = Path(__file__).parents[1] / "resources" / "samples" / "penguins.csv"
FEATURES, DEGREE = ("bill_depth_mm", "flipper_length_mm", "body_mass_g"), 10


def penguins():
    with PENGUINS.open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row[FEATURES[0]] not in ("", "NA")]
    classes, y = np.unique([row["species"] for row in rows], return_inverse=True)
    return Problem(np.array([[float(row[name]) for name in FEATURES] for row in rows]), y, tuple(classes))


def rows(problem):
    start = time.perf_counter()
    fit = solve(problem, Settings(degree=DEGREE))
    seconds, penalty = time.perf_counter() - start, fit.solution.fallback_penalty
    errors = np.count_nonzero(fit.decision_function(problem.X).argmax(axis=1) != problem.y)
    yield f"linviz, λ = {penalty:g}", f"{seconds:.1f}", f"{fit.objective_value(problem):.4g}", errors

    terms = PolynomialFeatures(DEGREE, include_bias=False).fit_transform(problem.X)
    terms = StandardScaler().fit_transform(terms)
    for solver in ("lbfgs", "newton-cg", "newton-cholesky"):
        steps, taken, peer = 8, 0.0, None
        while peer is None or (taken < seconds and peer.n_iter_.max() >= peer.max_iter):
            start, steps = time.perf_counter(), 2 * steps
            peer = LogisticRegression(C=1 / penalty, solver=solver, tol=1e-14, max_iter=steps)
            peer.fit(terms, problem.y)
            taken = time.perf_counter() - start
        losses = -log_softmax(peer.decision_function(terms), axis=1)[np.arange(len(terms)), problem.y]
        objective = (losses.sum() + penalty * np.square(peer.coef_).sum() / 2) / len(terms)
        yield solver, f"{taken:.1f}", f"{objective:.4g}", np.count_nonzero(peer.predict(terms) != problem.y)


if __name__ == "__main__":
    warnings.filterwarnings("ignore")
    print_table(("solver", "seconds", "objective per row", "errors"), rows(penguins()))
