"""The menu bar."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from linviz.data.generators import GENERATORS
from linviz.gui.appearance import TEXT_SIZES, THEMES, Appearance
from linviz.gui.bindings import FIT_SHOWN, Bindings, toggle_fit_shown
from linviz.gui.canvas.plane_canvas import PlaneCanvas
from linviz.gui.canvas.tools import TOOLS
from linviz.gui.commands import Commands
from linviz.gui.document import Document
from linviz.gui.editing import Editing
from linviz.gui.exports import Exports
from linviz.gui.files import Files
from linviz.gui.lessons import Lessons
from linviz.gui.lock import Lock
from linviz.gui.panels.classes import ClassBar
from linviz.gui.panels.compare import pin_line
from linviz.gui.panels.generator import adjustable_generator
from linviz.gui.popups import add_choice
from linviz.gui.user_files import recent_files
from linviz.gui.views import Views
from linviz.gui.widgets import escape_mnemonics
from linviz.scene.samples import SAMPLES
from linviz.solver.settings import MAX_CLASSES

Key = QKeySequence.StandardKey
_ZOOM_STEP = 0.8


@dataclass(frozen=True)
class WindowParts:
    """The parts of the main window that the menus act on."""

    window: QMainWindow
    document: Document
    appearance: Appearance
    commands: Commands
    files: Files
    exports: Exports
    editing: Editing
    canvas: PlaneCanvas
    lock: Lock
    classes: ClassBar
    views: Views
    lessons: Lessons
    generate: Callable[[str], None]
    adjust_generator: Callable[[], None]
    remove_my_line: Callable[[], None]
    edit_axes: Callable[[], None]
    toggle_presenting: Callable[[], None]


def build_menus(parts: WindowParts) -> None:
    """Add every menu to the window's menu bar, and register their commands."""
    for name, title, build in (
        ("file", "&File", _file),
        ("edit", "&Edit", _edit),
        ("data", "&Data", _data),
        ("samples", "&Samples", _samples),
        ("view", "&View", _view),
        ("lessons", "&Lessons", _lessons),
        ("help", "&Help", _help),
    ):
        menu = QMenu(title, parts.window)
        menu.setObjectName(name)
        build(parts, menu)
        parts.window.menuBar().addMenu(menu)


def _submenu(menu: QMenu, title: str) -> QMenu:
    submenu = QMenu(title, menu)
    menu.addMenu(submenu)
    return submenu


def _file(parts: WindowParts, menu: QMenu) -> None:
    add, files, exports = parts.commands.add, parts.files, parts.exports
    new = _submenu(menu, "&New")
    add(new, "new-two-features", "Two features", partial(files.new, "two features"), [Key.New])
    add(new, "new-one-feature", "One feature", partial(files.new, "one feature"))
    add(new, "new-regression", "Regression", partial(files.new, "regression"))
    add(menu, "open", "&Open…", files.ask_to_open, [Key.Open], "A table, a project or a lesson.", "open")
    recent = _submenu(menu, "Open &recent")

    def list_recent() -> None:
        recent.clear()
        for path in recent_files():
            recent.addAction(escape_mnemonics(f"{path.name}  –  {path.parent}"), partial(files.open, path))
        if recent.isEmpty():
            recent.addAction("Nothing yet").setEnabled(False)

    recent.aboutToShow.connect(list_recent)
    add(
        menu, "recover-unsaved-work", "Recover unsaved work…", partial(files.offer_recovery, say_if_none=True)
    )
    menu.addSeparator()
    add(menu, "save", "&Save", files.saving.save, [Key.Save])
    add(menu, "save-as", "Save &as…", files.saving.save_as, [Key.SaveAs, "Ctrl+Shift+S"])
    menu.addSeparator()
    add(menu, "export-figure", "Export &figure…", exports.ask_for_figure, ["Ctrl+E"])
    add(menu, "export-data-with-predictions", "Export &data with predictions…", exports.ask_for_predictions)
    add(menu, "predict", "Predict for other &rows…", exports.show_predictions)
    add(menu, "export-as-a-program", "Export as a &program…", exports.show_program, ["Ctrl+Shift+E"])
    menu.addSeparator()
    quit_action = add(menu, "quit", "&Quit", parts.window.close, [Key.Quit, Key.Close])
    quit_action.setMenuRole(QAction.MenuRole.QuitRole)


