"""What solvers know about a cover while they work, and what they return."""

import math
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Lock
from typing import NamedTuple

from witness.model.cover import Cover
from witness.model.results import Status
from witness.model.stop import Stop

_BACKEND_OF = {
    "lagrangian": "search",
    "decomposition": "search",
    "partition": "search",
    "symmetry": "search",
    "tight packing": "maxsat",
}
"""The back end that is credited for each method that is not one itself."""


@dataclass(slots=True)
class Effort:
    """What a solve has done so far."""

    nodes: int = 0
    """The branchings of the searches, and the conflicts of the SAT solvers."""
    root_bound: int = 0
    """The best lower bound that was known before any branching."""
    seconds: dict[str, float] = field(default_factory=dict)
    """The time that each method took."""
    work: int = 0
    """What the methods have counted in their turns."""
    hunts: int = 0
    orbits: Sequence[int] = ()
    """The sizes of the columns' orbits, largest first, in the last cover that was branched on by symmetry."""

    def absorb(self, other: "Effort", root_bound: int = 0) -> None:
        """Add the effort spent on a related cover. Only the first such cover's bound is a root bound."""
        self.root_bound = self.root_bound if self.hunts else max(self.root_bound, root_bound)
        self.nodes, self.hunts = self.nodes + other.nodes, self.hunts + 1
        self.work, self.orbits = self.work + other.work, other.orbits or self.orbits
        for method, seconds in other.seconds.items():
            self.seconds[method] = self.seconds.get(method, 0) + seconds


OnBound = Callable[[int, int, str], None]
"""A callback for each better bound on a whole cover: the lower, the upper, and the method behind it."""
Watch = Callable[[int | None, int | None, str], None]
"""A callback for a proved bound, or the cost of a solution, or both, with the method."""


class Solution(NamedTuple):
    """The best columns found for a cover, and a bound that no solution's cost is below."""

    columns: tuple[int, ...] | None
    cost: int
    lower: int
    backend: str
    infeasible: bool = False
    effort: Effort | None = None

    @property
    def status(self) -> Status:
        """The status, which is optimal only when the two bounds meet."""
        if self.columns is None:
            return Status.INFEASIBLE if self.infeasible else Status.UNKNOWN
        return Status.OPTIMAL if self.cost == self.lower else Status.FEASIBLE


class Bounds:
    """The state of a hunt for the cheapest solution that costs less than `upper`. Threads may share one.

    No wanted solution costs less than `lower`, and one that costs no more than that ends the hunt.
    `best` costs `upper`, or is `None` while `upper` is only a cut-off.
    """

    def __init__(self, lower: int, upper: int, effort: Effort | None = None) -> None:
        self.lower, self.upper, self.effort = lower, upper, effort or Effort()
        self.best: tuple[int, ...] | None = None
        self.backend: str | None = None
        """The method that last raised the lower bound."""
        self.hint: Collection[int] = ()
        """Columns that are likely to be in a good solution."""
        self.allowance = math.inf
        """The work after which an engine should give way, although the bounds are open."""
        self.watch: Watch | None = None
        self._method, self._lock = "greedy", Lock()

    @property
    def closed(self) -> bool:
        """Whether nothing better is left to find."""
        return self.lower >= self.upper

    @contextmanager
    def at_work(self, method: str) -> Iterator[None]:
        """Credit a method with the time spent, and with the solutions offered."""
        began, before, self._method = time.perf_counter(), self._method, method
        try:
            yield
        finally:
            self._method = before
            self.effort.seconds[method] = self.effort.seconds.get(method, 0) + time.perf_counter() - began

    def fork(self, shares_bounds: bool = True, shares_solutions: bool = False) -> "Bounds":
        """New bounds with the same limits and no solution, for a cover with the same columns and costs.

        The watch hears of what holds here too: the bounds of a relaxation, the solutions of a restriction.
        """
        forked = Bounds(self.lower, self.upper, self.effort)
        forked.hint, forked.allowance = self.hint, self.allowance
        if (watch := self.watch) is not None:
            forked.watch = lambda lower, upper, method: watch(
                lower if shares_bounds else None, upper if shares_solutions else None, method
            )
        return forked

    def tell(self, lower: int | None, upper: int | None, method: str) -> None:
        """Report a bound or a cost to the watch, which may happen before it is proved or offered here."""
        if self.watch is not None:
            self.watch(lower, upper, method)

    def offer(self, cover: Cover, columns: Iterable[int], method: str | None = None) -> None:
        """Keep a solution if it is the cheapest so far."""
        chosen = tuple(sorted(columns))
        cost = cover.cost_of(chosen)
        with self._lock:
            if cost < self.upper:
                self.best, self.upper = chosen, cost
                self.tell(None, cost, method or self._method)

    def prove(self, lower: int, backend: str | None = None) -> None:
        """Record that no solution costs less than `lower`."""
        with self._lock:
            if min(lower, self.upper) > self.lower:
                self.lower, self.backend = min(lower, self.upper), backend
                self.tell(self.lower, None, backend or "presolve")

    def solution(self, backend: str) -> Solution:
        """The outcome, credited to the back end that proved the bound if "auto" was asked for."""
        credited = self.backend or backend if backend == "auto" else backend
        credited = _BACKEND_OF.get(credited, credited)
        lower = min(self.lower, self.upper)
        self.effort.root_bound = min(self.effort.root_bound, lower)
        return Solution(self.best, self.upper, lower, credited, effort=self.effort)


def announcing(on_bound: OnBound, lower: int, upper: int) -> Watch:
    """A watch that passes on only what improves on the bounds so far."""
    known, lock = (lower, upper), Lock()

    def watch(proved: int | None, found: int | None, method: str) -> None:
        nonlocal known
        with lock:
            least = known[1] if found is None else min(known[1], found)
            if (better := (min(least, max(known[0], proved or 0)), least)) != known:
                known = better
                on_bound(*better, method)

    return watch


Engine = Callable[[Cover, Bounds, Stop, int], None]
"""A function that narrows the bounds on a cover, on some threads, until they close or the stop is due.

It should also return once it has used the allowance of the bounds.
"""
