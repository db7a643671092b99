"""A Result in words and rounded numbers, ready for the panels."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from linviz.analysis.coefficient_grid import CoefficientGrid, coefficient_grid, shows_table
from linviz.analysis.equation import Equation
from linviz.analysis.feature_map import variable_name
from linviz.analysis.interpretation import date_notes
from linviz.analysis.metrics import Metrics
from linviz.analysis.my_line import objectives
from linviz.analysis.notes import RowCounts, notes, row_counts, unseen_classes
from linviz.analysis.numbers import MINUS, number, percent
from linviz.analysis.result import Result
from linviz.analysis.thresholds import threshold_span
from linviz.scene.display import Span
from linviz.scene.scene import Scene
from linviz.wording import shorten

Figures = tuple[tuple[str, str], ...]  # (value, caption)
_UNNAMED_OUTCOMES = ("class", "y")  # of clicked and generated points


@dataclass(frozen=True)
class Summary:
    """The text that the panels show for a Result."""

    equation: str = ""
    key: str = ""  # what centred features and dates stand for
    date_notes: tuple[str, ...] = ()
    grid: CoefficientGrid | None = None  # the table of weights, while it takes the equation's place
    boundary: str = ""  # in its general form and, on a second line, solved for one feature
    status: str = ""
    figures: Figures = ()
    test_figures: Figures = ()
    baseline: str = ""  # the accuracy of always guessing the commonest class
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
    def boundary_text(self) -> str:
        """The boundary's forms, with words around them."""
        general, _, solved = self.boundary.partition("\n")
        if not solved:
            return general and f"Boundary: {general}"
        return f"Boundary: {general}\nthat is, {solved}"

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


def named_outcome(scene: Scene) -> str | None:
    """Return the outcome's name, unless it is the one that clicked points start with."""
    outcome = scene.specification.outcome
    name = None if outcome is None else variable_name(outcome)
    return None if name in _UNNAMED_OUTCOMES else name


def heading(scene: Scene) -> str:
    """Name the model, and what it predicts if that has a name of its own."""
    outcome = named_outcome(scene)
    return scene.model.title if outcome is None else f"{scene.model.title} of {outcome}"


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
    fit, dates = equation.fit, tuple(date_notes(result))
    scores = [equation.left_side()]
    if fit.per_class:
        scores = [f"z({shorten(name, 12)})" for name in distinct_parts(fit.output_classes)]
    text = "\n".join(f"{z} = {side}" for z, side in zip(scores, equation.right_sides(), strict=True))
    return Summary(
        equation=text,
        key="\n".join([*equation.substitutions(), *dates]),
        date_notes=dates,
        grid=coefficient_grid(result) if shows_table(result, text) else None,
        boundary="\n".join(filter(None, [equation.general_form(), equation.slope_form()])),
        status=_status(result),
        figures=figures(result, result.evaluation.train),
        test_figures=figures(result, result.evaluation.test),
        baseline=_baseline(result),
        objectives="\n".join(map(" = ".join, objectives(result))) if result.is_manual else "",
        fallback_penalty=f"Drawn with a fallback penalty λ = {fit.objective.penalty.l2:g}"
        if fit.status == "separable"
        else "",
        rule=_rule(result),
        threshold_span=threshold_span(result),
        counts=row_counts(result),
        notes=notes(result),
        test_note=unseen_classes(result),
    )


def figures(result: Result, metrics: Metrics | None) -> Figures:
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
    return (percent(metrics.accuracy), "accuracy"), (wrong, "errors"), loss


def _status(result: Result) -> str:
    if result.is_manual:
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


def _baseline(result: Result) -> str:
    """Say how well always guessing the commonest training class does, on the test set if there is one."""
    evaluation = result.evaluation
    if evaluation is None or evaluation.train is None or evaluation.train.confusion is None:
        return ""
    commonest, metrics = (
        int(evaluation.train.confusion.sum(axis=1).argmax()),
        evaluation.test or evaluation.train,
    )
    assert metrics.confusion is not None
    name = shorten(evaluation.scored.fit.output_classes[commonest])
    share = percent(metrics.confusion[commonest].sum() / metrics.count)
    if evaluation.test is None:
        return f"Always guessing “{name}” gets {share} correct."
    return f"Always guessing “{name}” gets {share} of the test set correct."
