"""What became of a table's rows and of the columns in use, in words."""

from dataclasses import dataclass

import numpy as np

from linviz.analysis.feature_map import variable_name
from linviz.analysis.result import Result
from linviz.data.dataset import Dataset, Origin
from linviz.scene.partition import RowState
from linviz.scene.scene import Scene
from linviz.solver import class_number
from linviz.wording import listed, plural, quoted, shorten

_MAX_NAMED = 5  # rows or columns in one note


@dataclass(frozen=True)
class Reason:
    """The words for a row that is excluded."""

    label: str  # in the table, an export and the status bar
    note: str


REASONS = {
    RowState.BY_USER: Reason("by hand", "Excluded by hand: {rows}."),
    RowState.TOTAL: Reason("total", "Excluded as a total of other rows: {rows}."),
    RowState.STATISTIC: Reason("statistic", "Excluded as a mean or another statistic of other rows: {rows}."),
    RowState.REMARK: Reason("remark", "Excluded as a closing remark: {rows}."),
    RowState.FILTERED: Reason("filter", "Excluded by the filter {where}: {count}."),
    RowState.OUT_OF_DOMAIN: Reason(
        "no value", "Excluded as outside the domain of {transforms}: {count} ({rows})."
    ),
    RowState.UNSEEN_LEVEL: Reason(
        "unscored", "Held out but not scored, as no training row has the same level: {count} ({rows})."
    ),
    RowState.ZERO_WEIGHT: Reason("weight 0", "Excluded for a 0 in {weights}: {count} ({rows})."),
}


@dataclass(frozen=True)
class RowCounts:
    """The count of the rows in short phrases. A phrase is empty if it has nothing to count."""

    used: str = ""
    left_out: str = ""
    excluded: str = ""


def row_counts(result: Result) -> RowCounts:
    """Count the rows that are used, left out for gaps and excluded, in phrases for the status bar."""
    rows, data = result.rows, result.scene.data
    if result.scene.target is None:
        count, left_out = len(data) - rows.excluded, ""
        parts = [plural(count, "{count} point with no class", "{count} points with no class")]
    else:
        parts = [plural(rows.n_rows, "{count} point", "{count} points")]
        if rows.used.counts is not None:
            parts.append(plural(rows.used.n_cases, "{count} case", "{count} cases"))
        first, *others = [shorten(name, 20) for name in _gaps(result)] or [""]
        columns = f"{first} and {len(others)} more" if len(others) > 1 else " and ".join([first, *others])
        left_out = f"{rows.left_out:,} left out: gaps in {columns}" if rows.left_out else ""
    if rows.held_out is not None:
        parts.append(f"{rows.n_held_out:,} held out")
    patterns = ("{:,} added by hand", "{:,} changed by hand", "{:,} deleted by hand")
    parts += [
        text.format(count) for text, count in zip(patterns, _count_hand_edits(data), strict=True) if count
    ]
    reasons = ", ".join(REASONS[state].label for state in rows.unused if state in REASONS)
    return RowCounts(" · ".join(parts), left_out, reasons and f"{rows.excluded:,} excluded: {reasons}")


def notes(result: Result) -> tuple[str, ...]:
    """Sentences on the data's source, on how the columns in use were read, and on the rows not in use."""
    scene, rows = result.scene, result.rows
    said = [*scene.notes, *(note for column in scene.columns_in_use for note in column.notes)]
    if gaps := _gaps(result):
        columns = _joined([f"{count:,} in {quoted(name)}" for name, count in gaps.items()], len(gaps))
        said.append(
            plural(
                rows.left_out,
                "Left out for gaps: {count} row ({columns}).",
                "Left out for gaps: {count} rows ({columns}).",
                columns=columns,
            )
        )
    for state, count in rows.unused.items():
        if state in REASONS:
            numbers = np.flatnonzero(rows.states == state.value)[:_MAX_NAMED] + 1
            named = _joined([str(number) for number in numbers], count)
            said.append(
                REASONS[state].note.format(
                    rows=plural(count, "row {numbers}", "rows {numbers}", numbers=named),
                    count=plural(count, "{count} row", "{count} rows"),
                    where=scene.specification.where,
                    weights=quoted(weights.column) if (weights := scene.specification.row_weights) else "",
                    transforms=", ".join(map(variable_name, scene.specification.transformed)),
                )
            )
    for variable, levels in zip(rows.feature_map.variables, rows.feature_map.levels, strict=True):
        if len(levels) == 1 and not rows.refusal:
            said.append(f"Every row in use has {quoted(levels[0])} in {quoted(variable.column)}.")
    said += hand_edits(scene)
    if unseen := unseen_classes(result):
        said.append(unseen)
    return tuple(dict.fromkeys(said))


def _count_hand_edits(data: Dataset) -> tuple[int, int, int]:
    """How many rows were added, changed and deleted. On a plane drawn by hand that is no news, so none."""
    added = int(np.count_nonzero(data.origins == Origin.ADDED.value))
    if added == len(data) and not data.deleted:
        return 0, 0, 0
    return added, int(np.count_nonzero(data.origins)) - added, data.deleted


def hand_edits(scene: Scene) -> list[str]:
    """Sentences on the rows that were added, changed or deleted by hand. Clicked points get none."""
    added, changed, deleted = _count_hand_edits(scene.data)
    edits = (
        (added, "Added by hand: {count} row.", "Added by hand: {count} rows."),
        (changed, "Changed by hand: {count} row.", "Changed by hand: {count} rows."),
        (deleted, "Deleted by hand: {count} row.", "Deleted by hand: {count} rows."),
    )
    return [plural(count, one, many) for count, one, many in edits if count]


def unseen_classes(result: Result) -> str:
    """A sentence on the test rows whose class has no training row, if there are any."""
    scene, rows = result.scene, result.rows
    if rows.held_out is None or result.evaluation is None or scene.target != scene.class_column:
        return ""
    test = result.evaluation.test
    if test is not None and test.unseen:
        names = listed(rows.used.classes[len(rows.train.classes) :])
        return plural(
            test.unseen,
            "No training point is of class {names}, so the fit is counted wrong on {count} test point. "
            "The test loss leaves it out.",
            "No training point is of class {names}, so the fit is counted wrong on {count} test points. "
            "The test loss leaves those out.",
            names=names,
        )
    if scene.model.is_classifier or len(scene.classes) <= 2:
        return ""
    codes = np.setdiff1d(scene.codes[rows.in_table[rows.held_out]], scene.training_codes)
    unseen = [scene.classes[code] for code in codes]
    names = listed([n for n in unseen if not scene.regresses_class_numbers or class_number(n) is None])
    return names and f"No training point is of class {names}, so its test points count as 0."


def _gaps(result: Result) -> dict[str, int]:
    """For each column in use whose gaps cost rows, how many. The costliest comes first."""
    if not result.rows.left_out:
        return {}
    left_out = result.rows.states == RowState.GAP.value
    counts = {c.name: int(np.count_nonzero(c.gaps & left_out)) for c in result.scene.columns_in_use}
    return {name: counts[name] for name in sorted(counts, key=lambda name: -counts[name]) if counts[name]}


def _joined(items: list[str], count: int) -> str:
    shown = ", ".join(items[:_MAX_NAMED])
    return shown if count <= _MAX_NAMED else f"{shown} and {count - _MAX_NAMED:,} more"
