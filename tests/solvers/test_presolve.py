"""Each rule alone, all together, and all but one, against all subsets of the columns."""

import os
from functools import cache
from itertools import compress, product

import numpy as np
import pytest

from tests.random_classes import seeded
from tests.solvers.covers import cover_of, least_cost, random_cover
from tests.solvers.sparse_covers import side_by_side, thin_cover
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import pack
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.solvers.forms import incidence_of, transposed
from witness.solvers.pipeline import Pipeline
from witness.solvers.presolve.parts import Components
from witness.solvers.presolve.reductions import reduce
from witness.solvers.presolve.shrinking import RULES, shrink

CASES = int(os.environ.get("WITNESS_TEST_CASES", "60"))


@cache
def cases():
    covers = [thin_cover(rng, rng.randint(4, 11)) for rng in seeded(4 * CASES)]
    return [(cover, least_cost(cover)) for cover in covers]


def size_once_checked(cover, expected, without, rng):
    """The least cost is kept, and solutions lift, whether or not they are cheapest."""
    rest = shrink(cover, Stop(), without)
    assert rest.paid + least_cost(rest.cover) == expected
    for chance in (0.4, 0.6, 0.8, 1):
        chosen = [column for column in range(rest.cover.columns) if rng.random() < chance]
        if rest.cover.is_solved_by(chosen):
            lifted = rest.lift(chosen)
            assert cover.is_solved_by(lifted)
            assert cover.cost_of(lifted) <= rest.paid + rest.cover.cost_of(chosen)
    return rest.cover.hard.sizes.sum()


@pytest.mark.parametrize("rule", RULES)
def test_a_rule_alone(rule):
    others, fired = set(RULES) - {rule}, 0
    for rng, (cover, expected) in zip(seeded(4 * CASES), cases(), strict=True):
        fired += size_once_checked(cover, expected, others, rng) != cover.hard.sizes.sum()
    assert fired >= 10


def test_any_choice_of_rules():
    for rng, (cover, expected) in zip(seeded(4 * CASES), cases(), strict=True):
        for without in ((), [rng.choice(RULES)], rng.sample(RULES, 5)):
            size_once_checked(cover, expected, without, rng)


def test_with_no_rule_nothing_changes():
    for cover, _ in cases():
        assert shrink(cover, Stop(), RULES).cover.hard.sizes.sum() == cover.hard.sizes.sum()


def test_the_rules_on_bits():
    shrunk = 0
    rules = ("tight sets", "implied sets", "dominated columns")
    for rng in seeded(CASES):
        cover = random_cover(rng, rng.randint(6, 11))
        if not cover.least_size and not cover.slack.grows:
            for off in product((0, 1), repeat=3):
                taken, rest = reduce(cover, Stop(), list(compress(rules, off)))
                assert cover.cost_of(taken) + least_cost(rest.cover) == least_cost(cover)
                shrunk += rest.cover.columns < cover.columns
    assert shrunk


@pytest.mark.parametrize("shape", [(0, 5), (1, 1), (64, 64), (65, 130), (200, 63)])
def test_transposition(shape):
    flags = np.random.default_rng(0).random(shape) < 0.5
    assert np.array_equal(transposed(pack(flags), shape[1]), pack(flags.T))


def test_components_add_up():
    for first in range(0, CASES, 4):
        covers, optima = zip(*cases()[first : first + 4], strict=True)
        cover = shrink(side_by_side(covers), Stop(), RULES).cover
        parts = Components(cover, incidence_of(cover))
        assert len(parts) >= 4
        assert sum(least_cost(parts[number].cover) for number in range(len(parts))) == sum(optima)


@pytest.mark.parametrize("closed", [False, True])
def test_a_long_path_or_cycle_is_left_to_no_search(closed):
    count = 100_001  # as bits, its sets would be refused
    order = np.random.default_rng(0).permutation(count)
    edges = np.sort(np.column_stack((order, np.roll(order, 1)))[0 if closed else 1 :], axis=1)
    cover = Cover(count, Sets(count, (2 * np.arange(len(edges) + 1), edges.ravel())))
    solution = Pipeline().solve(cover)
    assert (solution.status, solution.cost) == ("optimal", count // 2 + closed)
    assert cover.is_solved_by(solution.columns)
    assert set(solution.effort.seconds) == {"presolve"}


def test_unused_columns_are_never_listed(backend, monkeypatch):
    usable = Cover.usable
    monkeypatch.setattr(Cover, "usable", lambda c: usable(c) if c.columns < 10 else pytest.fail("listed"))
    cover = cover_of([[7, 4_000_000], [4_000_000, 4_999_999]], 5_000_000, forced=(12,))
    assert Pipeline(backend).solve(cover, hint=[3, 7]).columns == (12, 4_000_000)


def test_a_soft_set_that_just_fits_the_slack_may_survive():
    soft = {"soft": pack(np.eye(3, dtype=bool)), "weights": np.array([3, 3, 3]), "slack": Slack(3)}
    taken, rest = reduce(cover_of([], 3, **soft), Stop())
    assert len(taken) + least_cost(rest.cover) == 2
