"""A whole class as the sweep takes it, and the rows that have twins. The sweep solves all targets at once."""

from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from witness import native
from witness.encodings.panels.sieve import number_rows
from witness.encodings.table import PackedTable
from witness.encodings.targets import Encoder
from witness.model.cover import BitTable, RankedTable
from witness.model.cover.bits import Integers, pack, unpack
from witness.model.results.twins import MOST_COPIED, Names
from witness.model.stop import Stop
from witness.model.table.labels import Codes

_ROWS_SAMPLED = 4096  # enough to rank the columns by how finely they split the rows


def can_be_swept(encoder: Encoder) -> bool:
    """Whether the sweep applies: each rival need only be refuted once, by any examples at one cost."""
    cls, question, rules = encoder.cls, encoder.question, encoder.rules
    if cls.tail or not cls.is_plain or len(cls.labels) >= np.iinfo(np.uint16).max or rules.costs is not None:
        return False
    return not (
        question.rho
        or question.per_group
        or question.positive_only
        or rules.forced
        or question.redundancy > 1
    )


def is_two_valued(encoder: Encoder) -> bool:
    """Whether every row is a rival of every other, and each usable column has at most two known labels."""
    cls = encoder.cls
    if cls.groups is not None or cls.has_unknown_cells:
        return False
    if encoder.measure.rival_counts[0] < len(cls):
        return False
    if len(cls.labels) <= 2:
        return True
    cells = cls.codes[:, _usable_columns(encoder)]
    return bool(((cells == cells.min(axis=0)) | (cells == cells.max(axis=0))).all())


def as_bits(encoder: Encoder) -> tuple[BitTable, Integers, NDArray[np.bool_]]:
    """A two-valued class as the dense sweep takes it, the class's number for each of its columns, and for
    each row whether it has a twin. Of columns that split the rows alike, only the first is kept.
    """
    usable = _usable_columns(encoder)
    flags = encoder.cls.codes[:, usable] != encoder.cls.codes[0, usable]
    by_column = pack(flags.T)
    kept = number_rows(by_column)[0]
    kept = kept[by_column[kept].any(axis=1)]
    by_row = pack(flags[:, kept])
    patterns = number_rows(by_row)[1]
    return BitTable(by_row, by_column[kept]), usable[kept], np.bincount(patterns)[patterns] > 1


def _usable_columns(encoder: Encoder) -> Integers:
    return np.flatnonzero(~unpack(encoder.rules.barred, len(encoder.cls.instances)))


class Ranked:
    """A class as the sweep takes it. The columns that split the rows most finely come first."""

    def __init__(self, encoder: Encoder) -> None:
        cls, ranking, usable = encoder.cls, encoder.cls.ranking, _usable_columns(encoder)
        sample = cls.codes[:: 1 + len(cls) // _ROWS_SAMPLED].astype(np.int64) + 1
        collisions = [np.square(np.bincount(sample[:, column])).sum() for column in usable.tolist()]
        self.columns: Integers = usable[np.argsort(collisions, kind="stable")]
        """The column of the class behind each column of `table`."""
        cells = cls.codes[:, self.columns][ranking.order]
        self._encoder, self._order = encoder, ranking.order
        self._patterns, self._groups = number_rows(cells)[1], PackedTable.of(cls).groups
        counts = encoder.measure.rival_counts
        # Where twins are just the equal rows, skipping them makes them kin, which the sweep handles faster.
        skips, are_equal = encoder.question.skip_inseparable, not cls.has_unknown_cells
        as_kin = skips and are_equal and cls.groups is None
        kin = _as_kin(self._patterns if as_kin else self._groups)
        self.table = RankedTable(*_renumbered(cells), kin, counts.astype(np.int32), skips and not as_kin)

    def twins(self, ranks: Integers, stop: Stop) -> tuple[dict[int, Names], NDArray[np.bool_]]:
        """The twins of those ranks that have any, and for each rank whether it has other rivals."""
        cls, table = self._encoder.cls, self.table
        may_have = cls.has_unknown_cells | (np.bincount(self._patterns)[self._patterns[ranks]] > 1)
        suspects = ranks[may_have]
        # Ranks of one kind have the same twins, apart from each other, so the first of them stands for all.
        traits: list[NDArray[np.integer]] = [
            self._patterns,
            table.rival_counts,
            *([] if cls.groups is None else [self._groups]),
        ]
        firsts, kinds = number_rows(np.stack([trait[suspects] for trait in traits], axis=1))
        is_first = np.zeros(len(cls), np.bool_)
        is_first[suspects[firsts]] = True
        given = table.codes, table.labels, _as_kin(self._groups), table.rival_counts
        found, counts, listed = native.sweep.find_twins(*given, is_first, MOST_COPIED, stop.check)
        lists = np.split(self._order[listed], np.cumsum(np.where(counts > MOST_COPIED, 0, counts))[:-1])
        names_of = {}
        for rank, count, rows in zip(found.tolist(), counts.tolist(), lists, strict=False):
            row, find = self._order.item(rank), partial(self._twin_rows, rank)
            names_of[rank] = (
                self._encoder.twin_names(row, rows)
                if len(rows)
                else self._encoder.many_twins(row, count, find)
            )
        count_at, leaders = np.zeros(len(cls), np.int64), suspects[firsts[kinds]]
        count_at[found] = counts
        count_at[suspects] = count_at[leaders]
        pairs = zip(suspects.tolist(), map(names_of.get, leaders.tolist()), strict=True)
        return {rank: names for rank, names in pairs if names}, self._rivals(ranks) > count_at[ranks]

    def _rivals(self, ranks: Integers) -> Integers:
        """How many rivals each rank has, twins included."""
        counts = self.table.rival_counts[ranks].astype(np.int64)
        if self._encoder.cls.groups is None:
            return counts - 1
        starts = self._groups * len(self._groups)
        by_group = np.sort(starts + np.arange(len(starts)))
        own_group = np.searchsorted(by_group, starts[ranks] + counts) - np.searchsorted(
            by_group, starts[ranks]
        )
        rivals: Integers = counts - own_group
        return rivals

    @cached_property
    def _by_column(self) -> NDArray[np.uint16]:
        return np.ascontiguousarray(self.table.codes.T)

    def _twin_rows(self, rank: int) -> Integers:
        """The class's rows for the twins of one rank."""
        own, count = self.table.codes[rank], self.table.rival_counts.item(rank)
        is_twin = self._groups[:count] != self._groups[rank]
        for column in np.flatnonzero(own).tolist():
            codes = self._by_column[column, :count]
            is_twin &= (codes == own[column]) | (codes == 0)
        return self._order[:count].compress(is_twin)


def _as_kin(numbers: Integers) -> NDArray[np.int32]:
    return numbers.astype(np.int32)[: len(numbers) * (np.bincount(numbers).max() > 1)]


def _renumbered(cells: Codes) -> tuple[NDArray[np.uint16], NDArray[np.int32]]:
    """The cells with each column's codes numbered from 1 without gaps, and each column's number of labels."""
    codes = np.array(cells, np.uint16, order="C") + np.uint16(1)  # -1 wraps round to 0
    labels = np.zeros(codes.shape[1], np.int32)
    for number, column in enumerate(codes.T):
        is_used = np.bincount(column) > 0
        is_used[0] = False
        column[:], labels[number] = is_used.cumsum()[column], is_used.sum()
    return codes, labels
