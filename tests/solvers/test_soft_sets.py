"""Soft sets in the search, in presolve and in the heuristics, with slacks on the very edge."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement

import numpy as np
import pytest

import witness
from tests.random_classes import seeded
from tests.solvers.covers import cover_of, least_cost, scattered, searched
from witness import native
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import pack, set_of
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.native.paths import PATHS, choose_path
from witness.solvers.auto import METHODS
from witness.solvers.greedy import greedy
from witness.solvers.pipeline import Pipeline
from witness.solvers.presolve.reductions import reduce
from witness.solvers.search import dense, local_search
from witness.solvers.solution import Bounds

WITHOUT = [(), ("prices",), ("weighed picks",), dense.FOR_SOFT_SETS]


def weights_of(rng, count):
    ranks = np.arange(1, count + 1)
    return rng.choice(
        [ranks * 0 + 1, 10**6 // (ranks + 9), 2**50 // (ranks + 2) + 1, 4 ** (8 - 8 * ranks // count)]
    )


def tabulated(cover):
    """For every subset of the columns: its cost, its surviving weight, and whether the hard sets are hit."""
    subsets = np.arange(2**cover.columns, dtype=np.uint64)
    hits = np.bitwise_count(subsets[:, None] & cover.hard.bits[:, 0])
    costs = (subsets.astype(np.int64)[:, None] >> np.arange(cover.columns) & 1) @ cover.cost_list()
    return (
        costs,
        (subsets[:, None] & cover.soft[:, 0] == 0) @ cover.weights,
        (hits >= cover.needs()).all(axis=1),
    )


def edge_cover(rng):
    """The slack is just what the best columns within some budget leave, or one less."""
    draw, columns = np.random.default_rng(rng.getrandbits(32)), rng.randint(7, 12)
    flags = draw.random((rng.choice([30, 150, 400]), columns)) < rng.choice([0.12, 0.25, 0.5])
    flags = flags[flags.any(axis=1)]
    hard, soft = np.split(flags, [rng.choice([0, 0, 2, 8])])
    cover = Cover(
        columns,
        Sets(columns, pack(hard)),
        np.minimum(2, hard.sum(axis=1)) if len(hard) and rng.random() < 0.3 else None,
        pack(soft),
        weights_of(rng, len(soft)),
        costs=rng.choice([None, None, draw.integers(0, 5, columns), draw.integers(2**30, 2**32, columns)]),
    )
    costs, left, is_valid = tabulated(cover)
    budget = max(costs[is_valid].min(), costs[-1] * rng.uniform(0.15, 0.8))
    return replace(
        cover, slack=Slack(max(0, int(left[is_valid & (costs <= budget)].min()) - rng.randint(0, 1)))
    )


def planted_cover(seed, sets, columns, size, density):
    """The planted columns leave just the slack, and so little that hardly any others do as well."""
    rng, draw = random.Random(seed), np.random.default_rng(seed)
    flags, planted = draw.random((sets, columns)) < density, draw.choice(columns, size, replace=False)
    flags = flags[flags[:, planted].any(axis=1) | (draw.random(sets) < 0.2)]
    hard, soft = np.split(flags, [rng.choice([0, 10, 100])])
    hard, weights = hard[hard[:, planted].any(axis=1)], weights_of(rng, len(soft))
    slack = Slack(int(weights[~soft[:, planted].any(axis=1)].sum()))
    return Cover(columns, Sets(columns, pack(hard)), soft=pack(soft), weights=weights, slack=slack)


def intervals(points):
    ends, places = np.array(list(combinations_with_replacement(range(points), 2))), np.arange(points)
    return (ends[:, :1] <= places) & (places <= ends[:, 1:])


@pytest.mark.parametrize("without", WITHOUT)
def test_the_search_against_brute_force(vector_path, without):
    for rng in seeded(40):
        cover = edge_cover(rng)
        optimum = least_cost(cover)
        assert searched(cover, dense.steps, 1, without).upper == optimum
        if cover.costs is None:
            assert (
                searched(scattered(rng, cover, rng.choice([65, 200])), dense.steps, 1, without).upper
                == optimum
            )


def test_no_cheapest_solution_is_lost(vector_path):
    for rng in seeded(120):
        cover = edge_cover(rng)
        costs, left, is_valid = tabulated(cover)
        is_valid &= left <= cover.slack.at(0)
        least = int(costs[is_valid].min())
        listing, listed, is_done = native.dense.Listing(dense.native_problem(cover)), [], False
        listing.restart(set_of([], cover.columns), set_of(cover.usable(), cover.columns), least)
        while not is_done:
            solutions, is_done = listing.more()
            listed += [sum(1 << column for column in solution) for solution in solutions]
        assert sorted(listed) == np.flatnonzero(is_valid & (costs == least)).tolist()


@pytest.mark.parametrize(
    ("sets", "columns", "size", "density"),
    [(900, 300, 2, 0.4), (1500, 130, 3, 0.5), (900, 210, 3, 0.3), (2500, 48, 4, 0.5), (700, 36, 6, 0.12)],
)
def test_a_planted_solution_is_never_missed(vector_path, sets, columns, size, density):
    for seed in range(8):
        assert searched(planted_cover(seed, sets, columns, size, density)).upper <= size


@pytest.mark.parametrize(("density", "dear"), [(0.5, False), (0.1, False), (0.1, True)])
def test_larger_covers_against_cpsat_on_every_path_and_with_threads(density, dear, monkeypatch):
    draw = np.random.default_rng(5)
    flags = draw.random((160, 26 if density == 0.5 else 45)) < density
    soft, weights = pack(flags[flags.any(axis=1)]), 3000 // np.arange(20, 20 + flags.any(axis=1).sum())
    costs = draw.integers(1, 30, flags.shape[1]) if dear else None
    cover = cover_of([], flags.shape[1], soft=soft, weights=weights, slack=Slack(200), costs=costs)
    optimum, nodes = Pipeline("cpsat", without=["equal soft sets"]).solve(cover).cost, set()
    for name in PATHS:
        monkeypatch.setenv("WITNESS_SIMD", name)
        choose_path()
        bounds = searched(cover)
        assert bounds.upper == optimum
        nodes.add(bounds.effort.nodes)
    assert len(nodes) == 1
    assert searched(cover, dense.steps, 3).upper == optimum


@pytest.mark.parametrize(
    "without", [*WITHOUT[1:], ("equal soft sets",), ("implied sets",), ("local search",)]
)
def test_each_method_can_be_switched_off_and_tails_count(without):
    others = [name for name in METHODS if name not in ("search", "local search")]
    for rng in seeded(25):
        cover = edge_cover(rng)
        if rng.random() < 0.5:
            cover = replace(cover, slack=Slack(cover.slack.at(0) + 1, cover.slack.at(0), Fraction(2, 3)))
        assert Pipeline(without=[*without, *others]).solve(cover).cost == least_cost(cover)


def test_presolve_keeps_the_optimum_and_leaves_no_equal_or_implied_soft_set():
    for rng in seeded(60):
        cover = edge_cover(rng)
        taken, part = reduce(cover, Stop())
        soft, weights = part.cover.soft, part.cover.weights
        rest = least_cost(part.cover) if part.cover.columns else 0
        assert cover.cost_of(taken) + rest == least_cost(cover)
        assert len(np.unique(soft, axis=0)) == len(soft)
        assert weights.tolist() == sorted(weights, reverse=True)
        assert not any((soft & hard == hard).all(axis=1).any() for hard in part.cover.hard.bits[:1])


def test_greedy_gives_a_solution_with_no_spare_column():
    for rng in seeded(60):
        cover = edge_cover(rng)
        chosen = set(greedy(cover, Stop()))
        assert cover.is_solved_by(chosen)
        assert not any(cover.is_solved_by(chosen - {column}) for column in chosen)


def test_local_search_alone_finds_only_solutions_and_mostly_the_best():
    best = 0
    for rng in seeded(40):
        cover = edge_cover(rng)
        bounds = Bounds(least_cost(cover), cover.cost_of(cover.usable()) + 1)
        for _ in zip(range(2), local_search.steps(cover, bounds, 10**6), strict=False):
            assert bounds.best is None or cover.is_solved_by(bounds.best)
        best += bounds.closed
    assert best >= 36


@pytest.mark.parametrize(("points", "rho"), [(30, "0.95"), (60, "0.97"), (100, "0.99")])
def test_intervals_need_points_that_leave_equal_gaps(points, rho):
    cells = np.vstack([np.zeros(points, bool), intervals(points)])
    cls = witness.ConceptClass(cells, prior=[points**2] + [1] * (len(cells) - 1))

    def surviving(size):
        gap, longer = divmod(points - size, size + 1)
        return (size + 1) * gap * (gap + 1) // 2 + longer * (gap + 1)

    slack = points**2 * (1 / Fraction(rho) - 1)
    result = witness.solve(cls, 0, rho=rho, backend="search")
    assert result.cost == min(size for size in range(points) if surviving(size) <= slack)
    assert result.status == "optimal"


def test_the_root_bound_counts_the_singletons_that_cannot_all_survive():
    """Beside 40 singletons of weight 3, the other sets are hit by any 34 columns."""
    large = np.random.default_rng(0).random((300, 40)) < 0.6
    soft, weights = pack(np.vstack([np.eye(40, dtype=bool), large])), np.array([3] * 40 + [2] * 300)
    assert searched(cover_of([], 40, soft=soft, weights=weights, slack=Slack(20))).effort.root_bound == 34
