"""Hard panels on one core, each beside a goal, and beside the commit whose Python `WITNESS_RELEASE` names."""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

import witness
from benchmarks.data import DATA
from benchmarks.measuring import called_by, figure, print_table


def public(file: str, seed: int) -> witness.ConceptClass:
    return witness.read(DATA / "tables" / file)


def genotypes(rows: int, columns: int, unknown: float, seed: int) -> witness.ConceptClass:
    """Independent diploid sites, whose minor alleles have frequencies from 0.05 to 0.5."""
    rng = np.random.default_rng(seed)
    cells = rng.binomial(2, rng.uniform(0.05, 0.5, columns), (rows, columns))
    return witness.ConceptClass(np.where(rng.random(cells.shape) < unknown, np.nan, cells))


def coin_flips(rows: int, columns: int, seed: int) -> witness.ConceptClass:
    return witness.ConceptClass(np.random.default_rng(seed).random((rows, columns)) < 0.5)


class Goal(NamedTuple):
    name: str
    table: Callable[[int], witness.ConceptClass]
    redundancy: int = 1
    size: int | None = None
    """The size to reach. Without one, the goal is a proof."""
    bound: int = 0


GOALS = (
    Goal("maize, 281 × 3,093", partial(public, "mdp_genotype.hmp.txt"), size=10),
    Goal("maize, redundancy 2", partial(public, "mdp_genotype.hmp.txt"), 2, size=15),
    Goal("barley, 1,000 × 12,671", partial(public, "barley.vcf.gz"), size=16, bound=10),
    Goal("genotypes, 200 × 2,000, 3% unknown, redundancy 2", partial(genotypes, 200, 2000, 0.03), 2, size=10),
    Goal("genotypes, 200 × 300", partial(genotypes, 200, 300, 0)),
    Goal("random, 60 × 200", partial(coin_flips, 60, 200)),
)


def measure(number: int, seed: int, time_limit: float) -> None:
    """Print the bounds on one panel, and the CPU seconds that it took without reading the table."""
    goal = GOALS[number]
    cls = goal.table(seed)
    witness.panel(coin_flips(20, 30, 0), workers=1)  # loads the solver
    began = time.process_time()
    result = witness.panel(cls, redundancy=goal.redundancy, time_limit=time_limit, workers=1)
    print(json.dumps([result.lower_bound, result.size, time.process_time() - began]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[""], help="the starts of rows' names; by default all")
    parser.add_argument("--seed", type=int, default=1, help="of the generated tables")
    parser.add_argument("--time-limit", type=float, default=10)
    arguments, release = parser.parse_args(), os.environ.get("WITNESS_RELEASE")

    def measured(python: str, number: int) -> tuple[int, int, float]:
        lower, size, seconds = called_by(
            python, "panel_goals:measure", number, arguments.seed, arguments.time_limit
        )
        return lower, size, seconds

    def cell(lower: int, size: int, seconds: float) -> str:
        return f"{size}, proved in {figure(seconds)} s" if lower == size else f"{lower} to {size}"

    def rows() -> Iterator[list[object]]:
        for number, goal in enumerate(GOALS):
            is_public = getattr(goal.table, "func", None) is public
            if not goal.name.startswith(tuple(arguments.names)) or (is_public and not DATA.is_dir()):
                continue
            lower, size, seconds = ours = measured(sys.executable, number)
            wanted = "a proof" if goal.size is None else f"size {goal.size}"
            wanted += f", bound {goal.bound}" * bool(goal.bound)
            is_met = size <= (goal.size or lower) and lower >= goal.bound
            row: list[object] = [goal.name, wanted, cell(*ours), "yes" if is_met else "no"]
            if release:
                theirs = measured(release, number)
                if theirs[0] > size or lower > theirs[1]:
                    raise SystemExit(f"The two commits disagree on {goal.name}.")
                faster = "over " * (theirs[0] < theirs[1]) + figure(theirs[2] / seconds)
                row += [cell(*theirs), faster if lower == size else ""]
            yield row

    headers = ["Table", "Goal", f"Within {arguments.time_limit:g} s", "Met"]
    print_table(headers + ["The other commit", "Times faster"] * bool(release), rows())


if __name__ == "__main__":
    main()
