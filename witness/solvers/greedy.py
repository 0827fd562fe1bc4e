"""A quick solution of any feasible cover: take the most useful columns, then drop the spare ones."""

from collections.abc import Callable, Collection, Iterable

import numpy as np

from witness import native
from witness.model.cover import Cover, first_size
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.forms import coarse_weights, incidence_of, transposed
from witness.solvers.scaling.small_costs import rounded_down


def greedy(cover: Cover, stop: Stop, start: Collection[int] = ()) -> list[int]:
    """Grow a solution from `start`. This may outlast the stop a little, since any answer beats none."""
    cover = rounded_down(cover)
    out_of_time, (weights, unit) = _after_counted_grace(stop), coarse_weights(cover)
    picks, held = _begin(cover), list(dict.fromkeys([*cover.forced, *start]))
    if len(cover.soft):  # rounding the weights up and the slack down can only make a solution safer
        slack = min(max(0, cover.slack.at(cover.least_size)) // unit, int(weights.sum()))
        picks.add_soft_sets(transposed(cover.soft, cover.columns), weights, slack)
    picks.add(held)
    if unit == 1 and not cover.least_size and not cover.slack.grows:
        picks.extend(0, out_of_time)
        picks.drop_spares(len(set(cover.forced)), None)
        return picks.chosen
    if not cover.is_solved_by(held):
        picks.extend(0, out_of_time)
        held = picks.chosen
        others = sorted(set(cover.usable()).difference(held), key=cover.cost_list().__getitem__)
        held += others[: first_size(lambda more: cover.is_solved_by(held + others[:more]), len(others))]
    return _trimmed(cover, held, out_of_time)


def _trimmed(cover: Cover, solution: list[int], out_of_time: Callable[[], bool]) -> list[int]:
    """Drop columns, with an exact test of the size and the slack. The forced columns must come first."""
    picks, chosen = _begin(cover), set(solution)
    picks.add(solution)

    def allows(column: int) -> bool:
        if out_of_time() or len(chosen) <= cover.least_size or not cover.is_within_slack(chosen - {column}):
            return False
        chosen.remove(column)
        return True

    picks.drop_spares(len(set(cover.forced)), allows)
    return picks.chosen


def without_spares(cover: Cover, solution: Collection[int], doubtful: Iterable[int], stop: Stop) -> set[int]:
    """A solution without those of a few doubtful columns that it can spare. They are tried in order."""
    kept, forced = set(solution), set(cover.forced)
    for column in doubtful:
        if stop.due():
            break
        if column not in forced and cover.is_solved_by(kept - {column}):
            kept.remove(column)
    return kept


def greedy_part(cover: Cover, stop: Stop, start: Collection[int], leaving: int) -> list[int]:
    """Add columns to `start`, best first, until at most `leaving` hard sets still need hits."""
    picks = _begin(rounded_down(cover))
    picks.add([*cover.forced, *start])
    picks.extend(leaving, _after_counted_grace(stop))
    return picks.chosen


def _begin(cover: Cover) -> native.heuristics.Greedy:
    hard = cover.hard
    if hard.is_sparse or hard.sizes.sum() < hard.bits.size:
        return native.heuristics.Greedy(incidence_of(cover))
    costs = np.ones(cover.columns, np.int64) if cover.costs is None else cover.costs
    demands = np.zeros(0, np.int64) if cover.demands is None else cover.demands
    return native.heuristics.Greedy(transposed(hard.bits, cover.columns), len(hard), costs, demands)


def _after_counted_grace(stop: Stop) -> Callable[[], bool]:
    """A test of whether the stop has been due for some steps. Steps are counted, so load does not matter."""
    late_steps = 0

    def out_of_time() -> bool:
        nonlocal late_steps
        late_steps += stop.due()
        return late_steps > tuning.GREEDY_GRACE_STEPS

    return out_of_time
