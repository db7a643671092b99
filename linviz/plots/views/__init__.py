"""The pictures of the linked views. Each module names its plot `PLOT`."""

from importlib import import_module
from typing import Any

from linviz.analysis.views import VIEWS
from linviz.plots.views.view_plot import ViewPlot


def plot_of(view: str) -> type[ViewPlot[Any]]:
    """Import and return the class that plots a view."""
    row = next(row for name, row in VIEWS.items() if name == view)
    plot: type[ViewPlot[Any]] = import_module(f"{__name__}.{row.module}").PLOT
    return plot
