"""The cover problem of a panel: a pair's set is the columns where its two rows differ.

There are too many pairs to list, so an oracle finds those that a candidate leaves together.
Rows that are equal on the usable columns count once, as one *pattern*.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.encodings.columns import ColumnRules, check_columns_only
from witness.encodings.panels.sieve import number_rows, sift
from witness.encodings.table import PackedTable
from witness.model.cover import Cover, PlainRows
from witness.model.cover.bits import Bits, Integers, pack, set_of, sizes_of, unpack, words_for
from witness.model.cover.sets import Sets
from witness.model.question import Question
from witness.model.stop import Stop
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.model.table.labels import UNKNOWN

_WORDS_PER_STEP = 1 << 19  # of the sets that are held at once, which then take 4 MB
_MOST_PAIRS_PER_STEP = 1 << 17  # for narrow tables, where a pair's two numbers outweigh its set
_DRAWN_PER_KEPT = 16  # of the hardest pairs, since many may have the same set


class PairSets(NamedTuple):
    """Some pairs of patterns, and their sets. `Pairs.rows[pattern]` is a row of the class."""

    first: Integers
    second: Integers
    sets: Bits

    def take(self, which: np.ndarray) -> "PairSets":
        """The pairs at some positions."""
        return PairSets(self.first[which], self.second[which], self.sets[which])

    def hardest(self, count: int) -> "PairSets":
        """The pairs with the smallest sets, each set once."""
        small = self.take(np.argsort(sizes_of(self.sets), kind="stable")[: _DRAWN_PER_KEPT * count])
        return small.take(np.sort(number_rows(small.sets)[0])[:count])


class Pairs:
    """The pairs of rows, from different groups, that a panel must separate."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        checked_class(cls)
        check_columns_only(question, "panel")
        self.cls, self.rules = cls, ColumnRules.of(cls, question)
        self.columns = len(cls.instances)
        self.demand = min(question.redundancy, self.columns + 1)
        self.least = min(question.least_hits, self.demand)
        """The fewest usable columns that make a pair separable. The pair needs `demand`, or all it has."""
        self.usable: list[int] = np.flatnonzero(~unpack(self.rules.barred, self.columns)).tolist()
        self.rows, self.pattern_of = number_rows(cls.codes.take(self.usable, axis=1))
        """The first row of each pattern, and the pattern of each row."""
        self.codes = cls.codes.take(self.rows, axis=0)
        """The codes of each pattern. Different codes separate, unless they are unknown or share a state."""
        self._cells = None if cls.is_plain else PackedTable.of(cls).cells
        self._is_narrow = self.columns < 8 * (len(cls.labels) - 1).bit_length()
        """Whether a row's codes take less room than its planes of bits."""
        groups = np.arange(len(cls))
        for number, rows in enumerate(cls.members.values()):
            groups[rows] = number
        self.mixed = np.unique(self.pattern_of[groups != groups[self.rows][self.pattern_of]])
        """The patterns whose rows are in several groups, and so are twins."""
        self.groups = groups[self.rows]
        self.groups[self.mixed] = len(cls) + self.mixed  # one of its rows is a rival of any other row
        self.step = max(1, min(_MOST_PAIRS_PER_STEP, _WORDS_PER_STEP // words_for(self.columns)))
        """How many pairs are held at once."""

    @cached_property
    def plain_rows(self) -> PlainRows | None:
        """The patterns as a table, if different codes always separate and each pair needs one column."""
        if self._cells is not None or self.demand > 1 or (self.codes[:, self.usable] == UNKNOWN).any():
            return None
        return PlainRows(self.codes, self.groups)

    @cached_property
    def _ranks(self) -> Integers:
        return self.cls.ranking.rank_of[self.rows]

    @cached_property
    def _bits(self) -> list[Bits]:
        """For each pattern, the usable columns that are known, and then each plane of its codes."""
        table = PackedTable.of(self.cls)
        return [
            table.known.T[self._ranks] & ~self.rules.barred,
            *(plane.T[self._ranks] for plane in table.planes),
        ]

    def differences(self, first: Integers | int, second: Integers) -> Bits:
        """For each pair of patterns, the usable columns where both labels are known and differ."""
        if self._cells is not None:
            return (
                self._cells.apart(*np.broadcast_arrays(self._ranks[first], self._ranks[second]))
                & ~self.rules.barred
            )
        if self._is_narrow:
            one, other = self.codes.take(first, axis=0), self.codes.take(second, axis=0)
            return pack((one != other) & (np.minimum(one, other) != UNKNOWN)) & ~self.rules.barred
        known, *planes = self._bits
        sets: Bits = known.take(first, axis=0) & known.take(second, axis=0)
        differing = np.zeros_like(sets)
        for plane in planes:
            differing |= plane.take(first, axis=0) ^ plane.take(second, axis=0)
        sets &= differing
        return sets

    def demands_of(self, sets: Bits) -> Integers:
        """The hits that each of some pairs needs."""
        if self.least == self.demand:
            return np.full(len(sets), self.demand)
        return sizes_of(sets).clip(self.least, self.demand)

    def together(self, columns: Sequence[int]) -> Iterator[PairSets]:
        """Yield every pair that the columns separate too seldom, in small lots that may be empty."""
        return self._together(columns, None)

    def missed(self, columns: Sequence[int], stop: Stop, enough: int | None = None) -> PairSets | None:
        """The separable pairs that the columns miss, or at least `enough` of them; `None` if stopped."""
        lots, count = [self._between(self.rows[:0], self.rows[:0])], 0
        for lot in self._together(columns, self.usable):
            lots.append(self._separable(lot))
            count += len(lots[-1].sets)
            if count >= (enough or self.step):
                break
            if stop.due():
                return None
        return PairSets(*map(np.concatenate, zip(*lots, strict=True)))

    def sample(self) -> PairSets:
        """All the separable pairs if they are few, or else some at random, the same on every call."""
        count = len(self.rows)
        if count * (count - 1) // 2 <= self.step:
            return self._between(*np.triu_indices(count, 1))
        return self._between(*np.random.default_rng(0).integers(count, size=(2, self.step)))

    def cover_of(self, sets: Bits) -> Cover:
        """The problem of separating only some pairs. Its optimum is a lower bound for the panel."""
        demands = None if self.demand == 1 else self.demands_of(sets)
        rules = self.rules
        return Cover(
            self.columns,
            Sets(self.columns, sets),
            demands,
            costs=rules.costs,
            forced=rules.forced,
            barred=rules.barred,
        )

    def _together(self, columns: Sequence[int], usable: Sequence[int] | None) -> Iterator[PairSets]:
        chosen = set_of(columns, self.columns)
        groups = None if self.cls.groups is None else self.groups
        meets = None if self._cells is None else self.meet_in
        demand = self.least if len(columns) == len(self.usable) else self.demand
        for firsts, seconds in sift(self.codes, groups, columns, demand, usable, self.least, meets):
            for start in range(0, max(1, len(firsts)), self.step):
                first, second = firsts[start : start + self.step], seconds[start : start + self.step]
                lot = PairSets(first, second, self.differences(first, second))
                yield lot.take(sizes_of(lot.sets & chosen) < self.demands_of(lot.sets))

    def _between(self, first: Integers, second: Integers) -> PairSets:
        lot = PairSets(first, second, self.differences(first, second))
        return self._separable(lot.take(self.groups[first] != self.groups[second]))

    def _separable(self, lot: PairSets) -> PairSets:
        return lot.take(sizes_of(lot.sets) >= self.least)

    def meet_in(self, column: int, some: Integers, others: Integers) -> NDArray[np.bool_]:
        """A matrix that says whether each of `some` patterns and each of `others` overlap in a column."""
        assert self._cells is not None
        return self._cells.meet_in(column, self._ranks[some], self._ranks[others])
