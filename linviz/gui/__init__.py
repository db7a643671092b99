"""The window. This is the only package that imports Qt."""

from linviz.gui import overrides  # noqa: F401  before any subclass of Qt's is made
from linviz.gui.window import MainWindow

__all__ = ["MainWindow"]
