"""Times the way from a table and a formula to a fit against statsmodels' formula interface, in one run.

    python benchmarks/formulas.py [--rows 100000]

Each side starts from its own kind of table in memory, with the categories already coded, and ends with
weights and standard errors. Memory is the peak that the job allocates. Its budget is three times the columns
in use, at eight bytes a cell, plus one block of the design.
"""

import argparse
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from solver import peak_memory, race

from linviz.analysis.result import Result, analyse
from linviz.data.dataset import Column, Dataset
from linviz.scene.question_edits import with_formula
from linviz.scene.scene import Scene
from linviz.scene.specification import Specification
from linviz.solver import Settings

LEVELS = {"region": 8, "plan": 3, "shop": 200}
FEATURES = ("a + b + region + plan + a:b", "a * region + b + plan", "a + b + region * plan")
MANY_LEVELS = "a + b + shop"


def make_frame(count: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, count)) + np.array([[3.0], [-1.0]])
    frame, score = pd.DataFrame({"a": a, "b": b}), 0.5 * a - b + 0.1 * a * b - 2
    for name, levels in LEVELS.items():
        codes = random.integers(levels, size=count)
        frame[name] = pd.Categorical.from_codes(codes, [f"{name}{level:03}" for level in range(levels)])
        score += 0.4 * random.normal(size=levels)[codes]
    return frame.assign(y=score + random.normal(size=count), label=(score > random.logistic(size=count)) * 1)


def make_dataset(frame: pd.DataFrame) -> Dataset:
    return Dataset.of(
        [
            *(Column.of_numbers(name, frame[name].to_numpy()) for name in "aby"),
            *(Column.of_codes(name, frame[name].cat.codes, frame[name].cat.categories) for name in LEVELS),
            Column.of_codes("label", frame["label"], ["no", "yes"]),
        ]
    )


def fit_table(data: Dataset, formula: str, model: str) -> Result:
    start = Scene(data, Specification.of_columns(formula.split()[0], "a"), Settings(model))
    result = analyse(with_formula(start, formula))
    assert result.fit.standard_errors is not None
    return result


def fit_frame(frame: pd.DataFrame, formula: str, model: str) -> tuple[np.ndarray, np.ndarray]:
    found = smf.ols(formula, frame).fit() if model == "regression" else smf.logit(formula, frame).fit(disp=0)
    return found.params.to_numpy(), found.bse.to_numpy()


def rows(count: int) -> Iterator[str]:
    frame = make_frame(count)
    data = make_dataset(frame)
    for features in (*FEATURES, MANY_LEVELS):
        for model, outcome in (("regression", "y"), ("logistic", "label")):
            formula = f"{outcome} ~ {features}"
            ours, theirs = partial(fit_table, data, formula, model), partial(fit_frame, frame, formula, model)
            result = ours()
            fit = result.fit
            np.testing.assert_allclose(
                np.sort([*fit.weights, fit.intercept]), np.sort(theirs()[0]), atol=1e-7
            )
            seconds, peer = race(ours, theirs)
            columns = 8 * count * (len(result.scene.specification.variables) + 1)
            budget = 3 * columns + 8 * fit.basis.size * fit.basis.blocks(count)[0].stop
            yield (
                f"| `{formula}` | {fit.basis.size} | {seconds * 1e3:.1f} | {peer * 1e3:,.0f} "
                f"| {peer / seconds:.1f}x | {peak_memory(ours) / 1e6:.1f} | {budget / 1e6:.1f} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time formula fits against statsmodels'.")
    parser.add_argument("--rows", type=int, default=100_000)
    print("| formula | parameters | linviz, ms | statsmodels, ms | speed-up | our peak, MB | budget, MB |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    for row in rows(parser.parse_args().rows):
        print(row, flush=True)


if __name__ == "__main__":
    main()
