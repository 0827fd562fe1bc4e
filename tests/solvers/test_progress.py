"""What a solve tells while it works and afterwards, and what it makes of a hint."""

from itertools import pairwise

import pytest

from tests.random_classes import seeded
from tests.solvers.covers import cover_of, least_cost, random_cover
from tests.solvers.sparse_covers import random_sets, side_by_side, thin_cover
from witness import native
from witness.model.stop import Stop
from witness.solvers.pipeline import Pipeline
from witness.solvers.presolve.shrinking import RULES
from witness.solvers.search import local_search
from witness.solvers.solution import Bounds


def listen(cover, backend, **options):
    heard = []
    solution = Pipeline(backend, **options).solve(cover, on_bound=lambda *bounds: heard.append(bounds))
    for before, after in pairwise(heard):
        assert before[:2] != after[:2]
        assert before[0] <= after[0] <= after[1] <= before[1]
    return solution, heard


@pytest.mark.parametrize("without", [(), RULES])
def test_every_bound_holds_for_the_whole_cover(backend, without):
    for rng in seeded(40):
        parts = rng.choice([[random_cover(rng, 9)], [thin_cover(rng, 9) for _ in range(3)]])
        expected = sum(map(least_cost, parts))
        solution, heard = listen(side_by_side(parts) if parts[1:] else parts[0], backend, without=without)
        assert heard[-1][:2] == (expected, expected) if heard else expected == 0
        assert solution.effort.root_bound <= expected


def test_bounds_are_told_as_they_come(backend):
    rng, stop, heard = next(iter(seeded(1))), Stop(120), []
    cover = side_by_side([cover_of([[0], [1]], 2), *(random_sets(rng, 1200, 3, 400) for _ in range(2))])

    def on_bound(lower, upper, method):
        heard.append((lower, upper, method))
        if method == "local search":
            stop.cancel()

    solution = Pipeline(backend, stop).solve(cover, on_bound=on_bound)
    assert {"presolve", "greedy", "local search"} <= {method for *_, method in heard}
    assert heard[-1][:2] == (solution.lower, solution.cost)
    assert solution.status == "feasible"


def test_the_effort_is_counted(backend):
    rng = next(iter(seeded(1)))
    cover = side_by_side([cover_of([[0]], 1), *(random_sets(rng, 150, 3, 36) for _ in range(2))])
    solution = Pipeline(backend).solve(cover)
    assert solution.effort.nodes > 0
    assert 1 + 2 * 9 <= solution.effort.root_bound < solution.cost
    assert solution.effort.seconds[solution.backend] > 0


def test_a_hint_is_where_the_local_search_starts(monkeypatch):
    cover = side_by_side([cover_of([[0]], 1), random_sets(next(iter(seeded(1))), 1200, 3, 300)])
    found, starts, walk, stop = Bounds(0, cover.columns), [], native.heuristics.Walk, Stop(120)
    next(local_search.steps(cover, found))
    assert found.upper < Pipeline(stop=Stop(0)).solve(cover).cost

    def start_walk(incidence, weights, slack, start):
        starts.append(len(start))
        stop.cancel()
        return walk(incidence, weights, slack, start)

    monkeypatch.setattr(native.heuristics, "Walk", start_walk)
    assert Pipeline(stop=stop).solve(cover, hint=found.best).cost <= found.upper
    assert 0 < starts[0] < found.upper
