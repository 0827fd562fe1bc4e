"""Exact bounds on a quantity that is at least 0 and may be infinite, and their forms as text and as JSON."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction

from witness.model.numbers import exact_text, simplest

_DIGITS = 15


@dataclass(frozen=True)
class Interval:
    """Exact bounds on a value, from `lower` to `upper`. An end of `None` is infinity."""

    lower: Fraction | None
    upper: Fraction | None

    @staticmethod
    def of(lower: Fraction | int | None, upper: Fraction | int | None) -> "Interval":
        """An interval from ends that may be integers."""
        return Interval(*(None if end is None else Fraction(end) for end in (lower, upper)))

    @staticmethod
    def exactly(value: Fraction | int) -> "Interval":
        """The interval of one value."""
        return Interval.of(value, value)

    @property
    def value(self) -> Fraction | None:
        """The value, if it is finite and known exactly."""
        return self.lower if self.lower == self.upper else None

    def __add__(self, other: "Interval") -> "Interval":
        return Interval(_sum(self.lower, other.lower), _sum(self.upper, other.upper))

    def __mul__(self, other: "Interval") -> "Interval":
        return Interval(_product(self.lower, other.lower), _product(self.upper, other.upper))

    def __truediv__(self, other: "Interval") -> "Interval":
        """The quotient by a quantity that is finite and above 0."""
        assert other.lower
        assert other.upper
        return self * Interval(1 / other.upper, 1 / other.lower)

    def per(self, count: int) -> "Interval":
        """The average, if this is the total of `count` things."""
        return self / Interval.exactly(count)

    def shortened(self) -> "Interval":
        """This interval with long ends rounded outwards to 15 digits. An exact value stays exact."""
        if self.lower == self.upper:
            return self
        return Interval(_shortened(self.lower, up=False), _shortened(self.upper, up=True))


def total_of(intervals: Iterable[Interval]) -> Interval:
    """The sum of some intervals."""
    return sum(intervals, Interval.exactly(0))


def _sum(first: Fraction | None, second: Fraction | None) -> Fraction | None:
    return None if first is None or second is None else first + second


def _product(first: Fraction | None, second: Fraction | None) -> Fraction | None:
    if first == 0 or second == 0:  # what is never sampled costs nothing, even if it cannot be taught
        return Fraction(0)
    return None if first is None or second is None else first * second


def _shortened(end: Fraction | None, up: bool) -> Fraction | None:
    if end is None or end.denominator <= 10**_DIGITS:
        return end
    leading_zeros = max(0, end.denominator.bit_length() - end.numerator.bit_length()) * 3 // 10
    scale = 10 ** (_DIGITS + leading_zeros)
    return Fraction(math.ceil(end * scale) if up else math.floor(end * scale), scale)


_PLACES = 6
_LONGEST_FRACTION = 10**9
_LONGEST_NUMBER = 10**15


def rounded(number: Fraction, direction: int = 0) -> str:
    """A number to six decimal places, or six digits if small. A `direction` of ±1 rounds it up or down.

    >>> rounded(Fraction(1, 3), 1), rounded(Fraction(5, 2)), rounded(Fraction(1, 3 * 10**9))
    ('0.333334', '2.5', '3.33333e-10')
    """
    small = 0 < number < Fraction(1, 10**4)
    places = _PLACES + small * math.floor(math.log10(number.denominator) - math.log10(number.numerator or 1))
    scaled = number * 10**places
    digits = math.ceil(scaled) if direction > 0 else math.floor(scaled) if direction < 0 else round(scaled)
    if small:
        return f"{Decimal(digits).scaleb(-places).normalize():e}"
    units, decimals = divmod(digits, 10**places)
    return f"{exact_text(units)}.{decimals:0{places}}".rstrip("0").rstrip(".")


def with_decimal(number: Fraction) -> str:
    """A fraction with its decimal value, or only the decimal if the fraction is long.

    >>> with_decimal(Fraction(4, 19)), with_decimal(Fraction(3)), with_decimal(1 - Fraction(1, 10**12))
    ('4/19 (0.210526)', '3', '1 − 1e-12')
    """
    if number >= _LONGEST_NUMBER:
        return f"{Context(prec=_PLACES).divide(number.numerator, number.denominator).normalize():e}"
    if number.denominator == 1:
        return exact_text(number)
    decimal = rounded(number)
    if decimal == "1":  # a posterior or margin of exactly 1 would mean something else
        decimal = f"1 {'−' if number < 1 else '+'} {rounded(abs(number - 1))}"
    short = max(number.numerator, number.denominator) < _LONGEST_FRACTION
    return f"{number} ({decimal})" if short else decimal


def range_text(interval: Interval | None, fractions: bool = False) -> str:
    """An interval as text: one number where the ends look alike, and otherwise both, rounded outwards.

    >>> range_text(Interval.of(1, None)), range_text(Interval.of(Fraction(1, 3), Fraction(2, 3)))
    ('at least 1', '0.333333 to 0.666667')
    """
    if interval is None:
        return "-"
    lower, upper = interval.lower, interval.upper
    if lower is None:
        return "infinite"
    if upper is None:
        return f"at least {rounded(lower, -1)}"
    if lower == upper and fractions:
        return with_decimal(lower)
    if rounded(lower) == rounded(upper):
        return rounded(upper)
    return f"{rounded(lower, -1)} to {rounded(upper, 1)}" if lower else f"at most {rounded(upper, 1)}"


def value_and_ends(interval: Interval | None) -> tuple[object, object, object]:
    """An interval's exact value, if it is known, and its two ends, with `math.inf` for infinity."""
    if interval is None:
        return None, None, None
    lower, upper = (math.inf if end is None else simplest(end) for end in (interval.lower, interval.upper))
    return lower if lower == upper else None, lower, upper


def as_json(interval: Interval | None) -> dict[str, Fraction | None] | None:
    """An interval for JSON: its exact value, if it is known, and its two ends, where null is infinity."""
    if interval is None:
        return None
    return {"value": interval.value, "lower": interval.lower, "upper": interval.upper}
