"""Whatever the input, the readers give a sound table or a DataError."""

import io
import random
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from openpyxl import Workbook

from linviz.data.column_selection import choose_columns
from linviz.data.errors import DataError
from linviz.data.reading import ReadOptions, read_table, read_text, read_vector

STARTS = [
    "",
    "x,y,k\n1,2.5,a\n3,4,b\n5,6,a\n",
    'Title\n\nx;y\ncm;kg\n1,5;"2.000"\n3;4\nTotal;6\n',
    "# x y\n1 2\n3  4\n",
    "| a | b |\n|---|---|\n| 1 | u |\n",
    "a\tb\nc\td\n\tclass\n1\tu\n",
    "@relation r\n@attribute x real\n@attribute k {a,b}\n@data\n1,'a'\n",
    "X = [1 2; 3 4]';\ng = {'a', 'b'};",
]
PIECES = [
    *",;\t |\"'\n\n\r#%[]()=.-+$e019a\0\xa0\x0b\x85²٣é\\",
    "NA",
    "1,234",
    "1e999",
    "TRUE",
    "sep=",
    "Total",
    "\n\n",
]


def damaged(rng, text, pieces):
    for _ in range(rng.randint(1, 8)):
        at = rng.randint(0, len(text))
        text = (
            text[:at] + rng.choice(pieces) * rng.choice([0, 1, 1, 2]) + text[at + rng.choice([0, 0, 1, 6]) :]
        )
    return text


def check(read, *arguments):
    with suppress(DataError):
        data = read(*arguments).data
        assert len(data) > 0
        assert len(data.names) == len(data.columns)
        for column in data.columns:
            assert column.name
            assert len(column.values) == len(data)
            assert not np.isinf(column.values).any()
            assert column.labels is None or column.values.max() < len(column.labels)
        choose_columns(data, regression=False)


@pytest.mark.parametrize("seed", range(6))
def test_damaged_text(seed):
    rng = random.Random(seed)
    for _ in range(80):
        text = damaged(rng, rng.choice(STARTS), PIECES)
        chosen = ReadOptions(
            rng.choice(",;\t .1"), rng.choice([None, True, False]), rng.choice([None, ".", ","])
        )
        check(read_text, text, rng.choice([ReadOptions(), ReadOptions(), chosen]))
        read_vector(text, rng.choice([None, 3]))


@pytest.mark.parametrize("seed", range(2))
def test_damaged_files(seed, tmp_path):
    rng, path, book = random.Random(seed), tmp_path / "file", Workbook()
    for row in (["x", "k"], [1, "a"], [2.5, True]):
        book.active.append(row)
    book.save(packed := io.BytesIO())
    with zipfile.ZipFile(packed) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    for _ in range(30):
        start = rng.choice([packed.getvalue(), STARTS[1].encode(), STARTS[2].encode("utf-16")])
        path.write_bytes(damaged(rng, start, [bytes([byte]) for byte in range(256)]))
        check(read_table, path)
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in members.items():
                archive.writestr(
                    name, damaged(rng, content, [b"9", b"Z", b"<"]) if "sheet1" in name else content
                )
        check(read_table, path)
