"""Orbital branching for a panel whose table is symmetric.

The pairs that an oracle reveals have no symmetry, so this method lists the sets of all pairs. If those are
too many, it keeps the sets up to some size. They are just as symmetric, and their optimum is a lower bound.
"""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace

import numpy as np

from witness.encodings.panels.pairs import Pairs
from witness.encodings.panels.sieve import number_rows
from witness.model.cover import Cover
from witness.model.cover.bits import Bits, sizes_of, words_for
from witness.model.question import Question
from witness.model.stop import Stop, Stopped
from witness.problems.problem import Request
from witness.problems.symmetry.tables import TableSymmetry, table_symmetries, work_of_looking_at
from witness.solvers import tuning
from witness.solvers.presolve.reductions import reduce
from witness.solvers.solution import Bounds
from witness.solvers.symmetry import branching, groups
from witness.solvers.symmetry.groups import leaders_of, orbit_sizes
from witness.solvers.turns import Contender, Steps, StepsTo, in_turns
from witness.solvers.whole_class.batch import BATCH_BACKENDS


def orbital_methods(
    pairs: Pairs,
    question: Question,
    passes: Callable[[Sequence[int]], bool],
    request: Request,
    bounds: Bounds,
) -> list[Contender]:
    """The method, if it may be used. `passes` replays a panel."""
    question, costs, stop = replace(question, measure="td"), pairs.rules.costs, request.stop
    look = work_of_looking_at(pairs.cls, question)
    has_large_costs = costs is not None and costs.dtype == object
    if (
        look is None
        or has_large_costs
        or request.backend not in BATCH_BACKENDS
        or not request.pipeline.symmetry
    ):
        return []

    def is_panel(columns: list[int]) -> bool:
        missed = pairs.missed(columns, stop, enough=1)
        return missed is not None and not len(missed.sets) and passes(columns)

    def steps() -> Steps:
        with suppress(Stopped):
            found, most_work = list[TableSymmetry](), tuning.TABLE_PATIENCE * look
            yield from in_turns(
                lambda pause: found.extend(table_symmetries(pairs.cls, question, most_work, pause))
            )
            sizes = orbit_sizes(leaders_of([each.columns for each in found], pairs.columns)[pairs.usable])
            if len(sizes) * tuning.LEAST_MEAN_ORBIT <= len(pairs.usable):
                cover = pairs.cover_of((yield from _smallest_sets(pairs)))
                yield from _relaxed(cover, is_panel, bounds, stop)

    return [Contender(groups.NAME, steps(), tuning.SYMMETRY_PART, tuning.WORK_BEFORE_PANEL_LOOK * look)]


def _smallest_sets(pairs: Pairs) -> StepsTo[Bits]:
    """Each set of a pair once, up to the largest size at which they all fit."""
    words, count = words_for(pairs.columns), len(pairs.rows)
    most, too_large = tuning.MOST_SYMMETRIC_CELLS // pairs.columns, pairs.columns + 1
    lots, waiting = [np.zeros((0, words), np.uint64)], 0
    for first in range(count):
        sets = pairs.differences(first, np.flatnonzero(pairs.groups[:first] != pairs.groups[first]))
        sizes = sizes_of(sets)
        lots.append(sets[(sizes >= pairs.least) & (sizes < too_large)])
        if (waiting := waiting + len(lots[-1])) > most or first == count - 1:
            sets = np.concatenate(lots)
            sizes = sizes_of(sets := sets[number_rows(sets)[0]])
            too_large = int(np.sort(sizes)[most]) if len(sets) > most else too_large
            lots, waiting = [sets[sizes < too_large]], 0
        yield tuning.WORK_PER_LOOK + tuning.WORK_PER_PAIR_WORD * first * words
    return lots[0]


def _relaxed(cover: Cover, is_panel: Callable[[list[int]], bool], bounds: Bounds, stop: Stop) -> Steps:
    """Branch on a relaxation, and pass on its bounds, and those of its solutions that are panels."""
    taken, part = reduce(cover, stop)
    paid, rest = cover.cost_of(taken), Bounds(0, bounds.upper, bounds.effort)
    if not part.cover.columns:
        return
    with closing(branching.steps(part.cover, rest, stop)) as searching:
        while not rest.closed:
            rest.upper, rest.best = min(rest.upper, bounds.upper - paid), None
            rest.prove(bounds.lower - paid)
            work = next(searching, None)
            if rest.best is not None and is_panel(columns := sorted(taken + part.lift(rest.best))):
                bounds.offer(cover, columns, groups.NAME)
            bounds.prove(paid + rest.lower, groups.NAME)
            if work is None:
                return
            yield work
