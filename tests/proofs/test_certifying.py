"""`certify` and `check_certificate`, on what the solvers return."""

import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import witness
from witness import InputError, VerificationError, families
from witness.api.certifying import certify, check_certificate
from witness.model.results import Status
from witness.model.set_system import SetSystem
from witness.proofs import checker, instance
from witness.solvers import tuning


@pytest.fixture
def path(tmp_path):
    return tmp_path / "proof"


def count_cases(table, results, path, kind="targets", **options):
    """Certify and check the results, and count the cases that it took."""
    assert all(result.status.settled for result in results)
    assert certify(table, results, path, kind, **options) == [None] * len(results)
    assert check_certificate(table, results, path, kind) == [None] * len(results)
    return sum("|" in line for line in path.read_text().splitlines())


def test_table1_is_certified_for_several_questions_in_one_file(table1, backend, path):
    questions = [{"measure": "td"}, {}, {"rho": "0.5"}, {"rho": "0.9"}, {"rho": "0.999"}, {"rho": 1}]
    results = [r for options in questions for r in witness.solve_all(table1, backend=backend, **options)]
    assert {result.status for result in results} == {"optimal", "infeasible"}
    count_cases(table1, results, path)
    assert check_certificate(table1, results[::-3], path) == [None] * 12


def test_halfplanes_take_few_cases(path):
    cls = families.halfplanes(5, 5)
    assert count_cases(cls, witness.solve_all(cls, measure="td"), path) < 2 * 402


def test_equal_light_rivals_are_counted_rather_than_listed(path):
    cls = witness.ConceptClass(np.vstack([np.zeros(16), np.eye(16)]), prior=[16] + [1] * 16)
    result = witness.solve(cls, 0, rho="3/4")
    assert result.size == 11  # at most 16/3 of the 16 may survive
    assert count_cases(cls, [result], path) == 1


@pytest.mark.parametrize("near", [3, 23, 24, 25, 60])
def test_a_twin_is_not_lost_behind_rivals_that_a_required_example_refutes(near, path):
    cls = witness.ConceptClass([[0, 0], *([label + 1, 0] for label in range(near)), [0, 1]])
    result = witness.solve(cls, 0, require=["x1"], forbid=["x2"])
    assert result.status == "infeasible"
    count_cases(cls, [result], path)


def test_a_cover_with_costs_closes_by_its_relaxation(data, path, tmp_path):
    system = witness.read(data / "covers" / "scp41.txt")
    published = witness.Result("cover", Status.OPTIMAL, cost=429, lower_bound=429, kind="cover")
    assert count_cases(system, [published], path, instance=tmp_path / "sets.json") < 10
    assert checker.main(str(tmp_path / "sets.json"), str(path)) == 0


@pytest.mark.parametrize("sets", [[], [[]], [[1, 2], [2, 3], [1, 3], [4]]])
def test_a_set_system_is_a_cover_whatever_the_kind(sets, path):
    system = SetSystem.of(sets, {1: 2, 2: "1/2", 3: 1, 4: 0})
    count_cases(system, [witness.cover(system)], path)


def test_a_panel_adds_pairs_until_its_proof_holds(path, monkeypatch):
    monkeypatch.setattr(tuning, "PROOF_FIRST_SETS", 2)
    monkeypatch.setattr(tuning, "PAIRS_PER_ROUND", 2)
    monkeypatch.setattr(tuning, "PROOF_SETS_ADDED", 2)
    cls = families.random(14, 10)
    count_cases(cls, [witness.panel(cls)], path, "panel")


def test_a_bound_short_of_the_optimum_is_certified_but_proves_no_more(path):
    cls = families.powerset(4)
    result = witness.solve(cls, 0, "td")
    weaker = replace(result, status=Status.FEASIBLE, lower_bound=Fraction(5, 2))
    assert certify(cls, weaker, path) == check_certificate(cls, weaker, path) == [None]
    with pytest.raises(VerificationError, match=r"a bound of 5/2 for .*, not 4"):
        check_certificate(cls, result, path)


