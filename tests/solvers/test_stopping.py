"""Time limits and Ctrl-C, on questions that nothing can settle.

An overrun is measured in processor time, which a busy machine does not inflate.
"""

import faulthandler
import math
import random
import signal
import sys
import threading
import time
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pytest

import witness
from tests.solvers.sparse_covers import dominating_grid, formula_as_cover
from witness.encodings.ranked import Ranked
from witness.encodings.targets import Encoder
from witness.model.question import Question
from witness.model.stop import Stop, interrupted, interruptible
from witness.solvers import auto
from witness.solvers.solution import Bounds
from witness.solvers.turns import Contender, take_turns
from witness.solvers.whole_class.sweep import sweep

LIMIT = 0.1
ALLOWANCE = 0.8  # for the limit itself and for ending: under ten times the limit
_PATIENCE = 180

table = cache(partial(witness.families.random, seed=0))


@cache
def sets(count, size, columns):
    rng = random.Random(0)
    return [rng.sample(range(columns), size) for _ in range(count)]


def costs(columns):
    return random.Random(0).choices(range(20, 40), k=columns)


@cache
def weighted():
    return table(2000, 150).replace(prior=[2000, *random.Random(0).choices(range(1, 1000), k=1999)])


@cache
def with_unknown_cells():
    rng = random.Random(0)
    return witness.ConceptClass(["".join(rng.choices("000011111?", k=60)) for _ in range(600)])


@cache
def many_witnesses():
    """Each of 40 rivals differs from the target in two columns of its own, so there are 2^40."""
    return witness.ConceptClass(["00" * 40] + ["00" * n + "11" + "00" * (39 - n) for n in range(40)])


def unproved(result):
    return not result.status.settled


def measure(name, cls, **options):
    return unproved(witness.dimensions(cls, name, **options)[name])


# Each call tells whether it was cut short. Each of these leads a back end into different loops.
COVERS = {
    "dense": lambda **run: unproved(witness.solve(table(3000, 300), 0, **run)),
    "dense with demands": lambda **run: unproved(witness.solve(table(1000, 200), 0, redundancy=3, **run)),
    "soft sets": lambda **run: unproved(witness.solve(weighted(), 0, rho="0.6", **run)),
    "sparse": lambda **run: unproved(witness.hitting_set(sets(3000, 4, 600), **run)),
    "sparse with costs": lambda **run: unproved(witness.hitting_set(sets(1500, 12, 600), costs(600), **run)),
    "graph": lambda **run: unproved(witness.hitting_set(sets(6000, 2, 700), **run)),
    "panel": lambda **run: unproved(witness.panel(table(1000, 80), **run)),
    "listing": lambda **run: not witness.witnesses(many_witnesses(), 0, **run).complete,
}
OTHERS = {
    "panel with unknown cells": lambda **run: unproved(witness.panel(with_unknown_cells(), **run)),
    "share": lambda **run: unproved(witness.hitting_set(sets(3000, 4, 600), share="0.95", **run)),
    "budget": lambda **run: unproved(witness.hitting_set(sets(8000, 4, 8000), max_cost=1000, **run)),
    "tall key": lambda workers, **run: unproved(witness.key(table(20_000, 60), **run)),
    "solve_all": lambda **run: all(map(unproved, witness.solve_all(table(3000, 300), [0], **run))),
    "curve": lambda **run: not witness.curve(weighted(), 0, **run).settled,
    "td": lambda **run: measure("td", table(1000, 200), **run),
    "rtd": lambda **run: measure("rtd", table(1000, 200), **run),
    "pbtd": lambda **run: measure("pbtd", table(1000, 200), **run),
    "nctd": lambda **run: measure("nctd", table(600, 24), **run),
    "vc": lambda **run: measure("vc", table(1000, 200), **run),
    "littlestone": lambda **run: measure("littlestone", table(2000, 200, density="0.25"), **run),
    "query_depth": lambda **run: measure("query_depth", table(1000, 200, density="0.1"), **run),
    "td_min": lambda **run: measure("td_min", table(3000, 300), **run),
    "xtd": lambda **run: measure("xtd", table(300, 100), **run),
    "star": lambda **run: measure("star", table(1000, 200), **run),
    "std": lambda **run: measure("std", table(1000, 100), **run),
    "key": lambda workers, **run: unproved(witness.key(table(1000, 200, density="0.1"), **run)),
    "find": lambda workers, **run: unproved(witness.find(9, {"vc": 2}, {"rtd": 4}, **run)),
    "minimal witnesses": lambda **run: (
        not witness.witnesses(table(300, 200), 0, minimal=True, **run).complete
    ),
    "minimal panels": lambda **run: not witness.panels(table(60, 60), minimal=True, **run).complete,
    "programs.book": lambda workers, **run: not witness.programs.book(6, **run).complete,
    "regular.teach": lambda **run: unproved(witness.regular.teach("(a|b)*a(a|b)(a|b)(a|b)", 8, **run)),
    "regular.learn": lambda workers, **run: unproved(witness.regular.learn(labelled("ab"), **run)),
    "programs.learn": lambda workers, **run: unproved(witness.programs.learn(labelled("01"), 40, **run)),
    "programs.teach_kt": lambda workers, **run: unproved(
        witness.programs.teach_kt("[>]<<<o", 40, max_length=7, **run)
    ),
}


