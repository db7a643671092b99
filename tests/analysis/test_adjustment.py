"""Points on a slice: where they are drawn, and what moving or adding one does to the table."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from linviz.analysis.adjustment import adjusted_positions, move_drawn_points, view_limits
from linviz.analysis.comparison import Comparison
from linviz.analysis.level_curves import level_curves
from linviz.analysis.my_line import can_place, with_line_through
from linviz.analysis.pins import pin_of
from linviz.analysis.readout import describe_place, describe_row
from linviz.analysis.result import analyse
from linviz.analysis.slices import Slice
from linviz.data.dataset import Column
from linviz.scene import edits
from linviz.scene.display import Limits
from linviz.scene.positions import unused_rows
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from linviz.scene.question_edits import with_axes, with_filter, with_formula
from linviz.scene.specification import Variable
from tests.tables import mixed_scene

VIEW = Limits((0.0, 10.0), (0.0, 40.0))
FIRST = np.array([0])


def with_values(scene, name, values, **fields):
    return replace(scene, data=scene.data.with_column(Column(name, np.array(values, float), **fields)))


@pytest.mark.parametrize("formula", ["y ~ a + b + group", "y ~ a * b + a * group + log(c)", "log(y) ~ a + b"])
def test_an_adjusted_point_is_its_residual_away_from_its_curve(formula):
    scene = mixed_scene(formula).with_held("b", 2.0)
    result = analyse(scene)
    x, y = adjusted_positions(scene, result)
    residuals = result.rows.used.y - result.evaluation.scored.scores
    for curve in level_curves(Slice.of(result), scene, (0, 10)):
        own = slice(None) if curve.code is None else scene.codes == curve.code
        assert_allclose(y[own] - curve.slice.decision_function(x[own]), residuals[own], atol=1e-10)
    assert_array_equal(adjusted_positions(scene.with_display(adjusted=False), result)[1], result.rows.used.y)


def test_each_levels_line_keeps_to_its_rows():
    scene = mixed_scene("y ~ a + group")
    curves = level_curves(Slice.of(analyse(scene)), scene, (0, 10))
    assert [curve.code for curve in curves] == [0, 1, 2]
    for curve in curves:
        own = scene.data["a"].values[scene.codes == curve.code]
        assert curve.xs.tolist() == [own.min(), own.max()]


@pytest.mark.parametrize("formula", ["y ~ a * b", "log(y) ~ log(a) + b", "y ~ sqrt(a) * b", "y ~ I(1/a) + c"])
def test_a_point_moves_on_the_plane_by_what_was_asked(formula):
    scene = mixed_scene(formula)
    result = analyse(scene)
    moved = move_drawn_points(scene, result, FIRST, 0.25, -0.5)
    steps = np.subtract(adjusted_positions(moved, result), adjusted_positions(scene, result))
    assert_allclose(steps[:, 0], [0.25, -0.5])
    assert_allclose(steps[:, 1:], 0, atol=1e-12)


def test_an_added_point_takes_the_held_values_and_is_in_use():
    scene = with_filter(mixed_scene("log(y) ~ log(a) + b + group"), "c > 2").with_held("b", 3.0)
    added = edits.add_points(scene, np.log(5), np.log(30), code=2)
    assert [added.data[name].values[-1] for name in ("a", "y", "b", "group")] == pytest.approx([5, 30, 3, 2])
    assert added.partition.in_table[-1] == len(scene.data)
    assert adjusted_positions(added, analyse(added))[1][-1] == pytest.approx(np.log(30))


def test_a_duplicate_is_set_off_along_a_log_axis():
    scene = mixed_scene("y ~ log(a) + b")
    data = edits.duplicate_points(scene, FIRST, np.log(2), 0).data
    assert data["a"].values[-1] == pytest.approx(2 * data["a"].values[0])
    assert [data[name].values[-1] for name in "by"] == [data[name].values[0] for name in "by"]


def test_a_duplicate_stays_in_its_level():
    assert edits.duplicate_points(mixed_scene("y ~ group"), FIRST, 0.9, 1).data["group"].text(60) == "p"


def test_a_point_keeps_its_sign_on_a_squared_axis():
    scene = with_values(mixed_scene("label ~ I(a^2) + I(b^2)", "logistic"), "a", np.full(60, -3))
    scene = with_axes(scene, Variable("a", power=2), Variable("b", power=2))
    assert edits.move_points(scene, FIRST, 7, 0).data["a"].values[0] == -4


def test_a_point_moves_to_the_nearest_level_or_whole_date():
    scene = mixed_scene("y ~ group")
    assert [edits.move_points(scene, FIRST, dx, 0).data["group"].text(0) for dx in (0.3, 0.7, 9)] == [*"pqr"]
    scene = with_values(mixed_scene("y ~ a"), "a", np.arange(60), declared_kind="date")
    assert edits.move_points(scene, FIRST, 30.7, 0).data["a"].text(0) == "1970-02-01"


def test_filtered_rows_are_not_drawn_and_rows_with_gaps_are_marked():
    scene = mixed_scene("y ~ a + b").with_display(adjusted=False)
    scene = edits.type_cell(with_filter(scene, "y < 15"), int(scene.data["y"].values.argmin()), "b", "")
    x, y = adjusted_positions(scene, None)
    assert_array_equal(np.isnan(x), scene.data["y"].values >= 15)
    assert unused_rows(scene).tolist() == [np.nanargmin(y)]
    assert view_limits(scene, None).y[1] < 16


@pytest.mark.parametrize(
    ("formula", "model"), [("y ~ b + a + group", "regression"), ("label ~ c + log(a) + b", "logistic")]
)
def test_my_line_passes_through_its_two_points_on_the_slice(formula, model):
    scene, ends = mixed_scene(formula, model), np.array([[2.0, 1.0], [7.0, 3.0]])
    mine = analyse(with_line_through(analyse(scene), scene, VIEW, *ends))
    assert mine.is_manual
    if model == "regression":
        assert_allclose(Slice.of(mine).decision_function(ends[:, 0]), ends[:, 1])
    else:
        assert_allclose(Slice.of(mine).decision_function(ends), mine.cutoff, atol=1e-12)


def test_a_product_alone_has_no_straight_line():
    assert not can_place(mixed_scene("label ~ a:b", "logistic"))


def test_a_saved_pin_keeps_its_own_terms_when_the_model_changes(tmp_path):
    before = analyse(mixed_scene("y ~ a * group + log(b)"))
    scene = with_formula(replace(before.scene, pins=(pin_of(before),)), "y ~ a + b + c + group")
    save_project(Project((Step(scene),)), tmp_path / "a.linviz")
    scene = load_project(tmp_path / "a.linviz").steps[0].scene
    (line,) = Comparison().others(analyse(scene))
    assert line.train == pytest.approx(before.train.rmse)
    assert_allclose(
        Slice.through(line.predictor, scene).holding("group", "r").decision_function([1, 8]),
        Slice.of(before).holding("group", "r").decision_function([1, 8]),
    )
    (line,) = Comparison().others(analyse(with_formula(scene, "y ~ a")))
    assert line.predictor is None


def test_a_row_is_named_by_its_name_column():
    scene = with_values(mixed_scene("y ~ a + group"), "a", np.arange(60) / 2)
    assert describe_row(scene, 3)[0] == "Row 4"
    names = Column.of_codes("name", np.arange(60), [f"car {row}" for row in range(60)])
    title, values = describe_row(edits.add_column(scene, names), 3)
    assert (title, values[0], values[2]) == ("car 3", "a = 1.5", "group = q")


def test_the_readout_is_in_the_original_units():
    scene = mixed_scene("log(y) ~ log(a)")
    scene = with_values(scene, "y", 3 * scene.data["a"].values ** 2)
    assert describe_place(analyse(scene), np.log([5.0, 1.0])) == "(5.000)   ŷ = 75.00"
