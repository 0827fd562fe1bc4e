"""Where long work stands, for whoever watches. The work describes itself only when it is asked."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction

from witness.model.numbers import brief_text

_under_way: dict[object, Callable[[], str]] = {}
_on_rest: list[Callable[[], None]] = []


@contextmanager
def under_way(describe: Callable[[], str]) -> Iterator[None]:
    """Mark some long work. `describe` says where it stands, and is called from another thread."""
    _under_way[token := object()] = describe
    try:
        yield
    finally:
        del _under_way[token]
        for notify in () if _under_way else _on_rest:
            notify()


@contextmanager
def watching(on_rest: Callable[[], None]) -> Iterator[None]:
    """Announce that someone will ask for `standings`. `on_rest` is called whenever all work has ended."""
    _on_rest.append(on_rest)
    try:
        yield
    finally:
        _on_rest.remove(on_rest)


def is_watched() -> bool:
    """Whether anyone will ask for `standings`. If not, work need not keep track of its progress."""
    return bool(_on_rest)


def standings() -> list[str]:
    """Where each piece of long work stands, the oldest first."""
    return [describe() for describe in list(_under_way.values())]


def bounds_text(lower: int | Fraction, upper: int | Fraction | None) -> str:
    """The bounds on a value in a few characters.

    >>> bounds_text(3, 5), bounds_text(Fraction(7, 3), None)
    ('3 to 5', 'at least 2.33333')
    """
    return f"at least {brief_text(lower)}" if upper is None else f"{brief_text(lower)} to {brief_text(upper)}"
