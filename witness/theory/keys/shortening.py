"""A key with few steps, by greedy building and local search. Nothing here proves anything.

A *plan* has one step for each set of concepts that the key reaches, so equal remainders share a step. The
search visits the steps from the largest set down. At each it tries other questions, completes each greedily,
and keeps it if the whole plan gets shorter. A step is dropped when no answer leads to it any more.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import numpy as np

from witness.model.cover.bits import sizes_of, words_for
from witness.solvers import tuning
from witness.theory.dimensions.splits import Split, Splitter
from witness.theory.dimensions.steps import Call
from witness.theory.dimensions.trees import LEAF, BoundedCache, Tree

ANY_DEPTH = 1 << 40


class Move(NamedTuple):
    """A question for some set, with those of its parts that need a further step."""

    split: Split
    remainders: tuple[int, ...]

    @staticmethod
    def of(split: Split, splitter: Splitter) -> "Move":
        """The move that makes a split."""
        return Move(split, tuple(part for _, _, part in split.parts if not splitter.is_settled(part)))


KeyPlan = dict[int, Move]


def tree_of(plan: KeyPlan, concepts: int) -> Tree:
    """The tree that follows a plan from a set."""
    trees: dict[int, Tree] = {}
    for some in sorted(plan, key=int.bit_count):
        column, parts = plan[some].split
        branches = tuple((place, trees.get(part, LEAF)) for _, place, part in parts)
        trees[some] = Tree(1 + max(child.depth for _, child in branches), column, branches)
    return trees.get(concepts, LEAF)


def plan_of(tree: Tree, splitter: Splitter) -> KeyPlan:
    """The plan of a tree. Where the tree has several keys for one set, the shallowest is taken."""
    plan: KeyPlan = {}
    trees, waiting = {splitter.concepts: tree}, [(0, splitter.concepts)] if tree.branches else []
    while waiting:
        node = trees[concepts := heappop(waiting)[1]]
        wholes = splitter.columns[node.column].parts
        parts = [((part := wholes[at][2] & concepts).bit_count(), at, part) for at, _ in node.branches]
        plan[concepts] = Move.of(Split(node.column, parts), splitter)
        for (size, _, part), (_, child) in zip(parts, node.branches, strict=True):
            if child.branches and part not in trees:
                heappush(waiting, (-size, part))
            if part not in trees or child.depth < trees[part].depth:
                trees[part] = child
    return plan


def hasty_plan(splitter: Splitter, gives_up: Callable[[int], bool]) -> KeyPlan:
    """A plan that takes at each step the most even of a few questions. It is empty if that fails.

    A large set looks at more questions than a small one. They come in a shuffled order, since neighbouring
    thresholds divide a set almost alike. `gives_up` is asked at each step, with the number of steps so far.
    """
    questions = Random(0).sample(splitter.columns, len(splitter.columns))
    plan, waiting, upcoming = KeyPlan(), [splitter.concepts], cycle(questions)
    while waiting:
        concepts = waiting.pop()
        few = concepts.bit_count().bit_length() - 1 or 1
        tries = (
            splitter.splits(concepts, list(islice(upcoming, few))) for _ in range(0, len(questions), few)
        )
        if gives_up(len(plan)) or not (splits := next(filter(None, tries), None)):
            return {}
        plan[concepts] = move = Move.of(splits[0], splitter)
        waiting += move.remainders
    return plan


class MoveRanking:
    """Ranks all the questions for a set at once, by an estimate of the steps that their parts will need."""

    def __init__(self, splitter: Splitter, rows: int, groups: Iterable[int]) -> None:
        self._splitter, self._groups = splitter, list(groups)
        self._words, self._known = words_for(rows), BoundedCache[int, list[Move]](rows + 8000)
        self._questions = [split for split in splitter.columns if len(split.parts) > 1]
        self._answers = self._bits(whole for split in self._questions for _, _, whole in split.parts)
        widths = [len(split.parts) for split in self._questions]
        self._starts = np.cumsum([0, *widths])[:-1]
        self._question_of = np.repeat(np.arange(len(widths)), widths)
        self._unknown = np.bitwise_and.reduceat(self._answers, self._starts)
        """For each question, the concepts that could give every answer."""
        self._powers = np.arange(rows + 1) ** tuning.KEY_GROWTH
        self.work = 0

    def estimate(self, concepts: int) -> float:
        """A number that grows with the steps that a set needs. Concepts of one group count for less."""
        sizes = [size for group in self._groups if (size := (group & concepts).bit_count())]
        powers = self._powers.item
        return float(powers(concepts.bit_count()) - sum(powers(size) - 1 for size in sizes))

    def promising(self, concepts: int) -> list[Move]:
        """The few moves that a greedy choice considers."""
        if (moves := self._known.get(concepts)) is None:
            self._known.note(concepts, moves := self.best(concepts, tuning.KEY_GREEDY_CHOICES))
        return moves

    def best(self, concepts: int, count: int) -> list[Move]:
        """At most `count` moves for a set, the most promising first, with few about any one column."""
        chosen, uses, scores = list[Split](), Counter[int](), self._scores(concepts)
        for place in np.argsort(scores, kind="stable")[: np.count_nonzero(scores < np.inf)].tolist():
            uses[column := self._splitter.column_of(self._questions[place].column)] += 1
            if uses[column] <= 1 + count // 4:
                chosen.append(self._questions[place])
                if len(chosen) == count:
                    break
        self.work += tuning.KEY_WORK_PER_MOVE * len(chosen)
        moves = [Move.of(split, self._splitter) for split in self._splitter.splits(concepts, chosen)]
        return sorted(moves, key=lambda move: sum(map(self.estimate, move.remainders)))

    def _scores(self, concepts: int) -> np.typing.NDArray[np.float64]:
        """The sum of `estimate` over each question's parts; infinite if some answer rules out nobody."""
        members = self._bits([concepts])[0]
        words = np.flatnonzero(members)
        answers = self._answers[:, words] & members[words]
        sizes = sizes_of(answers)
        estimates = self._powers[sizes]
        groups = [group for group in self._groups if (group & concepts).bit_count() > 1]
        for group in self._bits(groups)[:, words]:
            estimates -= np.maximum(self._powers[sizes_of(answers & group)] - 1, 0)
        # An answer that only unknown cells give goes to another answer's step.
        estimates[sizes == sizes_of(self._unknown[:, words] & members[words])[self._question_of]] = 0
        estimates[sizes == concepts.bit_count()] = np.inf
        self.work += tuning.KEY_WORK_PER_RANKING + tuning.KEY_WORK_PER_WORD * answers.size * (1 + len(groups))
        return np.add.reduceat(estimates, self._starts)

    def _bits(self, sets: Iterable[int]) -> np.typing.NDArray[np.uint64]:
        octets = b"".join(some.to_bytes(8 * self._words, "little") for some in sets)
        return np.frombuffer(octets, "<u8").reshape(-1, self._words)


