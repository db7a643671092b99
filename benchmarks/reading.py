"""Time read_table against pandas.read_csv on files of a million rows.

Run: python benchmarks/reading.py [ROWS]
"""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from linviz.data.reading import read_table

REPEATS = 3


def tables(count: int) -> Iterator[tuple[str, str, dict[str, object]]]:
    """A title, the text, and what pandas must be told to split it."""
    points = np.random.default_rng(0).normal(size=(count, 2)).tolist()
    rows = [(i, x, y, "yes" if x > y else "no") for i, (x, y) in enumerate(points)]
    clean = "x,y,class\n" + "".join(f"{x!r},{y!r},{label}\n" for _, x, y, label in rows)
    yield "clean, 17 digits", clean, {}
    yield "clean, 3 decimals", "x,y,class\n" + "".join(f"{x:.3f},{y:.3f},{k}\n" for _, x, y, k in rows), {}
    german = "Messung\n\n" + clean.replace(",", ";").replace(".", ",").replace("\n", "\r\n")
    yield "title, semicolons, decimal commas", german, {"sep": ";", "decimal": ",", "skiprows": 2}
    strays = (
        f"{x!r},{'lost' if i % 1_000 == 9 else 'NA' if i % 50 == 9 else y},{k if i % 7 else k.upper()}\n"
        for i, x, y, k in rows
    )
    yield "gaps, stray words, mixed case", "x,y,class\n" + "".join(strays), {"low_memory": False}
    amounts = (f'{x:.3f},"${1e5 * abs(y):,.2f}",{k}\n' for _, x, y, k in rows)
    yield "amounts such as $1,234.50 (text to pandas)", "x,y,class\n" + "".join(amounts), {}
    names = (f"person {i},{x:.3f},{y:.3f},{k}\n" for i, x, y, k in rows)
    yield "a different name in each row", "name,x,y,class\n" + "".join(names), {}


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    print(f"| {count:,} rows | linviz (s) | pandas (s) | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for title, text, hints in tables(count):
            path.write_text(text, encoding="utf-8", newline="")
            if len(read_table(path).data) != count:
                sys.exit(f"{title}: rows were lost")
            jobs = partial(read_table, path), partial(pd.read_csv, path, **hints)
            ours, theirs = np.min([[seconds(job) for job in jobs] for _ in range(REPEATS)], axis=0)
            print(f"| {title} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} |", flush=True)


if __name__ == "__main__":
    main()
