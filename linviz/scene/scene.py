"""The one value that undo restores, a file stores and every picture is drawn from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from linviz.arrays import Floats, Ints
from linviz.data.dataset import NO_LABEL, Column, Dataset
from linviz.data.generators import GeneratorSettings
from linviz.scene.axes import Axes, feature_axes
from linviz.scene.display import COLOURS, SHAPES, ClassStyle, Display, HeldValue
from linviz.scene.held import held_values
from linviz.scene.model_switch import as_classification, as_regression
from linviz.scene.partition import Partition, partition
from linviz.scene.row_weights import TRIAL_CLASSES
from linviz.scene.specification import Specification, Variable
from linviz.solver import MAX_CLASSES, MODELS, Model, Settings, class_number

_NOT_IN_USE = "#8a9099", "o"  # the colour and shape of a class that a filter leaves out


@dataclass(frozen=True)
class Split:
    """The seeded share of the rows that is held out as a test set."""

    share: float = 0.0
    seed: int = 0


@dataclass(frozen=True)
class ManualLine:
    """Weights placed by hand, in the user's units. They stand in for the fit."""

    weights: tuple[float, ...]
    intercept: float
    reveal: bool = False  # draw the best fit beside it


@dataclass(frozen=True)
class PinnedLine:
    """A boundary or curve kept for comparison: a polynomial in u = (x − centre) / scale."""

    title: str
    centres: tuple[float, ...]
    scales: tuple[float, ...]
    powers: tuple[tuple[int, ...], ...]
    weights: tuple[tuple[float, ...], ...]  # one row for each score, the intercept last
    output_classes: tuple[str, ...] = ()  # the positive one last; none for a regression curve
    cutoff: float = 0.0
    variables: tuple[Variable, ...] = ()  # what each x is; none: the plane's axes
    levels: tuple[tuple[str, ...], ...] = ()  # of each; a category's power k is the indicator of level k − 1

    @property
    def regression(self) -> bool:
        return not self.output_classes


