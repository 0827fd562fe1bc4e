"""TD_w of every language of three states over all strings, with a second proof of each lower bound."""

import argparse
import csv
import math
import time
from pathlib import Path

from benchmarks.measuring import print_table, timed
from witness import regular
from witness.cli.commands.regular import BATCH_HEADERS, batch_row
from witness.regular.symmetry import images, leaders
from witness.theory.batches import Batch
from witness.theory.expectation import expected
from witness.theory.interval import range_text


def confirm(batch: Batch, seconds: float) -> None:
    """MaxSAT on the vectors of states, for one language of each set of images."""
    results = list(batch.results)
    automata = [regular.Automaton.parse(result.concept) for result in results]
    counts = {size: [0, 0] for size in sorted({result.size for result in results})}
    for place, target in leaders(automata).items():
        size = results[place].size
        again = regular.teach(target, math.inf, backend="maxsat", time_limit=seconds, workers=1)
        if not again.lower_bound <= size <= again.size:
            raise SystemExit(f"The two methods disagree on {target}.")
        counts[size][0] += len(images(target))
        counts[size][1] += len(images(target)) * (again.lower_bound == size)
    print_table(("TD_w", "Languages", "Confirmed"), [(size, *pair) for size, pair in counts.items()])


def write_table(batch: Batch, path: Path) -> None:
    with path.open("w", encoding="utf-8") as stream:
        table = csv.writer(stream, lineterminator="\n")
        table.writerow(["language", "TD_w", "witness"])
        for result in batch.results:
            witness = " ".join(string + "-+"[label] for string, label in result.witness)
            table.writerow([result.concept, result.size, witness])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--states", type=int, default=3)
    parser.add_argument("--max-length", type=int, default=math.inf, help="by default all strings")
    parser.add_argument("--seconds", type=float, default=60, help="for the second method on each language")
    parser.add_argument("--table", type=Path, help="write the last batch's witnesses to this CSV file")
    options = parser.parse_args()
    began = time.process_time()
    solved, seconds = timed(regular.batches, options.states, options.max_length)
    print(f"Solved in {seconds:.1f} s, and {time.process_time() - began:.1f} CPU s.\n")
    if options.table:
        write_table(solved[-1], options.table)
    print_table(BATCH_HEADERS, map(batch_row, solved))
    rows = []
    for delta, sampling in (("1", "zeta:5"), ("1/2", "zeta:9/2")):
        paper = expected(sampling=sampling, bound="3k^3").total
        rows.append([delta, range_text(regular.expected(solved, sampling).total), range_text(paper)])
    print_table(("δ", "Expected TD_w", "Proposition 5"), rows)
    if options.max_length == math.inf:
        confirm(solved[-1], options.seconds)


if __name__ == "__main__":
    main()
