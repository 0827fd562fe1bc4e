"""One target for each orbit. A symmetry maps a target's witnesses onto its image's, so the two share bounds.

The referee replays each mapped witness, which shows only that it is valid. Its bound rests on the symmetry.
"""

import logging
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from witness.model.cover.bits import Integers
from witness.model.results import Result, Status
from witness.model.settings import Settings
from witness.model.stop import Stop, Stopped, interrupted
from witness.problems.job import Job
from witness.problems.results import Answers, result_of
from witness.problems.symmetry.tables import TableSymmetry, table_symmetries, work_of_looking_at
from witness.problems.targets import Targets
from witness.solvers import tuning
from witness.solvers.solution import Effort, Solution
from witness.solvers.symmetry.groups import NAME, leaders_of
from witness.solvers.whole_class.batch import BATCH_BACKENDS, settle_batch

_log = logging.getLogger("witness.bounds")


class TargetOrbits:
    """The orbits of a problem's targets. In each symmetry, `rows` holds the images of the targets."""

    def __init__(self, problem: Targets, symmetries: list[TableSymmetry], seconds: float) -> None:
        self._problem, self._symmetries, self._seconds = problem, symmetries, seconds
        self.leaders = leaders_of([each.rows for each in symmetries], len(problem.names))
        """For each target, the first of its orbit."""
        self.count = len(np.unique(self.leaders))

    def __str__(self) -> str:
        orbits = f"{self.count:,} orbit{'s' * (self.count > 1)}"
        return f"{len(self.leaders):,} targets in {orbits}, after a look of {self._seconds:.3f} s"

    def one_of_each(self, targets: Integers) -> list[int]:
        """The first of these targets in each orbit."""
        firsts: list[int] = targets[np.sort(np.unique(self.leaders[targets], return_index=True)[1])].tolist()
        return firsts

    def noted(self, result: Result) -> Result:
        """A solved target's result, with the number of orbits and its share of their time in its stats."""
        seconds = dict(result.stats["seconds"])
        seconds[NAME] = seconds.get(NAME, 0) + self._seconds / self.count
        return replace(result, stats={**result.stats, "seconds": seconds, "target_orbits": self.count})

    def images(self, solved: dict[int, Result], wanted: NDArray[np.bool_]) -> Iterator[tuple[int, Result]]:
        """The wanted targets in the orbits of some solved ones, each with its result.

        A result has no images if it is infeasible, which is quick to find again, or if anything but its time
        limit has cut it short.
        """
        kinds = defaultdict[tuple[str, int, bool], dict[int, Result]](dict)
        for target, result in solved.items():
            if result.status is not Status.INFEASIBLE and not result.failed and not result.interrupted:
                is_plain = result.status is Status.OPTIMAL and bool(result.witness) and not result.inseparable
                kinds[result.backend, len(result.witness), is_plain][target] = result
        for (backend, _, is_plain), sources in kinds.items():
            targets, columns = self._walk(sources)
            targets, columns = targets[wanted[targets]], np.sort(columns[wanted[targets]])
            order = np.lexsort((targets, *columns.T[::-1]))  # like witnesses are replayed faster together
            source_of = {self.leaders.item(target): result for target, result in sources.items()}
            for start in range(0, len(order), tuning.MAPPED_RESULTS_PER_STEP):
                some = order[start : start + tuning.MAPPED_RESULTS_PER_STEP]
                zeros = np.zeros(len(some), np.int64)
                answers = Answers(targets[some], columns[some], zeros, zeros, 0.0, NAME, backend)
                yield from self._replayed(answers, is_plain, source_of)

    def _walk(self, sources: dict[int, Result]) -> tuple[Integers, Integers]:
        """Every target in the sources' orbits, each with the columns that a source's witness maps to."""
        is_new, column_of = np.ones(len(self.leaders), np.bool_), self._problem.table.column
        is_new[list(sources)] = False
        witnesses = [[column_of(each.instance) for each in result.witness] for result in sources.values()]
        levels = [(np.array(list(sources)), np.array(witnesses, np.int64))]
        for targets, columns in levels:  # it grows until the symmetries reach nothing new
            reached = []
            for symmetry in self._symmetries:
                fresh = is_new[images := symmetry.rows[targets]]
                is_new[images] = False
                reached.append((images[fresh], symmetry.columns[columns[fresh]]))
            targets, columns = map(np.concatenate, zip(*reached, strict=True))
            levels += [(targets, columns)] if len(targets) else []
        targets, columns = (np.concatenate(part, dtype=np.int64) for part in zip(*levels, strict=True))
        return targets, columns

    def _replayed(
        self, answers: Answers, is_plain: bool, source_of: dict[int, Result]
    ) -> Iterator[tuple[int, Result]]:
        """Yield the results of some mapped witnesses, until Ctrl-C. Plain ones go to the bulk referee."""
        if interrupted():
            return
        results = self._problem.bulk.replayed(answers, np.arange(len(answers.rows) if is_plain else 0))
        for place, (target, result) in enumerate(zip(answers.rows.tolist(), results, strict=True)):
            source = source_of[self.leaders.item(target)]
            if result is None and interrupted():
                return
            result = result or self._image(source, target, tuple(answers.columns[place].tolist()))
            stats = cast(dict[str, object], result.stats)  # it is new, and a copy would be slow
            stats.update(target_orbits=self.count, image_of=source.concept)
            if "orbits" in source.stats:
                stats["orbits"] = source.stats["orbits"]
            yield target, result

    def _image(self, source: Result, target: int, columns: tuple[int, ...]) -> Result:
        problem, stop, began = self._problem, Stop(), time.perf_counter()
        cost, lower = (int((bound or 0) / problem.rules.unit) for bound in (source.cost, source.lower_bound))
        task, effort = problem.task(target, stop) if source.inseparable else None, Effort()
        mapped = Solution(
            None if source.cost is None else columns, cost, lower, source.backend, effort=effort
        )
        result = result_of(problem, target, mapped, stop, task)
        effort.seconds[NAME] = seconds = time.perf_counter() - began
        return replace(result, reason=source.reason, runtime=seconds)


