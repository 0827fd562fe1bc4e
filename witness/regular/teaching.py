"""A minimum witness for one regular language, against all others with no more states."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from witness.formats.files import FilePath
from witness.model.question import Question
from witness.model.results import Example, Result, Status
from witness.model.settings import Settings
from witness.model.stop import Stop, interruptible
from witness.problems.job import Job
from witness.regular.expressions import automaton
from witness.regular.machines import Automaton
from witness.regular.pool import StringPool, checked_length
from witness.regular.problem import Languages, examples_of, teachable
from witness.regular.referee import check_witness
from witness.regular.search import WitnessSearch
from witness.regular.suites import observation_table
from witness.runs.output import Output
from witness.runs.run import JobRun
from witness.solvers import tuning
from witness.strings.words import EMPTY, gamma_bits, number_of

DEFAULT_SECONDS = 60.0


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson(Result):
    """A result whose instances are strings, and whose concept is the target's automaton as text."""

    automaton: Automaton = field(repr=False)
    optimal_over_all_strings: bool | None = None
    """False if a smaller witness is known to exist, and `None` if that is open."""
    max_length: float | None = field(default=None, repr=False)

    @property
    def languages(self) -> Languages:
        """The language as it is recorded in a result file, in place of a table."""
        return Languages((self.concept,), self.max_length, self.automaton.alphabet)

    def more_claims(self) -> dict[str, Any]:
        return {"optimal_over_all_strings": self.optimal_over_all_strings}

    @classmethod
    def subject_of(cls, results: Sequence[Any]) -> dict[str, Any]:
        first = results[0].languages
        alike = (
            isinstance(each, Lesson) and replace(each.languages, targets=first.targets) == first
            for each in results
        )
        return replace(first, targets=tuple(each.concept for each in results)).options() if all(alike) else {}


def teach(
    language: str | Automaton,
    max_length: float | None = None,
    *,
    alphabet: str | None = None,
    backend: str = "auto",
    time_limit: float | None = DEFAULT_SECONDS,
    workers: int | None = None,
    symmetry: bool = True,
    client: Any = None,
    output: FilePath | None = None,
    resume: bool = False,
    overwrite: bool = False,
) -> Lesson:
    """Find the fewest labelled strings that leave no other language with as few states.

    Args:
        language: A regular expression or an automaton.
        max_length: The longest string to show, or `math.inf`. By default some strings that hold a witness.
        alphabet: The letters of an expression; by default those in it, filled up to ab or 01 if they fit.
        backend: "cpsat" or "maxsat" to leave the lower bound to that solver.
        time_limit: Seconds, or `None` for no limit. Beyond four states a proof can take very long.
        workers: The threads to use; by default one for each CPU.
        symmetry: Makes no difference here, since the search over strings never looks for symmetries.
        client: A Dask client, or a scheduler's address, to solve on a cluster.
        output: A JSON Lines file to keep the result in.
        resume: Keep the result in `output` if it is settled, and else its better bounds.
        overwrite: Replace `output` if it exists.

    >>> lesson = teach("ε|(a|b)*a", math.inf)
    >>> lesson.status, lesson.size, lesson.scope
    ('optimal', 3, 'over all strings')
    """
    settings = Settings.of(backend, time_limit, workers, symmetry=symmetry)
    with interruptible():
        stop, target = Stop(settings.time_limit), teachable(automaton(language, alphabet))
        if max_length is not None and max_length != math.inf:
            max_length = checked_length(max_length, len(target.alphabet))
        taught = Languages((str(target),), max_length, target.alphabet)
        kept = Output(output, resume, overwrite, taught.options())
        job = Job.of(taught, Question(), settings)
        (result,) = (
            [job.solve()] if client is None and output is None else JobRun(job, None, client, kept).results()
        )
        everywhere = None
        if result.status is Status.OPTIMAL:
            everywhere = max_length == math.inf or is_least_over_all_strings(target, result.witness, stop)
    parts = {part.name: getattr(result, part.name) for part in fields(Result)}
    return Lesson(**parts, automaton=target, optimal_over_all_strings=everywhere, max_length=max_length)


def automaton_keys(target: Automaton) -> dict[str, Any]:
    """An automaton as the keys of a JSON object."""
    return {"automaton": str(target), "states": target.states, "alphabet": target.alphabet}


def comparison(target: Automaton, result: Result) -> dict[str, dict[str, int | None]]:
    """The size, in examples and in bits, of a result's witness, of L*'s table and of the paper's bound."""
    k, alphabet, table = target.states, target.alphabet, lstar(target)
    stated = len(alphabet) == 2  # the paper's figures are for two letters
    return {
        "witness": {"size": result.size, "bits": result.size and bits(result.witness, alphabet)},
        "lstar": {"size": len(table), "bits": bits(table, alphabet)},
        "paper": {
            "size": 3 * k**3 if stated else None,
            "bits": 6 * k**3 * k.bit_length() if stated else None,
        },
    }


def lstar(language: str | Automaton, alphabet: str | None = None) -> tuple[Example, ...]:
    """The examples in the last observation table of Angluin's L*, which are a witness.

    >>> [example.instance for example in lstar("(a|b)*b")]
    ['ε', 'a', 'b', 'ba', 'bb']
    """
    target = teachable(automaton(language, alphabet))
    return examples_of(target, observation_table(target))


def bits(witness: Iterable[Example], alphabet: str) -> int:
    """A witness's length in bits: for each example its label, and its string's place in Elias gamma code.

    >>> bits([Example("ε", 1), Example("b", 0)], "ab")
    6
    """
    return sum(1 + gamma_bits(1 + number_of(name.replace(EMPTY, ""), alphabet)) for name, _ in witness)


def is_least_over_all_strings(target: Automaton, witness: tuple[Example, ...], stop: Stop) -> bool | None:
    """Whether no longer strings give a smaller witness; `None` if a modest effort does not tell."""
    pool = StringPool(target, math.inf)
    columns = pool.columns(name.replace(EMPTY, "") for name, _ in witness)
    search = WitnessSearch(pool, columns, Stop(parent=stop), tuning.EFFORT_ON_LONGER_STRINGS)
    search.bounds.prove(len(witness) - 1)  # this may be false, but only that size is in question
    search.narrow("search", threads=1)
    if search.bounds.upper == len(witness):
        return search.bounds.closed or None
    check_witness(target, examples_of(target, pool.strings(search.bounds.best or ())), Stop())
    return False
