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
}


def start(*arguments):
    command = [sys.executable, "-c", START, *arguments]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=120).stdout)


def test_the_window_starts_without_the_heavy_libraries_and_then_collects_garbage():
    started = start()

    assert not HEAVY.intersection(started["modules"])
    assert started["collects"]


def test_it_opens_the_file_that_it_is_given(tmp_path):
    table = tmp_path / "two words.csv"
    table.write_text("x,y,class\n1,2,a\n2,1,b\n3,3,a\n")

    assert start(table)["rows"] == 3
