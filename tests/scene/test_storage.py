"""Every field of a project is stored. After adding one, give it a value in `full_project`."""

import json
import re
from dataclasses import MISSING, fields, is_dataclass, replace

import msgspec
import numpy as np
import pytest

from linviz.analysis.pins import pin_of
from linviz.analysis.result import analyse
from linviz.data.conventions import Conventions
from linviz.data.dataset import Column, Exclusion, Origin
from linviz.data.generators import GeneratorSettings
from linviz.folders import DOCS
from linviz.scene import class_edits, edits
from linviz.scene.display import Display, Limits
from linviz.scene.exercises import Allowed, Choice, Condition, Question, Task
from linviz.scene.filters import parse_filter
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from linviz.scene.scene import ManualLine, Scene, Split
from linviz.scene.specification import RowWeights, Specification, Variable
from linviz.scene.storage import schema
from linviz.solver import Settings
from tests.scenes import blobs, contents

NOT_STORED = {"Column.strays", "Column.guesses"}  # used only while a table is being read in
SETTINGS = Settings(
    model="least-squares",
    degree=2,
    l1=0.2,
    l2=0.1,
    cost=3.0,
    quantile=0.9,
    intercept=False,
    standardize=True,
    targets="plus-minus",
    positive="A",
    balance=True,
    optimizer="minibatch",
    learning_rate=0.01,
    momentum=0.5,
    epochs=20,
    reduction="sum",
    batch_size=4,
    seed=5,
    start=(0.5, 0, 0, 0, 0, 0),
)
DISPLAY = Display(
    limits=Limits((0.0, 9.0), (1.0, 8.0)),
    adjusted=False,
    axis_labels=(("u", "Hours of study"),),
    jitter=True,
    line=False,
    shading=False,
    mistakes=False,
    by_prediction=True,
    distances=True,
    weight_vector=True,
    residuals=False,
    squares=True,
    bayes=True,
    table=True,
    view="roc",
    large=True,
    scores_mode="loss",
    residuals_by="leverage",
    roc_mode="precision-recall",
    level=0.9,
    weights_as="table",
    miss_cost=2.0,
    weight_axes=(1, 2),
    equal_scales=True,
    penalty_apart=False,
    path_penalty="l2",
    effects_feature=1,
    turn=(10.0, 20.0),
    sweep="l2",
    resample_source="shuffle",
    resample_count=7,
    resample_seed=3,
    resample_statistic="prediction",
    resample_index=1,
    resample_chart="intervals",
    validation="k-fold",
    folds=7,
    fold_seed=3,
    residual_column="u",
    confidence_band=True,
    prediction_band=True,
)


