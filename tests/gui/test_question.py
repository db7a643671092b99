import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from linviz.data.dataset import Column, Dataset
from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions
from linviz.data.reading.options import Table
from linviz.gui.column_list import histogram
from linviz.gui.dialogs.axes import AxesDialog
from linviz.gui.dialogs.outcome import OutcomeDialog
from linviz.gui.inputs import ComboBox
from linviz.scene.display import COLOURS
from linviz.scene.new_scenes import from_table
from linviz.scene.question_edits import with_features, with_filter, with_outcome
from linviz.scene.specification import Variable
from tests.gui.looking import control, dialog, pick, words
from tests.scenes import scene_of


@pytest.fixture
def voyage(tmp_path):
    dice = np.random.default_rng(0)
    lines = ["PassengerId,Lived,Deck,Sex,Age,Fare,Port"]
    for number in range(1, 121):
        sex = dice.choice(["female", "male"])
        lived = int(dice.random() < (0.85 if sex == "female" else 0.15))
        cells = (number, lived, dice.integers(1, 4), sex, dice.integers(1, 80), f"{dice.uniform(5, 90):.2f}")
        lines.append(",".join(map(str, (*cells, dice.choice(list("CQS"))))))
    path = tmp_path / "voyage.csv"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture
def opened(window, mouse, voyage):
    window.open(voyage)
    mouse.wait_until_idle()
    return window.document


def formula(window):
    return control(window, "Formula").toPlainText()


def type_in(window, name, text):
    box = control(window, name)
    box.selectAll()
    box.insertPlainText(text)
    QTest.keyClick(box, Qt.Key.Key_Return)
    return box


def choose(window, term, text):
    control(window, f"Term {term}").click()
    menu = QApplication.activePopupWidget()
    actions = [action for each in (menu, *menu.findChildren(QMenu)) for action in each.actions()]
    next(action for action in actions if action.text() == text).trigger()
    menu.close()


def click_row(view, row):
    rectangle = view.visualRect(view.model().index(row, 0))
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=rectangle.center())


def test_opening_asks_what_to_predict_and_enter_takes_the_guess(window, voyage):
    window.files.open(voyage)
    QTest.keyClick(dialog(window, OutcomeDialog).columns, Qt.Key.Key_Return)
    assert (dialog(window), formula(window)) == (None, "Lived ~ Age + Fare")


def test_another_answer_picks_the_model_and_is_nothing_to_save_or_undo(window, voyage):
    window.files.open(voyage)
    asking = dialog(window, OutcomeDialog)
    click_row(asking.columns, 5)
    QTest.keyClick(asking.columns, Qt.Key.Key_Return)
    scene, workspace = window.document.scene, window.document.workspace
    assert (scene.target, scene.features, scene.settings.model) == ("Fare", ("Age",), "regression")
    assert (scene.locked, workspace.modified, workspace.page.history.undo_text) == (True, False, None)


def test_a_table_starts_locked_and_one_click_unlocks_it(window, mouse, opened):
    lock = window.findChild(QAction, "lock")
    assert (dialog(window), lock.isChecked(), window.canvas.tool) == (None, True, "select")
    mouse.click((40, 50))
    assert len(opened.scene.data) == 120
    window.toolbar.widgetForAction(lock).click()
    assert (opened.scene.locked, window.canvas.tool) == (False, "point")
    opened.undo()
    assert (lock.isChecked(), window.canvas.tool) == (True, "select")


def test_features_are_added_strongest_first(window, opened):
    control(window, "Add features").click()
    adding = dialog(window)
    assert adding.columns.topLevelItem(0).text(0) == "Sex"
    click_row(adding.columns, 0)
    adding.columns.search.setText("por")
    click_row(adding.columns, adding.columns.currentIndex().row())
    adding.ok.click()
    assert formula(window) == "Lived ~ Age + Fare + Sex + Port"


def test_the_menu_of_a_feature(window, opened):
    type_in(window, "Formula", "Lived ~ Age + Fare + Deck")
    choose(window, "Fare", "Natural log")
    choose(window, "Deck", "Category")
    choose(window, "Deck", "3")
    choose(window, "Age", "On the y axis")
    assert formula(window) == "Lived ~ Age + log(Fare) + C(Deck)"
    assert opened.scene.specification.references == (("Deck", "3"),)
    assert (opened.scene.axes.x, opened.scene.axes.y) == (Variable("Fare", "log"), Variable("Age"))


