"""The cost of a solution, rewritten core by core: the OLL method of Andres et al. and Morgado et al.

Invariant: every wanted solution extends to a model, in which `lower` and the weights of the broken wishes
add up to at most its cost. A *core* is some wishes that no model grants together. One is broken, so their
least weight moves into `lower`, and a counter makes a new wish of "no more than one is broken". When that
wish is in a core in turn, "no more than two" takes over its weight, and so on.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from witness.solvers.maxsat.counters import Area, Counter, counter_of
from witness.solvers.sat import Sat


class Limit(NamedTuple):
    """The wish that at most so many of a counter's inputs are true."""

    counter: Counter
    most: int
    reach: int
    """The number of columns that the counter depends on, directly or not."""
    area: Area


class Objective:
    """The objective as a lower bound and *wishes*: weighted literals that a solution would rather make true.

    `areas` gives the sets of a column's variable, which shape the counters.
    """

    def __init__(self, sat: Sat, costs: Iterable[tuple[int, int]], areas: Callable[[int], Area]) -> None:
        self._sat, self.lower = sat, 0
        self.wishes = {-variable: cost for variable, cost in costs if cost}
        self._limits: dict[int, Limit] = {}
        self._cliques: dict[int, Sequence[int]] = {}
        self._areas = areas
        self.put_off: list[tuple[Sequence[int], int]] = []
        """Cores with their weights, whose counters are still to be built."""

    def pay_for(self, core: Sequence[int]) -> None:
        """Raise the bound by a core. Its counter is put off, so that the next cores are disjoint from it."""
        if weight := self._withdraw(core):
            self.lower += weight
            self.put_off.append((core, weight))

    def pay_for_clique(self, clique: Sequence[int]) -> None:
        """Raise the bound by wishes of which at most one can be granted. A new wish asks that one is."""
        if weight := self._withdraw(clique):
            self.lower += weight * (len(clique) - 1)
            wish = self._sat.fresh()
            self._sat.add([[*clique, -wish]])
            self.wishes[wish], self._cliques[wish] = weight, clique

    def count(self, conflicts: int) -> None:
        """Build the counters that were put off. Each limit is first tested, within `conflicts` conflicts."""
        for core, weight in self.put_off:
            for limit in filter(None, map(self._limits.get, core)):
                self._wish_for(limit._replace(most=limit.most + 1), weight)
            self._sat.add([[-wish for wish in core]])
            inputs = {-wish: self._area(wish) for wish in core}
            counter, most = counter_of(inputs), 1
            while conflicts and most < counter.size:
                if self._sat.attempt([-counter.more_than(most, self._sat)], conflicts) is not False:
                    break
                self._sat.add([[counter.more_than(most, self._sat)]])
                self.lower, most = self.lower + weight, most + 1
            self._wish_for(
                Limit(counter, most, sum(map(self._reach, core)), Area().union(*inputs.values())), weight
            )
        self.put_off = []

    def merit(self, wish: int) -> tuple[int, int]:
        """A wish's worth in a core. A heavy one raises the bound more, and a local one keeps calls easy."""
        return self.wishes[wish], -self._reach(wish)

    def harden(self, upper: int) -> None:
        """Require each wish that weighs as much as the gap, since every better solution grants it."""
        for wish in [wish for wish, weight in self.wishes.items() if self.lower + weight >= upper]:
            self._sat.add([[wish]])
            del self.wishes[wish]

    def _reach(self, wish: int) -> int:
        return self._limits[wish].reach if wish in self._limits else 1

    def _area(self, wish: int) -> Area:
        if wish in self._cliques:
            return Area().union(*map(self._area, self._cliques[wish]))
        return self._limits[wish].area if wish in self._limits else self._areas(-wish)

    def _withdraw(self, wishes: Sequence[int]) -> int:
        weight = min(self.wishes.get(wish, 0) for wish in wishes)
        for wish in wishes if weight else ():
            self.wishes[wish] -= weight
            if not self.wishes[wish]:
                del self.wishes[wish]
        return weight

    def _wish_for(self, limit: Limit, weight: int) -> None:
        if limit.most < limit.counter.size:
            wish = -limit.counter.more_than(limit.most, self._sat)
            self.wishes[wish], self._limits[wish] = self.wishes.get(wish, 0) + weight, limit
