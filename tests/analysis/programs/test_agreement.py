"""Exported programs are run, and must print linviz's weights."""

from dataclasses import replace
from functools import cache

import pytest

from linviz.analysis.programs import LANGUAGES, program
from linviz.analysis.result import analyse
from linviz.data.errors import DataError
from linviz.scene.scene import Split
from tests.analysis.programs.running import disagreement, installed, run_all, without_plot
from tests.analysis.programs.scenes import clouds, result_of, scene_of

GD = {"optimizer": "gd", "epochs": 40, "learning_rate": 0.01}
BATCHES = {"optimizer": "minibatch", "epochs": 3, "seed": 7}
PENALTIES = [{}, {"l2": 2.0}, {"l2": 0.5, "standardize": True}, {"l2": 1.0, "intercept": False}]
NOT_SKLEARN, ONLY_SEEDED = {"sklearn"}, {"sklearn", "matlab", "r"}


def case(table, model, status="ok", lacking=(), tolerance=1e-6, **settings):
    name = ", ".join([table, model, *(f"{key}={value}" for key, value in settings.items())])
    unpenalised = status in ("ok", "no-boundary") and "l2" not in settings
    one_hot = model == "least-squares" and (table.startswith("three") or "one-hot" in settings.values())
    high_powers = settings.get("degree", 1) > (1 if table.startswith("year") else 9)
    has_formula = model in ("regression", "least-squares", "logistic", "huber", "quantile")
    if has_formula and unpenalised and not high_powers and (not one_hot or "zero-one" in settings.values()):
        lacking = set(lacking) - {"statsmodels"}
    else:
        lacking = {*lacking, "statsmodels"}
    return name, (scene_of(table, model, **settings), status, lacking, tolerance)


CASES = dict(
    [
        *(
            case(table, "regression", degree=degree, **penalty)
            for table, degree in [("wave", 1), ("wave", 10), ("yearly", 1), ("yearly", 3), ("yearly", 6)]
            for penalty in PENALTIES
        ),
        *(
            case(table, model, **penalty)
            for table in ("overlap", "three", "one feature", "three wide", "years and incomes")
            for model in ("least-squares", "logistic")
            for penalty in PENALTIES
        ),
        *(
            case(table, model, degree=2)
            for table in ("overlap", "three", "years and incomes")
            for model in ("least-squares", "logistic", "lda")
        ),
        *(
            case(table, model, "not-unique", NOT_SKLEARN if model == "lda" else ())
            for table in ("collinear", "constant")
            for model in ("least-squares", "logistic", "lda")
        ),
        case("yearly", "regression", degree=4, intercept=False),
        case("wave", "regression", optimizer="newton"),
        case("wave", "regression", "stopped", NOT_SKLEARN, **GD, reduction="mean", l2=1.0),
        case(
            "wave", "regression", "stopped", NOT_SKLEARN, **GD, degree=2, standardize=True, start=(1, -1, 2)
        ),
        case("yearly", "regression", "diverged", NOT_SKLEARN, **GD),
        case("wave", "regression", "stopped", ONLY_SEEDED, **BATCHES, standardize=True, l2=1.0),
        *(
            case(
                table, model, "stopped", ONLY_SEEDED, **GD | {"optimizer": optimizer, "epochs": 12}, **options
            )
            for table, model in [("wave", "regression"), ("overlap", "logistic")]
            for optimizer in ("momentum", "adam")
            for options in [
                {"standardize": True},
                {"momentum": 0, "l2": 1.0, "standardize": True, "reduction": "sum"},
            ]
        ),
        *(
            case(table, model, lacking=set(LANGUAGES) - {language}, **own, **shape)
            for model, language, own in [("huber", "r", {}), ("quantile", "sklearn", {"quantile": 0.73})]
            for table, shape in [("wave", {}), ("wave", {"intercept": False}), ("yearly", {"degree": 4})]
        ),
        case("overlap", "least-squares", classes="37"),
        case("overlap", "least-squares", targets="plus-minus", positive="A"),
        case("overlap", "least-squares", targets="one-hot"),
        case("three", "least-squares", targets="zero-one"),
        case("three", "least-squares", "stopped", NOT_SKLEARN, **GD, intercept=False),
        case("three points", "least-squares", "not-unique", degree=2),
        case("constant", "least-squares", l2=1.0, standardize=True),
        case("xor", "least-squares", "no-boundary"),
        case("apart", "logistic", "separable"),
        case("apart", "logistic", "separable", degree=3),
        case("three apart", "logistic", "separable"),
        case("ties", "logistic", "separable"),
        case("two values", "logistic", "not-unique", degree=2),
        case("three", "logistic", positive="B"),
        case("xor", "logistic", "no-boundary"),
        case("overlap", "logistic", optimizer="newton"),
        case("overlap", "logistic", "stopped", NOT_SKLEARN, optimizer="newton", epochs=3, start=(2, -1, 3)),
        case("apart", "logistic", "stopped", NOT_SKLEARN, optimizer="newton"),
        case("three", "logistic", "stopped", NOT_SKLEARN, optimizer="newton", epochs=2),
        case("overlap", "logistic", "stopped", NOT_SKLEARN, **GD, reduction="sum", start=(0.5, -1, 2)),
        case("three", "logistic", "stopped", NOT_SKLEARN, **GD, l2=1.0, start=tuple(range(9))),
        case(
            "three", "logistic", "stopped", ONLY_SEEDED, **BATCHES, l2=1.0, reduction="sum", standardize=True
        ),
        case("overlap", "logistic", "stopped", ONLY_SEEDED, optimizer="sgd", epochs=2),
        case("three", "lda"),
        case("three", "lda", positive="A"),
        case("one feature", "lda"),
        case("three points", "lda", "not-unique", NOT_SKLEARN, tolerance=1e-5),
        case("overlap", "signed-distance", lacking=NOT_SKLEARN),
        case("three", "signed-distance", lacking=NOT_SKLEARN, degree=2, intercept=False),
        case("xor", "signed-distance", "no-boundary", NOT_SKLEARN),
        case("apart", "perceptron"),
        case("on the line", "perceptron", lacking=NOT_SKLEARN),
        case("apart", "perceptron", degree=2, start=(1, 0, -1, 0, 2, 3)),
        case("overlap", "perceptron", "stopped", epochs=15),
        case("overlap", "perceptron", "stopped", epochs=5, intercept=False, start=(1, -2, 0)),
        case("overlap", "svm"),
        case("overlap", "svm", cost=0.001),
        case("overlap", "svm", intercept=False),
        case("apart", "svm", cost=100.0),
        case("three", "svm", degree=2),
        case("years and incomes", "svm", lacking=NOT_SKLEARN),
    ]
)
CASES["held out"] = (replace(scene_of("overlap"), split=Split(0.3, 4)), "ok", (), 1e-6)


