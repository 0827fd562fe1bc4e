"""The `maxsat` back end: a core-guided search on a SAT solver, with one variable for each column.

In this package, a "core" is always an unsatisfiable core, and never the C++ module. `objective` defines it,
and the *wishes* that it is made of.
"""

from witness.model.cover import Cover
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.maxsat import packing
from witness.solvers.maxsat.cores import steps
from witness.solvers.search import local_search
from witness.solvers.solution import Bounds
from witness.solvers.turns import STEP, Contender, take_turns

__all__ = ["narrow", "steps"]


def narrow(cover: Cover, bounds: Bounds, stop: Stop, threads: int) -> None:
    """Raise the lower bound core by core, until it meets the best solution."""
    with bounds.at_work("local search"):
        local_search.polish(cover, bounds)
    contenders = [
        Contender("maxsat", steps(cover, bounds)),
        Contender("local search", local_search.steps(cover, bounds), tuning.HELPING_PART, STEP, proves=False),
    ]
    if packing.suits(cover):
        contenders.append(
            Contender("tight packing", packing.steps(cover, bounds), tuning.TIGHT_PACKING.part, STEP)
        )
    take_turns(contenders, bounds, stop)
