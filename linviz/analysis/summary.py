"""A Result in words and rounded numbers, ready for the panels."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from unicodedata import normalize

from linviz.analysis.equation import Equation, term_names, variables
from linviz.analysis.metrics import Metrics
from linviz.analysis.my_line import objectives
from linviz.analysis.notes import RowCounts, notes, row_counts, unseen_classes
from linviz.analysis.numbers import MINUS, number, percent
from linviz.analysis.result import Result
from linviz.analysis.thresholds import threshold_span
from linviz.arrays import Floats
from linviz.scene.display import Span
from linviz.wording import shorten

_MOST_STANDARD_ERRORS = 12


@dataclass(frozen=True)
class Summary:
    """The text that the panels show for a Result."""

    equation: str = ""
    key: str = ""  # what the variables stand for
    boundary: str = ""
    status: str = ""
    figures: tuple[tuple[str, str], ...] = ()  # (value, caption)
    test_figures: tuple[tuple[str, str], ...] = ()
    standard_errors: str = ""
    fallback_penalty: str = ""  # the penalty that separable classes get in place of λ = 0
    objectives: str = ""  # of a hand-placed line
    rule: str = ""  # the threshold, spelled out
    threshold_span: Span | None = None  # for the slider
    counts: RowCounts = field(default_factory=RowCounts)
    notes: tuple[str, ...] = ()
    test_note: str = ""  # one of `notes`, to stand beside the test figures

    @property
    def rows(self) -> str:
        """The counts of the rows, on one line."""
        return " · ".join(filter(None, [self.counts.used, self.counts.left_out, self.counts.excluded]))

    @property
    def description(self) -> str:
        """A description of the fit for a screen reader."""
        figures = ", ".join(f"{value} {caption}" for value, caption in self.figures)
        parts = (self.rows, self.status, self.equation, self.key, self.boundary, self.rule, figures)
        return " ".join(part.replace("\n", "; ").rstrip(".") + "." for part in parts if part)


def distinct_parts(names: tuple[str, ...]) -> list[str]:
    """Drop the first words that three or more names share.

    Otherwise every species of Iris-setosa, Iris-virginica and so on would be cut to "Iris-…".
    """
    start = 0
    if len(names) > 2:
        ends = (end for end, letter in enumerate(names[0], start=1) if letter in " -_")
        start = max((e for e in ends if all(n.startswith(names[0][:e]) and n[e:] for n in names)), default=0)
    return [" ".join(name[start:].split()) for name in names]


def output_name(result: Result) -> str:
    """Return the name of the model's output, for an axis or a readout."""
    fit = result.shown
    if not result.scene.model.is_classifier:
        return f"predicted {shorten(result.scene.target or 'y')}"
    if result.scene.model.scale != "probability":
        return "score z"
    return "probability" if fit is None or fit.per_class else f"P({shorten(fit.output_classes[1])})"


def summarise(result: Result) -> Summary:
    """Write out a Result's equation, status, metrics and notes."""
    equation = Equation.of(result)
    if equation is None or result.evaluation is None:
        return Summary(status=result.message, counts=row_counts(result), notes=notes(result))
    fit, features = equation.fit, result.scene.features
    scores = ["z" if fit.model.is_classifier else "ŷ"]
    if fit.per_class:
        scores = [f"z({shorten(name, 12)})" for name in distinct_parts(fit.output_classes)]
    names = zip(variables(len(features)), features, strict=True)
    key = ", ".join(
        f"{x}\u00a0=\u00a0{shorten(name)}"
        for x, name in names
        if equation.names is None and normalize("NFKC", x) != normalize("NFKC", name).lower()
    )
    return Summary(
        equation="\n".join(f"{z} = {side}" for z, side in zip(scores, equation.right_sides(), strict=True)),
        key="\n".join(filter(None, [*equation.substitutions(), key])),
        boundary="\n".join(filter(None, [equation.general_form(), equation.slope_form()])),
        status=_status(result),
        figures=figures(result, result.evaluation.train),
        test_figures=figures(result, result.evaluation.test),
        standard_errors=_standard_errors(result),
        objectives="\n".join(map(" = ".join, objectives(result))) if result.by_hand else "",
        fallback_penalty=f"Drawn with a fallback penalty λ = {fit.objective.penalty.l2:g}"
        if fit.status == "separable"
        else "",
        rule=_rule(result),
        threshold_span=threshold_span(result),
        counts=row_counts(result),
        notes=notes(result),
        test_note=unseen_classes(result),
    )


def figures(result: Result, metrics: Metrics | None) -> tuple[tuple[str, str], ...]:
    """Format the three main metrics as (value, caption) pairs."""
    if metrics is None:
        return ()
    summed, loss_name = result.scene.settings.reduction == "sum", result.scene.model.loss_name
    # An exact fit leaves only rounding, which would read as a tiny loss.
    exact = abs(metrics.mean_loss) < 1e-13 if metrics.errors == 0 else metrics.r_squared == 1
    loss = (
        number(0 if exact else metrics.summed_loss if summed else metrics.mean_loss),
        f"summed {loss_name}" if summed else f"mean {loss_name}",
    )
    if metrics.errors is None:
        return (number(metrics.r_squared), "R²"), (number(0 if exact else metrics.rmse), "RMSE"), loss
    wrong = f"{metrics.errors} / {metrics.count}" if metrics.count < 1000 else f"{metrics.errors:,}"
    return (percent(metrics.accuracy), "correct"), (wrong, "wrong"), loss


def _status(result: Result) -> str:
    if result.by_hand:
        return "This is your own line, not the model's fit."
    if result.step is not None and (path := result.path) is not None:
        return f"Training, at step {path.steps[result.step]:,} of {path.total_steps:,}."
    return result.message


def _rule(result: Result) -> str:
    fit = result.shown
    if fit is None or not fit.model.is_classifier:
        return ""
    if result.threshold is None:
        return "Each class has a score and the largest wins, so there is no threshold."
    output = output_name(result) if fit.model.scale == "probability" else "z"
    threshold = re.sub("^-", MINUS, f"{result.threshold:.6g}")
    return f"“{shorten(fit.output_classes[1])}” when {output}\u00a0≥\u00a0{threshold}"


def _standard_errors(result: Result) -> str:
    fit = result.fit
    if fit is None or fit is not result.shown or fit.standard_errors is None:
        return ""
    names = [*(term_names(fit) if result.scene.specification.is_plain else result.term_names), "intercept"]
    if len(names) > _MOST_STANDARD_ERRORS:
        names = names[:_MOST_STANDARD_ERRORS]

    def listed(errors: Floats) -> str:
        shown = ", ".join(f"{n}\u00a0±{number(e, 2)}" for n, e in zip(names, errors, strict=False) if e)
        return shown + (", …" if len(errors) > len(names) else "")

    if not fit.per_class:
        return listed(fit.standard_errors)
    return "\n".join(
        f"{shorten(c, 12)}: {listed(e)}" for c, e in zip(fit.output_classes, fit.standard_errors, strict=True)
    )
