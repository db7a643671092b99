"""A column of text, with the spellings of one label brought together."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from linviz.data.cells import GAPS, has_own_spelling, unescape_cell
from linviz.data.dataset import MAX_LABELS, NO_LABEL, Column
from linviz.data.grid import Cells
from linviz.solver.classes import class_number, number_name, sort_classes
from linviz.wording import listed, plural, quoted

_GAP_TEXTS = np.array(sorted(GAPS), dtype=object)
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\xad"))
_GENOTYPE = re.compile(r"(?:([a-z])/?\1 ?)+", re.IGNORECASE)  # Aa, A/a, RrYy


def text_column(name: str, cells: Cells, *, merge: bool = True, known: Sequence[str] = ()) -> Column:
    """Encode the cells as labels. With `merge`, spellings such as "Yes" and "yes" become one.

    `known` are the labels of the column that these cells follow. None of them is a gap, or merged away.
    """
    import pandas as pd

    cells = _all_as_text(cells)
    used = np.flatnonzero(cells.counts)
    positions, distinct = pd.factorize(np.concatenate([_GAP_TEXTS, cells.texts[used]]))
    positions = positions[len(GAPS) :]
    recode = np.full(len(cells.texts) + 1, NO_LABEL, dtype=np.int32)
    if len(distinct) - len(GAPS) > MAX_LABELS:
        recode[used] = np.maximum(positions - len(GAPS), NO_LABEL)
        labels = tuple(distinct[len(GAPS) :].tolist())
        if "\0'" in "\0".join(("", *labels)):
            labels = tuple(map(unescape_cell, labels))
        return Column(name, recode[cells.codes], labels)

    counts = np.bincount(positions, cells.counts[used], len(distinct)).astype(int).tolist()
    tally = +Counter(dict(zip(distinct.tolist(), counts, strict=True)))
    gaps = _gaps(set(tally)).difference(known)
    texts = sorted(tally.keys() - gaps, key=lambda text: (-tally[text], text))
    groups = _group_under(known, texts) if merge else [[text] for text in texts]
    # The commonest spelling names the label.
    label_of = {
        text: unicodedata.normalize("NFC", unescape_cell(group[0])) for group in groups for text in group
    }
    labels = sort_classes(set(label_of.values()))
    code_of = {label: code for code, label in enumerate(labels)}
    codes = [code_of[label_of[text]] if text in label_of else NO_LABEL for text in distinct.tolist()]
    recode[used] = np.array(codes)[positions]

    notes = []
    if gaps:
        count = sum(tally[gap] for gap in gaps)
        notes.append(
            plural(
                count,
                "{name} has {count} gap written as {codes}.",
                "{name} has {count} gaps written as {codes}.",
                name=quoted(name),
                codes=listed(sorted(gaps)),
            )
        )
    merged = [group for group in groups if len(group) > 1]
    guesses = [f"In {quoted(name)}, {listed(group)} were read as one label." for group in merged[:3]]
    if len(merged) > 3:
        guesses.append(f"In {quoted(name)}, spellings were merged for {len(merged):,} labels in all.")
    return Column(name, recode[cells.codes], labels, notes=(*notes, *guesses), guesses=tuple(guesses))


def _all_as_text(cells: Cells) -> Cells:
    """Turn the numbers that the source has already parsed back into text."""
    parsed = ~np.isnan(cells.numbers)
    if not parsed.any():
        return cells
    distinct, positions = np.unique(cells.numbers[parsed], return_inverse=True)
    codes = cells.codes.copy()
    codes[parsed] = len(cells.texts) + positions
    texts = np.array([*cells.texts, *map(number_name, distinct.tolist())], dtype=object)
    return Cells(np.full(len(codes), np.nan), codes, texts)


def _group_under(known: Sequence[str], texts: Sequence[str]) -> list[list[str]]:
    """Group the texts that spell one label, behind the known label that they spell if there is just one."""
    labels, present, groups = set(known), set(texts), []
    for group in _group_spellings([*known, *(text for text in texts if text not in labels)]):
        parts = [[text] for text in group] if len(labels.intersection(group)) > 1 else [group]
        groups += [part for part in parts if present.intersection(part)]
    return groups


def _group_spellings(texts: Sequence[str]) -> list[list[str]]:
    """Group the texts that spell one label, but never all of them into a single group."""
    genotypes = [text for text in texts if _GENOTYPE.fullmatch(text)]
    case_matters = len({text.casefold() for text in genotypes}) < len(genotypes)
    for ignore_case in (False,) if case_matters else (True, False):
        groups: dict[str, list[str]] = {}
        for text in texts:
            key = _normalize(text)
            groups.setdefault(key.casefold() if ignore_case else key, []).append(text)
        if len(groups) > 1:
            return list(groups.values())
    return [[text] for text in texts]


def _gaps(texts: set[str]) -> set[str]:
    """Return those of a column's texts that stand for a gap."""
    gaps, others = texts & GAPS, texts - GAPS
    if "+" in others:
        gaps -= {"-", "--", "–"}
    if len(others) > 1 and all(len(text) == 2 and text.isalpha() and text.isupper() for text in others):
        gaps -= {"NA"}  # North America or Namibia, beside EU or ZA
    return gaps


def _normalize(text: str) -> str:
    """Drop what does not tell labels apart: spaces, a closing full stop, the zeros of 1.0."""
    number = class_number(text)
    if number is not None:
        return text if has_own_spelling(text) else number_name(number)
    if not text.isascii():
        # NFKC would also merge x² with x2, so only full-width letters are narrowed.
        text = "".join(unicodedata.normalize("NFKC", c) if "！" <= c <= "～" else c for c in text)
    plain = "".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())
    return plain[:-1] if plain.endswith(".") and plain[-2:-1].isalpha() else plain
