"""From any cover to the simple ones that back ends take, and back.

Each layer removes one feature: `sizes` a growing slack, `weights` large weights, `costs` large costs,
`presolve` the forced and barred columns and all that its rules settle, and `parts` the lack of connection.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from importlib import import_module

import numpy as np

from witness.errors import unknown_name
from witness.model.cover import Cover
from witness.model.cover.bits import set_of
from witness.model.settings import checked_backend
from witness.model.stop import Stop
from witness.solvers import auto, search, tuning
from witness.solvers.greedy import greedy
from witness.solvers.presolve.parts import narrow_parts
from witness.solvers.presolve.reductions import with_hard_sets
from witness.solvers.presolve.shrinking import RULES, shrink, used_part
from witness.solvers.scaling.costs import narrow_large_costs
from witness.solvers.scaling.sizes import narrow_by_size
from witness.solvers.scaling.weights import narrow_exactly
from witness.solvers.search.dense import FOR_SOFT_SETS
from witness.solvers.solution import Bounds, Engine, OnBound, Solution, announcing
from witness.solvers.symmetry import groups

SWITCHES = (*RULES, "equal soft sets", "components", "packing", *auto.METHODS, *FOR_SOFT_SETS)
"""What a `Pipeline` can do without: the rules of presolve, and the methods of `auto`."""


@dataclass(frozen=True)
class Pipeline:
    """A back end and its options, with the layers that simplify a cover for it."""

    backend: str = "auto"
    stop: Stop = field(default_factory=Stop)
    threads: int = 1
    symmetry: bool = False
    """Whether the searches may look for the symmetries of a cover."""
    without: Collection[str] = ()
    """The `SWITCHES` that are turned off."""

    def __post_init__(self) -> None:
        checked_backend(self.backend)
        for name in self.without:
            if name not in SWITCHES:
                raise unknown_name("rule or method", name, SWITCHES)

    def solve(
        self,
        cover: Cover,
        lower: int = 0,
        upper: int | None = None,
        *,
        hint: Collection[int] | None = None,
        on_bound: OnBound | None = None,
    ) -> Solution:
        """Solve any cover exactly, or as far as the stop allows. `lower` is a bound that is already proved.

        With `upper`, only solutions that cost less are wanted. If there is none, the result has no
        columns, and its lower bound is `upper`. `hint` is some usable columns to grow a first solution from.
        """
        if (used := used_part(cover)) is None:
            return self._solve(cover, lower, upper, hint or (), on_bound)
        found = self._solve(used.cover, lower, upper, _among(used.columns, hint or ()), on_bound)
        return found if found.columns is None else found._replace(columns=tuple(used.lift(found.columns)))

    def _solve(
        self, cover: Cover, lower: int, upper: int | None, hint: Collection[int], on_bound: OnBound | None
    ) -> Solution:
        if not cover.is_feasible():
            return Solution(None, 0, 0, self.backend, infeasible=True)
        usable = cover.usable()
        bounds = Bounds(lower, cover.cost_of(usable) + 1 if upper is None else upper)
        bounds.watch = on_bound and announcing(on_bound, lower, min(bounds.upper, cover.cost_of(usable)))
        if hint:
            bounds.hint = greedy(cover, self.stop, hint)
            bounds.offer(cover, bounds.hint, "hint")
        bounds.offer(cover, usable)
        self.narrow(cover, bounds)
        if bounds.best is not None and cover.costs is not None and not cover.costs[list(bounds.best)].all():
            bounds.best = tuple(sorted(greedy(cover, self.stop, bounds.best)))  # drops idle free columns
            bounds.upper = cover.cost_of(bounds.best)
            bounds.tell(None, bounds.upper, "greedy")
        return bounds.solution(self.backend)

    def narrow(self, cover: Cover, bounds: Bounds) -> None:
        """Narrow the bounds on a feasible cover until they close or the stop is due."""
        if cover.slack.grows:
            narrow_by_size(cover, bounds, self.stop, self._narrow_fixed_slack)
        else:
            self._narrow_fixed_slack(cover, bounds)

    def _narrow_fixed_slack(self, cover: Cover, bounds: Bounds) -> None:
        narrow_exactly(
            cover, bounds, self.stop, tuning.LARGEST_SLACK[self.backend], self._narrow_small_weights
        )

    def _narrow_small_weights(self, cover: Cover, bounds: Bounds) -> None:
        if cover.least_size and cover.costs is not None:
            everything = set_of(cover.usable(), cover.columns)[None]
            cover = with_hard_sets(replace(cover, least_size=0), everything, cover.least_size)
        if cover.costs is not None and cover.costs.dtype == object:
            narrow_large_costs(cover, bounds, self.stop, self._narrow_small_costs)
        else:
            self._narrow_small_costs(cover, bounds)

    def _narrow_small_costs(self, cover: Cover, bounds: Bounds) -> None:
        """Presolve, and solve what is left. Any least size has unit costs, and so is met by padding."""
        bounds.prove(cover.least_size)
        if cover.soft.size > tuning.MOST_SOFT_WORDS_AFTER_A_STOP and self.stop.due():
            bounds.offer(cover, greedy(cover, self.stop))
            return
        with bounds.at_work("presolve"):
            rest = shrink(replace(cover, least_size=0), self.stop, self.without)
        paid, least = rest.paid, cover.least_size
        bounds.tell(paid, None, "presolve")
        remaining = Bounds(max(0, bounds.lower - paid), bounds.upper - paid)
        remaining.hint, remaining.allowance = _among(rest.columns, bounds.hint), bounds.allowance
        if bounds.watch is not None:
            remaining.watch = lambda lower, upper, method: bounds.tell(
                paid + (lower or 0), None if upper is None else max(least, paid + upper), method
            )
        # A named back end proves by itself whatever the rules and the packing leave.
        without = self.without if self.backend == "auto" else {*self.without, "decomposition"}
        narrow_parts(rest.cover, remaining, self.stop, self._narrow_part, without)
        if remaining.best is not None:
            bounds.offer(cover, _padded(cover, rest.lift(remaining.best)), "presolve")
        bounds.prove(paid + remaining.lower, remaining.backend)
        bounds.effort.absorb(remaining.effort, max(least, paid + remaining.effort.root_bound))

    def _narrow_part(self, cover: Cover, bounds: Bounds) -> None:
        without = self.without if self.symmetry else {*self.without, groups.NAME}
        if self.backend == "auto":
            auto.narrow(cover, bounds, self.stop, self.threads, without)
        elif self.backend == "search":
            search.narrow(cover, bounds, self.stop, self.threads, without)
        else:
            engine: Engine = import_module(f"witness.solvers.{self.backend}").narrow
            engine(cover, bounds, self.stop, self.threads)


def _among(columns: np.typing.NDArray[np.int64], chosen: Collection[int]) -> list[int]:
    """The places of the columns that are chosen."""
    places: list[int] = np.flatnonzero(np.isin(columns, list(chosen))).tolist() if chosen else []
    return places


def _padded(cover: Cover, chosen: list[int]) -> list[int]:
    if len(chosen) >= cover.least_size:
        return chosen
    return list(dict.fromkeys(chosen + cover.usable()))[: cover.least_size]
