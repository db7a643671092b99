"""The training rows as a program holds them: the columns that the fit reads, under the user's names."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal, TextIO

import numpy as np

from linviz.analysis.programs.syntax import csv_lines
from linviz.analysis.result import Result
from linviz.arrays import Floats, batch_slices
from linviz.data.dates import format_dates, resolution_of
from linviz.scene.specification import Variable

_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True, eq=False)
class TableColumn:
    """One column as numbers: a date is days since 1970-01-01, and a level is its position in `levels`."""

    name: str
    values: Floats
    kind: Literal["number", "category", "date", "datetime"] = "number"
    levels: tuple[str, ...] = ()
    reference: int = 0

    @property
    def level_order(self) -> list[int]:
        """The positions of the levels with the reference first, where R and statsmodels expect it."""
        return sorted(range(len(self.levels)), key=lambda position: position != self.reference)

    @property
    def ordered_levels(self) -> list[str]:
        return [self.levels[position] for position in self.level_order]

    @property
    def texts(self) -> list[str]:
        """Each row's level or date as text."""
        if self.kind == "category":
            return [self.levels[position] for position in self.values.astype(int).tolist()]
        return format_dates(self.values, resolution_of(self.values))


@dataclass(frozen=True, eq=False)
class TrainingTable:
    """The features, the outcome and the row weights of the training rows, before any transform."""

    features: tuple[TableColumn, ...]
    outcome: TableColumn
    weights: TableColumn | None
    sources: dict[Variable, TableColumn]  # the column that each of the fit's variables is made from
    has_successes: bool = False  # whether the outcome counts successes, and the weights are the trials

    @staticmethod
    def of(result: Result, binomial: bool) -> TrainingTable:
        """Collect the training rows of a fit.

        Successes out of trials stay so if `binomial`. Otherwise successes and failures have a row each.
        """
        specification, train = result.scene.specification, result.rows.train
        feature_map, outcome = result.rows.feature_map, specification.outcome
        assert outcome is not None
        rows = result.rows.in_table[result.rows.in_training]

        def numbers(name: str) -> TableColumn:
            column = result.scene.data[name]
            values = column.numbers[rows]
            if column.kind != "date":
                return TableColumn(name, values)
            return TableColumn(name, values, "datetime" if (values % 1).any() else "date")

        features, sources = {}, {}
        for index, variable in enumerate(feature_map.variables):
            key = replace(variable, transform=None)
            if variable.categorical:
                levels, reference = feature_map.levels[index], feature_map.reference(index)
                features[key] = TableColumn(variable.column, train.X[:, index], "category", levels, reference)
            elif key not in features:
                features[key] = numbers(variable.column)
            sources[variable] = features[key]
        y = train.y if outcome.transform is None else numbers(outcome.column).values
        target = TableColumn(outcome.column, y, "category" if train.classes else "number", train.classes)
        weights = None
        if specification.row_weights is not None and train.row_weights is not None:
            weights = TableColumn(specification.row_weights.column, train.row_weights)
        if not (binomial and specification.trials and weights):
            return TrainingTable(tuple(features.values()), target, weights, sources)

        _, first, row = np.unique(rows, return_index=True, return_inverse=True)
        once = {column: replace(column, values=column.values[first]) for column in features.values()}
        return TrainingTable(
            tuple(once.values()),
            TableColumn(outcome.column, np.bincount(row, weights.values * y).astype(np.float64)),
            replace(weights, values=np.bincount(row, weights.values).astype(np.float64)),
            {variable: once[column] for variable, column in sources.items()},
            has_successes=True,
        )

    def __len__(self) -> int:
        return len(self.outcome.values)

    @property
    def columns(self) -> list[TableColumn]:
        return [*self.features, self.outcome, *([self.weights] if self.weights else [])]

    def matrix(self, first_class: int = 0) -> Floats:
        """All the columns side by side, with the outcome's classes counted from `first_class`."""
        matrix = np.column_stack([column.values for column in self.columns])
        if self.outcome.levels:
            matrix[:, len(self.features)] += first_class
        return matrix

    def write(self, file: TextIO) -> None:
        """Write the data file that a program reads.

        It holds numbers under our own header, so that no text of the user's reaches a spreadsheet.
        """
        header = [*(f"x{i + 1}" for i in range(len(self.features))), "y", "weight"]
        file.write(",".join(header[: len(self.columns)]) + "\n")
        matrix = self.matrix()
        for rows in batch_slices(len(matrix), _ROWS_AT_ONCE):
            file.write(csv_lines(matrix[rows]))
