"""The referee for regular languages of a few states: try the examples on every automaton.

A *structure* is a table of moves with all its states reachable, numbered as a breadth-first search meets
them. Each language of at most k states is a structure of k states with some labels, and a language that needs
all k is just one. A set of structures is an integer with a bit for each.
"""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache, reduce
from operator import and_, or_

import numpy as np
from numpy.typing import NDArray

MOST_STRUCTURES = 300_000

Letters = tuple[int, ...]


@cache
def can_list(states: int, letters: int) -> bool:
    """Whether the structures of this size are few enough to list.

    >>> can_list(5, 2), can_list(6, 2), can_list(3, 3)
    (True, False, True)
    """
    ways = {1: 1}  # by the number of states that the moves so far have met
    for move in range(states * letters):
        alive = {met: count for met, count in ways.items() if move < met * letters}
        ways = {met: met * alive.get(met, 0) + alive.get(met - 1, 0) for met in range(1, states + 1)}
    return ways[states] <= MOST_STRUCTURES


def all_structures(states: int, letters: int) -> NDArray[np.int8]:
    """The moves of all structures, as structure × state × letter, in lexicographic order."""
    tables = np.zeros((1, 0), np.int8)
    for move in range(states * letters):
        met = tables.max(axis=1, initial=0)[:, None] + 1
        rows, successors = np.nonzero((np.arange(states) <= met) & (met > move // letters))
        tables = np.column_stack([tables[rows], successors.astype(np.int8)])
    return tables.reshape(-1, states, letters)


def count_fitting(sample: Mapping[Letters, bool], states: int, letters: int) -> int:
    """How many labelled structures fit the examples; 2 stands for any more than one."""
    rejecting, accepting = [0] * states, [0] * states
    for string, label in sample.items():
        side = accepting if label else rejecting
        side[:] = map(or_, side, _ends(string, states, letters))
    fitting = _moves(states, letters)[0] & ~reduce(or_, map(and_, rejecting, accepting))
    labelled = reduce(and_, map(or_, rejecting, accepting))
    return 2 if fitting & ~labelled else min(fitting.bit_count(), 2)


@lru_cache(512)
def _ends(string: Letters, states: int, letters: int) -> Sequence[int]:
    """For each state, the structures in which the string ends there."""
    everything, moves = _moves(states, letters)
    ends = [everything] + [0] * (states - 1)
    for letter in string:
        ends = [reduce(or_, map(and_, ends, leading_here)) for leading_here in moves[letter]]
    return ends


@cache
def _moves(states: int, letters: int) -> tuple[int, list[list[list[int]]]]:
    """The set of all structures, and by letter, successor and state, the set of those with that move."""
    tables = all_structures(states, letters)
    moves = [
        [
            [_as_set(tables[:, state, letter] == successor) for state in range(states)]
            for successor in range(states)
        ]
        for letter in range(letters)
    ]
    return (1 << len(tables)) - 1, moves


def _as_set(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
