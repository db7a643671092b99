from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.comparison import Comparison
from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.data.dataset import NO_LABEL, Column, Dataset
from linviz.data.errors import DataError
from linviz.data.generators import GeneratorSettings
from linviz.scene import class_edits, edits, question_edits
from linviz.scene.filters import parse_filter
from linviz.scene.new_scenes import from_generator
from linviz.scene.positions import class_at_height, class_heights, limits_around_data
from linviz.scene.scene import ManualLine
from linviz.scene.specification import RowWeights, Variable
from tests.scenes import blobs, sample, scene_of
from tests.tables import mixed_scene


def labels(scene):
    return [scene.classes[code] for code in scene.codes]


def test_renaming_a_class_keeps_its_points_its_look_and_the_fit():
    scene = blobs()
    renamed = class_edits.rename_class(scene, 0, "zebra")
    assert labels(renamed) == [label.replace("A", "zebra") for label in labels(scene)]
    assert renamed.class_styles[1] == replace(scene.class_styles[0], name="zebra")
    assert analyse(renamed).fit.weights == pytest.approx(analyse(scene).fit.weights)


@pytest.mark.parametrize("name", ["", " ", "b"])
def test_a_class_name_must_be_new(name):
    with pytest.raises(DataError):
        class_edits.rename_class(blobs(), 0, name)


def test_classes_come_and_go_without_changing_the_others():
    scene = blobs(30, "ACD")
    more = class_edits.add_class(scene, "B")
    assert labels(more) == labels(scene)
    assert len({look.shape for look in more.class_styles}) == 4
    fewer = class_edits.remove_class(more, 2)
    assert labels(fewer) == [label for label in labels(scene) if label != "C"]
    assert fewer.class_styles[-1] == scene.class_styles[-1]


def test_there_are_at_most_ten_classes():
    with pytest.raises(DataError, match="10 classes"):
        class_edits.add_class(blobs(20, "ABCDEFGHIJ"), "K")


def test_a_feature_that_colours_the_points_takes_an_eleventh_level():
    scene = blobs(60, "ABCDEFGHIJ", model="regression")
    x, y, group = scene.data.names
    scene = question_edits.with_formula(scene, f"{y} ~ {x} + {group}")
    assert scene.class_column == group
    typed = edits.type_cell(scene, 0, group, "K")
    assert (typed.class_column, analyse(typed).status) == (None, "ok")
    assert len(analyse(typed).fit.weights) == 11


def test_a_table_without_classes_gets_a_class_column():
    scene = class_edits.add_class(sample("Anscombe's quartet I"), "B")
    assert scene.class_counts.tolist() == [11, 0]


def test_typed_cells():
    scene = edits.type_cell(blobs(4), 0, "u", "1,5")
    scene = edits.type_cell(edits.type_cell(scene, 1, "kind", " a "), 2, "kind", "new")
    assert scene.data["u"].values[0] == 1.5
    assert labels(scene) == ["A", "A", "new", "B"]
    with pytest.raises(DataError, match="twelve"):
        edits.type_cell(scene, 0, "u", "twelve")


def test_a_typed_percentage_is_not_taken_for_a_hundred_times_the_share():
    shares, percentages = (scene_of(u, [1, 2, 3], "AAB") for u in ([0.29, 0.11, 0.4], [29, 11, 40]))
    assert edits.type_cell(percentages, 0, "u", "25%").data["u"].values[0] == 25
    with pytest.raises(DataError, match="seems to hold shares"):
        edits.type_cell(shares, 0, "u", "25%")
    with pytest.raises(DataError, match="seems to hold shares"):
        parse_filter('u < "25%"', shares.data)
    saved = parse_filter('u < "25%"', shares.data, check_values=False)
    assert saved.evaluate(shares.data).passes.all()


def test_picking_the_other_axis_swaps_them():
    scene = question_edits.with_axes(blobs(), Variable("v"), Variable("u"))
    assert (scene.axes.columns, scene.display.limits) == (("v", "u"), None)
    assert scene.display.limits is None


def test_appended_rows_keep_their_labels():
    other = Dataset.of(
        [Column.of_numbers("u", [1]), Column.of_numbers("v", [2]), Column.of_codes("kind", [0], ["0"])]
    )
    assert labels(edits.append_table(blobs(2), other)) == ["A", "B", "0"]


def test_another_model_resets_the_threshold_and_another_degree_does_not():
    scene = replace(blobs(), threshold=0.7)
    assert scene.with_settings(degree=2).threshold == 0.7
    assert scene.with_settings(model="lda").threshold is None


def test_heights_follow_the_positive_class():
    scene = scene_of([1, 2, 3], None, "ABC")
    assert class_heights(scene) == pytest.approx([-0.26, -0.38, -0.5])  # off the axis of the scores
    assert class_heights(scene.with_settings(positive="B")).tolist() == [0, 1, 0]
    assert class_at_height(scene.with_settings(positive="B"), 0.1, preferred=2) == 2
    assert class_at_height(scene, -0.4, preferred=0) == 1
    assert class_at_height(scene, 0.6, preferred=2) == 2


@pytest.mark.parametrize(
    "x", [[0, 0], [1e9, 1e9], [1e-12, 2e-12], [1.7e9, 1.7e9 + 1], [-1e300, 1e300], [np.nan] * 2]
)
def test_limits_around_any_data_can_be_drawn(x):
    assert limits_around_data(scene_of(x, x, "AB")).drawable


@pytest.mark.parametrize("model", ["svm", "logistic", "lda"])
def test_my_line_stays_where_it_was_put_when_the_model_changes(model):
    scene = replace(sample("Fifteen points"), my_line=ManualLine((0.35, -0.13), 1.05))
    before, after = analyse(scene), analyse(scene.with_settings(model=model))
    assert after.signed_distances == pytest.approx(before.signed_distances)