def labelled(letters):
    rng = random.Random(0)
    return {"".join(rng.choices(letters, k=rng.randint(6, 12))): rng.randrange(2) for _ in range(150)}


@pytest.fixture(autouse=True)
def _end_a_loop_that_never_looks():
    faulthandler.dump_traceback_later(_PATIENCE, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


def assert_soon(seconds_of):
    """A first try may also pay for imports and for building its table."""
    assert seconds_of() < ALLOWANCE or seconds_of() < ALLOWANCE or seconds_of() < ALLOWANCE


def seconds_with_a_limit(call, **settings):
    start = time.process_time()
    assert call(time_limit=LIMIT, **settings)
    return time.process_time() - start


@contextmanager
def ctrl_c_during_the_work():
    """Press it once it is handled and some work is done, and yield a list for the processor time then."""
    pressed, over = [], threading.Event()

    def press():
        while signal.getsignal(signal.SIGINT) is signal.default_int_handler and not over.wait(0.005):
            pass
        due = time.process_time() + LIMIT
        while not over.wait(0.005) and time.process_time() < due:
            pass
        if not over.is_set():
            pressed.append(time.process_time())
            signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before, presser = signal.signal(signal.SIGINT, signal.default_int_handler), threading.Thread(target=press)
    presser.start()
    try:
        yield pressed
    except KeyboardInterrupt:
        pytest.fail("Ctrl-C lost the result so far.")
    finally:
        over.set()
        presser.join()
        after = signal.signal(signal.SIGINT, before)
    assert after is signal.default_int_handler


def seconds_after_ctrl_c(call, **settings):
    with ctrl_c_during_the_work() as pressed:
        assert call(**settings)
    return time.process_time() - pressed[0]


@pytest.mark.parametrize("shape", COVERS)
def test_each_back_end_keeps_a_time_limit(shape, backend):
    workers = 1 + list(COVERS).index(shape) % 2
    assert_soon(partial(seconds_with_a_limit, COVERS[shape], backend=backend, workers=workers))


@pytest.mark.parametrize("name", OTHERS)
def test_each_function_keeps_a_time_limit(name):
    assert_soon(partial(seconds_with_a_limit, OTHERS[name], workers=1))


@pytest.mark.parametrize("name", COVERS | OTHERS)
def test_each_function_hears_ctrl_c(name):
    assert_soon(partial(seconds_after_ctrl_c, (COVERS | OTHERS)[name], workers=2))


@cache
def hard_formula():
    rng = random.Random(0)
    clauses = [[v * rng.choice([1, -1]) for v in rng.sample(range(1, 601), 3)] for _ in range(2700)]
    return formula_as_cover(clauses, 600)


@pytest.mark.parametrize("name", auto.METHODS)
def test_each_method_of_auto_pauses(name):
    """Among the others, a method may get no turn within the limit."""
    suited = {
        "decomposition": partial(dominating_grid, 14, 300),
        "symmetry": partial(dominating_grid, 40, 40),
    }
    cover = suited.get(name, hard_formula)()

    def call(time_limit):
        bounds, stop = Bounds(0, cover.columns + 1), Stop(time_limit)
        steps = auto.METHODS[name].steps(auto.Features(cover, bounds, stop, 1))
        take_turns([Contender(name, steps)], bounds, stop)
        return stop.due() and not bounds.closed

    assert_soon(partial(seconds_with_a_limit, call))


def test_the_sweep_pauses():
    ranked, rows = Ranked(Encoder(table(4000, 100), Question())).table, np.arange(4000)

    def call(time_limit):
        return not list(sweep(ranked, rows, 1e12, Stop(time_limit), 1))

    assert_soon(partial(seconds_with_a_limit, call))


def test_the_prover_pauses(tmp_path):
    cls = table(2000, 100)
    results = [witness.solve(cls, 0)]

    def call(time_limit):
        reasons = witness.certify(cls, results, tmp_path / "proof", time_limit=time_limit, overwrite=True)
        return "time limit" in reasons[0]

    assert_soon(partial(seconds_with_a_limit, call))


def assert_honest(cls, result):
    assert result.status == "feasible"
    assert result.lower_bound < result.size
    assert witness.verify(cls, [result])


@pytest.mark.parametrize(("seconds", "workers"), [(0, 1), (LIMIT, 2)])
def test_a_time_limit_gives_the_best_so_far(backend, seconds, workers):
    result = witness.solve(table(3000, 300), 0, backend=backend, time_limit=seconds, workers=workers)
    assert_honest(table(3000, 300), result)
    assert "time limit" in result.reason
    assert not result.interrupted


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_gives_the_best_so_far(backend, workers):
    cls = table(3000, 300)
    with ctrl_c_during_the_work():  # a look for symmetries could outlast the wait, with no target begun
        results = witness.solve_all(cls, range(20), workers, backend=backend, symmetry=False)
    assert_honest(cls, results[0])
    assert results[-1].status == "unknown"
    assert all(result.interrupted for result in results)


def test_the_instances_in_every_witness_are_found_in_few_solves():
    """The rivals are 1,000 disjoint pairs, of which three have only one column."""
    rows = np.vstack([np.zeros(2000, np.int8), np.repeat(np.eye(1000, dtype=np.int8), 2, axis=1)])
    rows[:, [1, 1001, 1999]] = 0
    cls = witness.ConceptClass(rows)
    assert witness.witnesses(cls, 0, limit=2).in_every == ("x1", "x1001", "x1999")
    cut_short = witness.witnesses(cls, 0, limit=1, time_limit=0)
    assert cut_short.in_every is None
    assert "time limit" in cut_short.reason


def test_costs_with_a_long_common_denominator_keep_a_time_limit():
    prices = [Fraction(1, number) for number in range(1, 5001)]
    ring = [[number, (number + 1) % 5000] for number in range(5000)] + sets(5000, 5, 5000)
    assert_soon(
        partial(seconds_with_a_limit, lambda **run: unproved(witness.hitting_set(ring, prices, **run)))
    )


@pytest.mark.parametrize("length", [None, math.inf])
def test_regular_batches_that_were_not_reached_still_enclose_the_expectation(length):
    whole = witness.regular.expected(witness.regular.batches(2, length)).total
    with interruptible():
        solved = witness.regular.batches(2, length, workers=1, on_result=press_once)
        unsolved = [replace(batch, results=tuple(map(not_reached, batch.results))) for batch in solved]
        for batches in (solved, unsolved):
            enclosed = witness.regular.expected(batches).total
            assert enclosed.lower <= whole.lower <= whole.upper <= enclosed.upper


def press_once(_):
    if not interrupted():
        signal.raise_signal(signal.SIGINT)


def not_reached(result):
    return replace(result, status=witness.Status.UNKNOWN, witness=(), cost=None, lower_bound=0)
