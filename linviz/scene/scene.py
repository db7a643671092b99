"""The one value that undo restores, a file stores and every picture is drawn from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from linviz.arrays import Ints
from linviz.data.dataset import NO_LABEL, Dataset
from linviz.data.generators import Recipe
from linviz.scene.display import COLOURS, SHAPES, Display, Look
from linviz.solver import MODELS, Model, Settings, class_number


@dataclass(frozen=True)
class Roles:
    """The columns in use. `label` is a text column; the others are numeric."""

    x: str
    y: str | None = None
    label: str | None = None
    extra: tuple[str, ...] = ()

    @property
    def numeric(self) -> tuple[str, ...]:
        return (self.x, *(() if self.y is None else (self.y,)), *self.extra)


@dataclass(frozen=True)
class Split:
    """The seeded share of the rows that is held out as a test set."""

    share: float = 0.0
    seed: int = 0


@dataclass(frozen=True)
class Line:
    """Weights placed by hand, in the user's units. They stand in for the fit."""

    weights: tuple[float, ...]
    intercept: float
    reveal: bool = False  # draw the best fit beside it


@dataclass(frozen=True)
class Pin:
    """A boundary or curve kept for comparison: a polynomial in u = (x − centre) / scale."""

    title: str
    centres: tuple[float, ...]
    scales: tuple[float, ...]
    powers: tuple[tuple[int, ...], ...]
    weights: tuple[tuple[float, ...], ...]  # one row for each score, the intercept last
    outcomes: tuple[str, ...] = ()  # what it calls points, the positive last; none for a regression curve
    cut: float = 0.0

    @property
    def regression(self) -> bool:
        return not self.outcomes


@dataclass(frozen=True)
class Scene:
    data: Dataset
    roles: Roles
    settings: Settings = field(default_factory=Settings)
    threshold: float | None = None  # None: the model's default
    split: Split = Split()
    compare: tuple[str, ...] = ()  # keys of RIVALS
    my_line: Line | None = None
    pins: tuple[Pin, ...] = ()
    looks: tuple[Look, ...] = ()  # those that differ from what a class's position would give it
    display: Display = field(default_factory=Display)
    locked: bool = False
    recipe: Recipe | None = None  # the generator that made the data
    notes: tuple[str, ...] = ()  # where the data is from, and what reading it left out

    @property
    def model(self) -> Model:
        return MODELS[self.settings.model]

    @property
    def features(self) -> tuple[str, ...]:
        return self.roles.numeric if self.model.classifies else (self.roles.x, *self.roles.extra)

    @property
    def target(self) -> str | None:
        return self.roles.label if self.model.classifies else self.roles.y or self.roles.label

    @property
    def fits_plane(self) -> bool:
        """Whether the plane has an axis for every feature."""
        return not self.roles.extra

    @property
    def classes(self) -> tuple[str, ...]:
        return () if self.roles.label is None else self.data[self.roles.label].labels or ()

    @property
    def regresses_class_numbers(self) -> bool:
        """Whether a regression has no y but a class column of numbers, other than just 0 and 1."""
        numbers = set() if self.model.classifies or self.roles.y else set(map(class_number, self.classes))
        return None not in numbers and not numbers <= {0, 1}

    @property
    def scores_each_class(self) -> bool:
        """Whether the line on show has a score for each class, and so no threshold."""
        return self.model.classifies and self.my_line is None and bool(self.classes) and self._levels is None

    @property
    def codes(self) -> Ints:
        """Each row's position in `classes`."""
        if self.roles.label is None:
            return np.full(len(self.data), NO_LABEL, dtype=np.int32)
        return self.data[self.roles.label].values

    @property
    def class_counts(self) -> Ints:
        return np.zeros(0, dtype=int) if self.roles.label is None else self.data[self.roles.label].counts

    @cached_property
    def class_looks(self) -> tuple[Look, ...]:
        chosen = {look.name: look for look in self.looks if look.name in self.classes}
        shapes = {look.shape for look in chosen.values()}
        free = (pair for pair in zip(COLOURS, SHAPES, strict=True) if pair[1] not in shapes)
        return tuple(chosen.get(name) or Look(name, *next(free)) for name in self.classes)

    def showing(self, **display: Any) -> Scene:
        return replace(self, display=replace(self.display, **display))

    def solving(self, **settings: Any) -> Scene:
        """Other settings. A threshold and a starting point that lose their meaning are dropped."""
        old, new = self.settings, replace(self.settings, **settings)
        same_scale = (old.model, old.targets, old.positive) == (new.model, new.targets, new.positive)
        if not (same_scale and old.degree == new.degree):
            new = replace(new, start=settings.get("start"))
        if same_scale:
            return replace(self, settings=new)
        scene, line = replace(self, settings=new, threshold=None), self.my_line
        if line is None or scene.model.classifies != self.model.classifies:
            return replace(scene, my_line=None)
        # The threshold is reset, and a line that was placed by hand must stay where it was put.
        return replace(scene, my_line=replace(line, intercept=line.intercept + scene._cut - self._cut))

    @property
    def _cut(self) -> float:
        """The threshold as a score."""
        default = sum(self._levels or (0.0, 1.0)) / 2
        return self.model.score_at(default if self.threshold is None else self.threshold)

    def following(self, last: Scene) -> Scene:
        """This scene as the one after `last`, without a threshold or limits that were on another scale."""
        scene = self
        if self.threshold is not None and self.threshold == last.threshold and self._levels != last._levels:
            scene = replace(scene, threshold=None)
        if self.regresses_class_numbers != last.regresses_class_numbers:
            scene = scene.showing(limits=None)
        return scene

    @property
    def _levels(self) -> tuple[float, float] | None:
        """Least squares may take its targets from the names of the classes that have points."""
        present = tuple(name for name, count in zip(self.classes, self.class_counts, strict=True) if count)
        return self.model.coding(present if len(present) > 1 else self.classes, self.settings).levels
