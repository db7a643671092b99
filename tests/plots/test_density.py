import io
from dataclasses import replace

import numpy as np
from PIL import Image

from linviz.analysis.result import analyse
from linviz.data.dataset import Column, Dataset
from linviz.plots.export import FigureExport
from linviz.plots.figure_options import FigureOptions
from linviz.scene.scene import Scene
from linviz.scene.specification import RowWeights, Specification


def test_a_density_takes_the_colour_of_the_class_with_more_cases():
    x, y = np.random.default_rng(0).random((2, 8_000)).repeat(2, axis=1)  # a row of each class at each place
    codes = np.arange(len(x)) % 2
    columns = [Column("x", x), Column("y", y), Column.of_codes("class", codes, "AB")]
    specification = replace(Specification.of_columns("class", "xy"), row_weights=RowWeights("counts", "n"))

    def redness(counts):
        scene = Scene(Dataset.of([*columns, Column.of_numbers("n", np.take(counts, codes))]), specification)
        png = FigureExport.of(analyse(scene), options=FigureOptions(line=False, legend=False)).png()
        red, _, blue, _ = np.array(Image.open(io.BytesIO(png))).mean(axis=(0, 1))
        return red - blue

    assert redness([50, 1]) < -3  # A is blue, and B orange
    assert redness([1, 50]) > 3
