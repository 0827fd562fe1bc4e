"""Finite projective planes, on which the average teaching dimension grows as √|C|."""

from itertools import product

import numpy as np

from witness.errors import InputError
from witness.families.building import as_integer, check_class_size, class_of, variable_names
from witness.model.cover.bits import Integers
from witness.model.numbers import whole
from witness.model.table.concept_class import ConceptClass


def projective_plane(q: int) -> ConceptClass:
    """The lines and the single points of the projective plane over the field of q elements.

    >>> fano = projective_plane(2)
    >>> len(fano), sum(fano.row("L1")), sum(fano.row("{p1}"))
    (14, 3, 1)
    """
    q = whole(q, "q", least=2)
    count = q * q + q + 1
    check_class_size(2 * count, count)
    plus, times = field(q)
    triples = [(0, 0, 1), *product([0], [1], range(q)), *product([1], range(q), range(q))]
    x, y, z = np.array(triples).T
    lines = {
        as_integer(plus[plus[times[a][x], times[b][y]], times[c][z]] == 0): f"L{number}"
        for number, (a, b, c) in enumerate(triples, start=1)
    }
    return class_of(
        lines | {1 << point: f"{{p{point + 1}}}" for point in range(count)}, variable_names(count, "p")
    )


def field(q: int) -> tuple[Integers, Integers]:
    """A finite field's sums and products. An element's digits in base p are a polynomial's coefficients."""
    p = next(factor for factor in range(2, q + 1) if q % factor == 0)
    places = np.array([p**power for power in range(q) if p**power < q])
    if places[-1] * p != q:
        raise InputError(f"q is {q}, and no field has that size. Give a prime power, such as 2, 3, 4 or 5.")
    digits = np.arange(q)[:, None] // places % p
    tables = (_products(digits, overflow, p) @ places for overflow in digits)
    times = next(table for table in tables if table[1:, 1:].all())  # no zero divisors, so a field
    return (digits[:, None] + digits) % p @ places, times


def _products(digits: Integers, overflow: Integers, p: int) -> Integers:
    """All products of polynomials of degree below m, where x^m is replaced by `overflow`."""
    products, shifted = np.zeros((len(digits), *digits.shape), np.int64), digits
    for coefficients in digits.T:
        products += coefficients[:, None, None] * shifted
        shifted = np.pad(shifted[:, :-1], ((0, 0), (1, 0))) + shifted[:, -1:] * overflow
    return products % p
