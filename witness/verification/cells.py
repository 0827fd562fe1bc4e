"""Which cells a label refutes, where cells may be sets of states or ranges. This imports no encoding.

Two labels are apart if no state of one meets a state of the other. Texts meet if they are equal, and
numbers or ranges if they lie no further apart than the column's tolerance.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from witness.model.numbers import common_denominator
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, Codes
from witness.model.table.states import Label, State, ends_of, ratios_of, states_of

_FEW_LABELS = 2048  # up to so many, one index of them all is quicker than an index for each column
_CACHED_CELLS = 1 << 24

Flags = NDArray[np.bool_]


def are_apart(one: Label, other: Label, tolerance: Fraction | int) -> bool:
    """Whether two labels share nothing.

    >>> are_apart(frozenset("AC"), "C", 0), are_apart(0.1, 0.4, Fraction(3, 10))
    (False, False)
    """
    return not any(_meet(a, b, tolerance) for a in states_of(one) for b in states_of(other))


def _meet(one: State, other: State, tolerance: Fraction | int) -> bool:
    if isinstance(one, str) or isinstance(other, str):
        return one == other
    (low, high), (other_low, other_high) = ends_of(one), ends_of(other)
    return max(low - other_high, other_low - high) <= tolerance


class CellComparison:
    """Compares a label with many cells of one column at once."""

    def __init__(self, cls: ConceptClass) -> None:
        self._cls = cls
        self._index_of = lru_cache(max(1, _CACHED_CELLS // len(cls)))(self._find_index)
        self._among_few = lru_cache(1 << 14)(self._find_among_few)
        self._are_apart = lru_cache(1 << 16)(are_apart)
        self._whole = _Index(cls.labels if len(cls.labels) <= _FEW_LABELS else ())

    def refuted(self, column: int, label: Label, rows: NDArray[np.intp]) -> Flags:
        """For each of some rows, whether the label refutes its cell."""
        if len(self._cls.labels) <= _FEW_LABELS:
            return np.asarray(self._among_few(label, self._tolerance(column))[self._cls.codes[rows, column]])
        index, places = self._index_of(column)
        return index.apart(label, self._tolerance(column))[places[rows]]

    def separated(self, row: int, other: int, columns: NDArray[np.intp], times: int) -> bool:
        """Whether at least `times` of the columns separate two rows."""
        labels, (own, theirs) = self._cls.labels, self._cls.codes[[row, other]]
        for column in columns[((own != theirs) & (np.minimum(own, theirs) != UNKNOWN))[columns]]:
            times -= self._are_apart(labels[own[column]], labels[theirs[column]], self._tolerance(column))
            if times <= 0:
                return True
        return False

    def has_plain_cells(self, columns: Sequence[int]) -> Flags:
        """For each of the columns, whether its cells are all known and differ just if their codes do."""
        is_plain = np.array([*(isinstance(label, int | float | str) for label in self._cls.labels), False])
        exact = np.array([not self._tolerance(column) for column in columns], np.bool_)
        return exact & is_plain[self._cls.codes[:, list(columns)]].all(axis=0)

    def _tolerance(self, column: int) -> Fraction | int:
        return (self._cls.tolerances[column] or 0) if self._cls.tolerances else 0

    def _find_among_few(self, label: Label, tolerance: Fraction | int) -> Flags:
        return self._whole.apart(label, tolerance)

    def _find_index(self, column: int) -> tuple["_Index", Codes]:
        cells = self._cls.codes[:, column]
        known = np.unique(cells[cells != UNKNOWN])
        places = np.where(cells == UNKNOWN, UNKNOWN, np.searchsorted(known, cells))
        return _Index([self._cls.labels[code] for code in known.tolist()]), places


class _Index:
    """An index of some labels' states: texts by their spelling, and numbers in the order of their ends.

    The ends are held as whole multiples of one unit.
    """

    def __init__(self, labels: Sequence[Label]) -> None:
        self._count, self._with_text = len(labels), defaultdict[str, list[int]](list)
        owners, ends = list[int](), list[tuple[int, int]]()
        for place, label in enumerate(labels):
            for state in states_of(label):
                if isinstance(state, str):
                    self._with_text[state].append(place)
                else:
                    owners.append(place)
                    ends += ratios_of(state)
        self._scale = common_denominator(ends, "numbers")
        lows, highs = ([top * (self._scale // bottom) for top, bottom in ends[side::2]] for side in (0, 1))
        by_low, by_high = (sorted(range(len(owners)), key=side.__getitem__) for side in (lows, highs))
        self._lows, self._highs = [lows[n] for n in by_low], [highs[n] for n in by_high]
        self._owners, self._high_ranks = np.array(owners, np.intp)[by_low], np.argsort(by_high)[by_low]

    def apart(self, label: Label, tolerance: Fraction | int) -> Flags:
        """Whether each indexed label shares nothing with this one. A last entry is for an unknown cell."""
        apart = np.ones(self._count + 1, np.bool_)
        apart[UNKNOWN] = False
        for state in states_of(label):
            if isinstance(state, str):
                apart[self._with_text.get(state, [])] = False
            else:
                ((a, b), (c, d)), (p, q) = ratios_of(state), tolerance.as_integer_ratio()
                least = -((p * b - a * q) * self._scale // (b * q))  # a/b − p/q in units, rounded up
                most = (c * q + p * d) * self._scale // (d * q)  # c/d + p/q, rounded down
                early = bisect_right(self._lows, most)
                late = self._high_ranks[:early] >= bisect_left(self._highs, least)
                apart[self._owners[:early][late]] = False
        return apart
