"""Finding controls by their accessible names, and reading the screen."""

import numpy as np
from matplotlib.colors import to_rgb
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialog, QLabel, QMessageBox, QWidget


def control(window, name, kind=QWidget):
    return next(w for w in window.findChildren(kind) if w.accessibleName() == name and w.isVisible())


def pick(window, name, value):
    box = control(window, name)
    box.setCurrentIndex(next(i for i in range(box.count()) if box.itemData(i) == value))


def words(widget):
    shown = (label.text() for label in widget.findChildren(QLabel) if label.isVisible())
    return "\n".join(shown).replace("\xa0", " ")


def dialog(window, kind=QDialog):
    return next((d for d in reversed(window.findChildren(kind)) if d.isVisible()), None)


def answer(window, button):
    dialog(window, QMessageBox).button(button).click()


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
