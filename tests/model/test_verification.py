import random
import subprocess
import sys

import pytest

import witness
from tests import brute_force
from tests.random_classes import random_class, random_rho, seeded
from witness.model.question import Question
from witness.solvers.pipeline import Pipeline
from witness.solvers.solution import Solution
from witness.verification.targets import Referee


def accepts(referee, target, examples):
    try:
        referee.check(target, examples)
    except witness.VerificationError:
        return False
    return True


def test_the_referee_accepts_exactly_the_witnesses():
    for rng in seeded(150):
        cls = random_class(rng, tail=rng.random() < 0.3, most_columns=5)
        target = rng.randrange(len(cls))
        plain = {"redundancy": rng.randint(1, 3), "skip_inseparable": rng.random() < 0.5}
        options = rng.choice([plain, {"rho": random_rho(rng, cls, target)}, {"measure": "td"}])
        referee, valid = Referee(cls, Question.of(**options)), brute_force.witnesses(cls, target, **options)
        for columns in brute_force.subsets(range(len(cls.instances))):
            examples = [witness.Example(cls.instances[j], cls.row(target)[j]) for j in columns]
            assert accepts(referee, target, examples) == (columns in valid)


def test_a_wrong_label_or_a_repeated_example_is_rejected(table1):
    referee, x3, x4 = Referee(table1, Question()), witness.Example("x3", 0), witness.Example("x4", 0)
    assert accepts(referee, 3, [x3, x4])
    assert not accepts(referee, 3, [x3, x4, witness.Example("x5", 0)])
    assert not accepts(referee, 3, [x3, x4, x4])


@pytest.mark.parametrize(
    "lie", [Solution((3,), 1, 1, "cpsat"), Solution(None, 0, 0, "cpsat", infeasible=True)]
)
def test_a_solver_that_lies_is_caught_before_the_user_sees_it(table1, monkeypatch, lie):
    monkeypatch.setattr(Pipeline, "solve", lambda *_, **__: lie)
    with pytest.raises(witness.VerificationError):
        witness.solve(table1, "c4", backend="cpsat")


def modules_loaded_by(code):
    script = f"import sys\n{code}\nprint(*sys.modules, file=sys.stderr)"
    return subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stderr.split()


def test_the_verifier_imports_no_encoding_and_no_solver():
    loaded = modules_loaded_by("import witness.verification.targets, witness.verification.panels")
    assert "witness.verification.targets" in loaded
    assert not [name for name in loaded if name.startswith(("witness.solvers", "witness.encodings"))]


def test_a_tiny_class_is_solved_without_loading_another_solver(instances):
    path = str(instances / "table1.json")
    loaded = modules_loaded_by(f"from witness.cli import main; main(['solve', {path!r}, '--rho', '0.95'])")
    assert "witness.solvers" in loaded
    assert not {"ortools", "pysat", "pandas"} & set(loaded)


def test_a_long_witness_is_judged_as_a_short_one_is(monkeypatch):
    def verdicts():
        for seed in range(200):
            rng = random.Random(seed)
            cls = witness.ConceptClass(
                [rng.choices([0, 1, 2, None], k=7) for _ in range(4)], prior=[1, 3, 2, 1]
            )
            question = Question.of(redundancy=1 + seed % 2, skip_inseparable=seed % 3 == 0)
            referee = Referee(cls, question)
            try:
                yield referee.check(0, referee.all_examples(0)[seed % 4 == 0 :])
            except witness.VerificationError as error:
                yield str(error)

    one_by_one = list(verdicts())
    monkeypatch.setattr("witness.verification.targets._LONG", 0)
    assert list(verdicts()) == one_by_one
    assert {type(verdict) for verdict in one_by_one} == {str, tuple}
