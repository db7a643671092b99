import os

import pytest

from linviz.qt_fonts import provide_offscreen_fonts

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
provide_offscreen_fonts()


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings and recovery files of its own for every test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LINVIZ_HOME", str(folder))
    return folder
