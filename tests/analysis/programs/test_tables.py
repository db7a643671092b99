"""Programs for fits with categories, transforms, dates, row weights, the lasso and robust losses."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from linviz.analysis.programs import LANGUAGES, program
from linviz.analysis.result import analyse
from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.scene.question_edits import with_filter, with_formula, with_reference, with_row_weights
from linviz.scene.scene import Scene, Split
from linviz.scene.specification import RowWeights, Specification, Variable
from linviz.solver import MODELS, Settings
from tests.analysis.programs.running import disagreement, installed, run_all, without_plot

ALL = set(LANGUAGES)
OWN_SOLVERS = {"numpy", "torch", "matlab", "r"}
NO_STATSMODELS = ALL - {"statsmodels"}
GD = {"optimizer": "gd", "epochs": 15, "learning_rate": 0.01}
RUNS = "__import__('os').mkdir('ran')"
NAMES = [
    f'"), {RUNS}, Q("',
    "`+dir.create('ran')+`",
    "back\\",
    "two\nlines",
    "C",
    "log(C)",
    "größe 値",
    "if",
    "np",
]
LEVELS = [f'"]+{RUNS}+["', "NA", "a\\", "b\nc", "`echo ran > ran`", "$é{0}$"]


@cache
def table(count=96):
    random = np.random.default_rng(3)
    a, b = np.round(random.uniform(1, 9, (2, count)), 3)
    group, cyl = np.arange(count) % 3, np.arange(count) // 3 % 4
    y = np.round(25 + a - b + 2 * group + cyl + random.standard_t(3, count), 3)
    noisy = y + 6 * random.normal(size=count)
    trials = random.integers(2, 9, count)
    day = 15_000.0 + 30 * np.arange(count)
    numbers = {"a": a, "b": b, "y": y, "cyl": 2 * cyl + 4, "n": trials, "precision": b / 3}
    numbers |= {"hits": random.binomial(trials, a / 10), "many": trials * 10**6, "body mass (g)": 400 * b}
    return Dataset.of(
        [
            *(Column.of_numbers(name, values) for name, values in numbers.items()),
            Column("day", day, declared_kind="date"),
            Column("moment", day + cyl / 4, declared_kind="date"),
            Column.of_codes("group", group, ["B", "a", "c d"]),
            Column.of_codes("label", noisy > 30, ["no", "yes"]),
            Column.of_codes("kind", np.digitize(noisy, [25, 31]), ["low", "mid", "top"]),
        ]
    )


def scene(formula, model="regression", count=96, reference=None, where=None, weights=None, **settings):
    classifies = MODELS[model].is_classifier and weights != TRIALS
    outcome = "label" if classifies else "hits"
    made = Scene(
        table(count),
        Specification.of_columns(outcome, "a"),
        Settings(model if classifies or weights != TRIALS else "regression"),
    )
    if weights:
        made = with_row_weights(made, RowWeights(*weights))
    made = with_formula(made, formula)
    made = with_reference(made, *reference) if reference else made
    return (with_filter(made, where) if where else made).with_settings(**settings)


def hostile(model, features):
    """A scene whose names and levels would break out of careless quoting, and then make a file."""
    random = np.random.default_rng(0)
    numbers = [Column.of_numbers(name, random.uniform(1, 2, 120)) for name in NAMES[2:]]
    category = Column.of_codes(NAMES[0], np.arange(120) % 6, LEVELS)
    if model == "regression":
        outcome = Column.of_numbers(NAMES[1], random.normal(size=120))
    else:
        outcome = Column.of_codes(NAMES[1], random.integers(0, 2, 120), LEVELS[:2])
    terms = [(Variable(NAMES[0], categorical=True),), *((Variable(name),) for name in features)]
    if "C" in features:
        terms.append((Variable("C", "log"),))
    specification = Specification(Variable(NAMES[1]), tuple(terms), ((NAMES[0], LEVELS[0]),))
    return Scene(
        Dataset.of([*numbers, category, outcome]), specification, Settings(model, positive=LEVELS[0])
    )


COUNTS, TRIALS, PRECISION = ("counts", "n"), ("trials", "n"), ("weights", "precision")
# Each scene with the languages that offer it. These are run to the end of their plots.
DRAWN = {
    "a line for each level": (scene("log(y) ~ a * group", reference=("group", "c d")), ALL),
    "dates": (scene("y ~ day", degree=2), ALL),
    "trials": (scene("hits ~ a + C(cyl)", "logistic", weights=TRIALS), ALL),
    "a boundary": (scene("label ~ log(a) * b", "logistic"), ALL),
    "softmax": (scene("kind ~ a + group", "logistic"), ALL),
    "softmax on a line": (scene("kind ~ a - 1", "logistic", weights=COUNTS), ALL),
    "softmax on a plane": (scene("kind ~ a + sqrt(b)", "logistic"), ALL),
    "categories alone": (scene("label ~ group + C(cyl)", "logistic", positive="no"), ALL),
    "huber": (scene("y ~ a + group", "huber"), {"r", "statsmodels"}),
    "large": (
        scene("y ~ day + moment:a + group", count=600, reference=("group", "a"), weights=PRECISION),
        ALL,
    ),
    "hostile names": (hostile("regression", NAMES[2:]), ALL),
    "hostile levels": (hostile("logistic", NAMES[3:4]), ALL),
}
CASES = DRAWN | {
    "cars": (scene("y ~ a + C(cyl)"), ALL),
    "transforms": (scene("I(1/y) ~ log10(a) + a + I(1/b) + I(b^2) + `body mass (g)`:a"), ALL),
    "degree": (scene("sqrt(y) ~ group + a + b + a:group", degree=2), ALL),
    "degree of logs": (scene("y ~ log(day) + I(1/a)", degree=2), ALL),
    "times of day": (scene("y ~ moment + group"), ALL),
    "two categories": (scene("y ~ group + C(cyl) + C(cyl):group", reference=("cyl", "8")), ALL),
    "no intercept": (scene("y ~ a * group + C(cyl) - 1", reference=("group", "a")), ALL),
    "no lower term": (scene("y ~ a:b:group"), NO_STATSMODELS),
    "one level": (scene("y ~ a + group", where="group == 'a'"), NO_STATSMODELS),
    "collinear": (scene("y ~ b + `body mass (g)` + group"), NO_STATSMODELS),
    "filter and test set": (replace(scene("y ~ a + C(cyl)", where="cyl > 4"), split=Split(0.3, 1)), ALL),
    "held-out trials": (replace(scene("hits ~ a", "logistic", weights=TRIALS), split=Split(0.3, 1)), ALL),
    "failures": (scene("hits ~ a", "logistic", weights=TRIALS, positive="failure"), ALL),
    "balanced trials": (scene("hits ~ a", "logistic", weights=TRIALS, balance=True), ALL),
    "separation": (
        scene("label ~ a + group", "logistic", where="group != 'a' or label == 'no'"),
        NO_STATSMODELS,
    ),
    "counts": (scene("y ~ a + group", weights=COUNTS), ALL),
    "many counts": (scene("y ~ a + group", weights=("counts", "many")), NO_STATSMODELS),
    "many logistic counts": (scene("label ~ a + group", "logistic", weights=("counts", "many")), ALL),
    "weighted ridge": (scene("y ~ a + group", weights=PRECISION, l2=9.0, standardize=True), NO_STATSMODELS),
    "balance": (scene("label ~ a + group", "logistic", balance=True), ALL),
    "balanced squares": (scene("kind ~ a", "least-squares", balance=True, positive="low"), ALL),
    "balanced one-hot": (scene("kind ~ a", "least-squares", balance=True, l2=1.0), NO_STATSMODELS),
    "balanced softmax": (
        scene("kind ~ a + group", "logistic", weights=COUNTS, balance=True, l2=9.0, standardize=True),
        NO_STATSMODELS,
    ),
    "balanced svm": (scene("label ~ a + b", "svm", balance=True), NO_STATSMODELS),
    "counted svm": (scene("label ~ a + b", "svm", weights=COUNTS, cost=0.01), NO_STATSMODELS),
    "counted lda": (scene("kind ~ a + group", "lda", weights=COUNTS), NO_STATSMODELS),
    "counted distance": (scene("label ~ a + group", "signed-distance", weights=COUNTS), OWN_SOLVERS),
    "perceptron": (scene("label ~ a + group", "perceptron", epochs=2), NO_STATSMODELS),
    "counted descent": (scene("kind ~ a + group", "logistic", weights=COUNTS, l2=1.0, **GD), OWN_SOLVERS),
    "weighted descent": (scene("y ~ a + group", weights=PRECISION, standardize=True, **GD), OWN_SOLVERS),
    "counted batches": (
        scene("label ~ a", "logistic", weights=COUNTS, balance=True, l2=1.0, optimizer="minibatch", epochs=1),
        {"numpy", "torch"},
    ),
    "counted huber": (scene("y ~ `body mass (g)` + group", "huber", weights=COUNTS), {"r", "statsmodels"}),
    "quantile": (scene("y ~ a + b", "quantile", weights=COUNTS, quantile=0.73), {"sklearn", "statsmodels"}),
    "quantile on dates": (scene("y ~ day + b", "quantile"), {"sklearn"}),
    "lasso": (scene("y ~ a + b + group", l1=40.0), {"sklearn"}),
    "elastic net": (scene("y ~ a * group", weights=COUNTS, l1=40.0, l2=9.0, standardize=True), {"sklearn"}),
    "one-hot lasso": (scene("kind ~ a + b", "least-squares", l1=5.0), {"sklearn"}),
    "logistic lasso": (scene("label ~ a + b + group", "logistic", l1=2.0, balance=True), {"sklearn"}),
    "softmax elastic net": (scene("kind ~ a + b + group", "logistic", l1=2.0, l2=1.0), {"sklearn"}),
    "lasso by descent": (scene("y ~ a", l1=1.0, **GD), set()),
    "badly scaled lasso": (scene("label ~ a + `body mass (g)`", "logistic", l1=1.0), set()),
}


@cache
def result(name):
    return analyse(CASES[name][0])


@pytest.fixture(scope="module", params=installed(LANGUAGES))
def printed(request, tmp_path_factory):
    language, folder = request.param, tmp_path_factory.mktemp(request.param)
    texts = {name: program(result(name), language).text for name in CASES if language in CASES[name][1]}
    drawn = DRAWN if language != "torch" else ()  # it draws with NumPy's lines
    outputs = run_all(
        language, [text if name in drawn else without_plot(text) for name, text in texts.items()], folder
    )
    assert not (folder / "ran").exists()
    return language, dict(zip(texts, outputs, strict=True))


@pytest.mark.parametrize("name", CASES)
def test_program_prints_the_weights_or_names_the_languages_that_do(printed, name):
    language, outputs = printed
    offered = CASES[name][1]
    if language in offered:
        approximate = (language, name) == ("statsmodels", "quantile")
        assert disagreement(result(name), outputs[name]) < (1e-4 if approximate else 1e-6)
        return
    with pytest.raises(DataError, match=f"no counterpart in {LANGUAGES[language].title}") as refusal:
        program(result(name), language)
    named = str(refusal.value).partition("; ")[2]
    assert {key for key, each in LANGUAGES.items() if re.search(rf"\b{each.title}\b", named)} == offered


def test_statsmodels_programs_agree_under_formulaic_too(tmp_path):
    names = ["hostile names", "hostile levels", "no intercept", "two categories", "transforms", "dates"]
    choice = "import statsmodels.formula\nstatsmodels.formula.options.formula_engine = 'formulaic'\n"
    texts = [choice + without_plot(program(result(name), "statsmodels").text) for name in names]
    for name, output in zip(names, run_all("statsmodels", texts, tmp_path), strict=True):
        assert disagreement(result(name), output) < 1e-6
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("name", "language", "call"),
    [
        ("cars", "r", "lm(y ~ a + factor(cyl), data = data)"),
        ("cars", "statsmodels", '"y ~ a + C(cyl)"'),
        ("transforms", "r", "`body mass (g)`:a"),
        ("trials", "r", "glm(cbind(hits, n - hits) ~ a + factor(cyl)"),
        ("dates", "r", 'as.Date(c("2011-01-26"'),
        ("dates", "sklearn", 'pd.to_datetime(["2011-01-26"'),
        ("balance", "sklearn", 'class_weight="balanced"'),
        ("counted descent", "torch", "nn.Linear("),
    ],
)
def test_program_reads_as_the_language_is_written(name, language, call):
    assert call in program(result(name), language).text
