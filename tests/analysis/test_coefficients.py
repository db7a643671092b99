"""Formulas, coefficient tables and predictions against statsmodels."""

import re
from dataclasses import astuple, replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

from linviz.analysis.coefficient_text import (
    as_cells,
    as_html,
    as_latex,
    as_markdown,
    coefficient_fields,
    term_test_fields,
)
from linviz.analysis.coefficients import coefficient_table, fit_statistics
from linviz.analysis.interpretation import interpret
from linviz.analysis.new_rows import predict_new_rows
from linviz.analysis.report import as_json
from linviz.analysis.result import analyse
from linviz.analysis.term_tests import term_tests
from linviz.data.errors import DataError
from linviz.data.reading import read_text
from linviz.scene import question_edits
from linviz.scene.new_scenes import scene_of_table
from linviz.scene.scene import Split
from linviz.scene.specification import RowWeights
from linviz.solver import Problem, Settings, solve
from linviz.solver.inference import score_interval, wald_table
from tests.tables import mixed_scene


def frame(count=120):
    random = np.random.default_rng(3)
    a, b = random.uniform(1, 9, count), random.normal(50, 4, count)
    g, h = random.choice(list("pqr"), count), random.choice(["no", "yes"], count)
    score = 0.4 * (a - 5) - 0.1 * (b - 50) + (g == "q") + 0.2 * a * (h == "yes") - 1
    trials = random.integers(1, 30, count)
    return pd.DataFrame(
        {
            "a": a,
            "b": b,
            "g": g,
            "h": h,
            "y": 9 + score + random.normal(size=count),
            "c": (score + random.logistic(size=count) > 0).astype(int),
            "three": np.digitize(score + random.logistic(size=count), [-0.5, 1]),
            "v": random.uniform(0.2, 3, count),
            "n": trials,
            "s": random.binomial(trials, 1 / (1 + np.exp(-score))),
        }
    )


FRAME = frame()


def scene_for(formula, model="regression", data=FRAME, weights=None, **settings):
    scene = scene_of_table(read_text(data.to_csv(index=False)), Settings(model, **settings))
    if weights is not None:
        scene = replace(scene, specification=replace(scene.specification, row_weights=RowWeights(*weights)))
    return question_edits.with_formula(scene, formula)


def in_python(formula):
    return formula.replace("^", "**").replace("log(", "np.log(").replace("sqrt(", "np.sqrt(")


def assert_same_table(result, peer, rtol=1e-6):
    """The order of the terms differs, so both are sorted by their estimates."""
    fields = ("estimate", "standard_error", "statistic", "p", "low", "high")
    ours = sorted([getattr(row, name) for name in fields] for row in coefficient_table(result).rows)
    theirs = np.column_stack([peer.params, peer.bse, peer.tvalues, peer.pvalues, peer.conf_int()])
    assert_allclose(ours, sorted(theirs.tolist()), rtol=rtol)


REGRESSIONS = [
    "y ~ a",
    "y ~ a:b",
    "y ~ a + a:b",
    "y ~ I(b^2) + sqrt(a)",
    "log(y) ~ a * g + b + I(b^2) + I(1/a)",
    "y ~ g * h",
    "y ~ a * g * h",
    "y ~ a + g + h - 1",
]


@pytest.mark.parametrize("formula", REGRESSIONS)
def test_a_regression_agrees_with_statsmodels(formula):
    result, peer = analyse(scene_for(formula)), smf.ols(in_python(formula), FRAME).fit()
    assert_same_table(result, peer)
    found = fit_statistics(result)
    assert_allclose(
        [found.adjusted_r_squared, found.residual_standard_error, found.f_statistic, found.f_p, found.aic],
        [peer.rsquared_adj, np.sqrt(peer.scale), peer.fvalue, peer.f_pvalue, peer.aic + 2],
        rtol=1e-7,
    )
    again = analyse(scene_for(result.formula))
    assert_allclose(again.fit.weights, result.fit.weights, rtol=1e-9)


@pytest.mark.parametrize("formula", REGRESSIONS[2:-1])
def test_terms_are_tested_by_type_two_sums_of_squares(formula):
    peer = sm.stats.anova_lm(smf.ols(in_python(formula), FRAME).fit(), typ=2).iloc[:-1]
    ours = sorted([test.statistic, test.df, test.p] for test in term_tests(analyse(scene_for(formula))))
    assert_allclose(ours, sorted(peer[["F", "df", "PR(>F)"]].to_numpy().tolist()), rtol=1e-6)


