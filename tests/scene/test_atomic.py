"""A file is replaced whole, with its permissions, or not at all."""

import os
import stat
import subprocess
import sys

import pytest

from linviz.data.errors import DataError
from linviz.scene.atomic import atomic_write

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX permissions and pipes")

KILLED = """
import os, sys
from pathlib import Path
from linviz.scene.atomic import atomic_write
with atomic_write(Path(sys.argv[1])) as stream:
    os._exit(9)
"""


def write(path, contents=b"new"):
    with atomic_write(path) as stream:
        stream.write(contents)


@pytest.fixture
def path(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    return tmp_path / "a"


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_the_file_and_its_draft_keep_the_permissions(path, mode):
    path.chmod(mode)
    with atomic_write(path) as stream:
        assert stat.S_IMODE(os.fstat(stream.fileno()).st_mode) == mode
    assert (path.read_bytes(), stat.S_IMODE(path.stat().st_mode)) == (b"", mode)


def test_a_read_only_file_stays_and_gets_no_draft(path):
    path.chmod(0o444)
    with pytest.raises(DataError, match="read-only"):
        write(path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (b"old", [path])


def test_the_next_save_removes_the_draft_of_a_killed_one(path):
    subprocess.run([sys.executable, "-c", KILLED, path])
    assert (path.read_bytes(), len(list(path.parent.iterdir()))) == (b"old", 2)
    write(path)
    assert list(path.parent.iterdir()) == [path]


def test_the_draft_of_another_file_goes_only_once_it_is_abandoned(path):
    subprocess.run([sys.executable, "-c", KILLED, path.with_name("b")])
    (draft,) = path.parent.glob("*.part")
    download = path.with_name("film.part")
    download.touch()
    write(path)
    assert draft.exists()
    for old in (draft, download):
        os.utime(old, (0, 0))
    write(path)
    assert set(path.parent.iterdir()) == {path, download}


@posix
def test_a_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(tmp_path / "pipe")
        assert reader.read() == b"new"
    assert (tmp_path / "pipe").is_fifo()
