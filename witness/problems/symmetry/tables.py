"""The symmetries of a question on a table: of its rows and columns, with any renaming of a column's labels.

The compiled search sees points and lists of points. Each label that a column holds is a point, and so is each
group. A row is the list of its labels and its group, and a column is the list of its own labels.

A tall table is first searched on its rarest kinds of row, which every symmetry maps to themselves. Those rows
may have further symmetries. If one that is found fails on the whole table, more rows are taken.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness import native
from witness.encodings.columns import ColumnRules
from witness.model.cover.bits import Integers, pack, sizes_of, unpack
from witness.model.question import Question
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, row_blocks
from witness.solvers import tuning
from witness.solvers.symmetry.groups import colours_of
from witness.verification.symmetry import Images, is_understood, keeps_class


class TableSymmetry(NamedTuple):
    """The image of each row and of each column."""

    rows: Images
    columns: Images


def work_of_looking_at(cls: ConceptClass, question: Question) -> int | None:
    """About the work of finding that a table has no symmetry; `None` if it cannot be looked at."""
    most_cells = max(len(cls), len(cls.labels)) * len(cls.instances)
    if not 0 < most_cells <= tuning.MOST_SYMMETRIC_CELLS or not is_understood(question):
        return None
    for_columns = tuning.LOOK_WORK_PER_COLUMN * len(cls.instances)
    return 2 * tuning.WORK_PER_LOOK + for_columns + tuning.WORK_PER_EDGE * most_cells


def table_symmetries(
    cls: ConceptClass, question: Question, most_work: int, pause: Callable[[int], None]
) -> list[TableSymmetry]:
    """The symmetries of a table that are found and then pass their check. `pause` hears of the work."""
    counts = np.zeros((len(cls.instances), len(cls.labels) + 1), np.int64)
    for _, places in _places(cls, pause):
        np.add.at(counts.ravel(), places.ravel(), 1)
    counts[:, 0] = 0
    times = np.bincount(counts.ravel())[1:]
    if 2 * np.count_nonzero(times == 1) >= times.sum():  # most labels have a count that no other has
        return []
    table, kept = _Points(cls, question, counts, pause), list[TableSymmetry]()
    for rows in table.samples():
        found = table.search(rows, most_work)
        kept = [each for each in found if each is not None and keeps_class(cls, question, *each)]
        pause(tuning.WORK_PER_EDGE * cls.codes.size * len(kept))
        if len(kept) == len(found):
            break
    return kept


def _places(cls: ConceptClass, pause: Callable[[int], None]) -> Iterator[tuple[slice, Integers]]:
    """Yield blocks of rows, with a number for each cell's column and label. Unknown counts as a label."""
    offsets = np.arange(len(cls.instances)) * (len(cls.labels) + 1) - UNKNOWN
    for block in _blocks(cls.codes):
        yield block, cls.codes[block] + offsets
        pause(tuning.WORK_PER_EDGE * cls.codes[block].size // 4)


class _Points:
    """A table as points. The last number stands for an unknown cell, or for no group, and is no point."""

    def __init__(
        self, cls: ConceptClass, question: Question, counts: Integers, pause: Callable[[int], None]
    ) -> None:
        self._pause, self._has_groups = pause, cls.groups is not None
        self._widths, labels = np.count_nonzero(counts, axis=1), int(np.count_nonzero(counts))
        self._none = labels + len(cls.members)
        point_at = np.full(counts.shape, self._none, np.int32)
        point_at[counts > 0] = np.arange(labels)
        self._points = np.full((len(cls), len(cls.instances) + 1), self._none, np.int32)
        for block, places in _places(cls, pause):
            self._points[block, :-1] = point_at.take(places)
        for number, rows in enumerate(cls.members.values()):
            self._points[rows, -1] = labels + number
        kept_labels = np.nonzero(counts)[1] * (question.positive_only or cls.as_sets)
        self._point_kinds = counts[counts > 0] * counts.shape[1] + kept_labels, np.zeros(len(cls.members))
        weighs = question.measure != "td" and cls.prior is not None
        self._row_kinds = cls.ranking.at_least_as_heavy[cls.ranking.rank_of].astype(np.int64) * weighs
        self._column_kinds = _column_kinds(cls, question)

    def samples(self) -> Iterator[Integers]:
        """Ever more rows, and at last all. Every symmetry maps each sample to itself."""
        count, wanted = len(self._points), tuning.FIRST_SAMPLED_ROWS
        if count > tuning.SAMPLE_GROWTH * wanted and not self._has_groups:
            _, kind_of, sizes = np.unique(self._signatures(), return_inverse=True, return_counts=True)
            if len(sizes) * tuning.LEAST_MEAN_TARGET_ORBIT > count:
                return
            rarest, taken = np.argsort(sizes, kind="stable"), 0
            totals = sizes[rarest].cumsum()
            while 2 * (wanted := max(wanted, tuning.SAMPLE_GROWTH * taken)) < count:
                if 2 * (taken := totals.item(last := np.searchsorted(totals, wanted))) < count:
                    yield np.flatnonzero(np.isin(kind_of, rarest[: last + 1]))
        yield np.arange(count)

    def search(self, rows: Integers, most_work: int) -> list[TableSymmetry | None]:
        """The symmetries of some rows, extended to the whole table; `None` for each that cannot be."""
        is_listed, labels = (points := self._points[rows]) < self._none, self._widths.sum()
        starts = np.concatenate(([0], is_listed.sum(axis=1), self._widths)).cumsum()
        members = np.concatenate((points[is_listed], np.arange(labels, dtype=np.int32)))
        colours = colours_of(*self._point_kinds, self._row_kinds[rows], self._column_kinds)
        found = native.symmetry.automorphisms(starts, members, colours, most_work, self._pause)[0]
        if not len(found):
            return []
        keys, first_column = _random_keys(self._none + 1), self._none + len(rows)
        order = np.argsort(hashes := self._hashes(keys), kind="stable")

        def extended(images: Images) -> TableSymmetry | None:
            """Match each row with the one whose hash its image has. Twins keep their order."""
            theirs, matched = self._hashes(keys[np.append(images[: self._none], -1)]), np.empty_like(order)
            matched[np.argsort(theirs, kind="stable")] = order
            symmetry = TableSymmetry(matched, images[first_column:] - first_column)
            return symmetry if np.array_equal(hashes[matched], theirs) else None

        return list(map(extended, found))

    def _hashes(self, keys: Integers) -> Integers:
        """For each row, the sum of its kind and of the keys of its points."""
        hashes = self._row_kinds.copy()
        for block in _blocks(self._points):
            hashes[block] += keys.take(self._points[block]).sum(axis=1)
            self._pause(tuning.WORK_PER_EDGE * self._points[block].size // 4)
        return hashes

    def _signatures(self) -> Integers:
        """A number for each row that every symmetry keeps.

        Where the labels are few, the rows that hold each two points are counted. The pairs with the rarest
        counts stand out, as the edges of a cube do, and a row is known by how many of them it holds.
        """
        rows, columns = self._points.shape
        signatures = self._hashes(_random_keys(self._none + 1)[np.append(colours_of(*self._point_kinds), -1)])
        if self._none > min(tuning.MOST_PAIRED_POINTS, tuning.MOST_PAIRED_LABELS * columns):
            return signatures
        holders = np.zeros((self._none, rows), np.bool_)
        column_of = np.repeat(np.arange(columns - 1), self._widths)
        for block in _blocks(self._points):
            holders[:, block] = self._points[block].T[column_of] == np.arange(self._none)[:, None]
        bits, meetings = pack(holders), np.zeros((self._none, self._none), np.int64)
        for point in range(self._none):
            meetings[point, :point] = sizes_of(bits[:point] & bits[point])
            self._pause(bits[:point].size)
        counts, times = np.unique(meetings[meetings > 0], return_counts=True)
        rarest = np.argsort(times, kind="stable")
        rarest = rarest[times[rarest].cumsum() <= tuning.RARE_PAIRS_PER_POINT * self._none]
        for count, key in zip(counts[rarest], _random_keys(len(rarest), seed=1), strict=True):
            held, chosen = np.zeros(rows, np.uint16), np.argwhere(meetings == count)
            for one, other in chosen:
                held += holders[one] & holders[other]
            signatures += key * held
            self._pause(rows * len(chosen) // 4)
        return signatures


def _blocks(cells: NDArray[np.integer]) -> Iterator[slice]:
    """Runs of rows whose temporary arrays stay in the cache."""
    return row_blocks(len(cells), 64 * cells.shape[1])


def _random_keys(count: int, seed: int = 0) -> Integers:
    return np.random.default_rng(seed).integers(1 << 62, size=count)


def _column_kinds(cls: ConceptClass, question: Question) -> list[int]:
    """A number for each column, which is equal for those that the question treats alike."""
    rules, count = ColumnRules.of(cls, question), len(cls.instances)
    costs = [1] * count if rules.costs is None else rules.costs.tolist()
    is_forced, is_barred = np.isin(np.arange(count), rules.forced), unpack(rules.barred, count)
    numbers: dict[object, int] = {}
    kinds = zip(costs, is_forced.tolist(), is_barred.tolist(), cls.tolerances or [None] * count, strict=True)
    return [numbers.setdefault(kind, len(numbers)) for kind in kinds]
