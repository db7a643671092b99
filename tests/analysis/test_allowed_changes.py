from dataclasses import dataclass, replace

import numpy as np
import pytest

from linviz.analysis.answers import check_answer
from linviz.analysis.quantities import QUANTITIES, suitable_quantities
from linviz.analysis.result import Pipeline, analyse
from linviz.analysis.tasks import check
from linviz.data.dataset import Column
from linviz.data.generators import GeneratorSettings
from linviz.scene import class_edits, edits
from linviz.scene.change_names import needed_controls, possible_changes
from linviz.scene.changes import changes
from linviz.scene.exercises import Allowed
from linviz.scene.new_scenes import from_generator
from linviz.scene.project import Step
from linviz.scene.scene import Scene, Split
from linviz.scene.specification import Specification
from linviz.solver import Settings
from scripts.lessons import kit
from tests.homework import BY_HAND, FIFTEEN, OUTLIER, homework
from tests.scene.test_storage import DISPLAY
from tests.tables import mixed_scene
from tests.wrong_moves import assert_sound, moves, verdict

REMOVE, CUT, UPDATE = homework().steps
GENERATED = replace(kit.made_up("gaussians", n=40), split=Split(0.25, 1))
TRAINED = GENERATED.with_settings(optimizer="minibatch", epochs=20)


def rows(*positions):
    return np.array(positions)


def asking(scene, quantity, comparison, value, *allowed):
    return Step(scene, task=kit.task("", kit.goal(quantity, comparison, value)), allowed=Allowed(allowed))


def is_voided(step, scene):
    """Whether the goal is reached, and the tick withheld."""
    result = verdict(step, scene)
    return all(reading.met for reading in result.readings) and bool(result.objections) and not result.solved


@pytest.mark.parametrize("step", homework().steps, ids=lambda step: step.title)
def test_only_the_right_move_solves_a_task(step):
    assert_sound(step)


def test_the_helper_notices_a_task_that_needs_no_work():
    with pytest.raises(AssertionError, match="solved from the start"):
        assert_sound(asking(FIFTEEN, "errors", "at most", 5), FIFTEEN)


@pytest.mark.parametrize("scene", [OUTLIER, FIFTEEN, BY_HAND, TRAINED, mixed_scene("y ~ .")])
def test_each_move_is_one_change_that_a_step_can_allow(scene):
    for change, moved in moves(scene):
        [found] = changes(scene, moved)
        assert change.startswith(found)
        assert any(Allowed((offered,)).permits(found) for offered in possible_changes(scene))


def test_degree_10_does_not_pass_for_removing_an_outlier():
    assert is_voided(REMOVE, OUTLIER.with_settings(degree=10))
    assert verdict(REMOVE, OUTLIER.with_settings(degree=10)).text == "This task keeps “Degree” as it was."


def test_a_point_may_be_excluded_but_only_one():
    assert verdict(REMOVE, edits.exclude_rows(OUTLIER, rows(11))).solved
    assert verdict(REMOVE, edits.delete_points(OUTLIER, rows(3, 11))).text.endswith("only 1 point.")
    assert is_voided(REMOVE, edits.change_points(OUTLIER, rows(11), y=23))


def test_swapping_the_positive_class_does_not_raise_recall():
    rare = kit.made_up("gaussians", share=0.1)
    step = asking(rare, "recall", "at least", 95, "threshold")
    assert is_voided(step, rare.with_settings(positive="A"))
    assert verdict(step, replace(rare.with_settings(positive="B"), threshold=0.01)).solved


def test_holding_out_90_per_cent_does_not_remove_errors():
    scene = kit.made_up("gaussians", n=60)
    assert is_voided(asking(scene, "errors", "at most", 0, "settings"), replace(scene, split=Split(0.9, 0)))


def test_a_step_can_ask_for_one_model():
    start = FIFTEEN.with_settings(model="regression")
    step = asking(start, "accuracy", "at least", 90, "settings.model.least-squares")
    assert verdict(step, start.with_settings(model="least-squares")).solved
    assert is_voided(step, start.with_settings(model="logistic"))
    assert "Logistic regression" in verdict(step, start.with_settings(model="logistic")).text
    assert needed_controls(step) == ["settings.model"]


@pytest.mark.parametrize(("b", "solved"), [(-6, True), (-5.99, True), (-5.98, False), (-8, False)])
def test_every_condition_must_hold_and_a_hidden_goal_is_not_shown(b, solved):
    assert verdict(UPDATE, kit.by_hand(BY_HAND, 5, 3, b)).solved == solved
    assert not verdict(UPDATE, kit.by_hand(BY_HAND, 4, 3, b)).solved
    assert not {"5", "6"} & set(verdict(UPDATE, BY_HAND).text)


@pytest.mark.parametrize("peek", [{"my_line": None}, {"compare": ("lda",)}])
def test_the_fit_cannot_stand_in_for_my_line(peek):
    step = asking(BY_HAND, "errors", "at most", 0, "my_line")
    assert is_voided(step, replace(BY_HAND, **peek))
    assert verdict(replace(step, allowed=Allowed(("reveal",))), replace(BY_HAND, **peek)).solved


