"""Labels and legends, judged on the pixels of frames painted with and without them."""

from dataclasses import replace

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from linviz.analysis.result import analyse
from linviz.plots import plane, plot
from linviz.plots.obstacles import Obstacles
from linviz.plots.painter import Painter
from linviz.plots.plane_state import PlaneState, ToolOverlay
from linviz.plots.style import Style
from linviz.scene.display import COLOURS
from linviz.scene.scene import ManualLine
from tests.scenes import blobs, scene_of

SEEDS = range(25)


@pytest.fixture(scope="module")
def plane_plot():
    return plane.PlanePlot(FigureCanvasAgg(Figure((6.2, 5), dpi=96)).figure, Style())


def frame(plane_plot, state):
    plane_plot.show(state)
    plane_plot.draw_frame()
    return np.asarray(plane_plot.figure.canvas.buffer_rgba())[::-1, :, :3].astype(int)


def state_of(scene, **fields):
    scene = scene.with_display(shading=False)
    return PlaneState(scene, analyse(scene), **fields)


def with_distances(seed):
    return blobs(8 + 2 * seed, seed=seed).with_display(distances=True, weight_vector=True)


def with_crossings(seed):
    random = np.random.default_rng(seed)
    x = random.uniform(0, 10, 40)
    signal = x - 5 if seed % 2 else 6 - (x - 5) ** 2
    labels = np.where(signal + random.normal(0, 1 + seed % 3, 40) > 0, "A", "B").tolist()
    return scene_of(x, None, labels, degree=2 - seed % 2)


@pytest.mark.parametrize(("make", "expected"), [(with_distances, "w"), (with_crossings, "")])
def test_nothing_is_drawn_where_a_label_stands(plane_plot, monkeypatch, make, expected):
    paint_labels, text, count = plot.paint_labels, Painter.text, 0
    for seed in SEEDS:
        boxes = {}

        def measure(painter, pixel, words, colour, anchor, scale, boxes=boxes):
            size = np.multiply(painter.text_size(words, scale), (1, 0.7))
            boxes[words, *pixel] = Bbox([pixel - size / 2, pixel + size / 2])

        def measure_labels(painter, measure=measure):
            monkeypatch.setattr(Painter, "text", measure)
            paint_labels(painter)
            monkeypatch.setattr(Painter, "text", text)

        monkeypatch.setattr(plot, "paint_labels", measure_labels)
        pixels = frame(plane_plot, state_of(make(seed), standalone=True))
        assert any(key[0].startswith(expected) for key in boxes), seed
        for key, box in boxes.items():
            left, bottom, right, top = box.extents.round().astype(int)
            assert pixels[bottom:top, left:right].min() > 240, (seed, key)
            assert box.count_overlaps(boxes.values()) == 1, (seed, key)
        count += len(boxes)
    assert count > (8 if expected else 1) * len(SEEDS)


def test_the_legend_hides_no_point_and_no_handle(plane_plot, monkeypatch):
    style, above = Style(), 0
    inks = np.array([to_rgb(colour) for colour in (*COLOURS[:2], style.accent)]) * 255
    for seed in SEEDS:
        random, count = np.random.default_rng(seed), (12, 40, 90, 400, 3000)[seed % 5]
        scene = scene_of(*random.uniform(0, 10, (2, count)), random.choice(["A", "B"], count).tolist())
        scene = replace(scene, my_line=ManualLine((1.0, -random.uniform(0.5, 2)), 8.0))
        state = state_of(scene, standalone=True, marks=ToolOverlay(handles=True))
        with_legend = frame(plane_plot, state)
        with monkeypatch.context() as patch:
            patch.setattr(plane, "paint_legend", lambda *arguments, **options: None)
            without = frame(plane_plot, state)
        legend = (with_legend != without).any(axis=2)
        for ink in inks[:2]:  # its own markers
            assert np.abs(with_legend[legend] - ink).max(axis=1).min() < 2, seed
        assert np.abs(without[legend][:, None] - inks).max(axis=2).min() > 70, seed
        above += np.nonzero(legend)[0].min() >= plane_plot.axes.bbox.y1
    assert 0 < above < len(SEEDS)


def test_a_line_is_in_the_way_all_along_even_if_its_ends_are_far_outside():
    obstacles = Obstacles()
    path = np.array([(-1e6, 50), (1e6, 50), (np.nan, np.nan), (70, -1e6), (70, 1e6), (np.inf, 0)])
    obstacles.lines.append((path, 1.0))
    corners = np.array([(10, 45), (65, 80), (10, 10), (95, 10)], dtype=float)
    overlap = obstacles.occupancy(Bbox([(0, 0), (100, 100)]), 2).overlap(corners, np.array([10.0, 10.0]))
    assert overlap[:2].all()
    assert overlap[2:].tolist() == [0, np.inf]
