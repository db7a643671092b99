import html
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from linviz.analysis.result import analyse
from linviz.analysis.summary import summarise
from linviz.cli import main
from linviz.data.dataset import Column
from linviz.folders import RESOURCES
from linviz.plots.export import FigureExport
from linviz.plots.figure_options import SIZES, FigureOptions
from linviz.plots.painter import Painter
from linviz.scene import edits
from linviz.scene.display import PLOT_VIEWS
from linviz.scene.question_edits import with_filter, with_formula
from linviz.scene.scene import Split
from tests.scenes import blobs, scene_of
from tests.tables import mixed_scene

IRIS = str(RESOURCES / "samples" / "iris.csv")


def drawing(scene, view="plane", **options):
    return FigureExport.of(analyse(scene), view, options=FigureOptions(**options)).draw()


def texts(scene, view="plane", **options):
    """matplotlib writes each text as a comment beside its outlines."""
    svg = drawing(scene, view, **options).image("svg").decode()
    return [html.unescape(text) for text in re.findall("<!-- (.*?) -->", svg)]


def pixels(picture, dpi=100):
    return np.asarray(Image.open(io.BytesIO(picture.image("png", dpi))).convert("RGB")).astype(int)


def test_the_title_the_equation_and_the_score_are_written_as_text():
    scene = mixed_scene("y ~ a")
    summary = summarise(analyse(scene))
    wanted = {r"From $5 to $\x & <b>", summary.equation, f"R² = {summary.figures[0][0]}"}
    assert wanted <= set(texts(scene, title=r"From $5 to $\x & <b>", equation=True, metrics=True))
    assert not wanted & set(texts(scene))


def test_without_the_line_a_figure_does_not_depend_on_the_fit():
    options = {"equation": True, "metrics": True, "greyscale": True, "line": False}
    one, other = (pixels(drawing(blobs(l2=l2), **options), 50) for l2 in (0.01, 100.0))
    assert np.array_equal(one, other)


def test_the_outcome_is_named_even_without_a_legend():
    assert "kind" in texts(blobs())
    assert "Outcome: kind." in texts(blobs(), legend=False)
    assert "Outcome: log(y)." in " ".join(texts(mixed_scene("log(y) ~ a + b"), "weights"))


@pytest.mark.parametrize("view", ["plane", "scores"])
def test_a_figure_states_the_filter_and_the_edits_by_hand(view):
    scene = edits.delete_points(with_filter(mixed_scene("y ~ a"), "b > 2"), np.array([0, 1]))
    scene = edits.move_points(edits.exclude_rows(scene, np.array([5])), np.array([2, 3, 4]), 0.1, 0.1)
    said = " ".join(texts(edits.add_points(scene, [3.0], [20.0], 0), view, size=SIZES["column"]))
    for part in ("Filter: b > 2.", "Added by hand: 1 row.", "Changed by hand: 3 rows."):
        assert part in said
    assert "Deleted by hand: 2 rows. Excluded by hand: 1 row." in said


@pytest.mark.parametrize("view", PLOT_VIEWS)
def test_every_view_has_a_form_without_colour_and_takes_labels_for_its_axes(view):
    descent = {"optimizer": "gd", "epochs": 9} if view == "training" else {}
    scene = replace(blobs(l2=0.1, **descent), split=Split(0.3))
    picture = drawing(scene, view, greyscale=True, grid=True)
    assert not np.ptp(pixels(picture, 50), axis=2).any()
    labels = tuple((name, f"$label$ {place}") for place, name in enumerate(picture.axis_names))
    said = " ".join(texts(scene.with_display(axis_labels=labels), view))
    assert labels
    assert all(label in said for _, label in labels)


def test_each_region_has_a_pattern_of_its_own():
    x, y = np.array([(1, 1), (9, 1), (5, 9)] * 2).T + np.repeat([0, 0.2], 3)
    picture = drawing(scene_of(x, y, "ABCABC", l2=1.0), greyscale=True)
    ink = 255 - pixels(picture, 200)[::-1, :, 0]
    axes = next(axes for axes in picture.figure.axes if axes.axison)
    directions = []
    for centre in ((2.5, 2.5), (7.5, 2.5), (5, 7.5)):
        column, row = axes.transData.transform(centre).astype(int)
        patch = ink[row - 50 : row + 50, column - 50 : column + 50]
        steps = ((4, 4), (4, -4), (0, 4), (4, 0))
        likeness = [(patch * np.roll(patch, step, (0, 1))).sum() / (patch**2).sum() for step in steps]
        directions.append("/\\-|"[np.argmax(likeness)] if max(likeness) > 0.4 else "dots")
    assert directions == ["/", "dots", "-"]


