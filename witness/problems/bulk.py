"""Many rows of a class at once: found by the batched search or the sweep, and replayed together."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from witness.encodings.ranked import Ranked, as_bits, can_be_swept, is_two_valued
from witness.encodings.targets import Encoder
from witness.errors import VerificationError
from witness.model.cover.bits import Integers, to_sparse
from witness.model.results import Example, Result
from witness.model.results.twins import Names
from witness.model.settings import Settings
from witness.model.stop import Stop, Stopped
from witness.problems.problem import Problem, Task
from witness.problems.results import Answers, result_of, results_of_many
from witness.solvers import tuning
from witness.solvers.solution import Effort, Solution
from witness.solvers.whole_class.batch import BATCH_BACKENDS, settle_batch, work_within
from witness.solvers.whole_class.dense_sweep import Plan, has_parts_to_sweep, plan_for, sweep_dense
from witness.solvers.whole_class.sweep import sweep, work_up_to
from witness.verification.bulk import BulkReferee


class Bulk:
    """The two fast paths for the rows of a class. `blocked_by` gives the task of a row that has twins."""

    def __init__(self, problem: Problem, encoder: Encoder, blocked_by: Callable[[int, Names], Task]) -> None:
        self._problem, self._cls, self._encoder, self._blocked_by = problem, encoder.cls, encoder, blocked_by
        names, labels = self._cls.instances, self._cls.labels
        self._example_of = cache(lambda key: Example(names[key // len(labels)], labels[key % len(labels)]))
        self._lowers = np.zeros(len(encoder.names), np.int64)
        """For each target, the lower bound that a sweep has left for the search."""

    @cached_property
    def referee(self) -> BulkReferee | None:
        """The referee for many witnesses at once, or `None` if the question needs the full referee."""
        cls, question = self._cls, self._problem.question
        return BulkReferee(cls, question) if BulkReferee.suits(cls, question) else None

    def search(self, targets: Sequence[int], settings: Settings, stop: Stop) -> tuple[list[Result], int]:
        """The results of the leading easy targets, and a lower bound for the first if it is not easy."""
        began, problem = time.perf_counter(), self._problem
        if not _takes_batches(settings) or not self._encoder.suits_batches:
            return [], 0
        if not len((batch := self._encoder.encode_batch(targets)).rows):
            return [], 0
        work_each, lowers = work_within(settings.time_limit), self._lowers.take(targets[: len(batch.rows)])
        settled = settle_batch(batch, work_each, problem.question.skip_inseparable, lowers)
        if not (count := len(settled.sizes)):
            return [], settled.lower
        share, rows = (time.perf_counter() - began) / count, np.array(targets[:count], np.int64)
        starts, members = to_sparse(settled.chosen)
        sizes = np.diff(starts)
        columns = np.full((count, sizes.max()), -1)
        columns[np.arange(columns.shape[1]) < sizes[:, None]] = members
        answers = Answers(rows, columns, settled.nodes, settled.root_bounds, share, "search")
        is_plain = (settled.sizes >= 0) & (settled.twins == 0)
        results = self.replayed(answers, np.flatnonzero(is_plain))
        if self._encoder.relaxes_batches:  # the first answer that is no witness ends the run, as a bound
            doubtful = (
                place for place in range(count) if results[place] is None and settled.sizes[place] >= 0
            )
            count = next((place for place in doubtful if not self._holds(answers, place, stop)), count)
        if not count:
            return [], settled.sizes.item(0)
        return [
            result
            if result and plain
            else self._alone(answers, place, settled.sizes[place] < 0, not plain, stop)
            for place, (result, plain) in enumerate(zip(results[:count], is_plain.tolist(), strict=False))
        ], 0

    def replayed(self, answers: Answers, wanted: Integers) -> list[Result | None]:
        """The results that the bulk referee accepts among `wanted`, or else `None`. It skips small lots."""
        if len(wanted) < tuning.LEAST_REPLAYED_IN_BULK or self.referee is None:
            return [None] * len(answers.rows)
        posteriors = np.full(len(answers.rows), None)
        posteriors[wanted] = self.referee.posteriors(answers.rows[wanted], answers.columns[wanted])
        return results_of_many(self._problem, answers, posteriors.tolist(), self._example_of)

    def _holds(self, answers: Answers, place: int, stop: Stop) -> bool:
        row, columns = answers.rows.item(place), answers.columns[place]
        try:
            self._problem.replay(row, self._problem.examples(row, columns[columns >= 0].tolist()), stop)
        except VerificationError:
            return False
        return True

    def sweep(self, targets: Sequence[int], settings: Settings) -> Iterator[tuple[int, Result]]:
        """Results for those targets, in any order, that a sweep settles sooner than a search would."""
        if not _takes_batches(settings) or not can_be_swept(self._encoder) or self.referee is None:
            return
        stop = Stop(settings.time_limit and settings.time_limit * len(targets) / 2)
        if plan := self._dense_plan(targets, settings, stop):
            yield from self._sweep_dense(targets, plan, stop, settings.workers)
        elif work_each := self._work_if_searched(targets, settings):
            yield from self._sweep_tall(targets, work_each, stop, settings.workers)

    def _sweep_dense(
        self, targets: Sequence[int], plan: Plan, stop: Stop, threads: int
    ) -> Iterator[tuple[int, Result]]:
        began, rows = time.perf_counter(), np.array(targets)
        table, columns, has_twins = as_bits(self._encoder)
        for swept in sweep_dense(table, rows[~has_twins[rows]], plan, self._lowers, stop, threads):
            yield from self._results(swept.rows, columns[swept.columns], swept.nodes, began, stop)

    def _sweep_tall(
        self, targets: Sequence[int], work_each: float, stop: Stop, threads: int
    ) -> Iterator[tuple[int, Result]]:
        began, ranked, ranking = time.perf_counter(), Ranked(self._encoder), self._cls.ranking
        ranks = ranking.rank_of[np.array(targets)]
        try:
            twins, has_rivals = ranked.twins(ranks, stop)
        except Stopped:
            return
        ranks = ranks[has_rivals]
        if not self._problem.question.skip_inseparable:
            ranks = np.setdiff1d(ranks, list(twins), assume_unique=True)
            yield from self._infeasible(twins, stop)

        def with_twins(rank: int, found: tuple[int, Result]) -> tuple[int, Result]:
            row, result = found
            if rank not in twins:
                return found
            return row, replace(result, inseparable=(twins[rank].led_by(result.concept),))

        for swept in sweep(ranked.table, ranks, work_each, stop, threads):
            rows, columns = ranking.order[swept.rows], ranked.columns[swept.columns]
            results = self._results(rows, columns, swept.nodes, began, stop)
            yield from map(with_twins, swept.rows.tolist(), results) if twins else results
            began = time.perf_counter()

    def _results(
        self, rows: Integers, columns: Integers, nodes: int, began: float, stop: Stop
    ) -> Iterator[tuple[int, Result]]:
        """Replay the witnesses that a sweep has found since `began`, and yield results until the stop."""
        assert self.referee is not None
        count, columns = len(rows), np.sort(columns)
        share, posteriors = (time.perf_counter() - began) / count, self.referee.posteriors(rows, columns)
        each, root_bounds = np.full(count, nodes // count), np.ones(count, np.int64)
        for start in range(0, count, tuning.SWEPT_RESULTS_PER_STEP):
            part = slice(start, start + tuning.SWEPT_RESULTS_PER_STEP)
            answers = Answers(rows[part], columns[part], each[part], root_bounds[part], share, "sweep")
            results = results_of_many(self._problem, answers, posteriors[part], self._example_of)
            for place, row in enumerate(rows[part].tolist()):
                yield row, results[place] or self._alone(answers, place, False, False, stop)
            if stop.due():
                return

    def _dense_plan(self, targets: Sequence[int], settings: Settings, stop: Stop) -> Plan | None:
        """The plan for the dense sweep, from searches of a few targets; `None` if it would not beat them."""
        columns = len(self._cls.instances) - len(self._problem.question.forbid)
        if len(targets) < tuning.LEAST_TARGETS_SWEPT_DENSELY or columns > tuning.MOST_COLUMNS_SWEPT_DENSELY:
            return None
        if not has_parts_to_sweep(len(self._cls)) or not is_two_valued(self._encoder):
            return None
        probes = [self._encoder.encode_batch([target]) for target in _probed(targets)]
        most_work = work_within(settings.time_limit, tuning.MOST_PROBE_WORK)
        return plan_for(probes, columns, len(targets), most_work, stop)

    def _work_if_searched(self, targets: Sequence[int], settings: Settings) -> float | None:
        """The search's work for a typical target, from a few probes; `None` if a sweep would not beat it."""
        rows, columns = self._cls.codes.shape
        if len(targets) * rows < tuning.LEAST_PAIRS_SWEPT or work_up_to(1, 1, columns) > len(targets):
            return None
        sizes, work = [], []
        for target in _probed(targets):
            batch = self._encoder.encode_batch([target])
            probe = settle_batch(batch, work_within(settings.time_limit), skip_inseparable=True)
            sizes.append(probe.sizes[0] if len(probe.sizes) else probe.lower + 1)
            passing = tuning.SEARCH_WORK_PER_WORD * (batch.planes.size + 3 * batch.planes[0].size)
            work.append(
                passing
                + (
                    tuning.SEARCH_WORK_PER_NODE * probe.nodes[0]
                    if len(probe.sizes)
                    else tuning.BATCH_WORK_EACH
                )
            )
        work_each = float(np.mean(work))
        return (
            work_each if work_up_to(int(np.median(sizes)), rows, columns) < work_each * len(targets) else None
        )

    def _alone(
        self, answers: Answers, place: int, infeasible: bool, has_obstacles: bool, stop: Stop
    ) -> Result:
        """The result of an answer that needs the full referee."""
        row, columns = answers.rows.item(place), tuple(c for c in answers.columns[place].tolist() if c >= 0)
        effort = Effort(
            answers.nodes.item(place), answers.root_bounds.item(place), {answers.method: answers.runtime}
        )
        size = 0 if infeasible else len(columns)
        solution = Solution(None if infeasible else columns, size, size, "search", bool(infeasible), effort)
        task = self._problem.task(row, stop) if has_obstacles else None
        return result_of(self._problem, row, solution, stop, task, answers.runtime)

    def _infeasible(self, twins: dict[int, Names], stop: Stop) -> Iterator[tuple[int, Result]]:
        for rank, others in twins.items():
            if stop.due():
                return
            row = self._cls.ranking.order.item(rank)
            task = self._blocked_by(row, others)
            yield row, result_of(self._problem, row, Solution(None, 0, 0, "search", True), stop, task)


def _takes_batches(settings: Settings) -> bool:
    return settings.backend in BATCH_BACKENDS and settings.time_limit != 0


def _probed(targets: Sequence[int]) -> Sequence[int]:
    return targets[:: 1 + len(targets) // tuning.SWEEP_PROBES]
