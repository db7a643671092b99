import pytest

from linviz.gui.checking.scripted_mouse import ScriptedMouse


@pytest.fixture
def open_view(window, mouse, show):
    """Opens a scene with a view large, and gives the view and a hand on its canvas."""

    def open_view(scene, name):
        show(scene.with_display(view=name, large=True))
        view = window.views.current
        return view, ScriptedMouse(window, getattr(view, "canvas", None))

    return open_view
