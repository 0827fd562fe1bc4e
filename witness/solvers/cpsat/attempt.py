"""One call of CP-SAT, on the sets that are known to matter."""

import math

import numpy as np
from ortools.sat.python import cp_model

from witness.errors import WitnessError
from witness.model.cover import Cover
from witness.model.stop import Stop, Stopped
from witness.model.threads import require_room
from witness.solvers import tuning
from witness.solvers.cpsat.models import counting_model, minimising_model
from witness.solvers.known_sets import KnownSets
from witness.solvers.solution import Bounds

# Presolve has certified wrong optima, and the reductions have done its work already.
_ALWAYS = """catch_sigint_signal: false  cp_model_presolve: false  presolve_inclusion_work_limit: 0
    cp_model_probing_level: 0  symmetry_level: 0  num_workers: 1"""
LINEAR = "linearization_level: 2"
_NO_LP = "linearization_level: 0  use_sat_inprocessing: false"
CORES = f"{_NO_LP}  optimize_with_core: true  core_minimization_level: 0"
COUNTING = f"{_NO_LP}  search_branching: FIXED_SEARCH"


def settings_for(threads: int) -> str:
    """CP-SAT's settings for so many threads. They name workers for the bound, which by default stays at 0."""
    both = f"num_workers: {threads}  subsolvers: 'max_lp'  subsolvers: 'core'  num_full_subsolvers: 2"
    return LINEAR if threads == 1 else both


def _solver_with(settings: str, effort: float) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    for text in (_ALWAYS, settings, f"max_deterministic_time: {effort}"):
        if not solver.parameters.merge_text_format(text):
            raise WitnessError(f"This version of CP-SAT does not take the settings {text!r}.")
    return solver


class Attempts(cp_model.CpSolverSolutionCallback):
    """Calls of CP-SAT that share a growing list of sets."""

    def __init__(self, cover: Cover, bounds: Bounds) -> None:
        super().__init__()
        self._columns, self._bounds = cover.columns, bounds
        self._known = KnownSets(cover, bounds, tuning.CPSAT_FIRST_SETS, "cpsat")
        self._effort_used = 0.0

    def run(self, settings: str, stop: Stop, effort: float = math.inf) -> None:
        """Call the solver until the bounds meet, or the calls have used `effort` deterministic seconds."""
        end = self._effort_used + effort
        while not self._bounds.closed and not stop.due() and self._effort_used < end:
            answered = self._call(settings, stop, end - self._effort_used)
            if self._known.learn(tuning.CPSAT_SETS_ADDED, tuning.CPSAT_GROWTH) is None and not answered:
                return

    def on_solution_callback(self) -> None:
        values = list(self.response_proto.solution)
        if not self._known.accepts(np.flatnonzero(values[: self._columns]).tolist()) or self._bounds.closed:
            self.stop_search()

    def _call(self, settings: str, stop: Stop, effort: float) -> bool:
        """Call the solver once, and return whether it reached an answer."""
        known, bounds = self._known.relaxation(), self._bounds
        most = bounds.lower if settings == COUNTING else bounds.upper - 1
        try:
            model = (counting_model if settings == COUNTING else minimising_model)(known, most, stop)
        except Stopped:
            return False
        solver = _solver_with(settings, effort)
        require_room(tuning.CPSAT_BYTES_PER_THREAD * (1 + solver.parameters.num_workers))

        def note_bound(bound: float) -> None:
            # Costs are whole and below 2^53, so the float is exact.
            bounds.prove(math.floor(min(bound, most + 1)), "cpsat")
            if bounds.closed:
                solver.stop_search()

        if settings != COUNTING:
            solver.best_bound_callback = note_bound
        status = stop.supervise(
            lambda: solver.solve(model, self), solver.stop_search, tuning.CPSAT_SECONDS_TO_HALT
        )
        if status == cp_model.MODEL_INVALID:
            raise WitnessError(f"CP-SAT refused the model: {model.validate()}. Try another back end.")
        if status is not None:
            bounds.effort.nodes += solver.num_conflicts
            self._effort_used += solver.deterministic_time + tuning.EFFORT_PER_MEMBER * int(
                known.hard.sizes.sum()
            )
        if status == cp_model.INFEASIBLE:
            bounds.prove(most + 1, "cpsat")
        elif status == cp_model.OPTIMAL and settings != COUNTING:
            bounds.prove(round(solver.objective_value), "cpsat")
        return status in (cp_model.INFEASIBLE, cp_model.OPTIMAL)
