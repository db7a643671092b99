"""Markdown with LaTeX formulas, set in a text document that loads no file and no address."""

from __future__ import annotations

import gc
import html
import math
import re
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QRectF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFontInfo,
    QFontMetrics,
    QFontMetricsF,
    QImage,
    QPainter,
    QPalette,
    QResizeEvent,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextImageFormat,
)
from PySide6.QtWidgets import QApplication, QFrame, QTextBrowser

from linviz.gui.appearance import Appearance
from linviz.gui.formulas import TypesetFormula, picture_of, typeset_formula
from linviz.plots.style import blend

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_TYPESETTING_BUDGET = 20_000  # characters of formulas in one text; the rest stay as typed
_FORMULA_SECONDS = 0.5  # of processor time; the formulas of the shipped lessons take under 0.03
_TEXT_SECONDS = 0.9  # no further formula of a text is begun after this
_REFUSAL = "A formula that is broken, too long or too deeply nested is shown as typed."
_FORMULA_SIZE = 1.12  # the maths font's letters are smaller than those of screen fonts
_TIGHTEST = 0.65  # how far a formula may shrink to fit the width
_LARGEST_FONT = 1000  # pixels
_SLOT = "\ufffc"  # a picture, in a document's text
_THINGS = "line|my-line|class|compared|pin|best-fit|bayes|resamples|truth|band|accent"
_THING = re.compile(rf"\{{((?:{_THINGS})(?::[^{{}}\n]+)?)\}}")  # after "[words]"


def escape_markdown(text: str) -> str:
    """Escape `text` so that Markdown shows it exactly, on one line."""
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", " ".join(text.split()))


def _formula_html(_: object, tokens: Sequence[Token], index: int, __: object, env: dict[str, Any]) -> str:
    token = tokens[index]
    latex, inline = token.content.strip(), token.type == "math_inline"
    env["spent"] += len(latex) + 20
    # Qt may break a line after any picture, so the punctuation that follows goes into it.
    after = tokens[index + 1] if inline and index + 1 < len(tokens) else None
    stop = after.content[0] if after and after.type == "text" and re.match("[.,;:]", after.content) else ""
    ending = rf"\text{{{stop}}}" if stop else ""
    within_budget = env["spent"] <= _TYPESETTING_BUDGET and time.thread_time() < env["deadline"]
    outline = typeset_formula(latex + ending, inline, _FORMULA_SECONDS) if within_budget else None
    if outline is None:
        env["refused"] = True
        shown = f"<code>{html.escape(token.markup + latex + token.markup)}</code>"
    else:
        env["outlines"].append(outline)
        shown = '<img src="formula:">'
        if after is not None:
            after.content = after.content.removeprefix(stop)
    return f'<p align="center" class="formula">{shown}</p>' if token.block else shown


def _named_words(state: StateInline, silent: bool) -> bool:
    """Read "[words]{thing}", whose words take the colour of that thing."""
    if state.src[state.pos] != "[" or (end := state.md.helpers.parseLinkLabel(state, state.pos, False)) < 0:
        return False
    if (thing := _THING.match(state.src, end + 1, state.posMax)) is None:
        return False
    limit = state.posMax
    if not silent:
        state.push("named_open", "b", 1).meta["thing"] = thing[1]
        state.pos, state.posMax = state.pos + 1, end
        state.md.inline.tokenize(state)
        state.push("named_close", "b", -1)
    state.pos, state.posMax = thing.end(), limit
    return True


