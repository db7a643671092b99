"""Work that PySide and matplotlib do on import, and that the window has no use for.

It changes the whole process, so only the `linviz` command calls it, before it imports the window.
"""

import builtins
from importlib import import_module


def skip_unused_import_work() -> None:
    """Import the cores of both libraries, and turn that work off for the modules that follow."""
    # PySide's import hook reads the source of every later module, to serve `from __feature__ import`.
    import_module("PySide6")
    vars(builtins)["__import__"] = getattr(builtins, "__orig_import__", builtins.__import__)
    # matplotlib lists the properties of each kind of artist in docstrings, and in the signature of its `set`.
    artist = import_module("matplotlib.artist")
    vars(artist)["kwdoc"] = lambda artist: ""
    artist.Artist._update_set_signature_and_docstring = lambda: None
