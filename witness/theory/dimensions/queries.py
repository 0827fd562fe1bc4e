"""Query depth: the fewest adaptive membership queries that identify any concept, in the worst case.

A greedy tree comes first, and then shallower ones until there is none. The answers on a concept's
path are a witness for it, so the search for TD supplies lower bounds too.
"""

import time
from bisect import bisect_left
from functools import cached_property
from itertools import accumulate

from witness.solvers import tuning
from witness.solvers.turns import UNCOUNTED, Steps
from witness.theory.dimensions.dimension import Evidence
from witness.theory.dimensions.search import MeasureSearch, SearchContext
from witness.theory.dimensions.splits import Split, Splitter
from witness.theory.dimensions.steps import Call, unwound
from witness.theory.dimensions.teaching import TeachingSearch
from witness.theory.dimensions.trees import LEAF, BoundedCache, Tree, as_key


class KeySearch(MeasureSearch):
    """A search for a tree of questions."""

    def __init__(self, context: SearchContext, positive: bool) -> None:
        super().__init__(context, positive)
        self.tree = LEAF

    @cached_property
    def splitter(self) -> Splitter:
        """How the questions divide this class. Unless another is set, each column is one question."""
        answers = map(self.rivalry.answers, range(len(self.cls.instances)))
        return Splitter(self.rivalry, ([concepts for _, concepts in each] for each in answers), int)

    def evidence(self) -> Evidence:
        return {}


class DepthSearch(KeySearch):
    """The search for a key of least depth."""

    def __init__(self, context: SearchContext, positive: bool) -> None:
        super().__init__(context, positive)
        self._least = BoundedCache[int, int](len(self.cls))
        """A lower bound on the depth of each set."""
        self._shallowest = BoundedCache[int, Tree](len(self.cls))

    def prepare(self) -> Steps:
        """Prepare the splitter, and anything else that the search needs first."""
        return self.splitter.prepare()

    def run(self) -> Steps:
        splitter = self.splitter
        yield from self.prepare()
        while not self.closed:
            depth = len(splitter.columns) if self.upper is None else self.upper - 1
            steps = unwound(self._improve(splitter.concepts, splitter.columns, depth))
            # A path need not be a witness for a concept that could also have gone another way.
            yield from steps if self.rivalry.overlaps else self._with_help(steps)

    def _improve(self, concepts: int, splits: list[Split], depth: int) -> Call[None]:
        if tree := (yield self._fit(concepts, splits, depth)):
            self.tree, self.upper = tree, tree.depth
            self.lower = max(self.lower, self._least.get(concepts, 0))
        else:
            self.lower = depth + 1

    def _with_help(self, steps: Steps) -> Steps:
        """Run the steps until the bounds meet. If that is slow, the search for TD gets half of the time."""
        # This loop must itself pause after each step, which `take_turns` does not.
        teaching = self.context.search(TeachingSearch)
        credit, began = -tuning.SECONDS_BEFORE_HELP, time.monotonic()
        for _ in steps:
            credit += time.monotonic() - began
            may_help = not teaching.finished and (teaching.upper is None or teaching.upper > self.lower)
            if self.upper is not None and credit > 0 and may_help:
                began = time.monotonic()
                teaching.step()
                credit -= time.monotonic() - began
            self.lower = max(self.lower, teaching.lower)
            if self.closed:
                return
            yield UNCOUNTED
            began = time.monotonic()

    def _fit(self, concepts: int, columns: list[Split], depth: int) -> Call[Tree | None]:
        """A tree of at most this depth for a set, if there is one."""
        if self.splitter.is_settled(concepts):
            return LEAF
        if (known := self._shallowest.get(concepts)) and known.depth <= depth:
            return known
        if self._least.get(concepts, 1) > depth:
            return None
        splits = self.splitter.splits(concepts, columns)
        least = max(self._least.get(concepts, 1), self._bound(concepts, splits))
        too_deep: dict[
            int, list[int]
        ] = {}  # by column, since one threshold's part lies within the next one's
        for column, parts in splits if least <= depth else ():
            branches, failed = [], too_deep.setdefault(self.splitter.column_of(column), [])
            if failed and any(not some & ~part for some in failed for _, _, part in parts):
                continue
            for _, answer, part in parts:
                if (child := (yield self._fit(part, splits, depth - 1))) is None:
                    least = max(least, self._least.get(part, 0))  # a set needs as much as any part of it
                    failed.append(part)
                    break
                branches.append((answer, child))
            else:
                tree = Tree(1 + max(child.depth for _, child in branches), column, tuple(branches))
                self._shallowest.note(concepts, tree)
                self._least.note(concepts, least)
                return tree
            if least > depth:
                break
        self._least.note(concepts, max(least, depth + 1))
        return None

    def _bound(self, concepts: int, splits: list[Split]) -> int:
        """A lower bound on a set's depth, from a part of it whose concepts are all rivals."""
        if not self.splitter.all_rivals:
            concepts = sum(block & -block for block in self.splitter.blocks(concepts))
            splits = self.splitter.splits(concepts, splits)
        return _adversary_bound(concepts, splits) if splits else 1


class QuerySearch(DepthSearch):
    """The search for the query depth, which is defined only if every concept answers every question."""

    needs_every_cell = True

    def evidence(self) -> Evidence:
        return {} if self.upper is None else {"key": as_key(self.rivalry, self.tree, self.rivalry.leaf)}


def _adversary_bound(concepts: int, splits: list[Split]) -> int:
    """A lower bound on the depth of a set, from an adversary who always gives the commonest answer."""
    total, widest = concepts.bit_count(), max(len(parts) for _, parts in splits)
    by_leaves = next(depth for depth in range(total) if widest**depth >= total)
    by_removals = bisect_left(list(accumulate(total - parts[0][0] for _, parts in splits)), total - 1) + 1
    removals = [concepts ^ parts[0][2] for _, parts in splits]
    once = twice = 0
    for removed in removals:
        once, twice = once | removed, twice | once & removed
    # A concept that only one question removes makes that question necessary, unless it is the one left.
    lonely = once ^ twice
    by_necessity = sum(1 for removed in removals if removed & lonely) - (once == concepts)
    return max(by_leaves, by_removals, by_necessity)
