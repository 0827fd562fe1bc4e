"""Every state as an interval of small integers, so that NumPy compares numbers of any size exactly.

The ends of all numbers and ranges are ranked, and each text is a point beyond them. A state's *reach* is
the rank of the last end within the tolerance above it. Two states meet just if each starts within the
other's reach. An unknown cell starts before everything, and reaches everything.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from witness.model.numbers import common_denominator
from witness.model.table.labels import UNKNOWN, Codes, row_blocks
from witness.model.table.states import Label, ratios_of, states_of

Ranks = NDArray[np.signedinteger]


class Intervals(NamedTuple):
    """The intervals of some columns, as state × row × column. A cell with few states repeats one."""

    columns: NDArray[np.intp]
    low: Ranks
    reach: Ranks
    spanned: int
    """The ranks below this are measurements, for which a group's cell is the span of its members'."""

    def take(self, rows: slice | NDArray[np.integer]) -> "Intervals":
        """The intervals of some of the rows."""
        return self._replace(low=self.low[:, rows], reach=self.reach[:, rows])

    def meets(self, other: "Intervals") -> NDArray[np.bool_]:
        """Row × column: whether the cells share a state. Either side may have just one row."""
        met: NDArray[np.bool_] | None = None
        for low, reach in zip(self.low, self.reach, strict=True):
            for other_low, other_reach in zip(other.low, other.reach, strict=True):
                near = (low <= other_reach) & (other_low <= reach)
                met = near if met is None else met | near
        assert met is not None
        return met

    def united(self) -> "Intervals":
        """A single row that has each distinct state of all these rows."""
        low, reach = (ranks.reshape(-1, len(self.columns)) for ranks in (self.low, self.reach))
        is_number = low < self.spanned
        furthest = np.where(is_number, reach, UNKNOWN).max(axis=0)
        low, reach = np.where(is_number, low.min(axis=0), low), np.where(is_number, furthest, reach)
        order = np.argsort(low, axis=0)  # states that start alike are now the same
        is_repeat = np.diff(np.take_along_axis(low, order, 0), axis=0, prepend=UNKNOWN - 1) == 0
        firsts = np.argsort(is_repeat, axis=0, kind="stable")[: (~is_repeat).sum(axis=0).max()]
        kept = np.take_along_axis(order, firsts, 0)
        low, reach = (np.take_along_axis(ranks, kept, 0)[:, None] for ranks in (low, reach))
        return self._replace(low=low, reach=reach)


def intervals_of(
    codes: Codes, labels: Sequence[Label], tolerances: dict[int, Fraction | None]
) -> Iterator[Intervals]:
    """Yield the intervals of the columns in `tolerances`, in lots that need equally many layers."""
    line = _Line(labels, {tolerance for tolerance in tolerances.values() if tolerance})
    widest = np.ones(codes.shape[1], np.int64)
    for block in row_blocks(*codes.shape) if line.counts.max() > 1 else ():
        widest = np.maximum(widest, line.counts[codes[block]].max(axis=0))
    lots = defaultdict[tuple[int, bool], list[int]](list)
    for column, tolerance in tolerances.items():
        lots[widest.item(column), tolerance is not None].append(column)
    for (depth, is_measured), columns in lots.items():
        low, reach = np.empty((2, depth, len(codes), len(columns)), line.lows.dtype)
        sharing = defaultdict[Fraction | None, list[int]](list)
        for place, column in enumerate(columns):
            sharing[tolerances[column]].append(place)
        for tolerance, places in sharing.items():
            cells = codes[:, np.array(columns)[places]]
            for layer in range(depth):
                states = (line.starts + np.minimum(layer, line.counts - 1))[cells]
                low[layer][:, places], reach[layer][:, places] = (
                    line.lows[states],
                    line.reach(states, tolerance),
                )
        yield Intervals(np.array(columns), low, reach, line.numbers if is_measured else 0)


class _Line:
    """The states of all labels in one list. An unknown cell's comes last, so that its code, -1, finds it."""

    def __init__(self, labels: Sequence[Label], tolerances: set[Fraction]) -> None:
        self.counts = np.array([*(len(states_of(label)) for label in labels), 1])
        self.starts = np.cumsum(self.counts) - self.counts
        states = [state for label in labels for state in states_of(label)]
        is_number = np.array([*(not isinstance(state, str) for state in states), False])
        ends = [end for state in states if not isinstance(state, str) for end in ratios_of(state)]
        self._scale = common_denominator(
            [*ends, *(given.as_integer_ratio() for given in tolerances)], "numbers"
        )
        scaled = [top * (self._scale // bottom) for top, bottom in ends]
        rising = sorted(dict.fromkeys(scaled))
        fits = max(map(abs, rising), default=0) + max(tolerances, default=0) * self._scale < 2**62
        self.numbers, self._ends = len(rising), np.array(rising, np.int64 if fits else object)
        texts = dict.fromkeys(state for state in states if isinstance(state, str))
        rank_of = {end: rank for rank, end in enumerate([*rising, *texts])}
        ranks = np.empty((len(is_number), 2), np.min_scalar_type(-len(rank_of) - 2))
        ranks[is_number] = np.reshape([rank_of[end] for end in scaled], (-1, 2))
        ranks[~is_number] = [
            *((rank_of[s],) * 2 for s in states if isinstance(s, str)),
            (UNKNOWN, len(rank_of)),
        ]
        self.lows, self._highs = ranks.T

    def reach(self, states: NDArray[np.int64], tolerance: Fraction | None) -> Ranks:
        """For each state, the rank of the last end that lies within the tolerance above it."""
        if not tolerance:
            return np.take(self._highs, states)
        highs, is_used = self._highs[states], np.zeros(int(self._highs[-1]) + 1, np.bool_)
        is_used[highs] = True
        used, reach = np.flatnonzero(is_used[: self.numbers]), np.arange(len(is_used), dtype=highs.dtype)
        limits = self._ends[used] + int(tolerance * self._scale)
        reach[used] = np.searchsorted(self._ends, limits, side="right") - 1
        return np.asarray(reach[highs])
