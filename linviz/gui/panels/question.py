"""The top of the left panel, which reads as a sentence: predict this, from these."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QComboBox

from linviz.analysis.feature_map import term_name, variable_name
from linviz.data.column_selection import looks_like_classes
from linviz.gui.dialogs.messages import show_dialog
from linviz.gui.document import Document
from linviz.gui.expression_edit import ExpressionEdit
from linviz.gui.inputs import ComboBox
from linviz.gui.links import Links
from linviz.gui.panels.terms import TermList
from linviz.gui.sections import Section, caption
from linviz.gui.widgets import WARNING, Label, row, with_accessible_text
from linviz.scene.formula import format_formula
from linviz.scene.question_edits import passing_rows, with_outcome, with_specification, with_typed_formula
from linviz.scene.scene import Scene
from linviz.scene.specification import Variable
from linviz.scene.transforms import TRANSFORMS
from linviz.wording import shorten

_FORMULA_TIP = (
    "The same question as text: the outcome, ~, then the features with + between them. "
    "a * b adds an interaction, C(a) makes a category, and log(a), sqrt(a) and I(a^2) transform. "
    "Enter applies it, and Esc takes it back."
)
_SCALE_TIP = "Predict the outcome as classes, or as a number that may be transformed."


def _outcomes(scene: Scene) -> list[tuple[object, str]]:
    none: list[tuple[object, str]] = [(None, "Pick a column")] if scene.target is None else []
    return [*none, *((name, shorten(name, 40)) for name in scene.data.names)]


def _scale(scene: Scene) -> str:
    outcome = scene.specification.outcome
    return "classes" if scene.model.is_classifier else (outcome and outcome.transform) or "number"


def _scales(scene: Scene) -> list[tuple[object, str]]:
    if scene.target is None or not scene.data[scene.target].is_numeric:
        return []
    may_classify = looks_like_classes(passing_rows(scene.data, scene.specification, scene.target))
    scales = ["classes"] if may_classify or _scale(scene) == "classes" else []
    transforms = ((name, transform.pattern.format("y")) for name, transform in TRANSFORMS.items())
    return [*((name, name) for name in (*scales, "number")), *transforms]


def _with_scale(scene: Scene, scale: str) -> Scene:
    assert scene.target is not None
    outcome = Variable(scene.target, next((name for name in TRANSFORMS if name == scale), None))
    scene = with_outcome(scene, outcome.column, classifies=scale == "classes")
    return with_specification(scene, replace(scene.specification, outcome=outcome))


def _formula(scene: Scene) -> str:
    specification = scene.specification
    return format_formula(specification.outcome, specification.terms, scene.has_intercept, scene.data).strip()


def _question(scene: Scene) -> object:
    """Whatever changes what the section shows. Moving a point leaves it as it was."""
    return scene.specification, scene.settings, scene.display.axes, scene.data.names, scene.partition


class QuestionSection(Section):
    """The outcome, the terms and the formula. Folded, it is one row that names them."""

    def __init__(self, document: Document) -> None:
        super().__init__("Predict", "What is predicted, and from what.", folded=True)
        self._document = document
        tip = "The column to predict. Classes make it classification, and numbers regression."
        self._outcome = with_accessible_text(ComboBox(), "Outcome", tip)
        self._outcome.currentIndexChanged.connect(self._change_outcome)
        self._scale = with_accessible_text(ComboBox(), "Outcome as", _SCALE_TIP)
        self._scale.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._scale.currentIndexChanged.connect(self._change_scale)
        self._advice = Label("Pick the column that you want to predict.", WARNING)
        self.terms = TermList(document)
        self.formula = ExpressionEdit(document, "Formula", _FORMULA_TIP, _formula, with_typed_formula)
        self._links = Links()
        for name, text, tip, slot in (
            ("add", "+ Add", "Add one or many columns as features.", self._add_features),
            ("interaction", "Interaction", "Add a product of features.", self._add_interaction),
        ):
            self._links.add(name, text, tip, slot)
        self._links.add(
            "formula", "Formula", "Type the question in the box below.", self.formula.box.setFocus
        )
        self._links["formula"].setAccessibleName("Edit the formula")
        self._links["add"].setAccessibleName("Add features")
        self.add(row(self._outcome, self._scale))
        for widget in (self._advice, caption("from"), self.terms):
            self.add(widget)
        self._links.setContentsMargins(0, 3, 0, 3)
        self.add(self._links)
        self.add(self.formula)
        self._shown: object = None
        self._refresh()
        document.committed.connect(self._refresh)  # no gesture changes the question
        document.refused.connect(self._show_outcome)

    def _add_features(self) -> None:
        from linviz.gui.dialogs.features import FeaturesDialog

        show_dialog(FeaturesDialog(self.window(), self._document))

    def _add_interaction(self) -> None:
        from linviz.gui.dialogs.features import InteractionDialog

        show_dialog(InteractionDialog(self.window(), self._document))

    @Slot()
    def _refresh(self) -> None:
        scene = self._document.scene
        if (question := _question(scene)) == self._shown:
            return
        self._shown, specification = question, scene.specification
        terms = ", ".join(map(term_name, specification.terms[:10]))
        outcome = specification.outcome
        self.show_state(f"{variable_name(outcome)} from {terms}" if outcome else "pick a column")
        self._advice.setVisible(outcome is None)
        offered = {
            "add": len(specification.model_columns) < len(scene.data.columns),
            "interaction": len(specification.variables) > 1,
            "formula": True,
        }
        self._links.show_only([name for name, applies in offered.items() if applies])
        self._show_outcome()
        self.terms.refresh()
        self.formula.follow_scene()

    @Slot()
    def _show_outcome(self) -> None:
        scene = self._document.scene
        self._outcome.set_items(_outcomes(scene), scene.target)
        self._scale.set_items(_scales(scene), _scale(scene))
        self._scale.setVisible(self._scale.count() > 0)

    @Slot()
    def _change_outcome(self) -> None:
        self._document.edit("Change the outcome", partial(with_outcome, name=self._outcome.currentData()))

    @Slot()
    def _change_scale(self) -> None:
        self._document.edit("Change the outcome", lambda scene: _with_scale(scene, self._scale.currentData()))
