"""`witness programs`: run, teach and learn programs in the language P3."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Any

from cyclopts import Group, Parameter

import witness
from witness import programs
from witness.cli import SETTLED, UNPROVED
from witness.cli.options import Json, SolverOptions, new_app
from witness.cli.printing.console import note, print_json, print_table, say
from witness.cli.printing.strings import ExampleFile, ExampleWords, given_examples, print_witness
from witness.formats.results.entries import entry_of
from witness.formats.results.forms import document_of
from witness.model.question import Question
from witness.model.stop import Stop, checked_time_limit
from witness.programs.census import DEFAULT_INDEX_BITS, take_census
from witness.programs.kt_learner import DEFAULT_BUDGET
from witness.programs.kt_teacher import DEFAULT_EXAMPLES
from witness.programs.pool import DEFAULT_LENGTH, DEFAULT_STEPS, InputPool, checked_bits
from witness.programs.shortest import ProgramTeacher, proposition_9
from witness.programs.teaching_book import DEFAULT_SIZE
from witness.strings.words import name_of
from witness.theory.batches import Batch, Batches
from witness.theory.interval import Interval, as_json, range_text, with_decimal

app = new_app("programs")

ProgramArgument = Annotated[str, Parameter(allow_leading_hyphen=True, help="A P3 program, such as '>o'.")]
IndexBits = Annotated[int, Parameter(help="List the programs up to index 2^index_bits − 1.")]
Rho = Annotated[str | None, Parameter(help="Also solve for this posterior, such as 0.9.")]
Budget = Annotated[int, Parameter(help="The largest Kt that the learner tries, in bits.")]
Seconds = Annotated[float | None, Parameter(help="Stop after this many seconds.")]


@Parameter(name="*", group=Group("Pool", sort_key=1))
@dataclass(frozen=True)
class PoolOptions:
    """What programs are judged on."""

    max_length: int = DEFAULT_LENGTH
    """The pool holds the bit strings up to this length."""
    steps: int = DEFAULT_STEPS
    """The most steps that a program may take on one string."""


@app.command
def run(program: ProgramArgument, /, *inputs: str, steps: int = DEFAULT_STEPS, json: Json = False) -> int:
    """Run a program on bit strings.

    Args:
        inputs: Bit strings; by default the empty one.
        steps: The most steps on one string.
    """
    runs = [(name_of(checked_bits(bits)), programs.run(program, bits, steps)) for bits in inputs or [""]]
    if json:
        print_json({"runs": [{"input": bits} | done._asdict() for bits, done in runs]})
    else:
        rows = [(bits, r.output, "no halt" if r.label is None else r.label, r.steps) for bits, r in runs]
        print_table(("input", "output", "label", "steps"), rows)
    return SETTLED


@app.command
def teach(
    program: ProgramArgument,
    /,
    *,
    rho: Rho = None,
    index_bits: IndexBits = DEFAULT_INDEX_BITS,
    json: Json = False,
    pool: PoolOptions = PoolOptions(),
    solver: SolverOptions = SolverOptions(),
) -> int:
    """Teach a program's concept to the learner that prefers the shortest program."""
    level = Question.of(rho=rho).rho
    options = solver.keywords()
    teacher = ProgramTeacher(program, index_bits, InputPool(**vars(pool)), options.pop("time_limit", None))
    results = [teacher.teach(rho=each, **options) for each in dict.fromkeys([None, level])]
    k, size = None if teacher.row is None else (teacher.cls.complexity or ())[teacher.row], results[0].size
    bound = None if level is None or size is None or k is None else proposition_9(size, level, k)
    if json:
        entries = [entry_of(result) | {"question": result.question.to_json()} for result in results]
        print_json({"complexity": k, "results": entries, "proposition_9": bound})
    else:
        say(f"Target: the concept of {results[0].concept}" + f", with K = {k}" * (k is not None))
        print_witness(results[0])
        for result in results[1:]:
            say(f"For a posterior of {rho}:")
            print_witness(result)
        if bound is not None:
            say(f"Proposition 9's bound: {with_decimal(bound)}")
    return SETTLED if all(result.status.settled for result in results) else UNPROVED


