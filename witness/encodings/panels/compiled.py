"""A panel's table in the form that the compiled searches take, which `native/panels/table.hpp` describes."""

from collections import defaultdict
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness import native
from witness.encodings.intervals import intervals_of
from witness.encodings.panels.pairs import Pairs
from witness.model.cover.bits import Integers
from witness.model.stop import Stop
from witness.model.table.concept_class import ConceptClass
from witness.model.table.labels import UNKNOWN, Codes, row_blocks
from witness.model.table.states import State, states_of
from witness.model.table.tolerances import is_measured
from witness.native.paths import choose_path

_MOST_CELLS = 1 << 28  # at up to three bytes for each, while the table is built
_MOST_INTERVALS = 1 << 26  # at eight bytes for each


class CompiledTable(NamedTuple):
    """A panel's table for the core. Its patterns and usable columns are in a new order."""

    table: native.panels.Table
    columns: Integers
    """The column of the class behind each column of this table."""
    row_of: NDArray[np.int32]
    """The row of this table that holds each pattern."""


def compile_table(pairs: Pairs, costs: Integers, stop: Stop) -> CompiledTable | None:
    """Lay out the table, or return `None` if it is too large or the stop falls due.

    Among columns of one cost, those that separate the most pairs come first, and so are tried first.
    """
    cls, usable = pairs.cls, np.array(pairs.usable, np.int64)
    if not 0 < len(pairs.rows) * len(usable) <= _MOST_CELLS or pairs.demand > native.panels.MOST_DEMAND:
        return None
    patterns = np.argsort(pairs.groups, kind="stable")
    measured = is_measured(None if cls.is_plain else cls.tolerances, pairs.columns).view(np.uint8)
    starts, states = numbered_states(cls)
    blocks = []
    for block in row_blocks(len(usable), len(patterns)):
        if stop.due():
            return None
        codes = pairs.codes.take(usable[block], axis=1)[patterns].T.astype(np.int32, order="C")
        blocks.append(native.panels.to_bytes(codes, measured[usable[block]], starts, states))
    cells, is_wide, alike = map(np.concatenate, zip(*blocks, strict=True))
    del blocks
    order = np.lexsort((alike, costs[usable]))
    cells, columns, wide = cells[order], usable[order], np.flatnonzero(is_wide[order])
    intervals = _intervals(cls, pairs.codes[:, columns[wide]][patterns], columns[wide], starts)
    if intervals is None or stop.due():
        return None
    forced = np.flatnonzero(np.isin(columns, pairs.rules.forced)).tolist()
    choose_path()
    table = native.panels.Table(
        cells,
        intervals[0],
        intervals[1],
        wide.tolist(),
        pairs.groups[patterns],
        costs[columns],
        forced,
        pairs.least,
        pairs.demand,
    )
    return CompiledTable(table, columns, np.argsort(patterns).astype(np.int32))


def numbered_states(cls: ConceptClass) -> tuple[Integers, Integers]:
    """The states of all labels as numbers, in one list, and where each label's states start in it."""
    if cls.is_plain:
        return np.arange(len(cls.labels) + 1), np.arange(len(cls.labels))
    numbers = defaultdict[State, int](count().__next__)
    lists = [sorted(map(numbers.__getitem__, states_of(label))) for label in cls.labels]
    return np.cumsum([0, *map(len, lists)]), np.fromiter(chain.from_iterable(lists), np.int64)


def _intervals(
    cls: ConceptClass, codes: Codes, columns: Integers, starts: Integers
) -> NDArray[np.int32] | None:
    """The low and the high ends of some columns' cells, each as row × layer × column; `None` if too many."""
    layers = int(np.append(np.diff(starts), 1)[codes].max(initial=1))
    if codes.size * layers > _MOST_INTERVALS:
        return None
    ends = np.empty((2, len(codes), layers, len(columns)), np.int32)
    if cls.is_plain or not len(columns):
        ends[:] = codes[:, None]
        ends[1][ends[1] == UNKNOWN] = len(cls.labels)
        return ends
    tolerances = [cls.tolerances[column] if cls.tolerances else None for column in columns.tolist()]
    for lot in intervals_of(codes, cls.labels, dict(enumerate(tolerances))):
        repeated = np.arange(layers).clip(max=len(lot.low) - 1)
        ends[..., lot.columns] = np.stack([lot.low, lot.reach])[:, repeated].swapaxes(1, 2)
    return ends
