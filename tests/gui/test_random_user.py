"""LINVIZ_RANDOM_SEEDS=0:400 makes this 100,000 actions."""

import os

import pytest

from tests.gui.random_checks import Checks
from tests.gui.random_user import RandomUser

ACTIONS = 250


@pytest.mark.parametrize("seed", range(*map(int, os.environ.get("LINVIZ_RANDOM_SEEDS", "0:2").split(":"))))
def test_nothing_a_user_does_breaks_the_window(window, tmp_path, seed):
    user = RandomUser(window, tmp_path, seed)
    checks = Checks(user)
    try:
        for count in range(1, ACTIONS + 1):
            checks.note_start()
            user.act()
            if count % 12 == 0:
                checks.at_rest()
            if count % 60 == 0:
                checks.undo()
            if count % 62 == 0:
                checks.reopening()
    finally:
        print(*user.log[-15:], window.document.scene.specification, window.document.scene.settings, sep="\n")
        user.leave()
