"""This checkout against any other commit, whose Python `WITNESS_RELEASE` names."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from statistics import median
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

from benchmarks.data import DATA
from benchmarks.measuring import calling, output_of, print_table, timed
from benchmarks.timings import ON_PUBLIC_DATA, ONE_TARGET, PIECES, TWO_CORES
from benchmarks.workloads import WORKLOADS, available
from witness.native.paths import choose_path

START_UP = "witness solve zoo.arff"
LEAST_PAIRS, ENOUGH_SECONDS = 10, 6

Timer = Callable[[], float]


def in_turns(first: Timer, second: Timer) -> list[float]:
    """The median time of each, and the median ratio. They alternate, since machines drift."""
    first(), second()  # loads the modules
    pairs: list[tuple[float, float]] = []
    while len(pairs) < LEAST_PAIRS or sum(map(sum, pairs)) < ENOUGH_SECONDS:
        pairs += [(first(), second()), (second(), first())[::-1]]
    return [*map(median, zip(*pairs, strict=True)), median(one / other for one, other in pairs)]


@contextmanager
def piece(python: str, name: str, answers: set[str]) -> Iterator[Timer]:
    """A process that does a piece of work on request. Both commits must add the same to `answers`."""
    command = [python, *calling("timings:main", name)]
    with (
        TemporaryDirectory() as elsewhere,
        Popen(command, stdin=PIPE, stdout=PIPE, cwd=elsewhere, text=True) as process,
    ):

        def timer() -> float:
            print(file=process.stdin, flush=True)
            seconds, answer = json.loads(process.stdout.readline())
            answers.add(json.dumps(answer))
            if len(answers) > 1:
                raise SystemExit(f"The runs disagree on {name}.")
            return seconds

        yield timer


def compared(first: tuple[str, str], second: tuple[str, str]) -> list[float]:
    """The times of two Pythons, each with its piece, and their ratio."""
    answers: set[str] = set()
    with piece(*first, answers) as one, piece(*second, answers) as other:
        return in_turns(one, other)


def start_up(python: str) -> float:
    command = "solve", DATA.resolve() / "tables" / "zoo.arff", "--name-column", "animal", "--skip-inseparable"
    return timed(output_of, python, "-m", "witness", *command)[1]


def against_release(release: str, names: list[str]) -> Iterator[list[object]]:
    for name in names:
        if name == START_UP:
            timers = partial(start_up, release), partial(start_up, sys.executable)
            yield [f"`{name}`, a new process", *in_turns(*timers)]
        else:
            yield [name, *compared((release, name), (sys.executable, name))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the starts of rows' names; by default all")
    starts = tuple(parser.parse_args().names or [""])
    release = os.environ.get("WITNESS_RELEASE") or parser.error(
        "Set WITNESS_RELEASE to the Python of another commit."
    )
    lacking = (
        set() if DATA.is_dir() else {START_UP, *ON_PUBLIC_DATA, *(WORKLOADS.keys() - available([]).keys())}
    )
    names = [name for name in (*PIECES, START_UP) if name.startswith(starts) and name not in lacking]
    print(f"Vector instructions: {choose_path()}\n")
    print_table(["Seconds", "The other commit", "Now", "Times faster"], against_release(release, names))
    if TWO_CORES in names:
        *_, gain = compared((sys.executable, ONE_TARGET), (sys.executable, TWO_CORES))
        print(f"Two cores solve one target of random-4000x100 {gain:.2f} times as fast as one.\n")


if __name__ == "__main__":
    main()
