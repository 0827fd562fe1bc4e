"""The sweep for dense, two-valued tables, against brute force and against the search alone."""

from itertools import combinations

import numpy as np
import pytest

import witness
from witness import native
from witness.model.cover import BitTable
from witness.model.cover.bits import pack
from witness.model.stop import Stop
from witness.problems import bulk
from witness.solvers.whole_class.dense_sweep import Plan, sweep_dense


def bits_of(flags):
    return BitTable(pack(flags), pack(flags.T))


def alone_with(flags, columns):
    patterns = flags[:, columns] @ (1 << np.arange(len(columns)))
    return np.bincount(patterns)[patterns] == 1


def walk(flags, is_open, size, pivot):
    rows, columns, *_ = native.sweep.sweep_dense(*bits_of(flags), is_open, size, pivot, 10**12, Stop().check)
    return dict(zip(rows.tolist(), columns.tolist(), strict=True))


def test_each_pivot_gives_the_rows_that_brute_force_finds_alone(vector_path):
    alone = 0
    for seed in range(30):
        rng, size = np.random.default_rng(seed), 4 + seed % 3
        rows = rng.integers(2, 14) * 2**size + rng.integers(64)
        flags, is_open = rng.random((rows, 10)) < rng.uniform(0.3, 0.7, 10), rng.random(rows) < rng.random()
        for pivot in range(3, 10):
            expected = np.zeros(rows, bool)
            for columns in combinations(range(10), size):
                if columns[3] == pivot:
                    expected |= alone_with(flags, columns)
            found = walk(flags, is_open, size, pivot)
            assert sorted(found) == np.flatnonzero(expected & is_open).tolist(), (seed, pivot)
            assert all(alone_with(flags, columns)[row] for row, columns in found.items())
            alone += len(found)
    assert alone > 1000


@pytest.mark.parametrize("pivot", [3, 8, 17, 32, 33, 64, 70, 130])
def test_one_planted_witness_is_found_in_any_part_and_within_or_beyond_the_sample(vector_path, pivot):
    """A random table of this height has no witness of five columns."""
    rng = np.random.default_rng(pivot)
    for part in range(8):
        flags, row = rng.random((1500, pivot + 4)) < 0.5, (part + pivot) % 2 * 1499
        columns = [*sorted(rng.choice(pivot - 1, 2, replace=False).tolist()), pivot - 1, pivot, pivot + 3]
        flags[row, columns[:3]] = [part & 1, part & 2, part & 4]
        agreeing = (flags[:, columns] == flags[row, columns]).all(axis=1) & (np.arange(1500) != row)
        flags[agreeing, columns[part % 3]] ^= True
        assert walk(flags, np.ones(1500, bool), 5, pivot) == {row: columns}


@pytest.mark.parametrize("seed", range(8))
def test_the_optima_are_those_of_the_search_alone(seed, monkeypatch):
    """The tables have twins, a constant column, a complement of a column, and other labels than 0 and 1."""
    rng = np.random.default_rng(seed)
    cells = (rng.random((330, 22)) < 0.5).astype(int)
    cells[:3], cells[:, 0], cells[:, 2] = cells[3:6], 1, 1 - cells[:, 1]
    cls = witness.ConceptClass(cells * rng.integers(1, 4, 22), prior=rng.integers(1, 9, 330).tolist())
    options = {"measure": "td", "skip_inseparable": seed % 2 == 1, "forbid": ["x5"] * (seed % 3 == 0)}
    monkeypatch.setattr(bulk, "plan_for", lambda *_: None)
    expected = witness.solve_all(cls, workers=1, **options)
    monkeypatch.setattr(bulk, "has_parts_to_sweep", lambda _: True)
    monkeypatch.setattr(bulk, "plan_for", lambda *_: Plan(5 + seed // 4, 10**6))
    results = witness.solve_all(cls, workers=1 + seed % 2, **options)
    assert [(r.size, r.inseparable) for r in results] == [(r.size, r.inseparable) for r in expected]
    assert any("sweep" in result.stats["seconds"] for result in results)


@pytest.mark.parametrize(
    ("changes", "cell"),
    [
        ({"prior": range(1, 331)}, 0),
        ({"groups": [0, 1] * 165}, 0),
        ({"costs": [2] * 22}, 0),
        ({}, 2),
        ({}, None),
    ],
)
def test_a_table_with_more_than_two_labels_or_other_terms_is_not_swept(changes, cell, monkeypatch):
    cells = (np.random.default_rng(0).random((330, 22)) < 0.5).astype(int).astype(object)
    cells[7, 7] = cell
    monkeypatch.setattr(bulk, "has_parts_to_sweep", lambda _: True)
    monkeypatch.setattr(bulk, "plan_for", lambda *_: Plan(5, 10**6))
    results = witness.solve_all(witness.ConceptClass(cells, **changes), workers=1)
    assert not any("sweep" in result.stats["seconds"] for result in results)


@pytest.mark.parametrize(("gain", "stop", "bound"), [(8, Stop(), 6), (8, Stop(0), 0), (0.5, Stop(), 0)])
def test_only_a_finished_sweep_raises_the_bounds(gain, stop, bound):
    flags, lowers = np.random.default_rng(0).random((1500, 40)) < 0.5, np.zeros(1500, np.int64)
    assert not list(sweep_dense(bits_of(flags), np.arange(1000), Plan(5, gain), lowers, stop, 1))
    assert lowers.tolist() == [bound] * 1000 + [0] * 500


@pytest.mark.parametrize(("density", "is_swept"), [(0.5, True), (0.1, False)])
def test_the_sweep_is_chosen_where_the_search_is_slow(density, is_swept):
    cls = witness.ConceptClass(np.random.default_rng(0).random((1100, 48)) < density)
    results = witness.solve_all(cls, workers=1)
    assert any("sweep" in result.stats["seconds"] for result in results) == is_swept
    sample = range(0, len(cls), 11)
    assert [results[row].size for row in sample] == [r.size for r in witness.solve_all(cls, sample)]