def test_the_degree_expands_numbers_only_and_the_formula_writes_it_out():
    result = analyse(scene_for("y ~ a * h + b + I(a^2)", degree=2))
    assert result.term_names == ["a", "h[yes]", "b", "a²", "a × b", "b²", "a × h[yes]"]
    assert result.formula == "y ~ a + h + b + I(a^2) + a:b + I(b^2) + a:h"
    assert_same_table(result, smf.ols(in_python(result.formula), FRAME).fit())


def test_written_powers_of_years_keep_their_digits():
    years = pd.DataFrame({"t": np.arange(1990.0, 2025), "y": np.sin(np.arange(35) / 5)})
    written = analyse(scene_for("y ~ t + t^2 + t^3 + t^4 + t^5", data=years))
    peer = np.polynomial.Polynomial.fit(years.t, years.y, 5)
    assert_allclose(written.evaluation.scored.scores, peer(years.t), atol=1e-11)


def test_without_a_constant_there_is_no_f_and_the_json_still_ends_with_the_intercept():
    report = as_json(analyse(scene_for("y ~ a + b - 1")))
    assert (report["f_statistic"], report["adjusted_r_squared"]) == (None, None)
    assert [(row["term"], row["p"] is None) for row in report["coefficients"]] == [
        ("a", False),
        ("b", False),
        ("intercept", True),
    ]


def test_row_weights_agree_with_statsmodels():
    result, peer = (
        analyse(scene_for("y ~ a + g", weights=("weights", "v"))),
        smf.wls("y ~ a + g", FRAME, weights=FRAME.v).fit(),
    )
    assert_same_table(result, peer)
    assert_allclose(
        [fit_statistics(result).log_likelihood, fit_statistics(result).f_statistic], [peer.llf, peer.fvalue]
    )

    result = analyse(scene_for("s ~ a + g", "logistic", weights=("trials", "n")))
    peer = smf.glm("s + I(n - s) ~ a + g", FRAME, family=sm.families.Binomial()).fit(tol=1e-13)
    assert_same_table(result, peer, 1e-5)
    assert fit_statistics(result).aic == pytest.approx(peer.aic)


@pytest.mark.parametrize(("formula", "model"), [("y ~ a * g", "regression"), ("c ~ a * g", "logistic")])
def test_counts_give_the_inference_of_the_repeated_rows(formula, model):
    counted = analyse(scene_for(formula, model, weights=("counts", "n")))
    repeated = analyse(scene_for(formula, model, FRAME.loc[FRAME.index.repeat(FRAME.n)]))
    assert_allclose(
        *(np.array(astuple(fit_statistics(r)), dtype=float) for r in (counted, repeated)), rtol=1e-6
    )
    assert_allclose(
        *([test.statistic for test in term_tests(result)] for result in (counted, repeated)), rtol=1e-6
    )


def test_logistic_terms_are_tested_by_the_likelihood_ratio():
    def deviance(terms):
        return -2 * smf.logit(f"c ~ {terms}", FRAME).fit(disp=0).llf

    result = analyse(scene_for("c ~ a * g", "logistic"))
    assert_same_table(result, smf.logit("c ~ a * g", FRAME).fit(disp=0), 1e-4)
    expected = [
        deviance(less) - deviance(more) for less, more in (("g", "a+g"), ("a", "a+g"), ("a+g", "a*g"))
    ]
    assert_allclose([test.statistic for test in term_tests(result)], expected, rtol=1e-6)
    assert_allclose([test.p for test in term_tests(result)], stats.chi2.sf(expected, [1, 2, 2]), rtol=1e-5)
    (alone,) = term_tests(analyse(scene_for("c ~ a", "logistic")))
    assert alone.statistic == pytest.approx(deviance("1") - deviance("a"))


def test_three_classes_are_contrasted_with_the_first():
    result, peer = analyse(scene_for("three ~ a", "logistic")), smf.mnlogit("three ~ a", FRAME).fit(disp=0)
    rows = coefficient_table(result).rows
    assert [(row.class_name, row.name) for row in rows] == [(c, n) for c in "12" for n in ("a", "intercept")]
    assert_allclose([row.estimate for row in rows], peer.params.to_numpy()[::-1].T.ravel(), rtol=1e-6)
    assert_allclose([row.standard_error for row in rows], peer.bse.to_numpy()[::-1].T.ravel(), rtol=1e-4)
    assert (term_tests(result)[0].df, fit_statistics(result).aic) == (2, pytest.approx(peer.aic))


