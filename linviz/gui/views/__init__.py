from PySide6.QtWidgets import QWidget
from linviz.gui.widgets import Section


class Views:
    idle = True

    def __init__(self, window, document, appearance, exports):
        self.small, self.large, self.stand_in = Section("Look closer", ""), QWidget(), QWidget()
        self.large.hide()

    def fill_menu(self, menu, commands): ...
    def close(self): ...