@dataclass(frozen=True)
class Scene:
    """A table, the model to fit to it, and how both are shown. It is frozen: an edit makes a new one."""

    data: Dataset
    specification: Specification
    settings: Settings = field(default_factory=Settings)
    threshold: float | None = None  # None: the model's default
    split: Split = Split()
    compare: tuple[str, ...] = ()  # keys of COMPARISON_MODELS
    my_line: ManualLine | None = None
    pins: tuple[PinnedLine, ...] = ()
    custom_styles: tuple[ClassStyle, ...] = ()  # those that differ from what a class's position would give it
    display: Display = field(default_factory=Display)
    locked: bool = False
    generator_settings: GeneratorSettings | None = None  # the generator that made the data
    notes: tuple[str, ...] = ()  # where the data is from, and what reading it left out

    @property
    def model(self) -> Model:
        return MODELS[self.settings.model]

    @property
    def has_intercept(self) -> bool:
        return self.settings.intercept or "intercept" not in self.model.options

    @property
    def features(self) -> tuple[str, ...]:
        """The columns that the model's terms read."""
        return self.specification.features

    @property
    def target(self) -> str | None:
        """The column that is predicted."""
        outcome = self.specification.outcome
        return None if outcome is None else outcome.column

    @property
    def columns_in_use(self) -> tuple[Column, ...]:
        """The features, the target, and then any other column that decides the fit."""
        return tuple(self.data[name] for name in self.specification.columns)

    @cached_property
    def partition(self) -> Partition:
        """Which rows are in use, and which of those are held out."""
        label = None if self.class_column is None else self.data[self.class_column]
        return partition(self.data, self.specification, label, self.split)

    @property
    def _predicts_labels(self) -> bool:
        """Whether the outcome is a column of classes, which a regression too can be fitted to."""
        return self.target is not None and self.data[self.target].labels is not None

    @cached_property
    def axes(self) -> Axes:
        """What the plane draws along its axes."""
        if self.model.is_classifier:
            x, *others = feature_axes(self.specification, self.display.axes, most=2)
            return Axes(x, others[0] if others else None)
        (x,) = feature_axes(self.specification, self.display.axes, most=1)
        return Axes(x, None if self._predicts_labels else self.specification.outcome)

    @property
    def feature_axes(self) -> tuple[Variable, ...]:
        """Those of the plane's axes that are features."""
        x, y = self.axes.x, self.axes.y
        return (x, y) if y is not None and self.model.is_classifier else (x,)

    @cached_property
    def group_column(self) -> str | None:
        """The category that gets a curve for each of its levels."""
        names = self._few_level_categories
        if self.model.is_classifier:
            return names[0] if names and self.axes.y is None and not self.scores_each_class else None
        if self._predicts_labels:
            return names[0] if names else None
        return self.class_column if self.class_column in names else None

    @cached_property
    def _few_level_categories(self) -> list[str]:
        """The categories off the axes that are small enough to have a colour for each level."""
        names = (v.column for v in self.specification.variables if v.categorical and v != self.axes.x)
        return [name for name in names if len(self.data[name].labels or ()) <= MAX_CLASSES]

    @cached_property
    def held_columns(self) -> tuple[str, ...]:
        """The features that the plane holds at one value."""
        drawn = (*self.axes.columns, self.group_column)
        return tuple(name for name in self.features if name not in drawn)

    @cached_property
    def held_values(self) -> dict[str, HeldValue]:
        """For every feature, its value wherever it is not drawn along an axis."""
        return held_values(self.data, self.specification, self.partition, dict(self.display.held))

    def with_held(self, column: str, value: HeldValue | None) -> Scene:
        """Hold a feature at a value, or with None at its mean or commonest level."""
        others = tuple(pair for pair in self.display.held if pair[0] != column)
        return self.with_display(held=others if value is None else (*others, (column, value)))

    @property
    def can_adjust(self) -> bool:
        """Whether this is a regression on numbers with features that are held."""
        return not self.model.is_classifier and self.axes.y is not None and bool(self.held_columns)

    @property
    def is_adjusted(self) -> bool:
        """Whether the points are drawn as partial residuals, as if each had the held values."""
        return self.display.adjusted and self.can_adjust

    @cached_property
    def class_column(self) -> str | None:
        """The column that gives each point its class. In a regression on numbers it only colours them."""
        if self.specification.trials:
            return None  # a row has cases of both classes
        if self.model.is_classifier or self._predicts_labels:
            return self.target
        for name in (self.display.colour_by, *self._few_level_categories, self.axes.x.column):
            labels = None if name is None else self.data[name].labels
            if labels is not None and len(labels) <= MAX_CLASSES:
                return name
        return None

    @cached_property
    def excluded(self) -> Ints:
        """The rows that the table marks as excluded."""
        return np.flatnonzero(self.data.exclusions != 0)

    @property
    def classes(self) -> tuple[str, ...]:
        if self.specification.trials:
            return TRIAL_CLASSES
        return () if self.class_column is None else self.data[self.class_column].labels or ()

    @property
    def training_codes(self) -> list[int]:
        """Positions in `classes` of those with training rows, or of all until two have some."""
        if len(self.classes) > 2:
            present: list[int] = np.flatnonzero(self.partition.training_counts).tolist()
            if len(present) >= 2:
                return present
        return list(range(len(self.classes)))

    @property
    def training_classes(self) -> tuple[str, ...]:
        """The classes that a fit knows of."""
        return tuple(self.classes[code] for code in self.training_codes)

    @property
    def regresses_class_numbers(self) -> bool:
        """Whether a regression has no y but a class column of numbers, other than just 0 and 1."""
        if self.model.is_classifier or self.axes.y:
            return False
        numbers = set(map(class_number, self.training_classes))
        return None not in numbers and not numbers <= {0, 1}

    @property
    def scores_each_class(self) -> bool:
        """Whether the line on show has a score for each class, and so no threshold."""
        return (
            self.model.is_classifier and self.my_line is None and bool(self.classes) and self._levels is None
        )

    @property
    def codes(self) -> Ints:
        """Each row's position in `classes`. A row of trials has that of most of its cases."""
        if self.proportions is not None:
            return np.where(np.isnan(self.proportions), NO_LABEL, self.proportions >= 0.5).astype(np.int32)
        if self.class_column is None:
            return np.full(len(self.data), NO_LABEL, dtype=np.int32)
        return self.data[self.class_column].values

    @cached_property
    def proportions(self) -> Floats | None:
        """Under trials, each row's share of successes, which is NaN if it has no trials."""
        if self.specification.trials is None or self.target is None:
            return None
        successes, trials = self.data[self.target].numbers, self.data[self.specification.trials].numbers
        return successes / np.where(trials >= 1, trials, np.nan)

    @property
    def class_counts(self) -> Ints:
        """How many cases each class has, leaving aside excluded rows."""
        if self.specification.row_weights is not None and self.partition.class_cases is not None:
            return self.partition.class_cases
        if self.class_column is None:
            return np.zeros(len(self.classes), dtype=int)
        counts = self.data[self.class_column].counts
        if not len(self.excluded):
            return counts
        return counts - np.bincount(self.codes[self.excluded] + 1, minlength=len(counts) + 1)[1:]

    @property
    def offered_codes(self) -> list[int]:
        """The classes that a click can add: not one that only excluded rows have, such as "Total"."""
        if len(self.classes) > MAX_CLASSES:  # so a filter has picked some
            return self.partition.codes_in_use[:MAX_CLASSES] or [0]
        every = list(range(len(self.classes)))
        if self.class_column is None or not len(self.excluded):
            return every
        included, counts = self.class_counts, self.data[self.class_column].counts
        offered = [code for code in every if included[code] or not counts[code]]
        return offered if len(offered) >= 2 else every

    def class_after(self, code: int) -> int:
        """The next class on offer, or after the last the first."""
        offered = self.offered_codes or [0]
        return next((other for other in offered if other > code), offered[0])

    @cached_property
    def class_styles(self) -> tuple[ClassStyle, ...]:
        """Each class's colour and shape. Where there are not enough for all, they go to those in use."""
        names = self.classes
        if len(names) > MAX_CLASSES:
            names = tuple(names[code] for code in self.offered_codes)
        styles = {
            s.name: s for s in self.custom_styles if s.name in names and (s.colour, s.shape) != _NOT_IN_USE
        }
        shapes = {class_style.shape for class_style in styles.values()}
        free = (pair for pair in zip(COLOURS, SHAPES, strict=True) if pair[1] not in shapes)
        styles |= {name: ClassStyle(name, *next(free)) for name in names if name not in styles}
        return tuple(styles.get(name) or ClassStyle(name, *_NOT_IN_USE) for name in self.classes)

    def differs_only_in_data(self, other: Scene) -> bool:
        return replace(self, data=other.data) == other

    def with_display(self, **display: Any) -> Scene:
        return replace(self, display=replace(self.display, **display))

    def with_settings(self, **settings: Any) -> Scene:
        """Change the settings, dropping a threshold or a starting point that loses its meaning."""
        old, new = self.settings, replace(self.settings, **settings)
        same_scale = (old.model, old.targets, old.positive) == (new.model, new.targets, new.positive)
        if not (same_scale and old.degree == new.degree):
            new = replace(new, start=settings.get("start"))
        if same_scale:
            return replace(self, settings=new)
        if MODELS[new.model].is_classifier != self.model.is_classifier and not self.specification.trials:
            asked = as_regression(self) if self.model.is_classifier else as_classification(self)
            return replace(asked, settings=new, threshold=None, my_line=None)
        scene, line = replace(self, settings=new, threshold=None), self.my_line
        if line is None:
            return scene
        # The threshold is reset, and a line that was placed by hand must stay where it was put.
        return replace(scene, my_line=replace(line, intercept=line.intercept + scene.cutoff - self.cutoff))

    @property
    def cutoff(self) -> float:
        """The threshold as a score."""
        default = sum(self._levels or (0.0, 1.0)) / 2
        return self.model.score_at(default if self.threshold is None else self.threshold)

    def reconciled_with(self, last: Scene) -> Scene:
        """This scene as the one after `last`, without a threshold or limits that were on another scale."""
        scene = self
        if self.threshold is not None and self.threshold == last.threshold and self._levels != last._levels:
            scene = replace(scene, threshold=None)
        if self._extent_key != last._extent_key:
            scene = scene.with_display(limits=None)
        return scene

    @property
    def _extent_key(self) -> object:
        """Equal for two scenes with the same axes if their points cover much the same part of the plane."""
        terms, where = self.specification.terms, self.specification.where
        return self.regresses_class_numbers, self.is_adjusted and len(terms), where

    @property
    def _levels(self) -> tuple[float, float] | None:
        """Least squares may take its targets from the names of the classes."""
        return self.model.coding(self.training_classes, self.settings).levels
