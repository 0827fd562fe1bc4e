"""The rows that no panel can tell apart, as classes of twins.

With unknown cells or redundancy, being twins is not transitive: `0?` is a twin of `00` and of `01`.
So classes may overlap. Any two rows in a class are twins, and any two twins that are rivals share a class.
"""

from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from itertools import chain
from typing import NamedTuple

import numpy as np

from witness.encodings.measures import Shortfall
from witness.encodings.panels.pairs import Pairs
from witness.model.cover.bits import Integers, sizes_of
from witness.model.stop import Stop

MOST_PAIRS = 50_000  # the most pairs of twins that are listed, apart from equal rows
MOST_NAMES = 1_000_000  # the most names in all the classes, beyond one for each row
_MOST_CANDIDATES = 256  # for one class; each member that joins is compared with all that are left
_LEAST_CLASSES = 1000  # are listed even after the stop, since so few take little time


class TwinClasses(NamedTuple):
    """What a search for twins found."""

    classes: tuple[tuple[str, ...], ...]
    complete: bool
    """Whether all twins are listed. The list is cut short if it grows too long or the time runs out."""
    distinct: Integers
    """Some patterns of which every two can and must be separated, at least `Pairs.least` times."""
    shortfall: Shortfall


class Distinct(NamedTuple):
    """Some patterns of which a panel must separate every two at least `hits` times."""

    patterns: Integers
    hits: int


def find_twins(pairs: Pairs, stop: Stop) -> TwinClasses:
    """The classes of twins, in the order of the table."""
    sizes = {0} if len(pairs.mixed) else set()
    twins_of, scanned = _twins_of(pairs, stop, sizes)
    distinct = _distinct(pairs, twins_of) if scanned else pairs.rows[:0]
    alone = ([pattern] for pattern in pairs.mixed.tolist() if pattern not in twins_of)
    by_pattern = np.argsort(pairs.pattern_of, kind="stable")
    cuts = np.concatenate(([0], np.cumsum(np.bincount(pairs.pattern_of))))
    classes: list[list[int]] = []
    room, complete = len(pairs.cls) + MOST_NAMES, scanned
    for patterns in chain(alone, _cliques(pairs, twins_of)):
        rows = sorted(row for p in patterns for row in by_pattern[cuts[p] : cuts[p + 1]].tolist())
        room -= len(rows)
        if room < 0 or (len(classes) >= _LEAST_CLASSES and stop.due()):
            complete = False
            break
        classes.append(rows)
    names = pairs.cls.concepts
    named = tuple(tuple(names[row] for row in rows) for rows in sorted(classes))
    return TwinClasses(named, complete, distinct, Shortfall(any(sizes), 0 in sizes))


def find_distinct(pairs: Pairs, twins: TwinClasses, stop: Stop) -> Distinct:
    """The patterns that give the best bounds. If most allow the full redundancy, the others are left out."""
    if pairs.least < pairs.demand:
        strict = copy(pairs)
        strict.least = pairs.demand
        twins_of, scanned = _twins_of(strict, stop, set())
        if scanned and 2 * len(patterns := _distinct(pairs, twins_of)) > len(twins.distinct):
            return Distinct(patterns, pairs.demand)
    return Distinct(twins.distinct, pairs.least)


def _twins_of(pairs: Pairs, stop: Stop, sizes: set[int]) -> tuple[dict[int, set[int]], bool]:
    """Each pattern's twins in other groups, and whether all were found. Adds their sets' sizes to `sizes`."""
    twins_of, room = defaultdict[int, set[int]](set), MOST_PAIRS
    if pairs.plain_rows is not None:  # then any two patterns differ somewhere
        return twins_of, True
    for number, lot in enumerate(pairs.together(pairs.usable)):
        if number and stop.due():
            return twins_of, False
        sizes.update(np.unique(sizes_of(lot.sets)).tolist())
        for first, second in zip(lot.first[:room].tolist(), lot.second[:room].tolist(), strict=True):
            twins_of[first].add(second)
            twins_of[second].add(first)
        room -= len(lot.first)
        if room < 0:
            return twins_of, False
    return twins_of, True


def _distinct(pairs: Pairs, twins_of: dict[int, set[int]]) -> Integers:
    """One pattern of each group, with no two twins among them."""
    kept = np.ones(len(pairs.rows), np.bool_)
    for pattern in sorted(twins_of, key=lambda pattern: len(twins_of[pattern])):
        if kept[pattern]:
            kept[list(twins_of[pattern])] = False
    patterns = np.flatnonzero(kept)
    return patterns[np.unique(pairs.groups[patterns], return_index=True)[1]]


def _cliques(pairs: Pairs, twins_of: dict[int, set[int]]) -> Iterator[list[int]]:
    """Lists of mutual twins, such that every pair in `twins_of` is in some list. It empties `twins_of`."""
    for pattern in sorted(twins_of):
        unlisted = twins_of[pattern]
        waiting = sorted(unlisted, reverse=True)
        while unlisted:
            recent = [other for other in waiting[-_MOST_CANDIDATES:] if other in unlisted]
            clique, candidates = [pattern], np.array(recent[::-1])
            while len(candidates):
                clique.append(int(candidates[0]))
                candidates = candidates[1:]
                candidates = candidates[sizes_of(pairs.differences(clique[-1], candidates)) < pairs.least]
            for member in clique:
                twins_of[member].difference_update(clique)
            while waiting and waiting[-1] not in unlisted:
                waiting.pop()
            yield clique
