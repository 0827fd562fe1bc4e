"""When to give up: at a deadline, on request, or on Ctrl-C."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from functools import partial
from numbers import Real
from typing import TypeVar

from witness.errors import InputError, quoted
from witness.model.threads import fulfil, join, leave_if_program_ended, started

Value = TypeVar("Value")

_POLL_SECONDS = 0.02
_ctrl_c = threading.Event()


def interrupted() -> bool:
    """Whether Ctrl-C was pressed inside the present `interruptible` block."""
    return _ctrl_c.is_set()


@contextmanager
def interruptible() -> Iterator[None]:
    """Turn the first Ctrl-C into a request to stop, so that work ends with its best answer.

    A second Ctrl-C raises `KeyboardInterrupt` as usual. Blocks nest, and a program's own
    signal handler is left alone.
    """
    leave_if_program_ended()
    if not _on_main_thread() or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, _note_ctrl_c)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        _ctrl_c.clear()


@contextmanager
def abrupt() -> Iterator[None]:
    """Within `interruptible`, let Ctrl-C raise `KeyboardInterrupt`, for work that has no partial answer."""
    leave_if_program_ended()
    swaps = _on_main_thread() and signal.getsignal(signal.SIGINT) is _note_ctrl_c
    if swaps and interrupted():
        raise KeyboardInterrupt
    try:
        if swaps:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        yield
    except Stopped:
        if interrupted():
            raise KeyboardInterrupt from None
        raise
    finally:
        if swaps:
            signal.signal(signal.SIGINT, _note_ctrl_c)


def _on_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def _note_ctrl_c(*_: object) -> None:
    if _ctrl_c.is_set():
        raise KeyboardInterrupt
    _ctrl_c.set()


def checked_time_limit(seconds: object) -> float | None:
    """A user's time limit as a float."""
    if seconds is None:
        return None
    if isinstance(seconds, bool) or not isinstance(seconds, Real) or not float(seconds) >= 0:
        raise InputError(f"The time limit is {quoted(seconds)}. Give a number of seconds, at least 0.")
    return float(seconds)


class Stopped(Exception):
    """Unwinds work whose stop has fallen due. It never reaches a user."""


class Stop:
    """A deadline that also falls due when it is cancelled, when its parent is due, and on Ctrl-C."""

    def __init__(self, seconds: float | None = None, parent: "Stop | None" = None) -> None:
        self._deadline = math.inf if seconds is None else time.monotonic() + seconds
        self._parent = parent

    def cancel(self) -> None:
        """Fall due now."""
        self._deadline = -math.inf

    def bring_forward(self, seconds: float) -> None:
        """Fall due so much sooner, to leave time for the work that follows."""
        self._deadline -= seconds

    def due(self) -> bool:
        """Whether the work should end."""
        leave_if_program_ended()
        if time.monotonic() >= self._deadline or _ctrl_c.is_set():
            return True
        return self._parent is not None and self._parent.due()

    def check(self, work: int = 0) -> None:
        """Raise `Stopped` if the work should end. This serves as the `pause` of any counted work."""
        if self.due():
            raise Stopped

    def reason(self) -> str:
        """Why the work ended early, in the words that a result gives."""
        return "Interrupted." if interrupted() else "The time limit was reached."

    def supervise(
        self, work: Callable[[], Value], halt: Callable[[], object], patience: float = math.inf
    ) -> Value | None:
        """Run `work`, which blocks outside Python, and call `halt` until it returns once the stop is due.

        The work gets its own thread, since Python handles signals only on the main thread. If it
        ignores `halt` for `patience` seconds, it is left to end by itself, and the result is `None`.
        """
        future = Future[Value]()
        thread = started(partial(fulfil, future, work))
        try:
            while not wait([future], _POLL_SECONDS).done and not self.due():
                pass
        finally:
            last_call = time.monotonic() + patience
            while not future.done() and time.monotonic() < last_call:
                halt()
                wait([future], _POLL_SECONDS)
            if future.done():
                join(thread)
        return future.result() if future.done() else None


class Grace(Stop):
    """A stop that falls due some seconds after another one, for work that is worth finishing."""

    def __init__(self, stop: Stop, seconds: float) -> None:
        super().__init__()
        self._stop, self._seconds = stop, seconds

    def due(self) -> bool:
        if self._deadline == math.inf and self._stop.due():
            self._deadline = time.monotonic() + self._seconds
        return time.monotonic() >= self._deadline
