"""Exact costs of any size, on solvers that hold only small integers.

No column costs less than some rate times its small stand-in, so a bound on the stand-ins gives a true one.
Stand-ins that order all solutions as the true costs do settle the matter at once. Otherwise the costs are
rounded down, and each candidate is priced exactly. A cheaper solution must have a column that the candidate
lacks, and that becomes a hard set. If many solutions tie, MaxSAT finishes, since its weights have no limit.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from itertools import starmap
from operator import floordiv

from witness.model.cover import Cover
from witness.model.cover.bits import set_of
from witness.model.stop import Stop
from witness.solvers import maxsat, tuning
from witness.solvers.greedy import without_spares
from witness.solvers.presolve.reductions import with_hard_sets
from witness.solvers.scaling.small_costs import rounded_down, with_equivalent_costs
from witness.solvers.solution import Bounds
from witness.solvers.turns import Contender, take_turns


def narrow_large_costs(
    cover: Cover, bounds: Bounds, stop: Stop, narrow: Callable[[Cover, Bounds], None]
) -> None:
    """Narrow the bounds on a feasible cover with a fixed slack and no least size."""
    are_long = cover.columns * max(cover.cost_list()).bit_length() > tuning.MOST_COST_BITS_COMPARED
    equivalent = None if are_long else with_equivalent_costs(cover)
    small = equivalent or rounded_down(cover)
    pairs = [pair for pair in zip(cover.cost_list(), small.cost_list(), strict=True) if pair[1]]
    rate = Fraction(min(starmap(floordiv, pairs) if are_long else starmap(Fraction, set(pairs)), default=1))
    for _ in range(tuning.MOST_ROUNDED_CANDIDATES):
        hunt = Bounds(0, min(math.ceil(bounds.upper / rate), sum(small.cost_list()) + 1))
        hunt.hint = bounds.hint
        hunt.watch = lambda lower, _, method: bounds.tell(math.ceil((lower or 0) * rate), None, method)
        narrow(small, hunt)
        bounds.effort.absorb(hunt.effort, math.ceil(hunt.effort.root_bound * rate))
        candidate = None
        if hunt.best is not None:  # a cheapest solution can spare only columns that were rounded to cost 0
            costs = small.cost_list()
            candidate = without_spares(small, hunt.best, [j for j in hunt.best if not costs[j]], stop)
            bounds.offer(cover, candidate, hunt.backend)
        bounds.prove(math.ceil(hunt.lower * rate), hunt.backend)
        if not hunt.closed or bounds.closed:
            return
        if equivalent is None and candidate is not None:
            if stop.due():
                return
            small = with_hard_sets(small, set_of(set(cover.usable()) - candidate, cover.columns)[None])
        if equivalent is not None or candidate is None or not small.is_feasible():
            bounds.prove(bounds.upper, hunt.backend)
            return
    take_turns([Contender("maxsat", maxsat.steps(cover, bounds))], bounds, stop)
