"""Times 1,000 bootstrap resamples against a loop over scikit-learn in one run, and prints a Markdown table.

    python benchmarks/resampling.py

Both sides draw their own resamples. The loop is timed on a tenth of them, at its default tolerance.
"""

import time

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from solver import make_data

from linviz.solver import bootstrap

RESAMPLES, LOOPED = 1000, 100
PEERS = {"regression": LinearRegression(), "logistic": LogisticRegression(C=np.inf)}
TARGETS = {("regression", 100): 300, ("regression", 1000): 50, ("logistic", 100): 50, ("logistic", 1000): 8}


def best_times(*runs):
    """Each run's least processor time in milliseconds. They take turns, so that a busy machine slows both."""
    best = [np.inf] * len(runs)
    for _ in range(7):
        for index, run in enumerate(runs):
            for _ in range(2):
                start = time.process_time()
                run()
                best[index] = min(best[index], 1000 * (time.process_time() - start))
    return best


def fitting_row(model, count):
    X, y = make_data(count, model)

    def loop():
        for rows in np.random.default_rng(0).integers(count, size=(LOOPED, count)):
            PEERS[model].fit(X[rows], y[rows])

    ours, peer = best_times(lambda: bootstrap(X, y, model, RESAMPLES), loop)
    peer *= RESAMPLES / LOOPED
    return (
        model,
        f"{count:,}",
        f"{ours:.1f}",
        f"{peer:,.0f}",
        f"{peer / ours:.0f}x",
        f"{TARGETS[model, count]}x",
    )


def main():
    from harness import print_table

    heading = ["model", "points", "linviz, ms", "scikit-learn, ms", "ratio", "target"]
    print_table(heading, (fitting_row(*case) for case in TARGETS))


if __name__ == "__main__":
    main()