def test_removing_a_category_removes_its_interactions(window, opened):
    type_in(window, "Formula", "Lived ~ Age * Sex")
    choose(window, "Sex", "Remove")
    assert formula(window) == "Lived ~ Age"
    choose(window, "Age", "Remove")
    assert (formula(window), "at least one feature" in window.status.hints.whole) == ("Lived ~ Age", True)


def test_the_product_alone_solves_xor(window, mouse, show):
    show(scene_of([-1, -2, 1, 2, -1, -2, 1, 2], [-1, -2, 1, 2, 1, 2, -1, -2], "AAAABBBB"))
    assert not window.controls.question.body.isVisible()
    control(window, "Interaction").click()
    dialog(window).ok.click()
    choose(window, "u", "Remove")
    choose(window, "v", "Remove")
    mouse.wait_until_idle()
    assert formula(window) == "kind ~ u:v"
    assert window.document.result.fit.weights[0] < 0


def test_a_wrong_formula_is_marked_where_it_is_wrong(window, opened):
    scene = opened.scene
    box = type_in(window, "Formula", "Lived ~ Age + Fair + Sex")
    assert [mark.cursor.selectedText() for mark in box.extraSelections()] == ["Fair"]
    assert opened.scene is scene
    assert "There is no column “Fair”" in words(window.controls)
    QTest.keyClick(box, Qt.Key.Key_Escape)
    assert (formula(window), box.extraSelections()) == ("Lived ~ Age + Fare", [])


def test_the_outcome_picks_the_model_and_can_be_overruled(window, opened):
    type_in(window, "Formula", "log(Fare) ~ Age")
    assert (opened.scene.settings.model, control(window, "Outcome as").currentData()) == ("regression", "log")
    pick(window, "Outcome", "Deck")
    assert opened.scene.classes == ("1", "2", "3")
    pick(window, "Outcome as", "number")
    assert (formula(window), opened.scene.settings.model) == ("Deck ~ Age", "regression")


def test_filters_by_value_and_by_range_add_up(window, opened):
    control(window, "+ Filter").click()
    pick(dialog(window), "Filter by", "Port")
    click_row(dialog(window).levels, 1)
    dialog(window).ok.click()
    control(window, "+ Filter").click()
    filtering = dialog(window)
    pick(filtering, "Filter by", "Age")
    control(filtering, "From").setText("500")
    filtering.ok.click()
    assert "No row passes" in words(filtering)
    control(filtering, "From").setText("18")
    filtering.ok.click()
    data = opened.scene.data
    count = np.count_nonzero((data["Port"].values != 1) & (data["Age"].values >= 18))
    assert control(window, "Filter").toPlainText() == 'Port != "Q" and Age >= 18'
    assert window.controls.rows.heading.state.startswith(f"{count} of 120")
    control(window, "Clear the filter").click()
    assert opened.scene.specification.where is None


def test_a_range_keeps_the_typed_conditions_that_it_cannot_show(window, opened):
    type_in(window, "Filter", "(Age < 20 or Age > 40) and Age != 50 and Age > 5")
    control(window, "+ Filter").click()
    control(dialog(window), "From").setText("10")
    dialog(window).ok.click()
    assert control(window, "Filter").toPlainText() == "(Age < 20 or Age > 40) and Age != 50 and Age >= 10"


def test_an_axis_keeps_its_label_when_its_column_is_renamed(window, mouse, opened):
    axes = AxesDialog(window, opened, mouse.canvas.plot.frame)
    axes.names[0].setText("years")
    axes.labels["Age"].setText("Age at boarding")
    axes.accept()
    assert opened.scene.display.axis_labels == (("years", "Age at boarding"),)


def test_a_long_outcome_ends_in_an_ellipsis(qtbot):
    box = ComboBox([(0, "A name that is far too long")])
    qtbot.addWidget(box)
    box.resize(90, 24)
    assert box.shown_text().endswith("…")
    box.resize(400, 24)
    assert box.shown_text() == box.currentText()


def test_the_status_bar_brings_filtered_rows_back(window, mouse, opened):
    type_in(window, "Filter", "Age > 40")
    mouse.wait_until_idle()
    window.status.excluded.click()
    assert len(opened.scene.partition.in_table) == 120


