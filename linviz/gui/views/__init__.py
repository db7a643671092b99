"""The linked views in the window. Each view's module names its widget `VIEW`."""

from linviz.gui.views.views import Views

__all__ = ["Views"]
