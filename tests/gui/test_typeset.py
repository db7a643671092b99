import gc
import sys
import time

import numpy as np
import pytest
from PySide6.QtGui import QFontMetrics, QImage, QTextCursor, QTextDocument

from linviz.gui.appearance import Appearance
from linviz.gui.formulas import MAX_FORMULA_LENGTH, typeset_formula
from linviz.gui.typeset import MarkdownView, escape_markdown
from tests.gui.looking import pixels

FORMULA = "\ufffc"
NOTE = "\nA formula that is broken, too long or too deeply nested is shown as typed."


@pytest.fixture
def appearance(qapp):
    appearance = Appearance(None)
    yield appearance
    appearance.set_theme("system")
    appearance.set_text_size(100)


@pytest.fixture
def view(qtbot, appearance):
    view = MarkdownView(appearance)
    qtbot.addWidget(view)
    view.resize(300, 200)
    view.show()
    return view


def first_picture(view):
    cursor = view.document().find(FORMULA, QTextCursor(view.document()))
    return cursor.charFormat().toImageFormat()


def inked(view):
    screen = pixels(view)
    return np.abs(screen - screen[-1, -1]).max(axis=-1) > 110


@pytest.mark.parametrize(
    "text",
    [r"$w_1 x + b$", r"$$\sum_i \frac{a}{b}$$", r"$$\begin{bmatrix} 1 & -2 \\ 3 & 4 \end{bmatrix}^{-1}$$"],
)
def test_a_formula_becomes_a_picture(view, text):
    view.set_markdown(text)
    assert view.toPlainText().strip() == FORMULA
    assert inked(view).sum() > 20


@pytest.mark.parametrize(
    "text",
    [
        r"$\frac{a$",
        "$" + "x+" * MAX_FORMULA_LENGTH + "x$",
        r"$a\hspace{9999em}b$",
        r"$\newcommand{\a}{\a\a}\a$",
        "$" + r"\left(" * 25 + "x" + r"\right)" * 25 + "$",
        "$" + r"\frac{1}{" * 25 + "x" + "}" * 25 + "$",
        r"$\overbrace{\hspace{99999999em}}$",
    ],
    ids=["broken", "long", "wide", "endless", "nested brackets", "nested fractions", "stretched"],
)
def test_what_cannot_be_typeset_shows_as_typed_with_a_note(view, text):
    view.set_markdown(text)
    assert view.toPlainText() == text + NOTE
    view.set_markdown(r"$\left(x\right)$")
    assert view.toPlainText() == FORMULA


def test_a_text_of_many_slow_formulas_tries_only_the_first_few(view):
    tried = typeset_formula.cache_info().misses
    view.set_markdown(" and ".join("$" + "x^{" * depth + "2" + "}" * depth + "$" for depth in range(25, 45)))
    assert typeset_formula.cache_info().misses - tried <= 2
    assert view.toPlainText().endswith(NOTE)
    view.set_markdown("")  # or resetting the theme would try the next few


def test_prices_are_no_formula(view):
    view.set_markdown("from $5 to $6")
    assert view.toPlainText() == "from $5 to $6"


@pytest.mark.parametrize("formula", ["x", "x (y)", r"x \sum y", r"x \frac{p}{q_j}"])
@pytest.mark.parametrize("size", [100, 130, 160])
def test_a_formula_stands_on_the_baseline(view, appearance, formula, size):
    appearance.set_text_size(size)
    view.set_markdown(f"x ${formula}$")
    ink, metrics = inked(view), QFontMetrics(view.document().defaultFont())
    ratio = view.devicePixelRatioF()
    split, letter = (
        round(metrics.horizontalAdvance("x ") * ratio),
        round(metrics.horizontalAdvance("x") * ratio),
    )
    feet = [np.flatnonzero(part.any(axis=1))[-1] for part in (ink[:, :split], ink[:, split : split + letter])]
    assert feet[0] == feet[1]


def test_a_comma_stays_with_its_formula(view):
    view.set_markdown(r"$b$, and $\frac{a$, too")
    assert view.toPlainText() == FORMULA + r" and $\frac{a$, too" + NOTE


def test_formulas_follow_the_theme_and_the_text_size(view, appearance):
    view.set_markdown("$x + y$")
    width = first_picture(view).width()
    appearance.set_text_size(160)
    appearance.set_theme("dark")
    assert first_picture(view).width() > 1.4 * width
    image = view.document().resource(QTextDocument.ResourceType.ImageResource, first_picture(view).name())
    colours = [image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height())]
    assert max(colours, key=lambda colour: colour.alpha()).lightness() > 180


def test_a_wide_formula_shrinks_to_the_view(view):
    view.set_markdown("$$" + "a+" * 13 + "a$$")
    assert view.document().widest_formula > view.width() >= first_picture(view).width()


@pytest.mark.parametrize(
    "template",
    [
        "![a]({})",
        '<img src="{}">',
        "![a][b]\n\n[b]: {}",
        "[a]({})",
        "<file://{}>",
        r"$\includegraphics{{{}}}$",
    ],
)
def test_no_text_loads_a_file_or_makes_a_link(view, tmp_path, template):
    red = QImage(60, 60, QImage.Format.Format_RGB32)
    red.fill("#ff0000")
    assert red.save(str(tmp_path / "red.png"))
    view.set_markdown(template.format(tmp_path / "red.png"))
    assert not (pixels(view) == (255, 0, 0)).all(axis=-1).any()
    assert "href" not in view.toHtml()


@pytest.mark.parametrize("text", ["*a* _b_ `c` $x$ $$y$$", "# 1. <b>&amp;</b> | [a](b) \\", "- x₁ 身長"])
def test_escaped_text_shows_as_it_is(view, text):
    view.set_markdown(escape_markdown(text))
    assert view.toPlainText() == text


def test_a_long_garbage_collection_does_not_count_against_a_formula(view):
    collected = []

    def collect_slowly(*_):
        if sys.getprofile() is not None and not collected:  # a formula is being timed
            collected.append(time.thread_time())
            while time.thread_time() < collected[0] + 1:
                pass

    thresholds = gc.get_threshold()
    gc.callbacks.append(collect_slowly)
    gc.set_threshold(50)
    try:
        view.set_markdown(r"$q_{17} + 1$ $q_{18} + 1$")
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(collect_slowly)
    assert view.toPlainText().split() == [FORMULA, FORMULA]