def test_a_click_unfolds_a_row_and_scrolls_to_it(qtbot, window, opened):
    window.resize(1280, 500)
    control(window, "Compare section").click()
    qtbot.waitUntil(lambda: not control(window, "Compare with").visibleRegion().isEmpty())


def test_a_scene_with_no_outcome_says_what_to_pick(window, mouse, tmp_path):
    (tmp_path / "a.csv").write_text("No,y\n1,2.5\n2,3.5\n3,1.5\n4,8.5\n")
    window.open(tmp_path / "a.csv")
    mouse.wait_until_idle()
    assert "Pick a column under Predict" in words(window.results)
    pick(window, "Outcome", "y")
    assert formula(window) == "y ~ No"


def test_many_long_names_do_not_stretch_the_panel(window, mouse, show):
    values = np.random.default_rng(0).normal(size=(201, 300))
    data = Dataset.of(Column.of_numbers(f"{'a long name ' * 9}{n}", v) for n, v in enumerate(values))
    scene = from_table(Table(data, ReadOptions()))
    window.resize(1280, 720)
    show(with_features(scene, data.names[:-1]))
    assert len(window.controls.question.terms.buttons) == 200
    assert window.controls.widget().width() <= window.controls.width()
    assert window.controls.verticalScrollBar().maximum() == 0


def test_the_first_state_does_not_scroll(window, mouse, opened):
    window.resize(1280, 720)
    mouse.wait_until_idle()
    assert window.controls.question.body.isVisible()
    assert window.controls.verticalScrollBar().maximum() == 0


def test_a_model_that_needs_another_outcome_says_which_it_took(window, opened):
    pick(window, "Model", "svm")
    assert "outcome" not in window.status.hints.whole
    pick(window, "Model", "regression")
    assert "The outcome is now “Fare”, not “Lived”." in window.status.hints.whole
    pick(window, "Model", "logistic")
    assert "The outcome is now “Lived”, not “Fare”." in window.status.hints.whole


def test_a_filter_lets_a_column_of_many_values_be_the_classes(window, mouse, opened, show, tmp_path):
    with pytest.raises(DataError, match=r"“Age” has more than ten distinct values.*regression"):
        with_outcome(opened.scene, "Age", classifies=True)
    ages = np.unique(opened.scene.data["Age"].values)[-3:]
    scene = with_outcome(with_filter(opened.scene, f"Age >= {ages[0]}"), "Age", classifies=True)
    show(scene)
    names = tuple(f"{age:.0f}" for age in ages)
    assert window.document.result.shown.classes == names
    assert [chip.accessibleName() for chip in window.classes.chips if chip.isVisible()] == [
        f"Class {name}" for name in names
    ]
    assert [style.colour for style in scene.class_styles if style.name in names] == list(COLOURS[:3])
    QTest.keyClick(window, Qt.Key.Key_2)
    assert scene.classes[window.document.active_class] == names[1]
    with pytest.raises(DataError, match="classes in use; the limit is 10"):
        with_filter(scene, "")
    window.files.saving.save_to(tmp_path / "ages.linviz", window.document.workspace)
    assert window.open(tmp_path / "ages.linviz")


def test_a_small_histogram_keeps_whole_numbers_even_and_far_values_apart():
    assert histogram(Column.of_numbers("year", np.repeat(np.arange(1935, 1955), 3))) == [1.0] * 10
    assert histogram(Column.of_numbers("size", [0.5, 1.5, 2.5, 160.5])) == [1.0, *[0.0] * 14, 1 / 3]
    assert histogram(Column.of_numbers("huge", [-1e308, 1e308])) == [1.0, *[0.0] * 14, 1.0]


def test_the_table_has_room_for_a_whole_date(window, mouse, tmp_path):
    (tmp_path / "a.csv").write_text(
        "when,y\n2024-01-02 10:30,1.5\n2024-01-03 11:00,2.5\n2024-01-05 09:15,2.25\n"
    )
    window.open(tmp_path / "a.csv")
    window.commands["table"].trigger()
    mouse.wait_until_idle()
    assert window.table.columnWidth(0) > window.table.fontMetrics().horizontalAdvance("2024-01-02 10:30:00")
