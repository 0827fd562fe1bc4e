"""TD_w of every language over two letters up to a number of states, and the expectation over all of them."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from witness.errors import VerificationError, listed
from witness.formats.files import FilePath
from witness.formats.results.forms import document_of
from witness.model.progress import under_way
from witness.model.question import Question
from witness.model.results import Result
from witness.model.settings import Settings
from witness.model.stop import abrupt, interrupted, interruptible
from witness.problems.job import Job
from witness.problems.results import none_reached
from witness.regular.census import minimal_automata
from witness.regular.pool import ALL_STRINGS
from witness.regular.problem import Languages
from witness.regular.symmetry import carry_over, leaders
from witness.runs.output import Output
from witness.runs.run import JobRun, OnResult
from witness.strings.words import length_scope
from witness.theory import expectation
from witness.theory.batches import Batch, Batches, total_size
from witness.theory.expectation.series import BatchSum, Expected, expected_from_batches
from witness.theory.interval import as_json

PROPOSITION_5_SAMPLING = "zeta:5"

_CONFORMANCE_BOUND = "2k^2-k-1"
_STATES_SOLVED_AT_ONCE = 2


class LanguageBatches(Batches):
    """A batch for each number of states."""

    languages: Languages

    @staticmethod
    def of(languages: Languages, results: Mapping[str, Result]) -> "LanguageBatches":
        """Group the results, which are given by name, of all the languages up to a number of states."""
        assert isinstance(languages.targets, int)
        solved, cumulative = LanguageBatches(), 0
        solved.languages = languages
        for k in range(1, languages.targets + 1):
            names = minimal_automata(k).names()
            if lacking := [name for name in names if name not in results]:
                raise VerificationError(f"The batches lack results for {listed(lacking)}.")
            cumulative += len(names)
            solved.append(Batch(k, cumulative, tuple(results[name] for name in names)))
        return solved

    @property
    def scope(self) -> str:
        """The strings among which the results hold."""
        length = self.languages.max_length
        return length_scope(length) if isinstance(length, int) else ALL_STRINGS

    def figures(self, sampling: str) -> dict[str, Any]:
        """The JSON keys that follow from the results: each batch's figures, and the expectation."""
        return {
            "batches": list(map(_batch_entry, self)),
            "scope": self.scope,
            "expected": as_json(expected(self, sampling).total),
            "proposition_5": proposition_5(sampling),
            "sampling": sampling,
        }

    def to_document(
        self, table_options: Mapping[str, Any] | None = None, sampling: str = PROPOSITION_5_SAMPLING
    ) -> dict[str, Any]:
        """What `witness regular batches --json` prints."""
        results = [result for batch in self for result in batch.results]
        document = document_of(results, self.languages.options())
        return (
            {key: document[key] for key in document if key != "results"} | self.figures(sampling) | document
        )


@lru_cache(8)
def proposition_5(sampling: str) -> Fraction | None:
    """The paper's bound on the expected TD_w."""
    return expectation.expected(sampling=sampling, bound="3k^3").total.upper


def optima_of(batch: Batch) -> dict[int, int]:
    """How many of a batch's optimal results have each size."""
    sizes = Counter(len(result.witness) for result in batch.results if result.status == "optimal")
    return dict(sorted(sizes.items()))


def _batch_entry(batch: Batch) -> dict[str, Any]:
    figures = {"sum": total_size(batch.results), "average": batch.average, "max": batch.maximum}
    entry = {"states": batch.complexity, "count": batch.count, "optima": optima_of(batch)}
    return entry | {name: as_json(figure) for name, figure in figures.items()}


def batches(
    states: int = 3,
    max_length: float | None = None,
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
    client: Any = None,
    output: FilePath | None = None,
    resume: bool = False,
    overwrite: bool = False,
    on_result: OnResult | None = None,
) -> LanguageBatches:
    """Solve the languages over a and b of up to so many states, and group the results by states.

    The keywords are those of `witness.solve_all`. Only one language is solved, and kept in `output`, of those
    that complement and letter swap map onto each other. `on_result` hears of them all.

    Args:
        states: From 1 to 4.
        max_length: The longest string to show, by default 2 · states − 2; or `math.inf`.

    >>> [str(batch.average.value) for batch in batches(2, math.inf)]
    ['1', '3']
    """
    languages = Languages.up_to(states, max_length)
    with abrupt(), under_way(lambda: "Listing the languages"):
        job = Job.of(
            languages.table(), Question(), Settings.of(backend, time_limit, workers, symmetry=symmetry)
        )
        by_states = [minimal_automata(k).each() for k in range(1, states + 1)]
        solved = leaders(automaton for batch in by_states for automaton in batch)
    run = JobRun(job, list(solved), client, Output(output, resume, overwrite, languages.options()))
    found: dict[str, Result] = {}

    def spread(result: Result) -> None:
        for image in carry_over(solved[job.problem.find(result.concept)], result):
            found[image.concept] = image
            if on_result is not None:
                on_result(image)

    with interruptible():
        run.results(spread)
        left = [row for row, name in enumerate(job.problem.names) if name not in found]
        found |= {result.concept: result for result in none_reached(job.problem, left, job.settings.backend)}
    return LanguageBatches.of(languages, found)


def expected(solved: Sequence[Batch], sampling: str = PROPOSITION_5_SAMPLING) -> Expected:
    """Enclose the expected TD_w of all regular languages over two letters, with all strings allowed.

    `solved` is what `batches` returns. A later batch k averages between k and (2k + 1)(k − 1).
    """
    return enclose(list(map(figures_of, solved)), sampling)


def enclose(figures: Sequence[BatchSum], sampling: str) -> Expected:
    """Bounds on the expectation, given bounds over all strings on the sums of the first batches."""
    return expected_from_batches(figures, sampling, _CONFORMANCE_BOUND, "k")


def figures_of(batch: Batch) -> BatchSum:
    """Bounds on the sum of a batch's TD_w, if strings of any length may be shown."""
    # The conformance bound starts at two states. One example tells the two languages of one state apart.
    upper = batch.count if batch.complexity == 1 else total_size(batch.results).upper
    return BatchSum(batch.complexity, batch.count, _least_over_all_strings(batch), upper)


def _least_over_all_strings(batch: Batch) -> int:
    """A lower bound on the batch's sum that holds however long the strings are."""
    k = batch.complexity
    if k <= _STATES_SOLVED_AT_ONCE and batch.results[0].scope != ALL_STRINGS and not interrupted():
        batch = batches(k, math.inf, workers=1)[-1]
    return sum(
        max(k, int(each.lower_bound or 0)) if each.scope == ALL_STRINGS else k for each in batch.results
    )
