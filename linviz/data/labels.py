"""A column of text, with the spellings of one label brought together."""

import unicodedata
from collections import Counter

import numpy as np

from linviz.data.cells import GAPS, unguarded
from linviz.data.dataset import NO_LABEL, Column
from linviz.data.grid import Cells
from linviz.solver.classes import class_number, number_name, sort_classes
from linviz.wording import counted, listed, quoted

# A column with more distinct texts holds names, not classes: they are neither merged nor sorted.
_MOST_LABELS = 1_000
_GAP_TEXTS = np.array(sorted(GAPS), dtype=object)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\xad"))


def text_column(name: str, cells: Cells, notes: list[str]) -> Column:
    import pandas as pd

    cells = _all_as_text(cells)
    used = np.flatnonzero(cells.counts)
    positions, distinct = pd.factorize(np.concatenate([_GAP_TEXTS, cells.texts[used]]))
    positions = positions[len(GAPS) :]
    recode = np.full(len(cells.texts) + 1, NO_LABEL, dtype=np.int32)
    if len(distinct) - len(GAPS) > _MOST_LABELS:
        recode[used] = np.maximum(positions - len(GAPS), NO_LABEL)
        labels = tuple(distinct[len(GAPS) :].tolist())
        if "\0'" in "\0".join(("", *labels)):
            labels = tuple(map(unguarded, labels))
        return Column(name, recode[cells.codes], labels)

    counts = np.bincount(positions, cells.counts[used], len(distinct)).astype(int).tolist()
    label_of = _labels(name, +Counter(dict(zip(distinct.tolist(), counts, strict=True))), notes)
    labels = sort_classes(set(label_of.values()))
    code_of = {label: code for code, label in enumerate(labels)}
    codes = [code_of[label_of[text]] if text in label_of else NO_LABEL for text in distinct.tolist()]
    recode[used] = np.array(codes)[positions]
    return Column(name, recode[cells.codes], labels)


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
