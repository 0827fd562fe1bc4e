"""Sets of columns as rows of 64-bit words. Column j is bit j % 64 of word j // 64."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bits = NDArray[np.uint64]
Integers = NDArray[np.int64]

_SHORT_ROW = 64


def words_for(columns: int) -> int:
    """The number of words in a set over so many columns; never 0."""
    return max(1, -(-columns // 64))


def pack(flags: NDArray[Any]) -> Bits:
    """Pack the last axis of an array, with a bit for each entry that is not 0."""
    if flags.shape[-1] < _SHORT_ROW < flags.size // _SHORT_ROW:  # NumPy is slow to start on each row
        whole = np.zeros((*flags.shape[:-1], flags.shape[-1] + -flags.shape[-1] % 8), np.bool_)
        whole[..., : flags.shape[-1]] = flags
        octets = np.packbits(whole, bitorder="little").reshape(*flags.shape[:-1], -1)
    else:
        octets = np.packbits(flags, axis=-1, bitorder="little")
    padded = np.zeros((*flags.shape[:-1], 8 * words_for(flags.shape[-1])), np.uint8)
    padded[..., : octets.shape[-1]] = octets
    return padded.view(np.uint64)


def unpack(sets: Bits, columns: int) -> NDArray[np.bool_]:
    """The inverse of `pack`."""
    octets = np.ascontiguousarray(sets).view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=columns, bitorder="little").view(np.bool_)


def set_of(members: Iterable[int], columns: int) -> Bits:
    """One set, from its members."""
    flags = np.zeros(columns, np.bool_)
    flags[list(members)] = True
    return pack(flags)


def members_of(one_set: Bits) -> list[int]:
    """The members of one set, in order.

    >>> members_of(set_of([70, 3], 100))
    [3, 70]
    """
    members: list[int] = np.flatnonzero(unpack(one_set, 64 * len(one_set))).tolist()
    return members


def sizes_of(sets: Bits) -> Integers:
    """The number of members of each set."""
    sizes: Integers = np.bitwise_count(sets).sum(axis=-1, dtype=np.int64)
    return sizes


def to_sparse(sets: Bits) -> tuple[Integers, Integers]:
    """`starts` and `members`, such that set i is `members[starts[i]:starts[i + 1]]`."""
    filled = np.flatnonzero(sets != 0)  # NumPy finds the true cells of one axis far faster than of two
    places = np.flatnonzero(unpack(sets.ravel()[filled][:, None], 64))
    first_columns = 64 * (filled % sets.shape[1])
    return np.concatenate(([0], np.cumsum(sizes_of(sets)))), first_columns[places >> 6] + (places & 63)


def from_sparse(starts: Integers, members: Integers, columns: int) -> Bits:
    """The inverse of `to_sparse`."""
    sets = np.zeros((len(starts) - 1, words_for(columns)), np.uint64)
    rows = np.repeat(np.arange(len(sets)), np.diff(starts))
    np.bitwise_or.at(sets, (rows, members >> 6), np.uint64(1) << (members & 63).astype(np.uint64))
    return sets


def to_lists(sets: Bits, first: int = 0) -> list[list[int]]:
    """Each set as a list, with the columns numbered from `first`."""
    starts, members = to_sparse(sets)
    flat, cuts = (members + first).tolist(), starts.tolist()
    return [flat[cuts[row] : cuts[row + 1]] for row in range(len(sets))]
