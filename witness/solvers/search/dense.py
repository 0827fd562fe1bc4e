"""The driver of `native/dense`, for covers with a fixed slack, small weights and no least size."""

from collections.abc import Callable, Collection
from contextlib import suppress

import numpy as np

from witness import native
from witness.model.cover import Cover
from witness.model.cover.bits import Bits, set_of, sizes_of
from witness.model.stop import Stopped
from witness.native.paths import choose_path
from witness.solvers.solution import Bounds
from witness.solvers.threads import idle_threads
from witness.solvers.turns import Steps, hunting

Oracle = Callable[[tuple[int, ...]], Bits | None]
"""A function that gives hard sets that the columns miss: none for a solution, `None` if time ran out."""
FOR_SOFT_SETS = ("prices", "weighed picks")
"""The parts of the search for soft sets that `without` can switch off."""


def steps(cover: Cover, bounds: Bounds, threads: int = 1, without: Collection[str] = ()) -> Steps:
    """Search with so many threads. All but one of them go on between the steps."""
    problem = native_problem(cover)
    problem.with_prices, problem.with_weighed_picks = (name not in without for name in FOR_SOFT_SETS)
    yield from _steps(problem, cover, bounds, threads, None)


def lazy_steps(cover: Cover, bounds: Bounds, oracle: Oracle, demand: int = 1) -> Steps:
    """Search the cover together with the oracle's sets, which need `demand` hits each, or all they have.

    The oracle is asked at the leaves, and the search goes on in the same tree. Beside at least one set that
    the columns miss it may give any others, and it may offer true solutions to the bounds.
    """
    with_demands = cover.demands is not None or demand > 1
    problem = native_problem(cover, with_demands)

    def accepts(candidate: list[int]) -> bool:
        missed = oracle(tuple(candidate))
        if missed is None or bounds.closed:
            raise Stopped
        if len(missed):
            problem.add_sets(missed, sizes_of(missed).clip(1, min(demand, 2**62)) if with_demands else None)
        return not len(missed)

    with suppress(Stopped):
        yield from _steps(problem, cover, bounds, 1, accepts)


def native_problem(cover: Cover, with_demands: bool = False) -> native.dense.Problem:
    """A cover's sets and costs, in the form that the compiled search takes."""
    choose_path()
    with_demands |= cover.demands is not None
    problem = native.dense.Problem(cover.columns, with_demands)
    problem.add_sets(cover.hard.bits, cover.needs() if with_demands else None)
    if len(cover.soft):
        problem.add_soft_sets(cover.soft, cover.weights.astype(np.int64), cover.slack.at(0))
    if cover.costs is not None:
        problem.set_costs(cover.costs)
    return problem


def _steps(
    problem: native.dense.Problem,
    cover: Cover,
    bounds: Bounds,
    threads: int,
    accepts: Callable[[list[int]], bool] | None,
) -> Steps:
    taken, allowed = set_of(cover.forced, cover.columns), set_of(cover.usable(), cover.columns)
    idle = idle_threads()

    def on_root_bound(bound: int) -> None:
        bounds.effort.root_bound = max(bounds.effort.root_bound, bound)

    def search(hunt: native.Hunt) -> None:
        native.dense.minimise(problem, taken, allowed, hunt, threads - 1, idle, accepts, on_root_bound)

    return hunting(search, cover, bounds, "search")
