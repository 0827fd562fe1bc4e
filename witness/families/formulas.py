"""Disjunctions of terms, known by an oracle. A target is its truth table, with x1 as the highest bit."""

import re
from collections.abc import Iterator
from copy import copy
from itertools import product

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError, quoted
from witness.families.building import bit_strings, checked_variables, cube
from witness.model.cover.clauses import Clauses
from witness.model.implicit import Clause, CnfModels, ImplicitClass, Labels
from witness.model.numbers import whole

_MOST_LITERALS = 1 << 22
_LITERAL = re.compile(r"\s*(~?)x([0-9]{1,3})\s*")


def dnf(n: int, terms: int) -> ImplicitClass:
    """The disjunctions of at most so many conjunctions of literals, the two constants included."""
    n, terms = checked_variables(n), whole(terms, "terms", least=1)
    if terms * n * 2**n > _MOST_LITERALS:
        raise InputError(f"{terms:,} terms on {n} variables make too long a formula. Give fewer of either.")
    formula = Clauses(2**n)
    holds = [[formula.fresh() for _ in range(2**n)] for _ in range(terms)]
    for term in holds:
        _add_term(formula, n, term)
    for point, in_terms in enumerate(zip(*holds, strict=True), start=1):
        formula.clauses += [[-point, *in_terms], *([point, -in_term] for in_term in in_terms)]
    return CnfModels(bit_strings(n), formula.clauses, _truth_table(n))


class Conjunctions(CnfModels):
    """`monomials` or `monotone_monomials` past the size of a table. Fewer literals are preferred."""

    prefers = True

    def __init__(self, n: int, monotone: bool, empty: bool) -> None:
        formula, points = Clauses(2 ** checked_variables(n)), range(1, 2**n + 1)
        self._n, self._signs = n, (1,) if monotone else (0, 1)
        self._needs = _add_term(formula, n, list(points))
        formula.clauses += [[-needs[0], needs[1]] for needs in self._needs if monotone]
        formula.clauses += [list(points)] * (not empty)
        super().__init__(bit_strings(n), formula.clauses, _truth_table(n))

    def under(self, measure: str) -> ImplicitClass:
        if measure != "td":
            return self
        other = copy(self)
        other.prefers, other.rival, other.is_rival = False, other._rival, other._is_rival
        return other

    def labels_of(self, target: object) -> Labels:
        """Read a target as its truth table, or as a name such as "x1 & ~x3", "true" or "false"."""
        if not isinstance(target, str) or not re.search("[a-z]", target):
            return super().labels_of(target)
        holds, points = np.full(2**self._n, target != "false"), cube(self._n)
        for text in [] if target in ("true", "false") else target.split("&"):
            if not (match := _LITERAL.fullmatch(text)) or not 1 <= int(match[2]) <= self._n:
                raise InputError(f"{quoted(text.strip())} is no literal of x1 to x{self._n}. Write x1 & ~x3.")
            holds &= points[:, int(match[2]) - 1] != bool(match[1])
        return tuple(holds.astype(int).tolist())

    def rules_for(self, target: Labels) -> list[Clause]:
        if not self.prefers or not any(target):
            return self.clauses
        formula, unused = Clauses(self._needs[-1][-1]), [-need for needs in self._needs for need in needs]
        formula.at_least(unused, len(unused) - len(self._literals_of(target)))
        return [*self.clauses, list(range(1, len(target) + 1)), *formula.clauses]

    def near(self, target: Labels) -> Iterator[NDArray[np.int_]]:
        """The rivals that differ from the target by one literal dropped, added or exchanged."""
        own, points = self._literals_of(target) if any(target) else None, cube(self._n)
        if own is None:
            return
        added = [
            (variable, sign) for variable, sign in product(range(self._n), self._signs) if variable not in own
        ]
        for dropped, new in product([*own, None], [None, *added]):
            if dropped is None and (new is None or self.prefers):
                continue
            term = {variable: sign for variable, sign in own.items() if variable != dropped} | dict(
                [new] if new else []
            )
            yield (points[:, list(term)] == list(term.values())).all(axis=1).astype(int)

    def _literals_of(self, target: Labels) -> dict[int, int]:
        """The variables that are constant where the target is true, with their values."""
        true = cube(self._n)[np.array(target) == 1]
        return {
            variable: int(true[0, variable])
            for variable in np.flatnonzero((true == true[0]).all(axis=0)).tolist()
        }


def _truth_table(n: int) -> list[dict[int, int]]:
    return [{0: -point, 1: point} for point in range(1, 2**n + 1)]


def _add_term(formula: Clauses, n: int, holds: list[int]) -> list[list[int]]:
    """Make `holds` the truth table of a term. Entry [i][v] of the result says that the term needs xi = v."""
    needs = [[formula.fresh(), formula.fresh()] for _ in range(n)]
    for at_point, values in zip(holds, cube(n).tolist(), strict=True):
        broken = [of_variable[not value] for of_variable, value in zip(needs, values, strict=True)]
        formula.clauses += [[at_point, *broken], *([-at_point, -need] for need in broken)]
    return needs
