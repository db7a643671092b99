"""The colours of the things on the plane, by the names that a lesson's text calls them."""

from linviz.analysis.comparison import has_bayes_line
from linviz.plots.cloud import cloud_colour, truth_colour
from linviz.plots.model_lines import level_colour
from linviz.plots.style import Style
from linviz.scene.comparison_models import comparison_models_for
from linviz.scene.project import Step
from linviz.scene.scene import Scene


def named_colours(step: Step, scene: Scene, style: Style) -> dict[str, str]:
    """Return the colours for a step that stands at `scene`.

    What is not there now has its colour at the start of the step, or else in a solution.
    """
    solutions = [e.solution for e in (step.task, *step.questions) if e is not None and e.solution is not None]
    colours = {
        "line": style.foreground,
        "my-line": style.foreground,
        "band": style.muted,
        "accent": style.accent,
        "resamples": cloud_colour(style),
        "truth": truth_colour(style),
    }
    for each in (*solutions, step.scene, scene):
        colours |= {f"class:{name}": colour for name, colour in _class_colours(each, style).items()}
        lines = {name: style.other_line(place)[0] for place, name in enumerate(other_lines(each))}
        colours |= lines | {name.partition(":")[0]: lines[name] for name in reversed(lines)}
    return colours


def _class_colours(scene: Scene, style: Style) -> dict[str, str]:
    colours = {each.name: style.solid(each.colour) for each in scene.class_styles}
    if scene.group_column is not None:
        levels = enumerate(scene.data[scene.group_column].labels or ())
        colours = {name: level_colour(scene, style, code) for code, name in levels} | colours
    return colours


def other_lines(scene: Scene) -> list[str]:
    """Name the lines beside the primary one, in the order of `Comparison.others`."""
    return [
        *(["best-fit"] if scene.my_line is not None and scene.my_line.reveal else []),
        *(f"compared:{key}" for key in comparison_models_for(scene) if key in scene.compare),
        *(f"pin:{number}" for number in range(1, len(scene.pins) + 1)),
        *(["bayes"] if scene.display.bayes and has_bayes_line(scene) else []),
    ]
