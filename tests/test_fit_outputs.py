"""What `linviz fit` writes never costs its input, and a failure to write is reported."""

import errno
import io
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from linviz.cli import main
from linviz.folders import RESOURCES
from linviz.scene.exercises import Condition, Task
from linviz.scene.project import Project, Step
from linviz.scene.project_file import load_project, save_project
from tests.scenes import blobs, contents

OUTPUTS = [("--save", "out.linviz"), ("--plot", "out.png"), ("--output", "out.txt")]
linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /dev/full or a limit on file size")


@pytest.fixture
def table(tmp_path):
    return shutil.copyfile(RESOURCES / "samples" / "fifteen_points.csv", tmp_path / "points.csv")


def fit(*arguments):
    return main(["fit", *map(str, arguments)])


def fit_in_a_process(argument, **streams):
    buffered = os.environ | {"PYTHONUNBUFFERED": ""}  # so that Python has something left to flush at exit
    return subprocess.run(
        [sys.executable, "-m", "linviz", "fit", argument], text=True, env=buffered, **streams
    )


def test_saving_a_lesson_keeps_all_of_it(tmp_path, capsys):
    path, task = tmp_path / "L.linviz", Task("Do it", (Condition("errors", "at most", 0),))
    steps = Step(blobs(), "One", "Text", task, ("model",)), Step(blobs(8), "Two", attempt=blobs(6))
    save_project(Project(steps, "Lesson"), path)
    assert fit(path, "--threshold", 0.3, "--save", path) == 0
    saved = load_project(path)
    assert (saved.title, saved.steps[0].attempt.threshold) == ("Lesson", 0.3)
    for before, after in zip(steps, saved.steps, strict=True):
        assert contents(after.scene) == contents(before.scene)
        assert replace(after, scene=before.scene, attempt=before.attempt) == before
    assert contents(saved.steps[1].attempt) == contents(steps[1].attempt)
    capsys.readouterr()
    fit(path, "--json")
    assert json.loads(capsys.readouterr().out)["threshold"] == 0.3


@pytest.mark.parametrize(("options", "is_jittered"), [((), True), (("--no-jitter",), False)])
def test_a_figure_of_ratings_is_jittered_and_says_so(tmp_path, options, is_jittered):
    ratings, figure = tmp_path / "ratings.csv", tmp_path / "a.svg"
    ratings.write_text(
        "a,b,y\n" + "".join(f"{i % 3},{i % 4},{'no' if i % 5 else 'yes'}\n" for i in range(60))
    )
    assert fit(ratings, "--plot", figure, *options) == 0
    assert ("The points are jittered." in figure.read_text(encoding="utf-8")) == is_jittered


def test_a_project_is_updated_in_place_by_save_alone(tmp_path):
    path = tmp_path / "a.linviz"
    save_project(Project((Step(blobs()),)), path)
    assert fit(path, "--threshold", 0.3, "--save", path) == 0
    assert fit(path, "--output", path) == 2
    (step,) = load_project(path).steps
    assert (step.scene.threshold, step.attempt) == (0.3, None)


@pytest.mark.parametrize("link", [os.symlink, os.link])
@pytest.mark.parametrize(("option", "name"), OUTPUTS)
def test_no_output_replaces_the_table_through_a_link(table, capsys, option, name, link):
    before, output = table.read_bytes(), table.with_name(name)
    link(table, output)
    assert fit(table, option, output) == 2
    assert "would replace “points.csv”" in capsys.readouterr().err
    assert table.read_bytes() == output.read_bytes() == before


@pytest.mark.parametrize("option", ["--plot", "--output"])
def test_no_output_replaces_the_table_by_its_name(table, monkeypatch, option):
    table = table.rename(table.with_suffix(".svg"))
    before = table.read_bytes()
    monkeypatch.chdir(table.parent)
    assert fit(table, option, table.name, "--save", "a.linviz") == 2
    assert (table.read_bytes(), list(table.parent.iterdir())) == (before, [table])


def test_two_outputs_do_not_share_a_file(table, capsys):
    path = table.with_name("a.linviz")
    assert fit(table, "--save", path, "--output", path) == 2
    assert "--output and --save" in capsys.readouterr().err


@pytest.mark.parametrize("form", [[], ["--json"], ["--code", "r"]])
def test_output_holds_what_would_be_printed(table, capsys, form):
    fit(table, *form)
    printed = capsys.readouterr().out
    assert fit(table, *form, "--output", table.with_name("out")) == 0
    assert (table.with_name("out").read_bytes(), capsys.readouterr().out) == (printed.encode(), "")


@linux
@pytest.mark.parametrize(("option", "name"), [*OUTPUTS, ("--plot", "out.pdf"), ("--plot", "out.svg")])
def test_a_disk_that_fills_is_reported_and_the_old_file_stays(table, capsys, option, name):
    import resource

    output, limits = table.with_name(name), resource.getrlimit(resource.RLIMIT_FSIZE)
    assert fit(table, option, output) == 0
    before = output.read_bytes()
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) // 2, limits[1]))
    try:
        status = fit(table, option, output)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, output.read_bytes(), set(table.parent.iterdir())) == (2, before, {table, output})
    assert f"“{name}” could not be written" in capsys.readouterr().err


@linux
def test_standard_output_on_a_full_disk_is_reported(table):
    with Path("/dev/full").open("w") as full:
        run = fit_in_a_process(table, stdout=full, stderr=subprocess.PIPE)
        assert fit_in_a_process(table, stdout=full, stderr=full).returncode == 2
        assert fit_in_a_process("--help", stdout=full, stderr=full).returncode == 2
    message = "linviz fit: Standard output could not be written: No space left on device.\n"
    assert (run.returncode, run.stderr) == (2, message)


def test_a_closed_pipe_ends_quietly(table):
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer, "w") as pipe:
        run = fit_in_a_process(table, stdout=pipe, stderr=subprocess.PIPE)
    assert (run.returncode, run.stderr) == (0, "")


def test_a_closed_pipe_ends_quietly_as_windows_reports_it(table, capsys, monkeypatch):
    class ClosedPipe(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(sys, "stdout", ClosedPipe())
    assert (fit(table), capsys.readouterr().err) == (0, "")
