"""What is drawn on the plane."""

from collections.abc import Callable
from functools import partial

from linviz.gui.bindings import Bindings, shown
from linviz.gui.document import Document
from linviz.gui.sections import Section
from linviz.gui.widgets import MUTED, Label
from linviz.plots.overlays import MOST_LABELLED
from linviz.plots.scatter import MOST_DECORATED, MOST_MARKERS
from linviz.scene.scene import Scene

_FOR_CLASSES = (
    ("shading", "Shading", "Tint the plane by the model's output: the deeper, the surer."),
    ("mistakes", "Mistakes", "Ring the points that the model misclassifies."),
    (
        "by_prediction",
        "Colour by prediction",
        "Colour each point by its predicted class. Its shape shows its actual class.",
    ),
    (
        "distances",
        "Signed distances",
        "Each point's distance from a straight boundary: positive on its own side.",
    ),
    ("weight_vector", "Weight vector", "w is perpendicular to the boundary and points to the positive side."),
)
_FOR_REGRESSION = (
    ("residuals", "Residuals", "The vertical gap between each point and the line."),
    (
        "squares",
        "Squared errors",
        "Draw each residual as a square. Least squares makes their total area smallest.",
    ),
)


class ShowSection(Section):
    """The section of check boxes for what is drawn on the plane."""

    def __init__(self, document: Document) -> None:
        super().__init__("Show", "What is drawn on the plane.")
        bind = Bindings(self, document)
        for is_classifier, options in ((True, _FOR_CLASSES), (False, _FOR_REGRESSION)):
            for field, name, tip in options:
                box = bind.check(name, tip, shown(field))
                self.add(box)
                bind.follow(_is_kind(is_classifier), partial(self.show_row, box))
        note = Label(tone=MUTED)
        self.add(note)
        bind.follow(_what_is_left_out, note.set_text)


def _is_kind(is_classifier: bool) -> Callable[[Scene], bool]:
    return lambda scene: scene.model.is_classifier == is_classifier


def _what_is_left_out(scene: Scene) -> str:
    count, display = len(scene.data), scene.display
    if count > MOST_DECORATED:
        density = f" Over {MOST_MARKERS:,} in view are drawn as a density." if count > MOST_MARKERS else ""
        return f"Over {MOST_DECORATED:,} points have no rings, residuals or distances.{density}"
    if scene.model.is_classifier and (display.distances or display.weight_vector):
        if scene.settings.degree > 1 or scene.scores_each_class:
            return "Distances and w need one straight boundary: degree 1 and one positive class."
        if display.distances and count > MOST_LABELLED:
            return f"Distances are written out for up to {MOST_LABELLED} points."
    return ""
