"""Deal targets out in chunks to whoever solves them, coping with very uneven solve times."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Protocol

from witness.model.results import Result
from witness.model.stop import interrupted

_POLL_SECONDS = 0.1

Chunk = Future[list[Result]]


class Crew(Protocol):
    """The working threads or machines. A task solves its chunk's first target, then any quick ones."""

    largest_chunk: int
    patience: float
    """A task that has run for this many seconds is taken to be still on its first target."""

    def capacity(self) -> int:
        """How many tasks may be in flight now."""

    def submit(self, chunk: Sequence[int]) -> Chunk:
        """Start a task."""

    def collect(self, task: Chunk, chunk: Sequence[int]) -> list[Result]:
        """The results of a task that is done: none if it crashed on some target of several."""

    def halt(self) -> float | None:
        """Ask the tasks to end with their best so far, and say how long to wait for that."""


class Backlog:
    """The targets that are left. Each chunk is a few times as long as the solved part of the last one."""

    def __init__(self, targets: Sequence[int], largest_chunk: int) -> None:
        self._targets, self._dealt = targets, 0
        self._returned, self._suspects = deque[int](), deque[int]()
        self._chunk, self._largest_chunk = 1, largest_chunk

    def __bool__(self) -> bool:
        return bool(self._returned or self._suspects) or self._dealt < len(self._targets)

    def take(self) -> Sequence[int]:
        """The next chunk."""
        if self._suspects:
            return [self._suspects.popleft()]
        if self._returned:
            return [self._returned.popleft() for _ in range(min(self._chunk, len(self._returned)))]
        chunk = self._targets[self._dealt : self._dealt + self._chunk]
        self._dealt += len(chunk)
        return chunk

    def take_back(self, targets: Sequence[int]) -> None:
        """Put targets at the front again."""
        self._returned.extendleft(reversed(targets))

    def settle(self, chunk: Sequence[int], results: list[Result]) -> Iterator[tuple[int, Result]]:
        """Pair a chunk's first targets with their results, and take back the others."""
        if results:
            self.take_back(chunk[len(results) :])
            self._chunk = min((16 if len(results) == len(chunk) else 2) * len(results), self._largest_chunk)
        else:  # dealt singly, the target that crashes its task takes no other with it
            self._suspects.extend(chunk)
        return zip(chunk, results, strict=False)


@dataclass
class _Assignment:
    chunk: Sequence[int]
    since: float


def deal(targets: Sequence[int], crew: Crew) -> Iterator[tuple[int, Result]]:
    """Yield each target with its result as it is found. After Ctrl-C no new target is begun."""
    backlog = Backlog(targets, crew.largest_chunk)
    running: dict[Chunk, _Assignment] = {}
    while (backlog or running) and not interrupted():
        capacity = crew.capacity()
        if not backlog and len(running) < capacity:
            _reclaim(running, backlog, crew.patience)
        while backlog and len(running) < capacity:
            chunk = backlog.take()
            running[crew.submit(chunk)] = _Assignment(chunk, time.monotonic())
        for task in wait(running, _POLL_SECONDS, FIRST_COMPLETED).done:
            chunk = running.pop(task).chunk
            yield from backlog.settle(chunk, crew.collect(task, chunk))
    for task in wait(running, crew.halt()).done if running else ():
        chunk = running[task].chunk
        yield from backlog.settle(chunk, crew.collect(task, chunk))


def _reclaim(running: dict[Chunk, _Assignment], backlog: Backlog, patience: float) -> None:
    """Take back the targets that wait behind a hard one.

    If their old task solves them too, that is ignored.
    """
    for assignment in running.values():
        if time.monotonic() - assignment.since > patience:
            backlog.take_back(assignment.chunk[1:])
            assignment.chunk = assignment.chunk[:1]
