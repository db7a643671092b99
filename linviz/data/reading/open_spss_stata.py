"""SPSS .sav and Stata .dta files, with their value labels, declared gaps and dates."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from linviz.arrays import Array, Floats
from linviz.data.cells import escape_cell
from linviz.data.column_selection import find_name
from linviz.data.dataset import Dataset
from linviz.data.dates import days_of, format_dates, resolution_of
from linviz.data.durations import format_duration
from linviz.data.errors import DataError
from linviz.data.grid import Cells, Grid
from linviz.data.kinds import Kind
from linviz.data.reading.options import MAX_BYTES, MAX_ROWS, ReadOptions, Table, check_limits
from linviz.progress import ProgressCallback, subtask_progress
from linviz.solver.classes import number_name
from linviz.wording import listed, quoted

SPSS_STATA_SUFFIXES = (".sav", ".zsav", ".dta")

# Before version 13, a Stata file starts with its release, its byte order and a 1.
_SIGNATURE = re.compile(rb"(?P<SPSS>\$FL[23]@\(#\))|(?P<Stata><stata_dta>|[\x68-\x73][\x01\x02]\x01)")
_SPSS_DATE = re.compile(r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS")
_SPSS_DURATION = re.compile(r"[DM]?TIME")
_SPSS_EPOCH = 12_219_379_200  # seconds from 1582-10-14 to 1970-01-01
_STATA_DATE = re.compile(r"%-?(?:t(?P<unit>[cCdwmqh])|d)")
_STATA_EPOCH = 3_653  # days from 1960-01-01 to 1970-01-01
_MONTHS_IN = {"m": 1, "q": 3, "h": 6}
_FURTHEST = 1e6  # days, weeks or months; a value beyond is no date


def program_of(start: bytes) -> str | None:
    """Return "SPSS" or "Stata" if a file's first bytes are theirs."""
    found = _SIGNATURE.match(start)
    return found.lastgroup if found else None


def read_spss_stata(
    path: Path, program: str, options: ReadOptions, on_progress: ProgressCallback, max_rows: int | None
) -> Table:
    """Read a file of the `program` that `program_of` named."""
    from linviz.data.reading.columns_types import parse_columns  # the window starts without it

    on_progress(0)
    values, meta = _load_in_subprocess(path, program, options.encoding, max_rows)
    names = list(values)
    types = {find_name(names, requested): kind for requested, kind in options.types}
    columns, notes = [], {}
    for position, name in enumerate(names):
        on_progress(0.5 + 0.3 * position / len(names))
        labels = {} if types.get(name) == "number" else meta.variable_value_labels.get(name, {})
        display_format = meta.original_variable_types.get(name) or ""
        cells, kind, notes[name] = _variable(name, values.pop(name), display_format, labels)
        columns.append(cells)
        if kind is not None:
            types.setdefault(name, kind)
    grid = Grid(columns, np.arange(1, len(columns[0].codes) + 1))
    parsed, _ = parse_columns(
        grid,
        dict(enumerate(names)),
        replace(options, types=tuple(types.items())),
        subtask_progress(on_progress, 0.8, 1),
    )
    return Table(Dataset.of(replace(c, notes=(*notes[c.name], *c.notes)) for c in parsed), options)


def _load_in_subprocess(
    path: Path, program: str, encoding: str | None, max_rows: int | None
) -> tuple[dict[str, Array], Any]:
    """Call `_load` in another process, since some damaged files crash ReadStat's C code."""
    from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            return pool.submit(_load, path, program, encoding, max_rows).result()
    except BrokenProcessPool as error:
        raise DataError(f"The {program} file is damaged: reading it stopped halfway.") from error


