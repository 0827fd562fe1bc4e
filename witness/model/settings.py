"""How to solve: every option that changes the speed, and none that changes the answer."""

import os
from collections.abc import Iterable
from dataclasses import dataclass

from witness.errors import InputError, quoted, unknown_name
from witness.model.numbers import whole
from witness.model.question import checked_switch
from witness.model.results import Example
from witness.model.stop import checked_time_limit

BACKENDS = ("auto", "search", "cpsat", "maxsat")
Hint = Iterable[str | int | Example]
"""Instances by name or by number, or the examples of an earlier result."""

_MOST_THREADS = 1024


@dataclass(frozen=True)
class Settings:
    """The options that decide how a question is solved. Build them with `Settings.of`, which checks them."""

    backend: str = "auto"
    time_limit: float | None = None
    """The seconds that each target may take."""
    workers: int = 1
    hint: tuple[str | int, ...] | None = None
    symmetry: bool = True
    """Whether to look for symmetries when a problem proves hard."""

    @staticmethod
    def of(
        backend: str = "auto",
        time_limit: float | None = None,
        workers: int | None = None,
        hint: Hint | None = None,
        symmetry: bool = True,
    ) -> "Settings":
        """Read options as users give them."""
        return Settings(
            checked_backend(backend),
            checked_time_limit(time_limit),
            thread_count(workers),
            None if hint is None else _instances(hint),
            checked_switch(symmetry, "symmetry"),
        )


def checked_backend(backend: str) -> str:
    """A user's choice of back end. Raises `InputError` if there is none of that name."""
    if backend not in BACKENDS:
        raise unknown_name("back end", backend, BACKENDS)
    return backend


def thread_count(workers: int | None) -> int:
    """The number of threads that `workers` asks for: by default one for each CPU that we may use."""
    if workers is not None:
        return min(whole(workers, "workers", least=1), _MOST_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _instances(hint: Hint) -> tuple[str | int, ...]:
    if not isinstance(hint, Iterable):
        raise InputError(f"The hint is {quoted(hint)}. Give a list of instances, or a result's witness.")
    items = [hint] if isinstance(hint, str) else hint
    return tuple(item.instance if isinstance(item, Example) else item for item in items)
