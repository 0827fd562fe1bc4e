"""A class as the searches see it. Sets of concepts are Python integers, with bit r for row r."""

from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness import native
from witness.encodings.table import PackedTable
from witness.model.cover.bits import Bits, pack, words_for
from witness.model.table.concept_class import ConceptClass, first_of_each
from witness.model.table.label_json import example_to_json
from witness.model.table.labels import UNKNOWN
from witness.model.table.states import State, place_of, states_of
from witness.solvers import tuning

_ONE_HIT_EACH = np.zeros(0, np.int64)


def as_set(flags: NDArray[np.bool_]) -> int:
    """The set of the positions that are flagged."""
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def rows_in(concepts: int) -> list[int]:
    """The members of a set, in order.

    >>> rows_in(0b1010)
    [1, 3]
    """
    octets = np.frombuffer(concepts.to_bytes(concepts.bit_length() // 8 + 1, "little"), np.uint8)
    rows: list[int] = np.flatnonzero(np.unpackbits(octets, bitorder="little").view(np.bool_)).tolist()
    return rows


def first_in(concepts: int) -> int:
    """The first member of a set that is not empty."""
    return (concepts & -concepts).bit_length() - 1


class Rivalry:
    """A class's rivals: which concepts each must be told from, and which examples refute them."""

    def __init__(self, cls: ConceptClass, skip_inseparable: bool) -> None:
        # No measure here reads weights or costs. Without a prior, the packed table is in the order of rows.
        weighted = cls.prior is not None or cls.costs is not None
        self.cls = cls.replace(prior=None, complexity=None, costs=None) if weighted else cls
        self.skip_inseparable = skip_inseparable
        self.overlaps = cls.has_unknown_cells or not cls.is_plain
        """Whether two concepts can fit one label although their cells differ."""
        self.everyone = (1 << len(cls)) - 1
        remembered = lru_cache(tuning.CACHED_RIVAL_BITS // len(cls))
        self.refuted_by = remembered(self._find_refuted)
        self.rivals = remembered(self._find_rivals)
        self.usable_bits = cache(self._pack_usable)
        self._refuted_octets = remembered(self._find_octets)
        self.answers = cache(self._find_answers)
        self._members = remembered(self._find_members)

    @cached_property
    def packed(self) -> PackedTable:
        """The table in words of bits."""
        return PackedTable.of(self.cls)

    @cached_property
    def distinct_rows(self) -> list[int]:
        """The first of each set of equal rows."""
        return first_of_each(self.cls.codes)

    @cached_property
    def splitting_columns(self) -> list[int]:
        """For a table of two labels, one column for each way in which a column splits the concepts."""
        differs = (self.cls.codes != self.cls.codes[0]).T
        return [column for column in first_of_each(differs.view(np.int8)) if differs[column].any()]

    def usable(self, rows: int | slice, positive: bool) -> NDArray[np.bool_]:
        """The cells that a teacher may show."""
        codes = self.cls.codes[rows]
        flags: NDArray[np.bool_] = codes == 1 if positive else codes != UNKNOWN
        return flags

    def table(self, positive: bool, seen_from: int = 0) -> native.theory.Table:
        """The class as the core takes it. With sets or ranges, it is valid only for the row `seen_from`."""
        packed, usable = self.packed, self.usable_bits(positive)
        planes = packed.planes if self.cls.is_plain else self.differences(seen_from).T[None].copy()
        return native.theory.Table(planes, packed.known, packed.groups, usable, self.skip_inseparable)

    def differences(self, row: int) -> Bits:
        """For each concept, the columns where it is known to differ from this one."""
        return self.packed.differences(row, slice(None))

    def refuted(self, row: int, columns: Iterable[int]) -> int:
        """The concepts that these examples of a concept refute."""
        code_at, refuted = self.cls.codes[row].item, 0
        for column in columns:
            refuted |= self.refuted_by(column, code_at(column))
        return refuted

    def greedy_witness(self, row: int, among: int, positive: bool = False) -> list[int] | None:
        """Columns that refute a concept's rivals within a set, or `None` if none do."""
        left, width = self.rivals(row) & among, len(self.cls.instances)
        if not left:
            return []
        refuted = b"".join(map(self._refuted_octets, range(width), self.cls.codes[row].tolist()))
        wanted = np.frombuffer(self._octets(left), np.uint64)
        by_column = np.frombuffer(refuted, np.uint64).reshape(width, len(wanted)) & wanted
        if positive:
            by_column[~self.usable(row, positive)] = 0
        if (np.bitwise_or.reduce(by_column, axis=0) != wanted).any():
            return None
        picks = native.heuristics.Greedy(by_column, len(self.cls), np.ones(width, np.int64), _ONE_HIT_EACH)
        picks.extend(len(self.cls) - left.bit_count(), lambda: False)
        return sorted(picks.chosen)

    def twins_of(self, row: int) -> int:
        """The rivals of a concept that no example refutes."""
        left, codes = self.rivals(row), self.cls.codes[row].tolist()
        for column, code in enumerate(codes):
            if code != UNKNOWN and not (left := left & ~self.refuted_by(column, code)):
                break
        return left

    def examples(self, row: int, columns: Iterable[int]) -> list[dict[str, Any]]:
        """A concept's examples at some columns, as evidence."""
        cls, code_at = self.cls, self.cls.codes[row].item
        return [example_to_json((cls.instances[j], cls.labels[code_at(j)])) for j in sorted(columns)]

    def names(self, concepts: int) -> list[str]:
        """The names of a set's members."""
        return [self.cls.concepts[row] for row in rows_in(concepts)]

    def leaf(self, concepts: int) -> dict[str, Any]:
        """What a leaf of a key says about the concepts that reach it."""
        named, groups = {"concepts": self.names(concepts)}, self.cls.groups
        return named | {"groups": sorted({groups[row] for row in rows_in(concepts)})} if groups else named

    def groups(self) -> list[int]:
        """The groups of more than one concept, as sets."""
        members = self.cls.members.values() if self.cls.groups else ()
        return [self._members(self.packed.groups.item(rows[0])) for rows in members if len(rows) > 1]

    def _pack_usable(self, positive: bool) -> Bits:
        return pack(self.usable(slice(None), positive))

    def _octets(self, concepts: int) -> bytes:
        return concepts.to_bytes(8 * words_for(len(self.cls)), "little")

    def _find_octets(self, column: int, code: int) -> bytes:
        return self._octets(0 if code == UNKNOWN else self.refuted_by(column, code))

    def _find_refuted(self, column: int, code: int) -> int:
        codes = self.cls.codes[:, column]
        if not self.cls.is_plain and (cells := self.packed.cells) is not None:
            return as_set(~cells.meet_in(column, np.flatnonzero(codes == code)[:1], np.arange(len(codes)))[0])
        return as_set((codes != code) & (codes != UNKNOWN))

    def _find_answers(self, column: int) -> list[tuple[State, int]]:
        """Each state that occurs in a column, in order, with the concepts that could have it."""
        codes, sets = self.cls.codes[:, column], dict[State, int]()
        unknown = as_set(codes == UNKNOWN)
        for code in np.unique(codes[codes != UNKNOWN]).tolist():
            for state in states_of(self.cls.labels[code]):
                sets[state] = sets.get(state, unknown) | as_set(codes == code)
        return sorted(sets.items(), key=lambda answer: place_of(answer[0]))

    def _find_members(self, group: int) -> int:
        return as_set(self.packed.groups == group)

    def _find_rivals(self, row: int) -> int:
        own = 1 << row if self.cls.groups is None else self._members(self.packed.groups.item(row))
        if not self.skip_inseparable:
            return self.everyone ^ own
        return self.refuted(row, np.flatnonzero(self.usable(row, positive=False)).tolist()) & ~own