class TargetLook(NamedTuple):
    """A search for the symmetries of a class, and the work that it takes if there are none."""

    problem: Targets
    settings: Settings
    work: int

    @staticmethod
    def of(job: Job) -> "TargetLook | None":
        """The look for a job, unless it has no use for one."""
        problem, settings = job.problem, job.settings
        if not settings.symmetry or settings.time_limit == 0 or not isinstance(problem, Targets):
            return None
        work = work_of_looking_at(problem.table, problem.question)
        return None if work is None else TargetLook(problem, settings, work)

    def is_worth_it(self, targets: Sequence[int]) -> bool:
        """Whether solving these targets is likely to be far more work. A few of them are tried briefly."""
        if self.problem.table.codes.size <= tuning.TINY_CELLS:
            return False
        enough_each = tuning.WORK_BEFORE_LOOK * self.work / len(targets)
        if enough_each > tuning.BATCH_WORK_EACH:  # no brief try could show it
            return False
        sample = targets[:: max(tuning.TARGETS_PER_PROBE, len(targets) // tuning.MOST_PROBES)]
        batch = self.problem.encoder.encode_batch(sample)
        if self.settings.backend not in BATCH_BACKENDS or len(batch.rows) < len(sample):
            return True
        most_work = int(min(tuning.BATCH_WORK_EACH, enough_each * len(sample)))
        return len(settle_batch(batch, most_work, skip_inseparable=True).sizes) < len(sample)

    def has_resisted(self, result: Result, left: int) -> bool:
        """Whether a target proved hard: it ran out of time, needed symmetry, or took very many nodes."""
        stats = result.stats
        if stats["nodes"] >= tuning.RESISTING_NODES and (
            stats["nodes"] * left * tuning.SEARCH_WORK_PER_NODE >= tuning.WORK_BEFORE_LOOK * self.work
        ):
            return True
        return (result.reason is not None and not result.settled) or "orbits" in stats

    def orbits(self, count: int) -> TargetOrbits | None:
        """The orbits, unless they are too small to use. This may take half the time of `count` targets."""
        problem, cls, seconds = self.problem, self.problem.table, self.settings.time_limit
        began, stop = time.perf_counter(), Stop(seconds and seconds * count / 2)
        try:
            found = table_symmetries(cls, problem.question, tuning.TABLE_PATIENCE * self.work, stop.check)
        except Stopped:
            return None
        if found and problem.question.per_group:
            group_of = np.array(list(map(problem.find, cls.groups)))
            firsts = np.unique(group_of, return_index=True)[1]
            found = [each._replace(rows=group_of[each.rows[firsts]]) for each in found]
        orbits = TargetOrbits(problem, found, time.perf_counter() - began)
        _log.info(f"Symmetry: {orbits}")
        return orbits if orbits.count * tuning.LEAST_MEAN_TARGET_ORBIT <= len(problem.names) else None
