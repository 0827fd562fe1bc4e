"""The searches for TD and TD_min: the most, and the fewest, examples that any concept needs.

TD wants only the maximum, so a concept is solved exactly only while its greedy witness is larger than that of
the hardest concept so far.
"""

from witness.errors import worded
from witness.model.question import Question
from witness.model.results import Result
from witness.model.settings import Settings
from witness.model.stop import Stop
from witness.problems.job import Job
from witness.solvers import tuning
from witness.solvers.turns import UNCOUNTED, Steps
from witness.theory.dimensions.dimension import Evidence
from witness.theory.dimensions.search import MeasureSearch, SearchContext
from witness.theory.dimensions.steps import in_parallel
from witness.theory.dimensions.teachable import Teachability


class TeachingSearch(MeasureSearch):
    """The search for TD. Its evidence is a witness for each concept, and the hardest concept."""

    def __init__(self, context: SearchContext, positive: bool) -> None:
        super().__init__(context, positive)
        self._witnesses: list[list[int]] = []
        self._hardest = 0
        if self.cls.tail is not None:
            self.obstacle = "TD is infinite: no finite set of examples refutes all of the tail.", {}
            self.finished = True

    def why_undefined(self) -> None:
        """TD has a meaning for every class."""

    def run(self) -> Steps:
        for row in range(len(self.cls)):
            witness = self.rivalry.greedy_witness(row, self.rivalry.everyone)
            assert witness is not None, "twins were ruled out"
            self._witnesses.append(witness)
            yield UNCOUNTED
        self.upper = max(map(len, self._witnesses))
        yield from self._shrink() if self.context.small and self.context.backend == "auto" else self._solve()

    def evidence(self) -> Evidence:
        evidence: Evidence = {"hardest": self.cls.concepts[self._hardest]}
        if self.upper is not None:
            evidence["witnesses"] = {
                name: self.rivalry.examples(row, self._witnesses[row])
                for row, name in enumerate(self.cls.concepts)
            }
        return evidence

    def _shrink(self) -> Steps:
        """Take one example off a largest witness, until a concept cannot spare it."""
        teachability, everyone = Teachability(self.context, positive=False), list(range(len(self.cls)))
        while self.upper:
            row = next(row for row in everyone if len(self._witnesses[row]) == self.upper)
            smaller = yield from teachability.within(everyone, [row], self.upper - 1)
            if not smaller:
                self.lower, self._hardest = self.upper, row
                return
            self._witnesses[row] = smaller[row]
            self.upper = max(map(len, self._witnesses))

    def _solve(self) -> Steps:
        question = Question.of("td", skip_inseparable=self.rivalry.skip_inseparable)
        settings = Settings(self.context.backend, symmetry=self.context.symmetry)
        job, seconds = Job.of(self.cls, question, settings), tuning.TD_FIRST_SECONDS
        while not self.closed:
            yield UNCOUNTED
            # A solve cannot be resumed, so one that outlasts its turn starts again with a longer one.
            if not self._solve_largest(job, Stop(seconds, self.context.stop)):
                seconds *= tuning.TD_SECONDS_GROWTH
            self.upper = max(map(len, self._witnesses))

    def _solve_largest(self, job: Job, stop: Stop) -> bool:
        """Solve the concepts with the largest witnesses until the stop is due. Say if any was settled."""
        rows = [row for row, witness in enumerate(self._witnesses) if len(witness) == self.upper]
        progressed = False
        while rows and not self.closed and not stop.due():
            lanes = min(self.context.workers, len(rows))
            count = lanes * tuning.TD_TARGETS_PER_THREAD
            batch, rows = rows[:count], rows[count:]
            chunks, threads = [batch[lane::lanes] for lane in range(lanes)], self.context.workers // lanes
            solved = in_parallel(lambda chunk: job.solve_some(chunk, stop, threads), chunks)  # noqa: B023
            for chunk, results in zip(chunks, solved, strict=True):
                rows += chunk[len(results) :]
                for row, result in zip(chunk, results, strict=False):
                    self._record(row, result)
                    progressed |= result.status.settled
        return progressed

    def _record(self, row: int, result: Result) -> None:
        if result.size is not None and result.size < len(self._witnesses[row]):
            self._witnesses[row] = [self.cls.column(example.instance) for example in result.witness]
        if result.lower_bound is not None and result.lower_bound > self.lower:
            self.lower, self._hardest = int(result.lower_bound), row


class EasiestSearch(MeasureSearch):
    """The search for TD_min. Its evidence is the easiest concept and its witness."""

    identifies = False  # one concept without a twin is enough

    def __init__(self, context: SearchContext, positive: bool) -> None:
        super().__init__(context, positive)
        self._easiest, self._witness = 0, list[int]()

    def run(self) -> Steps:
        everyone = list(range(len(self.cls)))
        for row in everyone:
            if (witness := self.rivalry.greedy_witness(row, self.rivalry.everyone)) is not None:
                self._offer(row, witness)
            yield UNCOUNTED
        if self.upper is None:
            reason = worded("Every concept has a twin. Use --skip-inseparable to leave such pairs together.")
            self.obstacle = reason, {"twins": list(self.cls.concepts)}
            return
        teachability = Teachability(self.context, positive=False)
        while not self.closed:
            if found := (yield from teachability.within(everyone, everyone, self.lower)):
                self._offer(*min(found.items()))
            else:
                self.lower += 1

    def evidence(self) -> Evidence:
        if self.upper is None:
            return {}
        witness = self.rivalry.examples(self._easiest, self._witness)
        return {"easiest": self.cls.concepts[self._easiest], "witness": witness}

    def _offer(self, row: int, witness: list[int]) -> None:
        if self.upper is None or len(witness) < self.upper:
            self._easiest, self._witness, self.upper = row, witness, len(witness)
