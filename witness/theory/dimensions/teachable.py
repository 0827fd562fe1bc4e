"""Which concepts of a shrinking subclass have a witness of at most k examples?

A plan asks this at every stage, and needs no minimum from the concepts that fail. Most answers carry
over from stage to stage: a witness stays one, and a failure stands until one of its blockers is removed.
"""

import numpy as np

from witness import native
from witness.model.cover.bits import Integers
from witness.model.stop import Stop, Stopped
from witness.native.paths import choose_path
from witness.solvers import tuning
from witness.solvers.turns import UNCOUNTED, StepsTo
from witness.theory.dimensions.search import SearchContext
from witness.theory.dimensions.steps import in_lanes


class Teachability:
    """Finds small witnesses within subclasses. Each subclass must lie within the one asked about before."""

    def __init__(self, context: SearchContext, positive: bool) -> None:
        choose_path()
        self._context, self._positive, concepts = context, positive, len(context.rivalry.cls)
        self._witnesses: dict[int, list[int]] = {}
        self._too_few = np.full(concepts, -1, np.int64)
        """For each concept, a size that is too small while its blockers remain."""
        self._blockers = np.zeros((concepts, min(concepts, tuning.MOST_BLOCKERS)), np.int32)

    def within(self, among: list[int], targets: list[int], size: int) -> StepsTo[dict[int, list[int]]]:
        """A witness of at most `size` columns, within a subclass, for each target that has one."""
        subclass, remains = np.array(among, np.int64), np.zeros(len(self._too_few), np.bool_)
        remains[subclass] = True
        unknown = np.array([row for row in targets if not self._has_witness(row, size)], np.int64)
        blocked = (self._too_few[unknown] >= size) & remains[self._blockers[unknown]].all(axis=1)
        if rows := unknown[~blocked].tolist():
            is_large = len(among) * len(rows) >= tuning.PAIRS_WORTH_THREADS
            lanes = min(self._context.workers, len(rows)) if is_large else 0
            if lanes or not self._ends_soon(subclass, rows, size):
                count = lanes or 1
                yield from in_lanes(lambda i, stop: self._search(subclass, rows[i::count], size, stop), count)
            yield UNCOUNTED
        return {row: self._witnesses[row] for row in targets if self._has_witness(row, size)}

    def _has_witness(self, row: int, size: int) -> bool:
        return row in self._witnesses and len(self._witnesses[row]) <= size

    def _ends_soon(self, among: Integers, targets: list[int], size: int) -> bool:
        """Try the search briefly on this thread, since most end sooner than a new thread could start."""
        try:
            self._search(among, targets, size, Stop(tuning.SECONDS_BEFORE_A_THREAD))
        except Stopped:
            return False
        return True

    def _search(self, among: Integers, targets: list[int], size: int, stop: Stop) -> None:
        rivalry, most = self._context.rivalry, self._blockers.shape[1]
        for run in [targets] if rivalry.cls.is_plain else ([row] for row in targets):
            table = rivalry.table(self._positive, seen_from=run[0])
            lessons = native.theory.teach_within(table, among, run, size, most, stop.check)
            for row, (witness, blockers) in zip(run, lessons, strict=True):
                if witness is not None:
                    self._witnesses[row] = witness
                elif blockers is not None:
                    self._too_few[row], self._blockers[row] = size, blockers + [row] * (most - len(blockers))
            stop.check()
