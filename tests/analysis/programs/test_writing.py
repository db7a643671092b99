import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.programs import LANGUAGES, program
from linviz.analysis.result import analyse
from linviz.data.errors import DataError
from linviz.scene.new_scenes import blank
from linviz.scene.scene import ManualLine, Split
from tests.analysis.programs.scenes import TABLES, clouds, result_of, scene_of


def test_import_loads_no_template_engine():
    code = "import sys, linviz.analysis.programs; sys.exit('jinja2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("language", LANGUAGES)
def test_everyday_program_is_short_and_holds_no_fitted_weight(language):
    result = result_of("overlap")
    exported = program(result, language, "table.csv")
    assert exported.table is None
    assert "table.csv" not in exported.text
    assert len(exported.text.splitlines()) < 90
    assert not any(f"{abs(weight):.12f}"[:7] in exported.text for weight in result.fit.weights)


@pytest.mark.parametrize("language", ["numpy", "r"])
def test_table_holds_the_training_rows_to_the_bit_whatever_the_language(language):
    X, y = clouds(count=15_000)
    result = analyse(replace(scene_of((X / 7, y)), split=Split(0.2)))
    file = io.StringIO()
    program(result, language, "table.csv").table(file)
    table = np.loadtxt(file.getvalue().splitlines(), delimiter=",", skiprows=1)
    np.testing.assert_array_equal(table, np.column_stack([result.rows.train.X, result.rows.train.y]))


def test_no_fit_is_refused_with_what_to_do():
    with pytest.raises(DataError, match=r"no fit.*no points yet"):
        program(analyse(blank()), "numpy")


def test_unknown_language_is_refused():
    with pytest.raises(DataError, match="no language julia"):
        program(result_of("overlap"), "julia")


def test_model_without_a_template_has_no_counterpart():
    result = result_of("overlap")
    model = replace(result.fit.model, method="new", title="A new model")
    with pytest.raises(DataError, match="A new model has no counterpart in R"):
        program(replace(result, fit=replace(result.fit, model=model)), "r")


def test_single_point_is_refused():
    with pytest.raises(DataError, match="one place"):
        program(result_of((np.array([[1.0]]), np.array([2.0])), "regression"), "numpy")


def test_class_that_is_wholly_held_out_is_not_in_the_program():
    X, y = TABLES["overlap"]
    scene = scene_of((X, np.append(y[:-1], 2)))
    results = (analyse(replace(scene, split=Split(0.5, seed))) for seed in range(20))
    text = program(next(result for result in results if result.rows.held_out[-1]), "numpy").text
    assert '["A", "B"]' in text
    assert '"C"' not in text


def test_program_says_when_the_screen_shows_a_line_placed_by_hand():
    scene = scene_of("overlap")
    assert "by hand" not in program(analyse(scene), "numpy").text
    assert "by hand" in program(analyse(replace(scene, my_line=ManualLine((1.0, 2.0), 3.0))), "numpy").text


def test_program_says_when_rounding_may_decide_the_weights():
    assert "rounding" not in program(result_of("three apart"), "numpy").text
    assert "rounding" in program(result_of("three apart", optimizer="newton"), "numpy").text
