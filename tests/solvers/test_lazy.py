"""The counterexample loop, and each of its two methods alone, against all subsets of the columns."""

from dataclasses import replace

import numpy as np
import pytest

from tests.random_classes import seeded
from tests.solvers.covers import cover_of, least_cost, random_cover
from witness.errors import VerificationError
from witness.model.cover import Cover
from witness.model.cover.bits import pack
from witness.solvers import lazy
from witness.solvers.lazy import solve_lazily
from witness.solvers.pipeline import Pipeline


@pytest.fixture(params=["both", "rounds", "search"])
def methods(request, monkeypatch):
    def idle(*_):
        yield 10**18

    for name in {"rounds", "search"} - {request.param} if request.param != "both" else ():
        monkeypatch.setattr(lazy._Loop, name, idle)


def hidden(cover, **options):
    """Solve a cover whose sets come one at a time."""
    bare = replace(cover, hard=cover.hard[:0], demands=None)
    return solve_lazily(bare, lambda chosen: cover.hard[cover.missed(chosen)[:1]].bits, Pipeline(), **options)


def test_sets_that_demand_what_they_can(methods):
    for rng in seeded(40):
        drawn, demand, heard = random_cover(rng, rng.randint(6, 11)), rng.choice([1, 1, 2, 3]), []
        demands = np.minimum(drawn.hard.sizes, demand)
        cover = Cover(drawn.columns, drawn.hard, demands, costs=drawn.costs, forced=drawn.forced)
        solution = hidden(
            cover, demand=demand, on_bound=lambda *bounds, heard=heard: heard.append(bounds[:2])
        )
        expected = least_cost(cover)
        assert (solution.cost, solution.lower) == (expected, expected)
        assert cover.is_solved_by(solution.columns)
        assert all(lower <= expected <= upper for lower, upper in heard)
        assert heard[-1:] in ([], [(expected, expected)])
        assert solution.effort.root_bound <= expected


def test_an_empty_set_from_the_oracle_means_no_solution(methods):
    assert solve_lazily(cover_of([[0, 1]], 3), lambda _: pack(np.zeros((1, 3), bool)), Pipeline()).infeasible


def test_an_oracle_that_cannot_be_satisfied_ends_the_loop(methods):
    cover = cover_of([[0]], 3)
    assert solve_lazily(cover, lambda _: cover.hard.bits, Pipeline(), demand=2).infeasible
    with pytest.raises(VerificationError):
        solve_lazily(cover, lambda _: cover.hard.bits, Pipeline())


def test_an_oracle_out_of_time_claims_nothing(methods):
    solution = solve_lazily(cover_of([[0, 1]], 3), lambda _: None, Pipeline())
    assert (solution.status, solution.lower <= 1) == ("unknown", True)


def test_solves_that_outlast_their_allowance_start_again(monkeypatch):
    draw = np.random.default_rng(0)
    cover = cover_of([draw.choice(70, 5, replace=False).tolist() for _ in range(170)], 70)
    monkeypatch.setattr("witness.solvers.tuning.FIRST_ROUND_ALLOWANCE", 1000)
    solution = solve_lazily(cover, lambda _: cover.hard.bits[:0], Pipeline())
    assert solution.lower == solution.cost == Pipeline("search").solve(cover).cost
