"""A Result as `linviz fit` prints it."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from linviz.analysis.bootstrap import Bootstrap
from linviz.analysis.coefficient_text import (
    as_plain_text,
    coefficient_fields,
    statistic_phrases,
    term_test_fields,
)
from linviz.analysis.coefficients import INTERCEPT, Coefficient, coefficient_table, fit_statistics
from linviz.analysis.cross_validation import CrossValidation
from linviz.analysis.feature_map import symbolic_names
from linviz.analysis.metrics import Metrics
from linviz.analysis.new_rows import NewRows
from linviz.analysis.result import Result
from linviz.analysis.summary import summarise
from linviz.analysis.term_tests import TOO_LARGE, term_tests, too_large_for_term_tests

_STATISTICS = ("adjusted_r_squared", "residual_standard_error", "f_statistic", "f_p", "log_likelihood", "aic")


def as_json(
    result: Result,
    new_rows: NewRows | None = None,
    bootstrap: Bootstrap | None = None,
    validation: CrossValidation | None = None,
) -> dict[str, Any]:
    """Return the report as plain values at full precision, with None for what is absent or not finite."""
    scene, fit, evaluation = result.scene, result.shown, result.evaluation
    assert fit is not None
    assert evaluation is not None
    summary, statistics, tests = summarise(result), fit_statistics(result), term_tests(result)
    errors = fit.standard_errors if fit is result.fit else None
    report = {
        "model": scene.settings.model,
        "status": result.status,
        "message": summary.status,
        "features": scene.features,
        "target": scene.target,
        "formula": result.formula,
        "classes": fit.classes if fit.model.is_classifier else None,
        "positive": None if fit.positive is None else fit.classes[fit.positive],
        "rows_used": result.rows.n_rows,
        "rows_left_out": result.rows.left_out,
        "rows_excluded": result.rows.excluded,
        "terms": symbolic_names(fit.basis.monomials) if scene.specification.is_plain else result.term_names,
        "weights": fit.weights,
        "intercept": fit.intercept,
        "standard_errors": None if errors is None else errors[..., :-1],
        "intercept_standard_error": None if errors is None else errors[..., -1],
        "coefficients": _coefficients(result),
        "term_tests": tests
        and [{"term": t.name, "df": t.df, "statistic": t.statistic, "p": t.p} for t in tests],
        **{name: getattr(statistics, name) for name in _STATISTICS},
        "threshold": result.threshold,
        **_metrics(evaluation.train),
        "test": evaluation.test and {"rows": evaluation.test.count, **_metrics(evaluation.test)},
        "cross_validation": validation and validation.as_json(),
        "bootstrap": bootstrap and bootstrap.as_json(),
        "predictions": new_rows and new_rows.as_json(),
        "notes": [
            *_notes(result, summary.notes),
            *(bootstrap.notes if bootstrap else ()),
            *(new_rows.notes if new_rows else ()),
        ],
    }
    return {key: _plain(value) for key, value in report.items()}


def _notes(result: Result, notes: Sequence[str]) -> list[str]:
    return [*notes, TOO_LARGE] if too_large_for_term_tests(result) else list(notes)


def _coefficients(result: Result) -> list[dict[str, Any]]:
    """The table's rows. Each score ends with its intercept, even one that is fixed at 0."""
    table, weights = coefficient_table(result), len(result.term_names)
    assert table is not None
    rows = []
    for row in table.rows:
        rows.append(row)
        if row.position == weights - 1 and not result.scene.has_intercept:
            rows.append(Coefficient(INTERCEPT, (), weights, row.class_name, 0.0))
    fields = ["estimate", "standard_error", "statistic", "p", "low", "high"]
    if result.scene.model.is_classifier and result.scene.model.has_inference:
        fields.append("odds_ratio")
    return [
        {"term": row.name}
        | ({} if row.class_name is None else {"class": row.class_name})
        | {name: getattr(row, name) for name in fields}
        for row in rows
    ]


def _metrics(metrics: Metrics | None) -> dict[str, Any]:
    names = ("errors", "confusion", "mean_loss", "summed_loss", "r_squared", "rmse")
    return {name: metrics and getattr(metrics, name) for name in names}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_text(
    result: Result, bootstrap: Bootstrap | None = None, validation: CrossValidation | None = None
) -> str:
    """The fit for a reader: a line or two on each part, and then its tables."""
    summary, scene, table = summarise(result), result.scene, coefficient_table(result)
    assert table is not None

    def listed(figures: tuple[tuple[str, str], ...]) -> str:
        return ", ".join(f"{value} {caption}" for value, caption in figures)

    lines = {
        "Model": f"{scene.model.title} of “{scene.target}”",
        "Formula": result.formula,
        "Data": "\n".join([summary.rows, *_notes(result, summary.notes)]),
        "Status": f"{result.status}: {summary.status}",
        "Equation": summary.equation,
        "where": summary.key,
        "Rule": summary.rule,
        "Boundary": summary.boundary,
        "Fit": "\n".join(
            filter(
                None, [listed(summary.figures), summary.baseline, *statistic_phrases(fit_statistics(result))]
            )
        ),
        "Test set": listed(summary.test_figures),
        "Validation": validation.text if validation else "",
    }
    indent = "\n" + " " * 12
    parts = [
        "\n".join(f"{name:<12}" + value.replace("\n", indent) for name, value in lines.items() if value),
        "\n".join(
            filter(None, [as_plain_text(coefficient_fields(table)), table.contrast, table.why_no_inference])
        ),
    ]
    tests = term_tests(result)
    if tests and any(test.df > 1 or len(test.term) > 1 for test in tests):  # else they repeat the rows above
        parts.append(as_plain_text(term_test_fields(tests, scene.model.is_classifier)))
    if bootstrap is not None:
        parts.append(bootstrap.as_text())
    return "\n\n".join(parts).replace("\u00a0", " ")