@pytest.mark.parametrize(
    ("limit", "why"), [({"max_bytes": 50}, "too large"), ({"time_limit": 0}, "time limit")]
)
def test_an_uncertified_result_says_why_and_never_passes(limit, why, path):
    cls = families.parities(4).replace(prior=None, complexity=None)
    results = [witness.solve(cls, 0), witness.solve(cls, 1, forbid=cls.instances)]
    reasons = certify(cls, iter(results), path, **limit)
    assert why in reasons[0]
    assert (reasons[1] is None) == ("max_bytes" in limit)
    assert check_certificate(cls, results, path, allow_uncertified=True) == reasons
    with pytest.raises(VerificationError, match=f"uncertified.*{why}"):
        check_certificate(cls, results, path)


def test_a_table_past_the_limit_is_uncertified(table1, path, monkeypatch):
    monkeypatch.setattr(instance, "MAX_CELLS", 41)
    result = witness.solve(table1, "c4")
    assert "42 cells" in certify(table1, result, path)[0]
    with pytest.raises(VerificationError, match="too large"):
        check_certificate(table1, result, path)


def test_a_proof_serves_only_its_own_class_question_target_and_kind(table1, path):
    result = witness.solve(table1, "c4")
    certify(table1, result, path)
    for other in (table1.replace(tail=None), table1.replace(prior=[6, 5, 4, 3, 2, 1])):
        with pytest.raises(VerificationError, match="another class"):
            check_certificate(other, result, path)
    for other in (witness.solve(table1, "c4", rho="1/2"), witness.solve(table1, "c3")):
        with pytest.raises(VerificationError, match="no proof for"):
            check_certificate(table1, other, path, allow_uncertified=True)
    with pytest.raises(VerificationError, match="not 'panel'"):
        check_certificate(table1, replace(result, concept="panel"), path, "panel")


def test_a_false_optimum_is_exposed_and_the_old_file_is_kept(table1, path):
    path.write_text("before")
    with pytest.raises(
        VerificationError, match="'c4' is false: there is a witness of cost 2, with 'x3', 'x4'"
    ):
        certify(table1, replace(witness.solve(table1, "c4"), cost=3, lower_bound=3), path, overwrite=True)
    assert path.read_text() == "before"


def test_names_stay_text(path):
    cls = witness.ConceptClass(["10", "01", "11"], ['"end"', "a\n|0|", "ρ\u2028"], ["|", "+"])
    results = witness.solve_all(cls, require=["|"])
    assert certify(cls, results, path) == check_certificate(cls, results, path) == [None] * 3


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[]", b"[" * 100_000, b'{"certificate": 2}'])
def test_other_files_are_rejected(content, table1, path):
    path.write_bytes(content)
    with pytest.raises(VerificationError, match="rejected"):
        check_certificate(table1, witness.solve(table1, "c4"), path)


@pytest.mark.parametrize("function", [certify, check_certificate])
def test_bad_arguments_name_the_cure(function, table1, path):
    result = witness.solve(table1, "c4")
    if function is check_certificate:
        certify(table1, [], path)
    for arguments, message in [
        (("table1.json", result, path), "Expected a ConceptClass"),
        ((table1, [3], path), "not a result"),
        ((table1, result, path, "panels"), "Did you mean 'panel'"),
        ((table1, result, path, "panel"), "not of the kind 'panel'"),
        ((table1, result, path / "below"), "Cannot"),
    ]:
        with pytest.raises(InputError, match=message):
            function(*arguments)


def test_the_proof_does_not_overwrite_its_instance(table1, path):
    with pytest.raises(InputError, match="is both"):
        certify(table1, [], path, instance=path)


def test_solving_loads_nothing_of_the_proofs():
    code = "import sys, witness as w; w.solve(w.ConceptClass(['0', '1']), 0); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert "witness.solvers" in loaded
    assert "witness.proofs" not in loaded


def test_a_proof_does_without_the_relaxation_if_ortools_cannot_be_loaded(monkeypatch, tmp_path):
    tried = []

    def clash(*_):
        tried.append(True)
        raise ImportError

    monkeypatch.setattr("witness.proofs.prover.Relaxation", clash)
    monkeypatch.setattr(tuning, "LP_TRIAL_IF_SHALLOW", (1, 0))
    cls = witness.families.random(60, 20, seed=1)
    assert witness.certify(cls, witness.solve_all(cls, workers=1), tmp_path / "proof") == [None] * 60
    assert tried
