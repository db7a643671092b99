"""The window. This is the only package that imports Qt."""

from linviz.gui.window import MainWindow

__all__ = ["MainWindow"]