def _edit(parts: WindowParts, menu: QMenu) -> None:
    add, document, editing = parts.commands.add, parts.document, parts.editing
    undo = add(menu, "undo", "&Undo", document.undo, [Key.Undo], icon="undo")
    redo = add(menu, "redo", "&Redo", document.redo, [Key.Redo, "Ctrl+Y"], icon="redo")

    def update_undo_actions() -> None:
        history = document.workspace.page.history
        undo.setEnabled(history.undo_text is not None)
        undo.setText(f"&Undo: {history.undo_text}" if history.undo_text else "&Undo")
        redo.setEnabled(history.redo_text is not None)
        redo.setText(f"&Redo: {history.redo_text}" if history.redo_text else "&Redo")

    document.committed.connect(update_undo_actions)
    menu.addSeparator()
    on_selection = [add(menu, "cut", "Cu&t", editing.cut, [Key.Cut])]
    add(menu, "copy", "&Copy", editing.copy, [Key.Copy])
    add(menu, "paste", "&Paste", editing.paste, [Key.Paste])
    add(menu, "copy-figure", "Copy figure", parts.exports.copy_figure, ["Ctrl+Shift+C"])
    add(menu, "copy-coefficients", "Copy coefficient table", parts.exports.copy_coefficients)
    add(menu, "copy-equation-as-latex", "Copy equation as LaTeX", parts.exports.copy_latex)
    menu.addSeparator()
    add(menu, "select-all", "Select &all", editing.select_all, [Key.SelectAll])
    on_selection.append(add(menu, "delete", "&Delete", editing.delete, ["Del", "Backspace"]))
    on_selection.append(add(menu, "duplicate", "Duplicate", editing.duplicate, ["Ctrl+D"]))
    on_selection.append(
        add(menu, "relabel-as-the-next-class", "Relabel as the next class", editing.relabel_as_next, ["R"])
    )
    relabel = _submenu(menu, "Re&label as")
    relabel.aboutToShow.connect(lambda: editing.fill_relabel_menu(relabel))

    def follow_selection() -> None:
        for action in (*on_selection, relabel.menuAction()):
            action.setEnabled(document.has_selection)

    document.selection_changed.connect(follow_selection)
    add(menu, "clear-the-plane", "Clear the plane", editing.clear, ["Ctrl+Shift+Backspace"])
    menu.addSeparator()
    tip = "Keep the selected rows in the table, but out of the fit."
    exclude = add(menu, "exclude-from-the-fit", "E&xclude from the fit", editing.exclude, ["X"], tip)
    include = add(menu, "include-in-the-fit", "&Include in the fit", editing.include, ["Shift+X"])
    include_all = add(menu, "include-every-row", "Include every row", editing.include_all)

    def follow_exclusions() -> None:
        exclude.setEnabled(editing.can_exclude)
        include.setEnabled(editing.can_include)
        include_all.setEnabled(len(document.scene.excluded) > 0)

    document.selection_changed.connect(follow_exclusions)
    document.committed.connect(follow_exclusions)
    menu.addSeparator()
    tools, group = _submenu(menu, "T&ool"), QActionGroup(menu)
    for name, tool in TOOLS.items():
        use = partial(parts.canvas.use_tool, name)
        group.addAction(add(tools, f"tool-{name}", tool.title, use, [tool.key], tool.tip, name, True))
    parts.canvas.tool_changed.connect(lambda: parts.commands[f"tool-{parts.canvas.tool}"].setChecked(True))


