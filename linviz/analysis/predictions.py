"""Each row's prediction, as columns to stand beside the table's own."""

import numpy as np

from linviz.analysis.result import Result
from linviz.data.dataset import NO_LABEL, Column


def prediction_columns(result: Result) -> list[Column]:
    fit, evaluation, rows = result.shown, result.evaluation, result.rows
    if fit is None or evaluation is None:
        return []
    scores, name = evaluation.scored.scores, result.scene.data.unused_name

    def numbers(title: str, values: np.ndarray) -> Column:
        return Column(name(title), rows.spread(np.where(np.isfinite(values), values, np.nan), np.nan))

    if evaluation.called is None:
        columns = [numbers("predicted", scores), numbers("residual", rows.used.y - scores)]
    else:
        called = rows.spread(evaluation.called.astype(np.int32), NO_LABEL)
        columns = [Column(name("predicted"), called, fit.outcomes)]
        probable = fit.model.scale == "probability"
        with np.errstate(all="ignore"):
            outputs = fit.outputs(scores)
        if fit.per_class:
            letter = "P" if probable else "z"
            columns += [numbers(f"{letter}({c})", outputs[:, k]) for k, c in enumerate(fit.outcomes)]
        else:
            columns.append(numbers("score", scores))
            if probable:
                columns.append(numbers(f"P({fit.outcomes[1]})", outputs))
    if rows.held_out is not None:
        part = rows.spread(rows.held_out.astype(np.int32), NO_LABEL)
        columns.append(Column(name("set"), part, ("training", "test")))
    return columns
