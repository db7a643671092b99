"""With the largest text, every screen and dialog fits a small display, and nothing is cut off or covered."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from linviz.analysis.views import VIEWS
from linviz.gui.appearance import TEXT_SIZES
from linviz.scene.lessons import LESSONS
from linviz.scene.workspace import Workspace
from tests.gui.layout import faults
from tests.gui.lessons.student import Student
from tests.gui.looking import control, dialog, unfold_all
from tests.homework import homework
from tests.scenes import blobs
from tests.tables import mixed_scene

# 1024 x 768, 1366 x 768, and 1920 x 1080 at 150%, less a title bar and a task bar.
ROOMS = (QSize(1024, 690), QSize(1366, 690), QSize(1280, 645))


@pytest.fixture
def look(window, mouse):
    """Looks at the window or a dialog on each screen. The faults are told together at the end of the test."""
    found = {}

    def look(name, widget=window):
        usual = widget.size()
        for room in ROOMS:
            for _ in range(4):  # each pass lets one more level of the layout settle
                widget.resize(room if widget is window else usual.boundedTo(room))
                QApplication.processEvents()
            mouse.wait_until_idle()
            too_large = [] if widget.size().boundedTo(room) == widget.size() else [f"{name} is too large"]
            for fault in (*too_large, *faults(widget)):
                found.setdefault(fault, f"{name} at {room.toTuple()}, {widget.size().toTuple()}")

    window.appearance.set_text_size(max(TEXT_SIZES))
    yield look
    window.appearance.set_text_size(100)
    assert not found, "\n".join(f"{fault}: {where}" for fault, where in found.items())


def present(window):
    window.toggle_presenting()
    window.setWindowState(Qt.WindowState.WindowNoState)


def test_the_window(window, mouse, show, look):
    look("empty")
    window.resize(ROOMS[0])
    QApplication.processEvents()
    assert window.canvas.width() > window.width() / 2
    window.commands["generate-gaussians"].trigger()
    window.commands["tool-line"].trigger()
    unfold_all(window.controls)
    mouse.wait_until_idle()
    look("generated")
    show(replace(mixed_scene("y ~ a + b + C(group) + log(c) + I(a^2)"), locked=True))
    look("regression")
    assert window.controls.question.formula.box.verticalScrollBar().maximum() == 0
    window.commands["table"].trigger()
    look("table")
    window.lessons.open(LESSONS[0])
    mouse.wait_until_idle()
    look("lesson")


@pytest.mark.parametrize("large", [False, True])
def test_the_views(window, mouse, show, look, large):
    show(blobs(optimizer="gd", epochs=5).with_display(large=large))
    for name in VIEWS:
        window.views.show(name)
        mouse.wait_until_idle()
        look(name)


def test_presenting(window, mouse, show, look):
    present(window)
    window.commands["generate-gaussians"].trigger()
    mouse.wait_until_idle()
    look("generated")
    show(mixed_scene("y ~ a + b + C(group)").with_display(large=True))
    look("regression")
    window.lessons.open(LESSONS[0])
    mouse.wait_until_idle()
    look("lesson")


def test_a_lesson_and_its_editor(window, mouse, look):
    window.document.open(Workspace(homework()))
    look("guess")
    Student(window).solve_step()
    look("solved")
    for command in ("all-controls", "all-controls", "next-step", "next-step", "next-step"):
        window.commands[command].trigger()
        look(command)
    window.document.go_to_step(0)
    editor = window.lessons.edit()
    for tab in range(editor.form.count()):
        editor.form.setCurrentIndex(tab)
        look(editor.form.tabText(tab), editor)
    editor.reject()


def test_the_dialogs(window, mouse, show, look):
    def look_at_dialog(name):
        if (box := dialog(window)) is not None:
            if not isinstance(box, QFileDialog):
                look(name, box)
                seen.add(type(box).__name__)
            box.reject()

    def open_each(actions):
        for action in actions:
            if action.isEnabled():
                action.trigger()
                look_at_dialog(action.objectName())

    seen, commands = set(), window.commands
    window.files.open_text("a,b,c,d\n1,2,3,x\n2,1,5,y\n3,5,4,x\n4,3,9,y\n5,9,2,x\n")
    look_at_dialog("outcome")
    mouse.wait_until_idle()
    unfold_all(window.controls)
    for name in ("Add features", "Interaction", "+ Filter"):
        control(window, name).click()
        look_at_dialog(name)
    window.exports.show_coefficients()
    look_at_dialog("coefficients")
    asking = [action for action in window.actions() if action.text().endswith("…")]
    open_each([*asking, commands["user-guide"], commands["keyboard-shortcuts"], commands["about-linviz"]])
    elsewhere = [action for action in asking if not action.isEnabled()]
    window.lessons.open(LESSONS[0])
    mouse.wait_until_idle()
    open_each(elsewhere)
    assert seen >= {"AxesDialog", "PreviewDialog", "LessonEditor", "FilterDialog"}
