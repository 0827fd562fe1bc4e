"""A witness for each row, or each group, of a class."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from witness.encodings.measures import Encoded, Shortfall
from witness.encodings.targets import Encoder
from witness.errors import VerificationError, listed
from witness.model.cover import Cover, Slack
from witness.model.cover.sets import Sets
from witness.model.numbers import exact_text, posterior_text
from witness.model.question import Question
from witness.model.results import Example, Result, Status
from witness.model.results.twins import Names
from witness.model.settings import Settings
from witness.model.stop import Stop
from witness.model.table.concept_class import ConceptClass
from witness.model.table.prior import USUAL_BITS
from witness.problems.bulk import Bulk
from witness.problems.problem import Problem, Replayed, Request, SolutionBatches, Task, scope_of
from witness.solvers import tuning
from witness.solvers.solution import Solution
from witness.verification.targets import Referee

_NO_ROWS = np.zeros(0, np.intp)
# The stand-in for the encoding of a target whose twins leave it no witness.
_BLOCKED = Encoded(Cover(0, Sets.of_lists([], 0)), _NO_ROWS, _NO_ROWS, _NO_ROWS, Shortfall(wholly=True))


class Targets(Problem):
    """The problem of teaching the concepts of a class. A target is a row, or with `per_group` a group."""

    kind = "targets"

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        super().__init__(cls, question)
        self.encoder, self.referee = Encoder(cls, question), Referee(cls, question)
        self.names, self.rules = self.encoder.names, self.encoder.rules
        self.scope = scope_of(cls, "over these instances and this tail")
        prefers = question.measure != "td" and (cls.prior is not None or cls.tail is not None)
        self.measure = "TD_w^[ρ]" if question.rho is not None else "TD_w" if prefers else "TD"
        self.bulk = Bulk(self, self.encoder, lambda target, twins: _Rivals(self, target, _BLOCKED, twins))

    def find(self, target: Any) -> int:
        return self.encoder.find(target)

    def task(self, target: int, stop: Stop) -> Task:
        encoded = self.encoder.encode(target)
        return _Rivals(self, target, encoded, self.encoder.twin_names(target, encoded.inseparable))

    def examples(self, target: int, columns: Iterable[int]) -> tuple[Example, ...]:
        return self.encoder.examples(target, columns)

    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        return Replayed(*self.referee.check(target, witness))

    def replay_infeasible(self, target: int, twins: Collection[Sequence[str]], stop: Stop) -> None:
        # Checking one named twin is a short cut. If that fails, the full referee decides.
        named = [name for names in twins for name in names[1:2]]
        if not (named and self.bulk.referee and self.bulk.referee.is_blocked_by(target, named[0])):
            self.referee.check_infeasible(target)

    def replay_twins(self, target: int, result: Result, stop: Stop) -> str | None:
        refutes_all = result.cost is not None and not self.question.skip_inseparable
        is_unreached = result.status is Status.UNKNOWN and not result.inseparable
        if refutes_all or is_unreached or self.question.max_cost is not None:
            return super().replay_twins(target, result, stop)
        if len(result.inseparable) > 1 or any(
            twins[:1] != (self.names[target],) for twins in result.inseparable
        ):
            raise VerificationError("The twins must be one class, which the target leads.")
        self.referee.check_twins(target, next(iter(result.inseparable), ()), result.witness)
        return None

    def settle_easy(self, targets: Sequence[int], settings: Settings, stop: Stop) -> tuple[list[Result], int]:
        return self.bulk.search(targets, settings, stop)

    def settle_together(self, targets: Sequence[int], settings: Settings) -> Iterator[tuple[int, Result]]:
        return self.bulk.sweep(targets, settings)


class _Rivals(Task):
    """The task of refuting one target's rivals. A certificate names each set by its rival's row."""

    def __init__(self, problem: Targets, target: int, encoded: Encoded, twins: Names | None) -> None:
        self._problem, self._target, self.cover = problem, target, encoded.cover
        self._encoded, self._bits = encoded, USUAL_BITS
        self._weights = problem.encoder.cls.ranking.usual
        if twins:  # a group is not the concept that bears its name
            name = problem.names[target]
            self.inseparable = ((name, *twins) if problem.question.per_group else twins.led_by(name),)
        self.shortfall = encoded.shortfall

    def name(self, number: int) -> str:
        hard, soft = self._encoded.hard_rows, self._encoded.soft_rows
        return str(hard.item(number) if number < len(hard) else soft.item(number - len(hard)))

    def exact_cover(self) -> Cover:
        encoder = self._problem.encoder
        if self._weights.is_exact or not len(self.cover.soft):
            return self.cover
        return encoder.encode(self._target, encoder.cls.ranking.exact).cover

    def bounding_cover(self) -> Cover:
        encoder = self._problem.encoder
        if not encoder.measure.doubts_tail or not (self.cover.least_size or self.cover.slack.tail):
            return self.cover
        return replace(self.cover, least_size=0, slack=Slack(self.cover.slack.allowance))

    def sharpen(self, columns: Sequence[int]) -> bool:
        return self._sharpen(columns, with_tail=self.bounding_cover() is self.cover)

    def solve(self, request: Request) -> Solution:
        if self.bounding_cover() is self.cover:
            return self._solve(request, with_tail=True)
        least = self._solve(request._replace(on_bound=None), with_tail=False)
        if least.infeasible:
            return least
        tell = request.on_bound
        on_bound = tell and (lambda _, upper, method: tell(least.lower, upper, method))
        if least.columns is not None and self._is_witness(least.columns):
            return least
        hint = list(least.columns or ()) or request.hint
        certain = self._solve(
            request._replace(lower=least.lower, hint=hint, on_bound=on_bound), with_tail=True
        )
        if least.status.settled and certain.status.settled:
            self.why_open = why_the_tail_leaves_a_gap(has_witness=not certain.infeasible)
        if least.effort and certain.effort:
            least.effort.absorb(certain.effort)
        return least._replace(columns=certain.columns, cost=certain.cost)

    def _solve(self, request: Request, with_tail: bool) -> Solution:
        """Solve the cover with or without a tail that is only a bound, refining rounded weights as needed."""
        while True:
            found = request.solve(self.cover if with_tail else self.bounding_cover())
            if found.columns is None or not self._sharpen(found.columns, with_tail):
                return found
            request = request._replace(lower=found.lower)

    def has_witness(self) -> bool:
        return self.cover.is_feasible() and self._is_witness(self.cover.usable())

    def minimal_solutions(self, stop: Stop, most_size: int | None) -> SolutionBatches:
        return self._only_witnesses(partial(super().minimal_solutions, stop, most_size), stop)

    def minimum_solutions(self, best: Solution, request: Request) -> SolutionBatches:
        return self._only_witnesses(partial(super().minimum_solutions, best, request), request.stop)

    def in_every_minimum(self, candidates: list[int], request: Request) -> list[int] | None:
        from witness.solvers.listing.minimum import shared_columns

        def finer(columns: Sequence[int]) -> Cover | None:
            return self.cover if self._sharpen(columns, with_tail=True) else None

        return shared_columns(self.cover, request.lower, request.pipeline, candidates, finer)

    def _only_witnesses(self, listing: Callable[[], SolutionBatches], stop: Stop) -> SolutionBatches:
        """A listing of the cover, which begins again with finer weights whenever it meets a false solution.

        Rounding only adds solutions, so a list without a false one is the true list.
        """
        if self._weights.is_exact or not len(self.cover.soft):
            yield from listing()
            return
        seen: set[tuple[int, ...]] = set()
        while True:
            for columns in (tuple(sorted(each)) for batch in listing() for each in batch):
                if columns not in seen:
                    if self._sharpen(columns, with_tail=True):
                        break
                    seen.add(columns)
                    yield [columns]
                stop.check()
            else:
                return

    def _is_witness(self, columns: Sequence[int]) -> bool:
        return self.cover.is_solved_by(columns) and not self._overshoots(columns, with_tail=True)

    def _overshoots(self, columns: Sequence[int], with_tail: bool) -> bool:
        if self._weights.is_exact or not len(self.cover.soft):
            return False
        return self._problem.encoder.overshoots(self._target, self._encoded, columns, with_tail)

    def _sharpen(self, columns: Sequence[int], with_tail: bool) -> bool:
        if not self._overshoots(columns, with_tail):
            return False
        encoder, self._bits = self._problem.encoder, self._bits * tuning.WEIGHT_BITS_GROWTH
        self._weights = encoder.cls.ranking.rounded(self._bits)
        self._encoded = encoder.encode(self._target, self._weights)
        self.cover = self._encoded.cover
        return True

    def why_infeasible(self) -> str:
        referee, question = self._problem.referee.at_best, self._problem.question
        shown = (
            (example.instance for example in referee.all_examples(self._target)) if question.require else ()
        )
        if unusable := set(question.require).difference(shown):
            return f"The required {listed(sorted(unusable))} cannot be shown as an example of this target."
        if referee.cls.tail and question.measure == "td":
            return "TD is infinite: no finite set of examples refutes all of the tail."
        if self.inseparable and not question.skip_inseparable:
            times = question.least_hits
            obstacle = "No example refutes" if times == 1 else f"Fewer than {times} examples refute"
            cure = f" {self.cure('refute', 'solve against the other rivals')}" * (question.rho is None)
            return f"{obstacle} {listed(self.inseparable[0], start=1)}.{cure}"
        if referee.cls.tail and referee.cls.tail.at_most:
            return "ρ = 1 is out of reach: no finite set of examples refutes all of the tail."
        examples = referee.all_examples(self._target)
        highest = referee.posterior(self._target, examples)
        if question.rho is not None and highest < question.rho:
            reached, wanted = posterior_text(highest), exact_text(question.rho)
            return f"The highest reachable posterior is {reached}, below ρ = {wanted}."
        return f"Even after all {len(examples)} usable examples, the tail may weigh enough to be a rival."


def why_the_tail_leaves_a_gap(has_witness: bool) -> str:
    """The reason of a result whose bounds differ because the tail is only a bound."""
    doubt = "a better answer may exist" if has_witness else "no witness is certain"
    return (
        f"The tail is only a bound on what survives, so {doubt}. More time will not help: "
        "list more concepts, so that the tail weighs less."
    )
