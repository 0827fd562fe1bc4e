"""NCTD: give each concept a set of examples, so that the two sets of any rivals together tell them apart.

A teaching plan is such a map, so the search for RTD supplies upper bounds. SAT decides the sizes
below it. It is poor at counting, so two counting bounds come first. For size 1 a compiled search races it.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from witness import native
from witness.model.cover.bits import sizes_of, to_lists
from witness.model.stop import Stop
from witness.solvers.turns import UNCOUNTED, Steps, StepsTo
from witness.theory.dimensions.dimension import Evidence
from witness.theory.dimensions.no_clash_formula import TooLargeError, find_teacher
from witness.theory.dimensions.recursive import RecursiveSearch
from witness.theory.dimensions.rivalry import Rivalry
from witness.theory.dimensions.search import MeasureSearch, SearchContext
from witness.theory.dimensions.steps import in_steps

Teacher = list[list[int]]
"""The columns of each concept's examples."""
_Method = Callable[[Rivalry, bool, int, Stop], Teacher | None]


class NoClashSearch(MeasureSearch):
    """The search for NCTD. Its evidence is the teacher map."""

    def __init__(self, context: SearchContext, positive: bool) -> None:
        super().__init__(context, positive)
        self._teacher: Teacher = []
        self._planner = context.search(RecursiveSearch, positive)

    def run(self) -> Steps:
        while self._planner.upper is None and not self._planner.finished:
            yield UNCOUNTED
            self._planner.step()
        if self._planner.upper is None:  # no plan exists, yet showing every usable cell never clashes
            self._offer(to_lists(self.rivalry.usable_bits(self.positive)))
        self._adopt_plan()
        self.lower = max(min(1, self.upper or 0), self._samples_bound())
        if not self.closed:
            self.lower = max(self.lower, (yield from self._neighbours_bound()))
        yield from self._close_the_gap()

    def evidence(self) -> Evidence:
        names, examples = self.cls.concepts, self.rivalry.examples
        teacher = {names[row]: examples(row, columns) for row, columns in enumerate(self._teacher)}
        return {"teacher": teacher} if teacher else {}

    def _close_the_gap(self) -> Steps:
        """Work in turn on the plan and on the least and the greatest size that are open."""
        attempts: dict[tuple[_Method, int], StepsTo[Teacher | None]] = {}
        while not self.closed and ((wanted := self._wanted()) or not self._planner.finished):
            attempts = {
                (method, size): attempts.get((method, size))
                or in_steps(partial(method, self.rivalry, self.positive, size))
                for method, size in wanted
            }
            for (_, size), attempt in attempts.items():
                if self.upper is not None and self.lower <= size < self.upper:
                    self._advance(size, attempt)
            self._planner.step()
            self._adopt_plan()
            yield UNCOUNTED

    def _wanted(self) -> list[tuple[_Method, int]]:
        sizes = () if self.gave_up or self.upper is None else sorted({self.lower, self.upper - 1})
        by_sat: list[tuple[_Method, int]] = [(find_teacher, size) for size in sizes]
        return [(_pick_single_examples, 1), *by_sat] if self.lower == 1 and self.cls.is_plain else by_sat

    def _advance(self, size: int, attempt: StepsTo[Teacher | None]) -> None:
        try:
            next(attempt)
        except TooLargeError as error:
            self.gave_up = str(error)
        except StopIteration as end:
            if end.value is None:
                self.lower = size + 1
            else:
                self._offer(end.value)

    def _adopt_plan(self) -> None:
        if self._planner.upper is not None and (self.upper is None or self._planner.upper < self.upper):
            witnesses = {row: stage[row] for stage in self._planner.plan() for row in stage}
            self._offer([witnesses[row] for row in range(len(self.cls))])

    def _offer(self, teacher: Teacher) -> None:
        self._teacher, self.upper = teacher, max(map(len, teacher))

    def _samples_bound(self) -> int:
        """A lower bound by counting: rivals with equal samples clash, so each concept needs its own."""
        complete = not self.rivalry.overlaps
        if self.cls.groups is not None or (self.rivalry.skip_inseparable and not complete):
            return 0  # not every two distinct rows are rivals
        usable = self.rivalry.usable(slice(None), self.positive)
        choices = [
            len(np.unique(codes[shown])) for codes, shown in zip(self.cls.codes.T, usable.T, strict=True)
        ]
        counts = sample_counts(choices, self.upper or 0)
        # More examples never cause a clash. So if every cell is usable, all samples may have one size.
        available = counts if complete and not self.positive else accumulate(counts)
        return next(size for size, count in enumerate(available) if count >= len(self.rivalry.distinct_rows))

    def _neighbours_bound(self) -> StepsTo[int]:
        """A lower bound from rivals that differ in a single column, since one of the two must show it."""
        import networkx as nx

        graph, claimed = nx.Graph(), set[tuple[int, int]]()
        for row in self.rivalry.distinct_rows:
            differences = self.rivalry.differences(row)
            near = np.flatnonzero(sizes_of(differences[row:]) == 1) + row
            for other, (column,) in zip(near.tolist(), to_lists(differences[near]), strict=True):
                # An example may count for only one pair.
                ends = {(row, column), (other, column)}
                if self.rivalry.rivals(row) >> other & 1 and claimed.isdisjoint(ends):
                    claimed |= ends
                    graph.add_edge(row, other)
            yield UNCOUNTED
        dense_parts = (nx.k_core(graph, k) for k in set(nx.core_number(graph).values()))
        return max((-(-part.number_of_edges() // len(part)) for part in dense_parts), default=0)


def _pick_single_examples(rivalry: Rivalry, positive: bool, _: int, stop: Stop) -> Teacher | None:
    picks = native.theory.find_single_examples(rivalry.table(positive), stop.check)
    return None if picks is None else [[column] if column >= 0 else [] for column in picks]


def sample_counts(choices: Sequence[int], most: int) -> list[int]:
    """The number of samples of each size up to `most`, if column j offers `choices[j]` examples.

    >>> sample_counts([2, 2, 2], 3)
    [1, 6, 12, 8]
    """
    counts = [1] + [0] * most
    for offered in choices:
        for size in range(most, 0, -1):
            counts[size] += offered * counts[size - 1]
    return counts
