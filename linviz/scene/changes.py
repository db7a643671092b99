"""How an attempt differs from the start of its step, as ids such as "settings.degree" and "points.add".

Lesson files hold these ids, so none may change. Every field of a Scene is compared unless it is named as
harmless, so a new one voids a task until a step allows it. `analysis/tasks.py` deals with the Display.
"""

from collections.abc import Iterator
from dataclasses import fields, replace
from functools import lru_cache

from linviz.data.generators import GeneratorSettings, values_of
from linviz.scene.exercises import Allowed
from linviz.scene.new_scenes import from_generator
from linviz.scene.point_changes import count_point_changes, is_renamed
from linviz.scene.scene import ManualLine, Scene
from linviz.solver.options import OPTIONS

TOO_MANY_POINTS = "too-many-points"

_HARMLESS = {"display", "pins", "custom_styles", "locked", "notes"}
_COMPARED_BELOW = {
    "data",
    "generator_settings",
    "settings",
    "specification",
    "split",
    "threshold",
    "my_line",
    "compare",
}


def forbidden_changes(start: Scene, attempt: Scene, allowed: Allowed) -> list[str]:
    """Return the ids of the changes that a step does not allow, with `TOO_MANY_POINTS` past its limit."""
    found = changes(start, attempt)
    if allowed.permits("points.add") and allowed.permits("points.remove"):
        # A point that is added after the last one was removed takes its id, and so looks moved.
        allowed = replace(allowed, changes=(*allowed.changes, "points"))
    forbidden = [change for change in found if not allowed.permits(change)]
    points = sum(count for change, count in found.items() if change.startswith("points."))
    if not forbidden and allowed.max_points is not None and points > allowed.max_points:
        return [TOO_MANY_POINTS]
    return forbidden


def changes(start: Scene, attempt: Scene) -> dict[str, int]:
    """Return each change that could affect the result, with the number of its points, or else 1."""
    generator = list(_generator_changes(start.generator_settings, attempt.generator_settings))
    if generator and generator != ["data"] and attempt.generator_settings is not None:
        start = _regenerated(attempt.generator_settings, start)
    settings = changed_fields(start.settings, attempt.settings)
    # A new model or degree drops the threshold, say. That is no further change.
    expected = start.with_settings(**{name: getattr(attempt.settings, name) for name in settings})
    others = set(_other_changes(expected, attempt))
    found = [
        *generator,
        *_setting_changes(start, attempt, settings),
        *(change for change in _other_changes(start, attempt) if change in others),
    ]
    return dict.fromkeys(found, 1) | count_point_changes(start.data, attempt.data, start.class_column)


@lru_cache(maxsize=1)
def _regenerated(generator_settings: GeneratorSettings, start: Scene) -> Scene:
    return from_generator(generator_settings, start)


def changed_fields(start: object, now: object) -> list[str]:
    """Return the names of the fields in which two dataclasses of one kind differ."""
    names = (field.name for field in fields(start))  # type: ignore[arg-type]
    return [name for name in names if getattr(start, name) != getattr(now, name)]


def unasked_display(start: Scene, attempt: Scene, allowed: Allowed) -> dict[str, object]:
    """Return the start's value of each changed field of the Display that the step does not ask about."""
    names = changed_fields(start.display, attempt.display)
    return {name: getattr(start.display, name) for name in names if not allowed.permits(f"display.{name}")}


def _generator_changes(start: GeneratorSettings | None, now: GeneratorSettings | None) -> Iterator[str]:
    if now is None or now == start:
        return
    if start is None or start.name != now.name:
        yield "data"
        return
    before = values_of(start)
    yield from (f"generator.{name}" for name, value in values_of(now).items() if value != before[name])


def _setting_changes(start: Scene, attempt: Scene, changed: list[str]) -> Iterator[str]:
    in_use = attempt.model.options_in_use(attempt.settings)
    for name in changed:
        value = getattr(attempt.settings, name)
        if name == "positive":
            if _positive_class(start) != _positive_class(attempt):
                yield "settings.positive"
        elif name == "start":
            was_dropped = value is None and {"model", "degree", "targets", "positive"} & set(changed)
            if name in in_use and not was_dropped:
                yield "settings.start"
        elif name in in_use or name not in OPTIONS:
            yield f"settings.{name}.{value}" if isinstance(value, str) else f"settings.{name}"


def _positive_class(scene: Scene) -> str | None:
    chosen, classes = scene.settings.positive, scene.training_classes
    return classes[-1] if chosen is None and len(classes) == 2 else chosen


def _other_changes(start: Scene, attempt: Scene) -> Iterator[str]:
    for name in changed_fields(start.specification, attempt.specification):
        yield f"specification.{name}"
    for name in changed_fields(start.split, attempt.split):
        if name != "seed" or attempt.split.share:
            yield f"split.{name}"
    if start.threshold != attempt.threshold and start.cutoff != attempt.cutoff:
        yield "threshold"
    yield from _line_changes(start, attempt)
    yield from _column_changes(start, attempt)
    yield from (name for name in changed_fields(start, attempt) if name not in _HARMLESS | _COMPARED_BELOW)


def _line_changes(start: Scene, attempt: Scene) -> Iterator[str]:
    def place(line: ManualLine | None) -> ManualLine | None:
        return line and replace(line, reveal=False)

    before, now = start.my_line, attempt.my_line
    if now is not None and place(now) != place(before):
        yield "my_line"
    if before is not None:
        shows_a_fit = now is None or now.reveal or not set(attempt.compare) <= set(start.compare)
        if now is None or (shows_a_fit and not before.reveal):
            yield "reveal"


def _column_changes(start: Scene, attempt: Scene) -> Iterator[str]:
    before, now = start.data, attempt.data
    if not set(attempt.specification.columns) <= set(before.names):
        yield "columns.add"
    if not set(before.names) <= set(now.names):
        yield "columns.remove"
    if any(is_renamed(column, now[column.name]) for column in before.columns if column.name in now.names):
        yield "classes"
