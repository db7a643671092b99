import pytest

from linviz.gui.checking.scripted_mouse import ScriptedMouse


@pytest.fixture
def look(window, mouse, show):
    """Opens a scene with a view large, and gives the view and a hand on its canvas."""

    def look(scene, name):
        show(scene.with_display(view=name, large=True))
        view = window.views.current
        return view, ScriptedMouse(window, getattr(view, "canvas", None))

    return look
