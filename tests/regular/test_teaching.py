import random
import signal
import threading

import pytest

import witness
from tests.regular import reference
from witness import native, regular
from witness.model.stop import Stop
from witness.regular import Automaton, referee, rivals, search
from witness.regular.machines import tables_of
from witness.regular.sat import fitting_automaton
from witness.regular.suites import conformance_suite
from witness.solvers import tuning


def assert_is_witness(examples, target):
    (only,) = reference.fitting(examples, target.alphabet, target.states)
    assert only.minimal() == target


@pytest.mark.parametrize("max_length", [2, 3])
def test_two_states_agree_with_the_table(max_length, backend):
    for row in witness.solve_all(regular.languages(2, max_length))[::2]:
        lesson = regular.teach(Automaton.parse(row.concept), max_length, backend=backend, workers=1)
        assert (lesson.status, lesson.size) == ("optimal", row.size)
        assert_is_witness(lesson.witness, lesson.automaton)
        # Three examples teach each language of two states, and two teach none.
        assert lesson.optimal_over_all_strings is (lesson.size <= 3)


@pytest.mark.parametrize(("states", "max_length", "count"), [(3, 4, 10), (3, 6, 10), (4, 6, 1)])
def test_larger_targets_agree_with_the_table(states, max_length, count):
    cls = regular.languages(states, max_length)
    for row in witness.solve_all(cls, random.Random(max_length).sample(cls.concepts, count)):
        lesson = regular.teach(Automaton.parse(row.concept), max_length, time_limit=None, workers=1)
        assert (lesson.status, lesson.size) == ("optimal", row.size)
        columns = [cls.column(example.instance) for example in lesson.witness]
        fits = (cls.codes[:, columns] == [example.label for example in lesson.witness]).all(axis=1)
        left = [each for each in fits.nonzero()[0] if cls.complexity[each] <= lesson.automaton.states]
        assert left == [cls.index(row.concept)]


@pytest.mark.parametrize("lacking", ["structures", "guesses", "strings", "splitting"])
def test_each_method_can_be_spared(monkeypatch, lacking):
    if lacking in ("structures", "guesses"):
        for module in (rivals, search, referee):
            monkeypatch.setattr(module, "can_list", lambda *shape: False)
    if lacking == "guesses":
        monkeypatch.setattr(tuning, "MOST_FITTING_GUESSES", 0)
    if lacking == "strings":
        monkeypatch.setattr(tuning, "MOST_STATES_FOR_DENSE_SEARCH", 0)
    if lacking == "splitting":
        monkeypatch.setattr(search.Splitting, "steps", lambda *arguments: (work for work in ()))
    cls = regular.languages(3, 5)
    for row in witness.solve_all(cls, range(0, len(cls), 100)):
        assert regular.teach(Automaton.parse(row.concept), 5, workers=1).size == row.size


@pytest.mark.parametrize(("alphabet", "states", "max_length"), [("a", 4, 6), ("xyz", 2, 2)])
def test_other_alphabets_agree_with_a_table(alphabet, states, max_length):
    found = reference.all_languages(alphabet, states)
    cls = witness.ConceptClass(list(found), complexity=[each.states for each in found.values()])
    for row, target in list(enumerate(found.values()))[::9]:
        assert regular.teach(target, max_length, workers=1).size == witness.solve(cls, row).size


def test_a_language_that_needs_longer_strings():
    short, long = regular.teach("ε|.*a", 2), regular.teach("ε|.*a", 3)
    assert (short.size, short.optimal_over_all_strings) == (4, False)
    assert (long.size, long.optimal_over_all_strings) == (3, True)
    assert long.scope == "among strings up to length 3"


def test_short_strings_teach_exactly_the_languages_that_they_single_out():
    generator, statuses = random.Random(2), set()
    for _ in range(12):
        target = reference.random_target(generator, 3)
        everything = [(string, target.accepts(string)) for string in reference.strings("ab", 3)]
        lesson = regular.teach(target, 3, workers=1)
        assert (lesson.status == "optimal") == (len(reference.fitting(everything, "ab", 3)) == 1)
        statuses.add(lesson.status)
    assert statuses == {"optimal", "infeasible"}
    assert "No string this short refutes" in regular.teach("aaaa", 2).reason


