"""Against brute force: every true bound has a proof, and no text passes as the proof of a false one."""

import json
import random
import re
from fractions import Fraction

import pytest

from tests.proofs.problems import random_problem
from witness import VerificationError
from witness.api.certifying import certify, check_certificate
from witness.proofs import checker
from witness.proofs.instance import instance_text
from witness.solvers import tuning

A_LITTLE = Fraction(1, 1000)


def proof_of(problem, path):
    assert certify(problem.cls, [problem.claim(problem.optimum)], path, problem.kind, overwrite=True) == [
        None
    ]
    return path.read_text().splitlines()


def accepts(table, lines):
    try:
        return all(claim.uncertified is None for claim in list(checker.check(table, lines)))
    except checker.Rejected:
        return False


def table_of(problem):
    return checker.Table(instance_text(problem.cls))


def with_bound(lines, bound):
    return [lines[0], json.dumps(json.loads(lines[1]) | {"bound": str(bound)}), *lines[2:]]


def feasible_problems(seed, count):
    rng = random.Random(seed)
    while count:
        if (problem := random_problem(rng)).optimum is not None:
            count -= 1
            yield rng, problem


@pytest.mark.parametrize("kind", ["targets", "panel", "cover"])
@pytest.mark.parametrize("relaxed", [False, True])
def test_true_bounds_are_proved_and_false_ones_disproved(kind, relaxed, tmp_path, monkeypatch):
    if relaxed:
        monkeypatch.setattr(tuning, "LP_TRIAL_IF_SHALLOW", (0, 0))
    rng, path = random.Random(f"{kind}{relaxed}"), tmp_path / "proof"
    for _ in range((200 if kind == "targets" else 60) // (1 + relaxed)):
        problem = random_problem(rng, kind)
        proof_of(problem, path)
        assert check_certificate(problem.cls, [problem.claim(problem.optimum)], path, kind) == [None]
        for bound in () if problem.optimum is None else (problem.optimum + A_LITTLE, None):
            with pytest.raises(VerificationError, match="is false"):
                certify(problem.cls, [problem.claim(bound)], path, kind, overwrite=True)
            with pytest.raises(VerificationError, match="proves a bound of"):
                check_certificate(problem.cls, [problem.claim(bound)], path, kind)


def test_a_raised_claim_is_rejected(tmp_path):
    for _, problem in feasible_problems(1, 200):
        lines, table = proof_of(problem, tmp_path / "proof"), table_of(problem)
        assert accepts(table, lines)
        assert not accepts(table, with_bound(lines, problem.optimum + A_LITTLE))
        assert not accepts(table, with_bound(lines, "infeasible"))


def test_a_dropped_case_or_a_cut_is_rejected(tmp_path):
    for rng, problem in feasible_problems(2, 100):
        lines, table = proof_of(problem, tmp_path / "proof"), table_of(problem)
        raised = with_bound(lines, problem.optimum + A_LITTLE)
        for dropped, line in enumerate(lines):
            assert not accepts(table, raised[:dropped] + raised[dropped + 1 :])
            if not re.match(r"\d+\|", line):  # without a line that takes one column, the tree is still whole
                assert not accepts(table, lines[:dropped] + lines[dropped + 1 :])
        text = "\n".join(lines)
        for cut in [*rng.sample(range(len(text)), 10), *range(len(text) - 12, len(text))]:
            assert not accepts(table, text[:cut].splitlines())


def test_swapped_rivals_columns_and_prices_never_rescue_a_false_bound(tmp_path):
    for rng, problem in feasible_problems(3, 150):
        lines = with_bound(proof_of(problem, tmp_path / "proof"), problem.optimum + A_LITTLE)
        table = table_of(problem)

        def swap(match, rng=rng, problem=problem):
            return str(rng.randrange(len(problem.cls) + 1)) if rng.random() < 0.3 else match[0]

        for _ in range(20):
            cases = [re.sub(r"\d+", swap, line) for line in lines[2:-1]]
            assert not accepts(table, [*lines[:2], *cases, lines[-1]])


def test_no_demands_close_a_case_that_holds_a_witness():
    """The one rule, tried directly: the case that holds everything must stay open at the optimum."""
    tried = 0
    for rng, problem in feasible_problems(4, 300):
        question = problem.claim(0).question.to_json()
        rules = checker.Problem(table_of(problem), problem.kind, question, problem.target)
        rows = [str(row) for row in range(len(problem.cls))]
        for _ in range(40):
            demands = [f"{rng.randint(0, 9)}*{_rivals(rng, problem, rows)}" for _ in range(rng.randint(0, 3))]
            line = f"|{rng.randint(0, 9)}|{' '.join(demands)}"
            with pytest.raises(checker.Rejected) as caught:
                checker.check_tree(rules, problem.optimum + A_LITTLE, iter([line]))
            tried += bool(demands) and "not closed" in str(caught.value)
    assert tried > 2000


def _rivals(rng, problem, rows):
    if problem.kind == "panel":
        return ":".join(rng.choices(rows, k=2))
    return "+".join(rng.choices(rows, k=rng.randint(1, 6) if "rho" in problem.options else 1))


def test_a_proof_for_another_class_is_rejected_even_with_a_forged_digest(tmp_path):
    forgeries = 0
    for rng, problem in feasible_problems(5, 150):
        lines = proof_of(problem, tmp_path / "proof")
        other = random_problem(rng, problem.kind)
        table = table_of(other)
        assert not accepts(table, lines)
        if other.optimum is not None and other.optimum < problem.optimum:
            header = {"certificate": 1, "kind": other.kind, "class": table.digest}
            claim = {"question": other.claim(0).question.to_json(), "target": other.target}
            forged = [json.dumps(header), json.dumps(claim), *lines[2:]]
            assert not accepts(table, with_bound(forged, problem.optimum))
            forgeries += 1
    assert forgeries > 20
