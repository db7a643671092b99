"""The Help menu: the manual, the shortcut sheet and the About box."""

from __future__ import annotations

import html
import re

from PySide6.QtCore import Qt, QUrl, qVersion
from PySide6.QtGui import QImage, QTextCharFormat, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMessageBox, QTextBrowser, QVBoxLayout, QWidget

from linviz import __version__
from linviz.folders import DOCS
from linviz.gui.canvas.keyboard import KEYS
from linviz.gui.commands import Commands
from linviz.gui.dialogs.messages import fit_to_screen, message_box, show_dialog
from linviz.gui.icons import application_icon
from linviz.gui.key_names import with_native_keys
from linviz.gui.widgets import ems


def _show_page(parent: QWidget, title: str, page: QTextBrowser, width: float) -> None:
    dialog = QDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(title)
    dialog.resize(ems(width), min(ems(52), parent.height()))
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
    buttons.rejected.connect(dialog.reject)
    back = buttons.addButton("Back", QDialogButtonBox.ButtonRole.ResetRole)
    back.clicked.connect(page.backward)
    back.hide()
    page.backwardAvailable.connect(back.setVisible)
    page.document().setDocumentMargin(ems(1.2))
    layout = QVBoxLayout(dialog)
    page.setAccessibleName(title)
    layout.addWidget(page)
    layout.addWidget(buttons)
    fit_to_screen(dialog)
    dialog.show()


class _Manual(QTextBrowser):
    """The pages of docs/, with this system's keys, and pictures no wider than the text."""

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource.value:
            page = super().loadResource(kind, name)
            return page and with_native_keys(bytes(page.data()).decode())
        image = QImage(str(DOCS / QUrl(name).path()))
        if not image.isNull():
            width = min(image.width(), round(ems(54) * self.devicePixelRatioF()))
            image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            image.setDevicePixelRatio(self.devicePixelRatioF())
        return image

    def doSetSource(
        self,
        name: QUrl | str,
        kind: QTextDocument.ResourceType = QTextDocument.ResourceType.UnknownResource,
    ) -> None:
        super().doSetSource(name, kind)
        if fragment := QUrl(name).fragment():
            self._anchor_headings()
            self.scrollToAnchor(fragment)

    def _anchor_headings(self) -> None:
        """Give each heading the anchor that GitHub would. Qt's Markdown gives it none."""
        block = self.document().begin()
        while block.isValid():
            if block.blockFormat().headingLevel():
                anchor, cursor = QTextCharFormat(), QTextCursor(block)
                anchor.setAnchor(True)
                anchor.setAnchorNames([re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")])
                cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
                cursor.mergeCharFormat(anchor)
            block = block.next()


def show_manual(parent: QWidget, file_name: str, title: str) -> None:
    """Open a page of docs/ in a dialog."""
    page = _Manual()
    page.setSearchPaths([str(DOCS)])
    page.setSource(QUrl(file_name))
    _show_page(parent, title, page, 62)


def show_shortcuts(parent: QWidget, commands: Commands) -> None:
    """Open a dialog that lists the keyboard shortcuts."""
    on_plane = [("1 to 9, 0", "Pick a class"), *((with_native_keys(key), what) for key, what in KEYS)]
    sheet = ""
    for heading, keys in (("On the plane", on_plane), ("Anywhere", commands.shortcuts())):
        rows = (
            f"<tr><td width=170><b>{html.escape(key)}</b></td><td>{html.escape(what)}</td></tr>"
            for key, what in keys
        )
        sheet += f"<h3>{heading}</h3><table cellpadding=2>{''.join(rows)}</table>"
    page = QTextBrowser()
    page.setHtml(sheet)
    _show_page(parent, "Keyboard shortcuts", page, 42)


def show_about(parent: QWidget) -> None:
    """Open the About box."""
    text = (
        f"linviz {__version__}\n\nExplore and teach linear models. It never uses the network.\n\n"
        f"Free software under the MIT licence. It uses Qt {qVersion()} and PySide6 under the GNU LGPL 3, "
        "and NumPy, matplotlib and other libraries under their own licences. "
        "An installed linviz holds their texts in its “licences” folder."
    )
    box = message_box(parent, QMessageBox.Icon.NoIcon, text)
    box.setWindowTitle("About linviz")
    box.setIconPixmap(application_icon().pixmap(72))
    show_dialog(box)
