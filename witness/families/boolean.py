"""Boolean functions of x1 to xn. The instances are the 2^n assignments, such as 011, with x1 first."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations, product
from math import comb
from operator import and_, xor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError
from witness.families.building import (
    as_integer,
    bit_strings,
    check_class_size,
    checked_exponent,
    class_of,
    cube,
    needs_an_oracle,
    too_large,
)
from witness.families.formulas import Conjunctions
from witness.model.numbers import whole
from witness.model.table.concept_class import ConceptClass

Function = tuple[int, str, int]
"""A Boolean function: the set of its satisfying assignments, its name and its complexity."""

_WIDEST_COUNTED_JUNTA = 10


def monomials(n: int, empty: bool = False) -> ConceptClass | Any:
    """The 3^n conjunctions of literals. The complexity is the number of literals, and n + 1 for `false`.

    Past the size of a table, and up to n = 16, it is an `ImplicitClass`. So is `monotone_monomials`.

    >>> monomials(2).row("x1 & ~x2")
    (0, 0, 1, 0)
    """
    n = checked_exponent(n, "instances")
    if needs_an_oracle(3**n + bool(empty), 2**n):
        return Conjunctions(n, False, empty)
    return _conjunctions(_literals(n), empty)


def monotone_monomials(n: int, empty: bool = False) -> ConceptClass | Any:
    """The 2^n conjunctions of variables. The complexity is their number, and n + 1 for `false`.

    >>> monotone_monomials(2).complexity
    (0, 1, 1, 2)
    """
    n = checked_exponent(n, "instances")
    if needs_an_oracle(2**n + bool(empty), 2**n):
        return Conjunctions(n, True, empty)
    return _conjunctions([literals[:1] for literals in _literals(n)], empty)


def parities(n: int) -> ConceptClass:
    """The 2^n sums of variables modulo 2. The complexity is the number of variables.

    >>> parities(2).row("x1 ^ x2")
    (0, 1, 1, 0)
    """
    n = checked_exponent(n, "instances")
    check_class_size(2**n, 2**n)
    terms = _terms([literals[:1] for literals in _literals(n)])
    return _table(
        ((reduce(xor, sets, 0), " ^ ".join(names) or "false", len(sets)) for sets, names in terms), n
    )


def juntas(n: int, k: int) -> ConceptClass:
    """The functions that depend on at most k variables. The complexity is the number that matter.

    A name gives those variables and the truth table over them.

    >>> juntas(3, 2).row("x1,x3:0110")
    (0, 1, 0, 1, 1, 0, 1, 0)
    """
    n, k = checked_exponent(n, "instances"), whole(k, "k")
    if k > n:
        raise InputError(f"k is more than the {n} variables. Give a k of at most n.")
    if k > _WIDEST_COUNTED_JUNTA:
        raise too_large(f"at least 2^{2**k:,} concepts")
    check_class_size(sum(comb(n, size) * _count_essential(size) for size in range(k + 1)), 2**n)
    return _table(_juntas(n, k), n)


def decision_lists(n: int) -> ConceptClass:
    """The functions of lists that test one literal at a time. The complexity is the fewest tests.

    >>> decision_lists(2).row("x1 -> 0, x2 -> 1, else 0")
    (0, 1, 0, 0)
    """
    n = checked_exponent(n, "instances")
    check_class_size(_count_decision_lists(n), 2**n)
    everything = (1 << 2**n) - 1
    tests = [literal for literals in _literals(n) for literal in literals]
    found = {0: (0, "false", 0), everything: (everything, "true", 0)}
    shorter = {0: "else 0", everything: "else 1"}
    for length in range(1, n + 1):
        longer = {}
        for (holds, test), label, (rest, name) in product(tests, (1, 0), shorter.items()):
            function = rest | holds if label else rest & ~holds
            if function not in found:
                longer[function] = f"{test} -> {label}, {name}"
                found[function] = (function, longer[function], length)
        shorter = longer
    return _table(found.values(), n)


def _table(functions: Iterable[Function], n: int) -> ConceptClass:
    sets, names, complexity = zip(*functions, strict=True)
    return class_of(dict(zip(sets, names, strict=True)), bit_strings(n), complexity=complexity)


def _literals(n: int) -> list[list[tuple[int, str]]]:
    """For each variable and for its negation, the set of satisfying assignments and the name."""
    return [
        [(as_integer(column), f"x{number}"), (as_integer(~column), f"~x{number}")]
        for number, column in enumerate(cube(n).T, start=1)
    ]


def _terms(literals: list[list[tuple[int, str]]]) -> Iterator[tuple[list[int], list[str]]]:
    """Every choice of at most one literal for each variable, the shortest first."""
    for size in range(len(literals) + 1):
        for variables in combinations(literals, size):
            for term in product(*variables):
                yield [holds for holds, _ in term], [name for _, name in term]


def _conjunctions(literals: list[list[tuple[int, str]]], empty: bool) -> ConceptClass:
    n = len(literals)
    functions = [
        (reduce(and_, sets, (1 << 2**n) - 1), " & ".join(names) or "true", len(sets))
        for sets, names in _terms(literals)
    ]
    return _table([*functions, (0, "false", n + 1)] if empty else functions, n)


def _juntas(n: int, k: int) -> Iterator[Function]:
    yield from ((0, "false", 0), ((1 << 2**n) - 1, "true", 0))
    assignments = cube(n)
    for size in range(1, k + 1):
        tables = {"".join("01"[bit] for bit in table.tolist()): table for table in _essential_tables(size)}
        for variables in combinations(range(n), size):
            entry_at = assignments[:, variables] @ (1 << np.arange(size)[::-1])
            prefix = ",".join(f"x{variable + 1}" for variable in variables)
            for digits, table in tables.items():
                yield as_integer(table[entry_at]), f"{prefix}:{digits}", size


def _essential_tables(size: int) -> NDArray[np.bool_]:
    """The truth tables that depend on all of their variables."""
    tables, entries = cube(2**size), np.arange(2**size)
    for variable in range(size):
        tables = tables[(tables != tables[:, entries ^ (1 << variable)]).any(axis=1)]
    return tables


def _count_essential(size: int) -> int:
    """The number of truth tables that depend on all their variables, by inclusion and exclusion."""
    return sum(int((-1) ** (size - used) * comb(size, used) * 2 ** (2**used)) for used in range(size + 1))


def _count_decision_lists(n: int) -> int:
    """The number of distinct functions that decision lists on n variables compute.

    A list on j ≥ 2 variables is j signs, a first label and a sequence of blocks of equal label. The last
    block has at least two variables, as a lone last test can be negated to join the block before.
    """
    orders = [1]  # the ways to split j variables into a sequence of blocks
    for j in range(1, n + 1):
        orders.append(sum(comb(j, first) * orders[j - first] for first in range(1, j + 1)))
    return 2 + 2 * n + sum(comb(n, j) * (orders[j] - j * orders[j - 1]) << j + 1 for j in range(2, n + 1))
