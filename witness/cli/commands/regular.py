"""`witness regular`: teach and learn regular languages."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

from cyclopts import Parameter

from witness import regular
from witness.cli import SETTLED, UNPROVED
from witness.cli.commands.solve import RunOptions
from witness.cli.options import Json, Overwrite, SolverOptions, new_app
from witness.cli.printing.console import print_json, print_table, progress, say
from witness.cli.printing.strings import ExampleFile, ExampleWords, given_examples, print_witness
from witness.errors import InputError, quoted
from witness.formats.files import file_name, read_text
from witness.formats.instances.json_syntax import checked_object, parse_json
from witness.formats.results.forms import document_of
from witness.model.numbers import exact_text, positive
from witness.regular.batching import optima_of, proposition_5
from witness.regular.census import minimal_automata
from witness.regular.machines import Automaton
from witness.regular.problem import Languages
from witness.regular.teaching import DEFAULT_SECONDS, automaton_keys, comparison
from witness.theory.batches import Batch, total_size
from witness.theory.interval import Interval, range_text

app = new_app("regular")

AlphabetOption = Annotated[
    str | None, Parameter(help="The letters; by default those in use, filled up to ab or 01.")
]
Length = Annotated[str | None, Parameter(metavar="L")]

_OVER_ALL_STRINGS = {
    True: "It is optimal over all strings.",
    False: "Longer strings allow a smaller witness.",
    None: "Whether longer strings allow a smaller witness is open.",
}


@app.command
def teach(
    expression: str | None = None,
    /,
    *,
    automaton: str | None = None,
    alphabet: AlphabetOption = None,
    max_length: Length = None,
    json: Json = False,
    overwrite: Overwrite = False,
    solver: SolverOptions = SolverOptions(),
    long_run: RunOptions = RunOptions(),
) -> int:
    """Find a minimum witness for one language. The time limit is 60 seconds unless one is given.

    Args:
        expression: A regular expression, such as '(a|b)*ab'.
        automaton: Instead, an automaton such as 0.1-/0.1+, or a .json file that holds one.
        max_length: The longest string to show, or inf.
    """
    seconds = DEFAULT_SECONDS if solver.time_limit is None else solver.time_limit
    options: dict[str, Any] = {**solver.keywords(), **_keywords(long_run, overwrite), "time_limit": seconds}
    lesson = regular.teach(_target(expression, automaton, alphabet), _length(max_length), **options)
    target, compared = lesson.automaton, comparison(lesson.automaton, lesson)
    if json:
        document = document_of([lesson], None)
        results = document.pop("results")
        print_json(document | automaton_keys(target) | {"results": results, "comparison": compared})
    else:
        say(f"Target: {_summary(target)}")
        print_witness(lesson)
        if lesson.status == "optimal" and lesson.max_length != math.inf:
            say(_OVER_ALL_STRINGS[lesson.optimal_over_all_strings])
        say()
        names = ("this witness", "L* table", "3k³, Corollary 6")
        rows = [(name, *row.values()) for name, row in zip(names, compared.values(), strict=True)]
        print_table(("", "examples", "bits"), rows)
    return SETTLED if lesson.status.settled else UNPROVED


@app.command
def learn(
    *examples: ExampleWords,
    file: ExampleFile = None,
    alphabet: AlphabetOption = None,
    time_limit: float = DEFAULT_SECONDS,
    json: Json = False,
) -> int:
    """Find the smallest automaton that fits labelled strings, and whether it is unique.

    Args:
        time_limit: Stop after this many seconds, with an automaton that fits.
    """
    found = regular.learn(given_examples(examples, file), alphabet, time_limit=time_limit)
    if json:
        facts = {name: getattr(found, name) for name in ("status", "lower_bound", "unique", "disputed")}
        print_json({**automaton_keys(found.automaton), **facts, "rival": found.rival and str(found.rival)})
    elif found.status != "optimal":
        say(f"An automaton that fits: {_summary(found.automaton)}")
        say(f"Stopped early. The smallest one has at least {found.lower_bound} states.")
    else:
        say(f"Smallest automaton: {_summary(found.automaton)}")
        if found.rival:
            say(f"It is not unique: {found.rival} also fits, and differs from it on {found.disputed}.")
        else:
            say("It is unique." if found.unique else "Stopped before finding out whether it is unique.")
    return UNPROVED if found.unique is None else SETTLED


@app.command
def batches(
    *,
    states: int = 3,
    max_length: Length = None,
    delta: str = "1",
    json: Json = False,
    overwrite: Overwrite = False,
    solver: SolverOptions = SolverOptions(),
    long_run: RunOptions = RunOptions(),
) -> int:
    """Solve every language over two letters up to a size, and enclose Proposition 5's expectation.

    Args:
        states: The most states, from 1 to 4. Four take minutes.
        max_length: The longest string to show, or inf; by default 2 · states − 2.
        delta: Proposition 5's δ: batch k is sampled in proportion to k^-(4 + δ).
    """
    sampling = f"zeta:{exact_text(4 + positive(delta, 'delta'))}"
    bound = proposition_5(sampling)
    listed = Languages.up_to(states, _length(max_length))
    with progress("Solving", sum(len(minimal_automata(k + 1).moves) for k in range(states))) as advance:
        options = solver.keywords() | _keywords(long_run, overwrite)
        solved = regular.batches(states, listed.max_length, on_result=advance, **options)
    if json:
        print_json(solved.to_document(sampling=sampling))
    else:
        print_table(BATCH_HEADERS, map(batch_row, solved))
        say(f"These hold {solved.scope}.")
        enclosed = regular.expected(solved, sampling).total
        say(f"Expected TD_w over all languages and strings, at δ = {delta}: {range_text(enclosed)}")
        say(f"Proposition 5's bound: {range_text(Interval.of(bound, bound))}")
    return SETTLED if all(batch.settled for batch in solved) else UNPROVED


BATCH_HEADERS = ("k", "languages", "sum of TD_w", "average", "maximum", "3k³", "TD_w:count")


def batch_row(batch: Batch) -> Sequence[object]:
    """One batch's figures, under `BATCH_HEADERS`."""
    figures = map(range_text, (total_size(batch.results), batch.average, batch.maximum))
    counts = " ".join(f"{size}:{count}" for size, count in optima_of(batch).items())
    return batch.complexity, batch.count, *figures, 3 * batch.complexity**3, counts


