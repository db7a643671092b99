"""The changes that a step can allow, as an author picks them and as a student is told of them."""

from linviz.data.generators import GENERATORS
from linviz.scene.changes import TOO_MANY_POINTS
from linviz.scene.exercises import Allowed
from linviz.scene.project import Step
from linviz.scene.scene import Scene
from linviz.solver import MODELS
from linviz.solver.options import OPTIONS
from linviz.wording import plural

# By id: its title, and the sentence for a student who made the change where it is not allowed.
_CHANGES = {
    "points.add": ("Add points", "This task does not allow adding points."),
    "points.move": ("Move points", "This task does not allow moving points."),
    "points.relabel": ("Change points' classes", "This task does not allow changing a point's class."),
    "points.remove": ("Remove points", "This task does not allow removing or excluding points."),
    "my_line": ("My line", "This task does not allow placing or moving My line."),
    "reveal": ("Reveal the fit", "This task is for your own line, with no fitted line on show."),
    "threshold": ("Threshold", "This task keeps the threshold as it was."),
    "split.share": ("Test share", "This task keeps the test share as it was."),
    "split.seed": ("Test split's seed", "This task keeps the same points in the test set."),
    "specification.outcome": ("Outcome", "This task keeps the outcome as it was."),
    "specification.terms": ("Features and terms", "This task keeps the features and terms as they were."),
    "specification.references": ("Reference levels", "This task keeps the reference levels as they were."),
    "specification.where": ("Filter", "This task keeps the filter as it was."),
    "specification.row_weights": ("Row weights", "This task keeps the row weights as they were."),
    "settings.model": ("Model", "This task keeps the model as it was."),
    "settings.positive": ("Positive class", "This task keeps the positive class as it was."),
    "settings.start": ("Starting weights", "This task keeps the starting weights as they were."),
    "display.miss_cost": ("Cost of a miss", "This task is judged at the step's own cost of a miss."),
    "display.level": ("Confidence level", "This task is judged at the step's own confidence level."),
    "display.turn": ("Turn the 3D view", "This task is judged with the 3D view as it was."),
}
_OTHER_REASONS = {
    "data": "This task is about the step's own points.",
    "classes": "This task keeps the names of the classes as they were.",
    "columns": "This task keeps the table's columns as they were.",
    "display": "This task is judged with the view's options as they were.",
}


def possible_changes(scene: Scene) -> dict[str, str]:
    """Return the title of each change that a step with this scene can allow, by its id."""
    titles = {change: title for change, (title, _) in _CHANGES.items()}
    titles |= {f"settings.{name}": option.label for name, option in OPTIONS.items()}
    if scene.generator_settings is not None:
        parameters = GENERATORS[scene.generator_settings.name].parameters
        titles |= {f"generator.{parameter.name}": parameter.title for parameter in parameters}
    return titles


def needed_controls(step: Step) -> list[str]:
    """Return those of `possible_changes` that the student needs a control or a tool for."""
    return [change for change in possible_changes(step.scene) if step.allowed.permits_some(change)]


def why_forbidden(change: str, start: Scene, allowed: Allowed) -> str:
    """Return the sentence that tells a student why a change voids the task."""
    if change == TOO_MANY_POINTS:
        return plural(
            allowed.max_points or 0,
            "This task allows changing only {count} point.",
            "This task allows changing at most {count} points.",
        )
    parts = change.split(".")
    control = ".".join(parts[:2])
    title = possible_changes(start).get(control)
    if control == "settings.model" and allowed.permits_some(control):
        return f"This task is not for the model “{MODELS[parts[2]].title}”."
    if title is not None and allowed.permits_some(control):
        return f"This task is for another choice of “{title}”."
    if control in _CHANGES:
        return _CHANGES[control][1]
    return _OTHER_REASONS.get(parts[0]) or f"This task keeps “{title or change}” as it was."
