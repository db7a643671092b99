"""Taking, writing and printing lessons."""

from linviz.gui.lessons.actions import Lessons

__all__ = ["Lessons"]