def test_the_learner_returns_what_was_taught():
    generator = random.Random(3)
    for states, alphabet in [(1, "ab"), (2, "abc"), (2, "01"), (3, "ab"), (3, "ab"), (5, "a")] * 2:
        target = reference.random_target(generator, states, alphabet)
        found = regular.learn(regular.teach(target, workers=1).witness, alphabet)
        assert (found.automaton, found.unique) == (target, True)


@pytest.mark.parametrize("time_limit", [0, 1])
def test_ten_states_have_a_witness_and_a_bound_at_the_time_limit(time_limit):
    target = reference.random_target(random.Random(4), 10)
    lesson = regular.teach(target, time_limit=time_limit, workers=1)
    assert lesson.status == "feasible"
    assert 10 <= lesson.lower_bound < lesson.size <= 21 * 9
    found = regular.learn(lesson.witness, time_limit=None)
    assert (found.automaton, found.unique) == (target, True)


def test_ctrl_c_inside_the_sat_solver_leaves_the_witness(monkeypatch):
    from pysat.solvers import Cadical195

    solve, threads = Cadical195.solve_limited, []

    def interrupted(solver, **keywords):
        if not threads:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        threads.append(threading.current_thread())
        return solve(solver, **keywords)

    monkeypatch.setattr(Cadical195, "solve_limited", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        lesson = regular.teach(".*abbab", workers=1)
    finally:
        signal.signal(signal.SIGINT, before)
    assert (lesson.status, lesson.interrupted) == ("feasible", True)
    assert threading.main_thread() not in threads  # there PySAT would raise an error of its own


def test_the_default_strings_always_hold_a_witness():
    lesson = regular.teach("a{9}", time_limit=0)
    assert lesson.size is not None
    assert "longer ones" in lesson.scope
    assert regular.teach("a{9}", 8, time_limit=0).status == "unknown"


def test_the_classical_witnesses_are_valid_and_within_their_bounds():
    generator = random.Random(5)
    for k in [1, 2, 2, *[3] * 25]:
        target = reference.random_target(generator, k)
        table, suite = regular.lstar(target), conformance_suite(target)
        assert_is_witness(table, target)
        assert_is_witness([(string, target.accepts(string)) for string in suite], target)
        assert len(table) <= 3 * k**3
        assert k == 1 or len(suite) <= (2 * k + 1) * (k - 1)


def test_bits_count_a_label_and_a_gamma_codeword_for_each_example():
    codewords = {"ε": "1", "a": "010", "b": "011", "aa": "00100", "aaa": "0001000"}
    for string, codeword in codewords.items():
        assert regular.bits([witness.Example(string, 1)], "ab") == len(codeword) + 1


def test_all_sources_of_rivals_against_brute_force():
    generator = random.Random(6)
    for _ in range(40):
        target = reference.random_target(generator, 3)
        shown = generator.sample(reference.strings("ab", 4), generator.randrange(20))
        sample = {string: target.accepts(string) for string in shown}
        rival = fitting_automaton(sample, "ab", 3, Stop(), target)
        assert (rival is None) == (len(reference.fitting(sample.items(), "ab", 3)) == 1)
        assert rival is None or rival.minimal() != target
        spelled = [list(map("ab".index, string)) for string in sample]
        quick = native.regular.fitting_rivals(tables_of([target]), spelled, 5, 10**6, Stop().check)
        assert (rival is None) == (not len(quick)) == (referee.rival_left(target, shown, Stop()) is None)
        for table in quick:
            found = Automaton("ab", table[:, :2].tolist(), table[:, 2].tolist())
            assert found.minimal() != target
            assert all(reference.accepts(found, string) == label for string, label in sample.items())


@pytest.mark.parametrize(
    ("language", "options", "message"),
    [
        ("a{40}", {}, "at most 32 states"),
        ("a", {"max_length": 10**9}, "at most 14"),
        ("a", {"max_length": -1}, "at least 0"),
        ("a", {"backend": "magic"}, "no back end"),
        ("a", {"time_limit": -1}, "time limit"),
    ],
)
def test_bad_options_are_refused(language, options, message):
    with pytest.raises(witness.InputError, match=message):
        regular.teach(language, **options)
