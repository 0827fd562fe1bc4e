"""The `cpsat` back end: OR-Tools' CP-SAT."""

import time
from itertools import count

from witness.errors import WitnessError
from witness.model.cover import Cover
from witness.model.stop import Stop
from witness.model.threads import Workers, require_room
from witness.solvers import tuning
from witness.solvers.search.local_search import polish
from witness.solvers.solution import Bounds
from witness.solvers.structure import has_only_large_sets
from witness.solvers.turns import STEP, Steps

require_room(tuning.CPSAT_BYTES_TO_LOAD)
try:
    from witness.solvers.cpsat.attempt import CORES, COUNTING, LINEAR, Attempts, settings_for
except ImportError as error:
    raise WitnessError(
        f"The back end 'cpsat' cannot load OR-Tools: {error}. Choose another back end. If highspy is "
        "imported in the same program, upgrade it to 1.16.1 or later: older ones clash with OR-Tools."
    ) from error


def narrow(cover: Cover, bounds: Bounds, stop: Stop, threads: int) -> None:
    """Narrow the bounds with CP-SAT, which in the end relies on its LP.

    It first counts columns if the LP is useless, or else, without costs, briefly tries unsatisfiable cores.
    """
    with bounds.at_work("local search"):
        polish(cover, bounds)
    attempts, effort = Attempts(cover, bounds), bounds.allowance / tuning.WORK_PER_EFFORT
    with bounds.at_work("cpsat"):
        if has_only_large_sets(cover):
            attempts.run(COUNTING, stop, effort)
        elif cover.costs is None:
            attempts.run(CORES, stop, min(effort, tuning.FIRST_EFFORT))
        attempts.run(settings_for(threads), stop, effort)


def steps(cover: Cover, bounds: Bounds, stop: Stop) -> Steps:
    """Take turns with other methods. CP-SAT cannot pause, so each turn restarts it with more effort."""
    attempts = Attempts(cover, bounds)
    for turn in count():
        effort = tuning.FIRST_EFFORT * tuning.EFFORT_GROWTH**turn
        yield int(effort * tuning.WORK_PER_EFFORT)
        attempts.run(LINEAR, stop, effort)


def steps_aside(cover: Cover, bounds: Bounds, stop: Stop, threads: int) -> Steps:
    """Run CP-SAT beside the other methods, on so many threads of its own, from its first turn on."""
    own_stop, began, seconds = Stop(parent=stop), time.perf_counter(), bounds.effort.seconds
    with Workers(1) as pool:
        running = pool.submit(Attempts(cover, bounds).run, settings_for(threads), own_stop)
        try:
            while not running.done():
                yield STEP
        finally:
            own_stop.cancel()
            seconds["cpsat"] = seconds.get("cpsat", 0) + time.perf_counter() - began
        running.result()
