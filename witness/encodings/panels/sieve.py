"""Finding the pairs of rows that some columns may leave together, without listing all pairs.

Columns of plain, known cells split the rows into *runs* that agree on them, and only pairs within a run
matter. The other columns strike pairs off a matrix of bits, a block of rows at a time.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import count, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from witness.model.cover.bits import Bits, Integers, pack, sizes_of, to_sparse
from witness.model.table.labels import UNKNOWN, Codes

_PAIRS_PER_BLOCK = 1 << 22  # a matrix of so many bits takes half a megabyte, and so can stay in the cache
_ROWS_PER_BLOCK = 256  # where runs are short, a taller block would mostly pair rows of different runs
_WORDS_PER_PAIR = 32  # a column strikes about this many words in the time that it takes to test one pair
# Each column costs some calls of NumPy, in whose time so many pairs could be tested. The number of pairs at
# which striking ends grows by that much with each column, so it ends early even if many pairs are twins.
_PAIRS_PER_CALL = 16
_MOST_COLUMNS = 512  # that strike; the pairs that so many leave are seldom struck by a further one
_MOST_DEMAND = 32  # striking keeps a matrix for each hit, so with more the pairs are tested one by one
_MOST_LABELS = 2048  # of a column that is tested for overlaps, which compares every two of them
_LEAST_HASHED = 2000  # rows; fewer are sorted quickly as they are

Meets = Callable[[int, Integers, Integers], NDArray[np.bool_]]
"""A function of a column and two lists of rows: a matrix that says which of their cells share a state."""
Alike = Iterator[tuple[Bits, int]]
"""For each column, the rows that it leaves together with each row of a block, and its number of labels."""


def number_rows(matrix: NDArray[Any]) -> tuple[Integers, Integers]:
    """Number the distinct rows as they first appear. Returns each one's first row, and each row's number.

    >>> [part.tolist() for part in number_rows(np.array([[5, 1], [2, 2], [5, 1]]))]
    [[0, 1], [0, 1, 0]]
    """
    if not matrix.size:
        return np.arange(min(1, len(matrix))), np.zeros(len(matrix), np.int64)
    octets = np.ascontiguousarray(matrix).view(np.uint8)
    leaders, alike = np.arange(len(matrix)), _with_shared_hash(octets)
    rows = octets[alike].view(f"V{octets.shape[1]}").ravel()
    _, first, number = np.unique(rows, return_index=True, return_inverse=True)
    leaders[alike] = alike[first[number]]
    is_first = leaders == np.arange(len(matrix))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[leaders]


def _with_shared_hash(octets: NDArray[np.uint8]) -> Integers:
    """The rows that may equal another. Numbers sort many times faster than rows do."""
    if len(octets) < _LEAST_HASHED:
        return np.arange(len(octets))
    lacking = -octets.shape[1] % 4
    halves = (np.pad(octets, ((0, 0), (0, lacking))) if lacking else octets).view(np.uint32)
    factors = np.random.default_rng(0).integers(1 << 64, size=halves.shape[1], dtype=np.uint64)
    hashes = np.einsum("ij,j->i", halves, factors)
    order = np.argsort(hashes)
    repeats = np.diff(hashes[order]) == 0
    is_shared = np.zeros(len(order), np.bool_)
    is_shared[order[1:][repeats]] = is_shared[order[:-1][repeats]] = True
    return np.flatnonzero(is_shared)


def sift(
    codes: Codes,
    groups: Integers | None,
    columns: Sequence[int],
    demand: int,
    usable: Sequence[int] | None = None,
    least: int = 1,
    meets: Meets | None = None,
) -> Iterator[tuple[Integers, Integers]]:
    """Yield pairs of rows from different groups, each once, as two arrays at a time.

    Among them are all the pairs that differ in fewer than `demand` of the columns. If `usable` columns
    are given, pairs that differ in fewer than `least` of those may be left out. Cells differ if their
    codes are known and do, unless `meets` says how to compare them.
    """
    cells = codes[:, list(columns)]
    splits = (cells != UNKNOWN).all(axis=0) & (demand == 1)
    if meets is not None:
        known, splits = np.flatnonzero(splits)[:_MOST_COLUMNS].tolist(), np.zeros_like(splits)
        splits[known] = [_is_plain(cells[:, place], columns[place], meets) for place in known]
    rows, runs, ends = _runs(cells[:, splits])
    others = np.flatnonzero(~splits)[:_MOST_COLUMNS]
    striking, names = cells[:, others][rows].T.copy(), [columns[place] for place in others.tolist()]
    for window, height in _blocks(ends):
        pairs = _equal(runs[window], height)
        if groups is not None:
            pairs &= ~_equal(groups[rows[window]], height)
        if demand <= _MOST_DEMAND:
            alike = _alike(striking[:, window], names, rows[window], height, meets)
            pairs = _strike(
                pairs, alike, demand, count(pairs.size // _WORDS_PER_PAIR + height, _PAIRS_PER_CALL)
            )
            if usable and _WORDS_PER_PAIR * _count(pairs) > pairs.size * len(usable) * least:
                alike = _alike(codes[rows[window]][:, usable].T.copy(), usable, rows[window], height, meets)
                pairs &= ~_strike(pairs, alike, least, repeat(0))
        starts, second = to_sparse(pairs)
        first = np.repeat(np.arange(height), np.diff(starts))
        once = first < second
        yield rows[window][first[once]], rows[window][second[once]]


def _is_plain(cells: Codes, column: int, meets: Meets) -> bool:
    """Whether no two different cells of a column share a state. It is false if there are too many to test."""
    firsts = np.unique(cells, return_index=True)[1]
    return len(firsts) <= _MOST_LABELS and np.count_nonzero(meets(column, firsts, firsts)) == len(firsts)


def _runs(cells: Codes) -> tuple[Integers, Integers, Integers]:
    """The rows that equal another, longest run first; and for each, its run's number and where that ends."""
    run_of = number_rows(cells)[1]
    lengths = np.bincount(run_of)[run_of]
    rows = np.lexsort((run_of, -lengths))[: np.count_nonzero(lengths > 1)]
    runs = np.cumsum(np.diff(run_of[rows], prepend=-1) != 0)
    return rows, runs, np.searchsorted(runs, runs, side="right")