@pytest.mark.parametrize(
    ("scene", "says"),
    [
        (lambda: scene_for("y ~ a", l2=1.0), "penalty"),
        (lambda: scene_for("y ~ a", optimizer="gd", epochs=3, learning_rate=0.01), "stopped short"),
        (lambda: scene_for("y ~ a", data=FRAME[:2]), "too few rows"),
        (lambda: scene_for("y ~ a + b", data=FRAME.assign(b=2 * FRAME.a)), "many weights"),
        (lambda: scene_for("c ~ a", "logistic", FRAME.assign(c=FRAME.a > 5)), "separate"),
        (lambda: scene_for("c ~ a", "lda"), "no formula"),
    ],
)
def test_no_p_value_is_shown_where_none_is_valid(scene, says):
    result = analyse(scene())
    table = coefficient_table(result)
    assert says in table.why_no_inference
    assert {(row.p, row.low, row.standard_error) for row in table.rows} == {(None, None, None)}
    assert (term_tests(result), fit_statistics(result).aic) == (None, None)


def test_an_exact_fit_has_no_p_values():
    result = analyse(scene_for("y ~ a + b", data=FRAME.assign(y=0.1 * FRAME.a + 3)))
    assert {row.p for row in coefficient_table(result).rows} == {None}
    assert (fit_statistics(result).f_statistic, term_tests(result)) == (None, None)


def test_intervals_cover_the_truth_about_as_often_as_they_say():
    random, x, trials = np.random.default_rng(0), np.linspace(0, 1, 6)[:, None], 2000
    covered = np.zeros(3)
    for _ in range(trials):
        fit = solve(Problem(x, 2 * x[:, 0] + random.normal(size=6)), Settings("regression"))
        table, at = wald_table(fit), np.array([[1.5]])
        (low,), (high,) = score_interval(fit, at)
        (lowest,), (highest,) = score_interval(fit, at, prediction=True)
        covered += table.low[0] < 2 < table.high[0], low < 3 < high, lowest < 3 + random.normal() < highest
    assert covered / trials == pytest.approx([0.95] * 3, abs=0.015)


def test_new_rows_get_intervals_in_the_outcomes_own_units_or_a_note():
    result = analyse(scene_for("log(y) ~ log(a) + g"))
    new_rows = predict_new_rows(result, read_text("G,other,a\nQ,x,2\nr,y,20\nz,z,3\np,w,\np,v,-1\n").data)
    peer = (
        smf.ols("np.log(y) ~ np.log(a) + g", FRAME)
        .fit()
        .get_prediction(pd.DataFrame({"a": [2, 20], "g": ["q", "r"]}))
    )
    expected = np.exp(peer.summary_frame().drop(columns="mean_se").to_numpy())
    assert_allclose([list(row.values()) for row in new_rows.as_json()[:2]], expected)
    assert [set(row.values()) for row in as_json(result, new_rows)["predictions"][2:]] == [{None}] * 3
    for said in (
        "1 row has no prediction, as “g” has the unknown level “z”.",
        "gap in “a”",
        "log(a) has no value",
        "outside the fitted data",
        "median",
    ):
        assert any(said in note for note in new_rows.notes)
    with pytest.raises(DataError, match="no column “g”"):
        predict_new_rows(result, read_text("a,b\n1,2\n").data)


def test_an_end_of_a_reciprocal_that_lies_across_zero_has_no_value():
    result = analyse(scene_for("I(1/y) ~ a", data=pd.DataFrame({"a": [1, 2, 3, 4.5], "y": [1, 3, 2, 9.5]})))
    (row,) = as_json(result, predict_new_rows(result, read_text("a,b\n4,1\n").data))["predictions"]
    assert 0 < row["low"] < row["value"]
    assert row["high"] is None


def test_a_level_that_only_the_test_set_has_is_counted_and_never_fitted():
    rare = FRAME.assign(g=["z", *FRAME.g[1:]])
    results = (
        analyse(replace(scene_for("y ~ a + g", data=rare), split=Split(0.4, seed))) for seed in range(20)
    )
    result = next(result for result in results if result.rows.excluded)
    assert result.term_names == ["a", "g[q]", "g[r]"]
    assert (as_json(result)["rows_used"], as_json(result)["rows_excluded"]) == (119, 1)


