import signal
from fractions import Fraction

import pytest

from tests import brute_force
from tests.programs import reference
from witness import ConceptClass, InputError, programs, solve
from witness.programs import census
from witness.programs.shortest import proposition_9


def test_each_concept_has_its_first_program_and_that_codeword():
    first = {}
    for index, program in enumerate(reference.first_programs(2**11 - 1), start=1):
        if None not in (labels := reference.labels(program, 3, 12)):
            first.setdefault(labels, (program, Fraction(1, 2 ** len(reference.codeword(index)))))
    cls = programs.concepts(11, max_length=3, steps=12)
    assert {cls.row(name): (name, cls.weight(name)) for name in cls.concepts} == first


def test_the_tail_is_the_later_codewords():
    tail = programs.concepts(5).tail
    assert tail.mass == 1 - sum(Fraction(1, 2 ** len(reference.codeword(index))) for index in range(1, 32))
    assert tail.max_weight == Fraction(1, 2 ** len(reference.codeword(32)))


@pytest.mark.parametrize("rho", [None, "9/10"])
def test_teaching_against_brute_force(rho, backend):
    cls = programs.concepts(9, max_length=2)
    for name in cls.concepts:
        result = programs.teach(name + "><", rho, index_bits=9, max_length=2, backend=backend, workers=1)
        assert (result.concept, result.size) == (name, brute_force.optimum(cls, name, rho=rho))
        assert "within 200 steps" in result.scope


def test_the_expectation_encloses_that_of_a_longer_list():
    longer = programs.concepts(14, max_length=2)
    total = sum(longer.weight(name) * brute_force.optimum(longer, name) for name in longer.concepts)
    assert programs.expected(longer).weighted_sum.lower == total
    assert (total - 1) ** 2 < 2, "Proposition 1"
    found = programs.expected(programs.concepts(6, max_length=2))
    assert found.weighted_sum.lower < total < found.weighted_sum.upper
    assert found.mean.lower < total / sum(longer.prior) < found.mean.upper


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: programs.teach("[]o", index_bits=4), "does not halt on 0"),
        (lambda: programs.teach(">>>o", index_bits=4), "Raise the number of index bits"),
        (lambda: programs.concepts(0), "at least 1"),
        (lambda: programs.concepts(99), "at most 28"),
        (lambda: programs.concepts(4, max_length=99), "at most 10"),
        (lambda: programs.expected(None), "witness.programs.concepts"),
    ],
)
def test_bad_questions_are_refused(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_proposition_9_can_fail_for_a_prefix_code():
    rows = [[int(row == column) for column in range(16)] for row in range(-1, 16)]
    result = solve(ConceptClass(rows, complexity=[1] + [5] * 16), 0, rho="3/4")
    # With s singletons left, the posterior is 16 / (16 + s), so at most 5 may be.
    assert (result.size, proposition_9(0, Fraction(3, 4), 1)) == (11, 6)


LATE = ">>>>>>>>o"  # its index has 28 bits


def test_a_time_limit_ends_the_listing_of_programs(cli):
    listed, late = (
        programs.teach(each, index_bits=28, max_length=9, time_limit=0.05) for each in (">o", LATE)
    )
    assert (listed.status, listed.size) == (
        "optimal",
        programs.teach(">o", index_bits=8, max_length=9).size,
    )
    assert (late.status, late.concept) == ("unknown", LATE)
    assert "index bits" in late.reason
    assert cli("programs", "teach", ">o", "--index-bits", 28, "--rho", 0.9, "--time-limit", 0.05).status == 3
    assert cli("programs", "batches", "--index-bits", 28, "--time-limit", 0).status == 3


@pytest.mark.parametrize(("program", "is_listed"), [("o", True), (">>>o", False)])
def test_ctrl_c_during_the_listing_leaves_a_result(program, is_listed, monkeypatch):
    blocks = census.program_blocks

    def interrupted(first, last):
        if first == 8:
            signal.raise_signal(signal.SIGINT)
        return blocks(first, last)

    monkeypatch.setattr(census, "program_blocks", interrupted)
    result = programs.teach(program, index_bits=20)
    assert "the programs of 3 index bits" in result.reason
    assert (result.cost is not None, result.interrupted) == (is_listed, not result.settled)