@app.command
def batches(
    *,
    rho: Rho = None,
    index_bits: IndexBits = DEFAULT_INDEX_BITS,
    json: Json = False,
    pool: PoolOptions = PoolOptions(),
    solver: SolverOptions = SolverOptions(),
) -> int:
    """Solve every listed concept, and set the results beside Propositions 1 and 9."""
    level, stop = Question.of(rho=rho).rho, Stop(checked_time_limit(solver.time_limit))
    cls, why_short = take_census(index_bits, InputPool(**vars(pool)), stop)
    if why_short:
        note(f"{why_short} The figures are for those.")
    found = programs.expected(cls, **solver.keywords())
    confident = Batches() if level is None else witness.batches(cls, level, **solver.keywords())
    entries = [_batch_entry(batch) for batch in found.batches]
    for entry, plain, batch in zip(entries, found.batches, confident, strict=False):
        entry |= _confidence_entry(plain, batch, level or Fraction(0))
    if json:
        figures = {"weighted_sum": as_json(found.weighted_sum), "mean": as_json(found.mean)}
        shown = [{k: as_json(v) if isinstance(v, Interval) else v for k, v in e.items()} for e in entries]
        print_json({"rho": level, "batches": shown, **figures, "scope": cls.scope})
    else:
        rows = [
            [range_text(v) if isinstance(v, Interval) else v for v in entry.values()] for entry in entries
        ]
        print_table([_HEADERS[key] for key in entries[0]], rows)
        say(f"Sum of 2^-K · TD_w: {range_text(found.weighted_sum)}; Proposition 1's bound is 1 + √2.")
        say(f"Expected TD_w, with the weights scaled to sum to 1: {range_text(found.mean)}")
        say(f"These hold {cls.scope}.")
    both = Batches(found.batches + confident)
    if both.reason:
        note(f"Some concepts are left open. {both.reason}")
    return SETTLED if both.settled and not why_short else UNPROVED


@app.command
def learn(
    *examples: ExampleWords,
    file: ExampleFile = None,
    budget: Budget = DEFAULT_BUDGET,
    time_limit: Seconds = None,
    json: Json = False,
) -> int:
    """Find the program of least Kt that fits labelled bit strings."""
    guess = programs.learn(given_examples(examples, file), budget, time_limit=time_limit)
    if json:
        print_json({**vars(guess), "kt": guess.kt, "budget": budget})
    elif guess.programs:
        say(f"Least Kt: {guess.kt:.2f} bits, by {' and '.join(guess.programs)}")
    else:
        say(
            f"No program fits with Kt at most {budget}."
            if guess.status.settled
            else "Stopped without a program."
        )
    return SETTLED if guess.status.settled else UNPROVED


@app.command
def teach_kt(
    program: ProgramArgument,
    /,
    *,
    budget: Budget = DEFAULT_BUDGET,
    max_examples: Annotated[int, Parameter(help="The most examples to try.")] = DEFAULT_EXAMPLES,
    time_limit: Seconds = None,
    json: Json = False,
    pool: PoolOptions = PoolOptions(),
) -> int:
    """Teach a program's concept to the Kt learner, within a budget."""
    result = programs.teach_kt(
        program, budget, max_examples=max_examples, time_limit=time_limit, **vars(pool)
    )
    if json:
        print_json(document_of([result], None))
    else:
        print_witness(result)
    return SETTLED if result.status.settled else UNPROVED


@app.command
def book(*, size: int = DEFAULT_SIZE, time_limit: Seconds = None, json: Json = False) -> int:
    """List the programs that small sets of inputs with their outputs teach: the teaching book.

    Args:
        size: The greatest total length of a witness's inputs and outputs.
    """
    found = programs.book(size, time_limit=time_limit)
    if json:
        entries = [entry._asdict() for entry in found]
        print_json({"size": size, "complete": found.complete, "reason": found.reason, "entries": entries})
    else:
        rows = [(entry.size, entry.program, " ".join(map(_example_text, entry.witness))) for entry in found]
        print_table(("size", "program", "witness"), rows)
        settled = sum(program is not None for program in found.learned.values())
        say(
            f"{len(found):,} programs, from {settled:,} of the {len(found.learned):,} sets up to size {size}."
        )
        if not found.complete:
            say(f"{found.reason} The entries are final; those that are missing have later programs.")
    return SETTLED if found.complete else UNPROVED


def _example_text(example: tuple[str, str]) -> str:
    return "→".join(map(name_of, example))


_HEADERS = {
    "complexity": "K",
    "count": "concepts",
    "average": "average TD_w",
    "max": "maximum",
    "reach_rho": "reach ρ",
    "max_at_rho": "maximum at ρ",
    "least_proposition_9": "Proposition 9",
    "above_proposition_9": "above it",
}


def _batch_entry(batch: Batch) -> dict[str, Any]:
    return {
        "complexity": batch.complexity,
        "count": batch.count,
        "average": batch.average,
        "max": batch.maximum,
    }


def _confidence_entry(plain: Batch, confident: Batch, rho: Fraction) -> dict[str, Any]:
    """The JSON figures at ρ for one batch. They leave out the concepts that have no witness at ρ."""
    reached = [
        (high, proposition_9(low.size, rho, plain.complexity))
        for low, high in zip(plain.results, confident.results, strict=True)
        if low.size is not None and high.size is not None
    ]
    bounded = [(result.lower_bound or 0, bound) for result, bound in reached if bound is not None]
    return {
        "reach_rho": len(reached),
        "max_at_rho": max((len(result.witness) for result, _ in reached), default=None),
        "least_proposition_9": min((bound for _, bound in bounded), default=None),
        "above_proposition_9": sum(least > bound for least, bound in bounded),
    }