def test_in_black_and_white_each_level_has_its_own_dashes(monkeypatch):
    dashes, line = set(), Painter.line

    def record(painter, path, colour, width, pattern=(), *others):
        if width == 2.2:
            dashes.add(tuple(pattern))
        line(painter, path, colour, width, pattern, *others)

    monkeypatch.setattr(Painter, "line", record)
    drawing(mixed_scene("y ~ a + group"), greyscale=True)
    assert len(dashes) == 3


def test_text_shrinks_only_where_it_would_leave_no_room():
    assert [drawing(blobs(), size=size, equation=True).text_size for size in SIZES.values()] == [9.5, 14, 8]
    assert drawing(blobs(), size=(3, 3), text_size=40, title="word " * 30).text_size < 12


@pytest.mark.parametrize("size", SIZES.values())
def test_the_probability_axis_has_five_ticks_and_a_plain_one_at_least_four(size):
    scene = with_formula(mixed_scene("label ~ a", "logistic"), "label ~ b")
    axes = next(axes for axes in drawing(scene, size=size).figure.axes if axes.axison)
    low, high = axes.get_xlim()
    assert [label.get_text() for label in axes.get_yticklabels()] == ["0", "0.25", "0.5", "0.75", "1"]
    assert sum(low <= tick <= high for tick in axes.get_xticks()) >= 4


def test_a_pdf_embeds_truetype_fonts():
    pdf = drawing(blobs(), title="x₁ and R²").image("pdf")
    assert (b"/FontFile2" in pdf, b"/Type3" in pdf) == (True, False)


def test_the_command_takes_a_size_a_title_and_the_switches(tmp_path):
    path = tmp_path / "a.png"
    assert main(["fit", IRIS, "--plot", str(path), "--size", "4x2.5", "--greyscale"]) == 0
    image = np.asarray(Image.open(path).convert("RGB"))
    assert (image.shape[:2], np.ptp(image, axis=2).max()) == ((500, 800), 0)
    path = tmp_path / "a.svg"
    assert main(["fit", IRIS, "--plot", str(path), "--title", "Irises", "--hide-line"]) == 0
    assert ("<!-- Irises -->" in path.read_text("utf-8"), "<image" in path.read_text("utf-8")) == (
        True,
        False,
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        *((["--size", size], "is not a size") for size in ("8", "", "nanxinf", "8x4x2", "20cmx9cm")),
        *((["--size", size], "from 2 to 30 inches") for size in ("0x4", "1920x1080", "8x1.9")),
        (["--title", "a" * 201], "200 characters"),
    ],
)
def test_a_bad_figure_option_is_refused_by_name(tmp_path, capsys, arguments, cause):
    assert main(["fit", IRIS, "--plot", str(tmp_path / "a.png"), *arguments]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("arguments", [["--size", "8x4"], ["--title", "a"], ["--greyscale"], ["--hide-line"]])
def test_a_figure_option_needs_a_figure(capsys, arguments):
    assert main(["fit", IRIS, *arguments]) == 2
    assert f"{arguments[0]} changes the figure, so it needs --plot." in capsys.readouterr().err


@pytest.mark.parametrize("view", ["plane", "scores"])
def test_wide_tick_labels_neither_meet_the_axis_label_nor_leave_the_figure(view):
    scene = mixed_scene("y ~ a")
    scene = edits.add_column(scene, Column.of_numbers("debt", scene.data["y"].values * -2500))
    picture = drawing(with_formula(scene, "debt ~ a"), view, size=SIZES["column"])
    renderer = FigureCanvasAgg(picture.figure).get_renderer()
    picture.figure.draw(renderer)
    axes = next(axes for axes in picture.figure.axes if axes.axison)
    (_, right), (left, _) = (axis.get_tightbbox(renderer).intervalx for axis in (axes.xaxis, axes.yaxis))
    assert 0 <= left < right <= picture.figure.bbox.width
    low, high = axes.get_ylim()
    shown = [label for label in axes.get_yticklabels() if low <= label.get_position()[1] <= high]
    ticks = min(label.get_window_extent(renderer).x0 for label in shown)
    assert axes.yaxis.label.get_window_extent(renderer).x1 < ticks
