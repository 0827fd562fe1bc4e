"""The exact search for a key with the fewest steps, where equal remainders share a step.

The state is a *frontier*: the sets that some answer leads to and that have no step yet, each with the depth
left to it. The largest set is given its step first. Its parts are smaller than every set that has a step, so
they can coincide only with sets of the frontier, and the steps still needed depend on the frontier alone.
Frontiers without a concept in common share no step, and are solved apart.
"""

from collections.abc import Iterator
from typing import NamedTuple

from witness.solvers import tuning
from witness.theory.dimensions.splits import Split, Splitter
from witness.theory.dimensions.steps import Call
from witness.theory.dimensions.trees import BoundedCache
from witness.theory.keys.shortening import ANY_DEPTH, KeyPlan, Move

Frontier = tuple[tuple[int, int], ...]


class _Choices(NamedTuple):
    """A lower bound on the steps of a set, its splits, and its moves with different remainders."""

    floor: int
    splits: list[Split]
    moves: list[Move]


class StepSearch:
    """Finds shortest plans, and remembers what it has proved about each frontier."""

    def __init__(self, splitter: Splitter, rows: int) -> None:
        self._splitter = splitter
        self._floors = BoundedCache[Frontier, int](8 * rows + 8000)
        self._plans = BoundedCache[Frontier, KeyPlan](8 * rows + 8000)
        self._choices = BoundedCache[int, _Choices]((rows + 3000) * len(splitter.columns))
        self._widest = max((len(split.parts) for split in splitter.columns), default=2)
        self.work = 0

    def floor(self) -> int:
        """A lower bound on the steps of any key, found without a search."""
        return self._choices_for(self._splitter.concepts, self._splitter.columns).floor

    def shortest(self, depth: int, budget: int) -> Call[KeyPlan | None]:
        """A plan with the fewest steps within a depth, if that has at most `budget` steps."""
        return self._solve(((self._splitter.concepts, depth),), budget, self._splitter.columns)

    def _solve(self, frontier: Frontier, budget: int, splits: list[Split]) -> Call[KeyPlan | None]:
        """Like `shortest`, for a frontier. `splits` are those of some set that holds all its concepts."""
        apart, plan = list(_connected(frontier)), KeyPlan()
        floors = [self._floor(each) for each in apart]
        self.work += tuning.KEY_WORK_PER_MOVE * (1 + len(frontier))
        spare = budget - sum(floors)
        for each, floor in zip(apart, floors, strict=True):
            if spare < 0 or (found := (yield self._branch(each, floor + spare, splits))) is None:
                return None
            spare -= len(found) - floor
            plan |= found
        return plan if spare >= 0 else None

    def _branch(self, frontier: Frontier, budget: int, splits: list[Split]) -> Call[KeyPlan | None]:
        if (best := self._plans.get(frontier)) is not None:
            return best if len(best) <= budget else None
        (concepts, depth), *others = frontier
        choices = self._choices_for(concepts, splits)
        floor = max(choices.floor, self._floor(frontier))
        below = splits if any(other & ~concepts for other, _ in others) else choices.splits
        for move in choices.moves:
            if budget < floor:
                break
            if depth > 1 or not move.remainders:
                depths = dict(others)
                for part in move.remainders:
                    depths[part] = min(depths.get(part, ANY_DEPTH), depth - (depth < ANY_DEPTH))
                after = tuple(sorted(depths.items(), key=lambda entry: (-entry[0].bit_count(), entry[0])))
                if (found := (yield self._solve(after, budget - 1, below))) is not None:
                    best = found | {concepts: move}
                    budget = len(best) - 1
        self._floors.note(frontier, max(floor, budget + 1))
        if best is not None:
            self._plans.note(frontier, best)
        return best

    def _floor(self, frontier: Frontier) -> int:
        """A lower bound: the first set needs its own steps, and each set outside it one more."""
        if (known := self._floors.get(frontier)) is not None:
            return known
        first = frontier[0][0]
        own = self._floors.get(((first, ANY_DEPTH),)) or self._by_counting(first, self._widest)
        return max(len(frontier), own + sum(1 for other, _ in frontier if other & ~first))

    def _by_counting(self, concepts: int, widest: int) -> int:
        """Rivals need a leaf each, and a step with k answers adds at most k − 1 to the number of leaves."""
        splitter = self._splitter
        rivals = concepts.bit_count() if splitter.all_rivals else sum(1 for _ in splitter.blocks(concepts))
        return max(1, -(-(rivals - 1) // max(1, widest - 1)))

    def _choices_for(self, concepts: int, columns: list[Split]) -> _Choices:
        if (known := self._choices.get(concepts)) is None:
            splits = self._splitter.splits(concepts, columns)
            moves = {(move := Move.of(split, self._splitter)).remainders: move for split in reversed(splits)}
            ranked = sorted(moves.values(), key=lambda move: sum(map(int.bit_count, move.remainders)))
            widest = max((len(split.parts) for split in splits), default=2)
            floor = max(self._by_counting(concepts, widest), 1 if () in moves else 2)
            self._choices.note(concepts, known := _Choices(floor, splits, ranked))
            self.work += tuning.KEY_WORK_PER_MOVE * len(columns)
        return known


def _connected(frontier: Frontier) -> Iterator[Frontier]:
    """The parts of a frontier between which no concept is shared, each in the frontier's order."""
    unions: list[int] = []
    for concepts, _ in frontier:
        joined = sum(union for union in unions if union & concepts) | concepts
        unions = [*(union for union in unions if not union & concepts), joined]
    return (tuple(entry for entry in frontier if entry[0] & union) for union in unions)
