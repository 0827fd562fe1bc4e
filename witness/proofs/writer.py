"""Write a certificate, one claim at a time. Each proof passes the checker before it reaches the file."""

import json
import math
import shutil
import time
from fractions import Fraction
from itertools import chain
from tempfile import SpooledTemporaryFile
from typing import IO, TextIO

from witness.errors import VerificationError, listed, quoted
from witness.model.cover import Cover
from witness.model.numbers import exact_text
from witness.model.question import Question
from witness.model.results import Result, Status
from witness.model.stop import Stop, Stopped
from witness.proofs import checker
from witness.proofs.named_cover import NamedCover
from witness.proofs.prover import Blocks, Disproved, prove
from witness.solvers import tuning

_BYTES_IN_MEMORY = 1 << 20  # a longer proof waits in a temporary file
SYMMETRIC_SECONDS = 10
"""The processor time, unless a limit is given, for the proof of a bound that was found by symmetry."""
_UNFOLDED = "The bound rests on symmetry, and a certificate must repeat each symmetric case."


class _TooLarge(Exception):
    """A proof has passed a limit, or is heading far past it. The argument says which."""


def bound_of(result: Result) -> Fraction | None:
    """The lower bound that a result claims, or `None` if it claims that there is no witness."""
    return None if result.status is Status.INFEASIBLE else Fraction(result.lower_bound or 0)


class Writer:
    """A certificate in the making. `table` is `None` if the checker cannot hold the class."""

    def __init__(
        self,
        stream: TextIO,
        table: checker.Table | None,
        kind: str,
        max_bytes: int,
        has_time_limit: bool = False,
    ) -> None:
        self._stream, self._table, self._kind, self._max_bytes = stream, table, kind, max_bytes
        self._question: Question | None = None
        # The claims wait for the header, which gives the lowest version that can state them all.
        self._claims, self._version = SpooledTemporaryFile(_BYTES_IN_MEMORY, "w+", encoding="ascii"), 1  # noqa: SIM115
        self._patience, self._deadline = math.inf if has_time_limit else SYMMETRIC_SECONDS, math.inf
        self._too_large: dict[tuple[Question, str], str] = {}
        """Why the proof for a target was given up. Those for the rest of its orbit would be as large."""

    def certify(self, result: Result, covers: NamedCover, stop: Stop) -> str | None:
        """Write the proof of a result's bound and return `None`, or record and return why there is none."""
        orbit = result.question, result.stats.get("image_of", result.concept)
        if orbit in self._too_large:
            return self.decline(result, self._too_large[orbit])
        is_symmetric = "orbits" in result.stats
        self._deadline = time.process_time() + self._patience if is_symmetric else math.inf
        # An attempt may be given up, so it waits in a file of its own until it is complete.
        with SpooledTemporaryFile(_BYTES_IN_MEMORY, "w+", encoding="ascii") as draft:
            try:
                while not self._attempt(result, covers, stop, draft):
                    draft.seek(0)
                    draft.truncate()
            except _TooLarge as how:
                self._too_large[orbit] = f"{_UNFOLDED} " * is_symmetric + f"The proof is too large: {how}."
                return self.decline(result, self._too_large[orbit])
            except Stopped:
                return self.decline(result, f"The proof was stopped. {stop.reason()}")
            bound = bound_of(result)
            self._claim(result, bound="infeasible" if bound is None else exact_text(bound))
            draft.seek(0)
            while text := draft.read(_BYTES_IN_MEMORY):
                self._version = 2 if "@" in text else self._version
                self._claims.write(text)
        return None

    def decline(self, result: Result, reason: str) -> str:
        """Record that a result is uncertified."""
        self._claim(result, uncertified=reason)
        return reason

    def end(self) -> None:
        """Write the whole file."""
        header = {
            "certificate": self._version,
            "kind": self._kind,
            "class": self._table and self._table.digest,
        }
        self._stream.write(json.dumps(header) + "\n")
        with self._claims as claims:
            claims.seek(0)
            shutil.copyfileobj(claims, self._stream)
        self._stream.write('"end"\n')

    def _attempt(self, result: Result, covers: NamedCover, stop: Stop, draft: IO[str]) -> bool:
        """Write a proof to `draft`. Returns false if the cover needed more sets, and so a new attempt."""
        assert self._table is not None
        stop.check()
        task, bound = covers.task(result.concept, stop), bound_of(result)
        cover = task.bounding_cover()
        budget = sum(cover.cost_list()) if bound is None else math.ceil(bound / covers.rules.unit) - 1
        try:
            problem = checker.Problem(self._table, self._kind, result.question.to_json(), result.concept)
            lines = prove(cover, task.name, budget, stop)
            forecast = Forecast(cover, self._max_bytes, "orbits" in result.stats)
            checker.check_tree(problem, bound, chain.from_iterable(self._recorded(lines, forecast, draft)))
        except Disproved as found:
            if covers.refine(found.columns, stop):
                return False
            names = list(self._table.column_of)
            cost = covers.rules.true_cost(cover.cost_of(found.columns))
            raise VerificationError(
                f"The result for {quoted(result.concept)} is false: there is a witness of cost "
                f"{exact_text(cost)}, with {listed((names[j] for j in found.columns), 20) or 'no examples'}."
            ) from None
        except checker.Rejected as fault:
            raise VerificationError(
                f"The checker rejects the proof for {quoted(result.concept)}: {fault}."
            ) from None
        return True

    def _recorded(self, lines: Blocks, forecast: "Forecast", draft: IO[str]) -> Blocks:
        size, limit = 0, f"{self._max_bytes:,} bytes"
        for some in lines:
            size += draft.write("".join(some))
            if size > self._max_bytes:
                raise _TooLarge(f"it passed {limit}")
            if forecast.is_hopeless(some, size):
                raise _TooLarge(f"at the rate that it grows, it would go far beyond {limit}")
            if time.process_time() > self._deadline:
                raise _TooLarge(f"it was unfinished after {self._patience} s. Give --time-limit to go on")
            yield some

    def _claim(self, result: Result, **verdict: str) -> None:
        question = {} if result.question == self._question else {"question": result.question.to_json()}
        self._question = result.question
        if result.question.share is not None or result.question.margin != 1:
            self._version = 2
        self._claims.write(json.dumps({**question, "target": result.concept, **verdict}) + "\n")


