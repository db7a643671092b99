import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Settings and recovery files of its own for every test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LINVIZ_HOME", str(folder))
    return folder
