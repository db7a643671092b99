import pytest

from linviz.gui.checking.hand import Hand


@pytest.fixture
def look(window, hand, show):
    """Opens a scene with a view large, and gives the view and a hand on its canvas."""

    def look(scene, name):
        show(scene.showing(view=name, large=True))
        view = window.views.current
        return view, Hand(window, getattr(view, "canvas", None))

    return look
