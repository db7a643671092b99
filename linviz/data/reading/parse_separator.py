"""Splitting lines into cells, and finding the separator that does it best."""

import csv
import io
import re
from collections import Counter

from linviz.data.cells import detect_format
from linviz.data.date_formats import looks_like_date
from linviz.data.errors import DataError
from linviz.data.grid import Row
from linviz.data.units import split_unit

SEPARATORS = ("\t", ";", ",", "|", " ")  # the first wins a tie
_DIGIT = re.compile(r"\d")
_NUMBERED_LABEL = re.compile(r"[^\W\d]+ \d+")  # such as "group 1"
_SAMPLE_LINES = 40
_SAMPLE_CELLS = 30


def split_rows(text: str, separator: str, quote: str = '"') -> list[tuple[Row, int]]:
    """Return the stripped cells of each row, with the offset at which the row ends."""
    stream = io.StringIO(text)
    lines = (line.replace("\t", " ").strip(" \n") + "\n" for line in stream) if separator == " " else stream
    reader = csv.reader(lines, delimiter=separator, quotechar=quote, skipinitialspace=True)
    try:
        return [([cell.strip() for cell in row], stream.tell()) for row in reader]
    except csv.Error as error:
        raise DataError(f"Row {reader.line_num} has an endless cell. Is a closing quote missing?") from error


def sniff_separator(text: str) -> str:
    """Choose the separator that gives rows of one length and leaves the numbers whole.

    Dialect sniffers stumble on the hard cases: decimal commas, runs of spaces, and titles.
    """
    lines = [line for line in text.split("\n") if line.strip()]
    numbered = [line for line in lines if _DIGIT.search(line)]  # titles and remarks often have none
    sample = "\n".join(line[:2_000] for line in (numbered if len(numbered) > 2 else lines)[-_SAMPLE_LINES:])
    if lines and detect_format(lines[0].strip()) is None and not any(s in lines[0] for s in ",; "):
        below = [detect_format(line.strip()) or looks_like_date(line.strip()) for line in lines[1:]]
        if below and all(below):
            return "\t"  # one named column, perhaps with decimal commas or dates
    top = [line[:2_000] for line in lines[:_SAMPLE_LINES]]
    for separator in SEPARATORS[:-1]:
        if _splits_like_header(top, separator) or _splits_into_quantities(top, separator):
            return separator
    scores = {separator: _score(sample, separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__)


def _splits_like_header(lines: list[str], separator: str) -> bool:
    """Whether most lines have as many cells as a header above them that holds no other separator.

    Spaces then part no cells, even where they would leave more numbers, as in "18 to 24".
    """
    rows = [row for row, _ in split_rows("\n".join(lines), separator) if len(row) > 1]
    width, count = Counter(map(len, rows)).most_common(1)[0] if rows else (0, 0)
    has_spaced_row = any(separator not in line and _is_spaced_numbers(line) for line in lines)
    if count < 2 or 2 * count <= len(lines) or has_spaced_row:
        return False
    regular = [" ".join(row) for row in rows if len(row) == width]
    return any(map(_is_only_words, regular[:2]))  # a title may have as many cells


def _is_only_words(text: str) -> bool:
    return not any(each in text for each in SEPARATORS[:-1]) and not any(map(detect_format, text.split()))


def _splits_into_quantities(lines: list[str], separator: str) -> bool:
    """Whether the lines have a column such as "5 mm" or "5 May 2024", so that their spaces part no cells."""
    rows = [line.split(separator) for line in lines if separator in line]
    if len(rows) < max(2, len(lines) / 2) or len(set(map(len, rows))) > 1:
        return False
    columns = [[cell.strip() for cell in column] for column in zip(*rows[1:], strict=True)]
    if any(all(" " in cell and looks_like_date(cell) for cell in column) for column in columns):
        return True
    units = ({split_unit(cell)[1] for cell in column} for column in columns)
    quantities = [j for j, found in enumerate(units) if len(found) == 1 and "" not in found]
    if not any(detect_format(split_unit(name.strip())[0]) for name in rows[0]):
        return bool(quantities)
    # Without a header, "1,5 a" may be one number and a label.
    return any(j == 0 or not rows[-1][j - 1][-1:].isdecimal() for j in quantities)


def _score(sample: str, separator: str) -> float:
    rows = [row for row, _ in split_rows(sample, separator) if any(row)]
    split = [row for row in rows if len(row) > 1]
    if 2 * len(split) < len(rows) and not any(detect_format(cell) for row in split for cell in row):
        return 0
    if not split:
        return 0
    if separator == "\t" and any(len(row) == 1 and _is_spaced_numbers(row[0]) for row in rows):
        return 1  # typed by hand, with spaces here and tabs there
    regular = Counter(map(len, split)).most_common(1)[0][1] / len(rows)
    cells = [cell for row in split for cell in row[:_SAMPLE_CELLS] if cell]
    numbers = sum(detect_format(cell) is not None for cell in cells)
    if separator == " " and not numbers:
        return 0
    # A cell such as "5;2" or "3 a" shows that another separator was missed.
    missed = sum(detect_format(cell) is None and _holds_separator(cell) for cell in cells)
    doubt = min(1, missed / (len(split) if separator in " ," else len(cells)))
    rarity = {"\t": 1.3, ";": 1.2, " ": 0.9}.get(separator, 1.0)  # few texts hold a tab; many hold a space
    return rarity * (0.5 * len(split) / len(rows) + regular) * (1 + (numbers > 0) - doubt)


def _is_spaced_numbers(line: str) -> bool:
    pieces = line.split()
    return len(pieces) > 1 and 2 * sum(detect_format(piece) is not None for piece in pieces) > len(pieces)


def _holds_separator(cell: str) -> bool:
    if _NUMBERED_LABEL.fullmatch(cell):
        return False
    return any(detect_format(piece.strip()) for s in SEPARATORS if s in cell for piece in cell.split(s))
