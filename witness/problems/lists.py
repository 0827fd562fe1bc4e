"""All the minimum, or all the minimal, answers to a question. Each one passes the referee."""

import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain
from typing import Any

from witness.errors import InputError, VerificationError, quoted
from witness.model.numbers import brief_text, whole
from witness.model.progress import under_way
from witness.model.results import Example, Result, Status, note_on, witness_text
from witness.model.results.display import Sheet, Tabular
from witness.model.stop import Grace, Stop, Stopped, interruptible
from witness.model.table.label_json import example_to_json
from witness.problems.job import Job
from witness.problems.problem import Request, SolutionBatches, Task
from witness.problems.results import result_of
from witness.solvers import tuning
from witness.solvers.solution import Solution

MOST_EXAMPLES = 5_000_000  # the most examples in all the witnesses that a list holds

Witness = tuple[Example, ...]
OnWitness = Callable[[Witness], object]


@dataclass(frozen=True)
class Witnesses(Tabular):
    """A list of witnesses, or of panels. Iterating, indexing and `len` go to `witnesses`."""

    result: Result
    """The minimum, as `solve` or `panel` gives it. Unless it is optimal, no minimum ones are listed."""
    witnesses: tuple[Witness, ...] = field(repr=False)
    """The witnesses, each verified, in the order of the table's columns."""
    complete: bool
    """Whether it is proved that there are no others."""
    in_every: tuple[str, ...] | None
    """The instances that are in every witness, listed or not; `None` if that is not settled."""
    reason: str | None = None
    """What cut the work short, unless it was the caller's `limit`."""
    count: int = 0
    """How many witnesses were found, including any that only `on_result` got because the list was full."""
    occurrences: Mapping[str, int] = field(default_factory=dict, repr=False, hash=False)
    """For each instance, the number of witnesses found that hold it. The most frequent come first."""
    minimal: bool = field(default=False, repr=False)
    """Whether these are the minimal answers, and not the minimum ones."""
    max_size: int | None = field(default=None, repr=False)

    @property
    def settled(self) -> bool:
        """Whether more time could not change the list. One that reached the caller's `limit` is settled."""
        return self.reason is None

    def __len__(self) -> int:
        return len(self.witnesses)

    def __iter__(self) -> Iterator[Witness]:
        return iter(self.witnesses)

    def __getitem__(self, number: int) -> Witness:
        return self.witnesses[number]

    def to_document(self, table_options: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """What `witness witnesses --json` prints: the minimum, and what is known of the list."""
        from witness.formats.results.forms import document_of

        parts = ("minimal", "max_size", "count", "complete", "in_every", "occurrences", "reason")
        answers = {"witnesses": [list(map(example_to_json, witness)) for witness in self]}
        return (
            document_of([self.result], table_options)
            | {part: getattr(self, part) for part in parts}
            | answers
        )

    def as_sheet(self) -> Sheet:
        rows = ((len(witness), witness_text(witness)) for witness in self)
        notes = ["There may be others." * (not self.complete), self.reason, note_on(self.result)]
        return Sheet(
            ("size", "witness" if self.result.kind == "targets" else self.result.kind), rows, len(self), notes
        )


def list_answers(
    job: Job,
    target: object,
    limit: int | None,
    minimal: bool,
    max_size: int | None,
    on_result: OnWitness | None,
) -> Witnesses:
    """List the minimum or the minimal answers for a target. The options are those of `witnesses`."""
    if job.problem.question.is_partial:
        raise InputError(
            "A list holds only whole answers. Drop --share and --max-cost, or ask for one answer."
        )
    limit = None if limit is None else whole(limit, "The limit", least=1)
    max_size = None if max_size is None else whole(max_size, "The largest size", least=0)
    if max_size is not None and not minimal:
        raise InputError("--max-size caps a list of minimal answers. Add --minimal, or drop it.")
    if on_result is not None and not callable(on_result):
        raise InputError(f"on_result is {quoted(on_result)}. Give a function that takes one answer.")
    with interruptible():
        lister = _Lister(job, job.problem.find(target), limit, on_result)
        with under_way(lister.standing):
            found = lister.minimal(max_size) if minimal else lister.minimum()
    return replace(found, minimal=bool(minimal), max_size=max_size)


class _Lister:
    """Gathers one list of answers."""

    def __init__(self, job: Job, target: int, limit: int | None, on_result: OnWitness | None) -> None:
        self.job, self.target, self._limit, self._on_result = job, target, limit, on_result
        self._began, self._stop = time.perf_counter(), Stop(job.settings.time_limit)
        self._kept: dict[tuple[int, ...], Witness] = {}
        self._room, self._count, self._occurrences = MOST_EXAMPLES, 0, Counter[int]()
        self._cheapest: tuple[int, tuple[int, ...]] | None = None
        self._complete = False

    def standing(self) -> str:
        if self._cheapest is None:
            return "Listing"
        least = brief_text(self.job.problem.rules.true_cost(self._cheapest[0]))
        return f"Listing: {self._count:,} so far, of which the best costs {least}"

    def minimum(self) -> Witnesses:
        result, task, best = self.job.solve_one(self.target, self._stop, self.job.settings.workers)
        if result.status is not Status.OPTIMAL:
            return _nothing(result)
        request = Request(self.job.pipeline(self._stop, self.job.settings.workers), best.cost)
        self._gather(task, task.minimum_solutions(best, request), best.cost)
        shared = self._in_all_found()
        if shared and not self._complete:
            return self._list(result, task.in_every_minimum(shared, request))
        return self._list(result, shared)

    def minimal(self, max_size: int | None) -> Witnesses:
        task = self.job.problem.task(self.target, self._stop)
        if not task.has_witness() or self._stop.due():
            result = self.job.solve_one(self.target, self._stop, 1)[0]
            has_none = result.status is Status.INFEASIBLE or not self._stop.due()
            return _nothing(result) if has_none else self._list(result, None)
        self._gather(task, task.minimal_solutions(self._stop, max_size), None)
        shared = self._in_all_found()
        is_settled = self._complete or (self._count > 0 and not shared)
        return self._list(self._optimum(task, max_size), shared if is_settled else None)

    def _gather(self, task: Task, batches: SolutionBatches, least_cost: int | None) -> None:
        """Take in answers until they end, the limit is reached, the list is full or the stop is due."""
        grace = Grace(self._stop, tuning.GRACE_FOR_A_LIST)
        with suppress(Stopped):
            for batch in batches:
                wanted = batch if self._limit is None else batch[: self._limit - self._count]
                self.job.problem.replay_many(self.target, wanted, grace)
                costs = list(map(task.cover.cost_of, wanted))
                if least_cost is not None and set(costs) - {least_cost}:
                    raise VerificationError("A listed answer does not have the least cost.")
                if self._record(list(map(tuple, wanted)), costs) < len(batch):
                    return
            self._complete = True

    def _record(self, answers: list[tuple[int, ...]], costs: list[int]) -> int:
        """Keep the answers that there is room for, and stream them all. Returns how many were used."""
        used = list(accumulate((len(columns) or 1 for columns in answers), initial=0))
        fitting = min(len(answers), bisect_left(used, self._room))
        for columns in answers[:fitting]:  # now, so that the time limit counts it
            self._kept[columns] = self.job.problem.examples(self.target, columns)
        self._room -= used[fitting]
        if self._on_result is None:
            answers = answers[:fitting]
        else:
            for columns in answers:
                self._on_result(self.job.problem.examples(self.target, columns))
        self._count += len(answers)
        self._occurrences.update(chain.from_iterable(answers))
        if answers:
            cheapest = min(zip(costs, answers, strict=False))
            self._cheapest = min(self._cheapest or cheapest, cheapest)
        return len(answers)

    def _in_all_found(self) -> list[int]:
        return sorted(column for column, times in self._occurrences.items() if times == self._count)

    def _optimum(self, task: Task, max_size: int | None) -> Result:
        """Find a minimum: in the list of minimal answers if it is complete, and else by a short solve."""
        job, spent = self.job, time.perf_counter() - self._began
        holds_it = self._complete and (max_size is None or task.cover.costs is None)
        holds_it &= task.bounding_cover() is task.cover
        if holds_it and self._cheapest and job.settings.backend in ("auto", "search"):
            cost, columns = self._cheapest
            best = Solution(columns, cost, cost, "search")
            return result_of(job.problem, self.target, best, self._stop, task, spent)
        a_while = Stop(max(spent, tuning.SECONDS_FOR_A_MINIMUM), self._stop)
        result = job.solve_one(self.target, a_while, job.settings.workers)[0]
        if result.status.settled or self._stop.due() or not a_while.due():
            return result
        return replace(result, reason="The minimum was sought only briefly.")

    def _list(self, result: Result, shared: list[int] | None) -> Witnesses:
        problem, reason = self.job.problem, None
        if not self._complete and self._count != self._limit:
            reason = (
                self._stop.reason()
                if self._stop.due()
                else f"A list holds at most {MOST_EXAMPLES:,} examples."
            )
        elif shared is None and self._stop.due():
            reason = self._stop.reason()
        names = problem.table.instances
        frequent = sorted(self._occurrences.items(), key=lambda entry: (-entry[1], entry[0]))
        return Witnesses(
            result,
            tuple(map(self._kept.__getitem__, sorted(self._kept))),
            self._complete,
            None if shared is None else tuple(names[column] for column in shared),
            reason,
            self._count,
            {names[column]: times for column, times in frequent},
        )


def _nothing(result: Result) -> Witnesses:
    settled = result.status.settled
    return Witnesses(result, (), settled, () if settled else None, None if settled else result.reason)
