"""Finding controls by their accessible names, and reading the screen."""

import numpy as np
from matplotlib.colors import to_rgb
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QLabel, QLineEdit, QListView, QMessageBox, QWidget

from linviz.gui.checking.scripted_mouse import wait_until
from linviz.gui.sections import Section


def control(window, name, kind=QWidget):
    """The visible control of this name. A section that hides it is unfolded first, as a user would."""
    named = [w for w in window.findChildren(kind) if w.accessibleName() == name]
    if not any(w.isVisible() for w in named):
        for section in window.findChildren(Section):
            if any(section.body.isAncestorOf(w) and w.isVisibleTo(section.body) for w in named):
                section.heading.setChecked(True)
    return next(w for w in named if w.isVisible())


def unfold_all(panel):
    for section in panel.findChildren(Section):
        section.heading.setChecked(True)


def toggle_shown(window, name):
    """Tick or clear a box under the plane's Show button."""
    menu = window.plane.show_button.menu()
    menu.show()
    control(menu, name).click()
    menu.close()


def pick(window, name, value):
    box = control(window, name)
    box.setCurrentIndex(next(i for i in range(box.count()) if box.itemData(i) == value))


def choose_from(menu, text):
    """Pick an item of an open menu. The menu closes first, and may be gone afterwards."""
    menu.setActiveAction(next(action for action in menu.actions() if action.text() == text))
    QTest.keyClick(menu, Qt.Key.Key_Return)


def activate(window):
    """Shortcuts and the focus work only in the active window."""
    window.activateWindow()
    wait_until(window.isActiveWindow)


def words(widget):
    shown = (label.text() for label in widget.findChildren(QLabel) if label.isVisible())
    return "\n".join(shown).replace("\xa0", " ")


def dialog(window, kind=QDialog):
    return next((d for d in reversed(window.findChildren(kind)) if d.isVisible()), None)


def answer(window, button):
    dialog(window, QMessageBox).button(button).click()


def choose_file(window, path):
    box = dialog(window, QFileDialog)
    box.setDirectory(str(path.parent))
    box.findChild(QListView, "listView").clearSelection()  # typing would; the suggested name may be selected
    box.findChild(QLineEdit, "fileNameEdit").setText(path.name)
    box.accept()


def pixels(widget):
    """What is on the screen, as rows of RGB."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)


def shows(mouse, place, colour, reach=2, tolerance=40):
    """Whether a pixel near a place on the canvas has about this colour."""
    x, y = (round(v * mouse.canvas.device_pixel_ratio) for v in mouse.position(place).toTuple())
    patch = pixels(mouse.canvas)[y - reach : y + reach + 1, x - reach : x + reach + 1]
    return bool((np.abs(patch - 255 * np.array(to_rgb(colour))).max(axis=-1) <= tolerance).any())


def on_boundary(result, x):
    (a, b), c = result.shown.weights, result.shown.intercept
    return x, (result.cutoff - c - a * x) / b
