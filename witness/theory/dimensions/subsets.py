"""STD (Zilles, Lange, Holte and Zinkevich): the learner knows which samples the teacher would choose.

A concept's samples start as all its minimum witnesses. In each round they become the smallest parts of them
that lie within no sample of a rival. Sizes only fall, and STD is the largest once nothing changes.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from itertools import combinations, islice
from operator import and_

from witness.model.cover import Cover
from witness.model.cover.sets import Sets
from witness.model.stop import Stop
from witness.solvers.listing.minimum import enumerate_solutions
from witness.solvers.pipeline import Pipeline
from witness.solvers.turns import Steps
from witness.theory.dimensions.dimension import Evidence
from witness.theory.dimensions.rivalry import rows_in
from witness.theory.dimensions.search import MeasureSearch, SearchContext
from witness.theory.dimensions.steps import in_steps

MAX_SAMPLES = 1_000_000

Sample = tuple[int, ...]
"""The columns of a sample, in order."""


class SubsetSearch(MeasureSearch):
    """The search for STD. Its evidence is one of each concept's samples."""

    def __init__(self, context: SearchContext, positive: bool) -> None:
        super().__init__(context, positive)
        self._samples: list[list[Sample]] = []

    def run(self) -> Steps:
        yield from in_steps(self._iterate)

    def evidence(self) -> Evidence:
        names, examples = self.cls.concepts, self.rivalry.examples
        samples = {names[row]: examples(row, each[0]) for row, each in enumerate(self._samples)}
        return {"samples": samples} if samples else {}

    def _iterate(self, stop: Stop) -> None:
        samples, room = [], MAX_SAMPLES
        for row in range(len(self.cls)):
            samples.append(sorted(islice(self._minimum_witnesses(row, stop), room + 1)))
            stop.check()
            if (room := room - len(samples[-1])) < 0:
                self.gave_up = f"The class has over {MAX_SAMPLES:,} minimum witnesses. Use a subclass."
                return
        while samples != self._samples:
            self._samples, self.upper = samples, max(len(each[0]) for each in samples)
            self.lower = min(1, self.upper)
            samples = self._next_round(stop)
        self.lower = max(len(each[0]) for each in samples)

    def _minimum_witnesses(self, row: int, stop: Stop) -> Iterator[Sample]:
        width = len(self.cls.instances)
        cover = Cover(width, Sets(width, self.rivalry.differences(row)[rows_in(self.rivalry.rivals(row))]))
        pipeline = Pipeline("search", stop)
        best = pipeline.solve(cover)
        stop.check()
        for columns in enumerate_solutions(cover, best.cost, pipeline, first=best.columns):
            yield tuple(sorted(columns))

    def _next_round(self, stop: Stop) -> list[list[Sample]]:
        """Each concept's samples after one more round. Sets of samples are integers, with a bit for each."""
        codes, spans, total = self.cls.codes, [], 0
        holders = defaultdict[tuple[int, int], int](int)
        for row, samples in enumerate(self._samples):
            own = defaultdict[int, int](int)
            for number, sample in enumerate(samples):
                stop.check()
                for column in sample:
                    own[column] |= 1 << number
            for column, numbers in own.items():
                holders[column, codes.item(row, column)] |= numbers << total
            spans.append((total, len(samples)))
            total += len(samples)
        shrunk = []
        for row, samples in enumerate(self._samples):
            rivals = (1 << total) - 1
            for friend in rows_in(self.rivalry.everyone ^ self.rivalry.rivals(row)):
                rivals ^= ((1 << spans[friend][1]) - 1) << spans[friend][0]
            held = [holders[column, code] for column, code in enumerate(codes[row].tolist())]
            shrunk.append(_smallest_parts(samples, held, rivals, stop))
        return shrunk


def _smallest_parts(samples: list[Sample], holders: list[int], rivals: int, stop: Stop) -> list[Sample]:
    """The smallest parts of some samples that none of the rivals' samples holds."""

    def telling(size: int) -> Iterator[Sample]:
        seen = set[Sample]()
        for part in (part for sample in samples for part in combinations(sample, size)):
            stop.check()
            if part not in seen and not reduce(and_, map(holders.__getitem__, part), rivals):
                yield part
            seen.add(part)

    full = len(samples[0])
    if not full or next(telling(full - 1), None) is None:  # what holds a part holds all smaller ones
        return samples
    return next(parts for size in range(full) if (parts := sorted(telling(size))))
