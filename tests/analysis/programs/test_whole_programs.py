"""Programs run to their end: the plot, users' names in it, and large tables."""

import runpy
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pytest

from linviz.analysis.programs import LANGUAGES, program
from linviz.analysis.result import analyse
from tests.analysis.programs.running import disagreement, installed, run_all, run_file
from tests.analysis.programs.scenes import clouds, result_of, scene_of

CLASSES = ["$a$", "<b>", "_x", "=1+1", 'it\'s "x"', "back\\", "two\nlines", "100%", '"""', "`echo ran`"]
FEATURES = ["{{ 7 * 7 }} $\\frac$", "x₁ `echo ran` \\n"]


def awkward():
    return result_of(clouds(10, apart=5), "lda", classes=CLASSES, features=FEATURES, target="%{ $_$")


@pytest.mark.parametrize("language", installed(LANGUAGES))
def test_every_kind_of_plot_is_drawn_without_a_warning(language, tmp_path):
    results = [
        *map(result_of, ["overlap", "one feature", "three on a line", "wide", "three wide", "xor"]),
        result_of("three on a line", "least-squares"),
        result_of("yearly", "regression", degree=6),
        result_of("overlap", "regression"),
        result_of("overlap", "least-squares", optimizer="gd", learning_rate=10.0),
        awkward(),
    ]
    if language in ("sklearn", "statsmodels", "torch"):  # test_tables.py draws their other plots
        results = results[:1]
    outputs = run_all(language, [program(result, language).text for result in results], tmp_path)
    for result, output in zip(results, outputs, strict=True):
        assert disagreement(result, output) < 1e-6


@pytest.mark.parametrize("language", installed(["numpy", "statsmodels", "matlab", "r"]))
@pytest.mark.parametrize("data_file", [None, "it's $my% {table}.csv"])
def test_large_table_is_inline_or_found_beside_the_program(language, data_file, tmp_path):
    result = result_of(clouds(count=700))
    exported = program(result, language, data_file)
    folder = tmp_path / "my fits"
    folder.mkdir()
    path = folder / f"fit{LANGUAGES[language].suffix}"
    path.write_text(exported.text, encoding="utf-8")
    if data_file:
        assert len(exported.text.splitlines()) < 100
        with (folder / data_file).open("w") as file:
            exported.table(file)
    else:
        assert exported.table is None
    assert disagreement(result, run_file(language, path, tmp_path)) < 1e-6


@pytest.fixture
def drawn(tmp_path, monkeypatch):
    """Runs a result's NumPy program here, and gives the axes that it drew."""
    monkeypatch.setattr(plt, "show", lambda: None)
    plt.switch_backend("agg")

    def run(result):
        path = tmp_path / "fit.py"
        path.write_text(program(result, "numpy").text, encoding="utf-8")
        axes = runpy.run_path(str(path))["ax"]
        axes.figure.canvas.draw()
        return axes

    with plt.rc_context():
        yield run
    plt.close("all")


def test_names_show_as_typed_in_matplotlib(drawn):
    axes = drawn(awkward())
    texts = [axes.xaxis.label, axes.yaxis.label, *axes.figure.legends[0].get_texts()]
    assert [text.get_text() for text in texts] == [*FEATURES, *awkward().scene.classes]
    assert not any(text.get_parse_math() for text in texts)


@pytest.mark.parametrize("language", installed(["matlab"]))
def test_names_show_as_typed_in_octave(language, tmp_path):
    run_all(language, [program(awkward(), language).text], tmp_path)
    if not (tmp_path / "linviz-plot.svg").exists():
        pytest.skip("this Octave has no graphics toolkit")
    picture = (tmp_path / "linviz-plot.svg").read_text(encoding="utf-8")
    for name in ["`echo ran`", '"""', "back\\", "_x", "$a$", *FEATURES]:
        assert name in picture


@pytest.mark.parametrize("language", installed(["r"]))
def test_names_reach_r_as_typed(language, tmp_path):
    text = (
        program(awkward(), language).text
        + "cat(utf8ToInt(paste(c(feature_names, class_names), collapse = '')))"
    )
    letters = run_all(language, [text], tmp_path)[0].splitlines()[-1].split()
    assert "".join(chr(int(code)) for code in letters) == "".join([*FEATURES, *awkward().scene.classes])


@pytest.mark.parametrize(("model", "threshold"), [("logistic", 0.8), ("least-squares", 0.3)])
def test_boundary_is_drawn_at_the_threshold(drawn, model, threshold):
    result = analyse(replace(scene_of("overlap", model, degree=2), threshold=threshold))
    boundary = drawn(result).collections[0].get_paths()[0].vertices
    assert len(boundary) > 50
    np.testing.assert_allclose(
        result.fit.outputs(result.fit.decision_function(boundary)), threshold, atol=1e-3
    )


def test_curve_of_a_high_degree_on_years_is_the_one_on_screen(drawn):
    result = result_of("yearly", "regression", degree=8)
    x, y = drawn(result).lines[1].get_data()
    np.testing.assert_allclose(y, result.fit.decision_function(x), atol=1e-8)