class Shortener:
    """Improves a plan for a set, within a depth. At every pause `plan` is a whole key, or empty."""

    def __init__(self, ranking: MoveRanking, concepts: int, depth: int = ANY_DEPTH) -> None:
        self._ranking, self._root, self._depth = ranking, concepts, depth
        self.plan: KeyPlan = {}
        self._heights, self._uses = dict[int, int](), Counter[int]()
        self._too_shallow: dict[int, int] = {}
        """For some sets, a depth within which greedy building has failed."""
        self._retries = 0

    def adopt(self, plan: KeyPlan) -> None:
        """Go on from this plan."""
        self.plan, self._heights = dict(plan), {}
        self._uses = Counter(part for move in plan.values() for part in move.remainders)
        for concepts in sorted(plan, key=int.bit_count):
            self._heights[concepts] = self._height(plan[concepts])

    def build(self) -> Call[None]:
        """Make a first plan greedily. It stays empty if that does not succeed within the depth."""
        fresh: KeyPlan = {}
        self._retries = tuning.KEY_RETRIES
        if (yield self._grow(self._root, self._depth, fresh, ANY_DEPTH)):
            self.adopt(fresh)

    def improve(self, width: int) -> Call[None]:
        """Visit each step once, and try so many questions there."""
        self.adopt(self.plan)  # the last visit has changed the heights of the steps above
        depths, waiting = {self._root: self._depth}, [(0, self._root)]
        while waiting:
            concepts = heappop(waiting)[1]
            if self.plan[concepts].remainders:
                for move in self._ranking.best(concepts, width):
                    if move.remainders != self.plan[concepts].remainders:
                        yield self._try(concepts, move, depths[concepts])
            for part in self.plan[concepts].remainders:
                if part not in depths:
                    heappush(waiting, (-part.bit_count(), part))
                depths[part] = min(depths.get(part, ANY_DEPTH), depths[concepts] - 1)

    def _try(self, concepts: int, move: Move, depth: int) -> Call[None]:
        """Ask another question at a step, if the plan then has fewer steps, or as many and is shallower."""
        fresh: KeyPlan = {}
        self._retries = tuning.KEY_RETRIES
        old, room = self.plan[concepts], len(self._unused(self.plan[concepts], Counter()))
        if not (yield self._complete(move, depth, fresh, room)):
            return
        gained = Counter(part for new in (move, *fresh.values()) for part in new.remainders)
        unused = self._unused(old, gained)
        if (len(fresh), self._height(move)) < (len(unused), self._height(old)):
            self._uses.update(gained)
            self._uses.subtract(
                part for gone in (old, *map(self.plan.pop, unused)) for part in gone.remainders
            )
            self.plan |= fresh | {concepts: move}

    def _unused(self, dropped: Move, gained: Counter[int]) -> list[int]:
        """The steps that nothing leads to once a move is dropped. `gained` counts the new uses of steps."""
        lost, unused, waiting = Counter[int](), [], list(dropped.remainders)
        while waiting:
            lost[part := waiting.pop()] += 1
            if lost[part] == self._uses[part] + gained[part]:
                unused.append(part)
                waiting += self.plan[part].remainders
        self._ranking.work += tuning.KEY_WORK_PER_VISIT * len(lost)
        return unused

    def _grow(self, concepts: int, depth: int, fresh: KeyPlan, room: int) -> Call[bool]:
        """Add steps to `fresh` that give a set a key within a depth. False if it takes over `room` steps."""
        if concepts in self.plan or concepts in fresh:
            return self._heights[concepts] <= depth
        if len(fresh) >= room or depth <= self._too_shallow.get(concepts, 0):
            return False

        def cost(move: Move) -> float:
            new = (part for part in move.remainders if part not in self.plan and part not in fresh)
            return sum(map(self._ranking.estimate, new))

        self._ranking.work += tuning.KEY_WORK_PER_MOVE * tuning.KEY_GREEDY_CHOICES
        before = len(fresh)
        for move in sorted(self._ranking.promising(concepts), key=cost)[:2]:
            if (yield self._complete(move, depth, fresh, room)):
                fresh[concepts], self._heights[concepts] = move, self._height(move)
                return True
            if len(fresh) >= room or not self._retries:
                return False
            self._retries -= 1
            while len(fresh) > before:
                fresh.popitem()
        self._too_shallow[concepts] = depth
        return False

    def _complete(self, move: Move, depth: int, fresh: KeyPlan, room: int) -> Call[bool]:
        for part in move.remainders:
            if not (yield self._grow(part, depth - 1, fresh, room)):
                return False
        return True

    def _height(self, move: Move) -> int:
        return 1 + max(map(self._heights.__getitem__, move.remainders), default=0)
