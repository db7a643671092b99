"""Formulas such as `log(mpg) ~ wt * C(am) + I(hp^2)`: reading them, and writing a Specification as one."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from linviz.data.column_selection import check_feature, is_plain_text, possible_features
from linviz.data.dataset import Dataset
from linviz.data.errors import DataError
from linviz.scene.specification import MAX_LEVELS, Specification, Term, Variable, distinct_terms
from linviz.scene.tokenizer import ParseError, Token, TokenStream, written_name
from linviz.scene.transforms import TRANSFORMS, TransformName
from linviz.solver import MAX_DEGREE, MAX_TERMS
from linviz.wording import quoted

_FUNCTIONS: dict[str, TransformName] = {"log": "log", "log10": "log10", "sqrt": "sqrt"}
_FORMS = "A formula can use log(a), log10(a), sqrt(a), I(1/a), I(a^2) and C(a)."
_ARITHMETIC = ("+", "-", "*", "/", "<", ">", "<=", ">=", "==", "!=")


class Formula(NamedTuple):
    """A parsed formula: its specification, and whether it has an intercept."""

    specification: Specification
    intercept: bool


def parse_formula(text: str, data: Dataset, base: Specification | None = None) -> Formula:
    """Read a formula over the columns of `data`. The filter, row weights and references stay as in `base`.

    Raises ParseError, which says where the text is wrong.
    """
    return _FormulaParser(TokenStream(text, data), base or Specification(None, ())).formula()


class _FormulaParser:
    """A method for each rule of the grammar, from the loosest binding to the tightest."""

    def __init__(self, tokens: TokenStream, base: Specification) -> None:
        self._tokens, self._base = tokens, base
        self._outcome = ""
        self._intercept = True
        self._removing = False  # whether the terms being read follow a minus sign

    def formula(self) -> Formula:
        tokens, first = self._tokens, self._tokens.peek()
        outcome = replace(self._variable(), categorical=False)  # the model decides whether it is classes
        if outcome.power > 1:
            raise first.error("The outcome can be under log, log10, sqrt or I(1/…), but not a power.")
        self._outcome = outcome.column
        self._expect("~")
        start = tokens.peek().start
        terms = self._sum(outermost=True)
        tokens.expect_end("“+”, “-”, “*” or “:”")
        if not terms:
            raise ParseError("The formula needs at least one feature after “~”.", start, tokens.peek().end)
        return Formula(replace(self._base, outcome=outcome).with_terms(terms), self._intercept)

    def _sum(self, outermost: bool) -> tuple[Term, ...]:
        terms: dict[frozenset[Variable], Term] = {}
        sign = self._tokens.accept("+", "-")
        while True:
            adding, first = sign is None or sign.text == "+", self._tokens.peek()
            if outermost and self._tokens.accept("0", "1"):
                self._intercept = (first.text == "1") == adding
            else:
                self._removing = not adding
                for term in self._product():
                    if adding:
                        terms.setdefault(frozenset(term), term)
                    else:
                        terms.pop(frozenset(term), None)
                _check_count(len(terms), first)
            if (sign := self._tokens.accept("+", "-")) is None:
                return tuple(terms.values())

    def _product(self) -> tuple[Term, ...]:
        terms = self._interaction()
        while sign := self._tokens.accept("*"):
            others = self._interaction()
            terms = distinct_terms(sorted([*terms, *others, *_crossed(terms, others, sign)], key=len))
        return terms

    def _interaction(self) -> tuple[Term, ...]:
        terms = self._group()
        while sign := self._tokens.accept(":"):
            terms = _crossed(terms, self._group(), sign)
        return terms

    def _group(self) -> tuple[Term, ...]:
        tokens, first = self._tokens, self._tokens.peek()
        if tokens.accept("("):
            with tokens.nested():
                terms = self._sum(outermost=False)
            tokens.expect(")")
            return terms
        if tokens.accept("."):
            taken = (self._outcome, self._base.row_weights and self._base.row_weights.column)
            names = (name for name in possible_features(tokens.data, MAX_LEVELS) if name not in taken)
            return tuple((default_variable(tokens.data, name),) for name in names)
        variable = self._variable()
        if variable.column == self._outcome:
            raise first.error(f"{quoted(variable.column)} cannot be both a feature and the outcome.")
        return ((variable,),)

    def _variable(self) -> Variable:
        tokens = self._tokens
        if self._opens("C"):
            variable = Variable(tokens.column(), categorical=True)
            tokens.expect(")")
            return variable
        if self._opens("I"):
            is_reciprocal = (tokens.peek().text, tokens.peek(1).text) == ("1", "/")
            variable = self._reciprocal() if is_reciprocal else self._power()
            self._expect(")")
            return variable
        return self._power()

    def _power(self) -> Variable:
        tokens, first = self._tokens, self._tokens.peek()
        variable = self._transformed()
        if not tokens.accept("^"):
            return variable
        exponent = tokens.accept(*map(str, range(1, MAX_DEGREE + 1)))
        if exponent is None:
            raise tokens.unexpected(f"a whole power from 1 to {MAX_DEGREE}")
        if variable.categorical:
            raise first.error(f"{quoted(variable.column)} is a category, so it has no powers.")
        return replace(variable, power=int(exponent.text))

    def _transformed(self) -> Variable:
        tokens, first = self._tokens, self._tokens.peek()
        if tokens.peek(1).text == "1" and tokens.accept("("):
            variable = self._reciprocal()
        elif self._opens(*_FUNCTIONS):
            variable = Variable(self._numeric_column(), _FUNCTIONS[first.text])
        elif first.kind == "name" and tokens.peek(1)[:3] == ("sign", "(", first.end):
            raise first.error(f"There is no function {quoted(first.text)}. {_FORMS}")
        else:
            column = tokens.data[tokens.column()]
            try:
                if not self._removing:
                    check_feature(column, text_allowed=True)
            except DataError as error:
                raise first.error(str(error)) from error
            return default_variable(tokens.data, column.name)
        self._expect(")")
        return variable

    def _expect(self, sign: str) -> None:
        """Take the sign that follows a variable, where people also try sums, ratios and comparisons."""
        token = self._tokens.peek()
        if token.kind == "sign" and token.text in _ARITHMETIC:
            raise token.error(
                f"A formula cannot calculate with {quoted(token.text)} here, so put the result in a column "
                f"of the table. {_FORMS}"
            )
        self._tokens.expect(sign)

    def _reciprocal(self) -> Variable:
        self._tokens.expect("1")
        self._tokens.expect("/")
        return Variable(self._numeric_column(), "inverse")

    def _numeric_column(self) -> str:
        token, name = self._tokens.peek(), self._tokens.column()
        if not self._tokens.data[name].is_numeric:
            raise token.error(f"{quoted(name)} holds text, so it cannot be transformed.")
        return name

    def _opens(self, *functions: str) -> bool:
        """Take the name of one of these functions and its opening bracket, if they come next."""
        name, bracket = self._tokens.peek(), self._tokens.peek(1)
        if name.kind != "name" or name.text not in functions or bracket[:2] != ("sign", "("):
            return False
        self._tokens.take()
        self._tokens.take()
        return True


def _crossed(left: tuple[Term, ...], right: tuple[Term, ...], sign: Token) -> tuple[Term, ...]:
    _check_count(len(left) * len(right), sign)
    terms = distinct_terms(one + other for one in left for other in right)
    if any(sum(variable.power for variable in term) > MAX_DEGREE for term in terms):
        raise sign.error(f"A product can have at most {MAX_DEGREE} factors.")
    return terms


def _check_count(count: int, token: Token) -> None:
    if count > MAX_TERMS:
        raise token.error(f"The formula makes more than {MAX_TERMS:,} terms, which is the limit.")


def default_variable(data: Dataset, column: str) -> Variable:
    """A column as a model reads it unless told otherwise: numbers as they are, and text as a category."""
    return Variable(column, categorical=not data[column].is_numeric)


def format_variable(variable: Variable, data: Dataset) -> str:
    """Write one variable. Powers go inside I(), because R reads a bare a^2 as a."""
    text = written_name(variable.column)
    if variable.categorical:
        return text if is_plain_text(data[variable.column]) else f"C({text})"
    if variable.transform is not None:
        text = TRANSFORMS[variable.transform].pattern.format(text)
    if variable.transform == "inverse":
        return f"I({text})" if variable.power == 1 else f"I(({text})^{variable.power})"
    return text if variable.power == 1 else f"I({text}^{variable.power})"


def format_term(term: Term, data: Dataset) -> str:
    """Write a main effect, or an interaction with colons."""
    return ":".join(format_variable(variable, data) for variable in term)


def format_formula(outcome: Variable | None, terms: Iterable[Term], intercept: bool, data: Dataset) -> str:
    """Write a formula that `parse_formula` reads back as the same model."""
    right = " + ".join(format_term(term, data) for term in terms)
    left = "" if outcome is None else format_variable(outcome, data)
    return f"{left} ~ {right}" if intercept else f"{left} ~ {right} - 1"
