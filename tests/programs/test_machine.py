import random

import numpy as np
import pytest

from tests.programs import reference
from witness import InputError, programs
from witness.model.stop import Stop, Stopped
from witness.programs.machine import NO_LABEL, run_all
from witness.programs.syntax import parse, program_blocks, program_text


def test_programs_come_by_length_and_then_by_instruction():
    listed = [program_text(code) for _, block in program_blocks(1, 5000) for code in block]
    assert listed == reference.first_programs(5000)
    assert [(start, program_text(block[0])) for start, block in program_blocks(700, 700)] == [
        (700, listed[699])
    ]


def test_runs_agree_with_the_definition():
    generator, labels = random.Random(1), set()
    texts = ("".join(generator.choices("><+-o[]", k=generator.randint(1, 14))) for _ in range(6000))
    for program in (
        p for p in texts if "o" in p and min(reference.depths(p)) == 0 == reference.depths(p)[-1]
    ):
        bits, limit = generator.choice(reference.strings(5)), generator.choice([3, 20, 200])
        done = programs.run(program, bits, limit)
        assert done == reference.run(program, bits, limit), program
        labels.add(done.label)
    assert labels == {0, 1, None}


def test_blanks_in_the_output():
    assert programs.run("<o>o>>o", "1") == (".1", 1, 7)
    assert programs.run("o", "ε") == ("", 0, 1)


@pytest.mark.parametrize(
    ("program", "bits", "output"),
    [("[<+]+o", "1", "1"), ("<<<>o", "1", "1"), ("[[<<]+o>>]", "0", "0"), ("[<<o]>o", "1", "1")],
)
def test_the_wall_stops_the_head_and_ends_only_the_innermost_loop(program, bits, output):
    done = programs.run(program, bits)
    assert (done.output, done.label) == (output, int(output))


def test_a_run_may_use_all_its_steps():
    assert (programs.run(">>o", "001", 3).label, programs.run(">>o", "001", 2).label) == (1, None)


def test_long_runs():
    block, steps = np.array([parse("[]-o"), parse("[]+o")]), 10**7
    runs = run_all(block, ["0", "", "1", "", "0", ""], steps)
    assert runs.labels.tolist() == [[NO_LABEL, 1] * 3, [NO_LABEL, 0] * 3]
    assert runs.steps.tolist() == [[steps, 3] * 3] * 2


def test_a_stop_is_heard_within_a_long_run(monkeypatch):
    answers, stop = iter([False, True]), Stop()
    monkeypatch.setattr(stop, "due", answers.__next__)
    with pytest.raises(Stopped):
        run_all(parse("[]o")[None], ["0"], 10**12, stop=stop)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("o,",), "',' at position 2"),
        (("o]",), "closes no loop at position 2"),
        (("[o",), "never closes"),
        (("><",), "Add an o"),
        ((7,), "Give a text"),
        (("o" * 20_000,), "at most 10,000"),
        (("o", "012"), "0s and 1s"),
        (("o", "0", 0), "at least 1"),
        (("o", "0", 10**12), "at most"),
    ],
)
def test_bad_runs_are_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        programs.run(*arguments)
