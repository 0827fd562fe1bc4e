"""The least surviving weight within a budget, against a table over all subsets of columns."""

import random
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import witness
from tests.random_classes import seeded
from tests.solvers.covers import random_cover
from witness.model.cover import Slack
from witness.model.cover.bits import pack
from witness.model.settings import BACKENDS
from witness.model.stop import Stop
from witness.solvers.budget import solve_within
from witness.solvers.pipeline import Pipeline

COLUMNS = 8


def random_case(rng):
    cover, draw = random_cover(rng, COLUMNS), np.random.default_rng(rng.getrandbits(32))
    weights = sorted((rng.randint(1, rng.choice([1, 40])) for _ in range(25)), reverse=True)
    weights = np.array(weights) if rng.random() < 0.8 else np.array([w * 3**50 + w % 3 for w in weights])
    cover = replace(
        cover,
        hard=cover.hard[:0],
        demands=None,
        least_size=0,
        soft=pack(draw.random((len(weights), COLUMNS)) < 0.25),
        weights=weights,
        slack=rng.choice(
            [Slack(), Slack(0, Fraction(rng.randint(1, 200), 3), Fraction(rng.randint(1, 3), 3))]
        ),
    )
    return cover, rng.randint(0, cover.cost_of(cover.usable()) * 2 // 3)


def left_by(cover, chosen):
    mask = sum(1 << column for column in chosen)
    sets = zip(cover.soft[:, 0].tolist(), cover.weights, strict=True)
    return sum(int(w) for s, w in sets if not s & mask) + cover.slack.tail * cover.slack.decay ** len(chosen)


def least_left(cover, budget):
    subsets = ([j for j in range(COLUMNS) if mask >> j & 1] for mask in range(2**COLUMNS))
    affordable = (s for s in subsets if set(cover.forced) <= set(s) and cover.cost_of(s) <= budget)
    return min((left_by(cover, s) for s in affordable if set(s) <= set(cover.usable())), default=None)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_least_weight_is_found_and_proved(backend):
    for rng in seeded(15):
        cover, budget = random_case(rng)
        found = solve_within(
            cover, budget, Pipeline(backend), hint=rng.sample(cover.usable(), rng.randint(0, 2))
        )
        expected = least_left(cover, budget)
        assert (found is None) == (expected is None)
        if expected is not None:
            assert found.left == found.least_left == expected == left_by(cover, found.columns)
            assert cover.cost_of(found.columns) <= budget
            assert set(cover.forced) <= set(found.columns) <= set(cover.usable())


def test_work_that_is_cut_short_has_true_bounds():
    gaps = 0
    for rng in seeded(30):
        cover, budget = random_case(rng)
        found, expected = solve_within(cover, budget, Pipeline(stop=Stop(0))), least_left(cover, budget)
        if expected is not None:
            assert found.least_left <= expected <= found.left == left_by(cover, found.columns)
            gaps += found.least_left < found.left
    assert gaps


def test_sparse_and_dense_sets_give_the_same_first_answer(monkeypatch):
    monkeypatch.setattr("witness.solvers.tuning.GRACE_FOR_A_BUDGET", 600)
    rng = random.Random(0)
    sets = [rng.sample(range(1500), 3) for _ in range(1500)]
    sparse = witness.hitting_set(sets, max_cost=100, time_limit=0)
    monkeypatch.setattr("witness.solvers.tuning.WORDS_PER_SPARSE_WORD", 10**9)
    assert witness.hitting_set(sets, max_cost=100, time_limit=0) == sparse
    assert sparse.size == 100


def test_presolve_is_skipped_for_many_soft_sets_after_the_stop(monkeypatch):
    monkeypatch.setattr("witness.solvers.tuning.MOST_SOFT_WORDS_AFTER_A_STOP", 0)
    monkeypatch.delattr("witness.solvers.pipeline.shrink")
    found = witness.hitting_set([[1, 2], [1, 3], [1, 4], [5]], share="3/4", time_limit=0)
    assert [example.instance for example in found.witness] == [1]
