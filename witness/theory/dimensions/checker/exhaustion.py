"""The limit on the work of exhaustive replays, and the replay that tries all smaller witnesses."""

from collections.abc import Callable

import numpy as np

from witness.errors import VerificationError
from witness.model.stop import Stopped, interrupted
from witness.theory.dimensions.checker.facts import Facts, members

Spend = Callable[[int], None]


def within(work: int, facts: Facts, replay: Callable[[Spend], object]) -> bool:
    """Run a replay, and say whether it ended within `work`. A false claim raises `VerificationError`."""
    left = work // (1 + len(facts.cls) // 2_000)

    def spend(operations: int) -> None:
        nonlocal left
        left -= 1 + operations
        if left < 0 or interrupted():
            raise Stopped

    try:
        spend(0)
        replay(spend)
    except (Stopped, RecursionError):
        return False
    return True


_NEAREST = 64


def check_needs(facts: Facts, work: int, targets: int, among: int, size: int, positive: bool) -> bool:
    """Raise if a target has a witness of under `size` examples within the subclass `among`.

    Returns whether the check was finished within `work`.
    """
    work //= 1 + len(facts.cls) // 2_000  # the unit is an operation on a set of a few words
    for row in members(targets) if size else ():
        work = _try_all(facts, row, facts.rivals(row) & among, size - 1, positive, work)
        if work < 0:
            return False
    return True


def _try_all(facts: Facts, row: int, rivals: int, most: int, positive: bool, work: int) -> int:
    """Raise if `most` examples refute the rivals. Return the work that is left, negative if it ran out.

    Some example must refute any one rival, so each is tried in turn and left out of the later tries.
    """
    examples = list({fallen & rivals for fallen in facts.all_examples(row, positive).values()})
    nearest = _nearest(facts, row, rivals) if most > 1 else []
    work -= len(facts.cls.instances) + (facts.cls.codes.size // 500 if most > 1 else 0)
    pending = [(rivals, examples, most)]
    while pending and work >= 0:
        left, examples, allowed = pending.pop()
        if not left or (allowed and any(fallen & left == left for fallen in examples)):
            raise VerificationError(
                f"{facts.name(1 << row)} can be taught with fewer than {most + 1} examples."
            )
        work = -1 if interrupted() else work - 1 - len(examples)
        if allowed > 1:
            rival = next((bit for bit in nearest if bit & left), left & -left)
            others = [fallen for fallen in examples if not fallen & rival]
            tries = [fallen for fallen in examples if fallen & rival]
            pending += [
                (left & ~fallen, others + tries[i + 1 :], allowed - 1) for i, fallen in enumerate(tries)
            ]
            work -= len(examples)
    return work


def _nearest(facts: Facts, row: int, rivals: int) -> list[int]:
    """The rivals that the fewest examples refute, each as a set of one. Branching on these is cheapest."""
    distances = np.count_nonzero(facts.cls.codes != facts.cls.codes[row], axis=1)
    near = (1 << other for other in np.argsort(distances, kind="stable")[: 4 * _NEAREST].tolist())
    return [bit for bit in near if bit & rivals][:_NEAREST]
