from dataclasses import replace
from itertools import product

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu

from linviz.analysis.result import Pipeline
from linviz.analysis.views import VIEWS
from linviz.analysis.views.maths import MathsStudy
from linviz.gui.formulas import formula_picture
from linviz.scene.project import Project, Step
from linviz.scene.starts import using
from linviz.scene.work import Work
from linviz.solver import MODELS
from tests.scenes import blobs, sample

_VARIANTS = ({}, {"l2": 1.0, "degree": 2}, {"reduction": "sum"}, {"l2": 1.0, "reduction": "sum"})


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_every_view_can_be_reached_in_the_side_panel(window, hand, show, qtbot):
    show(blobs())
    tabs = window.views.deck.tabs
    assert list(window.views.deck.made) == ["scores"]
    for name, row in VIEWS.items():
        if tabs.tabs[name].isVisible():
            click(qtbot, tabs.tabs[name])
        else:
            next(action for action in tabs.more.menu().actions() if action.text() == row.title).trigger()
        hand.settle()
        assert window.views.current is window.views.deck.made[name]
        assert tabs.rect().contains(tabs.tabs[name].geometry())
        assert window.views.current.minimumSizeHint().width() <= window.views.small.width()


def test_hidden_views_do_no_work(window, hand, show, qtbot):
    show(blobs().showing(view="weights"))
    view = window.views.current
    click(qtbot, window.views.small.heading)
    assert window.document.scene.display.view is None
    with qtbot.assertNotEmitted(view.worker.done):
        hand.click((9.5, 0.5))
    click(qtbot, window.views.small.heading)
    hand.settle()
    assert len(view.finding.result.rows) == 41


def test_the_right_panel_makes_way_for_a_large_view_only_in_a_narrow_window(window, hand, qtbot):
    click(qtbot, window.views.size_button)
    hand.settle()
    assert window.views.large.isAncestorOf(window.views.current)
    assert not window.results.isVisible()
    window.resize(2400, 900)
    hand.settle()
    assert window.results.isVisible()
    click(qtbot, window.views.size_button)
    assert window.views.small.isAncestorOf(window.views.current)
    assert not window.views.large.isVisible()


def test_a_lessons_view_comes_large_while_presenting(window, hand):
    window.document.open(Work(Project((Step(blobs().showing(view="roc")),), "Curves")))
    window.toggle_presenting()
    hand.settle()
    assert window.views.large.isVisible()
    assert window.views.current.finding.curves
    window.toggle_presenting()
    assert not window.views.large.isVisible()


def test_scores_take_the_planes_place_and_are_painted_before_drawn(window, hand, show):
    scene = using(sample("Iris"), ["1", "2", "3"]).solving(positive="virginica")
    show(scene)
    view, on_show = window.views.stand_in.view, []
    window.drawn.connect(lambda result: on_show.append(view.plot.finding.result is result))
    window.document.commit(replace(scene, threshold=0.9), "Move threshold")
    hand.settle()
    assert view.isVisible()
    assert on_show == [True]


@pytest.mark.parametrize("model", MODELS)
def test_every_formula_can_be_typeset(qapp, model):
    formulas, study = set(), MathsStudy()
    study.point = 0
    optimizers = MODELS[model].optimizers or ["exact"]
    for classes, optimizer, step, variant in product(["AB", "ABC"], optimizers, [1, None], _VARIANTS):
        scene = blobs(20, classes, model=model, epochs=2, optimizer=optimizer, **variant)
        lines = [block for block in study.run(Pipeline().run(scene, step)).blocks if isinstance(block, tuple)]
        formulas |= {piece for line in lines for piece in line if isinstance(piece, str)}
    assert len(formulas) > 5
    for formula in formulas:
        assert formula_picture(formula, 15, "#000000", 1)[0].width() > 5


def test_the_export_menu_copies_the_view_on_show(window, look, qtbot):
    look(blobs(), "compare")
    QApplication.clipboard().clear()
    click(qtbot, window.views.export_button)
    menu = window.views.export_button.findChild(QMenu)
    next(action for action in menu.actions() if action.text() == "Copy figure").trigger()
    menu.close()
    assert not QApplication.clipboard().image().isNull()


def test_maths_and_the_animation_are_exported(window, look, tmp_path):
    view, _ = look(blobs(optimizer="gd", epochs=3), "maths")
    for name in ("page.pdf", "page.png"):
        view.export(window.exports, tmp_path / name)
    view.exports(window.exports, "maths")["Copy figure"]()
    window.views.deck.view("training").export_gif(window.exports, tmp_path / "run.gif")
    assert (tmp_path / "page.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "page.png") as page, Image.open(tmp_path / "run.gif") as animation:
        assert page.size == QApplication.clipboard().image().size().toTuple()
        assert page.convert("L").getextrema()[0] < 50
        assert animation.n_frames == 4
