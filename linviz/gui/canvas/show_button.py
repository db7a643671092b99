"""The button in the plane's corner that chooses what is drawn."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QCoreApplication, QEvent, Slot
from PySide6.QtGui import QActionEvent
from PySide6.QtWidgets import QMenu, QPushButton, QVBoxLayout, QWidget, QWidgetAction

from linviz.analysis.bands import why_no_band
from linviz.gui.bindings import FIT_SHOWN, Bindings, shown
from linviz.gui.document import Document
from linviz.gui.widgets import MUTED, Label, ems, with_accessible_text
from linviz.plots.overlays import MAX_LABELLED, shows_every_term
from linviz.plots.scatter import MAX_DECORATED, MAX_MARKERS, MOST_RESIDUALS
from linviz.scene.scene import Scene


def _classifies(scene: Scene) -> bool:
    return scene.model.is_classifier


def _regresses(scene: Scene) -> bool:
    return not scene.model.is_classifier


# The field of Display, its label, its tip, and the scenes in which it is offered.
_OPTIONS: tuple[tuple[str, str, str, Callable[[Scene], bool]], ...] = (
    ("shading", "Shading", "Tint the plane by the model's output: the deeper, the surer.", _classifies),
    ("mistakes", "Mistakes", "Ring the misclassified points.", _classifies),
    (
        "by_prediction",
        "Colour by prediction",
        "Colour each point by its predicted class. Its shape shows its actual class.",
        _classifies,
    ),
    (
        "distances",
        "Signed distances",
        "Each point's distance from a straight boundary: positive on its own side.",
        _classifies,
    ),
    (
        "weight_vector",
        "Weight vector",
        "w is perpendicular to the boundary and points to the positive side.",
        _classifies,
    ),
    ("residuals", "Residuals", "The vertical gap between each point and the line.", _regresses),
    (
        "squares",
        "Squared errors",
        "Draw each residual as a square. Least squares makes their total area smallest.",
        _regresses,
    ),
    (
        "confidence_band",
        "Confidence band",
        "Where the true line, probability or boundary could lie, given these points.",
        lambda _: True,
    ),
    ("prediction_band", "Prediction band", "Where one new point is likely to fall.", _regresses),
    ("jitter", "Jitter", "Draw coinciding points a little apart. The data does not change.", lambda _: True),
)


class ShowButton(QPushButton):
    """Its menu stays open while boxes are ticked, so that the plane can be watched."""

    def __init__(self, document: Document) -> None:
        super().__init__("Show")
        with_accessible_text(self, "Show", "Choose what is drawn on the plane.")
        menu, boxes, bind = QMenu("Show", self), QWidget(), Bindings(self, document)
        column = QVBoxLayout(boxes)
        column.addWidget(
            bind.check("Line", "Clear this, or press H, to hide the fit and its numbers.", FIT_SHOWN)
        )
        for field, label, tip, is_offered in _OPTIONS:
            box = bind.check(label, tip, shown(field))
            column.addWidget(box)
            bind.follow(is_offered, box.setVisible)
        self.note = note = Label(tone=MUTED)
        note.setFixedWidth(ems(17))
        column.addWidget(note)
        action = QWidgetAction(menu)
        action.setDefaultWidget(boxes)
        menu.addAction(action)
        self.setMenu(menu)
        self._document, self._fit_menu = document, partial(_fit_menu, menu, action)
        menu.aboutToShow.connect(self._update_note)
        menu.aboutToShow.connect(self._fit_menu)
        document.result_changed.connect(self._follow_result)

    @Slot()
    def _follow_result(self) -> None:
        if self.menu().isVisible():
            self._update_note()

    @Slot()
    def _update_note(self) -> None:
        scene, result = self._document.scene, self._document.current_result
        wants_band = scene.display.confidence_band or (scene.display.prediction_band and _regresses(scene))
        reason = why_no_band(result) if wants_band and result is not None and result.fit is not None else ""
        text = " ".join(filter(None, [reason, _what_is_left_out(scene)]))
        if text != self.note.text() or not text:
            self.note.set_text(text)
            self._fit_menu()


def _fit_menu(menu: QMenu, action: QWidgetAction) -> None:
    """Make the menu measure its widget again, which it does only when an action changes."""
    if layout := action.defaultWidget().layout():
        layout.activate()
    QCoreApplication.sendEvent(menu, QActionEvent(QEvent.Type.ActionChanged.value, action))


def _what_is_left_out(scene: Scene) -> str:
    count, display = len(scene.data), scene.display
    if count > MAX_DECORATED:
        density = f" Over {MAX_MARKERS:,} in view are drawn as a density." if count > MAX_MARKERS else ""
        return f"Over {MAX_DECORATED:,} points have no rings, residuals or distances.{density}"
    if not scene.model.is_classifier:
        if count > MOST_RESIDUALS and (display.residuals or display.squares):
            return f"Residuals are drawn for up to {MOST_RESIDUALS} points."
        if scene.held_columns and not scene.is_adjusted and (display.residuals or display.squares):
            return "With a feature held, residuals are drawn only for adjusted points."
    elif display.distances or display.weight_vector:
        if scene.settings.degree > 1 or scene.scores_each_class:
            return "Distances and w need one straight boundary: degree 1 and one positive class."
        if not shows_every_term(scene):
            return "Distances and w need an axis for every term of the model."
        if display.distances and count > MAX_LABELLED:
            return f"Distances are written out for up to {MAX_LABELLED} points."
    return ""
