"""A Result as `linviz fit` prints it."""

import math
from typing import Any

import numpy as np

from linviz.analysis.equation import term_names
from linviz.analysis.metrics import Metrics
from linviz.analysis.result import Result
from linviz.analysis.summary import summarise


def as_json(result: Result) -> dict[str, Any]:
    """Plain values at full precision, with None for whatever does not apply or is not finite."""
    scene, fit, evaluation = result.scene, result.shown, result.evaluation
    assert fit is not None
    assert evaluation is not None
    summary = summarise(result)
    errors = fit.standard_errors if fit is result.fit else None
    report = {
        "model": scene.settings.model,
        "status": result.status,
        "message": summary.status,
        "features": scene.features,
        "target": scene.target,
        "classes": fit.classes if fit.model.is_classifier else None,
        "positive": None if fit.positive is None else fit.classes[fit.positive],
        "rows_used": len(result.rows),
        "rows_left_out": result.rows.left_out,
        "rows_excluded": result.rows.excluded,
        "formula": result.formula,
        "terms": term_names(fit) if scene.specification.is_plain else result.term_names,
        "weights": fit.weights,
        "intercept": fit.intercept,
        "standard_errors": None if errors is None else errors[..., :-1],
        "intercept_standard_error": None if errors is None else errors[..., -1],
        "threshold": result.threshold,
        **_metrics(evaluation.train),
        "test": evaluation.test and {"rows": evaluation.test.count, **_metrics(evaluation.test)},
        "notes": summary.notes,
    }
    return {key: _plain(value) for key, value in report.items()}


def _metrics(metrics: Metrics | None) -> dict[str, Any]:
    names = ("errors", "confusion", "mean_loss", "summed_loss", "r_squared", "rmse")
    return {name: _plain(metrics and getattr(metrics, name)) for name in names}


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def as_text(result: Result) -> str:
    summary, scene = summarise(result), result.scene

    def listed(figures: tuple[tuple[str, str], ...]) -> str:
        return ", ".join(f"{value} {caption}" for value, caption in figures)

    lines = {
        "Model": f"{scene.model.title} of “{scene.target}”",
        "Data": "\n".join([summary.rows, *summary.notes]),
        "Status": f"{result.status}: {summary.status}",
        "Equation": summary.equation,
        "where": summary.key,
        "Std errors": summary.standard_errors,
        "Rule": summary.rule,
        "Boundary": summary.boundary,
        "Fit": listed(summary.figures),
        "Test set": listed(summary.test_figures),
    }
    indent = "\n" + " " * 12
    text = "\n".join(f"{name:<12}" + value.replace("\n", indent) for name, value in lines.items() if value)
    return text.replace("\u00a0", " ")
