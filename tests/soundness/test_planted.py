"""Optima that are known by construction, at sizes that brute force cannot reach."""

from functools import cache

import numpy as np
import pytest

import witness
from tests.solvers.covers import cover_of
from tests.soundness import planted
from witness.native.paths import PATHS
from witness.solvers.pipeline import SWITCHES, Pipeline


def assert_finds_the_optimum(cover, **settings):
    result = cover.solve(**settings)
    assert (result.status, result.cost, result.lower_bound) == ("optimal", cover.optimum, cover.optimum)


@pytest.mark.parametrize("shape", planted.SMALL)
def test_small_covers(shape, backend):
    for seed in range(8 if backend == "search" else 2):
        assert_finds_the_optimum(planted.SMALL[shape](seed), backend=backend, workers=1 + seed % 2)


@pytest.mark.parametrize("shape", planted.LARGE)
def test_large_covers(shape):
    for seed in (1, 2):
        cover = planted.LARGE[shape](seed)
        for path in PATHS:
            assert_finds_the_optimum(cover, backend="search", workers=seed, path=path)
    assert_finds_the_optimum(cover, workers=1)


def least_of_two(cls, target):
    """The teaching dimension if it is 1 or 2, by trying every pair of columns, and otherwise 3."""
    agrees = np.delete(cls.codes == cls.codes[target], target, axis=0).astype(np.float32)
    survivors = agrees.T @ agrees
    return 1 if not survivors.diagonal().all() else 2 if not survivors.all() else 3


@pytest.mark.parametrize("workers", [1, 2])
def test_a_wide_class(workers):
    cls = witness.families.random(40, 1500, seed=1)
    expected = [least_of_two(cls, target) for target in range(len(cls))]
    assert 2 in expected
    assert [result.size for result in witness.solve_all(cls, workers=workers)] == expected
    alone = [witness.solve(cls, target, backend="search", workers=workers) for target in range(0, 40, 2)]
    assert [result.size for result in alone] == expected[::2]


@cache
def hard_for_presolve():
    covers = [planted.SMALL[shape](0) for shape in ("deep", "deep with costs", "graph")]
    return [*covers, planted.hidden(0, 30, 3, 110, 2, reach=3), planted.hidden(0, 8, 5, 60, 4, demand=2)]


def assert_proved_without(switches, cover):
    demands = None if cover.demand == 1 else np.full(len(cover.sets), cover.demand)
    costs = None if max(cover.costs) == 1 else np.array(cover.costs)
    solution = Pipeline(without=switches).solve(
        cover_of(cover.sets, len(cover.costs), costs=costs, demands=demands)
    )
    assert (solution.status, solution.cost) == ("optimal", cover.optimum)
    return solution


@pytest.mark.parametrize("switch", SWITCHES)
def test_without_each_rule_or_method(switch):
    for cover in hard_for_presolve():
        assert switch not in assert_proved_without([switch], cover).effort.seconds


@pytest.mark.parametrize("method", ["lagrangian", "maxsat", "cpsat"])
def test_with_one_method_and_nothing_else(method):
    for cover in hard_for_presolve():
        assert method in assert_proved_without(set(SWITCHES) - {method}, cover).effort.seconds
