"""Costs that no machine integer holds, against all subsets of the columns."""

import math
import os
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import witness
from tests.random_classes import seeded
from tests.solvers.covers import cover_of, random_cover
from tests.solvers.sparse_covers import side_by_side, thin_cover
from witness.solvers.pipeline import Pipeline
from witness.solvers.scaling.small_costs import with_equivalent_costs

CASES = int(os.environ.get("WITNESS_TEST_CASES", "60"))


def in_units(floats):
    return [int(Fraction(repr(value)) * 10**20) for value in floats]


KINDS = {
    "simple ratios": lambda rng: rng.choice(in_units([1 / 3, 2 / 3, 1.0, 0.1 + 0.2, 0.3, 1 / 7])),
    "irrational": lambda rng: rng.choice(in_units(map(math.sqrt, [2, 3, 5, 8]))),
    "random": lambda rng: rng.getrandbits(90),
    "nearly equal": lambda rng: rng.choice([1, 2]) * 3**80 + rng.getrandbits(60),
    "far apart": lambda rng: rng.getrandbits(rng.choice([0, 3, 70, 400])),
}


def least_cost(cover):
    subsets = (
        chosen for size in range(cover.columns + 1) for chosen in combinations(range(cover.columns), size)
    )
    by_cost = sorted((chosen for chosen in subsets if set(cover.forced) <= set(chosen)), key=cover.cost_of)
    return cover.cost_of(next(filter(cover.is_solved_by, by_cost)))


@pytest.mark.parametrize("kind", KINDS)
def test_any_costs(backend, kind):
    for rng in seeded(CASES // 5):
        cover = rng.choice([thin_cover, random_cover])(rng, rng.randint(5, 8))
        cover = replace(cover, costs=np.array([KINDS[kind](rng) for _ in range(cover.columns)], object))
        heard, expected = [], least_cost(cover)
        solution = Pipeline(backend).solve(cover, on_bound=lambda *bounds, heard=heard: heard.append(bounds))
        assert (solution.status, solution.cost) == ("optimal", expected)
        assert cover.is_solved_by(solution.columns)
        assert set(cover.forced) <= set(solution.columns)
        assert all(lower <= expected <= upper for lower, upper, _ in heard)
        assert Pipeline(backend).solve(cover, upper=expected).columns is None


def test_equivalent_costs_order_all_subsets_alike():
    for rng in seeded(CASES // 3):
        costs = np.array([KINDS["simple ratios"](rng) for _ in range(8)], object)
        small = with_equivalent_costs(cover_of([], 8, costs=costs)).costs
        subsets = np.arange(256)[:, None] >> np.arange(8) & 1
        ranks = [np.unique(subsets @ weights, return_inverse=True)[1] for weights in (costs, small)]
        assert np.array_equal(*ranks)


def test_countless_ties_are_no_obstacle(backend):
    triangles = side_by_side([cover_of([[0, 1], [1, 2], [0, 2]], 3)] * 40)
    prices = [rng.getrandbits(80) for rng in seeded(40)]
    solution = Pipeline(backend).solve(replace(triangles, costs=np.repeat(np.array(prices, object), 3)))
    assert (solution.status, solution.cost) == ("optimal", 2 * sum(prices))


def test_long_costs_are_solved_without_equivalent_ones_and_refused_past_the_limit(monkeypatch):
    monkeypatch.setattr("witness.solvers.tuning.MOST_COST_BITS_COMPARED", 0)
    prices = [Fraction(1, number) for number in range(1, 61)]
    pairs = [[number, number + 1] for number in range(0, 60, 2)]
    ring = [[number, (number + 1) % 60] for number in range(60)]
    assert (
        witness.hitting_set(pairs, prices).cost == witness.hitting_set(ring, prices).cost == sum(prices[1::2])
    )
    with pytest.raises(witness.InputError, match="Round them"):
        witness.hitting_set([range(28_000)], [Fraction(1, number) for number in range(1, 28_001)])
