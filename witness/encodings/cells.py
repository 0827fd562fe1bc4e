"""Cells that are sets of states or ranges, laid out so that whole rows are compared at once.

Columns over a few states, as in an alignment, have a plane of bits for each state. Columns of
measurements, or over many states, are intervals. Either way an unknown cell meets every other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.encodings.intervals import Intervals, intervals_of
from witness.model.cover.bits import Bits, pack, words_for
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, Codes, row_blocks
from witness.model.table.states import Label, states_of
from witness.model.table.tolerances import is_measured

_MOST_PLANES = 64  # a cell's mask has a bit for each state, and must fit in one word

Rows = NDArray[np.integer]


class Cells(NamedTuple):
    """The cells of some rows of a table, in the two layouts."""

    planes: Bits
    """State × row × word: the columns in which a row's cell allows the state."""
    intervals: list[Intervals]

    def take(self, rows: slice | Rows) -> "Cells":
        """The cells of some of the rows."""
        return Cells(self.planes[:, rows], [lot.take(rows) for lot in self.intervals])

    def united(self) -> "Cells":
        """A single row that allows each state that any of these rows allows, as their group does."""
        planes = np.bitwise_or.reduce(self.planes, axis=1, keepdims=True)
        return Cells(planes, [lot.united() for lot in self.intervals])


class CellTable:
    """A class's cells, with its rows in the order of their ranks."""

    def __init__(self, cls: ConceptClass) -> None:
        codes, self._columns = cls.codes[cls.ranking.order], len(cls.instances)
        in_planes = ~is_measured(cls.tolerances, self._columns)
        if (shared := _masks_of(_codes_in(codes, len(cls.labels), in_planes), cls.labels)) is None:
            self._codes, masks, in_planes = _recoded(codes, cls.labels, in_planes)
        else:
            self._codes, masks = codes, [shared.get(code, 0) for code in range(len(cls.labels))]
        unknown = (1 << max(masks, default=0).bit_length()) - 1
        self._masks = np.array([*masks, unknown], np.min_scalar_type(unknown))
        in_planes &= unknown > 0
        tolerances = cls.tolerances or [None] * self._columns
        others = {column: tolerances[column] for column in np.flatnonzero(~in_planes).tolist()}
        intervals = list(intervals_of(codes, cls.labels, others)) if others else []
        self.cells = Cells(self._planes(in_planes), intervals)
        self._place = {j: (lot, place) for lot in intervals for place, j in enumerate(lot.columns.tolist())}
        self._everywhere = pack(np.ones(self._columns, np.bool_))
        widths = [2 * lot.low[:, 0].size for lot in intervals]
        self._row_size = self.cells.planes[:, 0].size + (sum(widths) + self._columns if widths else 0)

    def apart_from(self, row: Cells, others: slice | Rows) -> Bits:
        """For each other rank, the columns where its cell shares nothing with that of one row."""
        theirs = self.cells.take(others)
        sets = np.empty(theirs.planes.shape[1:], np.uint64)
        for block in row_blocks(len(sets), self._row_size):
            sets[block] = self._apart(row, theirs.take(block))
        return sets

    def apart(self, first: Rows, second: Rows) -> Bits:
        """For each pair of ranks, the columns where their cells share nothing."""
        sets = np.empty((len(second), words_for(self._columns)), np.uint64)
        for block in row_blocks(len(sets), self._row_size):
            sets[block] = self._apart(self.cells.take(first[block]), self.cells.take(second[block]))
        return sets

    def meet_in(self, column: int, some: Rows, others: Rows) -> NDArray[np.bool_]:
        """A matrix that says whether each of `some` and each of `others` share a state in a column."""
        if column not in self._place:
            mine, theirs = (self._masks[self._codes[rows, column]] for rows in (some, others))
            return np.asarray(mine[:, None] & theirs != 0)
        lot, place = self._place[column]
        upright = lot._replace(low=lot.low[:, some, place, None], reach=lot.reach[:, some, place, None])
        return upright.meets(lot._replace(low=lot.low[:, others, place], reach=lot.reach[:, others, place]))

    def _apart(self, one: Cells, other: Cells) -> Bits:
        met = np.zeros(other.planes.shape[1:], np.uint64)
        for mine, theirs in zip(one.planes, other.planes, strict=True):
            met |= mine & theirs
        if one.intervals:
            flags = np.zeros((len(met), self._columns), np.bool_)
            for lot, other_lot in zip(one.intervals, other.intervals, strict=True):
                flags[:, slice(None) if len(lot.columns) == self._columns else lot.columns] = lot.meets(
                    other_lot
                )
            met |= pack(flags)
        return self._everywhere & ~met

    def _planes(self, columns: NDArray[np.bool_]) -> Bits:
        depth, wanted = int(self._masks[-1]).bit_length(), pack(columns)
        planes = np.empty((depth, len(self._codes), len(wanted)), np.uint64)
        for block in row_blocks(*self._codes.shape) if depth else ():
            masks = self._masks[self._codes[block]]
            for state in range(depth):
                planes[state, block] = pack(masks & (1 << state) != 0) & wanted
        return planes


def _codes_in(codes: Codes, labels: int, columns: NDArray[np.bool_]) -> list[int]:
    """The codes of the known cells of some columns, each once."""
    is_used = np.zeros(labels + 1, np.bool_)
    for block in row_blocks(*codes.shape):
        is_used[codes[block] if columns.all() else codes[block][:, columns]] = True
    used: list[int] = np.flatnonzero(is_used[:-1]).tolist()
    return used


def _masks_of(codes: list[int], labels: tuple[Label, ...]) -> dict[int, int] | None:
    """A mask for each of some codes, with a bit for each of its states; `None` if there are too many."""
    masks, bit_of = dict.fromkeys(codes, 0), dict[object, int]()
    for code in codes:
        for state in states_of(labels[code]):
            masks[code] |= bit_of.setdefault(state, 1 << len(bit_of))
            if len(bit_of) > _MOST_PLANES:
                return None
    return masks


def _recoded(
    codes: Codes, labels: tuple[Label, ...], columns: NDArray[np.bool_]
) -> tuple[Codes, list[int], NDArray[np.bool_]]:
    """Number each column's states afresh, as suits characters whose states have names of their own.

    Returns new codes, the mask of each, and those of the columns that have few enough states.
    """
    recoded, fit, code_of = np.full(codes.shape, UNKNOWN, np.int32), columns.copy(), dict[int, int]()
    translation = np.full(len(labels) + 1, UNKNOWN, np.int32)
    for column in np.flatnonzero(columns).tolist():
        used = np.unique(cells := codes[:, column])
        if (masks := _masks_of(used[used != UNKNOWN].tolist(), labels)) is None:
            fit[column] = False
            continue
        translation[list(masks)] = [code_of.setdefault(mask, len(code_of)) for mask in masks.values()]
        recoded[:, column] = translation[cells]
    return recoded, list(code_of), fit