def _load(
    path: Path, program: str, encoding: str | None, max_rows: int | None
) -> tuple[dict[str, Array], Any]:
    """Return each variable's values, with NaN for every kind of declared gap, and the metadata."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    common = {"output_format": "dict", "disable_datetime_conversion": True, "encoding": encoding}
    try:
        _, meta = read(str(path), metadataonly=True, **common)
        width, declared = len(meta.column_names), max(0, meta.number_rows or 0)
        check_limits(rows=declared, columns=width, size=8 * declared * width)
        # An SPSS file need not declare its length, and may be compressed.
        most = min(MAX_ROWS, MAX_BYTES // (8 * max(1, width))) + 1
        values, meta = read(str(path), row_limit=max_rows or most, **common)
    except DataError:
        raise
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, LookupError) as error:
        raise DataError(
            f"The {program} file is damaged or cannot be decoded: {str(error).rstrip('.')}."
        ) from error
    rows = max(map(len, values.values()), default=0)
    check_limits(rows=rows, size=8 * rows * width)
    if not rows:
        raise DataError(f"The {program} file has no rows of data.")
    if not all(name and isinstance(name, str) for name in values):
        raise DataError(f"The {program} file is damaged: a variable has no name.")
    for name, declared_type in meta.readstat_variable_types.items():
        values[name] = np.array(values[name], dtype=object if declared_type == "string" else np.float64)
    return values, meta


def _variable(
    name: str, values: Array, display_format: str, labels: Mapping[Any, str]
) -> tuple[Cells, Kind | None, tuple[str, ...]]:
    """Return a variable's cells, the kind that the file gives it, and notes."""
    import pandas as pd

    if values.dtype == object:
        codes, texts = pd.factorize(values)
        return Cells.of_codes(codes, [labels.get(text) or text for text in texts.tolist()]), None, ()
    numbers = np.where(np.isinf(values), np.nan, values)
    if (days := _as_days(numbers, display_format)) is not None:
        codes, distinct = pd.factorize(days)
        return Cells.of_codes(codes, format_dates(distinct, resolution_of(distinct))), "date", ()
    if _SPSS_DURATION.match(display_format):
        codes, distinct = pd.factorize(numbers)
        return Cells.of_codes(codes, list(map(format_duration, distinct.tolist()))), "duration", ()
    codes, distinct = pd.factorize(numbers if labels else numbers[:0])
    used = {code: labels[code].strip() for code in distinct.tolist() if (labels.get(code) or "").strip()}
    if not used:
        return Cells.of_numbers(numbers), None, ()
    if len(used) < len(distinct):  # such as a scale with only its ends labelled
        pairs = listed([f"{number_name(code)} = {label}" for code, label in sorted(used.items())])
        return (
            Cells.of_numbers(numbers),
            None,
            (f"{quoted(name)} is read as numbers, since only some have labels: {pairs}.",),
        )
    counts = Counter(used.values())
    levels = [
        label if counts[label] == 1 else f"{label} ({number_name(code)})" for code, label in used.items()
    ]
    return Cells.of_codes(codes, list(map(escape_cell, levels))), "category", ()


def _as_days(numbers: Floats, display_format: str) -> Floats | None:
    """Convert a variable to days since 1970-01-01, or return None if its format is not a date's."""
    if _SPSS_DATE.match(display_format):
        return (numbers - _SPSS_EPOCH) / 86_400
    found = _STATA_DATE.match(display_format)
    if found is None:
        return None
    unit = found["unit"] or "d"
    if unit in "cC":
        return (numbers - _STATA_EPOCH * 86_400_000) / 86_400_000
    known = np.abs(numbers) < _FURTHEST
    periods = np.floor(np.where(known, numbers, 0)).astype(np.int64)
    if unit == "d":
        moments = np.datetime64("1960-01-01") + periods
    elif unit == "w":  # each year has 52, and the first starts on 1 January
        moments = (np.datetime64("1960") + periods // 52).astype("M8[D]") + 7 * (periods % 52)
    else:
        moments = np.datetime64("1960-01") + periods * _MONTHS_IN[unit]
    return np.where(known, days_of(moments), np.nan)
