"""Finding cores until a solution grants every wish that is left, and so costs just the lower bound.

The first cores need no solver: cliques of pairs, and the sets of a packing. Heavy wishes are asked for
before light ones. Weights are Python integers of any size.
"""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from witness.model.cover import Cover
from witness.model.cover.bits import members_of, sizes_of
from witness.model.cover.clauses import Clauses
from witness.model.cover.sets import Sets
from witness.solvers import tuning
from witness.solvers.forms import holders, transposed
from witness.solvers.known_sets import KnownSets
from witness.solvers.maxsat.counters import Area
from witness.solvers.maxsat.objective import Objective
from witness.solvers.maxsat.packing import good_packing
from witness.solvers.sat import Sat
from witness.solvers.solution import Bounds
from witness.solvers.structure import cliques, fits_as_bits, is_shallow
from witness.solvers.turns import Steps, in_turns

# Nearly all the work is refuting, over many calls, so neither simplifying nor hunting for models pays.
_FOR_REFUTING = {"inprocessing": 0, "walk": 0, "rephase": 0, "lucky": 0, "chrono": 0}
_FOR_MANY_CORES = _FOR_REFUTING | {"phase": 0}
_FOR_FEW_CORES = _FOR_REFUTING | {"stabilizeonly": 1}


def steps(cover: Cover, bounds: Bounds) -> Steps:
    """Raise the lower bound a step at a time. The cover may have forced and barred columns."""
    return in_turns(partial(_run, cover, bounds))


def _run(cover: Cover, bounds: Bounds, pause: Callable[[int], None]) -> None:
    shallow = is_shallow(cover, bounds.upper) and fits_as_bits(cover)
    with Sat(pause, bounds.effort, _FOR_FEW_CORES if shallow else _FOR_MANY_CORES) as sat:
        _CoreSearch(cover, bounds, sat, shallow).finish()


class _CoreSearch:
    def __init__(self, cover: Cover, bounds: Bounds, sat: Sat, shallow: bool) -> None:
        self._cover, self._bounds, self._sat = cover, bounds, sat
        self._brief = 0 if shallow and cover.costs is None else tuning.BRIEF_CONFLICTS
        least = tuning.MAXSAT_FIRST_SETS if cover.demands is None else len(cover.hard)
        self._known = KnownSets(cover, bounds, least, "maxsat")
        _write(self._known.relaxation(), sat)
        costs, order = cover.cost_list(), _rarest_first(cover) if shallow else range(cover.columns)
        areas = _areas(self._known.relaxation(), 0 if shallow else tuning.SHORT_SET)
        self._objective = Objective(sat, ((column + 1, costs[column]) for column in order), areas)

    def finish(self) -> None:
        objective, bounds = self._objective, self._bounds
        self._pay_for_plain_cores()
        lightest = max(objective.wishes.values(), default=0) // 2
        while not bounds.closed:
            if objective.lower + min(objective.wishes.values(), default=0) >= bounds.upper:
                objective.count(self._brief)  # the last question, which is quicker without assumptions
                objective.harden(bounds.upper)
            asked = [wish for wish, weight in objective.wishes.items() if weight > lightest]
            answer = self._sat.attempt(asked)
            if answer is False and (core := self._sat.core()):
                objective.pay_for(self._minimised(core) if self._brief else core)
                if not self._brief:
                    objective.count(0)
            elif answer is False:
                bounds.prove(bounds.upper, "maxsat")
            elif answer and objective.put_off:
                self._accepts_model()
                objective.count(self._brief)
            elif answer and self._accepts_model():
                lightest = (
                    max((weight for weight in objective.wishes.values() if weight <= lightest), default=0)
                    // 2
                )
                objective.harden(bounds.upper)
            bounds.prove(objective.lower, "maxsat")

    def _pay_for_plain_cores(self) -> None:
        known, objective = self._known.relaxation(), self._objective
        for clique in cliques(known):
            self._sat.spend(tuning.WORK_PER_CORE_MEMBER * len(clique) ** 2)
            if len(clique) > 2:
                objective.pay_for_clique([-column - 1 for column in clique])
        if self._brief:
            prices = good_packing(known, self._sat.spend, self._bounds.best or self._bounds.hint)
            for members in known.hard[prices > 0].lists(first=1):
                self._sat.spend(tuning.WORK_PER_CORE_MEMBER * len(members))
                objective.pay_for([-variable for variable in members])
        self._bounds.prove(objective.lower, "maxsat")
        self._bounds.effort.root_bound = max(self._bounds.effort.root_bound, objective.lower)

    def _accepts_model(self) -> bool:
        """Offer the model as a solution, or else add the smallest sets that it misses."""
        self._sat.spend(tuning.WORK_PER_MODEL_COLUMN * self._cover.columns + len(self._cover.hard))
        self._known.accepts(
            [literal - 1 for literal in self._sat.model()[: self._cover.columns] if literal > 0]
        )
        if (missed := self._known.learn(tuning.MAXSAT_SETS_ADDED)) is not None:
            self._sat.add(missed.hard.lists(first=1))
        return missed is None

    def _minimised(self, core: list[int]) -> list[int]:
        """A core without the wishes that are soon shown to be needless. Small cores keep later calls easy."""
        core = sorted(core, key=self._objective.merit)
        for wish in list(core):
            if wish in core and len(core) > 1:
                others = [other for other in core if other != wish]
                if self._sat.attempt(others, self._brief) is False:
                    needed = set(self._sat.core())
                    core = [other for other in others if other in needed] or others
        return core


def _areas(cover: Cover, longest: int) -> Callable[[int], Area]:
    """A function that gives the hard sets of a variable's column, up to `longest` members in size."""
    starts, rows = holders(cover.hard[cover.hard.sizes <= longest]).sparse
    return lambda variable: frozenset(rows[starts[variable - 1] : starts[variable]].tolist())


def _rarest_first(cover: Cover) -> Iterable[int]:
    """The order in which counters take the columns. Large counters are easier if like ones are adjacent."""
    order: list[int] = np.argsort(
        sizes_of(transposed(cover.hard.bits, cover.columns)), kind="stable"
    ).tolist()
    return order


def _write(cover: Cover, sat: Sat) -> None:
    """Write the cover as clauses. They can be many, so this counts as work, and can pause."""
    clauses = Clauses(cover.columns, sat.spend)
    sat.add([column + 1] for column in cover.forced)
    sat.add([-column - 1] for column in ([] if cover.barred is None else members_of(cover.barred)))
    for members, demand in zip(cover.hard.lists(first=1), cover.needs().tolist(), strict=True):
        if demand == 1:
            sat.add([members])
        else:
            clauses.at_least(members, demand)
    survives = [clauses.fresh() for _ in cover.soft]
    soft = Sets(cover.columns, cover.soft).lists(first=1)
    sat.add([*members, survivor] for members, survivor in zip(soft, survives, strict=True))
    clauses.weigh_at_most(survives, cover.weights.tolist(), cover.slack.at(0))
    sat.add(clauses.clauses)
    sat.variables = clauses.variables
