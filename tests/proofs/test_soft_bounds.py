"""The rule that gives each soft rival a value, and so states the bound of the linear relaxation."""

import json
import random
from fractions import Fraction

import pytest

import witness
from tests import brute_force
from tests.proofs.problems import random_problem
from witness.api.certifying import check_certificate
from witness.model.question import Question
from witness.model.results import Status
from witness.proofs import checker
from witness.proofs.instance import instance_text
from witness.solvers import tuning


def intervals(points):
    """The empty concept at the weight points², and each interval at the weight 1."""
    ends = [(low, high) for low in range(points) for high in range(low, points)]
    rows = [[0] * points, *([int(low <= x <= high) for x in range(points)] for low, high in ends)]
    return witness.ConceptClass(rows, prior=[points**2] + [1] * len(ends))


def test_a_bound_that_the_relaxation_reaches_takes_one_case(tmp_path):
    """k points leave k + 1 gaps, and a gap of g points holds g(g + 1)/2 intervals. The slack is 50."""
    cls, path = intervals(40), tmp_path / "proof"
    result = witness.Result("c1", Status.UNKNOWN, lower_bound=12, question=Question.of(rho="32/33"))
    left = {
        k: sum(g * (g + 1) // 2 for g in ((40 - k + i) // (k + 1) for i in range(k + 1))) for k in (11, 12)
    }
    assert left[12] <= 50 < left[11]
    assert witness.certify(cls, result, path) == [None]
    header, _, case, _ = path.read_text().splitlines()
    assert json.loads(header)["certificate"] == 2
    assert "@" in case
    assert check_certificate(cls, result, path) == [None]


def test_the_rule_by_hand():
    """Rows 1 to 3 are each refuted by a column of their own, and one of them may survive."""
    cls = witness.ConceptClass(["000", "100", "010", "001"], prior=[5, 3, 3, 2])
    rules = checker.Problem(
        checker.Table(instance_text(cls)), "targets", Question.of(rho="5/8").to_json(), "c1"
    )
    checker.check_tree(rules, Fraction(2), iter(["|3|1@3+2@3+3@2"]))
    for line, fault in (
        ("|3|1@3+2@3+3@9", "not closed"),
        ("|3|0@3+1@3+2@3", "need not"),
        ("|3|1@3", "not closed"),
    ):
        with pytest.raises(checker.Rejected, match=fault):
            checker.check_tree(rules, Fraction(2), iter([line]))


def test_no_values_close_a_case_that_holds_a_witness():
    rng, tried = random.Random(0), 0
    while tried < 3000:
        problem = random_problem(rng, "targets")
        if problem.optimum is None or problem.options.get("rho", "0") == "0":
            continue
        cls, question = problem.cls, problem.claim(0).question.to_json()
        rules = checker.Problem(checker.Table(instance_text(cls)), "targets", question, problem.target)
        others = [row for row in range(len(cls)) if row != cls.index(problem.target)] or [0]
        for _ in range(30):
            rows = rng.sample(others, rng.randint(1, len(others)))
            values = "+".join(f"{row}@{rng.randint(0, min(13, int(cls.weight(row)) + 1))}" for row in rows)
            with pytest.raises(checker.Rejected):
                checker.check_tree(
                    rules, problem.optimum + Fraction(1, 99), iter([f"|{rng.randint(0, 9)}|{values}"])
                )
            tried += 1


def test_shares_and_posteriors_are_proved_by_the_relaxation(tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "LP_TRIAL_IF_SHALLOW", (0, 0))
    rng, path, with_values = random.Random(1), tmp_path / "proof", {"cover": 0, "targets": 0}
    for _ in range(30):
        rows = [[int(rng.random() < 0.25) for _ in range(7)] for _ in range(25)]
        weights, costs = [rng.randint(1, 9) for _ in rows], rng.choice([None, rng.choices([1, 2, 5], k=7)])
        cls = witness.ConceptClass([[0] * 7, *rows], prior=[100, *weights], costs=costs)
        posterior = brute_force.posterior(cls, 0, rng.sample(range(7), 4))
        confident = witness.solve(cls, 0, rho=posterior)
        assert confident.cost == brute_force.optimum(cls, 0, rho=posterior)
        for result in (confident, witness.cover(cls, share=rng.choice(["0.7", "0.9"]))):
            assert witness.certify(cls, result, path, overwrite=True) == [None]
            with_values[result.kind] += "@" in path.read_text()
    assert min(with_values.values()) >= 5
