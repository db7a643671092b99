"""Every row is used or counted with its reason, and nothing of the test set reaches the fit."""

from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.comparison import Comparison
from linviz.analysis.exported_table import exported_columns, prediction_columns
from linviz.analysis.notes import REASONS
from linviz.analysis.pins import pin_of
from linviz.analysis.programs import program
from linviz.analysis.report import as_json, as_text
from linviz.analysis.result import analyse
from linviz.analysis.summary import summarise
from linviz.analysis.views.holdout import ValidationCurveCalculator
from linviz.data.dataset import Column, Exclusion
from linviz.scene import edits, question_edits
from linviz.scene.comparison_models import comparison_models_for
from linviz.scene.history import History
from linviz.scene.partition import RowState
from linviz.scene.positions import limits_around_data
from linviz.scene.scene import Split
from linviz.solver import MODELS
from tests.scenes import blobs, scene_of
from tests.tables import mixed_scene


def typed(scene, name, cells):
    for row, text in cells.items():
        scene = edits.type_cell(scene, row, name, text)
    return scene


def excluding(scene, rows, reason=Exclusion.BY_USER):
    return replace(scene, data=scene.data.with_exclusion(np.array(rows, dtype=int), reason))


def held_out_rows(scene):
    rows = analyse(scene).rows
    return rows.in_table[rows.held_out].tolist()


def parameters(result):
    return np.append(result.fit.weights, result.fit.intercept).tolist()


def computed(scene):
    return {column.name: column for column in prediction_columns(analyse(scene))}


def test_every_reason_that_a_table_stores_is_a_state_with_words():
    assert {RowState(reason) for reason in Exclusion if reason} <= set(REASONS)
    assert set(REASONS) == set(RowState) - {RowState.USED, RowState.GAP}


@pytest.mark.parametrize("seed", range(len(MODELS)))
def test_rows_are_used_or_left_out_or_excluded_and_the_fit_is_that_of_the_used(seed):
    dice = np.random.default_rng(seed)
    gaps, excluded = (dice.choice(40, 9, replace=False).tolist() for _ in range(2))
    whole = blobs(model=list(MODELS)[seed])
    result = analyse(excluding(typed(whole, "u", dict.fromkeys(gaps, "")), excluded))
    report = as_json(result)
    assert (report["rows_excluded"], report["rows_left_out"]) == (9, len({*gaps} - {*excluded}))
    assert report["rows_used"] + report["rows_left_out"] + report["rows_excluded"] == 40
    assert parameters(result) == parameters(analyse(edits.delete_points(whole, np.union1d(gaps, excluded))))


def test_notes_give_each_reason_and_name_the_columns_whose_gaps_cost_rows():
    scene = typed(typed(blobs(12), "u", {0: "", 11: ""}), "v", {1: "", 2: ""})
    scene = edits.delete_points(excluding(excluding(scene, [3, 4]), [11], Exclusion.TOTAL), np.array([10]))
    result = analyse(scene)
    assert as_json(result)["notes"] == [
        "Left out for gaps: 3 rows (2 in “v”, 1 in “u”).",
        "Excluded by hand: rows 4, 5.",
        "Excluded as a total of other rows: row 11.",
        "Changed by hand: 4 rows.",
        "Deleted by hand: 1 row.",
    ]
    assert "1 deleted by hand · 3 left out: gaps in v and u · 3 excluded: by hand, total" in as_text(result)


def test_notes_speak_only_of_columns_in_use():
    scene = edits.add_column(blobs(), replace(Column.of_numbers("w", np.arange(40)), notes=("Read as kg.",)))
    assert as_json(analyse(scene))["notes"] == []
    assert as_json(analyse(question_edits.with_features(scene, "w")))["notes"] == ["Read as kg."]


def test_only_rows_that_were_read_count_as_deleted_and_undo_takes_the_count_back():
    history = History(edits.add_points(blobs(6), 1, 1, 0))
    history.commit(edits.delete_points(history.scene, np.array([0, 1, 6])), "Delete")
    assert history.scene.data.deleted == 2
    assert edits.clear_points(history.scene).data.deleted == 0
    history.undo()
    assert history.scene.data.deleted == 0


