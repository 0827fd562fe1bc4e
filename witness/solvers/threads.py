"""The threads of a run of many targets. Those that have no target left join the searches that still go on."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from witness import native

_shared = ContextVar[native.dense.IdleThreads | None]("idle threads", default=None)


class ThreadBudget:
    """The threads that a run may keep busy. All are idle at first."""

    def __init__(self, count: int) -> None:
        self._idle = native.dense.IdleThreads(count)

    @contextmanager
    def occupied(self, count: int = 1) -> Iterator[None]:
        """Count so many threads as busy with this thread's work. Its searches may borrow the idle ones."""
        self._idle.add(-count)
        token = _shared.set(self._idle)
        try:
            yield
        finally:
            _shared.reset(token)
            self._idle.add(count)


def idle_threads() -> native.dense.IdleThreads | None:
    """The count of idle threads from which this thread's searches may borrow."""
    return _shared.get()