def test_a_new_column_cannot_stand_in_for_the_steps_own():
    step = asking(OUTLIER, "r-squared", "at least", 0.99, "specification.terms")
    copied = edits.add_column(OUTLIER, Column.of_numbers("copy", OUTLIER.data["y"].values))
    assert not verdict(step, copied).objections
    assert is_voided(step, replace(copied, specification=Specification.of_columns("y", ["copy"])))


def test_renaming_a_class_is_a_change_and_recolouring_it_is_not():
    assert list(changes(BY_HAND, class_edits.rename_class(BY_HAND, 1, "C"))) == ["classes"]
    assert not changes(BY_HAND, class_edits.recolour_class(BY_HAND, 1, "#123456"))


def test_a_slider_is_no_cover_for_editing_the_points():
    more = from_generator(GeneratorSettings("gaussians", (("n", 80),)), GENERATED)
    assert changes(GENERATED, more) == {"generator.n": 1}
    assert changes(GENERATED, edits.delete_points(more, rows(3, 4))) == {"generator.n": 1, "points.remove": 2}
    assert "data" in changes(GENERATED, from_generator(GeneratorSettings("xor"), GENERATED))


def test_what_follows_from_an_allowed_change_is_no_change():
    start = replace(TRAINED.with_settings(start=(1, 1, 1)), threshold=0.3)
    assert list(changes(start, start.with_settings(model="least-squares"))) == [
        "settings.model.least-squares"
    ]
    assert not changes(GENERATED, replace(GENERATED.with_settings(learning_rate=3), threshold=0.5))


def test_the_last_point_can_be_replaced_where_points_may_come_and_go():
    step = asking(OUTLIER, "r-squared", "at least", 0.99, "points.add", "points.remove")
    assert verdict(step, edits.add_points(edits.delete_points(OUTLIER, rows(11)), 5, 11, 0)).solved


def test_a_field_that_is_added_later_voids_a_task():
    @dataclass(frozen=True)
    class LaterSettings(Settings):
        boost: int = 0

    @dataclass(frozen=True)
    class LaterScene(Scene):
        trimmed: int = 0

    start = LaterScene(BY_HAND.data, BY_HAND.specification, LaterSettings())
    assert list(changes(start, replace(start.with_settings(boost=1), trimmed=1))) == [
        "settings.boost",
        "trimmed",
    ]


def test_looking_around_keeps_the_tick():
    assert verdict(CUT, replace(CUT.task.solution, display=DISPLAY, locked=False, compare=("lda",))).solved


def test_a_hidden_line_keeps_the_tick_and_its_number():
    step = asking(OUTLIER, "slope", "at least", 1)
    hidden = verdict(step, OUTLIER.with_display(line=False))
    assert (hidden.solved, hidden.text) == (True, "Slope: hidden with the line (goal: at least 1)")


def test_a_views_option_neither_gives_a_tick_nor_takes_one():
    scene = kit.made_up("gaussians").with_display(miss_cost=10.0)
    cost = kit.measure("cost", scene)
    assert verdict(asking(scene, "cost", "at most", cost), scene.with_display(miss_cost=99.0)).solved
    cheaper = verdict(
        asking(scene, "cost", "at most", cost - 1), scene.with_display(miss_cost=1.0, jitter=True)
    )
    assert cheaper.objections == ("This task is judged at the step's own cost of a miss.",)
    step = asking(scene, "cost", "at most", cost - 1, "display.miss_cost")
    assert verdict(step, scene.with_display(miss_cost=1.0)).solved


@pytest.mark.parametrize(("comparison", "solved"), [("at most", True), ("at least", False)])
def test_playback_changes_no_verdict(comparison, solved):
    first_step = Pipeline().run(TRAINED, step=0)
    assert first_step.train.mean_loss > 0.6
    assert check(asking(TRAINED, "mean-loss", comparison, 0.6), first_step).solved == solved


def test_only_quantities_that_suit_the_scene_are_offered():
    offered = {key for group in suitable_quantities(analyse(OUTLIER)).values() for key in group}
    assert {"slope", "intercept", "weight-1", "degree"} <= offered
    assert offered.isdisjoint({"recall", "weight-2", "my-errors", "epochs"})
    slope, intercept = np.polyfit(OUTLIER.data["x"].values, OUTLIER.data["y"].values, 1)
    found = [QUANTITIES[key].of(analyse(OUTLIER)) for key in ("weight-1", "intercept")]
    assert found == pytest.approx([slope, intercept])


@pytest.mark.parametrize(
    ("typed", "status"),
    [
        *((text, "right") for text in ("-6", "−6", " -6.1 ", "-5,9", "-6e0", "-12 / 2")),
        *((text, "wrong") for text in ("6", "-6.11")),
        *((text, "unreadable") for text in ("six", "nan", "inf", "1e999", "6/0", "6/", "1/2/3")),
        (" ", "unanswered"),
    ],
)
def test_a_number_is_read_as_people_type_it(typed, status):
    assert check_answer(kit.number("b?", -6, 0.1), typed).status == status


def test_a_choice_gets_its_feedback_and_free_text_is_recorded():
    guess, essay = REMOVE.questions
    assert [check_answer(guess, text).status for text in ("Fall", "Rise", "x")] == [
        "right",
        "wrong",
        "unreadable",
    ]
    assert check_answer(guess, "Rise").feedback == "SECRET feedback"
    assert check_answer(essay, "Never.").status == "recorded"