def _length(given: str | None) -> float | None:
    if given is None or given.strip().lower() in ("inf", "infinity", "∞"):
        return None if given is None else math.inf
    try:
        return int(given)
    except ValueError:
        raise InputError(f"--max-length is {quoted(given)}. Give a whole number, or inf.") from None


def _keywords(long_run: RunOptions, overwrite: bool) -> dict[str, Any]:
    long_run.check(None, overwrite)
    kept = {"output": long_run.output, "resume": long_run.resume, "overwrite": overwrite}
    return {"client": long_run.scheduler, **kept}


def _target(expression: str | None, automaton: str | None, alphabet: str | None) -> Automaton:
    if expression is not None and automaton is None:
        return regular.automaton(expression, alphabet)
    if expression is not None or automaton is None:
        raise InputError("Give the language once: as a regular expression, or with --automaton.")
    if automaton != "-" and not automaton.lower().endswith(".json"):
        return Automaton.parse(automaton, alphabet)
    text, keys = read_text(automaton), ("transitions", "start", "accepting")
    try:
        document = checked_object(parse_json(text), "The automaton", keys)
        if missing := [key for key in keys if key not in document]:
            raise InputError(f"The automaton has no {missing[0]!r}. Give transitions, start and accepting.")
        transitions, start, accepting = (_with_named_states(document[key]) for key in keys)
        return Automaton.of(transitions, start, accepting, alphabet)
    except InputError as error:
        raise InputError(f"{file_name(automaton)}: {error}") from None


def _with_named_states(value: Any) -> Any:
    """A JSON automaton with every state as text, since the keys that name states are texts."""
    if isinstance(value, dict):
        return {key: _with_named_states(item) for key, item in value.items()}
    return list(map(_with_named_states, value)) if isinstance(value, list) else str(value)


def _summary(automaton: Automaton) -> str:
    return f"{automaton} ({automaton.states} state{'s' * (automaton.states > 1)} over {automaton.alphabet})"
