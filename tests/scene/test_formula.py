import contextlib

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linviz.data.errors import DataError
from linviz.data.reading import read_text
from linviz.scene.filters import parse_filter
from linviz.scene.formula import format_formula, parse_formula
from linviz.scene.tokenizer import ParseError

DATA = read_text(
    "No,y,a,b,kind,body mass (g),1960,name,x₁\n"
    "1,1.5,1.1,4,red,3.5,7.1,p,1.2\n"
    "2,2.5,2.1,6,blue,3.1,7.3,q,0.2\n"
    "3,2.0,,6,red,3.9,7.2,r,3.3\n"
    "4,4.5,-4.1,8,it's,3.0,7.9,s,2.1\n"
).data


def written(text):
    specification, intercept = parse_formula(text, DATA)
    return format_formula(specification.outcome, specification.terms, intercept, DATA)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("y~a+b+a", "y ~ a + b"),
        ("Y ~ A + x1", "y ~ a + x₁"),
        ("y ~ a:b + b:a + b", "y ~ b + a:b"),
        ("y ~ a * b * x1", "y ~ a + b + x₁ + a:b + a:x₁ + b:x₁ + a:b:x₁"),
        ("y ~ (a + b):x1", "y ~ a:x₁ + b:x₁"),
        ("y ~ a:kind + b", "y ~ a + kind + b + a:kind"),
        ("y ~ a * kind - kind", "y ~ a + kind + a:kind"),
        ("y ~ a^2 + I(a^2) + I(b) + C(kind)", "y ~ I(a^2) + b + kind"),
        ("I(1/y) ~ log10(a) + sqrt(b) + I(log(a)^2)", "I(1/y) ~ log10(a) + sqrt(b) + I(log(a)^2)"),
        ("y ~ I((1/a)^3) + C(b)", "y ~ I((1/a)^3) + C(b)"),
        ("y ~ 0 + a", "y ~ a - 1"),
        ("y ~ a − 1", "y ~ a - 1"),
        ("y ~ . - b - x1", "y ~ a + kind + `body mass (g)` + `1960`"),
        ("1960 ~ `body mass (g)`", "`1960` ~ `body mass (g)`"),
    ],
)
def test_a_formula_is_read_as_r_would_and_written_back(text, expected):
    assert written(text) == expected
    assert written(expected) == expected


@pytest.mark.parametrize(
    ("text", "wrong", "says"),
    [
        ("y ~ a + c", "c", "no column “c”"),
        ("y ~ I(len('abc') * a)", "len", "no function “len”"),
        ("y ~ __import__('os')", "__import__", "no function"),
        ("y ~ a +", "", "ends too soon"),
        ("y ~ a b", "b", "“b”"),
        ("y ~ I(a + b)", "+", "cannot calculate with “+”"),
        ("y ~ I(a / b)", "/", "cannot calculate with “/”"),
        ("y ~ log(a + 1)", "+", "cannot calculate with “+”"),
        ("y > 3 ~ a", ">", "cannot calculate with “>”"),
        ("y ~ log(a b)", "b", "“)”"),
        ("y ~ (a + b)^2", "^", "“^”"),
        ("y ~ I(a**2)", "**", "written with ^"),
        ("y ~ a^11", "11", "from 1 to 10"),
        ("y ~ log(kind)", "kind", "holds text"),
        ("y ~ kind^2", "kind", "no powers"),
        ("y^2 ~ a", "y", "not a power"),
        ("y ~ a + log(y)", "log", "both a feature and the outcome"),
        ("y ~ body mass (g)", "body", "`body mass (g)`"),
        ("y ~ `a", "`", "never closed"),
        ("y ~ 1", "1", "at least one feature"),
        ("y ~ " + "(" * 500 + "a", "(", "nested"),
    ],
    ids=lambda value: value[:24],
)
def test_an_error_points_at_its_place(text, wrong, says):
    with pytest.raises(ParseError) as caught:
        parse_formula(text, DATA)
    assert says in str(caught.value)
    assert text[caught.value.start : caught.value.end] == wrong


def test_products_cannot_multiply_without_limit():
    factor = (
        "(" + "+".join(f"{name}^{power}" for name in ("a", "b", "x1") for power in (1, 2)) + "+log(a)+log(b))"
    )
    with pytest.raises(ParseError, match=r"limit|at most"):
        parse_formula("y ~ " + "*".join([factor] * 40), DATA)


@pytest.mark.parametrize(
    ("text", "passes", "fails"),
    [
        ("b >= 6 and kind != 'red'", [2, 4], [1, 3]),
        ("a > 0", [1, 2], [4]),
        ("not a > 0", [4], [1, 2]),
        ("a > 2 or b = 6", [2, 3], [1, 4]),
        ("a < -4 or a > 1 and b > 4", [2, 4], [1]),
        ("not (b == 4 or b == 8)", [2, 3], [1, 4]),
        ('kind in (RED, "it\'s")', [1, 3, 4], [2]),
        ("b NOT IN (4, 6.0)", [4], [1, 2, 3]),
        ("`body mass (g)` ≤ 3.1", [2, 4], [1, 3]),
    ],
)
def test_a_row_with_a_gap_passes_or_fails_only_where_the_gap_does_not_matter(text, passes, fails):
    where = parse_filter(text, DATA)
    assert [(np.flatnonzero(rows) + 1).tolist() for rows in where.evaluate(DATA)] == [passes, fails]
    assert parse_filter(str(where), DATA) == where


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("kind == green", "no “green”"),
        ("kind < red", "is a category"),
        ("a == b", "cannot be compared with “b”"),
        ("a > 1 & b > 1", "“and” or “or”"),
        ("abs(a) > 1", "“abs”"),
        ("not " * 500 + "a > 1", "nested"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_filter_is_refused_by_name(text, says):
    with pytest.raises(ParseError, match=says):
        parse_filter(text, DATA)


WORDS = "y a b kind I( C( log( 0 1 2 1e9 and or not in == red 1:30"
PIECES = [*"~+-*:^()/.,`'\"<>= \\\n", *WORDS.split()]


@settings(max_examples=600, derandomize=True, deadline=None)
@given(st.sampled_from(["", "y ~ ", "a > "]), st.lists(st.sampled_from(PIECES), max_size=12))
def test_any_text_gives_a_result_that_reads_back_or_a_message(start, pieces):
    text = start + "".join(pieces)
    formula = where = None
    with contextlib.suppress(DataError):
        formula = written(text)
    with contextlib.suppress(DataError):
        where = parse_filter(text, DATA)
    assert formula is None or written(formula) == formula
    assert where is None or parse_filter(str(where), DATA) == where


def test_mixed_units_are_refused_unless_they_are_removed_or_made_a_category():
    data = read_text("y,a,mass\n1.5,2.2,3 kg\n2.5,1.2,40 g\n3.5,4.2,3 kg\n").data
    with pytest.raises(ParseError, match="mixes the units"):
        parse_formula("y ~ a + mass", data)
    assert parse_formula("y ~ . - mass", data).specification.features == ("a",)
    specification = parse_formula("y ~ C(mass)", data).specification
    assert format_formula(specification.outcome, specification.terms, True, data) == "y ~ C(mass)"
