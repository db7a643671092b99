from dataclasses import replace

import numpy as np
import pytest

from linviz.analysis.result import analyse
from linviz.analysis.views.contours import bands
from linviz.analysis.views.surface import SurfaceCalculator
from tests.scenes import blobs


def test_the_sheet_is_the_sigmoid_and_the_cut_lies_at_the_threshold():
    result = analyse(replace(blobs(), threshold=0.7))
    view_data = SurfaceCalculator().run(result)

    def probability(cube_positions):
        return 1 / (
            1 + np.exp(-((5 + 5 * cube_positions[:, :2]) @ result.fit.weights + result.fit.intercept))
        )

    for cube_positions in (*(band.corners for band in view_data.bands), view_data.wires, view_data.boundary):
        cube_positions = cube_positions[np.isfinite(cube_positions).all(axis=1)]
        assert cube_positions[:, 2] == pytest.approx(probability(cube_positions))
    assert view_data.level == pytest.approx(0.7)
    assert view_data.boundary[:2, 2] == pytest.approx([0.7, 0.7])
    assert [band.outcome for band in view_data.bands] == [int(band.height > 0.7) for band in view_data.bands]


def test_points_stand_at_their_targets_over_their_fitted_values():
    result = analyse(blobs(model="least-squares", targets="plus-minus"))
    view_data, used = SurfaceCalculator().run(result), result.rows.used
    points, feet = view_data.cube_positions(view_data.drawn_rows)
    X, y = np.column_stack([used.X, np.ones(len(used.y))]), 2.0 * used.y - 1
    assert view_data.cube.heights == (-2, 2)
    assert points[:, 2] * 4 - 2 == pytest.approx(y)
    assert feet[:, 2] * 4 - 2 == pytest.approx(X @ np.linalg.lstsq(X, y)[0])


def test_a_band_with_a_hole_encloses_only_its_own_area():
    axis = np.linspace(-3, 3, 200)
    (ring,) = bands(axis, axis, np.hypot(*np.meshgrid(axis, axis)), np.array([1.0, 2.0]))
    x, y = ring.T
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(3 * np.pi, rel=1e-3)
