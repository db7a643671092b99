"""A student who does what each shipped task's prompt says, with the mouse and the keyboard."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from linviz.gui.checking.scripted_mouse import RIGHT, ScriptedMouse
from tests.gui.looking import control


class Student:
    def __init__(self, window):
        self.window, self.mouse = window, ScriptedMouse(window)
        self.click, self.drag = self.mouse.click, self.mouse.drag

    def fill(self, name, value):
        box = control(self.window, name)
        box.selectAll()
        QTest.keyClicks(box, str(value))
        QTest.keyClick(box, Qt.Key.Key_Return)
        self.mouse.wait_until_idle()

    def weights(self, *values):
        for name, value in zip([*("w₁", "w₂")[: len(values) - 1], "b"], values, strict=True):
            self.fill(name, value)

    def choose(self, name, title):
        box = control(self.window, name)
        box.setCurrentIndex(box.findText(title))
        assert box.currentText() == title
        self.mouse.wait_until_idle()

    def tick(self, name):
        box = control(self.window, name)
        QTest.mouseClick(box, Qt.MouseButton.LeftButton, pos=QPoint(6, box.height() // 2))
        self.mouse.wait_until_idle()

    def slide(self, name, pages):
        for _ in range(abs(pages)):
            slider = control(self.window, name)
            end = QPoint(slider.width() - 2 if pages > 0 else 1, slider.height() // 2)
            QTest.mouseClick(slider, Qt.MouseButton.LeftButton, pos=end)
            self.mouse.wait_until_idle()

    def press(self, key):
        [action] = [a for a in self.window.actions() if key in (s.toString() for s in a.shortcuts())]
        action.trigger()
        self.mouse.wait_until_idle()

    def generate(self, name, value):
        self.press("G")
        self.fill(name, value)

    def right_clicks(self, *places):
        for place in places:
            self.click(place, RIGHT)

    def erase(self, *path):
        self.press("E")
        self.drag(*path)

    def move_group(self, corner, opposite, by):
        self.press("S")
        self.drag(corner, opposite)
        scene, row = self.window.document.scene, self.window.document.selected[0]
        start = np.array([scene.data[name].values[row] for name in scene.features])
        self.drag(tuple(start), tuple(start + by))

    def handles_to(self, *places):
        """The nearer handle to the first place, then the other handle to the second."""
        for turn, place in enumerate(places):
            handles = self.window.canvas.plot.handles()
            order = np.argsort(np.hypot(*(handles - places[0]).T))
            self.drag(tuple(handles[order[turn]]), place)

    def turn_line(self, degrees, through=(0, 0)):
        """Swing one handle anticlockwise about the other, then slide the line to pass through a place."""
        pivot, handle = self.window.canvas.plot.handles() @ [1, 1j]
        arc = pivot + (handle - pivot) * np.exp(1j * np.radians(np.linspace(0, degrees, 4))) * [
            1,
            0.5,
            0.5,
            0.5,
        ]
        self.drag(*((place.real, place.imag) for place in arc))
        self.slide_line(through - self.window.canvas.plot.handles().mean(axis=0))

    def slide_line(self, by):
        middle = self.window.canvas.plot.handles().mean(axis=0)
        self.drag(tuple(middle), tuple(middle + by))

    def drag_in_view(self, start, *stops):
        ScriptedMouse(self.window, self.window.views.current.canvas).drag(start, *stops)

    def pull_view_down(self, pixels):
        mouse = ScriptedMouse(self.window, self.window.views.current.canvas)
        start = QPointF(mouse.canvas.rect().center())
        mouse.press(start)
        for share in (0.3, 0.6, 1):
            mouse.move(start + QPointF(0, pixels * share))
        mouse.release()
        mouse.wait_until_idle()


SOLUTIONS = {
    "regression_to_classification": [
        lambda s: s.handles_to((0.5, 1.3), (5.5, 6.1)),
        lambda s: s.drag((6.075, 7.133), (6.075, 1.5)),
        lambda s: s.choose("Model", "Least-squares classifier"),
        lambda s: s.pull_view_down(140),
        lambda s: s.fill("Threshold", 1.6),
        lambda s: s.click((4.6, 5)),
    ],
    "pseudo_inverse": [
        lambda s: s.drag_in_view((0, 2), (0.8, 1.5)),
        lambda s: s.slide_line((0, 1.75)),
        lambda s: s.weights(0.8, 1.5),
        lambda s: s.tick("Intercept"),
        lambda s: s.choose("Targets", "One-hot"),
        lambda s: s.fill("w₁", 3),
        lambda s: s.generate("Points", 3000),
        lambda s: s.generate("Share of B", 0.1),
    ],
    "line_to_probability": [
        lambda s: s.click((9, 1)),
        lambda s: s.fill("b", -2.5),
        lambda s: s.slide("Steepness", 4),
        lambda s: s.fill("Epochs", 1000),
        lambda s: s.fill("Threshold", 0.88),
        lambda s: s.fill("Epochs", 20000),
        lambda s: s.click((1.5, 1)),
    ],
    "logistic_geometry": [
        lambda s: s.weights(1, 0, 0),
        lambda s: (s.drag((1, -2), (3, -1)), s.drag((-1, 2), (-3, 1))),
        lambda s: s.turn_line(-52),
        lambda s: s.drag((1, 1), (-27, 1)),
        lambda s: s.turn_line(-75),
        lambda s: s.turn_line(115),
        lambda s: s.drag((4, 0), (14, 0)),
        lambda s: s.drag((4, 0), (-14, 8)),
    ],
    "least_squares_fails": [
        lambda s: s.right_clicks(*((x, y) for x in (13, 14, 15) for y in (-10, -11))),
        lambda s: s.erase((12, -8), (14, -8), (14, -9), (12, -9), (12, -10), (14, -10)),
        lambda s: s.choose("Model", "Logistic regression"),
        lambda s: s.move_group((-1.6, 1.7), (1.6, -1.7), (-3.5, 3.5)),
        lambda s: s.fill("Degree", 2),
        lambda s: s.choose("Model", "Linear discriminant (LDA)"),
    ],
    "gradient_descent": [
        lambda s: s.fill("Epochs", 50),
        lambda s: s.fill("Learning rate", 0.4),
        lambda s: s.fill("Learning rate", 1.1),
        lambda s: (s.tick("Standardise"), s.fill("Learning rate", 0.5)),
        lambda s: s.choose("Optimizer", "SGD"),
        lambda s: s.fill("Learning rate", 0.02),
        lambda s: s.choose("Optimizer", "Newton's method"),
    ],
    "thresholds": [
        lambda s: s.slide("Threshold slider", 12),
        lambda s: s.fill("Threshold", 0.04),
        lambda s: s.fill("Threshold", 0.3),
        lambda s: s.drag_in_view((0.02, 0.2), (0.12, 0.9)),
        lambda s: s.drag_in_view((0.9, 0.2), (0.7, 0.6)),
        lambda s: s.fill("Threshold", 0.09),
    ],
    "overfitting": [
        lambda s: s.fill("Degree", 3),
        lambda s: s.fill("Degree", 10),
        lambda s: s.fill("Degree", 3),
        lambda s: s.fill("Ridge λ", 0.001),
        lambda s: s.tick("Standardise"),
        lambda s: s.generate("Points", 400),
        lambda s: s.fill("Ridge λ", 0.1),
    ],
    "widest_margin": [
        lambda s: s.weights(5, 3, -6),
        lambda s: s.fill("Epochs", 10),
        lambda s: s.drag((2, 3), (-1.5, 0)),
        lambda s: s.turn_line(8, through=(1, 2)),
        lambda s: (s.drag((4, 4), (5, 5)), s.drag((0, 1), (-1, 0))),
        lambda s: s.fill("Cost C", 0.05),
    ],
}
