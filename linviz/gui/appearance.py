"""Theme and text size, for the widgets and the plots alike."""

from __future__ import annotations

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QPalette
from PySide6.QtWidgets import QApplication

from linviz.gui.user_files import preferences
from linviz.gui.widgets import Label
from linviz.plots.projector_style import ProjectorStyle
from linviz.plots.style import Style, blend

THEMES = {"system": "Follow the system", "light": "Light", "dark": "Dark"}
TEXT_SIZES = {100: "Normal", 115: "Large", 135: "Larger", 160: "Largest"}  # per cent
_PRESENTING_TEXT = 1.55
_PRESENTING_CONTROLS = 0.75  # of the presenting text
_PRESENTING_LINES = 1.6


class Appearance(QObject):
    """The current theme, text size and presenting mode. It emits `changed` when one of them does."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        stored = preferences()
        self.theme = next((key for key in THEMES if key == stored.value("theme")), "system")
        self.text_size = next((key for key in TEXT_SIZES if str(key) == str(stored.value("text_size"))), 100)
        self.presenting = False
        self.style = Style()
        self._apply()
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    @property
    def scale(self) -> float:
        return max(self.text_size / 100, _PRESENTING_TEXT if self.presenting else 1.0)

    def controls_font(self) -> QFont:
        """The font of controls. While presenting they are the lecturer's, and can be smaller."""
        font = QFont()
        if self.presenting:
            font.setPointSizeF(font.pointSizeF() * _PRESENTING_CONTROLS)
        return font

    def set_theme(self, theme: str) -> None:
        self.theme = theme
        preferences().setValue("theme", theme)
        self._apply()

    def set_text_size(self, per_cent: int) -> None:
        self.text_size = per_cent
        preferences().setValue("text_size", per_cent)
        self._apply()

    def set_presenting(self, presenting: bool) -> None:
        self.presenting = presenting
        self._apply()

    def _apply(self) -> None:
        system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.theme == "dark" or (self.theme == "system" and system_is_dark)
        text_size = Style().text_size * self.scale
        self.style = (
            ProjectorStyle(dark, text_size, _PRESENTING_LINES) if self.presenting else Style(dark, text_size)
        )
        if QApplication.style().name() != "fusion":  # the one style that honours a palette on every system
            QApplication.setStyle("fusion")
        if QApplication.palette() != (palette := _palette(self.style)):
            QApplication.setPalette(palette)
            if dark:  # Fusion outlines a box in a darker shade, which would leave an empty one invisible
                palette.setColor(QPalette.ColorRole.Base, QColor(self.style.faint))
            for kind in ("QCheckBox", "QRadioButton"):
                QApplication.setPalette(palette, kind)  # type: ignore[arg-type]
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
        font.setPointSizeF(max(font.pointSizeF(), 9.5) * self.scale)
        if QApplication.font() != font:
            QApplication.setFont(font)
            for widget in QApplication.allWidgets():
                if isinstance(widget, Label):
                    widget.follow_font()
        self.changed.emit()


def _palette(style: Style) -> QPalette:
    window = "#25282d" if style.dark else "#f5f6f8"
    palette = QPalette(QColor("#343840" if style.dark else "#f7f8fa"), QColor(window))
    role = QPalette.ColorRole
    texts = (role.WindowText, role.Text, role.ButtonText, role.ToolTipText)
    highlight = "#4f9be0" if style.dark else "#1769b5"
    colours = dict.fromkeys(texts, style.foreground) | {
        role.Base: style.background,
        role.ToolTipBase: style.background,
        role.AlternateBase: blend(window, style.foreground, 0.055),
        role.PlaceholderText: style.muted,
        role.Highlight: highlight,
        role.Accent: highlight,
        role.Link: highlight,
        role.HighlightedText: style.background,
        role.LinkVisited: "#6fcf97" if style.dark else "#14733a",  # the colour of good news
        role.BrightText: "#ffb86b" if style.dark else "#a8430b",  # and of a warning
    }
    for which, colour in colours.items():
        palette.setColor(which, QColor(colour))
    for which in texts:
        palette.setColor(QPalette.ColorGroup.Disabled, which, QColor(blend(window, style.foreground, 0.4)))
    for which, colour in ((role.Base, window), (role.Highlight, style.faint), (role.Accent, style.faint)):
        palette.setColor(QPalette.ColorGroup.Disabled, which, QColor(colour))
    return palette
