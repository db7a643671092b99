"""The coefficient table as text: for the terminal, a spreadsheet, a word processor, Markdown and LaTeX."""

import html
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple
from unicodedata import normalize

from linviz.analysis.coefficients import Coefficient, CoefficientTable, FitStatistics
from linviz.analysis.notation import latex_escaped
from linviz.analysis.numbers import MINUS, number
from linviz.analysis.term_tests import TermTest
from linviz.data.cells import escape_cell
from linviz.data.dataset import Column
from linviz.data.writing import as_tsv

_SMALLEST_P = 0.001
_DIGITS = 4
_LATEX_SIGNS = str.maketrans({"×": r"$\times$", "χ": r"$\chi$"})


class Field(NamedTuple):
    """One column of a printed table."""

    heading: str
    values: Sequence[str] | Sequence[float | None]
    format: Callable[[float | None], str] = lambda value: number(value, _DIGITS)

    @property
    def is_text(self) -> bool:
        return any(isinstance(value, str) for value in self.values)

    @property
    def cells(self) -> list[str]:
        return [value if isinstance(value, str) else self.format(value) for value in self.values]


def format_p(p: float | None) -> str:
    """A p-value as papers print it."""
    if p is None or p != p:
        return number(None)
    return f"<{_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.3f}"


def format_level(level: float) -> str:
    """A confidence level in per cent."""
    return f"{100 * level:.10g}%"


def coefficient_fields(table: CoefficientTable) -> list[Field]:
    """The columns that the table has values for."""

    def field(heading: str, value_of: Callable[[Coefficient], float | None]) -> Field:
        return Field(heading, [value_of(row) for row in table.rows])

    fields = [Field("term", [row.name for row in table.rows]), field("estimate", lambda row: row.estimate)]
    if table.rows[0].class_name is not None:
        fields.insert(0, Field("class", [row.class_name or "" for row in table.rows]))
    if table.why_no_inference:
        return fields
    level = format_level(table.level)
    fields += [
        field("std. error", lambda row: row.standard_error),
        field(table.statistic_name, lambda row: row.statistic),
        Field("p", [row.p for row in table.rows], format_p),
        field(f"{level} low", lambda row: row.low),
        field(f"{level} high", lambda row: row.high),
    ]
    if any(row.odds_ratio is not None for row in table.rows):
        fields.append(field("odds ratio", lambda row: row.odds_ratio))
    return fields


def term_test_fields(tests: Sequence[TermTest], likelihood_ratio: bool) -> list[Field]:
    """The columns of the table of tests."""
    return [
        Field("term", [test.name for test in tests]),
        Field("df", [test.df for test in tests], lambda df: f"{df:,.0f}"),
        Field("LR χ²" if likelihood_ratio else "F", [test.statistic for test in tests]),
        Field("p", [test.p for test in tests], format_p),
    ]


def statistic_phrases(statistics: FitStatistics) -> list[str]:
    """Each statistic of the whole fit that applies, with its name."""
    return [
        pattern.format(
            value=number(value, _DIGITS),
            df=statistics.df_resid,
            f_df=statistics.f_df,
            p=format_p(statistics.f_p),
        )
        for pattern, value in (
            ("r {value}", statistics.correlation),
            ("adjusted R² {value}", statistics.adjusted_r_squared),
            ("residual standard error {value} on {df:,.0f} df", statistics.residual_standard_error),
            ("F({f_df:,}, {df:,.0f}) {value}, p {p}", statistics.f_statistic),
            ("log-likelihood {value}", statistics.log_likelihood),
            ("AIC {value}", statistics.aic),
        )
        if value is not None
    ]


def _rows(fields: Sequence[Field]) -> list[tuple[str, ...]]:
    """The headings, and then each row's cells."""
    return list(zip(*([field.heading, *field.cells] for field in fields), strict=True))


def as_plain_text(fields: Sequence[Field]) -> str:
    """The table with its columns lined up by spaces."""
    rows = [tuple(" ".join(cell.split()) for cell in row) for row in _rows(fields)]
    formats = [
        f"{'<' if field.is_text else '>'}{max(map(len, cells))}"
        for field, cells in zip(fields, zip(*rows, strict=True), strict=True)
    ]
    return "\n".join("  ".join(map(format, row, formats)).rstrip() for row in rows)


def as_cells(fields: Sequence[Field]) -> str:
    """The table for a spreadsheet, at full precision."""

    def column(field: Field) -> Column:
        if field.is_text:
            return Column.of_codes(field.heading, range(len(field.values)), field.cells)
        return Column.of_numbers(field.heading, [float("nan") if v is None else v for v in field.values])

    return as_tsv([column(field) for field in fields])


def as_html(fields: Sequence[Field]) -> str:
    """The table for a word processor. A spreadsheet that prefers HTML reads its numbers and runs no name."""

    def cell(tag: str, field: Field, text: str) -> str:
        if field.is_text:
            return f'<{tag} align="left">{html.escape(escape_cell(text))}</{tag}>'
        return f'<{tag} align="right">{html.escape(_in_ascii(text))}</{tag}>'

    rows = (
        "".join(cell("td" if index else "th", field, text) for field, text in zip(fields, row, strict=True))
        for index, row in enumerate(_rows(fields))
    )
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    return f'<meta charset="utf-8"><table border="1" cellspacing="0" cellpadding="4">{body}</table>'


def as_markdown(fields: Sequence[Field]) -> str:
    """The table in GitHub's Markdown."""
    headings, *rows = (
        [re.sub(r"[\\`*_|<>\[\]$&~]", r"\\\g<0>", " ".join(cell.split())) for cell in row]
        for row in _rows(fields)
    )
    rule = [":--" if field.is_text else "--:" for field in fields]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows)) + "\n"


def as_latex(fields: Sequence[Field]) -> str:
    """The table as a `tabular` that needs no package."""

    def cell(text: str, is_number: bool) -> str:
        if not is_number:
            return re.sub("[⁰¹²³⁴-⁹]+", _latex_power, latex_escaped(text)).translate(_LATEX_SIGNS)
        return (
            "--"
            if text == number(None)
            else "$" + re.sub(r"e(-?\d+)", r" \\times 10^{\1}", _in_ascii(text)) + "$"
        )

    lines = [
        " & ".join(cell(text, bool(index) and not f.is_text) for f, text in zip(fields, row, strict=True))
        + r" \\"
        for index, row in enumerate(_rows(fields))
    ]
    # An empty group keeps a name that starts with [ or * from being taken for an argument of the \\ above it.
    lines = [f"{{}}{line}" if line.startswith(("[", "*")) else line for line in lines]
    alignment = "".join("l" if field.is_text else "r" for field in fields)
    return "\n".join(
        [
            rf"\begin{{tabular}}{{{alignment}}}",
            r"\hline",
            lines[0],
            r"\hline",
            *lines[1:],
            r"\hline",
            r"\end{tabular}",
            "",
        ]
    )


def _latex_power(match: re.Match[str]) -> str:
    return rf"\textsuperscript{{{normalize('NFKC', match[0])}}}"


def _in_ascii(text: str) -> str:
    """A rounded number as programs read it: −1.5×10⁻⁹ becomes -1.5e-9."""
    return normalize("NFKC", text.replace("×10", "e")).replace(MINUS, "-")
