"""This checkout against any other commit, whose Python `WITNESS_RELEASE` names."""

import argparse
import os
import sys
from collections.abc import Iterator
from statistics import median

from benchmarks.data import DATA
from benchmarks.measuring import called_by, output_of, print_table, timed
from benchmarks.timings import ONE_TARGET, PIECES, TWO_CORES
from benchmarks.workloads import WORKLOADS, available
from witness.native.paths import choose_path

START_UP = "witness solve zoo.arff"
ROUNDS, START_UP_ROUNDS = 3, 25


def ratio(first: tuple[str, str], second: tuple[str, str]) -> list[float]:
    """The best times of two Pythons and their pieces, and the ratio. They take turns, as machines drift."""
    runs = [called_by(python, "timings:main", name) for python, name in [first, second] * ROUNDS]
    times, answers = zip(*runs, strict=True)
    if any(answer != answers[0] for answer in answers):
        raise SystemExit(f"The runs disagree on {first[1]}.")
    return [min(times[::2]), min(times[1::2]), min(times[::2]) / min(times[1::2])]


def start_ups(release: str) -> tuple[float, float]:
    """The median times of a short command, for the other commit and for this one. They take turns."""
    command = "solve", DATA.resolve() / "tables" / "zoo.arff", "--name-column", "animal", "--skip-inseparable"
    pythons = [release, sys.executable] * START_UP_ROUNDS
    times = [timed(output_of, python, "-m", "witness", *command)[1] for python in pythons]
    return median(times[::2]), median(times[1::2])


def against_release(release: str, names: list[str]) -> Iterator[list[object]]:
    for name in names:
        if name == START_UP:
            theirs, ours = start_ups(release)
            yield [f"`{name}`, a new process", theirs, ours, theirs / ours]
        else:
            yield [name, *ratio((release, name), (sys.executable, name))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the starts of rows' names; by default all")
    starts = tuple(parser.parse_args().names or [""])
    release = os.environ.get("WITNESS_RELEASE") or parser.error(
        "Set WITNESS_RELEASE to the Python of another commit."
    )
    lacking = set() if DATA.is_dir() else {START_UP, *(WORKLOADS.keys() - available([]).keys())}
    names = [name for name in (*PIECES, START_UP) if name.startswith(starts) and name not in lacking]
    print(f"Vector instructions: {choose_path()}\n")
    print_table(["Seconds", "The other commit", "Now", "Times faster"], against_release(release, names))
    if TWO_CORES in names:
        *_, gain = ratio((sys.executable, ONE_TARGET), (sys.executable, TWO_CORES))
        print(f"Two cores solve one target of random-4000x100 {gain:.2f} times as fast as one.\n")


if __name__ == "__main__":
    main()
