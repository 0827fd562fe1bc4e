"""Spread a job's targets over this machine's CPUs. The solvers release the GIL, so threads suffice."""

from collections.abc import Iterator, Sequence

from witness.model.results import Result
from witness.model.stop import Stop
from witness.model.threads import Workers
from witness.problems.job import Job
from witness.runs.dealing import Backlog, Chunk, deal
from witness.solvers.threads import ThreadBudget

_LARGEST_CHUNK = 1024


def run_locally(job: Job, targets: Sequence[int]) -> Iterator[tuple[int, Result]]:
    """Yield each target with its result as it is found. After Ctrl-C no new target is begun."""
    workers, left = job.settings.workers, bytearray([True]) * len(job.problem.names)
    for target, result in job.solve_together(targets):
        left[target] = False
        yield target, result
    if not all(left):
        targets = [target for target in targets if left[target]]
    if workers == 1 or len(targets) <= 1:
        yield from run_in_order(job, targets, Stop(), workers)
        return
    with Workers(workers) as pool:
        crew = _Threads(job, pool, workers, max(1, workers // len(targets)))
        try:
            yield from deal(targets, crew)
        finally:
            crew.halt()


def run_in_order(
    job: Job, targets: Sequence[int], stop: Stop, threads: int = 1
) -> Iterator[tuple[int, Result]]:
    """Solve the targets one after another, until the stop is due."""
    backlog = Backlog(targets, _LARGEST_CHUNK)
    while backlog and not stop.due():
        chunk = backlog.take()
        yield from backlog.settle(chunk, job.solve_guarded(chunk, stop, threads))


class _Threads:
    largest_chunk = _LARGEST_CHUNK
    patience = 0.5

    def __init__(self, job: Job, pool: Workers, workers: int, threads_each: int) -> None:
        self._job, self._pool, self._workers, self._threads_each = job, pool, workers, threads_each
        self._stop, self._cores = Stop(), ThreadBudget(workers)

    def capacity(self) -> int:
        return self._workers

    def submit(self, chunk: Sequence[int]) -> Chunk:
        return self._pool.submit(self._solve, chunk)

    def _solve(self, chunk: Sequence[int]) -> list[Result]:
        with self._cores.occupied(self._threads_each):
            return self._job.solve_guarded(chunk, self._stop, self._threads_each)

    def collect(self, task: Chunk, chunk: Sequence[int]) -> list[Result]:
        return task.result()

    def halt(self) -> None:
        self._stop.cancel()
