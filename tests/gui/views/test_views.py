from itertools import product

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMenu

from linviz.analysis.result import Pipeline
from linviz.analysis.views import VIEWS, views_with_tabs
from linviz.analysis.views.maths import MathsCalculator
from linviz.gui.formulas import formula_picture
from linviz.scene.project import Project, Step
from linviz.scene.workspace import Workspace
from linviz.solver import MODELS
from tests.gui.looking import choose_from
from tests.scenes import blobs, sample

_VARIANTS = ({}, {"l2": 1.0, "degree": 2}, {"reduction": "sum"}, {"l2": 1.0, "reduction": "sum"})


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_every_view_can_be_reached_in_the_side_panel(window, mouse, show, qtbot):
    show(blobs())
    tabs = window.views.view_stack.tabs
    assert list(window.views.view_stack.opened) == ["scores"]
    for name, row in VIEWS.items():
        if tabs.tabs[name].isVisible():
            click(qtbot, tabs.tabs[name])
        else:
            next(action for action in tabs.more.menu().actions() if action.text() == row.title).trigger()
        mouse.wait_until_idle()
        assert window.views.current is window.views.view_stack.opened[name]
        assert tabs.rect().contains(tabs.tabs[name].geometry())
        assert window.views.current.minimumSizeHint().width() <= window.views.small.width()


def test_hidden_views_do_no_work(window, mouse, show, qtbot):
    show(blobs().with_display(view="weights"))
    view = window.views.current
    click(qtbot, window.views.small.heading)
    assert window.document.scene.display.view is None
    with qtbot.assertNotEmitted(view.worker.done):
        mouse.click((9.5, 0.5))
    click(qtbot, window.views.small.heading)
    mouse.wait_until_idle()
    assert len(view.view_data.result.rows) == 41


def test_the_right_panel_makes_way_for_a_large_view_only_in_a_narrow_window(window, mouse, qtbot):
    click(qtbot, window.views.size_button)
    mouse.wait_until_idle()
    assert window.views.large.isAncestorOf(window.views.current)
    assert not window.results.isVisible()
    window.resize(2400, 900)
    mouse.wait_until_idle()
    assert window.results.isVisible()
    click(qtbot, window.views.size_button)
    assert window.views.small.isAncestorOf(window.views.current)
    assert not window.views.large.isVisible()


def test_a_lessons_view_is_large_while_presenting_and_afterwards(window, mouse):
    window.document.open(Workspace(Project((Step(blobs().with_display(view="roc")),), "Curves")))
    window.toggle_presenting()
    mouse.wait_until_idle()
    assert window.views.large.isVisible()
    assert window.views.current.view_data.curves
    window.toggle_presenting()
    assert window.views.large.isVisible()


@pytest.mark.parametrize("model", MODELS)
def test_every_formula_can_be_typeset(qapp, model):
    formulas, calculator = set(), MathsCalculator()
    calculator.point = 0
    optimizers = MODELS[model].optimizers or ["exact"]
    for classes, optimizer, step, variant in product(["AB", "ABC"], optimizers, [1, None], _VARIANTS):
        scene = blobs(20, classes, model=model, epochs=2, optimizer=optimizer, **variant)
        lines = [
            block for block in calculator.run(Pipeline().run(scene, step)).blocks if isinstance(block, tuple)
        ]
        formulas |= {piece for line in lines for piece in line if isinstance(piece, str)}
    assert len(formulas) > 5
    for formula in formulas:
        assert formula_picture(formula, 15, "#000000", 1)[0].width() > 5


def test_the_export_menu_copies_the_view_on_show(window, open_view, qtbot):
    open_view(blobs(), "compare")
    QApplication.clipboard().clear()
    click(qtbot, window.views.export_button)
    choose_from(window.views.export_button.findChild(QMenu), "Copy figure")
    assert not QApplication.clipboard().image().isNull()


def test_maths_and_the_animation_are_exported(window, open_view, tmp_path):
    view, _ = open_view(blobs(optimizer="gd", epochs=3), "maths")
    for name in ("page.pdf", "page.png"):
        view.export(window.exports, tmp_path / name)
    view.exports(window.exports, "maths")["Copy figure"]()
    window.views.view_stack.view("training").export_gif(window.exports, tmp_path / "run.gif")
    assert (tmp_path / "page.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(tmp_path / "page.png") as page, Image.open(tmp_path / "run.gif") as animation:
        assert page.size == QApplication.clipboard().image().size().toTuple()
        assert page.convert("L").getextrema()[0] < 50
        assert animation.n_frames == 4


def test_the_first_view_is_named_residuals_in_a_regression(window, show):
    tab, command = window.views.view_stack.tabs.tabs["scores"], window.commands["view-scores"]
    show(sample("Anscombe's quartet I"))
    assert (tab.text(), command.text()) == ("Residuals", "Residuals")
    show(blobs())
    assert (tab.text(), command.text()) == ("Scores", "Scores")


def test_only_views_that_apply_have_a_tab_but_the_one_on_show_keeps_its_own(window, mouse, show):
    tabs = window.views.view_stack.tabs

    def offered():
        in_row = {tab.text() for tab in tabs.tabs.values() if tab.isVisible()}
        return in_row | {action.text() for action in tabs.more.menu().actions()}

    show(blobs())
    assert {"ROC", "3D", "Training"} <= offered()
    show(sample("Anscombe's quartet I").with_settings(model="quantile"))
    assert not {"ROC", "3D", "Training"} & offered()
    window.commands["view-roc"].trigger()
    mouse.wait_until_idle()
    assert "ROC" in offered()
    assert "no ROC curve" in window.views.current.view_data


def test_the_keys_go_round_the_tabs(window, show):
    show(scene := sample("Anscombe's quartet I"))
    visited = []
    for _ in views_with_tabs(scene):
        visited.append(window.document.scene.display.view)
        window.commands["next-view"].trigger()
    assert tuple(visited) == views_with_tabs(scene)
    window.commands["previous-view"].trigger()
    assert window.document.scene.display.view == visited[-1]
