"""A column of text, with the spellings of one label brought together."""

import unicodedata
from collections import Counter

import numpy as np

from linviz.data.cells import GAPS, unguarded
from linviz.data.dataset import NO_LABEL, Column
from linviz.data.grid import Cells
from linviz.data.survey import BATCH
from linviz.data.table import Watch
from linviz.data.wording import counted, listed, quoted
from linviz.solver.classes import class_number, number_name

# A column with more distinct texts holds names, not classes: they are neither merged nor sorted.
_MOST_LABELS = 1_000
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\xad"))


def text_column(name: str, cells: Cells, notes: list[str], watch: Watch) -> Column:
    cells = _all_as_text(cells)
    counts = np.bincount(cells.codes + 1, minlength=len(cells.texts) + 1)[1:]
    used = np.flatnonzero(counts)
    recode = np.full(len(cells.texts) + 1, NO_LABEL, dtype=np.int32)
    positions = dict.fromkeys(GAPS, NO_LABEL)  # numbered from len(GAPS) on
    for start in range(0, len(used), BATCH):
        watch(start / len(used))
        batch = used[start : start + BATCH]
        recode[batch] = [positions.setdefault(text, len(positions)) for text in cells.texts[batch].tolist()]
    if len(positions) - len(GAPS) > _MOST_LABELS:
        names = list(positions)[len(GAPS) :]
        codes = np.maximum(recode - len(GAPS), NO_LABEL)[cells.codes]
        return Column(name, codes, tuple(unguarded(text) if text[0] == "'" else text for text in names))

    tally: Counter[str] = Counter()
    for text, count in zip(cells.texts[used].tolist(), counts[used].tolist(), strict=True):
        tally[text] += count
    label_of = _labels(name, tally, notes)
    labels = {label: code for code, label in enumerate(dict.fromkeys(label_of.values()))}
    recode[used] = [labels[label_of[text]] if text in label_of else NO_LABEL for text in cells.texts[used]]
    column = Column.of_codes(name, np.append(recode[:-1], NO_LABEL), list(labels))
    return Column(name, column.values[cells.codes], column.labels)


def _all_as_text(cells: Cells) -> Cells:
    parsed = ~np.isnan(cells.numbers)
    if not parsed.any():
        return cells
    distinct, positions = np.unique(cells.numbers[parsed], return_inverse=True)
    codes = cells.codes.copy()
    codes[parsed] = len(cells.texts) + positions
    texts = np.array([*cells.texts, *map(number_name, distinct.tolist())], dtype=object)
    return Cells(np.full(len(codes), np.nan), codes, texts)


def _labels(name: str, tally: Counter[str], notes: list[str]) -> dict[str, str]:
    """The label of each text that is no gap: the commonest of the spellings that mean the same."""
    gaps = _gaps(set(tally))
    if gaps:
        count = sum(tally[gap] for gap in gaps)
        notes.append(f"{quoted(name)} has {counted(count, 'gap')} written as {listed(sorted(gaps))}.")
    spellings: dict[str, list[str]] = {}
    for text in sorted(tally.keys() - gaps, key=lambda text: (-tally[text], text)):
        spellings.setdefault(_meaning(text), []).append(text)
    merged = [texts for texts in spellings.values() if len(texts) > 1]
    notes += [f"In {quoted(name)}, {listed(texts)} were read as one label." for texts in merged[:3]]
    return {
        text: unicodedata.normalize("NFC", unguarded(texts[0]))
        for texts in spellings.values()
        for text in texts
    }


def _gaps(texts: set[str]) -> set[str]:
    gaps, others = texts & GAPS, texts - GAPS
    if "+" in others:
        gaps -= {"-", "--", "–"}
    if len(others) > 1 and all(len(text) == 2 and text.isalpha() and text.isupper() for text in others):
        gaps -= {"NA"}  # North America or Namibia, beside EU or ZA
    return gaps


def _meaning(text: str) -> str:
    number = class_number(text)
    if number is not None:
        return number_name(number)
    if not text.isascii():
        # NFKC would also merge x² with x2, so only full-width letters are narrowed.
        text = "".join(unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in text)
    plain = "".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).casefold().split())
    return plain[:-1] if plain.endswith(".") and plain[-2:-1].isalpha() else plain
