import pytest

from linviz.scene.workspace import Workspace
from tests.gui.looking import control
from tests.homework import homework
from tests.scenes import blobs


def test_a_command_is_found_by_its_id_whatever_its_text(window, mouse):
    window.commands["tool-brush"].setText("Pinsel")
    window.canvas.use_tool("brush")
    assert window.commands["tool-brush"].isChecked()


def test_two_commands_cannot_share_an_id(window):
    with pytest.raises(ValueError, match="save-as"):
        window.commands.add(None, "save-as", "Another", lambda: None)


def test_the_undo_menu_names_the_control_that_was_changed(window, show):
    show(blobs())
    control(window, "Degree").setValue(2)
    assert window.commands["undo"].text() == "&Undo: Change “Degree”"
    assert window.commands["redo"].text() == "&Redo"


def test_a_lock_that_is_refused_before_a_guess_does_not_show_as_locked(window):
    window.document.open(Workspace(homework()))
    lock, tool = window.commands["lock"], window.canvas.tool
    lock.trigger()
    assert (window.document.scene.locked, lock.isChecked(), lock.iconText()) == (False, False, "Lock")
    assert window.canvas.tool == tool
