"""The rows of a scene that take part in its fit."""

from dataclasses import dataclass, replace

import numpy as np

from linviz.analysis.feature_map import FeatureMap
from linviz.arrays import Array, Ints, Mask, positions_in
from linviz.scene.partition import RowState
from linviz.scene.positions import positions
from linviz.scene.row_weights import model_refusal
from linviz.scene.scene import Scene
from linviz.solver import Problem, Settings, SolverError
from linviz.wording import quoted


@dataclass(frozen=True, eq=False)
class RowsInUse:
    """The rows in use, and why each other row is not. Per-point arrays of a Result follow their order.

    A point is a row, or under counts or trials a group of a row's identical cases (see `Cases`). Whatever
    counts points must then count `used.counts`.

    `train` has only the classes of the training rows. In `used`, those of the test set alone come after them.
    """

    used: Problem
    train: Problem  # `used` without the test set
    in_table: Ints  # each point's row in the scene's table; it never falls
    held_out: Mask | None
    class_codes: Ints  # for each class of `train`, its position in Scene.classes
    states: Array  # one RowState for each row of the table
    unused: dict[RowState, int]  # how many rows each reason keeps out of use
    feature_map: FeatureMap  # from the table's columns to X
    refusal: str = ""  # why no model of this kind may be fitted to them

    def __len__(self) -> int:
        return len(self.in_table)

    @property
    def n_rows(self) -> int:
        """How many of the table's rows are in use."""
        return len(self.states) - sum(self.unused.values())

    @property
    def n_held_out(self) -> int:
        """How many cases are in the test set."""
        return self.used.n_cases - self.train.n_cases

    @property
    def left_out(self) -> int:
        """How many rows have a gap in a column in use."""
        return self.unused.get(RowState.GAP, 0)

    @property
    def excluded(self) -> int:
        """How many rows are out of use for any other reason."""
        return sum(self.unused.values()) - self.left_out

    @property
    def in_training(self) -> Ints:
        """For each row of `train`, its position among the rows in use."""
        return np.arange(len(self)) if self.held_out is None else np.flatnonzero(~self.held_out)

    @property
    def alone_in_level(self) -> Mask:
        """For each row of `train`, whether it is the only case of its level of some category."""
        alone = np.zeros(len(self.train.y), dtype=bool)
        for levels, column in zip(self.feature_map.levels, self.train.X.T, strict=True):
            if levels:
                codes = column.astype(np.intp)
                alone |= np.bincount(codes, self.train.counts)[codes] == 1
        return alone

    def training_sum(self, values: Array) -> float:
        """Add up one value for each point over the training set, each times its row weight."""
        values, weights = values[self.in_training], self.train.row_weights
        return float(values.sum() if weights is None else values @ weights)

    def find(self, table_rows: Ints) -> Ints:
        """Positions among the rows in use of those of `table_rows` that are in use."""
        if self.used.counts is not None:
            return np.flatnonzero(np.isin(self.in_table, table_rows))
        return positions_in(self.in_table, table_rows)

    def to_table_rows(self, values: Array, fill: float) -> Array:
        """One value for each row of the table, with `fill` for those not in use.

        A row that is several points takes the value of the one with the most cases.
        """
        rows = self.in_table
        if len(rows) > self.n_rows:
            assert self.used.counts is not None
            order = np.lexsort((self.used.counts, rows))
            largest = order[np.diff(rows, append=-1) != 0]
            rows, values = rows[largest], values[largest]
        if not self.unused:
            return values
        spread = np.full((len(self.states), *values.shape[1:]), fill, dtype=values.dtype)
        spread[rows] = values
        return spread

    def applicable_settings(self, settings: Settings) -> Settings:
        """A chosen positive class counts only while it has training points."""
        absent = settings.positive is not None and settings.positive not in self.train.classes
        return replace(settings, positive=None) if absent else settings


def rows_key(scene: Scene) -> object:
    """Return a key that is equal for two scenes if their rows in use are the same."""
    heights_matter = not scene.model.is_classifier and scene.axes.y is None
    positive = scene.settings.positive if heights_matter else None
    is_classifier, colours = scene.model.is_classifier, scene.class_column
    intercept = scene.specification.is_plain or scene.has_intercept  # it decides how a category is coded
    unsuited = _model_refusal(scene)
    return scene.data, scene.specification, is_classifier, colours, intercept, scene.split, positive, unsuited


def rows_in_use(scene: Scene) -> RowsInUse:
    """Build X and y from the scene's rows in use, and split off the training rows."""
    partition = scene.partition
    index, held_out = partition.index, partition.held_out
    feature_map, refusal = FeatureMap.of(scene), _model_refusal(scene) or partition.refusal or _refusal(scene)
    X, terms = feature_map.transform(scene.data, index), None
    try:
        terms = feature_map.solver_terms
    except SolverError as error:
        refusal = str(error)
    y: Array
    if scene.model.is_classifier:
        outcomes = partition.cases.outcomes
        y, order = _training_classes_first(scene, scene.codes[index] if outcomes is None else outcomes)
    else:
        y, order = positions(scene)[1][index], []
    counts, weights = partition.cases.counts, scene.specification.row_weights
    is_precision = weights is not None and weights.kind == "weights"
    used = train = Problem(
        X,
        y,
        tuple(scene.classes[code] for code in order),
        terms=terms,
        counts=None if counts is None else counts.astype(np.float64),
        sample_weight=scene.data[weights.column].numbers[index] if weights and is_precision else None,
    )
    class_codes = np.array(scene.training_codes if order else [], dtype=np.intp)
    if held_out is not None:
        train = replace(used.take(~held_out), classes=used.classes[: len(class_codes)])
    return RowsInUse(
        used,
        train,
        partition.in_table,
        held_out,
        class_codes,
        partition.states,
        partition.unused,
        feature_map,
        refusal,
    )


def _training_classes_first(scene: Scene, codes: Ints) -> tuple[Ints, list[int]]:
    """The codes renumbered, and each new number's position in Scene.classes."""
    order = list(scene.training_codes)
    if len(order) == len(scene.classes):
        return codes, order
    order += [code for code in np.flatnonzero(np.bincount(codes)).tolist() if code not in order]
    renumbered = np.zeros(len(scene.classes), dtype=np.intp)
    renumbered[order] = np.arange(len(order))
    return renumbered[codes], order


def _model_refusal(scene: Scene) -> str:
    weights = scene.specification.row_weights
    return "" if weights is None else model_refusal(scene.model, weights.kind, weights.column)


def _refusal(scene: Scene) -> str:
    """Return why the scene's outcome cannot be fitted, if it cannot.

    In a regression two classes can stand for 0 and 1, but any numbers for three would be made up.
    """
    if scene.target is None and len(scene.data):
        return "Nothing is predicted yet. Pick a column under Predict."
    if scene.model.is_classifier or scene.axes.y is not None or scene.regresses_class_numbers:
        return ""
    classes = scene.training_classes
    if len(classes) <= 2 or scene.settings.positive in classes:
        return ""
    return (
        f"Regression predicts a number, and {quoted(scene.target or '')} holds {len(classes)} classes. "
        "Pick a numeric column to predict, or a classifier such as logistic regression."
    )