def full_project(count=12):
    """A project in which every field, at any depth, is somewhere off its default."""
    scene = edits.change_points(blobs(count), np.array([0, 1, 2]), x=np.array([np.nan, -0.0, 5e-324]))
    scene = edits.add_points(edits.delete_points(scene, np.array([4])), 1 / 3, 2 / 3, 1)
    scene = class_edits.recolour_class(class_edits.rename_class(scene, 1, 'it\'s "合格"'), 0, "#123456")
    row_numbers = Column("row", np.arange(float(count)), is_metadata=True, notes=("It counts the rows.",))
    row_numbers = replace(row_numbers, declared_kind="date", ambiguity="The day could be the month.")
    conventions = Conventions(",", ";", "mdy", 1999, "m:ss", "kg", (-999.0,), ("77",), "date", kept=True)
    row_numbers = replace(row_numbers, spellings={7.0: "007"}, conventions=conventions)
    data = scene.data.with_column(row_numbers).with_exclusion(np.array([3]), Exclusion.TOTAL)
    scene = replace(
        scene,
        data=replace(data, deleted=3),
        settings=SETTINGS,
        display=DISPLAY,
        threshold=0.3,
        split=Split(0.25, 7),
        compare=("lda",),
        my_line=ManualLine((1.0, -1.0), 0.1, reveal=True),
        pins=(pin_of(analyse(replace(scene, threshold=0.3))),),
        locked=True,
        generator_settings=GeneratorSettings("gaussians", (("n", 1234),)),
        notes=("A note.",),
    )
    helps = {"hints": ("Look.",), "solution": blobs(6), "explanation": "Because."}
    task = Task("Do it", (Condition("slope", "equal to", 2, 0.1, hidden=True),), **helps)
    questions = (
        Question("Which?", "choice", (Choice("This", correct=True), Choice("That", feedback="No.")), **helps),
        Question("How much?", "number", value=3.0, tolerance=0.5, guess_first=True),
    )
    allowed = Allowed(("points.add",), 2)
    first = Step(
        scene, "Title", "Text $x$", task, ("model",), blobs(5), allowed, questions, ("That", "3"), ("f1",)
    )
    log_u, kind = Variable("u", "log"), Variable("kind", categorical=True)
    specification = Specification(
        Variable("v"),
        ((log_u,), (kind,), (Variable("u", power=2),), (log_u, kind)),
        references=(("kind", "A"),),
        where=parse_filter("not (u < 1 or kind in (A))", scene.data),
        row_weights=RowWeights("counts", "row"),
    )
    display = Display(axes=(log_u,), colour_by="kind", held=(("u", 2.5), ("kind", "A")))
    return Project(
        (first, Step(Scene(scene.data, specification, Settings("regression"), display=display))),
        "Lesson",
        "Recap",
        "overfitting",
        "A student",
        True,
    )


def field_uses(value):
    """Yield the name of each field in `value`, at any depth, and whether it is off its default."""
    if isinstance(value, tuple):
        for item in value:
            yield from field_uses(item)
    elif is_dataclass(value):
        for field in fields(value):
            item = getattr(value, field.name)
            default = field.default if field.default_factory is MISSING else field.default_factory()
            yield f"{type(value).__name__}.{field.name}", contents(item) != contents(default)
            yield from field_uses(item)


def test_the_full_project_leaves_no_field_at_its_default():
    uses = set(field_uses(full_project()))
    assert {name for name, _ in uses if (name, True) not in uses} == NOT_STORED


@pytest.mark.parametrize("count", [12, 5000])
def test_every_field_comes_back_to_the_bit(tmp_path, count):
    save_project(full_project(count), tmp_path / "a.linviz")
    project = load_project(tmp_path / "a.linviz")
    assert contents(project) == contents(full_project(count))
    assert project.steps[0].scene.data is project.steps[1].scene.data


def test_missing_fields_take_the_defaults_of_a_new_scene(tmp_path):
    stored = {
        "format": "linviz",
        "version": 2,
        "steps": [{"scene": {"data": 0, "specification": {"terms": [[{"column": "u"}]]}}}],
        "tables": [{"columns": [{"name": "u", "values": [1, 2]}]}],
    }
    (tmp_path / "a.linviz").write_text(json.dumps(stored))
    project = load_project(tmp_path / "a.linviz")
    assert project == Project(
        (Step(Scene(project.steps[0].scene.data, Specification.of_columns(None, "u"))),)
    )


def test_the_numbers_that_stand_for_origins_and_exclusions_never_change():
    assert [Origin.READ, Origin.CHANGED, Origin.ADDED] == [0, 1, 2]
    assert [Exclusion.NONE, Exclusion.BY_USER, Exclusion.TOTAL, Exclusion.STATISTIC] == [0, 1, 2, 3]


def test_the_manual_names_every_stored_field():
    documented = set(re.findall(r"`(\w+)`", (DOCS / "file-format.md").read_text(encoding="utf-8")))
    types = [kind for kind in vars(schema).values() if isinstance(kind, type(msgspec.Struct))]
    assert {name for kind in types for name in kind.__struct_fields__} - documented == set()
