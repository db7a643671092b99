"""What the self-check does with the window. Each check raises if its outcome is wrong."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QLabel, QTextBrowser, QWidget

from linviz.analysis.marking import mark_files
from linviz.analysis.programs import LANGUAGES, program
from linviz.analysis.result import Result
from linviz.analysis.views import VIEWS
from linviz.folders import DOCS, RESOURCES
from linviz.gui.checking.scripted_mouse import ScriptedMouse, wait_until
from linviz.gui.formulas import formula_picture
from linviz.gui.icons import application_icon
from linviz.gui.window import MainWindow
from linviz.plots.export import export_gif
from linviz.scene.comparison_models import comparison_models_for
from linviz.scene.exercises import Question
from linviz.scene.homework import student_copy
from linviz.scene.lessons import LESSONS
from linviz.scene.new_scenes import blank
from linviz.scene.project import Project, Step
from linviz.scene.project_file import save_project
from linviz.scene.question_edits import with_typed_formula
from linviz.scene.samples import SAMPLES
from linviz.scene.scene import Split
from linviz.scene.workspace import Workspace
from linviz.solver import MODELS

_CLICKS = (((2, 2), (3, 5), (5, 3), (7, 6)), ((8, 8), (6, 8), (8, 4), (4, 4)))  # the classes overlap
_SIGNATURES = {".png": b"\x89PNG", ".svg": b"<svg", ".pdf": b"%PDF"}
_EMBEDDED_FONT = b"/FontFile2"  # TrueType, in a PDF
_PASSED = ("пройден", "не пройден")


class CheckFailed(Exception):
    """A check found the wrong outcome."""


def _expect(holds: object, otherwise: str) -> None:
    if not holds:
        raise CheckFailed(otherwise)


def _is_blank(image: QImage) -> bool:
    pixels = image.convertToFormat(QImage.Format.Format_ARGB32)
    return not np.ptp(np.frombuffer(pixels.constBits(), np.uint32))


def _expect_drawn(widget: QWidget, what: str) -> None:
    _expect(widget.isVisible() and not _is_blank(widget.grab().toImage()), f"{what} is blank.")


class CheckContext:
    """The window that is being checked, and a folder to write in."""

    def __init__(self, window: MainWindow, folder: Path) -> None:
        self.window, self.folder, self.mouse = window, folder, ScriptedMouse(window)
        self.document = window.document

    def fitted(self, what: str) -> Result:
        self.mouse.wait_until_idle()
        result = self.document.result
        if result is None or result.fit is None or not result.fit.is_fitted:
            raise CheckFailed(f"{what} has no fit.")
        return result

    def start_afresh(self) -> None:
        """Open an empty plane, so that the window has no unsaved work to ask about."""
        self.document.open(Workspace.of_scene(blank()))
        self.mouse.wait_until_idle()

    def click_in_points(self) -> Result:
        self.start_afresh()
        for code, places in enumerate(_CLICKS):
            self.document.pick_class(code)
            for place in places:
                self.mouse.click(place)
        return self.fitted("The clicked scene")

    def train(self) -> Result:
        """Open and fit a scene that is trained in steps, with a test set and other models."""
        scene = self.click_in_points().scene.with_settings(optimizer="gd", epochs=5)
        scene = replace(scene, split=Split(0.25), compare=tuple(comparison_models_for(scene)))
        self.document.open(Workspace.of_scene(scene))
        return self.fitted("The trained scene")

    def open_regression(self) -> Result:
        """Open and fit a formula with a log, a category and an interaction."""
        penguins = next(sample for sample in SAMPLES if sample.name == "penguins").scene()
        scene = with_typed_formula(penguins, "log(body_mass_g) ~ flipper_length_mm * species")
        self.document.open(Workspace.of_scene(scene))
        return self.fitted("The formula")

    def open(self, path: Path) -> Result:
        _expect(self.window.open(path), f"{path.name} did not open.")
        return self.fitted(path.name)


def _show_the_window(context: CheckContext) -> None:
    wait_until(context.window.windowHandle().isExposed)
    context.mouse.wait_until_idle()
    _expect_drawn(context.window.canvas, "The plane")
    _expect(not application_icon().pixmap(32).isNull(), "The icon cannot be drawn.")


def _draw_text(_: CheckContext) -> None:
    """With no font, Qt draws nothing, or the same box for each letter."""
    labels = QLabel("lin"), QLabel("viz")
    for label in labels:
        label.setFixedSize(100, 40)
    one, other = (label.grab().toImage() for label in labels)
    _expect(one != other, "Qt draws no text: it has found no font.")


def _add_points(context: CheckContext) -> None:
    scene = context.click_in_points().scene
    points = np.column_stack([scene.data[name].values for name in scene.features])
    clicked = np.concatenate(_CLICKS)
    _expect(points.shape == clicked.shape, f"{len(clicked)} clicks made {len(points)} points.")
    _expect(np.allclose(points, clicked, atol=0.1), "The points are not where the clicks were.")


def _fit_every_model(context: CheckContext) -> None:
    context.click_in_points()
    picker = context.window.findChild(QComboBox, "model")
    if picker is None:
        raise CheckFailed("There is no model picker.")
    for name in MODELS:
        picker.setCurrentIndex(picker.findData(name))
        picker.activated.emit(picker.currentIndex())
        _expect(context.fitted(name).scene.settings.model == name, f"Picking {name} did not fit it.")


def _open_every_sample(context: CheckContext) -> None:
    context.start_afresh()
    for sample in SAMPLES:
        context.window.files.open_sample(sample)
        context.fitted(sample.title)
        _expect(context.document.workspace.name == sample.title, f"{sample.title} did not open.")


def _open_every_lesson(context: CheckContext) -> None:
    context.start_afresh()
    for lesson in LESSONS:
        context.window.lessons.open(lesson)
        _expect(context.document.workspace.name == lesson.title, f"{lesson.title} did not open.")
        for step in range(len(context.document.workspace.pages)):
            context.document.go_to_step(step)
            context.mouse.wait_until_idle()
            screen = context.window.lessons.screen
            assert screen is not None
            _expect_drawn(screen.scroll, f"Step {step + 1} of {lesson.title}")
    # A lesson shows a formula as typed if the typesetter fails, which would hide a missing font.
    _expect(not _is_blank(formula_picture(r"\sum x_i^2", 20, "black", 1)[0]), "Formulas are blank.")


def _draw_every_view(context: CheckContext) -> None:
    """No one scene suits every view, so each is drawn for the first scene that suits it."""
    undrawn = dict.fromkeys(VIEWS, "")
    for open_scene in (context.train, context.click_in_points, context.open_regression):
        open_scene()
        for name in list(undrawn):
            context.window.views.show(name)
            context.mouse.wait_until_idle()
            view = context.window.views.view_stack.view(name)
            if isinstance(view.view_data, str):
                undrawn[name] = view.view_data
            else:
                _expect_drawn(getattr(view, "canvas", view), f"The {VIEWS[name].title} view")
                del undrawn[name]
    _expect(not undrawn, f"These views have nothing to show: {undrawn}")


def _open_a_workbook(context: CheckContext) -> None:
    scene = context.open(RESOURCES / "self-check" / "exam.xlsx").scene
    _expect(set(scene.classes) == {"pass", "fail"}, f"The workbook's classes were read as {scene.classes}.")


def _open_an_spss_file(context: CheckContext) -> None:
    scene = context.open(RESOURCES / "self-check" / "exam.sav").scene
    _expect(set(scene.classes) == {"pass", "fail"}, f"The value labels were read as {scene.classes}.")


def _open_an_old_encoding(context: CheckContext) -> None:
    rows = (f"{hours},5;{_PASSED[hours in (1, 2, 3, 5)]}" for hours in range(1, 13))
    path = context.folder / "экзамен.csv"
    path.write_text("\n".join(["часы подготовки;результат экзамена", *rows]), encoding="cp1251")
    classes = context.open(path).scene.classes
    _expect(set(classes) == set(_PASSED), f"The table's classes were read as {classes}.")


def _open_dates(context: CheckContext) -> None:
    rows = (f"{day} March 2024,{day * day}.5" for day in range(1, 29))
    path = context.folder / "growth.csv"
    path.write_text("\n".join(["day,height", *rows]), encoding="utf-8")
    day = context.open(path).scene.data["day"]
    _expect(day.format(day.values[0]) == "2024-03-01", f"The dates were read as a {day.kind}.")


def _save_and_reopen(context: CheckContext) -> None:
    rows, path = len(context.click_in_points().scene.data), context.folder / "points.linviz"
    context.window.files.saving.save_to(path, context.document.workspace)
    context.start_afresh()
    _expect(len(context.open(path).scene.data) == rows, "The project came back with other points.")


def _export_figures(context: CheckContext) -> None:
    context.click_in_points()
    for suffix, signature in _SIGNATURES.items():
        path = context.folder / f"plane{suffix}"
        context.window.exports.figure(path)
        _expect(signature in path.read_bytes()[:500], f"{path.name} is not what its name says.")
    _expect(_EMBEDDED_FONT in (context.folder / "plane.pdf").read_bytes(), "plane.pdf holds no font.")
    with Image.open(context.folder / "plane.png") as picture:
        _expect(np.ptp(np.asarray(picture)), "plane.png is blank.")


def _export_an_animation(context: CheckContext) -> None:
    export_gif(context.train(), context.folder / "training.gif")
    with Image.open(context.folder / "training.gif") as picture:
        _expect(getattr(picture, "is_animated", False), "training.gif does not move.")


def _export_a_handout(context: CheckContext) -> None:
    context.start_afresh()
    context.window.lessons.open(LESSONS[0])
    context.window.lessons.export_handout(context.folder / "handout.pdf")
    handout = (context.folder / "handout.pdf").read_bytes()
    _expect(b"/Image" in handout, "The handout has no figures.")
    _expect(_EMBEDDED_FONT in handout, "The handout holds no font.")


def _mark_homework(context: CheckContext) -> None:
    scene = context.click_in_points().scene
    step = Step(scene, questions=(Question("How many points are there?", "number", value=len(scene.data)),))
    lesson = Project((step,), "Homework")
    copy, paths = student_copy(lesson), []
    for answer in (len(scene.data), 0):
        paths.append(context.folder / f"answered {answer}.linviz")
        save_project(replace(copy, steps=(replace(copy.steps[0], answers=(str(answer),)),)), paths[-1])
    scores = [row.score for row in mark_files(lesson, paths).rows]
    _expect(scores == [1, 0], f"A right and a wrong answer scored {scores}.")


def _show_the_guide(context: CheckContext) -> None:
    context.window.commands["user-guide"].trigger()
    pages = [page for page in context.window.findChildren(QTextBrowser) if not page.source().isEmpty()]
    _expect(pages and pages[0].toPlainText(), "The user guide is empty.")
    pages[0].window().close()
    for page in DOCS.glob("*.md"):
        text = page.read_text(encoding="utf-8")
        for linked in re.findall(r"\]\(([\w-]+\.md)", text):
            _expect((DOCS / linked).is_file(), f"{page.name} links to {linked}, which is missing.")
        for picture in re.findall(r"!\[[^]]*\]\(([^)]+)\)", text):
            _expect(not QImage(str(DOCS / picture)).isNull(), f"{picture} in {page.name} cannot be shown.")


def _write_programs(context: CheckContext) -> None:
    clicked, table = context.click_in_points(), context.open_regression()
    for language in LANGUAGES:
        _expect(program(clicked, language).text, f"The program in {language} is empty.")
        _expect("Gentoo" in program(table, language).text, f"The program in {language} lacks a level.")


CHECKS: dict[str, Callable[[CheckContext], None]] = {
    "Show the window": _show_the_window,
    "Draw text": _draw_text,
    "Add points with the mouse": _add_points,
    "Fit every model": _fit_every_model,
    "Open every sample": _open_every_sample,
    "Open every lesson": _open_every_lesson,
    "Draw every view": _draw_every_view,
    "Open a workbook": _open_a_workbook,
    "Open an SPSS file": _open_an_spss_file,
    "Open a table in an old encoding": _open_an_old_encoding,
    "Open a table with dates": _open_dates,
    "Save a project and open it again": _save_and_reopen,
    "Export PNG, SVG and PDF": _export_figures,
    "Export a GIF": _export_an_animation,
    "Export a lesson's handout": _export_a_handout,
    "Mark homework": _mark_homework,
    "Write programs": _write_programs,
    "Show the user guide": _show_the_guide,
}
