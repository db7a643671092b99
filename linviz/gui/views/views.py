"""Where the views show: small in the right panel, or large beside the plane."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QHBoxLayout, QMenu, QVBoxLayout, QWidget

from linviz.analysis.views import VIEWS, views_with_tabs
from linviz.gui.appearance import Appearance
from linviz.gui.bindings import Bindings
from linviz.gui.commands import Commands
from linviz.gui.document import Document
from linviz.gui.exports import Exports
from linviz.gui.popups import pop_up_below, popup_menu
from linviz.gui.sections import Section
from linviz.gui.views.icon_button import IconButton
from linviz.gui.views.panes import LargePane
from linviz.gui.views.player import Player
from linviz.gui.views.view import View
from linviz.gui.views.view_stack import ViewStack
from linviz.gui.widgets import without_margins
from linviz.scene.display import ViewName


class Views(QObject):
    """Moves the ViewStack between the right panel and the large pane, and adds the views' commands."""

    moved = Signal()  # the large pane has come or gone

    def __init__(self, window: QWidget, document: Document, appearance: Appearance, exports: Exports) -> None:
        super().__init__(window)
        self._document, self._appearance, self._exports = document, appearance, exports
        self.player = Player(self, document)
        self.view_stack = ViewStack(document, appearance, self.player)
        self.small = Section("Look closer", "Other views of the same scene. Each follows every edit.")
        self.large = LargePane(document)
        self.is_large = self._only_for_step = False
        self._last: ViewName = "scores"

        self.export_button = IconButton(appearance, "export", "Export this view", "Save or copy this view.")
        self.size_button = IconButton(
            appearance, "enlarge", "Enlarge or shrink", "Show this view large beside the plane, or small."
        )
        self._buttons, small_body = QWidget(), QWidget()
        self._small_top = without_margins(QHBoxLayout())
        self._small_column = without_margins(QVBoxLayout(small_body))
        buttons = without_margins(QHBoxLayout(self._buttons))
        buttons.addWidget(self.export_button)
        buttons.addWidget(self.size_button)
        self.small.add(small_body)
        self.small.layout().insertLayout(0, self._small_top)  # type: ignore[union-attr]
        self._small_top.addWidget(self.small.heading, 1)
        self._move_view_stack()

        self.view_stack.tabs.picked.connect(self.show)
        self.size_button.clicked.connect(self.toggle_large)
        self.export_button.clicked.connect(self._show_export_menu)
        self.small.heading.clicked.connect(lambda unfolded: self.show(self._last if unfolded else None))
        self._bind = Bindings(self, document)
        self._bind.follow(lambda scene: scene.model.is_classifier, self.view_stack.tabs.set_titles)
        self._bind.follow(views_with_tabs, self.view_stack.tabs.offer)
        self._bind.follow(lambda scene: (scene.display.view, scene.display.large), lambda _: self._arrange())
        appearance.changed.connect(self._arrange)
        document.workspace_changed.connect(self._arrange)

    @property
    def current(self) -> View[Any] | None:
        """The view on show in the panel or the large pane."""
        return self.view_stack.current

    @property
    def idle(self) -> bool:
        return all(view.idle for view in self.view_stack.opened.values())

    def close(self) -> None:
        self.player.pause()
        for view in self.view_stack.opened.values():
            view.stop()

    def show(self, name: ViewName | None) -> None:
        """Show a view, or none. While presenting there is no side panel, so it is shown large."""
        large = name is not None and (self._document.scene.display.large or self._appearance.presenting)
        turn = self._opening_turn() if name == "3d" else self._document.scene.display.turn
        self._document.show("Change view", view=name, large=large, turn=turn)

    def _opening_turn(self) -> tuple[float, float]:
        """Return the 3D view's angle that suits the fit, unless a lesson or the user has chosen one."""
        from linviz.analysis.views.viewpoint import TURNS, best_turn  # with the 3D view's own modules

        turn, result = self._document.scene.display.turn, self._document.current_result
        if result is None or self._document.workspace.is_lesson or turn not in TURNS:
            return turn
        return best_turn(result)

    def show_next(self, step: int) -> None:
        """Show the view whose tab is `step` places further on, going round at the ends."""
        names = views_with_tabs(self._document.scene.with_display(view=self._last))
        self.show(names[(names.index(self._last) + step) % len(names)])

    @Slot()
    def toggle_large(self) -> None:
        if self.is_large:
            view = None if self._only_for_step else self._last
            self._document.show("Shrink view", view=view, large=False)
        else:
            self._document.show("Enlarge view", view=self._last, large=True)

    def fill_menu(self, menu: QMenu, commands: Commands) -> None:
        views = QMenu("&Look closer", menu)
        menu.addMenu(views)
        for name, row in VIEWS.items():
            keys = [row.shortcut] if row.shortcut else []
            commands.add(views, f"view-{name}", row.title, partial(self.show, name), keys, row.tip)
        views.addSeparator()
        commands.add(views, "next-view", "&Next view", partial(self.show_next, 1), ["Ctrl+PgDown", "]"])
        commands.add(
            views, "previous-view", "&Previous view", partial(self.show_next, -1), ["Ctrl+PgUp", "["]
        )

        def set_titles(is_classifier: bool) -> None:
            for name, view in VIEWS.items():
                commands[f"view-{name}"].setText(view.title_for(is_classifier))

        self._bind.follow(lambda scene: scene.model.is_classifier, set_titles)
        commands.add(
            menu, "enlarge-or-shrink-the-view", "&Enlarge or shrink the view", self.toggle_large, ["V"]
        )
        commands.add(menu, "play-or-pause-training", "Play or pause training", self.player.toggle, ["/"])
        commands.add(menu, "step-back", "Step back", partial(self.player.step, -1), [","])
        commands.add(menu, "step-forward", "Step forward", partial(self.player.step, 1), ["."])

    @Slot()
    def _show_export_menu(self) -> None:
        menu = popup_menu(self.export_button)
        for text, export in self.view_stack.view(self._last).exports(self._exports, self._last).items():
            menu.addAction(text, export)
        pop_up_below(menu, self.export_button)

    @Slot()
    def _arrange(self) -> None:
        scene = self._document.scene
        name = scene.display.view
        self._last = name or self._last
        presenting = self._appearance.presenting
        is_bare = presenting or self._only_for_step
        large = name is not None and (scene.display.large or self._only_for_step)
        self.view_stack.set_current(name)
        self.view_stack.tabs.mark(name)
        self.small.heading.setChecked(name is not None)
        self._buttons.setVisible(name is not None and not is_bare)
        self.view_stack.show_controls(tabs=not is_bare, playback=not presenting)  # the bar has its own
        self.large.setFont(self._appearance.controls_font())
        if large != self.is_large:
            self.is_large = large
            self._move_view_stack()
            self.moved.emit()

    def keep_to_step(self, only_for_step: bool) -> None:
        """Set whether there is just the view of a lesson's step, large and without tabs."""
        if only_for_step != self._only_for_step:
            self._only_for_step = only_for_step
            self._arrange()

    def show_key_numbers(self, visible: bool) -> None:
        """Set whether the large pane shows the key numbers, because the right panel is hidden."""
        if visible == self.large.numbers.isHidden():
            self.large.show_numbers(visible)
            self._place_buttons()

    def _place_buttons(self) -> None:
        large_top = self.view_stack.tab_row if self.large.numbers.isHidden() else self.large.top
        (large_top if self.is_large else self._small_top).addWidget(self._buttons)

    def _move_view_stack(self) -> None:
        large = self.is_large
        self._place_buttons()
        if large:
            self.large.column.addWidget(self.view_stack, 1)
        else:
            self._small_column.addWidget(self.view_stack)
        self.size_button.use_icon("shrink" if large else "enlarge")
        self.large.setVisible(large)
        if self.small.parent() is not None:  # until then it would open as a window of its own
            self.small.setVisible(not large)
