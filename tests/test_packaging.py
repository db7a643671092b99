import sys
from importlib import import_module
from importlib.metadata import PathDistribution
from pathlib import Path

import pytest


@pytest.fixture
def script(monkeypatch):
    """Imports one of the files in packaging/."""
    monkeypatch.syspath_prepend(Path(__file__).parent.parent / "packaging")
    return import_module


def test_the_uninstaller_names_each_file_and_empties_a_folder_before_removing_it(script, tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "a/b/$1.dll").touch()

    assert script("installers").removals(tmp_path).splitlines() == [
        r'Delete "$INSTDIR\a\b\$$1.dll"',
        r'RMDir "$INSTDIR\a\b"',
        r'RMDir "$INSTDIR\a"',
    ]


def test_trimming_keeps_the_window_plugins_of_every_system(script, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    needed = [
        "PySide6/Qt/plugins/platforms/libqcocoa.dylib",
        "PySide6/Qt/plugins/platforms/libqwayland-generic.so",
        "PySide6/Qt/plugins/iconengines/libqsvgicon.dylib",
        "PySide6/plugins/platforms/qwindows.dll",
    ]
    unused = ["PySide6/Qt/plugins/platformthemes/libqgtk3.so", "PySide6/opengl32sw.dll"]

    binaries, _ = script("trimming").trimmed([(place, "", "BINARY") for place in needed + unused], [])

    assert [place for place, _, _ in binaries] == needed


def test_a_package_with_no_licence_text_stops_the_build(script, tmp_path):
    (tmp_path / "METADATA").write_text("Name: silent\nVersion: 1\n")

    with pytest.raises(SystemExit, match="silent is bundled and has no licence"):
        script("bundled_licences")._add_package(PathDistribution(tmp_path), tmp_path / "licences")
