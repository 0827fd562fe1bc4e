"""The regression check: solve instance files, and compare with the optima that they record."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import Literal, NamedTuple

from witness.errors import InputError
from witness.formats import read
from witness.formats.files import FilePath, file_name
from witness.model.numbers import simplest
from witness.model.question import KnownOptima
from witness.model.results import Result, Status
from witness.model.settings import Settings
from witness.model.stop import interruptible
from witness.model.table.concept_class import ConceptClass
from witness.problems.job import Job
from witness.runs.run import JobRun
from witness.theory.dimensions import Dimension, dimensions

Agreement = Literal["match", "mismatch", "unproved"]


class CheckedOptimum(NamedTuple):
    """One recorded optimum, beside what the solver found."""

    path: str
    quantity: Literal["size", "cost", "dimension"]
    expected: int | Fraction | None
    """`None` if the file says that no witness exists."""
    result: Result | Dimension
    verdict: Agreement
    source: str
    """Where the file says that the value comes from."""


@dataclass(frozen=True)
class Check:
    """The outcome of `check`. It is true only if every recorded optimum was proved."""

    comparisons: tuple[CheckedOptimum, ...] = field(repr=False)
    matches: int
    mismatches: int
    unproved: int
    skipped: tuple[str, ...]
    """The files in the given folders that record no optimum."""

    @property
    def settled(self) -> bool:
        """Whether every recorded optimum was either proved or contradicted."""
        return not self.unproved

    def __bool__(self) -> bool:
        return not self.mismatches and not self.unproved


def check(
    paths: FilePath | Iterable[FilePath],
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
) -> Check:
    """Solve the questions that instance files record under `expected`, and compare the optima.

    Args:
        paths: Files, or folders to search for .json files.
        backend: "auto", "search", "cpsat" or "maxsat".
        time_limit: Seconds for each target.
        workers: The threads to use; by default one for each CPU.
        symmetry: Look for symmetries if a problem proves hard, and use them.

    Raises:
        InputError: If a file cannot be read, or one of the paths holds nothing to check.
    """
    settings = Settings.of(backend, time_limit, workers, symmetry=symmetry)
    comparisons: list[CheckedOptimum] = []
    with interruptible():
        classes, skipped = _read_all(paths)
        for path, cls in classes.items():
            for expectation in cls.expected:
                try:
                    job = Job.of(cls, expectation.question, settings)
                    comparisons += _compare_all(path, job, expectation)
                    comparisons += _compare_dimensions(path, cls, expectation, settings)
                except InputError as error:
                    raise InputError(f'{path}: In "expected": {error}') from None
    count = Counter(comparison.verdict for comparison in comparisons)
    return Check(tuple(comparisons), count["match"], count["mismatch"], count["unproved"], tuple(skipped))


def _read_all(paths: FilePath | Iterable[FilePath]) -> tuple[dict[str, ConceptClass], list[str]]:
    """The classes that record optima, by path, and the other files. Bad files fail before any solving."""
    given = list(paths) if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    if not given:
        raise InputError("There is nothing to check. Give an instance file, or a folder of them.")
    classes: dict[str, ConceptClass] = {}
    skipped = []
    for path in given:
        name = file_name(path)
        files = sorted(Path(path).rglob("*.json"), key=str) if os.path.isdir(path) else [path]
        tables = {os.fspath(file): read(file) for file in files}
        useful = {
            file: table
            for file, table in tables.items()
            if isinstance(table, ConceptClass)
            and any(part.sizes or part.costs or part.dimensions for part in table.expected)
        }
        if not useful:
            raise InputError(f'There is nothing to check in {name}. Record known optima under "expected".')
        classes |= useful
        skipped += [file for file in tables if file not in useful]
    return classes, skipped


def _compare_all(path: str, job: Job, expectation: KnownOptima) -> Iterator[CheckedOptimum]:
    """Compare each target's optimum. A recorded cost decides, as the cheapest witnesses differ in size."""
    names = list({**expectation.sizes, **expectation.costs})
    rules = job.problem.rules
    for name, result in zip(names, JobRun(job, names).results(), strict=True):
        if name in expectation.costs:
            cost = simplest(expectation.costs[name])
            yield CheckedOptimum(path, "cost", cost, result, _verdict(result, cost), expectation.source)
            continue
        size = expectation.sizes[name]
        if size is None or rules.costs is None:
            verdict = _verdict(result, None if size is None else rules.true_cost(size))
        elif result.status.settled:
            verdict = "match" if result.size == size else "mismatch"
        else:
            verdict = "unproved"
        yield CheckedOptimum(path, "size", size, result, verdict, expectation.source)


def _compare_dimensions(
    path: str, cls: ConceptClass, expectation: KnownOptima, settings: Settings
) -> Iterator[CheckedOptimum]:
    skip = expectation.question.skip_inseparable
    for name, value in expectation.dimensions.items():
        found = dimensions(
            cls,
            name,
            skip_inseparable=skip,
            backend=settings.backend,
            time_limit=settings.time_limit,
            workers=settings.workers,
            symmetry=settings.symmetry,
        )[name]
        lower, upper = found.lower_bound, found.upper_bound
        is_possible = lower is not None and lower <= value and (upper is None or value <= upper)
        verdict: Agreement = "mismatch" if not is_possible else "match" if found.settled else "unproved"
        yield CheckedOptimum(path, "dimension", value, found, verdict, expectation.source)


def _verdict(result: Result, cost: int | Fraction | None) -> Agreement:
    """Compare a result with a recorded cost. Even an open result is a mismatch if its bounds exclude it."""
    if result.status is Status.INFEASIBLE:
        return "match" if cost is None else "mismatch"
    cheaper = result.cost is not None and (cost is None or result.cost < cost)
    if cheaper or (cost is not None and (result.lower_bound or 0) > cost):
        return "mismatch"
    return "match" if result.status is Status.OPTIMAL else "unproved"
