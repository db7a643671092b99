"""Numbers, lists and users' text as literals of each language."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, starmap

import numpy as np
from numpy.typing import ArrayLike

from linviz.arrays import Floats
from linviz.scene.specification import Variable
from linviz.solver.classes import number_name
from linviz.solver.monomials import NUMERIC, Factor, Monomial

_WIDTH = 88
_INDENT = "    "


def csv_lines(data: Floats) -> str:
    """Write a matrix as lines of comma-separated numbers."""
    return "".join(",".join(map(number_name, row)) + "\n" for row in data.tolist())


def _python_text(text: str) -> str:
    return repr(text) if '"' in text or "'" in text else f'"{repr(text)[1:-1]}"'


def _matlab_text(text: str) -> str:
    # Setting a graphics property to one of these words is a command; a space after it does not show.
    if text.casefold() in ("default", "factory", "remove"):
        text += " "
    pieces = []
    for printable, run in groupby(text, lambda letter: letter >= " " and letter not in "\x85\u2028\u2029"):
        letters = "".join(run)
        if printable:
            pieces.append("'" + letters.replace("'", "''") + "'")
        else:
            pieces += ["char(10)" if letter == "\n" else "' '" for letter in letters]
    return f"[{' '.join(pieces)}]" if len(pieces) > 1 else "".join(pieces) or "''"


def _r_text(text: str) -> str:
    """Write a string literal in ASCII, because R reads a script in the encoding of its locale."""
    escaped = re.sub(r'["\\]', r"\\\g<0>", text).replace("\n", r"\n").replace("\0", " ")
    return '"' + re.sub(r"[^ -~]", lambda found: f"\\U{{{ord(found[0]):x}}}", escaped) + '"'


def _packed(items: Iterable[str]) -> Iterator[str]:
    """Indented lines, each with as many of `items` as fit."""
    line = ""
    for item in items:
        if line and len(line) + len(item) >= _WIDTH:
            yield line
            line = ""
        line += f" {item}" if line else _INDENT + item
    yield line


@dataclass(frozen=True)
class Syntax:
    """How one language writes numbers, text, lists and matrices."""

    text: Callable[[str], str]
    first_index: int
    brackets: tuple[str, str]  # around a list of numbers
    text_brackets: tuple[str, str]
    row: str  # one row of a matrix
    between_rows: str
    times: str
    divided: str
    power: str
    maths: str = ""  # what comes before log and sqrt
    continuation: str = ""  # what lets a list go on in the next line

    def numbers(self, values: ArrayLike) -> str:
        return self._list([*map(number_name, np.ravel(values).tolist())], self.brackets)

    def texts(self, texts: Iterable[str]) -> str:
        return self._list([*map(self.text, texts)], self.text_brackets)

    def rows(self, matrix: ArrayLike) -> str:
        """The inside of a matrix, as indented lines."""
        rows = (self.row.format(", ".join(map(number_name, row))) for row in np.asarray(matrix).tolist())
        return "\n".join(_packed(row + self.between_rows for row in rows)).removesuffix(self.between_rows)

    def transformed(self, value: str, variable: Variable) -> str:
        """Put an expression under a variable's transform, if it has one."""
        if variable.transform is None:
            return value
        if variable.transform == "inverse":
            return f"1{self.divided}{value}"
        return f"{self.maths}{variable.transform}({value})"

    def raised(self, value: str, power: int) -> str:
        return value if power == 1 else f"{value}{self.power}{power}"

    def monomials(self, terms: Iterable[Monomial], variables: Sequence[str]) -> str:
        """The inside of a list of terms."""

        def spelled(factor: Factor, power: int) -> str:
            x = variables[factor.feature]
            return self.raised(x, power) if factor.level == NUMERIC else f"({x} == {factor.level})"

        products = (self.times.join(starmap(spelled, Counter(term).items())) for term in terms)
        return self._list([*products], ("", ""))

    def _list(self, items: list[str], brackets: tuple[str, str]) -> str:
        lines = [*_packed(f"{item}," for item in items)]
        inside = f"{self.continuation}\n".join(lines).removeprefix(_INDENT).removesuffix(",")
        return inside.join(brackets)


PYTHON = Syntax(_python_text, 0, ("[", "]"), ("[", "]"), "[{}]", ",", " * ", " / ", " ** ", maths="np.")
MATLAB = Syntax(_matlab_text, 1, ("[", "]"), ("{", "}"), "{}", ";", " .* ", " ./ ", ".^", continuation=" ...")
R = Syntax(_r_text, 1, ("c(", ")"), ("c(", ")"), "{}", ",", " * ", " / ", "^")
