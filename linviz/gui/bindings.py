"""Controls that show one value of the Scene and ask for another when the user changes them."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QSignalBlocker, Slot
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QWidget

from linviz.gui.document import Document
from linviz.gui.inputs import ComboBox, Slider, SpinBox
from linviz.gui.widgets import row, with_accessible_text
from linviz.scene.scene import Scene
from linviz.wording import quoted

T = TypeVar("T")
Getter = Callable[[Scene], T]
Setter = Callable[[Scene, T], Scene]
Field = tuple[Getter[Any], Setter[Any]]

_UNSEEN = object()
_NOTCHES_PER_DECADE = 20


def setting(name: str) -> Field:
    """Return the getter and setter of a field of the scene's Settings."""
    return (lambda s: getattr(s.settings, name)), (lambda s, value: s.with_settings(**{name: value}))


def shown(name: str) -> Field:
    """Return the getter and setter of a field of the scene's Display."""
    return (lambda s: getattr(s.display, name)), (lambda s, value: s.with_display(**{name: value}))


def _is_fit_shown(scene: Scene) -> bool:
    return scene.display.line and (scene.my_line is None or scene.my_line.reveal)


def _with_fit_shown(scene: Scene, is_shown: bool) -> Scene:
    mine = scene.my_line and replace(scene.my_line, reveal=is_shown)
    return replace(scene.with_display(line=is_shown), my_line=mine)


# Whether the model's line is on the plane. Beside the user's own line, it is the revealed best fit.
FIT_SHOWN: Field = _is_fit_shown, _with_fit_shown


def toggle_fit_shown(document: Document) -> None:
    """Hide the model's line, or show it."""
    scene = document.scene
    document.commit(_with_fit_shown(scene, not _is_fit_shown(scene)), "Hide or show the line")


def _undo_text(label: str) -> str:
    return f"Change “{label}”"


class Bindings(QObject):
    """Keeps controls and the document's scene in step, in both directions.

    A control is touched only when its own value changes. While points are being dragged, it is not even
    checked until the release, unless it `follows_rows`.
    """

    def __init__(self, owner: QObject, document: Document, follows_rows: bool = False) -> None:
        super().__init__(owner)
        self.document = document
        self._followers: list[list[Any]] = []
        (document.scene_changed if follows_rows else document.choices_changed).connect(self._update)
        document.refused.connect(self._restore)

    def follow(self, get_value: Getter[T], show: Callable[[T], object]) -> None:
        """Call `show` now, and again whenever `get_value` gives something else."""
        value = get_value(self.document.scene)
        self._followers.append([get_value, show, value])
        show(value)

    @Slot()
    def _update(self) -> None:
        scene = self.document.scene
        for follower in self._followers:
            get_value, show, seen = follower
            if (value := get_value(scene)) != seen:
                follower[2] = value
                show(value)

    @Slot()
    def _restore(self) -> None:
        for follower in self._followers:
            follower[2] = _UNSEEN
        self._update()

    def _set(self, label: str, field: Field, value: object, merge_id: Hashable = None) -> None:
        old = self.document.scene.target
        self.document.edit(_undo_text(label), lambda scene: field[1](scene, value), merge_id)
        new = self.document.scene.target
        if old is not None and new is not None and new != old:
            self.document.warned.emit(
                f"The outcome is now {quoted(new)}, not {quoted(old)}. Change it under Predict, or undo."
            )

    def check(self, name: str, tip: str, field: Field) -> QCheckBox:
        box = with_accessible_text(QCheckBox(name), name, tip)
        self.toggle(box, name, field)
        return box

    def toggle(self, button: QAbstractButton, name: str, field: Field) -> None:
        def show(checked: bool) -> None:
            with QSignalBlocker(button):
                button.setChecked(checked)

        self.follow(field[0], show)
        button.toggled.connect(lambda checked: self._set(name, field, checked))

    def choice(
        self, name: str, tip: str, field: Field, items: Getter[Iterable[tuple[object, str]]]
    ) -> ComboBox:
        box = with_accessible_text(ComboBox(), name, tip)
        self.follow(
            lambda scene: tuple(items(scene)), lambda new: box.set_items(new, field[0](self.document.scene))
        )
        self.follow(field[0], box.set_value)
        box.currentIndexChanged.connect(lambda: self._set(name, field, box.currentData()))
        return box

    def number(self, name: str, tip: str, field: Field, box: SpinBox) -> SpinBox:
        self.follow(field[0], box.set_value)
        box.valueChanged.connect(lambda: self._set(name, field, box.number, merge_id=id(box)))
        return with_accessible_text(box, name, tip)

    def slide(self, slider: Slider, name: str, change: Setter[int]) -> None:
        """Connect a slider to an edit of the scene. One drag of its handle is one undo step."""

        def moved(position: int) -> None:
            scene = change(self.document.scene, position)
            if slider.isSliderDown():
                self.document.preview(scene)
            else:
                self.document.commit(scene, name, merge_id=id(slider))

        slider.valueChanged.connect(moved)
        slider.sliderReleased.connect(lambda: self.document.commit(self.document.scene, name))

    def log_slider(
        self, name: str, tip: str, field: Field, get_decades: Getter[Sequence[int]], zero: bool = False
    ) -> QWidget:
        """Make a logarithmic slider beside a number box. With `zero`, the far left is exactly 0."""
        get_value, set_value = field
        low, high = get_decades(self.document.scene)
        slider = Slider(low * _NOTCHES_PER_DECADE - zero, high * _NOTCHES_PER_DECADE)
        with_accessible_text(slider, f"{name} slider", tip)

        def value_at(notch: int) -> float:
            is_zero = zero and notch == slider.minimum()
            return 0.0 if is_zero else float(f"{10 ** (notch / _NOTCHES_PER_DECADE):.2g}")

        def place(state: tuple[float, Sequence[int]]) -> None:
            value, (first, last) = state
            with QSignalBlocker(slider):
                slider.setRange(first * _NOTCHES_PER_DECADE - zero, last * _NOTCHES_PER_DECADE)
            slider.set_position(math.log10(value) * _NOTCHES_PER_DECADE if value else -math.inf)

        box = self.number(name, tip, field, SpinBox(0, 1e20) if zero else SpinBox(1e-12, 1e12))
        self.follow(lambda scene: (get_value(scene), get_decades(scene)), place)
        self.follow(get_value, lambda v: box.setSingleStep(10.0 ** math.floor(math.log10(v or 0.1) - 0.01)))
        self.slide(slider, _undo_text(name), lambda scene, notch: set_value(scene, value_at(notch)))
        return row(slider, box)
