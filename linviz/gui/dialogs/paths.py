"""Asking where to read or write."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from linviz.gui.dialogs.messages import Button, ask, show_dialog
from linviz.gui.places import preferences


def _dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value("folder", str(Path.home()))))

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences().setValue("folder", str(path.parent))
        chosen(path)

    dialog.accepted.connect(accepted)
    return dialog


def ask_to_open(parent: QWidget, suffixes: list[str], chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Open", chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"Tables and projects ({' '.join('*' + s for s in suffixes)})", "All files (*)"])
    show_dialog(dialog)


def ask_to_write(
    parent: QWidget, title: str, name: str, kinds: Mapping[str, str], chosen: Callable[[Path], object]
) -> None:
    """`kinds` maps suffixes to their descriptions. The chosen path always ends in one of them."""
    suffixes = {f"{description} (*{suffix})": suffix for suffix, description in kinds.items()}

    def completed(path: Path) -> None:
        if path.suffix.lower() in kinds:
            chosen(path)
            return
        longer = path.with_name(path.name + suffixes.get(dialog.selectedNameFilter(), next(iter(kinds))))
        if longer.exists():  # the dialog asked about another name
            question = f"“{longer.name}” already exists. Replace it?"
            ask(
                parent, question, {Button.Yes: lambda: chosen(longer)}, {Button.Yes: "Replace"}, Button.Cancel
            )
        else:
            chosen(longer)

    dialog = _dialog(parent, title, completed)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', " ", name).strip())
    show_dialog(dialog)
