"""The controls of the Export figure dialog."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QCheckBox, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from linviz.gui.inputs import ComboBox, SpinBox
from linviz.gui.widgets import MUTED, Label, with_accessible_text, without_margins
from linviz.plots.figure_options import MAX_TITLE, SIDES, SIZES, TEXT_SIZES, FigureOptions
from linviz.scene.display import MAX_AXIS_LABEL, AxisLabels
from linviz.scene.scene import Scene
from linviz.wording import quoted

_SIZE_TITLES = {"page": "Page", "slide": "Slide, 16:9", "column": "Journal column", "": "Custom"}
_SWITCHES = {
    "line": ("Fitted line", "Without it, the figure shows nothing that would give the fit away."),
    "equation": ("Equation", "Write the fit's equation above the plot."),
    "metrics": ("R²", "Write how well the model fits above the plot."),
    "legend": ("Legend", "Name the classes and lines, beside the plot or above it."),
    "grid": ("Grid", "Draw a faint line at each tick."),
    "greyscale": ("Black and white", "For print: hatching, greys and dashes take the place of colours."),
}
_FIRST_LABEL_ROW = 4


class FigureForm(QWidget):
    """Edits a figure's options, and the labels of its axes."""

    changed = Signal()

    def __init__(self, options: FigureOptions, scene: Scene) -> None:
        super().__init__()
        self._display, self._axis_names = scene.display, tuple[str, ...]()
        self.preset = with_accessible_text(
            ComboBox(_SIZE_TITLES.items()), "Size", "Where the figure will go."
        )
        self.sides = [
            with_accessible_text(SpinBox(*SIDES, 0.5, 4), name, "In inches.") for name in ("Width", "Height")
        ]
        self.text_size = with_accessible_text(SpinBox(*TEXT_SIZES, 1.0, 3), "Text size", "In points.")
        self.title = with_accessible_text(QLineEdit(options.title), "Title", "It stands above the plot.")
        self.title.setMaxLength(MAX_TITLE)
        self.labels: list[QLineEdit] = []  # one for each axis
        switches = _SWITCHES | (
            {"metrics": ("Accuracy", _SWITCHES["metrics"][1])} if scene.model.is_classifier else {}
        )
        self.switches = {
            name: with_accessible_text(QCheckBox(text), text, tip) for name, (text, tip) in switches.items()
        }
        self._text_size = options.text_size
        self._lay_out()
        for box, side in zip(self.sides, options.size, strict=True):
            box.set_value(side)
            box.valueChanged.connect(self._on_change)
        for name, switch in self.switches.items():
            switch.setChecked(getattr(options, name))
            switch.toggled.connect(self._on_change)
        self.title.textChanged.connect(self.changed)
        self.preset.currentIndexChanged.connect(self._on_preset)
        self.text_size.valueChanged.connect(self._on_text_size)
        self._on_change()

    def _lay_out(self) -> None:
        self._form = form = without_margins(QFormLayout(self), 7)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        sides, text = QHBoxLayout(), QHBoxLayout()
        for widget in (
            self.sides[0],
            Label("×", MUTED, wrap=False),
            self.sides[1],
            Label("in", MUTED, wrap=False),
        ):
            sides.addWidget(widget)
        text.addWidget(self.text_size)
        text.addWidget(Label("pt", MUTED, wrap=False), 1)
        form.addRow("Size", self.preset)
        form.addRow("", sides)
        form.addRow("Text", text)
        form.addRow("Title", self.title)
        for place, switch in enumerate(self.switches.values()):
            form.addRow("" if place else "Show", switch)

    @property
    def options(self) -> FigureOptions:
        return FigureOptions(
            size=(self.sides[0].value(), self.sides[1].value()),
            text_size=self._text_size,
            title=self.title.text(),
            **{name: switch.isChecked() for name, switch in self.switches.items()},
        )

    @property
    def axis_labels(self) -> AxisLabels:
        """The scene's labels, with those that are typed here."""
        typed = {name: edit.text() for name, edit in zip(self._axis_names, self.labels, strict=False)}
        return self._display.relabelled(typed)

    def show_axes(self, names: Sequence[str]) -> None:
        """Offer a label for each axis of the figure on show."""
        self._display, old = replace(self._display, axis_labels=self.axis_labels), self._axis_names
        self._axis_names = tuple(names)
        while len(self.labels) < len(names):
            self._add_label()
        for place, edit in enumerate(self.labels):
            self._form.setRowVisible(edit, place < len(names))
            if place < len(names) and names[place] not in old[place : place + 1]:
                tip = f"A label in place of {quoted(names[place])}. It is saved with the project."
                with_accessible_text(edit, "Axis label", tip).setPlaceholderText(names[place])
                edit.setText(dict(self._display.axis_labels).get(names[place], ""))

    def _add_label(self) -> None:
        edit = QLineEdit(maxLength=MAX_AXIS_LABEL)
        edit.textChanged.connect(self.changed)
        self._form.insertRow(_FIRST_LABEL_ROW + len(self.labels), "" if self.labels else "Axes", edit)
        self.setTabOrder((self.title, *self.labels)[-1], edit)
        self.labels.append(edit)

    @Slot()
    def _on_preset(self) -> None:
        if name := self.preset.currentData():
            self._text_size = None
            for box, side in zip(self.sides, SIZES[name], strict=True):
                box.set_value(side)
            self._on_change()
        else:
            self.sides[0].setFocus()
            self.sides[0].selectAll()

    @Slot()
    def _on_text_size(self) -> None:
        self._text_size = self.text_size.value()
        self._on_change()

    @Slot()
    def _on_change(self) -> None:
        options = self.options
        self.preset.set_value(next((name for name, size in SIZES.items() if size == options.size), ""))
        self.text_size.set_value(options.points)
        self.switches["line"].setEnabled(self._display.line)
        for name in ("equation", "metrics"):
            self.switches[name].setEnabled(options.line and self._display.line)
        self.changed.emit()
