"""Identification keys against all possible keys."""

import json
from fractions import Fraction
from functools import cache, partial
from itertools import combinations, product

import pytest

import witness
from tests.random_classes import seeded
from witness.solvers import tuning
from witness.theory.dimensions.checker.facts import Facts
from witness.theory.dimensions.checker.games import check_mean_depth_at_least


def all_depths(rows, groups, skip):
    """For each key that asks no question twice, the deepest leaf of each concept. None if there is no key."""
    states = [{s for row in rows if row[j] is not None for s in row[j]} for j in range(len(rows[0]))]

    def are_rivals(a, b):
        apart = any(
            x is not None and y is not None and not x & y for x, y in zip(rows[a], rows[b], strict=True)
        )
        return groups[a] != groups[b] and (apart or not skip)

    @cache
    def keys(among, columns):
        if not any(are_rivals(*pair) for pair in combinations(among, 2)):
            return {(0,) * len(rows)}
        found = set()
        for j in columns:
            parts = [tuple(r for r in among if rows[r][j] is None or s in rows[r][j]) for s in states[j]]
            for below in product(*(keys(part, columns - {j}) for part in parts)) if parts else ():
                found.add(tuple((r in among) + max(each[r] for each in below) for r in range(len(rows))))
        return found

    return keys(tuple(range(len(rows))), frozenset(range(len(states))))


def random_table(rng):
    blur, width, labels = rng.choice([0, 0.15, 0.3]), rng.randint(2, 5), rng.choice(["01", "01", "abc"])

    def cell():
        vague = [None, None, frozenset(rng.sample(labels, 2))]
        return rng.choice(vague) if rng.random() < blur else frozenset(rng.choice(labels))

    rows = [[cell() for _ in range(width)] for _ in range(rng.randint(1, 7))]
    groups = rng.choices("pqrs", k=len(rows)) if rng.random() < 0.3 else None
    prior = [Fraction(rng.choice([1, 1, 2, 7, 30]), 3) for _ in rows] if rng.random() < 0.7 else None
    return rows, witness.ConceptClass(rows, groups=groups, prior=prior)


@pytest.mark.parametrize("memory", [200_000_000, 1_000])
def test_both_optima_are_those_of_all_keys(memory, monkeypatch):
    monkeypatch.setattr(tuning, "REMEMBERED_BYTES", memory)
    for rng in seeded(200 if memory > 1_000 else 40):
        (rows, cls), skip = random_table(rng), rng.random() < 0.7
        depths, weights = (
            all_depths(rows, cls.groups or range(len(rows)), skip),
            list(map(cls.weight, range(len(cls)))),
        )
        shallowest, quickest = (witness.key(cls, expected=e, skip_inseparable=skip) for e in (False, True))
        assert shallowest.status == quickest.status == ("optimal" if depths else "infeasible")
        if depths:
            assert shallowest.depth == min(map(max, depths))
            least = min(sum(w * d for w, d in zip(weights, each, strict=True)) for each in depths)
            assert quickest.expected_depth == least / sum(weights)
            replay = partial(check_mean_depth_at_least, Facts(cls, skip), spend=lambda _: None)
            replay(quickest.expected_depth)
            with pytest.raises(witness.VerificationError, match="There is a key"):
                replay(quickest.expected_depth + Fraction(1, 1000))


def test_a_complete_table_has_the_depth_of_its_membership_queries():
    assert witness.key(witness.families.warmuth()).depth == 4
    assert witness.key(witness.families.singletons(6), expected=True).expected_depth == Fraction(20, 6)


def test_thresholds_under_a_geometric_prior_are_asked_in_order():
    cls = witness.families.thresholds(4).replace(prior=[8, 4, 2, 1, 1])
    found = witness.key(cls, expected=True)
    assert (found.depth, found.expected_depth, witness.key(cls).depth) == (4, Fraction(15, 8), 3)


@pytest.mark.parametrize("expected", [False, True])
def test_a_time_limit_leaves_a_key_and_a_bound(expected, monkeypatch):
    monkeypatch.setattr(tuning, "GRACE_FOR_A_KEY", 600)
    found = witness.key(witness.families.random(100, 40, density=0.1), expected=expected, time_limit=0)
    assert (found.status, found.reason) == ("feasible", "The time limit was reached.")
    assert 0 < found.lower_bound < (found.expected_depth if expected else found.depth)


@pytest.mark.parametrize(
    ("cls", "message"),
    [
        (witness.ConceptClass(["0", "1"], prior=[1, 1], tail=witness.Tail(1, "1/2")), "has a tail"),
        ([[0], [1]], "Expected a ConceptClass"),
    ],
)
def test_what_has_no_key_is_refused(cls, message):
    with pytest.raises(witness.InputError, match=message):
        witness.key(cls)


@pytest.fixture
def table(tmp_path):
    (tmp_path / "taxa.csv").write_text("species,a,b,c\nelm,1,1,?\nash,1,0,1\nyew,0,?,1\noak,1,0,0\n")
    return tmp_path / "taxa.csv"


def test_a_concept_with_an_unknown_cell_is_found_whatever_it_answers(cli, table):
    assert "Depth 3, expected depth 9/4." in cli("key", table, "--expected").out
    saved = json.loads(cli("key", table, "--json").out)
    assert (saved["status"], saved["depth"], saved["lower_bound"]) == ("optimal", 3, 3)


@pytest.mark.parametrize(
    ("alter", "line"),
    [
        (lambda saved: None, "key: 3, replayed; confirmed by a fresh search"),
        (lambda saved: saved.update(depth=2, lower_bound=2), "The key's depth is 3"),
        (lambda saved: saved.update(expected_depth="2"), "on average"),
        (lambda saved: saved.update(lower_bound=2), "mean 'feasible'"),
        (lambda saved: saved["questions"][0]["answers"].pop(), "no answer for"),
    ],
)
def test_verify_replays_a_saved_key(cli, table, alter, line):
    alter(saved := json.loads(cli("key", table, "--json").out))
    table.with_suffix(".json").write_text(json.dumps(saved))
    assert line in cli("verify", table, table.with_suffix(".json"), "--recheck").out


def test_verify_replays_the_bound_on_a_small_expected_depth(cli, table):
    table.with_suffix(".json").write_text(cli("key", table, "--expected", "--json").out)
    assert cli("verify", table, table.with_suffix(".json")).out == "key: 9/4, replayed\n"


def test_a_key_to_groups_names_them(cli, table):
    table.write_text("species,kind,a,b\nelm,broad,1,1\nash,broad,1,0\nyew,needle,0,1\n")
    assert cli("key", table, "--group-column", "kind").out.splitlines()[3].split()[-1] == "broad"
    saved = cli("key", table, "--group-column", "kind", "--json").out
    for text, status in ((saved, 0), (saved.replace("broad", "needle"), 1)):
        table.with_suffix(".json").write_text(text)
        assert cli("verify", table, table.with_suffix(".json")).status == status


def test_twins_are_named_with_the_cure(cli, table):
    table.write_text("species,a,b\nelm,1,?\nash,1,0\nyew,0,1\n")
    assert "'elm' from 'ash'. Use --skip-inseparable" in cli("key", table).out
    assert "elm, ash" in cli("key", table, "--skip-inseparable").out
