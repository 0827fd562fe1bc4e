"""A target with its twins. Each of n twins has a result, so long lists share their names to avoid n²."""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from witness.model.cover.bits import Integers

MOST_COPIED = 200


class Twins(Sequence[str]):
    """A target's name and then its twins' names, as a read-only sequence that equals their tuple."""

    __slots__ = ("_first", "_names")

    def __init__(self, first: str, names: "Names") -> None:
        self._first, self._names = first, names

    def __iter__(self) -> Iterator[str]:
        yield self._first
        yield from filter(self._first.__ne__, self._names)

    def __len__(self) -> int:
        return len(self._names) + (not self._names.holds(self._first))

    def __getitem__(self, place: Any) -> Any:
        wanted = range(len(self))[place]
        if isinstance(wanted, int):
            return next(islice(self, wanted, None))
        return tuple(islice(self, wanted.start, wanted.stop)) if wanted.step == 1 else tuple(self)[place]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, tuple | Twins) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return repr(tuple(self))


class Names:
    """The names that some targets have as twins. A target may be among them."""

    def __init__(self, names: Iterable[str]) -> None:
        self._in_order = tuple(names)

    def __iter__(self) -> Iterator[str]:
        return iter(self._in_order)

    def __len__(self) -> int:
        return len(self._in_order)

    @cached_property
    def _members(self) -> frozenset[str]:
        return frozenset(self._in_order)

    def holds(self, target: str) -> bool:
        """Whether a target is itself among the names. It must be one of those that have these twins."""
        return target in self._members

    def key(self) -> Hashable:
        """A value that two lists share only if they have the same names."""
        return self._members

    def led_by(self, target: str) -> Sequence[str]:
        """The target's name, and then the other names.

        >>> Names("abc").led_by("b")
        ('b', 'a', 'c')
        """
        twins = Twins(target, self)
        return twins if len(self) > MOST_COPIED else tuple(twins)

    @staticmethod
    def behind(twins: Sequence[str]) -> "Names":
        """The names from which `led_by` gives these twins."""
        return twins._names if isinstance(twins, Twins) else Names(twins)


class FoundNames(Names):
    """Names that take no memory, because `find` gives their rows again whenever they are read.

    With unknown cells each row may have a list of its own, and all the lists together grow with n².
    """

    def __init__(
        self, concepts: Sequence[str], find: Callable[[], Integers], twins: int, holds_target: bool
    ) -> None:
        self._concepts, self._find, self._twins, self._holds_target = concepts, find, twins, holds_target

    def __iter__(self) -> Iterator[str]:
        return map(self._concepts.__getitem__, self._find().data)

    def __len__(self) -> int:
        return self._twins + self._holds_target

    def __reduce__(self) -> tuple[type[Names], tuple[tuple[str, ...]]]:
        return Names, (tuple(self),)

    def holds(self, target: str) -> bool:
        return self._holds_target

    def key(self) -> Hashable:
        return hashlib.sha256(self._find().tobytes()).digest()
