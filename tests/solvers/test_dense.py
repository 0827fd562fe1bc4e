"""The compiled search by itself, without reductions or a first solution, on every instruction set."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest

import witness
from tests.random_classes import seeded
from tests.solvers.covers import cover_of, least_cost, random_cover, scattered, searched
from witness.encodings.targets import Encoder
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import pack
from witness.model.cover.sets import Sets
from witness.model.question import Question
from witness.model.stop import Stop
from witness.native.paths import PATHS
from witness.solvers.listing.minimum import Lister
from witness.solvers.pipeline import Pipeline
from witness.solvers.search import dense
from witness.solvers.solution import Bounds
from witness.solvers.threads import ThreadBudget
from witness.solvers.whole_class.batch import settle_batch


def simple_cover(rng):
    cover = random_cover(rng, rng.randint(4, 13))
    return replace(cover, least_size=0, slack=Slack(cover.slack.allowance))


def dense_cover(seed, sets, columns, density=0.5, **options):
    flags = np.random.default_rng(seed).random((sets, columns)) < density
    return Cover(columns, Sets(columns, pack(flags[flags.sum(axis=1) > 2])), **options)


def planted_cover(seed, sets, columns, size, density):
    """So many sets that hardly any solution is as small as the planted one, so a lost branch shows."""
    draw = np.random.default_rng(seed)
    flags, planted = draw.random((sets, columns)) < density, draw.choice(columns, size, replace=False)
    return Cover(columns, Sets(columns, pack(flags[flags[:, planted].any(axis=1)])))


def test_small_covers_against_brute_force(vector_path):
    for rng in seeded(80):
        cover = simple_cover(rng)
        bounds = searched(cover)
        assert (None if bounds.best is None else bounds.upper) == least_cost(cover)
        if not cover.forced and bounds.best is not None:
            assert searched(scattered(rng, cover, rng.choice([64, 65, 200]))).upper == bounds.upper


def test_soft_sets_whose_weights_just_fit_the_slack():
    """Each column hits one soft set, so the heaviest must be taken until the rest fit."""
    weights, singles = [5, 3, 3, 2, 1, 1], pack(np.eye(6, dtype=bool))
    for slack in range(sum(weights)):
        cover = cover_of([], 6, soft=singles, weights=np.array(weights), slack=Slack(slack))
        assert searched(cover).upper == min(size for size in range(7) if sum(weights[size:]) <= slack)


@pytest.mark.parametrize(
    ("sets", "columns", "size", "density"),
    [(400, 30, 2, 0.5), (300, 700, 3, 0.3), (500, 64, 4, 0.4), (900, 130, 4, 0.6), (200, 70, 5, 0.15)],
)
def test_a_planted_solution_is_never_missed(vector_path, sets, columns, size, density):
    for seed in range(25):
        assert searched(planted_cover(seed, sets, columns, size, density)).upper <= size


@pytest.mark.parametrize("seed", [1, 2])
def test_larger_covers_against_maxsat_and_on_every_path_alike(seed, monkeypatch):
    costs = np.random.default_rng(seed).integers(2, 6, 26)
    plain = dense_cover(seed, 150, 26, 0.4)
    for cover in (
        plain,
        replace(plain, costs=costs),
        replace(plain, demands=np.arange(len(plain.hard)) % 2 + 1),
    ):
        outcomes = set()
        for name in PATHS:
            monkeypatch.setenv("WITNESS_SIMD", name)
            bounds = searched(cover)
            outcomes.add((bounds.upper, bounds.best, bounds.effort.nodes))
        assert len(outcomes) == 1
        assert bounds.upper == Pipeline("maxsat").solve(cover).cost


def test_a_path_may_be_thousands_of_columns_long():
    triples = [[3 * number, 3 * number + 1, 3 * number + 2] for number in range(1500)]
    cover = cover_of(triples, 4500)
    bounds = Bounds(1500, 1501)
    list(dense.steps(cover, bounds))
    assert cover.is_solved_by(bounds.best)


@pytest.mark.parametrize("costs", [None, np.arange(60) % 3 + 4])
def test_threads_lose_no_branch(costs):
    for seed in range(6):
        cover = replace(planted_cover(seed, 2500, 60, 6, 0.45), costs=costs)
        assert searched(cover, dense.steps, 4).upper == searched(cover).upper


def test_threads_refute_with_about_the_nodes_of_one():
    cover, nodes = dense_cover(1, 3000, 64), []
    for threads, cores in (1, 1), (3, 1), (1, 3):
        bounds = Bounds(7, 8)
        with ThreadBudget(cores).occupied():
            list(
                dense.steps(replace(cover, hard=cover.hard + dense_cover(2, 3000, 64).hard), bounds, threads)
            )
        assert (bounds.closed, bounds.best) == (True, None)
        nodes.append(bounds.effort.nodes)
    assert max(nodes) < 1.3 * min(nodes)


def test_an_oracle_reveals_the_sets_in_one_tree(vector_path):
    for rng in seeded(60):
        demand, cover = rng.choice([1, 1, 2]), simple_cover(rng)
        cover = replace(cover, demands=None if demand == 1 else cover.hard.sizes.clip(1, demand))
        known = replace(cover, hard=cover.hard[:0], demands=None)

        def oracle(columns, cover=cover):
            return cover.hard.bits[cover.missed(columns)[-1:]]

        bounds = searched(known, dense.lazy_steps, oracle, demand)
        assert (None if bounds.best is None else bounds.upper) == least_cost(cover)
        assert bounds.best is None or cover.is_solved_by(bounds.best)


def test_an_oracle_may_give_up_or_fail():
    cover, bounds = dense_cover(0, 50, 20), Bounds(0, 21)
    list(dense.lazy_steps(cover, bounds, lambda _: None))
    assert (bounds.closed, bounds.best) == (False, None)
    with pytest.raises(ZeroDivisionError):
        list(dense.lazy_steps(cover, bounds, lambda _: 1 / 0))


def test_listing_against_brute_force(vector_path):
    for rng in seeded(60):
        cover = random_cover(rng, rng.randint(4, 9))
        if (cost := least_cost(cover)) is None:
            continue
        subsets = (c for size in range(cover.columns + 1) for c in combinations(range(cover.columns), size))
        cheap = (c for c in subsets if cover.cost_of(c) == cost and set(cover.forced) <= set(c))
        listed = Lister(cover, cost).solutions(cover.forced, (), Stop())
        assert sorted(listed) == sorted(filter(cover.is_solved_by, cheap))


@pytest.mark.parametrize("skip", [False, True])
def test_a_batch_settles_twins_as_single_targets_do(vector_path, skip):
    rng = random.Random(5)
    rows = [[rng.choice([0, 1, 2, None]) for _ in range(7)] for _ in range(60)]
    encoder = Encoder(witness.ConceptClass(rows), Question(measure="td", skip_inseparable=skip))
    settled = settle_batch(encoder.encode_batch(range(60)), skip_inseparable=skip)
    encoded = [encoder.encode(target) for target in range(60)]
    solutions = [Pipeline("maxsat").solve(each.cover) for each in encoded]
    assert settled.twins.tolist() == [len(each.inseparable) for each in encoded]
    assert settled.sizes.tolist() == [-1 if found.infeasible else found.cost for found in solutions]
    assert 0 < np.count_nonzero(settled.twins) < 60


def test_a_bad_choice_of_instructions_names_the_cure(monkeypatch, table1):
    monkeypatch.setenv("WITNESS_SIMD", "sse9")
    with pytest.raises(witness.InputError, match="baseline, avx2 or avx512"):
        witness.solve_all(table1, rho=Fraction(1, 2))


def test_the_version_names_the_path(monkeypatch, cli):
    monkeypatch.setenv("WITNESS_SIMD", "baseline")
    assert cli("--version").out.splitlines()[1] == "vector instructions: baseline"


@pytest.mark.parametrize("seed", range(4))
def test_a_batch_on_a_tall_table_agrees_with_maxsat(vector_path, seed):
    """Tall enough that only the nearest rivals are sorted, with twins, kin and forced columns among them."""
    rng = np.random.default_rng(seed)
    cells = rng.integers(2 + seed, size=(701, [13, 10, 9, 8][seed]))
    cells[-3:], groups = cells[:3], rng.integers(300, size=701).tolist()
    cells[-1, -1] += 1
    cls = witness.ConceptClass(cells, groups=groups if seed % 2 else None)
    found = settle_batch(Encoder(cls, Question.of()).encode_batch(range(6)), skip_inseparable=True)
    expected = witness.solve_all(cls, range(6), 1, backend="maxsat", skip_inseparable=True)
    assert found.sizes.tolist() == [result.size for result in expected]
