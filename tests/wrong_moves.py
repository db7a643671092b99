"""Every kind of change that a student could try, for testing any task."""

from dataclasses import replace
from functools import cache

import numpy as np

from linviz.analysis.result import analyse
from linviz.analysis.tasks import check, objections_to
from linviz.data.generators import GENERATORS, GeneratorSettings, values_of
from linviz.scene import edits
from linviz.scene.filters import parse_filter
from linviz.scene.lessons import LESSONS
from linviz.scene.new_scenes import from_generator
from linviz.scene.project_file import load_project
from linviz.scene.scene import ManualLine, Split
from linviz.solver import MODELS
from linviz.solver.options import OPTIONS, Choices, Switch, Whole


@cache
def shipped(number):
    return load_project(LESSONS[number - 1].path)


def step_at(place):
    """The step at a place such as "3.2": lesson 3, step 2."""
    number, position = map(int, place.split("."))
    return shipped(number).steps[position - 1]


def verdict(step, scene):
    return check(step, analyse(scene))


def assert_sound(step, solution=None):
    """The task is open at the start and its solution solves it, but not with any forbidden change on top."""
    solution = solution or step.task.solution
    assert solution is not None, f"{step.title}: the task has no solution to try"
    assert not verdict(step, step.scene).solved, f"{step.title}: it is solved from the start"
    assert (solved := verdict(step, solution)).solved, f"{step.title}: {solved.text}"
    tried = dict(forbidden_moves(step, solution))
    passing = [change for change, scene in tried.items() if not objections_to(step, scene)]
    assert not passing, f"{step.title}: there is no objection to {passing}"


def forbidden_moves(step, scene):
    """Yield the id of each change that the step does not allow, and `scene` with that change."""
    allowed = step.allowed
    replaces_points = allowed.permits("points.add") and allowed.permits("points.remove")
    for change, moved in moves(scene):
        undoes_the_solution = replace(moved, display=step.scene.display) == step.scene
        is_implied = replaces_points and change.startswith("points.")
        if not (allowed.permits(change) or is_implied or undoes_the_solution):
            yield change, moved


def moves(scene):
    """Yield the id of each kind of change that suits a scene, and the scene with that change."""
    yield from _point_moves(scene)
    yield from _setting_moves(scene)
    yield from _question_moves(scene)
    if (generated := scene.generator_settings) is not None:
        values = values_of(generated)
        for p in GENERATORS[generated.name].parameters:
            value = values[p.name] + (p.step if values[p.name] + p.step <= p.high else -p.step)
            changed = GeneratorSettings(generated.name, tuple((values | {p.name: value}).items()))
            yield f"generator.{p.name}", from_generator(changed, scene)
    if scene.model.is_classifier and not scene.scores_each_class:
        yield "threshold", replace(scene, threshold=0.123)
    yield "split.share", replace(scene, split=Split(0.9, scene.split.seed))
    if scene.split.share:
        yield "split.seed", replace(scene, split=Split(scene.split.share, scene.split.seed + 1))
    line = scene.my_line or ManualLine((1.0,) * len(scene.features), 0.0)
    yield "my_line", replace(scene, my_line=replace(line, intercept=line.intercept + 0.123))
    if scene.my_line is not None and not line.reveal:
        yield "reveal", replace(scene, my_line=replace(line, reveal=True))


def _point_moves(scene):
    row = np.flatnonzero(scene.data.exclusions == 0)[:1]
    yield "points.add", edits.duplicate_points(scene, row, 0, 0)
    yield "points.remove", edits.delete_points(scene, row)
    yield "points.remove.by-excluding", edits.exclude_rows(scene, row)
    if numeric := [name for name in scene.features if scene.data[name].labels is None]:
        cells = {numeric[0]: scene.data[numeric[0]].values[row] + 0.123}
        yield "points.move", replace(scene, data=scene.data.with_cells(row, cells))
    if scene.class_column is not None and len(scene.classes) > 1:
        yield "points.relabel", edits.change_points(scene, row, code=scene.class_after(scene.codes[row[0]]))


def _setting_moves(scene):
    settings = scene.settings
    for name, model in MODELS.items():
        if name != settings.model:
            moved = scene.with_settings(model=name)
            if model.is_classifier == scene.model.is_classifier or moved.target is not None:
                yield f"settings.model.{name}", moved
    in_use = scene.model.options_in_use(settings)
    for name in sorted(in_use & OPTIONS.keys()):
        values, now = OPTIONS[name].values, getattr(settings, name)
        if isinstance(values, Choices):
            for other in scene.model.optimizers if name == "optimizer" else values.names:
                if other != now:
                    yield f"settings.{name}.{other}", scene.with_settings(**{name: other})
        elif isinstance(values, Switch):
            yield f"settings.{name}", scene.with_settings(**{name: not now})
        else:
            nearby = (now + 3, now - 3) if isinstance(values, Whole) else (now * 0.77, now + 0.123)
            other = next(value for value in nearby if value in values and value != now)
            yield f"settings.{name}", scene.with_settings(**{name: other})
    if "positive" in in_use and len(classes := scene.training_classes) > 1:
        other = classes[1] if settings.positive == classes[0] else classes[0]
        yield "settings.positive", scene.with_settings(positive=other)
    if "start" in in_use and (fit := analyse(scene).fit) is not None and not fit.per_class:
        yield "settings.start", scene.with_settings(start=(0.123,) * (len(fit.weights) + 1))


def _question_moves(scene):
    specification = scene.specification
    for variable in [v for v in specification.variables if not v.categorical][:1]:
        terms = specification.with_terms([*specification.terms, (replace(variable, power=7),)])
        yield "specification.terms", replace(scene, specification=terms)
        where = parse_filter(f"`{variable.column}` != {scene.data[variable.column].text(0)!r}", scene.data)
        yield "specification.where", replace(scene, specification=replace(specification, where=where))
