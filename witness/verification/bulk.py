"""Replay many witnesses at once, for classes of plain labels. This file imports no encoding and no solver.

It only ever accepts. A witness that it does not accept goes to the `Referee`, which says what is wrong.
A witness is a row of columns here, padded with -1, and its labels are the target's own.
"""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.model.cover.bits import Bits, Integers, pack, sizes_of, to_sparse, words_for
from witness.model.cover.decay import is_too_long
from witness.model.limits import MAX_DENOMINATOR_BITS
from witness.model.numbers import exact_sum
from witness.model.question import Question
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, row_blocks

_CACHED_BITS = 1 << 30
_WORDS_PER_STEP = 1 << 17
_WORDS_PER_SPLIT = 1 << 15  # the overhead of a split, in words of the other method
_LONG_SET = 1024  # words; from here on, a call for each set costs less than a copy of it
_LARGEST_INDEX = 1 << 24


class _Survivors(NamedTuple):
    """What some witnesses leave unrefuted."""

    places: Integers
    """The positions of these witnesses among all that are being checked."""
    nearest: Integers
    """For each witness, the rank of its heaviest survivor apart from kin; past the last if there is none."""
    mass: NDArray[Any]


class BulkReferee:
    """Checks the witnesses of many rows under one question."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        self._cls, self._question, self._ranking = cls, question, cls.ranking
        self._weights, self._scale, self._are_whole = self._ranking.usual
        if not self._are_whole:
            self._weights, self._scale = np.array(cls.prior, object)[self._ranking.order], 1
        self._rivals = (
            np.full(len(cls), len(cls))
            if question.measure == "td"
            else self._ranking.within_margin(question.margin)
        )
        self._usable = np.delete(
            np.arange(len(cls.instances)), [cls.column(name) for name in question.forbid]
        )
        self._spared: dict[int, Bits] = {}
        self._outside = lru_cache(_CACHED_BITS // len(cls))(self._find_outside)
        self._column = lru_cache(_CACHED_BITS // 8 // len(cls))(self._find_column)
        self._posterior, self._tail_left = lru_cache(1 << 16)(self._find_posterior), cache(self._find_tail)

    @staticmethod
    def suits(cls: ConceptClass, question: Question) -> bool:
        """Whether the question asks no more than is checked here."""
        plain = cls.is_plain and cls.costs is None and not question.costs
        return plain and not question.per_group and question.redundancy == 1 and not question.require

    def posteriors(self, rows: Integers, witnesses: Integers) -> list[Fraction | None]:
        """The posterior of each target whose witness is accepted, and `None` for the others."""
        cls, question, ranks = self._cls, self._question, self._ranking.rank_of[rows]
        nearest, mass = np.zeros(len(rows), np.int64), np.ones(len(rows), self._weights.dtype)
        allowed = np.flatnonzero(self._are_allowed(rows, witnesses))
        for found in self._survivors(ranks[allowed], witnesses[allowed]):
            nearest[allowed[found.places]], mass[allowed[found.places]] = found.nearest, found.mass
        rivals = self._rivals[ranks]
        if question.skip_inseparable and (cls.has_unknown_cells or cls.groups is not None):
            # Twins are then not just kin, so the witnesses that leave a rival get a second look.
            for places in self._steps(np.intersect1d(allowed, np.flatnonzero(nearest < rivals))):
                nearest[places] = self._nearest_but_twins(ranks[places], witnesses[places])
        own, sizes = self._weights[ranks].tolist(), (witnesses >= 0).sum(axis=1).tolist()
        return list(map(self._posterior, (nearest >= rivals).tolist(), own, mass.tolist(), sizes))

    def is_blocked_by(self, row: int, name: str) -> bool:
        """Whether a concept is a rival that no usable example refutes, and that may not be skipped."""
        cls, question, other = self._cls, self._question, self._cls.index(name)
        is_kin = other == row if cls.groups is None else cls.groups[other] == cls.groups[row]
        if (
            question.skip_inseparable
            or is_kin
            or (question.measure != "td" and cls.weight(other) * question.margin < cls.weight(row))
        ):
            return False
        own, its = cls.codes[row].tolist(), cls.codes[other].tolist()
        return all(own[j] == its[j] or UNKNOWN in (own[j], its[j]) for j in self._usable.tolist())

    @cached_property
    def _kin_at(self) -> Integers:
        """A number for each rank. Ranks that share one are *kin*, and need not refute each other."""
        cls = self._cls
        if cls.groups is not None:
            kin = np.unique(np.array(cls.groups, object), return_inverse=True)[1]
        elif self._question.skip_inseparable and len(self._usable) and not cls.has_unknown_cells:
            cells = np.ascontiguousarray(cls.codes[:, self._usable])
            kin = np.unique(cells.view(f"V{cells[0].nbytes}").ravel(), return_inverse=True)[1]
        else:
            return np.arange(len(cls))
        return kin[self._ranking.order]

    @cached_property
    def _has_kin(self) -> NDArray[np.bool_]:
        return np.bincount(self._kin_at)[self._kin_at] > 1

    def _are_allowed(self, rows: Integers, witnesses: Integers) -> NDArray[np.bool_]:
        """For each witness, whether its columns rise, are known for the target, and may be shown."""
        cls, is_padding = self._cls, witnesses < 0
        codes = cls.codes[rows[:, None], witnesses]
        fine = (codes != UNKNOWN) & np.isin(witnesses, self._usable)
        if self._question.positive_only:
            fine &= codes == cls.labels.index(1)
        fine[:, 1:] &= (witnesses[:, 1:] > witnesses[:, :-1]) & ~is_padding[:, :-1]
        allowed: NDArray[np.bool_] = (fine | is_padding).all(axis=1)
        return allowed

    def _survivors(self, ranks: Integers, witnesses: Integers) -> Iterator[_Survivors]:
        """Yield the witnesses' survivors. If many witnesses share columns, `_split` shares the work."""
        count = len(self._cls)
        words = witnesses.size * words_for(count)
        if words > _WORDS_PER_STEP << 6 and self._are_whole and not self._cls.has_unknown_cells:
            ordered = _commonest_first(witnesses)
            order = np.lexsort(ordered.T[::-1])
            ordered = ordered[order]
            splits = np.logical_or.accumulate(ordered[1:] != ordered[:-1], axis=1).sum() + witnesses.shape[1]
            if splits * (count + _WORDS_PER_SPLIT) < words:
                yield from self._split(
                    order,
                    ordered,
                    ranks[order],
                    np.arange(count),
                    np.zeros(count, np.int64),
                    np.zeros(len(order), np.int64),
                )
                return
        for places in self._steps(np.arange(len(ranks))):
            yield _Survivors(places, *self._by_bits(ranks[places], witnesses[places]))

    def _steps(self, places: Integers) -> Iterator[Integers]:
        """Yield the places in lots, small enough for their rows of bits to stay in the cache."""
        step = max(1, _WORDS_PER_STEP // words_for(len(self._cls)))
        return (places[start : start + step] for start in range(0, len(places), step))

    def _alive(self, ranks: Integers, witnesses: Integers) -> Bits:
        """For each target, the ranks that its known labels in some columns leave unrefuted."""
        cls = self._cls
        codes = cls.codes[self._ranking.order[ranks, None], witnesses]
        keys = np.where((witnesses < 0) | (codes == UNKNOWN), -1, witnesses * len(cls.labels) + codes)
        examples, numbers = np.unique(keys, return_inverse=True)
        spared = self._spared_by([*examples.tolist(), -1])
        return _in_all(spared, numbers.reshape(keys.shape))

    def _by_bits(self, ranks: Integers, witnesses: Integers) -> tuple[Integers, NDArray[Any]]:
        alive, weights = self._alive(ranks, witnesses), self._weights
        counts = sizes_of(alive)
        mass = counts.astype(weights.dtype) * weights[ranks]
        if not self._ranking.is_uniform and len(crowded := np.flatnonzero(counts > 1)):
            starts, members = to_sparse(alive[crowded])
            mass[crowded] = (
                np.add.reduceat(weights[members], starts[:-1])
                if self._are_whole
                else list(map(_short_sum, np.split(weights[members], starts[1:-1])))
            )
        return self._nearest(ranks, alive), mass

    def _nearest_but_twins(self, ranks: Integers, witnesses: Integers) -> Integers:
        """The rank of each target's heaviest survivor that is not its kin, and that some column refutes."""
        everything = np.tile(self._usable, (len(ranks), 1))
        return self._nearest(ranks, self._alive(ranks, witnesses) & ~self._alive(ranks, everything))

    def _nearest(self, ranks: Integers, alive: Bits) -> Integers:
        own = np.arange(len(ranks))
        alive[own, ranks >> 6] &= ~(np.uint64(1) << (ranks & 63).astype(np.uint64))
        if len(related := np.flatnonzero(self._has_kin[ranks])):
            alive[related] &= np.array([self._outside(kin) for kin in self._kin_at[ranks[related]].tolist()])
        first = (alive != 0).argmax(axis=1)
        word = alive[own, first]
        lowest = 64 * first + np.bitwise_count((word & -word) - np.uint64(1))
        return np.where(word != 0, lowest, len(self._cls))

    def _split(
        self,
        places: Integers,
        rest: Integers,
        ranks: Integers,
        alive: Integers,
        cells: Integers,
        homes: Integers,
    ) -> Iterator[_Survivors]:
        """The survivors of sorted witnesses that share their first columns, and go on with `rest`. Those
        columns split the ranks that are `alive` into `cells`, and `homes` gives each target's own cell.
        """
        if not rest.shape[1]:
            yield _Survivors(places, *self._by_cells(ranks, alive, cells, homes))
            return
        cuts = [0, *(np.flatnonzero(np.diff(rest[:, 0])) + 1).tolist(), len(rest)]
        stems = cells * len(self._cls.labels)
        for part in map(slice, cuts, cuts[1:]):
            within = alive, cells, homes[part]
            if (column := rest.item(part.start, 0)) >= 0:
                codes = self._column(column)
                wanted = homes[part] * len(self._cls.labels) + codes[ranks[part]]
                kept, *numbers = _numbered(stems + codes.take(alive), wanted)
                within = alive.take(kept), numbers[0], numbers[1]
            yield from self._split(places[part], rest[part, 1:], ranks[part], *within)

    def _by_cells(
        self, ranks: Integers, alive: Integers, cells: Integers, homes: Integers
    ) -> tuple[Integers, NDArray[Any]]:
        count, kin_at, weights = int(cells.max()) + 1, self._kin_at, self._weights
        mass, (first, other) = np.zeros(count, weights.dtype), np.full((2, count), len(self._cls))
        np.add.at(mass, cells, weights[alive])
        np.minimum.at(first, cells, alive)
        differs = kin_at[alive] != kin_at[first[cells]]
        np.minimum.at(other, cells[differs], alive[differs])
        return np.where(kin_at[first[homes]] == kin_at[ranks], other[homes], first[homes]), mass[homes]

    def _find_posterior(self, refutes_rivals: bool, own: int, left: int | None, size: int) -> Fraction | None:
        if not refutes_rivals or left is None or (tail := self._tail_left(own, size)) is None:
            return None
        posterior = Fraction(own * tail.denominator, left * tail.denominator + tail.numerator)
        return posterior if self._question.rho is None or posterior >= self._question.rho else None

    def _find_tail(self, own: int, size: int) -> Fraction | None:
        """The scaled mass of the tail after `size` examples; `None` if it is still a rival, or too long."""
        tail, scale = self._cls.tail, self._scale
        if tail is None:
            return Fraction(0)
        if self._question.measure == "td" or is_too_long(tail.decay, size):
            return None
        left = tail.remaining(size) * scale
        heaviest = left if tail.max_weight is None else min(left, tail.max_weight * scale)
        return left if heaviest * self._question.margin < own else None

    def _find_column(self, column: int) -> NDArray[Any]:
        return self._cls.codes[:, column][self._ranking.order]

    def _spared_by(self, keys: list[int]) -> list[Bits]:
        """For each example, the ranks that it does not refute. The key -1 is padding, which refutes none."""
        cls = self._cls
        if len(self._spared) * len(cls) > _CACHED_BITS:
            self._spared = {}
        known = self._spared  # another thread may drop it
        new = np.array([key for key in keys if key not in known], np.int64)
        for block in row_blocks(len(new), len(cls)):
            columns, codes = np.divmod(new[block, None], len(cls.labels))
            cells = cls.codes.T[columns[:, 0]].take(self._ranking.order, axis=1)
            flags = (cells == codes.astype(cells.dtype)) | (cells == UNKNOWN) | (columns < 0)
            known.update(zip(new[block].tolist(), pack(flags), strict=True))
        return [known[key] for key in keys]

    def _find_outside(self, kin: int) -> Bits:
        return pack(self._kin_at != kin)


def _in_all(sets: list[Bits], numbers: Integers) -> Bits:
    """For each row of `numbers`, the intersection of the sets that it lists and the last set."""
    common = np.tile(sets[-1], (len(numbers), 1))
    if len(sets[-1]) < _LONG_SET:
        stacked = np.array(sets)
        for each in numbers.T:
            common &= stacked[each]
    else:
        for row, some in zip(common, numbers.tolist(), strict=True):
            for number in some:
                row &= sets[number]
    return common


def _short_sum(weights: NDArray[Any]) -> Fraction | None:
    """The sum of some fractions, or `None` if it is too long to write down."""
    try:
        return exact_sum(weights.tolist(), MAX_DENOMINATOR_BITS)
    except OverflowError:
        return None


def _commonest_first(witnesses: Integers) -> Integers:
    """The witnesses with their most used columns first, so that many of them begin alike."""
    uses = np.bincount(witnesses.ravel() + 1)
    uses[0] = -1  # padding stays last
    by_use = np.argsort(-uses, kind="stable")
    ordered: Integers = by_use[np.sort(np.argsort(by_use)[witnesses + 1])] - 1
    return ordered


def _numbered(keys: Integers, wanted: Integers) -> tuple[Integers, Integers, Integers]:
    """The places of the keys that occur in `wanted`, a small number for each, and the numbers of `wanted`."""
    if (largest := int(keys.max())) < min(_LARGEST_INDEX, 64 * len(keys)):
        number_of = np.zeros(largest + 1, np.int32)
        number_of[wanted] = np.arange(1, len(wanted) + 1)
        numbers = number_of.take(keys)
        kept = np.flatnonzero(numbers != 0)
        return kept, numbers.take(kept).astype(np.int64), number_of[wanted].astype(np.int64)
    distinct, homes = np.unique(wanted, return_inverse=True)
    places = np.searchsorted(distinct, keys).clip(max=len(distinct) - 1)
    kept = np.flatnonzero(distinct[places] == keys)
    return kept, places[kept], homes
