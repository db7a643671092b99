from PySide6.QtWidgets import QWidget


class Lessons:
    def __init__(self, window, document, appearance, files):
        self.card = QWidget()
        self.card.hide()

    def fill_menu(self, menu, commands): ...
