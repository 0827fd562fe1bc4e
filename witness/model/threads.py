"""The package's own threads, and what becomes of work that is still under way when the program ends.

Python kills a daemon thread at the moment when it next asks for the GIL, which inside compiled code aborts
the process. And it waits for every other thread, however long that takes. So our threads are daemons, and
when the program ends, every thread that is still inside the package leaves it by way of `SystemExit`.
"""

import atexit
import concurrent.futures.thread  # noqa: F401  OR-Tools needs it, and it cannot load after the main thread
import mmap
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Executor, Future
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, ParamSpec, TypeVar

Value = TypeVar("Value")
Taken = ParamSpec("Taken")

_SECONDS_TO_LEAVE = 3.0  # only a user's own function, called by us, holds a thread for so long
_IDLE_SECONDS = 0.1
_BYTES_PER_THREAD = 24 << 20  # a thread's stack, and twice as much to spare
_left_over: set[threading.Thread] = set()
"""The threads that were still alive when the program ended."""


def require_room(size: int) -> None:
    """Raise `MemoryError` unless so many bytes of address space are free. None of them is touched.

    The C library aborts the process if a thread, or a library that it loads, finds no room for its variables.
    """
    try:
        mmap.mmap(-1, size, access=mmap.ACCESS_COPY).close()  # a private mapping is the quickest to make
    except OSError as error:
        raise MemoryError("There is no room for another thread.") from error


def started(work: Callable[[], object]) -> threading.Thread:
    """A new daemon thread that runs `work`. Raises `MemoryError` if the system has no room for one."""
    require_room(_BYTES_PER_THREAD)
    thread = threading.Thread(target=work, name="witness", daemon=True)
    try:
        thread.start()
    except RuntimeError as error:
        raise MemoryError("There is no room for another thread.") from error
    return thread


class Workers(Executor):
    """A pool of at most `count` daemon threads. Leaving its `with` block waits for the tasks."""

    def __init__(self, count: int) -> None:
        self._count, self._threads = count, list[threading.Thread]()
        self._tasks = SimpleQueue[Callable[[], None] | None]()

    def submit(
        self, work: Callable[Taken, Value], /, *args: Taken.args, **kwargs: Taken.kwargs
    ) -> Future[Value]:
        if len(self._threads) < self._count:
            self._threads.append(started(self._serve))
        future = Future[Value]()
        self._tasks.put(partial(fulfil, future, partial(work, *args, **kwargs)))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        for _ in self._threads:
            self._tasks.put(None)
        for thread in self._threads if wait else ():
            join(thread)

    def _serve(self) -> None:
        while True:
            try:
                if (task := self._tasks.get(timeout=_IDLE_SECONDS)) is None:
                    return
                task()
            except Empty:
                leave_if_program_ended()


def fulfil(future: Future[Any], work: Callable[[], object]) -> None:
    """Run `work`, and put its value or its error in the future."""
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)
            del future  # the error's traceback would close a cycle through the compiled core


def join(thread: threading.Thread) -> None:
    """Wait for a thread to end, unless Python is shutting down and would never let it run."""
    if not sys.is_finalizing():
        thread.join()


def leave_if_program_ended() -> None:
    """End this thread quietly if the program has ended without waiting for it."""
    if _left_over and threading.current_thread() in _left_over:
        raise SystemExit


@atexit.register
def _clear_the_package() -> None:
    """Ask the threads that outlive the program to leave the package, and wait until they have."""
    _left_over.update(set(threading.enumerate()) - {threading.current_thread()})
    last_call = time.monotonic() + _SECONDS_TO_LEAVE
    while _has_visitors() and time.monotonic() < last_call:
        time.sleep(0.01)


def _has_visitors() -> bool:
    """Whether a thread other than this one is inside some function of the package."""
    return any(
        str(frame.f_globals.get("__name__")).startswith("witness.")
        for thread, innermost in sys._current_frames().items()
        if thread != threading.get_ident()
        for frame, _ in traceback.walk_stack(innermost)
    )
