"""A key of least expected depth: the sum of each concept's weight times the depth of its deepest leaf.

Branch and bound over sets of concepts, with Huffman's code as the lower bound. A concept that goes down
several branches is *shared*, and ties their keys together. So a set has not one best key, but all those that
no other beats whatever depths the shared concepts reach elsewhere. Without shared concepts there is one.
"""

from collections.abc import Iterable, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from witness.solvers.turns import Steps
from witness.theory.dimensions.queries import KeySearch
from witness.theory.dimensions.rivalry import rows_in
from witness.theory.dimensions.search import SearchContext
from witness.theory.dimensions.splits import Split
from witness.theory.dimensions.steps import Call, unwound
from witness.theory.dimensions.trees import LEAF, BoundedCache, Tree


class _Key(NamedTuple):
    cost: int
    depths: dict[int, int]
    """The depth of each shared concept; 0 for those that are not listed."""
    tree: Tree


class ExpectedDepthSearch(KeySearch):
    """The search for a key of least expected depth. Its bounds are on the weighted sum of the depths."""

    def __init__(self, context: SearchContext, weights: Sequence[int]) -> None:
        super().__init__(context, positive=False)
        self._weights = list(weights)
        self._floors = BoundedCache[int, int](len(self.cls))
        self._known = BoundedCache[tuple[int, int], tuple[int, list[_Key]]](2 * len(self.cls))
        """For a set and its shared concepts: a budget, and the unbeaten keys that cost less."""
        self._greedy = True

    def run(self) -> Steps:
        splitter = self.splitter
        yield from splitter.prepare()
        if splitter.all_rivals:  # the first of some equal rows stands for them all
            first: dict[bytes, int] = {}
            for row, codes in enumerate(self.cls.codes):
                if (leader := first.setdefault(codes.tobytes(), row)) != row:
                    self._weights[leader] += self._weights[row]
        self._endless = self._weight(splitter.concepts) * len(splitter.columns) + 1
        self._take((yield from unwound(self._best(splitter.concepts, 0, splitter.columns, self._endless))))
        self._greedy = False
        self._known.clear()
        splits = splitter.splits(splitter.concepts, splitter.columns) if self.upper else []
        for bound, floors, split in (yield from unwound(self._ranked(splitter.concepts, splits))):
            assert self.upper is not None
            self.lower = min(self.upper, bound)
            if self.closed:
                return
            self._take(
                (yield from unwound(self._after(splitter.concepts, 0, split, floors, splits, self.upper)))
            )
        self.lower = self.upper or 0

    def _take(self, keys: list[_Key]) -> None:
        if keys:
            self.upper, _, self.tree = keys[0]

    def _best(self, concepts: int, shared: int, columns: list[Split], budget: int) -> Call[list[_Key]]:
        """The unbeaten keys for a set that cost less than the budget, the cheapest first."""
        if self.splitter.is_settled(concepts):
            return [_Key(0, {}, LEAF)] if budget > 0 else []
        tried, keys = self._known.get((concepts, shared), (0, []))
        if budget <= tried:
            return [key for key in keys if key.cost < budget]
        splits, keys = self.splitter.splits(concepts, columns), []
        for bound, floors, split in (yield from self._ranked(concepts, splits)):
            if bound >= budget or (keys and self._greedy):
                break
            found = yield from self._after(concepts, shared, split, floors, splits, budget)
            keys = yield from self._unbeaten(keys + found)
            if keys and not shared:
                budget = keys[0].cost
        final = keys and (self._greedy or not shared)
        self._known.note((concepts, shared), (self._endless if final else budget, keys))
        if not shared and not self._greedy:
            self._floors.note(concepts, max(budget, self._floors.get(concepts, 0)))
        return keys

    def _ranked(self, concepts: int, splits: list[Split]) -> Call[list[tuple[int, list[int], Split]]]:
        """Each split with a lower bound on its cost and on each part's, the most promising first."""
        weight, widest = self._weight(concepts), max((len(split.parts) for split in splits), default=2)
        ranked = []
        for split in splits:
            floors, left = [], concepts
            for _, _, part in split.parts:
                known = self._floors.get(new := part & left)
                floors.append((yield self._floor(new, widest)) if known is None else known)
                left ^= new
            ranked.append((weight + sum(floors), floors, split))
        if self._greedy and self.rivalry.overlaps:  # the bounds flatter a split whose parts overlap
            return sorted(ranked, key=lambda entry: sum(count**2 for count, _, _ in entry[2].parts))
        return sorted(ranked, key=lambda entry: entry[0])

    def _after(
        self, concepts: int, shared: int, split: Split, floors: list[int], splits: list[Split], budget: int
    ) -> Call[list[_Key]]:
        """The unbeaten keys for a set that start with this split and cost less than the budget."""
        inner, seen = shared, 0
        for _, _, part in split.parts:
            inner, seen = inner | seen & part, seen | part
        weight, begun = self._weight(concepts), [_Key(0, {}, Tree(1, split.column))]
        room = budget - weight - sum(floors)
        for (_, answer, part), floor in zip(split.parts, floors, strict=True):
            room += floor
            outside = min(key.cost - self._cost(key.depths, part) for key in begun)
            below = yield self._best(part, inner & part, splits, room - outside)
            joined = (self._joined(key, answer, other) for key in begun for other in below)
            if not (begun := (yield from self._unbeaten(key for key in joined if key.cost < room))):
                return []
        rows = rows_in(shared)
        keys = (
            _Key(cost + weight, {r: depths.get(r, 0) + 1 for r in rows}, tree) for cost, depths, tree in begun
        )
        return (yield from self._unbeaten(keys))

    def _joined(self, begun: _Key, answer: int, below: _Key) -> _Key:
        """Add one branch to a key. A concept that is in both counts only at its greater depth."""
        cost, depths = begun.cost + below.cost, dict(begun.depths)
        for row, depth in below.depths.items():
            cost -= self._weights[row] * min(depth, depths.get(row, 0))
            depths[row] = max(depth, depths.get(row, 0))
        tree = begun.tree
        branches = (*tree.branches, (answer, below.tree))
        return _Key(cost, depths, Tree(max(tree.depth, below.tree.depth + 1), tree.column, branches))

    def _unbeaten(self, keys: Iterable[_Key]) -> Call[list[_Key]]:
        kept: list[_Key] = []
        for key in sorted(keys, key=lambda key: key.cost):
            if not kept or not (yield self._is_beaten(key, kept)):
                kept.append(key)
        return kept

    def _is_beaten(self, key: _Key, others: list[_Key]) -> Call[bool]:
        """Whether another key costs no more, even if the shared concepts reach this key's depths too."""
        yield from ()
        weights = self._weights
        return any(
            cost + sum(weights[r] * max(0, d - depths.get(r, 0)) for r, d in key.depths.items()) <= key.cost
            for cost, depths, _ in others
        )

    def _floor(self, concepts: int, widest: int) -> Call[int]:
        """A lower bound on a set's cost: rivals need different leaves, and every concept needs a question."""
        yield from ()
        floor = 0
        if not self.splitter.is_settled(concepts):
            if self.splitter.all_rivals:
                weights = [self._weights[row] for row in rows_in(concepts)]
            else:
                weights = list(map(self._weight, self.splitter.blocks(concepts)))
            total = self._weight(concepts)
            floor = max(total, huffman_cost(weights, widest) + total - sum(weights))
        self._floors.note(concepts, floor)
        return floor

    def _weight(self, concepts: int) -> int:
        return sum(map(self._weights.__getitem__, rows_in(concepts)))

    def _cost(self, depths: dict[int, int], among: int) -> int:
        return sum(self._weights[row] * depth for row, depth in depths.items() if among >> row & 1)


def huffman_cost(weights: list[int], answers: int) -> int:
    """The least weighted depth of a tree, if every question with up to `answers` answers were possible.

    >>> huffman_cost([4, 2, 1, 1], 2), huffman_cost([4, 2, 1, 1], 3)
    (14, 10)
    """
    heap, cost = list(weights), 0
    heapify(heap)
    taken = (len(heap) - 2) % (answers - 1) + 2  # so that every later merge is full
    while len(heap) > 1:
        merged = sum([heappop(heap) for _ in range(taken)])
        heappush(heap, merged)
        cost, taken = cost + merged, answers
    return cost
