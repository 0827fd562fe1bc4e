"""Three ways to make steps that can take turns: from blocking work, from threads, and from a recursion."""

import time
from collections.abc import Callable, Generator, Sequence
from contextlib import ExitStack, closing
from typing import Any, TypeVar

from witness.model.stop import Stop, Stopped
from witness.model.threads import Workers
from witness.solvers import tuning
from witness.solvers.turns import STEP, UNCOUNTED, Steps, StepsTo, in_turns

Value = TypeVar("Value")
Item = TypeVar("Item")

Call = Generator[Any, Any, Value]
"""A recursive function that yields each of its inner calls and is sent the outcome."""


class _Pausing(Stop):
    """A stop that pauses the work whenever it is checked. It falls due once the steps are closed."""

    def __init__(self, pause: Callable[[int], None]) -> None:
        super().__init__()
        self._pause, self._work, self._resumed, self._closed = pause, 0, time.monotonic(), False

    def due(self) -> bool:
        is_time = time.monotonic() > self._resumed + tuning.SECONDS_PER_UNCOUNTED_STEP
        return self._rest() if is_time else self._closed

    def check(self, work: int = 0) -> None:
        """Pause after each step of counted work, so that a race between methods ends alike in every run."""
        self._work += work
        if self._rest() if self._work >= STEP else self._closed if work else self.due():
            raise Stopped

    def _rest(self) -> bool:
        if not self._closed:
            try:
                self._pause(self._work)
            except Stopped:
                self._closed = True
        self._work, self._resumed = 0, time.monotonic()
        return self._closed


def in_steps(work: Callable[[Stop], Value]) -> StepsTo[Value]:
    """Make steps of work that checks a stop, by running it on a thread of its own."""
    outcome: list[Value] = []
    yield from in_turns(lambda pause: outcome.append(work(_Pausing(pause))))
    return outcome[0]


def in_lanes(
    work: Callable[[int, Stop], Value], count: int, enough: Callable[[Value], object] = lambda _: False
) -> StepsTo[list[Value]]:
    """Run `work(lane, stop)` for several lanes at once, until all have ended or one's outcome is enough."""
    outcomes: dict[int, Value] = {}

    def run(lane: int) -> Steps:
        outcomes[lane] = yield from in_steps(lambda stop: work(lane, stop))

    with ExitStack() as stack:
        lanes = [stack.enter_context(closing(run(lane))) for lane in range(count)]
        while True:
            in_parallel(
                lambda steps: next(steps, None), [lanes[i] for i in range(count) if i not in outcomes]
            )
            if len(outcomes) == count or any(map(enough, outcomes.values())):
                return [outcomes[lane] for lane in sorted(outcomes)]
            yield UNCOUNTED


def in_parallel(work: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    """Apply `work` to each item on a thread of its own. The work should release the GIL."""
    if len(items) <= 1:
        return list(map(work, items))
    with Workers(len(items)) as pool:
        return list(pool.map(work, items))


def unwound(call: Call[Value]) -> StepsTo[Value]:
    """Run a recursion on a stack of its own, so that it can pause and go to any depth."""
    stack: list[Call[Any]] = [call]
    outcome: Any = None
    while stack:
        try:
            stack.append(stack[-1].send(outcome))
            outcome = None
            yield UNCOUNTED
        except StopIteration as end:
            stack.pop()
            outcome = end.value
    return outcome  # type: ignore[no-any-return]
