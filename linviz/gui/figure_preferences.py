"""The figure options that the user chose last, kept between runs."""

from dataclasses import replace

import msgspec

from linviz.data.errors import DataError
from linviz.gui.user_files import preferences
from linviz.plots.figure_options import FigureOptions

_OPTIONS, _SUBJECT = "figure/options", "figure/subject"


def remembered_options(subject: str) -> FigureOptions:
    """Return the last options. A title describes one figure, so it returns only for the same `subject`."""
    stored = preferences()
    try:
        options = msgspec.json.decode(str(stored.value(_OPTIONS, "{}")), type=FigureOptions)
    except (msgspec.DecodeError, DataError):
        return FigureOptions()
    return options if stored.value(_SUBJECT) == subject else replace(options, title="")


def remember_options(options: FigureOptions, subject: str) -> None:
    """Keep the options for the next export and for Copy figure."""
    stored = preferences()
    stored.setValue(_OPTIONS, msgspec.json.encode(options).decode())
    stored.setValue(_SUBJECT, subject)
