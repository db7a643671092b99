"""What ten times the data costs, in time and in peak memory, for each fit and each file.

python benchmarks/scaling.py
"""

import tempfile
import time
import tracemalloc
from itertools import pairwise
from pathlib import Path

from harness import points, print_table
from threadpoolctl import threadpool_limits

from linviz.analysis.result import analyse
from linviz.data.reading import read_table
from linviz.data.writing import write_csv
from linviz.plots.export import FigureExport
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from linviz.solver import MODELS

COUNTS = (10_000, 100_000, 1_000_000)
SECONDS = 2  # of repeats; a slower job runs once


def costs(jobs):
    """The least milliseconds and the peak megabytes of one job at each size. The sizes take turns."""
    times = [[] for _ in jobs]
    while sum(times[-1]) < SECONDS and len(times[-1]) < 9:
        for job, own in zip(jobs, times, strict=True):
            start = time.perf_counter()
            job()
            own.append(time.perf_counter() - start)
    for job, own in zip(jobs, times, strict=True):
        tracemalloc.start()
        job()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield 1000 * min(own), peak / 1e6


def jobs(count, folder):
    """Each fit takes the road of `linviz fit`: rows, solver and scores."""
    scene, table, project = points(count, seed=11), folder / f"{count}.csv", folder / f"{count}.linviz"
    fits = {name: scene.with_settings(model=name) for name in MODELS if name != "perceptron"} | {
        "perceptron, 1 pass": scene.with_settings(model="perceptron", epochs=1),
        "logistic, 100 steps of descent": scene.with_settings(optimizer="gd", epochs=100),
        "logistic, degree 6": scene.with_settings(degree=6),
        "logistic, ten classes": points(count, 10, seed=11),
    }
    result = analyse(scene)

    def write():
        with table.open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, scene.data.columns)

    return {name: lambda scene=scene: analyse(scene) for name, scene in fits.items()} | {
        "write CSV": write,
        "read CSV": lambda: read_table(table),
        "save project": lambda: save_project(Project((Step(scene),)), project),
        "open project": lambda: load_project(project),
        **{f"figure: {v}": lambda v=v: FigureExport.of(result, v).png() for v in ("plane", "roc", "weights")},
    }


def row(name, costs):
    cells = []
    for values in zip(*costs, strict=True):
        cells += [f"{values[-1]:,.0f}", ", ".join(f"{b / a:.1f}×" for a, b in pairwise(values))]
    return name, *cells


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1, "blas"):
        sizes = [jobs(count, Path(folder)) for count in COUNTS]
        heading = ("job", "ms at a million", "each tenfold step", "MB at a million", "each tenfold step")
        print_table(heading, (row(name, costs([size[name] for size in sizes])) for name in sizes[0]))
