"""The one place where a solver's answer becomes a `Result`, and only by way of the referee."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from fractions import Fraction
from itertools import repeat
from typing import NamedTuple

from witness.errors import VerificationError, quoted
from witness.model.cover.bits import Integers
from witness.model.results import FAILED, Example, Result, Status
from witness.model.stop import Grace, Stop, interrupted
from witness.model.table.provenance import provenance_of
from witness.problems.problem import Problem, Task
from witness.solvers.solution import Effort, Solution

_OUT_OF_MEMORY = "The search outgrew its memory. Try another back end."


def result_of(
    problem: Problem, target: int, solution: Solution, stop: Stop, task: Task | None, runtime: float = 0.0
) -> Result:
    """Put a cover's solution in the user's terms, once it has passed verification."""
    name, status, true_cost = problem.names[target], solution.status, problem.rules.true_cost
    witness: tuple[Example, ...] = ()
    cost, posterior, share, share_bound, reason = None, None, None, None, None
    if solution.columns is not None:
        witness = problem.examples(target, solution.columns)
        cost, posterior, share = problem.replay(target, witness, Grace(stop, math.inf))
        if cost != true_cost(solution.cost):
            raise VerificationError(f"The solver and the verifier disagree on the cost for {quoted(name)}.")
    has_budget = problem.question.max_cost is not None
    if has_budget and status is not Status.INFEASIBLE:
        share_bound = task.share_bound if task else Fraction(1)
        if share is not None:
            if share > share_bound:
                raise VerificationError(
                    f"The solver and the verifier disagree on the share for {quoted(name)}."
                )
            status = Status.OPTIMAL if share == share_bound else Status.FEASIBLE
    if status is Status.INFEASIBLE:
        assert task is not None
        problem.replay_infeasible(target, task.inseparable, Grace(stop, math.inf))
        cure = provenance_of(problem.table).cure
        reason = task.why_infeasible() + (f" {cure}" if cure else "")
    elif not status.settled:
        reason = (task and task.why_open) or (stop.reason() if stop.due() else _OUT_OF_MEMORY)
    effort = solution.effort or Effort()
    stats = {"nodes": effort.nodes, "root_bound": true_cost(effort.root_bound), "seconds": effort.seconds}
    return Result(
        concept=name,
        status=status,
        witness=witness,
        cost=cost,
        lower_bound=None if has_budget or status is Status.INFEASIBLE else true_cost(solution.lower),
        posterior=posterior,
        question=problem.question,
        backend=solution.backend,
        scope=problem.scope,
        reason=" ".join(filter(None, (reason, task.remark if task else None))) or None,
        inseparable=task.inseparable if task else (),
        interrupted=not status.settled and interrupted(),
        kind=problem.kind,
        measure=problem.measure,
        runtime=runtime,
        rivals=task.rivals if task else (),
        share=share,
        share_bound=share_bound,
        stats=stats | ({"orbits": effort.orbits} if effort.orbits else {}),
    )


class Answers(NamedTuple):
    """Minimum solutions for some rows of a class, where every column costs 1."""

    rows: Integers
    columns: Integers
    """For each row, the columns of its solution, padded with -1."""
    nodes: Integers
    root_bounds: Integers
    runtime: float
    """The seconds that each of these targets took."""
    method: str
    backend: str = "search"


def results_of_many(
    problem: Problem,
    answers: Answers,
    posteriors: Sequence[Fraction | None],
    example_of: Callable[[int], Example],
) -> list[Result | None]:
    """Like `result_of`, for the answers to which the referee has given a posterior.

    `example_of` takes a column times the number of labels, plus a code.
    """
    cls, is_shown = problem.table, answers.columns >= 0
    keys = (answers.columns * len(cls.labels) + cls.codes[answers.rows[:, None], answers.columns])[is_shown]
    shown, sizes = tuple(map(example_of, keys.tolist())), is_shown.sum(axis=1)
    counts, ends, seconds = sizes.tolist(), sizes.cumsum().tolist(), {answers.method: answers.runtime}
    alike = Result(
        "",
        Status.OPTIMAL,
        (),
        0,
        0,
        None,
        problem.question,
        answers.backend,
        problem.scope,
        kind=problem.kind,
        measure=problem.measure,
        runtime=answers.runtime,
    )
    results = _variations(
        alike,
        len(counts),
        concept=map(problem.names.__getitem__, answers.rows.tolist()),
        witness=map(shown.__getitem__, map(slice, [0, *ends], ends)),
        cost=counts,
        lower_bound=counts,
        posterior=posteriors,
        share=posteriors,
        stats=[
            {"nodes": nodes, "root_bound": root_bound, "seconds": seconds}
            for nodes, root_bound in zip(answers.nodes.tolist(), answers.root_bounds.tolist(), strict=True)
        ],
    )
    return [None if result.posterior is None else result for result in results]


def _variations(alike: Result, count: int, **differing: Iterable[object]) -> list[Result]:
    """Many copies of a result, with some fields differing. Filling a field at a time is far faster."""
    results = list(map(object.__new__, repeat(Result, count)))
    for field in fields(Result):
        values = differing.get(field.name, repeat(getattr(alike, field.name)))
        deque(map(getattr(Result, field.name).__set__, results, values), maxlen=0)
    return results


def not_reached(problem: Problem, target: int, backend: str) -> Result:
    """The result of a target that was not reached before Ctrl-C."""
    return result_of(problem, target, Solution(None, 0, 0, backend), Stop(0), None)


def none_reached(problem: Problem, targets: Sequence[int], backend: str) -> list[Result]:
    """Like `not_reached`, for millions of targets at once."""
    if not targets:
        return []
    names = map(problem.names.__getitem__, targets)
    return _variations(not_reached(problem, targets[0], backend), len(targets), concept=names)


def failure(problem: Problem, target: int, backend: str, cause: str) -> Result:
    """The result of a target that an error stopped."""
    return replace(
        not_reached(problem, target, backend), reason=FAILED + cause, interrupted=False, failed=True
    )
