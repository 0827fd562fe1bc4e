"""Exact numbers, from parsing to printing. No float decides an answer."""

import math
import re
from collections.abc import Collection, Sequence
from decimal import ROUND_DOWN, Context, Decimal
from fractions import Fraction
from numbers import Integral, Rational, Real

from witness.errors import InputError, quoted
from witness.model.limits import MAX_DENOMINATOR_BITS, MAX_DIGITS, MAX_PRIOR_BITS

Number = int | float | str | Fraction | Decimal
Ratio = tuple[int, int]

_MOST_EXACT_BITS = 256
_FEW_TERMS = 32
_DECIMAL = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE](?P<exponent>[+-]?\d+))?", re.ASCII)
_POWER_OF_TWO = re.compile(r"2 ?(?:\^|\*\*) ?(?P<exponent>[+-]?\d+)", re.ASCII)


def exact(value: object, place: str) -> Fraction:
    """Read a number exactly. A float means its decimal text; `place` names it in errors.

    >>> exact(0.95, "rho"), exact("1/4", "rho"), exact("2^-3", "rho")
    (Fraction(19, 20), Fraction(1, 4), Fraction(1, 8))
    """
    if type(value) is Fraction:
        return value
    if isinstance(value, Rational) and not isinstance(value, bool):
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, str | Real | Decimal):
        top, slash, bottom = str(value).partition("/")
        numerator, denominator = _parse(top, place), _parse(bottom, place) if slash else 1
        if numerator is not None and denominator:
            return numerator / denominator
    raise InputError(f"{place} is {quoted(value)}, which is not a number. Write it like 3, 0.25 or 1/4.")


def _parse(text: str, place: str) -> Fraction | None:
    text = text.strip()
    match = _POWER_OF_TWO.fullmatch(text) or _DECIMAL.fullmatch(text)
    if match is None:
        return None
    exponent = match["exponent"] or "0"
    if len(exponent) > 12 or len(text) + abs(int(exponent)) > MAX_DIGITS:
        raise InputError(f"{place} is {quoted(text)}, which has over {MAX_DIGITS:,} digits. Rescale it.")
    return Fraction(2) ** int(exponent) if match.re is _POWER_OF_TWO else Fraction(Decimal(text))


def positive(value: object, place: str) -> Fraction:
    """Read an exact number that must exceed 0."""
    number = exact(value, place)
    if number.numerator <= 0:
        raise InputError(f"{place} is {exact_text(number)[:60]}. Give a number above 0.")
    return number


def non_negative(value: object, place: str) -> Fraction:
    """Read an exact number that may be 0."""
    number = exact(value, place)
    if number.numerator < 0:
        raise InputError(f"{place} is {exact_text(number)[:60]}. Give a number of at least 0.")
    return number


def whole(value: object, place: str, least: int = 0) -> int:
    """Read a whole number of at least `least`."""
    if type(value) is int and value >= least:
        return value
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{place} is {quoted(value)}. Give a whole number of at least {least}.")
    return int(value)


def common_denominator(numbers: Collection[Ratio], what: str, all_bits: int = MAX_PRIOR_BITS) -> int:
    """The least common denominator of some ratios. Raises `InputError` if they would then fill the memory."""
    scale = 1
    for denominator in {bottom for _, bottom in numbers}:
        scale = math.lcm(scale, denominator)
        check_denominator(scale, len(numbers), what, all_bits)
    return scale


def check_denominator(scale: int, count: int, what: str, all_bits: int = MAX_PRIOR_BITS) -> None:
    """Raise `InputError` if `count` numbers over the denominator `scale` would fill the memory."""
    if scale.bit_length() > (most_bits := min(MAX_DENOMINATOR_BITS, all_bits // max(1, count))):
        raise InputError(
            f"The {count:,} {what} need a common denominator of over {most_bits:,} "
            "bits. Round them to fewer digits, or to integers."
        )


def exact_sum(terms: Sequence[Fraction], most_bits: float = math.inf) -> Fraction:
    """Add fractions by halves, so that few steps have long denominators.

    Raises `OverflowError` once a denominator has more than `most_bits`.

    >>> exact_sum([Fraction(1, rank) for rank in range(1, 11)])
    Fraction(7381, 2520)
    """
    if len(terms) > _FEW_TERMS:
        half = len(terms) // 2
        total = exact_sum(terms[:half], most_bits) + exact_sum(terms[half:], most_bits)
    else:
        scale = math.lcm(*[term.denominator for term in terms])
        total = Fraction(sum([term.numerator * (scale // term.denominator) for term in terms]), scale)
    if total.denominator.bit_length() > most_bits:
        raise OverflowError
    return total


def exact_text(number: Fraction | int) -> str:
    """A number as exact text. Unlike `str`, it takes integers of more than 4,300 digits."""
    top = f"{Decimal(number.numerator):f}"
    return top if number.denominator == 1 else f"{top}/{Decimal(number.denominator):f}"


def posterior_text(posterior: Fraction) -> str:
    """A posterior as a fraction, if short, and as a decimal. That is rounded down, never up to ρ."""
    top, bottom = posterior.as_integer_ratio()
    places = 7 + (bottom.bit_length() - top.bit_length()) // 3
    rounding = Context(6, ROUND_DOWN)
    about = f"about {rounding.scaleb(top * 10**places // bottom, -places).normalize(rounding):g}"
    return about if bottom.bit_length() > _MOST_EXACT_BITS else f"{exact_text(posterior)} ({about})"


def brief_text(number: Fraction | int) -> str:
    """A number to six significant digits, however long it is. A small whole number is given in full."""
    if number.denominator == 1 and abs(number.numerator) < 10**12:
        return f"{number.numerator:,}"
    top, bottom = number.as_integer_ratio()
    places, rounding = 7 + max(0, bottom.bit_length() - top.bit_length()) // 3, Context(6)
    return f"{rounding.scaleb(top * 10**places // bottom, -places).normalize(rounding):g}"


def simplest(number: Fraction | int) -> int | Fraction:
    """A number as an `int` if it is whole, and else unchanged."""
    return number.numerator if number.denominator == 1 else number
