"""Makes the pictures in docs/images from the real window.

xvfb-run -s "-screen 0 1280x800x24" .venv/bin/python scripts/screenshots.py
"""

import io
import os
import tempfile
from dataclasses import replace

import numpy as np
from PIL import Image
from PySide6.QtCore import QBuffer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linviz.data.generators import GeneratorSettings
from linviz.folders import DOCS
from linviz.gui import MainWindow
from linviz.gui.checking.scripted_mouse import ScriptedMouse
from linviz.scene import class_edits, edits
from linviz.scene.display import Limits
from linviz.scene.lessons import LESSONS
from linviz.scene.new_scenes import blank, from_generator
from linviz.scene.question_edits import with_typed_formula
from linviz.scene.samples import SAMPLES
from linviz.scene.workspace import Workspace

IMAGES = DOCS / "images"


def students():
    """Made-up hours of study and sleep, with a few far points that pull least squares."""
    random, scene = np.random.default_rng(3), blank()
    for centre, spread, count, code in (
        ((2.6, 2.8), 0.9, 24, 0),
        ((4.5, 4.4), 0.9, 24, 1),
        ((8.8, 7.9), 0.5, 6, 1),
    ):
        scene = edits.add_points(scene, *random.normal(centre, spread, (count, 2)).T, code)
    scene = edits.rename_column(edits.rename_column(scene, "x₁", "hours studied"), "x₂", "hours slept")
    scene = class_edits.rename_class(class_edits.rename_class(scene, 1, "pass"), 0, "fail")
    return replace(scene.with_display(limits=Limits((0, 10), (0, 10))), compare=("least-squares",))


def sample(title):
    return next(sample for sample in SAMPLES if sample.title == title).scene()


def penguins():
    scene = sample("Palmer penguins").with_settings(model="regression")
    return with_typed_formula(scene, "bill_depth_mm ~ bill_length_mm + species").with_display(view="effects")


def picture(mouse):
    QTest.qWait(200)  # layouts settle after the fit has
    mouse.wait_until_idle()
    buffer = QBuffer()
    mouse.window.grab().save(buffer, "BMP")
    return Image.open(io.BytesIO(buffer.data().data()))


def show(mouse, scene):
    mouse.window.document.open(Workspace.of_scene(scene))
    mouse.wait_until_idle()


def save_drag(mouse):
    scene = students()
    show(mouse, scene)
    start = np.array([scene.data[name].values[3] for name in scene.features])
    mouse.press(tuple(start))
    frames = []
    for angle in np.linspace(0, 2 * np.pi, 36, endpoint=False):
        mouse.move(
            tuple(start + (1 - np.cos(angle)) * np.array([2.2, 1.7]) + np.sin(angle) * np.array([2.4, -1.9]))
        )
        frames.append(picture(mouse).resize((960, 600), Image.Resampling.LANCZOS))
    mouse.release()
    palette = frames[9].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(IMAGES / "drag.gif", save_all=True, append_images=rest, duration=70, loop=0)


def main():
    IMAGES.mkdir(exist_ok=True)
    window = MainWindow()
    window.appearance.set_theme("light")
    window.show()
    mouse = ScriptedMouse(window)
    scenes = {
        "window": students(),
        "distances": from_generator(GeneratorSettings("gaussians", (("n", 16),)), blank()).with_display(
            distances=True, weight_vector=True
        ),
        "table": penguins(),
        "3d": sample("Fifteen points").with_display(view="3d", large=True),
    }
    for name, scene in scenes.items():
        show(mouse, scene)
        picture(mouse).save(IMAGES / f"{name}.png", optimize=True)
    save_drag(mouse)
    window.open(LESSONS[2].path)
    window.document.go_to_step(2)
    picture(mouse).save(IMAGES / "lesson.png", optimize=True)
    show(mouse, sample("Anscombe's quartet I").with_display(view="resample", large=True))
    window.commands["present"].trigger()
    window.setFixedSize(1280, 720)  # with no window manager, full screen does not set the size
    picture(mouse).save(IMAGES / "presenting.png", optimize=True)
    window.close_without_asking()


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as home:
        os.environ["LINVIZ_HOME"] = home
        main()