def _blocks(ends: Integers) -> Iterator[tuple[slice, int]]:
    """Cut the rows into blocks. Yields a slice that holds a block and all its runs, and the block's size."""
    start = 0
    while start < len(ends):
        height = min(
            max(1, _PAIRS_PER_BLOCK // (ends.item(start) - start)), _ROWS_PER_BLOCK, len(ends) - start
        )
        yield slice(start, ends[start + height - 1]), height
        start += height


def _equal(values: NDArray[Any], height: int) -> Bits:
    """For each of the first `height` values, the set of places that hold the same value."""
    distinct, number = np.unique(values[:height], return_inverse=True)
    return pack(values == distinct[:, None])[number]


def _alike(cells: Codes, columns: Sequence[int], rows: Integers, height: int, meets: Meets | None) -> Alike:
    for column, codes in zip(columns, cells, strict=True):
        if meets is None:
            distinct, number = np.unique(codes[:height], return_inverse=True)
            alike = pack(codes == distinct[:, None]) | pack(codes == UNKNOWN)
            alike[distinct == UNKNOWN] = ~np.uint64(0)
        else:
            _, firsts, number = np.unique(codes[:height], return_index=True, return_inverse=True)
            alike = pack(meets(column, rows[firsts], rows))
        yield alike[number], len(alike)


def _strike(pairs: Bits, columns: Alike, demand: int, limits: Iterator[int]) -> Bits:
    """The pairs that fewer than `demand` columns separate.

    Each column has one of the `limits`. If no more pairs than that are left, they are returned as they are.
    """
    at_most = [pairs.copy() for _ in range(demand)]  # entry i: separated at most i times
    labels_since_count = 0
    for (alike, labels), few in zip(columns, limits, strict=False):
        for times in reversed(range(demand)):
            at_most[times] &= alike
            if times:
                at_most[times] |= at_most[times - 1]
        labels_since_count += labels
        if labels_since_count >= 16:  # counting costs more than striking with a column of few labels
            labels_since_count = 0
            if _count(at_most[-1]) <= few:
                break
    return at_most[-1]


def _count(pairs: Bits) -> int:
    return int(sizes_of(pairs).sum())
