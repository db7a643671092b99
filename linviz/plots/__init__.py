"""Pictures on a matplotlib Figure. The screen and the exports share them.

Importing this package puts matplotlib on its default settings, whatever the user's matplotlibrc says.
"""

import os

os.environ["MATPLOTLIBRC"] = os.devnull  # a broken file would stop the import
os.environ.pop("MPLBACKEND", None)  # as would a backend that is not installed, such as a notebook's

import matplotlib

# A matplotlibrc in the working directory is read regardless.
matplotlib.rcParams.update(
    {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
)
