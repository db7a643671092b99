import json
import subprocess
import sys

import pytest

from linviz.cli import main
from linviz.folders import RESOURCES

FIFTEEN = str(RESOURCES / "samples" / "fifteen_points.csv")
IRIS = str(RESOURCES / "samples" / "iris.csv")


@pytest.fixture
def fit(capsys):
    def run(*arguments):
        assert main(["fit", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_the_json_of_the_worked_example(fit):
    report = fit(FIFTEEN, "--model", "least-squares", "--threshold", 1.6)
    assert report["weights"] == pytest.approx([0.345775391878077, -0.132244768915654], rel=1e-12)
    expected = {"status": "ok", "features": ["X1", "X2"], "target": "Category", "classes": ["1", "2"]}
    expected |= {"rows_used": 15, "rows_left_out": 0, "threshold": 1.6, "errors": 0}
    assert {key: report[key] for key in expected} == expected


def test_any_number_of_features_and_one_class_against_the_rest(fit):
    every = fit(IRIS, "--features", "1,2,Petal Length,4", "--model", "lda")
    assert (len(every["weights"]), len(every["weights"][0]), every["errors"], every["threshold"]) == (
        3,
        4,
        3,
        None,
    )
    one = fit(IRIS, "--positive", "VERSICOLOR")
    assert (one["positive"], len(one["standard_errors"])) == ("versicolor", 2)


@pytest.mark.parametrize(
    ("targets", "threshold"), [("numbers", 1.5), ("zero-one", 0.5), ("plus-minus", 0), ("one-hot", None)]
)
def test_the_targets_are_as_chosen(fit, targets, threshold):
    assert fit(FIFTEEN, "--model", "least-squares", "--targets", targets)["threshold"] == threshold


def test_a_saved_project_gives_its_settings_as_defaults(fit, tmp_path):
    project = tmp_path / "a.linviz"
    first = fit(FIFTEEN, "--model", "least-squares", "--threshold", 1.6, "--l2", 0.5, "--save", project)
    assert fit(project) == first | {"notes": []}  # nothing is guessed now
    assert fit(project, "--model", "lda")["threshold"] == 0.5
    assert fit(project, "--model", "regression")["target"] == "X2"
    assert fit(project, "--features", "X2")["target"] == "Category"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        ([FIFTEEN, "--cost", "1"], "--cost does not apply to --model logistic"),
        ([FIFTEEN, "--model", "lda", "--l2", "0"], "--l2 does not apply"),
        ([FIFTEEN, "--epochs", "5"], "--optimizer exact"),
        ([FIFTEEN, "--model", "regression", "--threshold", "1"], "--threshold does not apply"),
        ([FIFTEEN, "--threshold", "1.5"], "between 0 and 1"),
        ([FIFTEEN, "--model", "svm", "--threshold", "nan"], "finite"),
        ([FIFTEEN, "--degree", "11"], "degree"),
        ([FIFTEEN, "--positive", "3"], "The classes are 1, 2"),
        ([FIFTEEN, "--features", "X9"], "X9"),
        ([FIFTEEN, "--save", FIFTEEN], ".linviz"),
        ([FIFTEEN, "--plot", "a.bmp"], ".png"),
        ([FIFTEEN, "--plot", "no/such/folder.png"], "could not be written"),
        ([IRIS, "--model", "least-squares", "--targets", "numbers"], "own numbers"),
        ([FIFTEEN, "--threshold", "-1e-3"], "between 0 and 1"),
        ([IRIS, "--threshold", "0.5"], "no threshold"),
    ],
)
def test_a_refusal_names_its_cause(capsys, arguments, cause):
    assert main(["fit", *arguments]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert not printed.out


def test_one_class_needs_data(capsys, tmp_path):
    (tmp_path / "a.csv").write_text("x,y,k\n1,2,a\n2,3,a\n")
    assert main(["fit", str(tmp_path / "a.csv"), "--target", "k"]) == 2
    assert "needs-data" in capsys.readouterr().err


def test_fit_draws_without_qt_or_a_display(tmp_path):
    script = (
        "import sys; from linviz.cli import main; main(sys.argv[1:]); assert 'PySide6' not in sys.modules"
    )
    command = [sys.executable, "-c", script, "fit", FIFTEEN, "--plot", tmp_path / "a.pdf"]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert "separable" in run.stdout
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "formula"),
    [
        (["--target", "z"], "z ~ log(x) + C(g)"),
        (["--target", "x"], "x ~ C(g)"),
        (["--features", "z"], "log(y) ~ z"),
    ],
)
def test_a_project_keeps_the_side_of_its_formula_that_is_not_given(fit, tmp_path, arguments, formula):
    table, project = tmp_path / "a.csv", tmp_path / "a.linviz"
    table.write_text("x,g,y,z\n1,1,1,3\n2,2,2,3\n3,3,4,5\n4,1,3,6\n5,2,9,1\n6,3,8,8\n")
    fit(table, "--model", "regression", "--formula", "log(y) ~ log(x) + C(g)", "--save", project)
    assert fit(project, *arguments)["formula"] == formula


@pytest.mark.parametrize(
    ("cells", "option"),
    [
        (["01/02/2024", "02/02/2024", "03/02/2024", "04/02/2024"], ["--dates", "dmy"]),
        (["11:00", "12:00", "13:00", "14:00"], ["--durations", "m:ss"]),
    ],
)
def test_the_rows_to_predict_write_times_as_the_fitted_rows_do(fit, tmp_path, cells, option):
    table, rows, project = tmp_path / "a.csv", tmp_path / "b.csv", tmp_path / "a.linviz"
    table.write_text("x,y\n{},1\n{},2\n{},3\n".format(*cells))
    rows.write_text(f"x\n{cells[-1]}\n")
    first = fit(table, "--model", "regression", *option, "--predict", rows, "--save", project)
    for report in (first, fit(project, *option, "--predict", rows)):
        assert report["predictions"][0]["value"] == pytest.approx(4)
