from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QPushButton, QToolButton, QToolTip

from linviz.analysis.coefficient_grid import GridRow
from linviz.analysis.numbers import number
from linviz.data.reading import ReadOptions
from linviz.data.reading.source import Source
from linviz.gui.dialogs.coefficients import CoefficientsDialog
from linviz.gui.dialogs.predict import PredictDialog
from linviz.gui.text_grid import TextGrid
from linviz.progress import ignore_progress
from linviz.scene.new_scenes import from_table
from linviz.scene.question_edits import with_formula
from tests.gui.looking import control, dialog, words
from tests.scenes import blobs
from tests.tables import mixed_scene


def first_cells(grid):
    return [row.cells[0] for row in grid.rows]


def test_clicked_points_show_the_equation_and_one_click_gives_a_table_that_follows_them(window, mouse, show):
    result, panel = show(blobs()), window.results.coefficients
    assert "z = " in words(window.results)
    assert not panel.grid.isVisible()
    panel.links["table"].click()
    mouse.wait_until_idle()
    assert "z = " not in words(window.results)
    mouse.drag(tuple(result.rows.used.X[0]), (9, 9))
    mouse.wait_until_idle()
    weight = window.document.result.fit.weights[0]
    assert weight != result.fit.weights[0]
    assert panel.grid.rows[0].cells[:2] == ("u", number(weight))


def test_a_row_of_the_table_says_what_it_means(qtbot, window, mouse, show):
    show(mixed_scene("y ~ c + group + b"))
    panel = window.results.coefficients
    assert "Linear regression" in [button.text() for button in window.results.findChildren(QToolButton)]
    assert first_cells(panel.grid) == ["c", "group, against p", "q", "r", "b", "intercept"]
    qtbot.mouseClick(
        panel.grid.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, panel.grid.height() // 2)
    )
    assert "first “p”, then “q”" in panel.note.text()
    qtbot.keyClick(panel.grid, Qt.Key.Key_Down)
    assert "first “p”, then “r”" in panel.note.text()
    window.document.show("Standardise", weights_as="standardized")
    mouse.wait_until_idle()
    assert (first_cells(panel.grid)[0], first_cells(panel.grid)[-1]) == ("b", "c")


def test_a_selected_weight_may_give_way_to_a_heading(window, mouse, show):
    scene = show(mixed_scene("y ~ a + b + c").with_display(weights_as="table")).scene
    grid = window.results.coefficients.grid
    grid.select(3)
    window.document.commit(with_formula(scene, "y ~ group"), "Change formula")
    mouse.wait_until_idle()
    assert (first_cells(grid), grid.selected) == (["group, against p", "q", "r", "intercept"], None)


def test_an_interaction_is_listed_by_level(window, show):
    show(mixed_scene("y ~ a * group"))
    assert first_cells(window.results.coefficients.grid)[4:7] == ["a × group, against p", "q", "r"]


