import json
import subprocess
import sys

# The real main(). Once the window has settled, it reports and closes.
START = """
import gc, json, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow
from linviz.cli import main

def report():
    from linviz.gui.checking.scripted_mouse import ScriptedMouse
    window = next(w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow))
    ScriptedMouse(window).wait_until_idle()
    rows = len(window.document.scene.data)
    print(json.dumps({"rows": rows, "collects": gc.isenabled(), "modules": list(sys.modules)}))
    window.close()

run = QApplication.exec
QApplication.exec = lambda _: QApplication.processEvents() or QTimer.singleShot(0, report) or run()
sys.exit(main())
"""
HEAVY = {
    "pandas",
    "chardet",
    "python_calamine",
    "pyreadstat",
    "jinja2",
    "ziamath",
    "markdown_it",
    "matplotlib.pyplot",
    "msgspec",
    "numpy.random",
}
# Of these packages, the first screen needs only the modules that are named.
WANTED_LATER = {
    "linviz.data.reading": set(),
    "linviz.gui.dialogs": {"messages", "paths"},
    "linviz.gui.lessons": {"actions", "homework", "kept_progress"},
    "linviz.gui.presenting": set(),
    "linviz.gui.views": {
        *("icon_button", "panes", "player", "plot_view", "scores", "tabs", "view", "view_stack", "views")
    },
    "linviz.scene.storage": set(),
}


def start(*arguments):
    command = [sys.executable, "-c", START, *arguments]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)


def test_the_window_starts_without_the_heavy_libraries_and_then_collects_garbage():
    started = start()

    assert not HEAVY.intersection(started["modules"])
    assert started["collects"]
    for package, needed in WANTED_LATER.items():
        loaded = {name.removeprefix(f"{package}.") for name in started["modules"] if f"{package}." in name}
        assert loaded <= needed, package


def test_starting_skips_what_pyside_and_matplotlib_do_for_programmers():
    program = (
        "from linviz.quick_imports import skip_unused_import_work; skip_unused_import_work();"
        "import inspect, linviz.gui; from matplotlib.lines import Line2D;"
        "line = Line2D([], []); line.set(linewidth=7);"
        "print(__import__.__name__, line.get_linewidth(), inspect.signature(line.set), line.__init__.__doc__)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    hook, width, signature, docstring = printed.split(maxsplit=3)

    assert hook != "__feature_import__"
    assert (width, signature) == ("7.0", "(**kwargs)")
    assert "markevery" not in docstring


def test_it_opens_the_file_that_it_is_given(tmp_path):
    table = tmp_path / "two words.csv"
    table.write_text("x,y,class\n1,2,a\n2,1,b\n3,3,a\n")

    assert start(table)["rows"] == 3
