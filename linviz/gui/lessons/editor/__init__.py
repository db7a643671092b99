"""The dialog in which a lesson is written."""

from linviz.gui.lessons.editor.dialog import LessonEditor

__all__ = ["LessonEditor"]
