"""The bootstrap of a Result as `linviz fit --resamples` reports it, and the words for failed resamples."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from linviz.analysis.coefficient_text import Field, as_plain_text, coefficient_fields, format_level
from linviz.analysis.coefficients import coefficient_table
from linviz.analysis.result import Result
from linviz.arrays import Floats
from linviz.solver.inference import against_first_class
from linviz.solver.resampling import Failure, Refits, percentile_interval, refit, too_many_failed
from linviz.solver.samples import bootstrap_sampler
from linviz.wording import plural

_FAILURES = {
    Failure.LOST_CLASS: "{count:,} lost a class",
    Failure.LOST_LEVEL: "{count:,} lost a level",
    Failure.SEPARABLE: "{count:,} had separable classes",
    Failure.NOT_UNIQUE: "{count:,} had no unique fit",
    Failure.UNFINISHED: "{count:,} reached no optimum",
}


def describe_failures(refits: Refits) -> str:
    """Count the failed samples by their cause, as in "3 lost a class, 1 had separable classes"."""
    counts = np.bincount(refits.failures, minlength=len(Failure))
    return ", ".join(text.format(count=counts[cause]) for cause, text in _FAILURES.items() if counts[cause])


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """A result's model, refitted to resamples of its training rows."""

    result: Result
    refits: Refits

    @classmethod
    def of(cls, result: Result, resamples: int) -> Bootstrap:
        """Resample a result that has a fit, with the draws that the Resample view makes."""
        assert result.fit is not None
        problem = result.rows.train
        sampler = bootstrap_sampler(problem, result.scene.display.resample_seed)
        return cls(result, refit(result.fit, problem, sampler, resamples))

    def as_json(self) -> dict[str, Any]:
        """The counts, and arrays that have the shape of the weights followed by the intercept."""
        counts = {"resamples": len(self.refits), "failed": self.refits.n_failed}
        return counts | self._statistics(self.refits.parameters)

    def _statistics(self, parameters: Floats) -> dict[str, Floats | None]:
        succeeded, errors = self.refits.succeeded, None
        if len(kept := parameters[succeeded]) > 1:
            units = np.maximum(np.abs(kept).max(axis=0), 1e-300)  # keeps the squares finite
            errors = (kept / units).std(axis=0, ddof=1) * units
        interval = percentile_interval(parameters, succeeded, self.result.scene.display.level)
        low, high = interval or (None, None)
        return {"standard_errors": errors, "low": low, "high": high}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the numbers."""
        refits, notes = self.refits, []
        if refits.n_failed:
            notes.append(
                f"Of {len(refits):,} resamples, {refits.n_failed:,} failed: {describe_failures(refits)}."
            )
        if too_many_failed(refits.n_failed, len(refits), self.result.scene.display.level):
            notes.append(
                "Too many failed for a bootstrap interval, and the others may understate the spread."
            )
        elif is_penalised(self.result):
            notes.append(
                "Under a penalty the bootstrap gives the estimates' spread, not a confidence interval."
            )
        return notes

    def as_text(self) -> str:
        """A heading, a table with the rows of the coefficient table, and the notes."""
        table, fit = coefficient_table(self.result), self.result.fit
        assert table is not None
        assert fit is not None
        contrasts = against_first_class(fit, np.moveaxis(self.refits.parameters, 0, -1))
        level = format_level(table.level)
        headings = ["std. error", f"{level} low", f"{level} high"]
        if is_penalised(self.result):
            headings = ["std. deviation", f"{level} spread from", "to"]
        fields = [field for field in coefficient_fields(table) if field.is_text]
        fields.append(Field("estimate", [row.estimate for row in table.rows]))
        for heading, values in zip(
            headings, self._statistics(np.moveaxis(contrasts, -1, 0)).values(), strict=True
        ):
            if values is not None:
                shown = values if self.result.scene.has_intercept else values[..., :-1]
                fields.append(Field(heading, shown.ravel().tolist()))
        title = plural(len(self.refits), "Bootstrap, {count} resample", "Bootstrap, {count} resamples")
        return "\n".join([title, as_plain_text(fields), *self.notes])


def is_penalised(result: Result) -> bool:
    """Whether a penalty biases the estimates, so that their range is a spread and no confidence interval."""
    fit = result.fit
    return fit is not None and bool(fit.objective.penalty) and fit.status != "separable"
