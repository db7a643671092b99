"""Asking where to read or write."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from linviz.data.errors import DataError
from linviz.gui.dialogs.messages import Button, ask, show_dialog, show_error
from linviz.gui.user_files import preferences
from linviz.scene.overwriting import protect_inputs


def _dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value("folder", str(Path.home()))))

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        chosen(path)

    dialog.accepted.connect(accepted)
    return dialog


def ask_to_open(parent: QWidget, suffixes: list[str], chosen: Callable[[Path], object]) -> None:
    """Ask for a file to open, and pass its path to `chosen` unless the user cancels."""
    dialog = _dialog(parent, "Open", chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"Tables and projects ({' '.join('*' + s for s in suffixes)})", "All files (*)"])
    show_dialog(dialog)


def ask_for_folder(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> None:
    """Ask for a folder, and pass its path to `chosen` unless the user cancels."""
    dialog = _dialog(parent, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    show_dialog(dialog)


def ask_to_write(
    parent: QWidget,
    title: str,
    name: str,
    kinds: Mapping[str, str],
    chosen: Callable[[Path], object],
    inputs: Sequence[Path],
) -> None:
    """Ask where to write. `kinds` maps suffixes to their descriptions.

    The chosen path always ends in one of the suffixes, and never leads to one of `inputs`.
    """
    suffixes = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}

    def completed(typed: Path) -> None:
        suffix = suffixes.get(dialog.selectedNameFilter(), next(iter(kinds)))
        path = typed if typed.suffix.lower() in kinds else typed.with_name(typed.name + suffix)
        try:
            protect_inputs(path, inputs)
        except DataError as error:
            show_error(parent, str(error))
            return
        if path != typed and path.exists():  # the dialog asked about another name
            question = f"“{path.name}” already exists. Replace it?"
            ask(parent, question, {Button.Yes: lambda: chosen(path)}, {Button.Yes: "Replace"}, Button.Cancel)
        else:
            chosen(path)

    dialog = _dialog(parent, title, completed)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', " ", name).strip())
    show_dialog(dialog)
