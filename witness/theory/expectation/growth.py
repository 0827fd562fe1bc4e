"""A bound D_k on the average TD_w of batch k, written like 3k^3, 2k^2 - k - 1 or 7^k."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from witness.errors import InputError, quoted
from witness.model.numbers import Number, exact
from witness.theory.interval import Interval

_NUMBER = r"\d{1,30}(?:[./]\d{1,30})?"
_TERM = re.compile(
    rf"(?P<sign>[+-])(?=[\dk])(?:(?P<factor>{_NUMBER})(?![\d./^]))?"
    rf"(?:\*?(?P<k>k)(?:\^(?P<degree>\d\d?)(?![\d./^]))?)?(?:\*?(?P<base>{_NUMBER})\^k)?(?=[+-]|$)",
    re.ASCII,
)

Moment = Callable[[int, Fraction], Interval]
"""A function of a degree d and a base b: the sum of V_k · k^d · b^k over some batches."""


@dataclass(frozen=True)
class Growth:
    """A sum of terms `factor · k^degree · base^k`."""

    terms: tuple[tuple[Fraction, int, Fraction], ...]
    """Each term's base, degree and factor, the fastest-growing first."""

    @staticmethod
    def parse(formula: Number) -> "Growth":
        """Read a formula.

        >>> Growth.parse("2k^2 - k - 1").at(3), Growth.parse("3 * 2^k").at(3)
        (Fraction(14, 1), Fraction(24, 1))
        """
        text = "+" + re.sub(r"(?<=\d)\s+(?=\d)", "*", str(formula)).replace(" ", "").replace("**", "^")
        matches = list(_TERM.finditer(text))
        if "".join(match[0] for match in matches) != text:
            raise InputError(
                f"The bound {quoted(formula)} cannot be read. Write it like 3k^3, 2k^2-k-1 or 7^k."
            )
        factors = defaultdict[tuple[Fraction, int], Fraction](Fraction)
        for match in matches:
            shape = exact(match["base"] or 1, "A base"), int(match["degree"] or 1) if match["k"] else 0
            factors[shape] += exact(match["sign"] + (match["factor"] or "1"), "A factor")
        terms = sorted(((*shape, factor) for shape, factor in factors.items() if factor), reverse=True)
        if terms and (terms[0][2] < 0 or terms[-1][0] < 1):
            raise InputError(
                f"The bound {quoted(formula)} has a negative leading term or a base below 1. "
                "Give one that does not fall as k grows."
            )
        return Growth(tuple(terms))

    def at(self, k: int) -> Fraction:
        """The value D_k of the formula for batch k."""
        return sum((factor * k**degree * base**k for base, degree, factor in self.terms), Fraction(0))

    def summed(self, moment: Moment) -> Interval:
        """Bounds on the sum of V_k · D_k, from each term's moment. It diverges if the leading term's does."""
        lower = upper = Fraction(0)
        for base, degree, factor in self.terms:
            part = moment(degree, base)
            if part.lower is None or part.upper is None:
                return Interval.of(None if part.lower is None else 0, None)
            least, most = sorted((factor * part.lower, factor * part.upper))
            lower, upper = lower + least, upper + most
        return Interval(max(lower, Fraction(0)), max(upper, Fraction(0)))
