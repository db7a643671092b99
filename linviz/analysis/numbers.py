"""Numbers as people read them."""

import math

MINUS = "−"
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def to_superscript(whole: int) -> str:
    """Write an integer as a superscript."""
    return str(whole).translate(_RAISED)


def to_subscript(whole: int) -> str:
    """Write an integer as a subscript."""
    return str(whole).translate(_LOWERED)


def split_number(value: float, digits: int = 3) -> tuple[str, int]:
    """The digits of a finite number and its power of ten, which is 0 where plain digits read well."""
    if value == 0:
        return "0", 0
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = int(exponent)
    if -4 <= power < max(6, digits):
        return f"{value:.{max(0, digits - 1 - power)}f}", 0
    return mantissa, power


def number(value: float | None, digits: int = 3) -> str:
    """Format a number to `digits` significant digits.

    Trailing zeros stay, so a live number keeps its width.
    """
    if value is None or math.isnan(value):
        return "–"
    if math.isinf(value):
        return "too large"
    mantissa, power = split_number(value, digits)
    return mantissa.replace("-", MINUS) + (f"×10{to_superscript(power)}" if power else "")


def percent(share: float | None) -> str:
    """Format a share as whole per cent, except that almost all and almost none never read as all or none."""
    if share is None:
        return "–"
    places = next((p for p in range(6) if 0 < round(share * 100, p) < 100), 0)
    return f"{share * 100:.{places}f}%"