def test_an_excluded_row_adds_no_class_and_stretches_no_axis():
    plain = scene_of([1, 2, 3, 4], [1, 3, 2, 4], "ABBA")
    scene = excluding(scene_of([1, 2, 3, 4, 10], [1, 3, 2, 4, 10], "ABBAT"), [4], Exclusion.TOTAL)
    assert limits_around_data(scene) == limits_around_data(plain)
    assert scene.class_counts.tolist() == [2, 2, 0]
    assert (analyse(scene).fit.classes, scene.scores_each_class) == (("A", "B"), False)


def assert_test_rows_do_not_matter(scene, new_class, seed):
    dice, rows = np.random.default_rng(seed), held_out_rows(scene)
    changed = typed(scene, "kind", {row: dice.choice([new_class, *scene.classes]) for row in rows})
    changed = typed(changed, "kind", {rows[0]: new_class})
    changed = typed(changed, "u", {row: str(dice.normal(0, 100)) for row in rows})
    assert changed.reconciled_with(scene).threshold == scene.threshold
    before, after = analyse(scene), analyse(changed)
    assert (after.status, after.fit.coding) == (before.status, before.fit.coding)
    assert (parameters(after), after.threshold) == (parameters(before), before.threshold)
    assert changed.scores_each_class == scene.scores_each_class
    return before, after


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(("classes", "new_class"), [("AB", "C"), ("BD", "A"), ("25", "x"), ("ACD", "B")])
def test_changing_test_rows_never_changes_the_fit(model, classes, new_class):
    scene = replace(blobs(classes=classes, model=model), split=Split(0.25, 3), threshold=0.4)
    assert_test_rows_do_not_matter(scene, new_class, 1)


@pytest.mark.parametrize(("classes", "new_class"), [("AB", "C"), ("BD", "A"), ("25", "x"), ("01", "7")])
def test_nor_the_numbers_that_a_regression_gives_the_classes(classes, new_class):
    scene = question_edits.without_feature(blobs(classes=classes), "v").with_settings(model="regression")
    _, after = assert_test_rows_do_not_matter(replace(scene, split=Split(0.25)), new_class, 2)
    assert f"No training point is of class “{new_class}”" in summarise(after).test_note


def test_nor_the_sweep_the_comparisons_or_the_program():
    scene = replace(blobs(), split=Split(0.25))
    scene = replace(scene, compare=tuple(comparison_models_for(scene)), custom_styles=scene.class_styles)
    before, after = assert_test_rows_do_not_matter(scene, "0", 3)
    sweeps = [
        ValidationCurveCalculator().complete(result).errors[:, 0].tolist() for result in (before, after)
    ]
    assert sweeps[0] == sweeps[1]
    lines = [[o.predictor.coefficients.tolist() for o in Comparison().others(r)] for r in (before, after)]
    assert lines[0] == lines[1] != []
    assert program(after, "numpy").text == program(before, "numpy").text


def test_a_positive_class_with_only_test_rows_is_passed_over():
    scene = replace(blobs(model="svm"), split=Split(0.25))
    changed = typed(scene, "kind", {held_out_rows(scene)[0]: "C"}).with_settings(positive="C")
    assert parameters(analyse(changed)) == parameters(analyse(scene))


@pytest.mark.parametrize("classes", ["AB", "ABC"])
def test_test_rows_of_an_unseen_class_count_as_wrong(classes):
    scene = replace(blobs(classes=classes), split=Split(0.25))
    rows = held_out_rows(scene)
    right = [row for row in rows if not analyse(scene).evaluation.wrong[row]][:3]
    before, after = analyse(scene), analyse(typed(scene, "kind", dict.fromkeys(right, "Z")))
    test = as_json(after)["test"]
    assert (test["rows"], test["errors"]) == (10, before.evaluation.test.errors + 3)
    others = np.setdiff1d(rows, right)
    losses = before.fit.losses(before.evaluation.scored.scores[others], before.rows.used.y[others])
    assert test["mean_loss"] == pytest.approx(losses.mean())
    assert "class “Z”, so the fit is counted wrong on 3 test points" in as_text(after)
    pinned = analyse(replace(after.scene, pins=(pin_of(after),)))
    assert Comparison().others(pinned)[0].test == test["errors"]


