"""Small pieces of the sentences that users read."""

from collections.abc import Sequence


def shorten(name: str, longest: int = 24) -> str:
    """Put a name on one line, and cut it with an ellipsis if it is longer than `longest`."""
    name = " ".join(name.split())
    return name if len(name) <= longest else name[: longest - 1] + "…"


def quoted(text: str) -> str:
    """Put a user's text in quotes, shortened if it is long."""
    return f"“{shorten(text[:200], 50)}”"


def listed(texts: Sequence[str], most: int = 5) -> str:
    """Quote the first `most` texts, and count the rest."""
    shown = ", ".join(map(quoted, texts[:most]))
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def plural(count: int, one: str, other: str, **fields: object) -> str:
    """Choose the singular or the plural form of a whole message, and fill in its placeholders.

    >>> plural(1200, "Copied {count} row of {name}.", "Copied {count} rows of {name}.", name="iris")
    'Copied 1,200 rows of iris.'
    """
    return (one if count == 1 else other).format(count=f"{count:,}", **fields)
