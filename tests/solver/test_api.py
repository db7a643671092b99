"""The public `fit` and `Fit`."""

import inspect
import pickle
import subprocess
import sys

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from linviz.solver import MODELS, Fit, SolverError, fit
from linviz.solver.settings import DEFAULTS
from tests.solver.samples import blobs

RUNS = [(name, optimizer) for name, model in MODELS.items() for optimizer in model.optimizers or ["exact"]]


def test_every_setting_is_a_documented_keyword_with_the_same_default():
    parameters = inspect.signature(fit).parameters
    assert {name: parameters[name].default for name in DEFAULTS} == DEFAULTS
    headings = [line.split(" : ")[0] for line in inspect.getdoc(fit).splitlines() if " : " in line]
    assert set(", ".join(headings).split(", ")) == set(parameters)


@pytest.mark.parametrize(("model", "optimizer"), RUNS)
def test_a_pickled_fit_predicts_the_same_and_starts_another(model, optimizer):
    X, y = blobs(40)
    options = {"degree": 2} | ({} if optimizer == "exact" else {"optimizer": optimizer, "epochs": 3})
    first = fit(X, y, model, **options)
    copy = pickle.loads(pickle.dumps(first))
    assert isinstance(copy, Fit)
    assert (copy.status, copy.predict(X).tolist()) == (first.status, first.predict(X).tolist())
    assert fit(X, y, model, warm=copy, **options).weights == pytest.approx(first.weights, rel=1e-6, abs=1e-9)


@pytest.mark.parametrize("model", ["logistic", "regression", "lda", "svm"])
def test_a_pickle_holds_no_training_rows(model):
    X, y = blobs(10_000, gap=3)
    assert len(pickle.dumps(fit(X, y, model))) < len(y)  # less than a byte a row


@pytest.mark.parametrize(("classes", "positive"), [(2, None), (2, 0), (3, None)])
def test_probabilities_have_a_column_for_each_class(classes, positive):
    X, y = blobs(classes=classes)
    expected = LogisticRegression(tol=1e-10).fit(X, y).predict_proba(X)
    assert fit(X, y, l2=1, positive=positive).predict_proba(X) == pytest.approx(expected, abs=1e-6)


def test_a_model_without_probabilities_says_so():
    X, y = blobs()
    with pytest.raises(SolverError, match="no probabilities"):
        fit(X, y, "svm").predict_proba(X)


def test_counts_repeat_rows():
    (X, y), counts = blobs(), np.arange(80) % 4
    assert fit(X, y, counts=counts).weights == pytest.approx(
        fit(X.repeat(counts, 0), y.repeat(counts)).weights
    )


def test_the_solver_imports_only_numpy():
    program = (
        "import sys, numpy; before = set(sys.modules); from linviz.solver import fit, Fit, SolverError;"
        "print(*{name.split('.')[0] for name in sys.modules.keys() - before} - sys.stdlib_module_names)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert set(printed.split()) - {"numpy"} == {"linviz"}
