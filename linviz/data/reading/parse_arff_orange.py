"""Formats that declare their columns: Weka's .arff and Orange's .tab."""

import re
from collections.abc import Sequence

from linviz.data.errors import DataError
from linviz.data.grid import Row
from linviz.data.reading.options import ReadOptions, check_limits
from linviz.data.reading.rows_header import Layout

_RELATION = re.compile(r"^[ \t]*@relation\b", re.IGNORECASE | re.MULTILINE)
_DATA = re.compile(r"^[ \t]*@data[ \t]*(?:%.*)?$\n?", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute[ \t]+(?:'((?:\\.|[^'\\\n])*)'|"([^"\n]*)"|([^\s{]+))[ \t]*(.*)""",
    re.IGNORECASE | re.MULTILINE,
)
_ARFF_QUOTED = re.compile(r"""'((?:\\.|[^'\\\n])*)'|"((?:\\.|[^"\\\n])*)\"""")
# A % in quotes is text, and one that closes a number, as in 5%, is taken as meant.
_ARFF_COMMENT = re.compile(rf"(?P<quoted>{_ARFF_QUOTED.pattern})|(?!(?<=\d)%[ \t]*(?:,|$))%.*", re.MULTILINE)
_ESCAPE = re.compile(r"\\(.)")

_ORANGE_TYPE = re.compile(r"c|d|s|t|continuous|discrete|string|time|text|basket|numeric|categorical|")
_ORANGE_FLAG = re.compile(r"class|c|meta|m|ignore|i|weight|w|-dc|\S+=\S*")
_ORANGE_METADATA = {"meta", "m", "ignore", "i", "weight", "w"}
_ORANGE_PREFIX = re.compile(r"(?:[cmi][CDST]?|[CDST][cmi]?)#(?=.)")


def is_arff(head: str) -> bool:
    return _RELATION.search(head) is not None and _ATTRIBUTE.search(head) is not None


def arff_layout(head: str) -> tuple[Layout, int]:
    """Return the declared columns, and the offset at which the data starts."""
    data = _DATA.search(head)
    if data is None:
        raise DataError("The ARFF file has no @data line.")
    attributes = _ATTRIBUTE.findall(head, 0, data.start())
    if not attributes:
        raise DataError("The ARFF file declares no @attribute above its @data line.")
    check_limits(columns=len(attributes))
    if re.search(r"^[ \t]*\{", head[data.end() :], re.MULTILINE):
        raise DataError("The ARFF file is in the sparse form, which linviz does not read. Save it in full.")
    names = [_ESCAPE.sub(r"\1", "".join(name)) for *name, _ in attributes]
    kinds = [kind.lower() for *_, kind in attributes]
    numeric = tuple(j for j, kind in enumerate(kinds) if kind.startswith(("numeric", "real", "integer")))
    target = len(names) - 1 if kinds[-1].startswith("{") else None  # Weka's habit
    return Layout(names, head.count("\n", 0, data.end()), len(names), numeric, target=target), data.end()


def arff_as_csv(chunk: str) -> str:
    """Rewrite ARFF data as CSV, without its % comments, single quotes and backslashes."""

    def requote(found: re.Match[str]) -> str:
        return '"' + _ESCAPE.sub(r"\1", found[1] or found[2] or "").replace('"', '""') + '"'

    chunk = _ARFF_COMMENT.sub(r"\g<quoted>", chunk) if "%" in chunk else chunk
    return _ARFF_QUOTED.sub(requote, chunk) if "'" in chunk or "\\" in chunk else chunk


def orange_layout(rows: Sequence[Row], options: ReadOptions) -> Layout | None:
    """Read Orange's header, if any: rows of types and roles below the names, or prefixes like cD#."""
    filled = [i for i, row in enumerate(rows) if any(row)]
    if not filled or options.header_row not in (None, filled[0] + 1):
        return None
    if len(rows) > 1 and any(map(_ORANGE_PREFIX.match, rows[0])):
        prefixes = [found[0] if (found := _ORANGE_PREFIX.match(name)) else "" for name in rows[0]]
        names = [name.removeprefix(prefix) for name, prefix in zip(rows[0], prefixes, strict=True)]
        target = next((j for j, prefix in enumerate(prefixes) if "c" in prefix), None)
        metadata = tuple(j for j, prefix in enumerate(prefixes) if _ORANGE_METADATA & set(prefix))
        return Layout(names, 1, len(names), target=target, header_row=1, metadata=metadata)
    if len(filled) < 3:
        return None
    names, types, roles = (rows[i] for i in filled[:3])
    has_roles = all(_ORANGE_FLAG.fullmatch(flag) for role in roles for flag in role.split())
    if not has_roles and filled[2] == filled[1] + 1:  # with no roles, their row is empty
        return None
    # A discrete column may list its values in place of a type.
    typed = any(map(_ORANGE_TYPE.fullmatch, filter(None, types))) and len(types) == len(names)
    if not typed or not all(_ORANGE_TYPE.fullmatch(kind) or " " in kind for kind in types):
        return None
    numeric = tuple(j for j, kind in enumerate(types) if kind in ("c", "continuous", "numeric"))
    flags = [set(role.split()) for role in roles] if has_roles else []
    return Layout(
        names,
        filled[2] + has_roles,
        len(names),
        numeric,
        target=next((j for j, flag in enumerate(flags) if flag & {"class", "c"}), None),
        header_row=filled[0] + 1,
        metadata=tuple(j for j, flag in enumerate(flags) if flag & _ORANGE_METADATA),
    )
