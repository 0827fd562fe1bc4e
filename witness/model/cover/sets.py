"""A list of sets of columns, held in the form that it came in: rows of bits, or lists of members."""

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.errors import InputError
from witness.model.cover.bits import (
    Bits,
    Integers,
    from_sparse,
    set_of,
    sizes_of,
    to_sparse,
    unpack,
    words_for,
)
from witness.model.limits import MAX_COVER_CELLS

_MEMBERS_PER_STEP = 1 << 14


class Sets:
    """A list of sets, which every operation keeps in its form. The other form is made once, on request.

    >>> sets = Sets.of_lists([[0, 2], [1], [1, 2]], 3)
    >>> sets.hits([2]).tolist(), list(sets[1:].without(set_of([2], 3)).lists())
    ([1, 0, 1], [[1], [1]])
    """

    def __init__(self, columns: int, form: Bits | tuple[Integers, Integers]) -> None:
        """Hold the sets in `form`: a row of bits for each, or `starts` and each set's rising `members`."""
        self.columns, self._form = columns, form

    @staticmethod
    def of_lists(lists: Iterable[Iterable[int]], columns: int) -> "Sets":
        """Sparse sets, from their members in any order."""
        rows = [sorted(set(members)) for members in lists]
        starts = np.fromiter(accumulate(map(len, rows), initial=0), np.int64)
        return Sets(columns, (starts, np.fromiter(chain.from_iterable(rows), np.int64)))

    @property
    def is_sparse(self) -> bool:
        """Whether the sets are held as lists of members."""
        return isinstance(self._form, tuple)

    @cached_property
    def bits(self) -> Bits:
        """A row of bits for each set. That takes sets × columns bits, however small the sets are."""
        if self.is_sparse and len(self) * self.columns > MAX_COVER_CELLS:
            raise InputError(
                f"There are {len(self):,} sets × {self.columns:,} elements. For certificates and lists of "
                f"solutions, that product may be {MAX_COVER_CELLS:,}: ask for just a solution, or use a part."
            )
        return from_sparse(*self._form, self.columns) if isinstance(self._form, tuple) else self._form

    @cached_property
    def sparse(self) -> tuple[Integers, Integers]:
        """`starts` and `members`, such that set i is `members[starts[i]:starts[i + 1]]`."""
        return self._form if isinstance(self._form, tuple) else to_sparse(self._form)

    @cached_property
    def sizes(self) -> Integers:
        """The number of members of each set."""
        return np.diff(self.sparse[0]) if self.is_sparse else sizes_of(self.bits)

    def __len__(self) -> int:
        return len(self.sparse[0]) - 1 if self.is_sparse else len(self.bits)

    def __getitem__(self, rows: slice | NDArray[Any]) -> "Sets":
        if not self.is_sparse:
            return Sets(self.columns, self.bits[rows])
        starts, members = self.sparse
        sizes = self.sizes[rows]
        new_starts = _running_total(sizes)
        places = np.repeat(starts[:-1][rows] - new_starts[:-1], sizes) + np.arange(new_starts[-1])
        return Sets(self.columns, (new_starts, members[places]))

    def __add__(self, more: "Sets") -> "Sets":
        if not self.is_sparse:
            return Sets(self.columns, np.concatenate((self.bits, more.bits)))
        starts = _running_total(np.concatenate((self.sizes, more.sizes)))
        return Sets(self.columns, (starts, np.concatenate((self.sparse[1], more.sparse[1]))))

    def hits(self, chosen: Collection[int]) -> Integers:
        """How many of these columns each set holds."""
        columns = set_of(chosen, self.columns)
        if not self.is_sparse:
            return sizes_of(self.bits & columns)
        starts, members = self.sparse
        return np.diff(_running_total(unpack(columns, self.columns)[members])[starts])

    def without(self, columns: Bits) -> "Sets":
        """The same sets with some columns taken out."""
        if not self.is_sparse:
            return Sets(self.columns, self.bits & ~columns)
        starts, members = self.sparse
        kept = ~unpack(columns, self.columns)[members]
        return Sets(self.columns, (_running_total(kept)[starts], members[kept]))

    def lists(self, first: int = 0) -> Iterator[list[int]]:
        """Yield each set as a list of its columns, which are numbered from `first`."""
        width = int(self.sizes.max(initial=1)) if self.is_sparse else 4 * words_for(self.columns)
        step = max(1, _MEMBERS_PER_STEP // width)
        for start in range(0, len(self), step):
            starts, members = self[start : start + step].sparse
            flat, cuts = (members + first).tolist(), starts.tolist()
            yield from (flat[cuts[row] : cuts[row + 1]] for row in range(len(cuts) - 1))


def _running_total(counts: NDArray[Any]) -> Integers:
    totals = np.zeros(len(counts) + 1, np.int64)
    np.cumsum(counts, out=totals[1:])
    return totals
