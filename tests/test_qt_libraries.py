import sys

import pytest

from linviz import qt_libraries


@pytest.mark.skipif(sys.platform != "linux", reason="other systems get all of Qt from its wheel")
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setitem(qt_libraries.ALWAYS, "libabsent.so.9", ("libabsent9", "absent"))
    assert "sudo apt install libabsent9" in qt_libraries.why_no_window()
