"""The window's resident memory as points and edits grow. Linux only.

xvfb-run -s "-screen 0 1280x800x24" python benchmarks/memory.py
"""

import re
from pathlib import Path

import numpy as np
from harness import LONE_POINT, circle, drag_frames, open_window, points, print_table, show

from linviz.scene.edits import add_points, change_points, delete_points


def megabytes(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def edit(mouse, count, rows_at_once=1):
    document, random = mouse.window.document, np.random.default_rng(0)
    for turn in range(count):
        scene, (x, y) = document.scene, random.normal(size=(2, rows_at_once))
        rows = np.sort(random.choice(len(scene.data), rows_at_once, replace=False))
        if turn % 3 == 0:
            scene = change_points(scene, rows, x, y)
        else:
            scene = delete_points(scene, rows) if turn % 3 == 1 else add_points(scene, x, y, turn % 2)
        document.commit(scene, "Edit")
        if turn % 10 == 0:
            mouse.wait_until_idle()
    mouse.wait_until_idle()


def stages(mouse):
    yield "empty window"
    show(mouse, points(1000))
    edit(mouse, 100)
    yield "1,000 points, 100 edits"
    edit(mouse, 10_000)
    yield "10,000 edits more"
    for count in (100_000, 1_000_000):
        show(mouse, points(count))
        drag_frames(mouse, LONE_POINT, circle((2.5, -2.5), 1, 30))
        yield f"{count:,} points, dragged"
    edit(mouse, 60, rows_at_once=300_000)
    yield "and 60 edits of 300,000 rows, which fill the undo history"


if __name__ == "__main__":
    with open_window() as mouse:
        rows = ((stage, f"{megabytes('VmRSS'):.0f}", f"{megabytes('VmHWM'):.0f}") for stage in stages(mouse))
        print_table(("after", "MB", "peak MB"), rows)
