"""Counting true literals in clauses, by a totalizer: a tree in which each node counts the inputs below it.

Any tree is right. But a solver learns most from one whose nodes each count a neighbourhood of the cover,
since "at most three here" then rules out many choices at once.
"""

import collections
from collections.abc import Mapping, Sequence
from itertools import combinations
from math import sqrt

from witness.solvers import tuning
from witness.solvers.sat import Sat

Area = frozenset[int]
"""The numbers of the sets that a counter's input bears on."""


class Counter:
    """A counter of one input, or of two smaller counters. Its clauses are written as they are needed."""

    def __init__(self, source: "int | tuple[Counter, Counter]") -> None:
        self._outputs, self._halves = ([source], []) if isinstance(source, int) else ([], list(source))
        self.size: int = len(self._outputs) + sum(half.size for half in self._halves)

    def more_than(self, count: int, sat: Sat) -> int:
        """A literal that is true if more than `count` inputs are. The count must be below the size."""
        while len(self._outputs) <= count:
            (left, right), needed, output = self._halves, len(self._outputs) + 1, sat.fresh()
            shares = range(max(0, needed - right.size), min(needed, left.size) + 1)
            sat.add([[*left._fewer(i, sat), *right._fewer(needed - i, sat), output] for i in shares])
            self._outputs.append(output)
        return self._outputs[count]

    def _fewer(self, count: int, sat: Sat) -> list[int]:
        return [-self.more_than(count - 1, sat)] if count else []


def counter_of(inputs: Mapping[int, Area]) -> Counter:
    """Join neighbours two by two, round after round, for as long as there are enough of them."""
    groups = [(Counter(literal), area) for literal, area in inputs.items()]
    while (pairs := _neighbours(groups)) and tuning.MOST_COUNTERS_PER_JOIN * len(pairs) >= len(groups):
        joined = {number for pair in pairs for number in pair}
        groups = [group for number, group in enumerate(groups) if number not in joined] + [
            (Counter((groups[one][0], groups[other][0])), groups[one][1] | groups[other][1])
            for one, other in pairs
        ]
    return _balanced([counter for counter, _ in groups])


def _neighbours(groups: Sequence[tuple[Counter, Area]]) -> list[tuple[int, int]]:
    """Disjoint pairs of counters to join, taking first those that share the most sets for their sizes."""
    holders = collections.defaultdict[int, list[int]](list)
    for number, (_, area) in enumerate(groups):
        for row in area:
            holders[row].append(number)
    shared = collections.Counter(
        pair
        for numbers in holders.values()
        if len(numbers) <= tuning.CROWD
        for pair in combinations(numbers, 2)
    )

    def distance(pair: tuple[int, int]) -> float:
        (one, one_area), (other, other_area) = groups[pair[0]], groups[pair[1]]
        return one.size * other.size * sqrt(min(len(one_area), len(other_area))) / shared[pair]

    pairs, taken = [], set[int]()
    for pair in sorted(shared, key=distance):
        if taken.isdisjoint(pair):
            pairs.append(pair)
            taken.update(pair)
    return pairs


def _balanced(counters: Sequence[Counter]) -> Counter:
    half = len(counters) // 2
    return Counter((_balanced(counters[:half]), _balanced(counters[half:]))) if half else counters[0]
