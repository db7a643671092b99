"""How numbers, columns and terms are spelled in an equation: as plain text or as LaTeX."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

from linviz.analysis.numbers import MINUS, number, split_number, to_subscript, to_superscript
from linviz.scene.specification import Variable
from linviz.wording import shorten

_LATEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "\n": " ", "\r": " "}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {chr(0x2080 + digit): rf"\textsubscript{{{digit}}}" for digit in range(10)}
)
_SYMBOL = re.compile(r"([A-Za-z])(0|[1-9][0-9]{0,2}|₀|[₁-₉][₀-₉]{0,2})?")


@dataclass(frozen=True, eq=False)
class Notation:
    """The spelling of each part of an equation."""

    number: Callable[[float, int], str]
    subscript: Callable[[int], str]
    superscript: Callable[[int], str]
    text: Callable[[str], str]  # of users' words
    transforms: dict[str, str]  # a pattern for each
    y_hat: str
    minus: str
    space: str  # between a weight and a symbol
    times: str  # between a weight and a name, or between names
    after_sign: str  # a line may break before a sign, never after it

    def name(self, column: str) -> str:
        """A column's name. One such as x or x1 is set as a symbol."""
        if (symbol := _SYMBOL.fullmatch(column)) is None:
            return self.text(column)
        return symbol[1] + (self.subscript(int(normalize("NFKC", symbol[2]))) if symbol[2] else "")

    def factor(self, variable: Variable, level: str | None = None) -> str:
        """A variable with its transform and power, or the indicator of one of its levels."""
        if level is not None:
            return f"{self.text(variable.column)}[{self.text(level)}]"
        name = self.name(variable.column)
        if variable.transform is not None:
            name = self.transforms[variable.transform].format(name)
        return name if variable.power == 1 else name + self.superscript(variable.power)

    def term(self, factors: Sequence[tuple[Variable, str | None]]) -> str:
        """A product of factors, with what joins it to its weight in front. Symbols need no sign."""
        spelled = [self.factor(*factor) for factor in factors]
        if all(is_symbol(variable) for variable, _ in factors):
            return self.space + "".join(spelled)
        return self.times + self.times.join(spelled)


def is_symbol(variable: Variable) -> bool:
    """Whether a variable reads as a letter of algebra, such as x or x₁²."""
    return variable.base.is_plain and _SYMBOL.fullmatch(variable.column) is not None


def latex_escaped(words: str) -> str:
    """Users' words with nothing in them that LaTeX would run."""
    return words.translate(_LATEX_ESCAPES)


def _latex_number(value: float, digits: int) -> str:
    mantissa, power = split_number(value, digits)
    return mantissa + (rf" \times 10^{{{power}}}" if power else "")


PLAIN = Notation(
    number=number,
    subscript=to_subscript,
    superscript=to_superscript,
    text=lambda words: shorten(words, 30),
    transforms={"log": "log({})", "log10": "log₁₀({})", "sqrt": "√({})", "inverse": "(1/{})"},
    y_hat="ŷ",
    minus=MINUS,
    space="\u00a0",
    times="\u00a0×\u00a0",
    after_sign="\u00a0",
)
LATEX = Notation(
    number=_latex_number,
    subscript="_{{{}}}".format,
    superscript="^{{{}}}".format,
    text=lambda words: rf"\text{{{latex_escaped(words)}}}",
    transforms={"log": r"\log({})", "log10": r"\log_{{10}}({})", "sqrt": r"\sqrt{{{}}}", "inverse": "(1/{})"},
    y_hat=r"\hat{y}",
    minus="-",
    space=r"\,",
    times=r" \cdot ",
    after_sign=" ",
)


def linear_sum(values: Sequence[float], terms: Sequence[str], digits: int, notation: Notation = PLAIN) -> str:
    """Add up `values` times `terms`, as `Notation.term` spells them. An empty term is a constant."""
    text = ""
    for value, term in zip(values, terms, strict=True):
        if value:
            sign = notation.minus if value < 0 else "+"
            text += f" {sign}{notation.after_sign}" if text else sign.strip("+")
            text += notation.number(abs(value), digits) + term
    return text or "0"