def test_a_generators_slider_keeps_names_and_points_added_by_hand():
    scene = class_edits.rename_class(from_generator(GeneratorSettings("gaussians"), blobs()), 0, "Healthy")
    scene = edits.add_points(edits.rename_column(scene, "x₁", "dose"), 9, 8, scene.classes.index("Healthy"))
    generator_settings = GeneratorSettings("gaussians", (("n", 50), ("b_mean_x", 3.0)))
    changed, plain = from_generator(generator_settings, scene), from_generator(generator_settings, blobs())
    assert labels(changed) == [label.replace("A", "Healthy") for label in labels(plain)] + ["Healthy"]
    assert changed.data["dose"].values.tolist() == [*plain.data["x₁"].values, 9]
    assert changed.class_styles == scene.class_styles


def test_renaming_a_class_leaves_my_line_and_the_threshold():
    scene = replace(blobs(), my_line=ManualLine((0.3, 1.0), -6.0), threshold=0.8)
    renamed = class_edits.rename_class(scene, 0, "zebra")
    assert (renamed.my_line, renamed.threshold) == (scene.my_line, 0.8)


def test_a_regenerated_class_does_not_take_anothers_name():
    scene = class_edits.remove_class(from_generator(GeneratorSettings("three-in-a-row"), blobs()), 2)
    scene = from_generator(
        GeneratorSettings("three-in-a-row", (("n", 30),)), class_edits.rename_class(scene, 0, "C")
    )
    assert scene.class_counts.tolist() == [10, 10, 10]


def test_a_column_keeps_its_kind_and_notes_when_a_class_is_renamed_or_removed():
    column = Column.of_codes("kind", [0, 1, 2], "123")
    scene = blobs(3, "123")
    scene = replace(
        scene, data=scene.data.with_column(replace(column, declared_kind="category", notes=("n",)))
    )
    for edited in (class_edits.rename_class(scene, 0, "7"), class_edits.remove_class(scene, 0)):
        assert (edited.data["kind"].kind, edited.data["kind"].notes) == ("category", ("n",))


def test_a_pin_and_a_held_value_follow_a_renamed_level():
    scene = mixed_scene("y ~ a + group").with_held("group", "q")
    scene = class_edits.rename_class(replace(scene, pins=(pin_of(analyse(scene)),)), 1, "z")
    result = analyse(scene)
    assert Comparison().others(result)[0].train == pytest.approx(result.train.rmse)
    assert scene.held_values["group"] == "z"


def test_a_filter_on_a_removed_class_does_not_block_the_filter_on_another_column():
    scene = class_edits.remove_class(question_edits.with_filter(blobs(30, "ABC"), "kind != C and u > 1"), 2)
    scene = question_edits.with_conditions(scene, "u", [parse_filter("u > 2", scene.data)])
    assert str(scene.specification.where) == 'kind != "C" and u > 2'


@pytest.mark.parametrize("formula", ["y ~ a + b", "y ~ a + log(b)"])
def test_a_column_in_use_as_a_number_cannot_colour_the_points(formula):
    with pytest.raises(DataError, match="in use as a number"):
        question_edits.with_colours(mixed_scene(formula, count=6), "b")


def test_a_generators_slider_works_after_its_outcome_has_become_a_category():
    scene = from_generator(GeneratorSettings("noisy-line"), blobs())
    scene = edits.add_column(scene, Column.of_numbers("z", np.arange(40)))
    scene = question_edits.with_formula(scene, "z ~ C(y)")
    scene = from_generator(GeneratorSettings("noisy-line", (("seed", 2),)), scene)
    assert analyse(scene).formula == "y ~ x"


def test_jitter_comes_on_for_axes_that_would_hide_most_points_and_goes_with_them():
    scene = mixed_scene("label ~ a + b", "logistic", count=200)
    for name in ("first", "second"):
        ratings = np.random.default_rng(len(name)).integers(1, 6, 200)
        scene = replace(scene, data=scene.data.with_column(Column.of_numbers(name, ratings)))
    rated = question_edits.with_formula(scene, "label ~ first + second")
    assert (scene.display.jitter, rated.display.jitter) == (False, True)
    assert not question_edits.with_formula(rated, "label ~ a + b").display.jitter
    assert question_edits.with_formula(scene.with_display(jitter=True), "label ~ b + c").display.jitter


def test_jitter_parts_the_classes_of_a_table_of_counts():
    scene = scene_of([1, 1, 2, 2, 3], [1, 1, 1, 1, 2], "ABABA")
    scene = replace(scene, data=scene.data.with_column(Column.of_numbers("n", [19, 22, 17, 15, 3])))
    assert question_edits.with_row_weights(scene, RowWeights("counts", "n")).display.jitter


def test_a_model_compared_with_itself_is_named_apart():
    scene = replace(blobs(l2=3.0), compare=("logistic", "scikit-learn"))
    titles = [line.title for line in Comparison().others(analyse(scene))]
    assert titles == ["Logistic regression, no penalty", "LogisticRegression() defaults"]


def test_a_new_point_has_a_gap_in_a_category_that_has_no_level():
    scene = mixed_scene("y ~ a + group")
    empty = Column("group", np.full(len(scene.data), NO_LABEL, dtype=np.int32), ())
    scene = replace(scene, data=scene.data.with_column(empty))
    assert scene.class_column == "group"
    assert edits.add_points(scene, 1.0, 2.0, 0).data["group"].text(len(scene.data)) == ""
