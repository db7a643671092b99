"""`linviz fit --json` against a pandas and scikit-learn script, each as a whole process.

python benchmarks/commands.py
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from harness import points, print_table

from linviz.data.writing import write_csv

PEER = """
import sys, pandas
from sklearn.linear_model import LogisticRegression
table = pandas.read_csv(sys.argv[1])
print(LogisticRegression().fit(table[["a", "b"]], table["class"]).coef_)
"""


def seconds(*arguments):
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def row(count, folder):
    table = folder / "table.csv"
    with table.open("w", encoding="utf-8", newline="") as stream:
        write_csv(stream, points(count).data.columns)
    ours = ("-m", "linviz", "fit", table, "--json")
    runs = [
        (seconds("-c", PEER, table), seconds(*ours), seconds(*ours, "--plot", folder / "a.png"))
        for _ in range(5)
    ]
    peer, fit, plot = np.median(runs, axis=0)
    return f"{count:,}", f"{peer:.2f}", f"{fit:.2f}", f"{peer / fit:.1f}×", f"{plot:.2f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rows = (row(count, Path(folder)) for count in (100, 10_000, 1_000_000))
        print_table(("rows", "script, s", "linviz fit, s", "faster", "with --plot, s"), rows)