class Forecast:
    """Reads the lines of a growing proof, to foresee whether it will end far past the limit on its size."""

    def __init__(self, cover: Cover, max_bytes: int, is_symmetric: bool = False) -> None:
        self._cover, self._max_bytes, self._size = cover, max_bytes, 0
        self._margin, self._steepest = tuning.FORECAST_IF_SYMMETRIC if is_symmetric else tuning.FORECAST
        self._unread: list[str] = []
        self._is_taken: list[bool] = []
        """The stack of decisions, as the checker will have it."""
        self._first_path: list[int] = []
        self._sizes: list[int] = []
        """The size of the proof when it left each decision of its first path, from the deepest one up."""

    def _follow(self, line: str) -> None:
        taken, stack = line[: line.index("|")].split(), self._is_taken
        if not self._size:
            self._first_path = list(map(int, taken))
        self._size += len(line)
        stack += [True] * len(taken)
        while stack and not stack.pop():
            pass
        if len(stack) < len(self._first_path) - len(self._sizes):
            self._sizes.append(self._size)
        stack.append(False)

    def is_hopeless(self, lines: list[str], size: int) -> bool:
        """Whether the proof, which has this size after these new lines, is heading far past the limit."""
        undecided = len(self._first_path) - len(self._sizes)
        if self._size and self._steepest * undecided < math.log2(self._margin):
            return False
        self._unread += lines
        if size * tuning.PART_BEFORE_FORECAST < self._max_bytes:
            return False
        for line in self._unread:
            self._follow(line)
        self._unread = []
        ahead, hard = self._first_path[: len(self._first_path) - len(self._sizes)], self._cover.hard
        # The other side of a forced column takes only one line, so such columns do not count.
        forced = set(hard[hard.sizes <= self._cover.needs()].sparse[1].tolist())
        climbed = sum(size * tuning.FORECAST_LOOKBACK > self._size for size in self._sizes)
        slope = min(self._steepest, math.log2(tuning.FORECAST_LOOKBACK) / max(1, climbed))
        doublings = len(set(ahead) - forced) * slope
        return doublings > math.log2(self._margin * max(1, self._max_bytes) / self._size)