@cache
def result(name):
    return analyse(CASES[name][0])


@pytest.fixture(scope="module", params=installed(LANGUAGES))
def printed(request, tmp_path_factory):
    language = request.param
    names = [name for name, (_, _, lacking, _) in CASES.items() if language not in lacking]
    texts = [without_plot(program(result(name), language).text) for name in names]
    return language, dict(
        zip(names, run_all(language, texts, tmp_path_factory.mktemp(language)), strict=True)
    )


@pytest.mark.parametrize("name", CASES)
def test_program_prints_the_weights_or_there_is_no_counterpart(printed, name):
    language, outputs = printed
    _, status, lacking, tolerance = CASES[name]
    assert result(name).status == status
    if language in lacking:
        other = next(row.title for key, row in LANGUAGES.items() if key not in lacking)
        with pytest.raises(DataError, match=f"no counterpart in {LANGUAGES[language].title}; {other}"):
            program(result(name), language)
    else:
        assert disagreement(result(name), outputs[name]) < tolerance


def test_softmax_avoids_newton_cholesky_where_that_is_one_against_the_rest(tmp_path):
    """That is before scikit-learn 1.6. The version is faked; LINVIZ_SKLEARN_PYTHON runs a real one."""
    softmax = result("three, logistic")
    text = without_plot(program(softmax, "sklearn").text)
    as_old = f"import sklearn\nsklearn.__version__ = '1.5.2'\n{text}assert model.solver == 'newton-cg'"
    assert disagreement(softmax, run_all("sklearn", [as_old], tmp_path)[0]) < 1e-6


@pytest.mark.parametrize(("far", "degree"), [(999, 3), (1e9, 1)])
def test_far_point_is_fitted_or_refused_or_said_to_leave_the_weights_to_rounding(far, degree, tmp_path):
    X, y = clouds()
    X[0, 0] = far
    squares, logistic, svm = (
        result_of((X, y), model, degree=degree) for model in ("least-squares", "logistic", "svm")
    )
    output = run_all("numpy", [without_plot(program(squares, "numpy").text)], tmp_path)[0]
    assert disagreement(squares, output) < 1e-6
    assert "rounding may decide" in program(logistic, "r").text
    with pytest.raises(DataError, match="this far from the rest"):
        program(svm, "numpy")
