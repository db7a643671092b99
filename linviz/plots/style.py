"""Colours and sizes that every plot shares."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache

from matplotlib import font_manager
from matplotlib.colors import to_hex, to_rgb
from matplotlib.font_manager import FontProperties

# For lines beside the primary one, so that they differ by dash as well as by colour.
OTHER_LINES = (
    ("#7b3fa0", (4.0, 2.0)),
    ("#00876c", (1.0, 1.5)),
    ("#c1272d", (6.0, 1.5, 1.0, 1.5)),
    ("#8c6d1f", (2.0, 2.0)),
    ("#2b8cbe", (8.0, 2.0)),
    ("#d1569c", (4.0, 1.5, 1.0, 1.5, 1.0, 1.5)),
)
# In black and white, the grey of each class or series. Neighbours lie far apart, and no two are equal.
TONES = (
    *("#262626", "#c2c2c2", "#777777", "#4b4b4b", "#9c9c9c"),
    *("#272727", "#c3c3c3", "#787878", "#4c4c4c", "#9d9d9d"),
)
_FONT = "DejaVu Sans"  # comes with matplotlib
_FALLBACK_FONTS = (
    *("WenQuanYi Micro Hei", "Droid Sans Fallback", "Arial Unicode MS"),
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI", "Segoe UI Symbol"),
    *("Noto Sans Devanagari", "Noto Sans Thai"),
    # Last, as they have PostScript outlines, which matplotlib declares to be TrueType in a PDF.
    *("Noto Sans CJK SC", "Noto Sans CJK JP", "Source Han Sans"),
    *("PingFang SC", "Hiragino Sans", "Hiragino Sans GB", "Apple SD Gothic Neo"),
)


@dataclass(frozen=True)
class Style:
    """The colours and the text size of the plots, for a light or a dark theme."""

    dark: bool = False
    text_size: float = 9.5  # in points
    weight: float = 1.0  # multiplies the widths of lines and the sizes of markers
    grid: bool = False
    palette: tuple[str, ...] = ()  # for black and white: the colours that must still be told apart

    @property
    def greyscale(self) -> bool:
        return bool(self.palette)

    @property
    def background(self) -> str:
        return "#1b1d21" if self.dark else "#ffffff"

    @property
    def foreground(self) -> str:
        return "#eceef1" if self.dark else "#000000" if self.greyscale else "#1b1d21"

    @property
    def muted(self) -> str:
        return "#a9afb8" if self.dark else "#505050" if self.greyscale else "#5c6370"

    @property
    def faint(self) -> str:
        return "#565c66" if self.dark else "#a0a0a0" if self.greyscale else "#b4b9c1"

    @property
    def accent(self) -> str:
        """The colour of what the user is dragging or has selected."""
        return "#d9a5ff" if self.dark else "#7b3fa0"

    def solid(self, colour: str) -> str:
        """Return a class or line colour, lightened in the dark theme, or its tone in black and white."""
        if colour in self.palette:
            return TONES[self.palette.index(colour) % len(TONES)]
        return blend(colour, "#ffffff", 0.28) if self.dark else colour

    def tint(self, colour: str) -> str:
        """The colour of a class's region."""
        return blend(self.background, self.solid(colour), 0.26 if self.dark else 0.2)

    def other_line(self, index: int) -> tuple[str, tuple[float, ...]]:
        colour, dashes = OTHER_LINES[index % len(OTHER_LINES)]
        return self.muted if self.greyscale else self.solid(colour), dashes


@lru_cache(maxsize=512)
def blend(colour: str, other: str, share: float) -> str:
    """Mix a share of `other` into a colour."""
    red, green, blue = (a + (b - a) * share for a, b in zip(to_rgb(colour), to_rgb(other), strict=True))
    return to_hex((red, green, blue))


def font_for(text: str, size: float) -> FontProperties:
    """Return a font that can draw `text`.

    The system's fonts for other scripts are large, so they load only for text that needs them.
    """
    usual = font_manager.get_font(font_manager.findfont(_FONT))
    covered = all(usual.get_char_index(ord(letter)) for letter in text if letter != "\n")
    return FontProperties(family=[_FONT, *(() if covered else _installed_fallbacks())], size=size)


@cache
def _installed_fallbacks() -> tuple[str, ...]:
    installed = {font.name for font in font_manager.fontManager.ttflist}
    return tuple(name for name in _FALLBACK_FONTS if name in installed)
