"""Bounds on the average TD_w of languages that are too many, or too hard, to settle.

Each pass gives the open languages four times the work of the last, the widest gaps first, and keeps its
results in a file that `witness verify` accepts. Work is counted, not timed, so a busy machine only takes
longer. Stop at any time: the same command goes on, and `--seconds 0` only reports.
"""

import argparse
import csv
import math
import random
import time
from collections import Counter
from contextlib import closing
from itertools import count
from operator import eq
from pathlib import Path
from statistics import NormalDist, fmean, stdev

import witness
from benchmarks.measuring import print_table
from benchmarks.regular_teaching import random_language
from witness import regular
from witness.model.question import Question
from witness.model.settings import Settings
from witness.problems.job import Job
from witness.regular.batching import enclose, figures_of
from witness.regular.census import minimal_automata
from witness.regular.problem import Languages
from witness.regular.symmetry import images, leaders
from witness.runs.output import Output
from witness.runs.run import JobRun
from witness.theory.expectation.series import BatchSum
from witness.theory.interval import range_text

GROWTH = 4
CONFIDENCE = 0.95


class Survey:
    """Some languages, each standing for so many, and what the passes in a folder have found."""

    def __init__(self, taught: Languages, weights: dict[str, int], folder: Path) -> None:
        self.taught, self.weights, self.folder = taught, weights, folder
        self.job = Job.of(taught, Question(), Settings.of("auto", None, 1))
        self.bounds: dict[str, tuple[int, int]] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def work(self, first_effort: float, seconds: float) -> None:
        end = time.process_time() + seconds
        for number in count():
            path = self.folder / f"pass-{number}.jsonl"
            done = set(map(self._note, witness.read_results(path).results() if path.exists() else ()))
            left = [name for name in self.weights if name not in done and self._gap(name)]
            if left and time.process_time() < end:
                self.job.problem.effort = first_effort * GROWTH**number
                self._solve(sorted(left, key=self._gap, reverse=True), path, end)
            elif not done:
                return

    def seconds(self) -> Counter[str]:
        """The CPU time that each language has had."""
        spent = Counter[str]()
        with (self.folder / "seconds.csv").open() as log:
            for name, seconds in csv.reader(log):
                spent[name] += float(seconds)
        return spent

    def _solve(self, names: list[str], path: Path, end: float) -> None:
        run = JobRun(self.job, names, output=Output(path, resume=True, table_options=self.taught.options()))
        with closing(run.each()) as found, (self.folder / "seconds.csv").open("a", buffering=1) as log:
            before = time.process_time()
            for _, result in found:
                now = time.process_time()
                print(f"{self._note(result)},{now - before:.4f}", file=log)
                if (before := now) > end:
                    return

    def _note(self, result: witness.Result) -> str:
        lower, upper = self.bounds.get(result.concept, (0, math.inf))
        self.bounds[result.concept] = max(lower, result.lower_bound), min(upper, result.size)
        return result.concept

    def _gap(self, name: str) -> float:
        lower, upper = self.bounds.get(name, (0, math.inf))
        return upper - lower


def whole_batch(states: int, max_length: float, folder: Path) -> Survey:
    automata = list(leaders(minimal_automata(states).each()).values())
    random.Random(states).shuffle(automata)
    weights = {str(each): len(images(each)) for each in automata}
    return Survey(Languages(tuple(weights), max_length), weights, folder)


def sample(states: int, max_length: float, size: int, folder: Path) -> Survey:
    generator = random.Random(states)
    weights = Counter(str(random_language(generator, states)) for _ in range(size))
    return Survey(Languages(tuple(weights), max_length), weights, folder)


def report(survey: Survey, states: int, is_sample: bool) -> None:
    pairs = [pair for name, pair in survey.bounds.items() for _ in range(survey.weights[name])]
    print_table(("Lower", "Upper", "Languages"), [(*pair, n) for pair, n in sorted(Counter(pairs).items())])
    lower, upper = zip(*pairs, strict=True)
    total, seconds = sum(survey.weights.values()), survey.seconds().total()
    print(f"{len(pairs):,} of {total:,} languages have bounds {survey.job.problem.scope}.")
    print(f"{sum(map(eq, lower, upper)):,} are settled, after {seconds:,.0f} CPU s.")
    print(f"Sum: {sum(lower):,} to {sum(upper):,}. Average: {fmean(lower):.4f} to {fmean(upper):.4f}.")
    if is_sample or len(pairs) < total:
        errors = NormalDist().inv_cdf((1 + CONFIDENCE) / 2) / math.sqrt(len(survey.bounds))
        least, most = fmean(lower) - errors * stdev(lower), fmean(upper) + errors * stdev(upper)
        print(f"With {CONFIDENCE:.0%} confidence, the average of all is {least:.2f} to {most:.2f}.")
        each = list(survey.seconds().values())
        print(f"CPU s for each: {fmean(each):.3g} ± {errors * stdev(each):.2g}, at most {max(each):.3g}.")
    elif survey.taught.max_length == math.inf:
        figures = [*map(figures_of, regular.batches(states - 1, math.inf))]
        figures.append(BatchSum(states, total, sum(lower), sum(upper)))
        for sampling in ("zeta:5", "zeta:9/2"):
            print(f"Expected TD_w for {sampling}: {range_text(enclose(figures, sampling).total)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--states", type=int, default=4)
    parser.add_argument("--max-length", type=int, default=math.inf, help="by default all strings")
    parser.add_argument("--sample", type=int, help="so many uniformly random languages, instead of all")
    parser.add_argument("--effort", type=float, default=2e7, help="in the first pass; about nanoseconds")
    parser.add_argument("--seconds", type=float, default=3600, help="of CPU time")
    options = parser.parse_args()
    if options.sample:
        survey = sample(options.states, options.max_length, options.sample, options.folder)
    else:
        survey = whole_batch(options.states, options.max_length, options.folder)
    survey.work(options.effort, options.seconds)
    report(survey, options.states, bool(options.sample))


if __name__ == "__main__":
    main()