def test_against_the_rest_an_unseen_class_is_among_the_rest():
    scene = replace(blobs(classes="ABC", positive="C"), split=Split(0.25))
    rest = [row for row in held_out_rows(scene) if scene.codes[row] != 2]
    changed = typed(scene, "kind", dict.fromkeys(rest, "Z"))
    assert as_json(analyse(changed))["test"] == as_json(analyse(scene))["test"]


def test_a_second_class_that_is_all_held_out_is_named_as_the_cause():
    scene = replace(scene_of(range(8), range(8), "A" * 8, model="svm"), split=Split(0.25))
    result = analyse(typed(scene, "kind", {held_out_rows(scene)[0]: "B"}))
    assert (result.status, "Hold out fewer" in result.message) == ("needs-data", True)


@pytest.mark.parametrize("classes", ["AB", "ABC"])
def test_rows_with_no_class_and_excluded_rows_are_predicted_if_they_have_every_feature(classes):
    whole = blobs(classes=classes)
    scene = excluding(typed(typed(whole, "kind", {0: ""}), "u", {1: ""}), [2])
    columns, fit = computed(scene), analyse(scene).fit
    expected = fit.predict(analyse(whole).rows.used.X).tolist()
    assert [columns["predicted kind"].text(row) for row in range(40)] == [expected[0], "", *expected[2:]]
    assert np.flatnonzero(columns["P(B)"].gaps).tolist() == [1]
    assert [columns["excluded"].text(row) for row in range(4)] == ["", "", "by hand", ""]


def test_a_blank_outcome_gets_a_fitted_value_and_no_residual():
    scene = excluding(scene_of([1, 2, 3, 4, 5], [2, 4, 6, np.nan, 0], "AAAAA", model="regression"), [4])
    columns = computed(scene)
    assert columns["predicted v"].values == pytest.approx([2, 4, 6, 8, 10])
    assert columns["residual"].values == pytest.approx([0, 0, 0, np.nan, -10], nan_ok=True, abs=1e-9)


def test_a_residual_on_a_log_scale_says_so():
    columns = computed(mixed_scene("log(y) ~ a"))
    ratios = mixed_scene("log(y) ~ a").data["y"].values / columns["predicted y"].values
    assert columns["residual of log(y)"].values == pytest.approx(np.log(ratios), nan_ok=True)


def test_the_export_names_excluded_rows_even_with_no_fit():
    scene = excluding(blobs(4), range(4))
    assert list(computed(scene)) == ["excluded"]
    assert "Include the excluded rows" in analyse(scene).message


def test_regression_does_not_make_up_numbers_for_three_classes():
    scene = scene_of(range(6), None, "ABCABC", model="regression")
    result = analyse(replace(scene, compare=tuple(comparison_models_for(scene))))
    assert (result.status, result.shown, Comparison().others(result)) == ("refused", None, ())
    assert "“kind” holds 3 classes. Pick a numeric column" in result.message
    assert analyse(scene.with_settings(positive="C")).rows.used.y.tolist() == [0, 0, 1, 0, 0, 1]
    assert analyse(scene_of(range(3), None, "149", model="regression")).rows.used.y.tolist() == [1, 4, 9]


def test_a_threshold_is_reset_when_the_targets_change_scale():
    last = replace(blobs(classes="25", model="least-squares", targets="numbers"), threshold=3.0)
    assert edits.add_points(last, 1, 1, 0).reconciled_with(last).threshold == 3.0
    rescaled = replace(last, data=blobs(classes="89").data)
    assert rescaled.reconciled_with(last).threshold is None
    assert replace(rescaled, threshold=8.2).reconciled_with(last).threshold == 8.2


def test_edits_by_hand_are_stated_in_the_notes_and_the_export():
    scene = edits.add_points(edits.change_points(blobs(6), np.array([1]), x=2.0), 1.0, 1.0, 0)
    result = analyse(edits.delete_points(scene, np.array([0])))
    assert as_json(result)["notes"] == [f"{edit} by hand: 1 row." for edit in ("Added", "Changed", "Deleted")]
    edited = exported_columns(result)[-1]
    assert edited.name == "edited by hand (1 deleted)"
    assert [edited.text(row) for row in range(6)] == ["changed", "", "", "", "", "added"]
    assert exported_columns(analyse(blobs()))[-1].name == "95% CI high"
