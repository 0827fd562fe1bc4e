"""The spellings of one number: signs, exponents, decimal commas, thousands and units."""

import re
from collections.abc import Iterable
from decimal import Context, Decimal

from witness.formats.conventions import regex

Quantity = int | float | Decimal
"""A number. It is a `Decimal` only if no `int` or `float` spells it exactly."""

EITHER = regex(r"[+-]?[1-9]\d{0,2}[.,]\d{3}", re.ASCII)
"""Matches a number such as 1,500, which is over a thousand in some countries and 1.5 in others."""
PADDED = regex(r"[+-]?0\d+(?:\.\d+)?", re.ASCII)
PLAIN = regex(r"[+-]?(?:(?:0|[1-9]\d*)(?:[.,]\d+|\.)?|[.,]\d+)(?:[eE][+-]?\d{1,3})?", re.ASCII)
_NUMERAL = regex(r"[+-]?(?:\d{1,30}(?:[.,]\d{0,30})?|[.,]\d{1,30})(?:[eE][+-]?\d{1,3})?", re.ASCII)
_GROUPED = regex(
    r"[+-]?[1-9](?:\d{0,2}(?P<mark>[,. '])\d{3}(?:(?P=mark)\d{3})*(?!(?P=mark))(?:[.,]\d+)?"
    r"|\d?(?:,\d\d)+,\d{3}(?:\.\d+)?)",  # as in India
    re.ASCII,
)
_WITH_DECIMALS = (
    r"(?m)^ *[-+$€£]* ?(?:(?:0|\d{{4,}}|[\d{1} ']+[{1} ']\d{{3}}){0}\d+|\d+{0}(?:\d\d?|\d{{4,}}))[^\d.,\n]*$"
)
_SHOWS = {mark: regex(_WITH_DECIMALS.format(re.escape(mark), other)) for mark, other in (".,", ",.")}
_CURRENCY = r"[$€£¥₹]|(?:USD|EUR|GBP|CHF|R\$|US\$)"
_UNIT = rf"{_CURRENCY}|%|°[CF]?|[kcdmμn]?(?:m|g|[lL]|s)|ft|in|lbs?|oz|min|h|ha|(?:year|yr|day|week|month)s?"
_AMOUNT = regex(rf"([+-]?)(?:({_CURRENCY}) ?)?([+-]?[\d.,](?:[\d.,' ]*\d)?) ?([^\d.,+\-]\D{{0,11}})?")
_ENDS_IN_UNIT = regex(rf"(.*[\d)]) ?({_UNIT})\.?|({_CURRENCY}) ?(.*\d)")
_MOST_DIGITS = 400
_EXACT = Context(prec=2 * _MOST_DIGITS)


def number_in(text: str, mark: str = ".") -> Quantity | None:
    """The number that a tidy text spells. `mark` is the decimal mark in a text such as 1,500.

    >>> [number_in(text) for text in ("+2.50", "25e-1", "2,5", "1,500", "1.200,5", "007")]
    [2.5, 2.5, 2.5, 1500, 1200.5, None]
    """
    if len(text) > _MOST_DIGITS:
        return None
    if PLAIN.fullmatch(text):
        if mark not in text and EITHER.fullmatch(text):
            return int(text.replace(",", "").replace(".", ""))
        return value_of(text.replace(",", "."))
    if grouped := _GROUPED.fullmatch(text):
        return value_of(text.replace(grouped["mark"] or ",", "").replace(",", "."))
    return None


def as_number(label: object) -> Decimal | None:
    """The number that a label spells with either decimal mark and no thousands, if it spells one."""
    if isinstance(label, int | float):
        return Decimal(repr(label))
    return Decimal(str(label).replace(",", ".")) if _NUMERAL.fullmatch(str(label)) else None


def value_of(digits: str) -> Quantity:
    """The value of a decimal numeral, as the type that a label would have."""
    if len(digits) <= 15 and "e" not in digits and "E" not in digits:  # so a float spells it exactly
        short = float(digits)
        return int(short) if short.is_integer() else short
    number = Decimal(digits)
    if number == number.to_integral_value():
        return int(number) if number.adjusted() < 18 else number.normalize(_EXACT)
    return float(number) if Decimal(repr(float(number))) == number else number.normalize(_EXACT)


def amount_in(text: str, mark: str = ".") -> tuple[Quantity, str] | None:
    """The number and the unit of a tidy text that has both.

    >>> amount_in("2.50 cm"), amount_in("-$1,200.00"), amount_in("red")
    ((2.5, 'cm'), (-1200, '$'), None)
    """
    if (match := _AMOUNT.fullmatch(text)) is None or not (match[2] or match[4]):
        return None
    number = number_in(match[1] + match[3], mark)
    return None if number is None else (number, (match[2] or "") + (match[4] or ""))


def without_unit(text: str) -> tuple[str, str]:
    """Split a number or range from its unit. The unit is empty unless it is a well-known one.

    >>> without_unit("3-5 mm"), without_unit("$5"), without_unit("5a")
    (('3-5', 'mm'), ('5', '$'), ('5a', ''))
    """
    match = _ENDS_IN_UNIT.fullmatch(text)
    return (text, "") if match is None else (match[1], match[2]) if match[1] else (match[4], match[3])


def marks_shown(texts: Iterable[str]) -> set[str]:
    """The decimal marks of those texts that can be read in only one way.

    >>> marks_shown(["1.500", "2,5 %"]), marks_shown(["1,500", "900"])
    ({','}, set())
    """
    lines = "\n".join(texts)
    return {mark for mark, pattern in _SHOWS.items() if mark in lines and pattern.search(lines)}
