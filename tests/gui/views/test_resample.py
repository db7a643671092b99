"""The Resample view in the window, and its lines on the plane."""

import numpy as np
import pytest
from PySide6.QtCore import Qt

from linviz.analysis.curves import boundary, rough_boundaries, straight_boundaries
from linviz.analysis.result import analyse
from linviz.analysis.slices import Slice
from linviz.analysis.views.resample import ResampleCalculator
from linviz.fit_command import fit_command
from linviz.plots.export import FigureExport
from linviz.plots.figure_options import FigureOptions
from tests.gui.looking import pixels
from tests.scenes import PLANE, blobs, generated, regression, scene_of
from tests.tables import mixed_scene


def test_the_lines_are_on_the_plane_only_while_the_view_is_open_and_the_fit_shown(window, mouse, show):
    show(blobs())
    plain = pixels(window.canvas)
    window.commands["view-resample"].trigger()
    mouse.wait_until_idle()
    assert not np.array_equal(plain, pixels(window.canvas))
    window.document.show("Hide", line=False)
    mouse.wait_until_idle()
    assert window.canvas.plot.data.cloud is None
    window.document.show("Show", line=True, view="scores")
    mouse.wait_until_idle()
    assert np.array_equal(plain, pixels(window.canvas))


def test_the_draws_stay_the_same_while_a_point_is_dragged(window, mouse, open_view):
    scene = generated("noisy-line")
    opened, _ = open_view(scene, "resample")
    before, point = opened.view_data.chart.values, [column.values[0] for column in scene.data.columns[:2]]
    mouse.press(tuple(point))
    mouse.move((point[0], point[1] + 1))
    mouse.wait_until_idle()
    unmoved = np.isclose(opened.view_data.chart.values, before, rtol=1e-10)
    mouse.release()
    assert unmoved.mean() == pytest.approx(np.exp(-1), abs=0.05)  # the resamples that lack the point


def test_samples_come_one_by_one_or_by_the_thousand(window, mouse, open_view, qtbot):
    opened, _ = open_view(generated("noisy-line"), "resample")
    first_series = opened.view_data.chart.values
    for _ in range(2):
        qtbot.mouseClick(opened.draw_one, Qt.MouseButton.LeftButton)
    mouse.wait_until_idle()
    two = opened.view_data.chart.values
    assert len(two) == 2
    assert two[0] != first_series[0]
    assert window.canvas.plot.data.cloud.latest.counts.sum() == 40
    qtbot.mouseClick(opened.draw_many, Qt.MouseButton.LeftButton)
    mouse.wait_until_idle()
    assert len(opened.view_data.chart.values) == 1000
    np.testing.assert_array_equal(opened.view_data.chart.values[:2], two)


def test_the_pickers_change_the_source_the_statistic_and_the_chart(window, mouse, open_view):
    opened, hand = open_view(generated("noisy-curve"), "resample")
    assert not opened.chart.isVisible()
    opened.source.setCurrentText("Fresh samples")
    opened.statistic.setCurrentText("predicted y")
    mouse.wait_until_idle()
    assert "cover the true" in opened.caption.text()
    opened.chart.setCurrentText("By degree")
    mouse.wait_until_idle()
    hand.click((3, 0.5))
    assert window.document.scene.settings.degree == 3


def test_a_slow_model_fills_in_and_gives_way_to_an_edit(window, mouse, qtbot):
    window.document.commit(blobs(model="svm").with_display(view="resample", resample_count=10_000), "Open")
    qtbot.waitUntil(lambda: "of 10,000 so far" in window.views.current.caption.text())
    window.document.commit(window.document.scene.with_settings(model="least-squares"), "Model")
    mouse.wait_until_idle()
    assert window.views.current.caption.text().startswith("10,000 resamples.")


def test_straight_boundaries_lie_on_the_cutoff_and_cross_the_view():
    data = ResampleCalculator().complete(analyse(blobs().with_display(resample_count=5)))
    lines = Slice.through(data.cloud.predictor(data.cloud.coefficients), data.result.scene)
    for index, ends in enumerate(straight_boundaries(lines, 0.3, PLANE)):
        np.testing.assert_allclose(lines.decision_function(ends)[:, index], 0.3)
        assert not ((ends > 0) & (ends < 10)).all(axis=1).any()


@pytest.mark.parametrize(
    "scene", [blobs(degree=2, l2=1.0), blobs(60, "ABC", l2=1.0), blobs(60, "ABC", degree=2, l2=1.0)]
)
def test_each_rough_boundary_follows_that_of_its_own_refit(scene):
    cloud = ResampleCalculator().complete(analyse(scene.with_display(resample_count=5))).cloud
    paths = rough_boundaries(Slice.through(cloud.predictor(cloud.coefficients), scene), 0.3, PLANE)
    assert len(paths) == 5
    for path, coefficients in zip(paths, cloud.coefficients, strict=True):
        fine = boundary(Slice.through(cloud.predictor(coefficients), scene), 0.3, PLANE)
        rough, fine = (each[~np.isnan(each).any(axis=1)] for each in (path, fine))
        assert np.linalg.norm(rough[:, None] - fine, axis=-1).min(axis=1).max() < 0.25


@pytest.mark.parametrize("source", ["bootstrap", "shuffle"])
@pytest.mark.parametrize(
    "scene",
    [
        blobs(degree=2, l2=1.0),
        blobs(60, "ABC", model="least-squares"),
        scene_of(np.arange(30.0), None, "ABC" * 10, model="lda"),
        scene_of(np.arange(30.0), None, "AB" * 15),
        mixed_scene("log(y) ~ a * group + b"),
        mixed_scene("label ~ group", "logistic"),
    ],
)
def test_exported_planes_have_the_lines(scene, source):
    scene = scene.with_display(resample_source=source, resample_count=4, resample_statistic="prediction")
    small = FigureOptions(size=(3, 2))
    plain, resampled = (
        FigureExport.of(analyse(scene.with_display(view=name)), options=small).png()
        for name in (None, "resample")
    )
    assert plain != resampled


def test_the_command_line_plots_the_view(tmp_path):
    (tmp_path / "t.csv").write_text("x,y\n" + "".join(f"{x},{x + x % 3}\n" for x in range(20)))
    words = [str(tmp_path / "t.csv"), "--model", "regression", "--view", "resample", "--plot"]
    for seed in "12":
        assert fit_command([*words, str(tmp_path / f"{seed}.png"), "--seed", seed]) == 0
    assert (tmp_path / "1.png").read_bytes() != (tmp_path / "2.png").read_bytes()


def test_the_lassos_exact_zeros_stand_in_a_bar_that_is_centred_on_zero(open_view, monkeypatch):
    random, binned, histogram = np.random.default_rng(0), [], np.histogram
    monkeypatch.setattr(
        np, "histogram", lambda values, edges: binned.append(edges) or histogram(values, edges)
    )
    x = random.uniform(0, 10, 40)
    opened, _ = open_view(regression(x, 5 - 0.1 * x + random.normal(size=40), l1=25.0), "resample")
    assert (opened.view_data.chart.values == 0).mean() > 0.1
    assert np.abs(binned[-1][1:] + binned[-1][:-1]).min() < 1e-12