def _data(parts: WindowParts, menu: QMenu) -> None:
    add, document, classes = parts.commands.add, parts.document, parts.classes
    bind = Bindings(menu, document)

    def toggle_table() -> None:
        document.show("Show or hide the table", table=not document.scene.display.table)

    table = add(
        menu, "table", "&Table", toggle_table, ["T"], "Every row, with its prediction.", "table", True
    )
    parts.lock.add_command(parts.commands, menu)
    bind.follow(lambda scene: scene.display.table, table.setChecked)
    again = add(menu, "reading-options", "&Reading options…", parts.files.read_again)
    bind.follow(lambda _: document.workspace.source is not None, again.setEnabled)
    adjust = add(menu, "adjust-generated-points", "Adjust &generated points", parts.adjust_generator, ["G"])
    bind.follow(lambda scene: adjustable_generator(scene) is not None, adjust.setEnabled)
    menu.addSeparator()
    another = add(menu, "add-a-class", "&Add a class", classes.add_class)
    bind.follow(lambda scene: len(scene.classes) < MAX_CLASSES, another.setEnabled)
    add(menu, "rename-the-active-class", "Re&name the active class…", classes.rename_class, ["F2"])
    add(menu, "recolour-the-active-class", "Re&colour the active class…", classes.recolour_class)
    add(menu, "remove-the-active-class", "Re&move the active class", classes.remove_class)


def _samples(parts: WindowParts, menu: QMenu) -> None:
    add = parts.commands.add
    for sample in SAMPLES:
        add(menu, f"sample-{sample.name}", sample.title, partial(parts.files.open_sample, sample))
    menu.addSeparator()
    for name, generator in GENERATORS.items():
        add(menu, f"generate-{name}", generator.title, partial(parts.generate, name))


def _view(parts: WindowParts, menu: QMenu) -> None:
    add, document, appearance = parts.commands.add, parts.document, parts.appearance
    fit = partial(document.show, "Fit to data", limits=None)
    add(menu, "fit-to-data", "&Fit to data", fit, ["F", "Ctrl+0"], "Bring every point into view.", "fit")
    add(menu, "zoom-in", "Zoom &in", partial(parts.canvas.zoom, _ZOOM_STEP), [Key.ZoomIn, "+", "="])
    add(menu, "zoom-out", "Zoom &out", partial(parts.canvas.zoom, 1 / _ZOOM_STEP), [Key.ZoomOut, "-"])
    add(menu, "axes", "&Axes…", parts.edit_axes, ["A"])
    add(menu, "pin-this-line", "Pin this line", partial(pin_line, document), ["K"])
    tip = "Hide the fit and its numbers, so that a class can guess first."
    hide = add(
        menu, "hide-line", "&Hide the line", partial(toggle_fit_shown, document), ["H"], tip, checkable=True
    )
    Bindings(menu, document).follow(lambda scene: not FIT_SHOWN[0](scene), hide.setChecked)
    menu.addSeparator()
    parts.views.fill_menu(menu, parts.commands)
    menu.addSeparator()
    _one_of(_submenu(menu, "&Theme"), THEMES, appearance.theme, appearance.set_theme)
    _one_of(_submenu(menu, "Te&xt size"), TEXT_SIZES, appearance.text_size, appearance.set_text_size)
    tip = "Full screen, with large type and only what an audience needs."
    add(menu, "present", "&Present", parts.toggle_presenting, ["F5", Key.FullScreen], tip, "present")


def _one_of(menu: QMenu, titles: Mapping[Any, str], current: object, choose: Callable[[Any], None]) -> None:
    group = QActionGroup(menu)
    for value, title in titles.items():
        group.addAction(add_choice(menu, title, partial(choose, value), value == current))


def _lessons(parts: WindowParts, menu: QMenu) -> None:
    parts.lessons.fill_menu(menu, parts.commands)


def _help(parts: WindowParts, menu: QMenu) -> None:
    add, commands = parts.commands.add, parts.commands

    def manual(file_name: str, title: str) -> None:
        from linviz.gui.dialogs.help import show_manual

        show_manual(parts.window, file_name, title)

    def shortcuts() -> None:
        from linviz.gui.dialogs.help import show_shortcuts

        show_shortcuts(parts.window, commands)

    def about() -> None:
        from linviz.gui.dialogs.help import show_about

        show_about(parts.window)

    guide = partial(manual, "user-guide.md", "linviz user guide")
    add(menu, "user-guide", "User &guide", guide, [Key.HelpContents, "F1"])
    add(menu, "glossary", "G&lossary", partial(manual, "glossary.md", "linviz glossary"))
    add(menu, "keyboard-shortcuts", "&Keyboard shortcuts", shortcuts, ["?"])
    add(menu, "about-linviz", "&About linviz", about).setMenuRole(QAction.MenuRole.AboutRole)
