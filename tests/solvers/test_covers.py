"""The pipeline, the reductions and each engine by itself, against all subsets of the columns."""

import os
from dataclasses import replace
from fractions import Fraction
from functools import cache
from importlib import import_module
from itertools import combinations

import numpy as np
import pytest

from tests.random_classes import seeded
from tests.solvers.covers import cover_of, least_cost, random_cover, scattered
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import pack, set_of
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.solvers import tuning
from witness.solvers.lazy import solve_lazily
from witness.solvers.pipeline import Pipeline
from witness.solvers.search import graphs, local_search
from witness.solvers.solution import Bounds

CASES = int(os.environ.get("WITNESS_TEST_CASES", "60"))


@cache
def cases():
    covers = [random_cover(rng, rng.randint(6, 13)) for rng in seeded(2 * CASES)]
    return [(cover, least_cost(cover)) for cover in covers]


@cache
def simple_cases():
    """Such as engines take: no forced column, no least size, and a fixed slack."""
    covers = [replace(c, forced=(), least_size=0, slack=Slack(c.slack.at(3))) for c, _ in cases()]
    return [(cover, least_cost(cover)) for cover in covers if cover.slack.at(0) < 2**16]


def test_any_cover(backend):
    for cover, expected in cases():
        solution = Pipeline(backend).solve(cover)
        assert (solution.status, solution.cost, solution.lower) == ("optimal", expected, expected)
        assert cover.is_solved_by(solution.columns)
        assert set(cover.forced) <= set(solution.columns)


def test_a_cutoff_hides_only_dearer_solutions(backend):
    for cover, expected in cases()[: CASES // 2]:
        assert Pipeline(backend).solve(cover, upper=expected)[::2][:2] == (None, expected)
        assert Pipeline(backend).solve(cover, upper=expected + 1).cost == expected


@pytest.mark.parametrize("engine", ["search", "cpsat", "maxsat"])
def test_each_engine_without_reductions_or_a_first_solution(engine):
    narrow = import_module(f"witness.solvers.{engine}").narrow
    for rng, (cover, expected) in zip(seeded(2 * CASES), simple_cases(), strict=False):
        wide = scattered(rng, cover, rng.choice([cover.columns, 64, 65, 200]))
        bounds = Bounds(0, 1000)
        narrow(wide, bounds, Stop(), 1)
        assert (bounds.lower, bounds.upper) == (expected, expected)
        assert wide.is_solved_by(bounds.best)


def test_a_stop_at_any_moment_leaves_true_bounds(backend):
    class Countdown(Stop):
        def __init__(self, looks):
            super().__init__()
            self.looks = iter(range(looks))

        def due(self):
            return next(self.looks, None) is None

    for rng, (cover, expected) in zip(seeded(2 * CASES), cases(), strict=True):
        solution = Pipeline(backend, Countdown(rng.randrange(40))).solve(cover)
        assert solution.lower <= expected <= solution.cost == cover.cost_of(solution.columns)
        assert cover.is_solved_by(solution.columns)


def test_sets_from_an_oracle(backend):
    for cover, expected in [case for case in simple_cases() if case[0].demands is None][: CASES // 2]:
        solution = solve_lazily(
            replace(cover, hard=cover.hard[:0]),
            lambda chosen, c=cover: c.hard[c.missed(chosen)[:1]].bits,
            Pipeline(backend),
        )
        assert (solution.status, solution.cost) == ("optimal", expected)


def test_local_search_reaches_the_optimum_of_small_plain_covers():
    for cover, expected in [case for case in simple_cases() if case[0].is_plain]:
        bounds = Bounds(expected, 1000)
        next(local_search.steps(cover, bounds))
        assert bounds.upper == expected
        assert cover.is_solved_by(bounds.best)


def largest_independent_set(vertices, edges):
    neighbours = [sum(1 << (a + b - v) for a, b in edges if v in (a, b)) for v in range(vertices)]

    @cache
    def best(left):
        if not left:
            return 0
        last = left.bit_length() - 1
        return max(best(left ^ 1 << last), 1 + best((left ^ 1 << last) & ~neighbours[last]))

    return best(2**vertices - 1)


def test_the_graph_search_against_a_plain_recursion():
    for rng in seeded(CASES):
        vertices = rng.randint(20, 70)
        density = rng.choice([0.1, 0.2, 0.5] if vertices < 42 else [0.3, 0.6])
        edges = [pair for pair in combinations(range(vertices), 2) if rng.random() < density]
        cover, bounds = cover_of(edges, vertices), Bounds(0, vertices + 1)
        list(graphs.steps(cover, bounds))
        assert bounds.lower == bounds.upper == vertices - largest_independent_set(vertices, edges)
        assert cover.is_solved_by(bounds.best)


def test_the_weights_on_which_cpsat_presolve_errs(backend):
    soft = {
        772372109344: [1, 7],
        590298330644: [0, 1],
        472023246898: [6],
        372241400122: [0],
        348958562695: [2],
    }
    cover = Cover(
        8,
        Sets.of_lists([], 8),
        soft=np.array([set_of(members, 8) for members in soft.values()]),
        weights=np.array(list(soft)),
        slack=Slack(sum(soft) - 1555686087852),
    )
    assert Pipeline(backend).solve(cover).cost == least_cost(cover) == 2


def test_light_sets_still_count_beside_a_heavy_one(backend):
    # Column 0 is too dear, so its set survives, and that leaves room for 20 of the 40 light singletons.
    weights = np.array([2**200] + [1] * 40, object)
    cover = Cover(
        41,
        Sets.of_lists([], 41),
        soft=pack(np.eye(41, dtype=bool)),
        weights=weights,
        slack=Slack(Fraction(2**200 + 20)),
        costs=np.array([100] + [1] * 40),
    )
    solution = Pipeline(backend, Stop(60)).solve(cover)
    assert (solution.status, solution.cost) == ("optimal", 20)


def test_splitting_on_a_heavy_set_keeps_the_optimum(backend, monkeypatch):
    """Weights are rounded so coarsely that candidates fail, and each failure splits the cover."""
    monkeypatch.setitem(tuning.LARGEST_SLACK, backend, 2)
    monkeypatch.setattr(tuning, "CUTS_BEFORE_SPLIT", 0)
    for rng in seeded(25):
        draw = np.random.default_rng(rng.getrandbits(32))
        weights, costs = np.sort(draw.integers(1, 60, 14))[::-1], draw.integers(1, 9, 9)
        sets = draw.random((14, 9)) < 0.25
        cover = cover_of([], 9, soft=pack(sets), weights=weights, slack=Slack(150), costs=costs)
        solution = Pipeline(backend).solve(cover)
        assert (None if solution.infeasible else solution.cost) == least_cost(cover)


def test_a_growing_slack_is_tried_at_the_size_of_the_first_bound(backend):
    """Against brute force, on covers where greedy or the most generous slack often gives the wrong size."""
    for rng in seeded(40):
        draw = np.random.default_rng(rng.getrandbits(32))
        weights = np.sort(draw.integers(1, 9, 25))[::-1]
        slack = Slack(rng.randint(4, 12), rng.randint(4, 12), Fraction(2, 3))
        cover = cover_of([], 10, soft=pack(draw.random((25, 10)) < 0.35), weights=weights, slack=slack)
        solution = Pipeline(backend).solve(cover)
        assert (None if solution.infeasible else solution.cost) == least_cost(cover)