def _named_html(_: object, tokens: Sequence[Token], index: int, __: object, env: dict[str, Any]) -> str:
    thing = tokens[index].meta["thing"]
    env["things"].add(thing)
    colour = env["colours"].get(thing)
    return "<b>" if colour is None else f'<b style="color: {html.escape(colour)}">'


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    parser.disable(["image", "link", "autolink", "reference", "html_block", "html_inline"])
    # Without spaces or digits outside its signs, "$5 and $6" stays a pair of prices.
    dollarmath_plugin(parser, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    for rule in ("math_inline", "math_inline_double", "math_block"):
        parser.add_render_rule(rule, _formula_html)
    parser.inline.ruler.push("named_words", _named_words)
    parser.add_render_rule("named_open", _named_html)
    return parser


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A long collection would count against the time limits, and get a sound formula refused."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class TypesetDocument(QTextDocument):
    """A text document of Markdown and LaTeX formulas.

    Its only pictures are those handed to `picture_format`.
    """

    def __init__(self) -> None:
        super().__init__(undoRedoEnabled=False, documentMargin=0)
        self._pictures: list[QImage] = []
        self.widest_formula = 0.0  # in pixels, before any shrinking
        self.colours: Mapping[str, str] = {}  # of the things that words can name
        self.things: set[str] = set()  # that the text names

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        number = QUrl(name).path()
        if number.isdecimal() and int(number) < len(self._pictures):
            return self._pictures[int(number)]
        return QImage(1, 1, QImage.Format.Format_Alpha8)  # given nothing, Qt would look for a file

    def picture_format(self, image: QImage) -> QTextImageFormat:
        look = QTextImageFormat()
        look.setName(f"picture:{len(self._pictures)}")
        look.setWidth(math.floor(image.deviceIndependentSize().width()))
        look.setHeight(math.floor(image.deviceIndependentSize().height()))
        self._pictures.append(image)
        return look

    def typeset(self, markdown: str, foreground: str, background: str, ratio: float, room: float) -> None:
        """Show `markdown`, with `ratio` dots to a pixel and formulas at most `room` pixels wide."""
        deadline = time.thread_time() + _TEXT_SECONDS
        env: dict[str, Any] = {"outlines": [], "spent": 0, "deadline": deadline, "refused": False}
        self.things = set()
        env |= {"colours": self.colours, "things": self.things}
        with _without_garbage_collection():
            body = _parser().render(markdown.replace(_SLOT, ""), env).strip()
        if env["refused"]:
            body += f"<p><i>{_REFUSAL}</i></p>"
        em = QFontInfo(self.defaultFont()).pixelSize()
        gap = round(em * 0.45)
        self.clear()
        self._pictures = []
        self.setDefaultStyleSheet(
            f"p, ul, ol, pre, table {{margin-top: 0; margin-bottom: {gap}px}}"
            f"h1, h2, h3, h4, h5, h6 {{margin-top: {gap}px; margin-bottom: {gap // 2}px; font-weight: 600}}"
            f"p.formula {{margin-bottom: {gap * 3 // 2}px}}"
            "h1 {font-size: x-large} h2 {font-size: large} h3, h4, h5, h6 {font-size: medium}"
            f"p, li {{line-height: {em // 5}; -qt-line-height-type: line-distance}}"
            f"td, th {{padding: 0 {gap}px}} "
            f"th {{font-weight: normal; color: {blend(background, foreground, 0.7)}}}"
        )
        self.setIndentWidth(em * 1.5)
        self.setHtml(body)
        self.widest_formula = max((o.width for o in env["outlines"]), default=0) * em * _FORMULA_SIZE + 2
        edit = QTextCursor(self)
        edit.beginEditBlock()
        slot = QTextCursor(self)
        for outline in env["outlines"]:
            slot = self.find(_SLOT, slot)
            shrink = min(max((room - 2) / (outline.width * em * _FORMULA_SIZE), _TIGHTEST), 1)
            slot.setCharFormat(self._on_baseline(outline, em * _FORMULA_SIZE * shrink, foreground, ratio))
        edit.endEditBlock()

    def paint(self, painter: QPainter, part: QRectF) -> None:
        """Paint a part of the document in black, whatever the theme."""
        context = QAbstractTextDocumentLayout.PaintContext()
        context.clip, context.palette = part, QPalette(Qt.GlobalColor.white)
        painter.setClipRect(part)
        self.documentLayout().draw(painter, context)

    def _on_baseline(
        self, outline: TypesetFormula, em: float, foreground: str, ratio: float
    ) -> QTextImageFormat:
        """Qt hangs a picture by the descent of its own font, so it gets a font that descends far enough."""
        font, depth = self.defaultFont(), math.ceil(outline.depth * em - 0.25)
        # As high as the text at least: from a baseline between two pixels, words and pictures round apart.
        above = math.ceil(max(outline.height * em, QFontMetricsF(font).ascent()))
        font.setPixelSize(max(QFontInfo(font).pixelSize(), 3 * depth))  # fonts descend by under a third
        while (below := QFontMetrics(font).descent()) < depth and font.pixelSize() < _LARGEST_FONT:
            font.setPixelSize(font.pixelSize() + 1)
        look = self.picture_format(picture_of(outline, em, above, max(below, depth), foreground, ratio))
        look.setFont(font)
        look.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
        return look


class MarkdownView(QTextBrowser):
    """Shows Markdown with formulas, following the theme, the text size and the pixel ratio."""

    def __init__(self, appearance: Appearance, scale: float = 1.0) -> None:
        super().__init__(openLinks=False)
        self._appearance, self._scale = appearance, scale
        self._markdown = ""
        self._page = TypesetDocument()
        self._page.setParent(self)
        self._room = 0
        self.setDocument(self._page)
        self.setFrameShape(QFrame.Shape.NoFrame)
        appearance.changed.connect(self._typeset)

    @property
    def markdown(self) -> str:
        return self._markdown

    def set_markdown(self, text: str) -> None:
        if text != self._markdown:
            self._markdown = text
            self._typeset()

    def set_colours(self, colours: Mapping[str, str]) -> None:
        """Give the colours of the things that words can name."""
        old, self._page.colours = self._page.colours, colours
        if any(old.get(thing) != colours.get(thing) for thing in self._page.things):
            self._typeset()

    def _typeset(self) -> None:
        if not self._markdown:
            self._page.clear()
            return
        style, scrolled = self._appearance.style, self.verticalScrollBar().value()
        self._room = self._room_now()
        font = QApplication.font()
        font.setPointSizeF(font.pointSizeF() * self._scale)
        self._page.setDefaultFont(font)
        self._page.typeset(
            self._markdown, style.foreground, style.background, self.devicePixelRatioF(), self._room
        )
        self.setTextCursor(QTextCursor(self._page))  # left at the end, it would scroll the view there
        self.verticalScrollBar().setValue(scrolled)

    def _room_now(self) -> int:
        """Return the width for text, less a scroll bar, so that one coming or going changes nothing."""
        bar = self.verticalScrollBar().sizeHint().width()
        return self.maximumViewportSize().width() - bar - round(2 * self._page.documentMargin())

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        room = self._room_now()
        if room != self._room and self._page.widest_formula > min(room, self._room):
            self._typeset()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._typeset()
        return super().event(event)
