from collections.abc import Callable

from witness.model.cover.bits import Integers

STEP: int
"""The work between two pauses. A unit is roughly a nanosecond."""

def ignore_leaks() -> None:
    """Do not report, at exit, the compiled objects that are still alive."""

class Hunt:
    """What a compiled method shares with its rivals: the bounds on one cover."""

    def __init__(
        self,
        lower: int,
        upper: int,
        exchange: Callable[[int], tuple[int, int]],
        offer: Callable[[list[int]], None],
        prove: Callable[[int], None],
    ) -> None:
        """`exchange(work)` is a pause that returns the bounds, which others may have narrowed."""

    def pause_after(self, work: int, /) -> None:
        """Bring the first pause forward to after this much work."""

    @property
    def unreported(self) -> int:
        """The work since the last pause."""

    @property
    def nodes(self) -> int: ...

class Incidence:
    """A sparse cover, as the compiled methods take it."""

    def __init__(self, starts: Integers, members: Integers, costs: Integers, demands: Integers) -> None: ...
