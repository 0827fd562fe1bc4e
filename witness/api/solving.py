"""Minimum witnesses for one target, or for many."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Unpack, cast

from witness.errors import InputError
from witness.formats.files import FilePath
from witness.model.implicit import ImplicitClass
from witness.model.numbers import Number
from witness.model.question import is_several, questions_of
from witness.model.results import Result, Results, ResultTable, heading_of
from witness.model.stop import interruptible
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.model.tables import Table
from witness.problems.arguments import Costs, Keywords, job_for, spelled_out
from witness.problems.job import Job
from witness.runs.output import Output, Stored
from witness.runs.run import JobRun, OnResult

Target = str | int | Sequence[object]


@spelled_out
def solve(
    cls: ConceptClass | ImplicitClass,
    target: Target,
    measure: str = "preference",
    rho: Number | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    *,
    workers: int | None = None,
    costs: Costs | None = None,
    **options: Unpack[Keywords],
) -> Result:
    """Find a minimum witness for one target, and prove it minimum.

    Args:
        cls: The concept class.
        target: A name, a row number from 0, or the row's labels. With `per_group`, a group.
        measure: "preference" for TD_w, which is TD if there is no prior, or "td" to ignore the prior.
        rho: The posterior that the witness must give the target, for TD_w^[ρ].
        backend: "auto", "search", "cpsat" or "maxsat".
        time_limit: Seconds, encoding included. Like Ctrl-C, it ends the work with the best result so far.
        workers: The threads to use; by default one for each CPU.
        hint: The instances of a known witness, to start from. What it lacks is added.
        symmetry: Look for symmetries if the problem proves hard, and use them.
        costs: Costs by instance name. Other instances cost 1, or what the class says.
        require: Instances that must be used.
        forbid: Instances that must not be.
        redundancy: How many examples must refute each rival.
        best_effort: Refute each rival as often as it can be, up to `redundancy`.
        skip_inseparable: Solve against the rivals that can be refuted, and list the others. With
            `redundancy`, it implies `best_effort`.
        max_cost: A budget. Find the examples within it that give the greatest posterior, witness or not.
        share: For a cover or a panel, the part of the rows or pairs that is enough, such as 0.95 or "95%".
        margin: Also refute the concepts that are lighter than the target by a factor of up to this.
        per_group: One witness for a whole group.
        positive_only: Use only examples with the label 1.

    Raises:
        InputError: If the target or an option cannot be used.
    """
    cls = cls if isinstance(cls, ImplicitClass) else checked_class(cls)
    job = job_for(
        cls,
        measure=measure,
        rho=rho,
        costs=costs,
        backend=backend,
        time_limit=time_limit,
        workers=workers,
        **options,
    )
    return job.solve(target)


@spelled_out
def solve_all(
    cls: Table,
    targets: Iterable[Target] | None = None,
    workers: int | None = None,
    *,
    measure: str = "preference",
    rho: Number | Iterable[Number] | None = None,
    costs: Costs | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    client: Any = None,
    output: FilePath | None = None,
    resume: bool = False,
    overwrite: bool = False,
    table_options: Mapping[str, Any] | None = None,
    stats: bool = False,
    on_result: OnResult | None = None,
    in_memory: bool = True,
    **options: Unpack[Keywords],
) -> Results | ResultTable | Stored:
    """Solve the targets, by default all of them, and list the results in their order.

    After Ctrl-C, the targets that were not reached are "unknown". So is a target on which the solver
    crashes: it is `failed` and gives a `WitnessWarning`, and the others go on. The other keywords are
    those of `solve`.

    Args:
        cls: The concept class. Bare sets have one result, their cover.
        targets: Names, or row numbers from 0.
        workers: The threads to use; by default one for each CPU. A cluster uses all of its threads.
        rho: With a list of values, the results are a `ResultTable` with a column for each, and with
            `measure="td"` one for TD too.
        time_limit: Seconds for each target.
        client: A Dask client, or a scheduler's address, to solve on a cluster.
        output: A JSON Lines file, to which each result is written as it is found.
        resume: Keep the settled results in `output`, and solve the rest.
        overwrite: Replace `output` if it exists.
        table_options: The keywords that `witness.read` was given, for `output` to record.
        stats: Write each result's runtime and counts to `output` too.
        on_result: Called with each result as it is found.
        in_memory: If false, the results are `Stored`: each is read from `output` when it is asked for.

    Raises:
        VerificationError: If the referee rejects a solver's answer.
    """
    kept = Output(output, resume, overwrite, table_options, stats)
    job = job_for(
        cls,
        measure=measure,
        rho=None if is_several(rho) else cast(Number | None, rho),
        costs=costs,
        backend=backend,
        time_limit=time_limit,
        workers=workers,
        **options,
    )
    if not is_several(rho):
        run = _run(job, targets, client, kept)
        return Results(run.results(on_result)) if in_memory else run.stored(on_result)
    if output is not None or not in_memory:
        raise InputError("The file of --output is for one value of --rho. Give one, or drop --output.")
    return _solve_table(cls, job, rho, targets, client, on_result)


@spelled_out
def solve_each(
    cls: Table,
    targets: Iterable[Target] | None = None,
    workers: int | None = None,
    *,
    measure: str = "preference",
    rho: Number | None = None,
    costs: Costs | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    client: Any = None,
    output: FilePath | None = None,
    resume: bool = False,
    overwrite: bool = False,
    table_options: Mapping[str, Any] | None = None,
    stats: bool = False,
    **options: Unpack[Keywords],
) -> Iterator[Result]:
    """Like `solve_all`, but yield each target's result as it is found, in any order, and keep none.

    The work begins with the first `next`, and stops when the iterator is closed or dropped.
    """
    kept = Output(output, resume, overwrite, table_options, stats)
    job = job_for(
        cls,
        measure=measure,
        rho=rho,
        costs=costs,
        backend=backend,
        time_limit=time_limit,
        workers=workers,
        **options,
    )
    return (result for _, result in _run(job, targets, client, kept).each())


def _solve_table(
    cls: Any, job: Job, rhos: Iterable[Number], targets: Any, client: Any, on_result: OnResult | None
) -> ResultTable:
    """Solve the job again for each value of ρ."""
    targets = list(targets) if isinstance(targets, Iterator) else targets
    questions = questions_of(job.problem.question.to_json() | {"rho": rhos})
    with interruptible():
        columns = {
            heading_of(each): _run(Job.of(cls, each, job.settings), targets, client).results(on_result)
            for each in questions
        }
    names = [result.concept for result in columns[heading_of(questions[0])]]
    return ResultTable(columns, list(map(cls.weight, names)) if getattr(cls, "prior", None) else None)


def _run(job: Job, targets: Any, client: Any, output: Output | None = None) -> JobRun:
    if isinstance(job.problem.table, ImplicitClass) and targets is None:
        raise InputError(
            "This class is not listed, so it has no list of targets. Give each one's labels with --target."
        )
    return JobRun(job, targets, client, output)
