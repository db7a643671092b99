from dataclasses import replace

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

from linviz.analysis.result import analyse
from linviz.analysis.views.maths import MathsCalculator
from linviz.analysis.views.maths.page import as_text
from linviz.data.errors import DataError
from linviz.plots.export import FigureExport, export_gif
from linviz.plots.figure_options import FigureOptions
from linviz.plots.style import Style
from linviz.plots.views import plot_of
from linviz.plots.views.animation import MAX_FRAMES, frame_records
from linviz.scene.display import PLOT_VIEWS
from linviz.scene.new_scenes import blank, with_columns
from linviz.scene.scene import ManualLine, Split
from linviz.solver import MODELS
from tests.scenes import blobs, sample, scene_of

VIEWS = (*PLOT_VIEWS[1:], "compare")
YEARS = np.arange(1990.0, 2020.0)
SCENES = {
    **{model: blobs(model=model, epochs=5) for model in MODELS},
    **{
        f"three classes, {model}": blobs(30, "ABC", model=model)
        for model in ("logistic", "least-squares", "svm")
    },
    "no points": blank(),
    "no points but a line": replace(blank(), my_line=ManualLine((1.0, 1.0), -5.0)),
    "one class and a line": replace(scene_of([1, 2], [1, 2], "AA"), my_line=ManualLine((1.0, 1.0), -5.0)),
    "one point": scene_of([1], [2], "A", model="regression"),
    "two points": scene_of([1, 2], [1, 2], "AB"),
    "one place": scene_of([3, 3, 3, 3], [0, 0, 0, 0], "ABAB", model="least-squares"),
    "no boundary": scene_of([1, 1, 2, 2], [1, 2, 1, 2], "ABBA"),
    "one feature": sample("Three students").with_settings(epochs=20),
    "four features": with_columns(sample("Iris"), ["1", "2", "3", "4"]),
    "a plane of regression": with_columns(sample("Iris").with_settings(model="regression"), ["1", "2"], "3"),
    "diverged": blobs(model="least-squares", optimizer="gd", learning_rate=50.0),
    "diverged regression": blobs(model="regression", optimizer="sgd", learning_rate=9.0, epochs=30),
    "newton, three classes": blobs(30, "ABC", optimizer="newton", degree=2, l2=0.1),
    "years": scene_of(YEARS, np.sin(YEARS), "A" * 30, None, model="regression", degree=6),
    "huge": scene_of(YEARS * 1e100, np.sin(YEARS) * 1e-100, "AAB" * 10, None),
    "straight line on a curve": replace(blobs(degree=2), my_line=ManualLine((1.0, 1.0), -9.0)),
    "one line on three classes": replace(blobs(30, "ABC"), my_line=ManualLine((1.0, 1.0), -9.0)),
    "a wild line": replace(
        blobs(model="least-squares"), my_line=ManualLine((1e150, -1e150), 0.0), threshold=1e150
    ),
    "a flat line": replace(blobs(), my_line=ManualLine((0.0, 0.0), 0.0)),
}


@pytest.mark.parametrize("other_modes", [False, True])
@pytest.mark.parametrize("name", SCENES)
def test_every_view_draws_or_says_why_not_and_shows_no_nan(name, other_modes):
    scene = SCENES[name].with_display(resample_count=4, level=0.5)
    if other_modes:
        modes = {"scores_mode": "loss", "roc_mode": "precision-recall", "residuals_by": "leverage"}
        scene = replace(scene, split=Split(0.3)).with_display(
            **modes, weight_axes=(2, 7), sweep="l2", turn=(90, 0), resample_source="shuffle"
        )
    result, maths = analyse(scene), MathsCalculator()
    maths.point = 0 if len(result.rows) else None
    page = maths.run(result)
    said = [page if isinstance(page, str) else as_text(page.blocks)]
    for view in VIEWS:
        options = FigureOptions(
            (3.4, 2.6), equation=True, metrics=True, grid=other_modes, greyscale=other_modes
        )
        FigureExport.of(result, view, options=options).draw().image("raw", dpi=50)
        view_data = plot_of(view).calculator().run(result)
        said.append(view_data if isinstance(view_data, str) else view_data.caption)
    assert not {"nan", "inf", "-inf"} & set(" ".join(said).replace(".", " ").split())


@pytest.mark.parametrize("suffix", ["png", "svg", "pdf"])
def test_each_view_exports_a_picture_of_its_own(tmp_path, suffix):
    result = analyse(replace(blobs(20, optimizer="gd", epochs=9), split=Split(0.3)))
    for view in VIEWS:
        FigureExport.of(result, view).save(tmp_path / f"{view}.{suffix}")
    assert len({len(file.read_bytes()) for file in tmp_path.iterdir()}) == len(VIEWS)


def svg_of(result, view):
    return FigureExport.of(result, view).draw().image("svg").decode()


def test_a_view_that_does_not_apply_says_why():
    assert "A regression has no threshold" in svg_of(analyse(blobs(model="regression")), "roc")


def test_the_plane_of_many_features_says_where_the_others_are_held():
    assert " held at " in svg_of(analyse(SCENES["four features"]), "plane")


def test_the_3d_view_writes_dates_as_dates():
    days = np.arange(18_000.0, 19_500, 50)
    scene = scene_of(days, np.sin(days), "AAB" * 10, None)
    scene = replace(scene, data=scene.data.with_column(replace(scene.data["u"], declared_kind="date")))
    assert "<!-- 2022 -->" in svg_of(analyse(scene), "3d")


def test_class_names_stay_text():
    result = analyse(scene_of([1, 2, 3, 4, 5, 6], [1, 3, 2, 5, 1, 4], [r"$\x$", "_b", "c"] * 2))
    for view in ("scores", "roc", "weights", "3d"):
        assert r"$\x$" in svg_of(result, view)


def test_the_gif_has_a_frame_for_each_step(tmp_path):
    export_gif(analyse(blobs(optimizer="gd", epochs=6)), tmp_path / "run.gif")
    with Image.open(tmp_path / "run.gif") as animation:
        assert animation.n_frames == 7


@pytest.mark.parametrize("count", [1, 60, 61, 5001])
def test_a_long_run_is_thinned_from_its_first_record_to_its_last(count):
    records = frame_records(count)
    assert (records[0], records[-1], len(set(records))) == (0, count - 1, min(count, MAX_FRAMES))


def test_an_exact_fit_has_no_gif(tmp_path):
    with pytest.raises(DataError, match="solved exactly"):
        export_gif(analyse(blobs()), tmp_path / "run.gif")
    assert not list(tmp_path.iterdir())


def test_three_classes_are_named_beside_their_rows_of_scores():
    plot = plot_of("scores")(Figure(), Style())
    view_data = plot.calculator().run(analyse(blobs(30, "ABC")))
    assert plot.frame_of(view_data).y_ticks == ((0, "C"), (1, "B"), (2, "A"))
