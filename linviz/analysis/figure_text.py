"""The words around an exported figure: its equation and score, and what a reader must know of its data."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from linviz.analysis.feature_map import variable_name
from linviz.analysis.notes import hand_edits
from linviz.analysis.result import Result
from linviz.analysis.summary import Summary
from linviz.scene.partition import RowState
from linviz.wording import plural, shorten

_LONGEST_FILTER = 300  # characters


def equation_lines(summary: Summary) -> list[str]:
    """Return the equation of each score, and what its symbols stand for."""
    return [*summary.equation.splitlines(), *summary.key.splitlines()]


def metrics_line(summary: Summary) -> str:
    """Return R² or the accuracy, also on the test set if there is one."""
    if not summary.figures:
        return ""
    value, name = summary.figures[0]
    if not summary.test_figures:
        return f"{name} = {value}"
    return f"training {name} = {value}, test {name} = {summary.test_figures[0][0]}"


def footnotes(result: Result, named: Collection[str]) -> list[str]:
    """Return sentences on the filter, on edits by hand, and on the outcome unless its column is `named`."""
    specification, said = result.scene.specification, []
    outcome = specification.outcome
    if outcome is not None and outcome.column not in named:
        said.append(f"Outcome: {shorten(variable_name(outcome), 80)}.")
    if specification.where:
        said.append(f"Filter: {shorten(str(specification.where), _LONGEST_FILTER)}.")
    said += hand_edits(result.scene)
    if count := int(np.count_nonzero(result.rows.states == RowState.BY_USER.value)):
        said.append(plural(count, "Excluded by hand: {count} row.", "Excluded by hand: {count} rows."))
    return said