def test_each_weight_gets_a_sentence_in_the_datas_units():
    def sentences(scene):
        result = analyse(scene)
        rows = coefficient_table(result).rows
        return [interpret(result, row) for row in rows], [row.estimate for row in rows]

    (doubling, level, _, _), (slope, *_) = sentences(scene_for("log(y) ~ log(a) + g"))
    assert "twice as large" in doubling
    assert f"{2**slope:.2f} times as large" in doubling
    assert "first “p”, then “q”" in level
    (main, _, product, _), (slope, *_) = sentences(scene_for("c ~ a * h", "logistic"))
    assert f"{np.exp(slope):.2f} times the odds of “1” against “0”" in main
    assert "only at the reference level of “h”" in main
    assert "only with “log(a)” at 0" in sentences(scene_for("y ~ log(a) * h"))[0][1]
    assert product.startswith("For “yes”, the slope of “a” differs by")
    assert "cannot be read alone" in sentences(scene_for("y ~ a + a^2"))[0][0]


def test_a_sentence_keeps_the_digits_of_a_ratio_near_one_and_the_unit_of_a_date():
    days = pd.date_range("2020-01-01", periods=len(FRAME))
    data = FRAME.assign(large=FRAME.a * 1000, sold=days.strftime("%Y-%m-%d"))
    result = analyse(scene_for("log(y) ~ sold * large", data=data))
    _, main, product, _ = (interpret(result, row) for row in coefficient_table(result).rows)
    ratio = float(re.search(r"is (\S+) times", main)[1])
    assert ratio - 1 == pytest.approx(np.expm1(result.fit.weights[1]), rel=0.05)
    assert "with “sold” at 1970-01-01" in main
    assert product.startswith("Where “sold” is a day later, the slope of “large”")


def test_names_stay_text_in_every_form_of_the_table():
    name = "=A1|<b>$_%"
    fields = coefficient_fields(
        coefficient_table(analyse(scene_for(f"y ~ `{name}`", data=FRAME.assign(**{name: FRAME.a}))))
    )
    heading, row, _ = as_cells(fields).splitlines()
    assert heading.split("\t")[:3] == ["term", "estimate", "std. error"]
    assert row.split("\t")[:2] == [f"'{name}", repr(fields[1].values[0])]
    assert "&#x27;=A1|&lt;b&gt;$_%" in as_html(fields)
    assert r"| =A1\|\<b\>\$\_% |" in as_markdown(fields)
    assert r"=A1\textbar{}\textless{}b\textgreater{}\$\_\% & $0." in as_latex(fields)


def test_small_precision_weights_on_a_large_outcome_are_no_exact_fit():
    data = FRAME.assign(y=1e14 * FRAME.y, precision=1e-28 / FRAME.y**2)
    scene = question_edits.with_row_weights(scene_for("y ~ a", data=data), RowWeights("weights", "precision"))
    result, expected = analyse(scene), smf.wls("y ~ a", data, weights=data.precision).fit()
    assert coefficient_table(result).rows[0].statistic == pytest.approx(expected.tvalues["a"])
    assert fit_statistics(result).adjusted_r_squared == pytest.approx(expected.rsquared_adj)


@pytest.mark.parametrize(("model", "is_median"), [("regression", True), ("quantile", False)])
def test_only_a_mean_that_is_turned_back_is_called_a_median(model, is_median):
    result = analyse(scene_for("log(y) ~ a", model).with_settings(quantile=0.9))
    notes = predict_new_rows(result, read_text("a,b\n2,1\n").data).notes
    assert any("median" in note for note in notes) == is_median


def test_the_table_of_tests_is_in_latex_that_needs_no_package():
    tests = term_tests(analyse(scene_for("c ~ a + g", "logistic")))
    assert as_latex(term_test_fields(tests, likelihood_ratio=True)).isascii()


@pytest.mark.parametrize(
    ("formula", "references"),
    [("y ~ a", ()), ("y ~ a * group", (("group", "p"),)), ("y ~ a + group - 1", ())],
)
def test_the_table_knows_which_levels_have_no_row(formula, references):
    assert coefficient_table(analyse(mixed_scene(formula))).references == references