def test_a_name_may_reach_its_own_number_and_a_longer_one_has_a_line_and_a_tooltip(qtbot):
    grid, long = TextGrid(9), "<b>a name of many words" * 3
    qtbot.addWidget(grid)
    grid.set_rows(("term", "weight"), [GridRow(("intercept", "1"), 0), GridRow((long, "0.000123456"), 1)])
    grid.resize(grid.fontMetrics().horizontalAdvance("intercept   weight"), grid.sizeHint().height())
    grid.show()
    grid.resize(grid.width(), grid.sizeHint().height())

    def tip(line):
        place = QPoint(5, grid.height() * (2 * line + 1) // 8)
        QApplication.sendEvent(grid.viewport(), QHelpEvent(QEvent.Type.ToolTip, place, place))
        return QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()

    assert "intercept" not in tip(1)
    assert tip(2) == long
    QToolTip.hideText()
    assert grid.height() > 4 * grid.fontMetrics().height()  # the headings, and three lines


def test_one_long_interval_does_not_push_every_name_onto_a_line_of_its_own(qtbot):
    grid = TextGrid(20)
    qtbot.addWidget(grid)
    rows = [GridRow((name, "0.5", "0.1 to 0.9"), key) for key, name in enumerate(["North", "South", "West"])]
    outsize = GridRow(("date", "−3.7×10⁻⁵", "−5.1×10⁻⁵ to −2.4×10⁻⁵"), 3)
    grid.set_rows(("term", "weight", "interval"), [*rows, outsize])
    grid.resize(grid.fontMetrics().horizontalAdvance("   ".join(outsize.cells[1:])), 400)
    grid.show()
    assert [line.cells[0] for line in grid._lines] == ["North", "South", "West", "date", ""]


def test_a_long_table_gives_up_rows_before_the_panel_scrolls(qtbot, window, show):
    show(mixed_scene("y ~ a * b * group"))
    grid, bar = window.results.coefficients.grid, window.results.verticalScrollBar()
    full = grid.height()
    spare = window.results.height() - window.results.widget().heightForWidth(window.results.width())
    window.resize(1280, window.height() - spare - 40)
    qtbot.waitUntil(lambda: grid.height() < full and not bar.maximum())
    window.resize(1280, 900)
    qtbot.waitUntil(lambda: grid.height() == full)


def test_the_table_is_copied_as_cells_html_markdown_and_latex(qtbot, window, mouse, show):
    show(mixed_scene("label ~ a + group", "logistic"))
    window.results.coefficients.links["copy"].click()
    contents = QApplication.clipboard().mimeData()
    assert contents.text().splitlines()[0].endswith("95% high\todds ratio")
    assert "<table" in contents.html()
    window.exports.show_coefficients()
    details = dialog(window, CoefficientsDialog)
    qtbot.waitUntil(lambda: details.worker.idle)
    assert first_cells(details.tests) == ["a", "group"]
    control(details, "Confidence level").setValue(90)
    mouse.wait_until_idle()
    for text, start in (("Copy Markdown", "| term (outcome: label) "), ("Copy LaTeX", r"\begin{tabular}")):
        next(button for button in details.findChildren(QPushButton) if button.text() == text).click()
        assert QApplication.clipboard().text().startswith(start)
        assert "90% low" in QApplication.clipboard().text().replace("\\", "")


def test_pasted_rows_and_a_file_are_predicted_and_saved(window, show, tmp_path):
    result = show(mixed_scene("y ~ a + group"))
    window.results.coefficients.links["predict"].click()
    predicting = dialog(window, PredictDialog)
    QApplication.clipboard().setText("2.5\tq\n3.5\tp")
    predicting.paste()
    (slope, of_q, _), intercept = result.fit.weights, result.fit.intercept
    assert predicting.model.index(0, 0).data() == number(2.5 * slope + of_q + intercept, 4)
    assert "no header" in predicting.notes.text()

    (tmp_path / "new.csv").write_text("b,group\n1,p\n")
    predicting.predict(tmp_path / "new.csv")
    assert "no column “a”" in predicting.problem.text()
    (tmp_path / "new.csv").write_text("a,group\n1,p\n")
    predicting.predict(tmp_path / "new.csv")
    predicting.save(tmp_path / "out.csv")
    assert (
        (tmp_path / "out.csv")
        .read_text("utf-8-sig")
        .startswith("a,group,predicted y,95% CI low,95% CI high,95% PI")
    )
    predicting.reject()


def test_the_copied_table_names_its_outcome_and_reference_levels(qtbot, window, show):
    show(mixed_scene("log(c) ~ a + group"))
    with qtbot.waitSignal(window.exports.status_message):
        window.commands["copy-coefficients"].trigger()
    assert (
        QApplication.clipboard()
        .text()
        .startswith("term (outcome: log(c)) (reference: group = p)\testimate\t")
    )


def test_rows_to_predict_are_read_with_the_tables_order_of_day_and_month(window, show):
    source = Source("day,y\n01/02/2024,1\n02/02/2024,2\n03/02/2024,3\n", ReadOptions(dates="dmy"))
    show(from_table(source.read(ignore_progress)))
    window.document.workspace.source = source
    window.exports.show_predictions()
    predicting = dialog(window, PredictDialog)
    predicting.predict("day\n04/02/2024\n")
    assert predicting.model.index(0, 0).data() == "4.000"


def test_identifiers_of_rows_to_predict_are_shown_and_copied_whole(window, show):
    show(from_table(Source("x,y\n1,1.5\n2,2.5\n4,4.6\n").read(ignore_progress)))
    window.exports.show_predictions()
    predicting = dialog(window, PredictDialog)
    predicting.predict("zip\torder\tx\n01234\t1234567890123456789\t3\n")
    last = predicting.model.columnCount() - 1
    assert [predicting.model.index(0, last - n).data() for n in (2, 1)] == ["01234", "1234567890123456789"]
    predicting.copy()
    assert "\n01234\t1234567890123456789\t3\t" in QApplication.clipboard().text()
