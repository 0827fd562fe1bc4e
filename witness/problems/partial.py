"""Partial answers whose sets can be listed: a share of a cover's rows, and the best examples for a target."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from witness.encodings.columns import check_columns_only
from witness.encodings.shares import budget_of, encode_posterior, encode_rows
from witness.errors import InputError, listed
from witness.model.cover import Cover, Slack
from witness.model.cover.bits import Integers
from witness.model.limits import MAX_DENOMINATOR_BITS
from witness.model.numbers import exact_sum, exact_text
from witness.model.question import Question
from witness.model.results import Example, Result
from witness.model.set_system import SetSystem
from witness.model.settings import Settings
from witness.model.stop import Stop
from witness.model.table.concept_class import ConceptClass
from witness.model.table.prior import USUAL_BITS, Ranking, WholeWeights
from witness.model.tables import as_set_system
from witness.problems.problem import WITHOUT_TAIL, Problem, Replayed, Request, Task, scope_of
from witness.problems.targets import Targets, why_the_tail_leaves_a_gap
from witness.solvers import tuning
from witness.solvers.budget import Weight, contender, solve_within
from witness.solvers.solution import Solution
from witness.verification.shares import check_partial_cover


class PartialCover(Problem):
    """A cover with a share or a budget. Its rows count by their prior. Its one target is named "cover"."""

    kind = "cover"

    def __init__(self, table: ConceptClass | SetSystem, question: Question) -> None:
        check_columns_only(question, "cover")
        super().__init__(table, question)
        self.system, self.scope = as_set_system(table), scope_of(table, WITHOUT_TAIL)
        self._prior = table.prior if isinstance(table, ConceptClass) else None

    def task(self, target: int, stop: Stop) -> Task:
        ranking = Ranking(self._prior, len(self.system))
        cover, rows, scale = encode_rows(self.system, ranking, self.question.share, self.rules)
        return _SoftSets(self, cover, rows, scale.share)

    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        cost, share = check_partial_cover(self.system, self._prior, self.question, witness)
        return Replayed(cost, share=share)


class BestExamples(Targets):
    """The examples within a budget that give a target the greatest posterior. They need be no witness."""

    def __init__(self, cls: ConceptClass, question: Question) -> None:
        _check_fit(question)
        super().__init__(cls, question)
        self.measure = None

    def task(self, target: int, stop: Stop) -> Task:
        if self.encoder.measure.doubts_tail:
            return _BesideBoundedTail(self, target, self._weights)
        return (_Posterior if self._weights.is_exact else _RoundedPosterior)(self, target, self._weights)

    @cached_property
    def _weights(self) -> WholeWeights:
        """The weights to solve with: exact, unless they are very long and rounded ones can prove the same."""
        cls = self.encoder.cls
        if cls.ranking.usual.is_exact or (cls.tail and cls.tail.decay < 1 and not cls.tail.at_most):
            return cls.ranking.exact
        return cls.ranking.rounded(max(USUAL_BITS, tuning.MOST_BITS_FOR_A_BUDGET // len(cls)))

    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        cost, posterior = self.referee.check(target, witness)
        return Replayed(cost, posterior, posterior)

    def replay_infeasible(self, target: int, twins: Collection[Sequence[str]], stop: Stop) -> None:
        self.referee.check_infeasible(target)

    def settle_easy(self, targets: Sequence[int], settings: Settings, stop: Stop) -> tuple[list[Result], int]:
        return [], 0

    def settle_together(self, targets: Sequence[int], settings: Settings) -> Iterator[tuple[int, Result]]:
        return iter(())


def _check_fit(question: Question) -> None:
    if question.share is not None:
        raise InputError("--share is for a cover or a panel. For a target's posterior, give --rho.")
    if question.rho is not None:
        raise InputError("rho asks for the least cost, and --max-cost for the greatest posterior. Give one.")
    if question.measure == "td":
        raise InputError("--max-cost needs the prior, which the measure 'td' ignores. Drop one of the two.")
    if question.skip_inseparable:
        raise InputError(
            "With --max-cost no rival must be refuted, so none is skipped. Drop --skip-inseparable."
        )


class PartialTask(Task):
    """The task of a partial answer. Only the required columns can make it infeasible."""

    def __init__(self, problem: Problem, cover: Cover) -> None:
        self.problem, self.cover = problem, cover
        self.budget = budget_of(problem.question, problem.rules)
        """The budget in the units of the cover's costs; `None` if the question gives a share."""

    def why_infeasible(self) -> str:
        names, cover = self.problem.table.instances, self.cover
        if unusable := sorted(set(cover.forced).difference(cover.usable())):
            required = listed(names[column] for column in unusable)
            return f"The required {required} cannot be shown as an example of this target."
        cost = exact_text(self.problem.rules.true_cost(cover.cost_of(cover.forced)))
        return f"The required instances alone cost {cost}. Raise --max-cost, or require fewer."


class _SoftSets(PartialTask):
    """A task whose cover has a soft set for each of some rows, which also name them in a certificate."""

    def __init__(
        self, problem: Problem, cover: Cover, rows: Integers, share_of: Callable[[Weight], Fraction]
    ) -> None:
        super().__init__(problem, cover)
        self._rows, self._share_of = rows, share_of

    def name(self, number: int) -> str:
        return str(self._rows.item(number))

    def solve(self, request: Request) -> Solution:
        if self.budget is None:
            return super().solve(request)

        def on_bound(least_left: Weight, left: Weight, method: str) -> None:
            if request.on_share is not None:
                request.on_share(self._share_of(left), self._share_of(least_left), method)

        best = solve_within(self.cover, self.budget, request.pipeline, hint=request.hint, on_bound=on_bound)
        if best is None:
            return Solution(None, 0, 0, request.backend, infeasible=True)
        self.share_bound = self._share_of(best.least_left)
        return Solution(best.columns, self.cover.cost_of(best.columns), 0, best.backend, effort=best.effort)


class _Posterior(_SoftSets):
    """The best examples for a target. The bound on their posterior holds for rounded weights too."""

    def __init__(self, problem: BestExamples, target: int, weights: WholeWeights) -> None:
        cover, rows, own, lost = encode_posterior(problem.encoder, target, weights)
        super().__init__(problem, cover, rows, lambda left: own / (left + lost))
        self._cls, self._weights, self._own = problem.encoder.cls, weights, own
        self._exact: Callable[[], _Posterior] = lambda: _Posterior(problem, target, self._cls.ranking.exact)

    def exact_cover(self) -> Cover:
        return self.cover if self._weights.is_exact else self._exact().cover


class _RoundedPosterior(_Posterior):
    """The best examples under rounded weights. Exact ones decide only if two answers are too close."""

    def solve(self, request: Request) -> Solution:
        found = super().solve(request)
        if found.columns is None or request.stop.due():
            return found
        assert self.budget is not None
        other = contender(self.cover, self.budget, found.columns, request.pipeline)
        if other.infeasible:
            with suppress(OverflowError):  # the exact weights then refuse a posterior too long to write
                self.share_bound = self._true_posterior(found.columns)
                return found._replace(backend=other.backend)
        if request.stop.due():
            return found
        exact = self._exact()
        found = exact.solve(request._replace(hint=list(found.columns)))
        self.share_bound = min(self.share_bound, exact.share_bound)
        return found

    def _true_posterior(self, columns: Sequence[int]) -> Fraction:
        weights = list(map(self._cls.weight, self._rows[self.cover.survivors(columns)].tolist()))
        left = exact_sum(weights, MAX_DENOMINATOR_BITS) * self._weights.scale
        return self._own / (left + self.cover.slack.tail)


class _BesideBoundedTail(_Posterior):
    """The best examples under a tail that is only a bound. The bound on their posterior leaves it out."""

    def solve(self, request: Request) -> Solution:
        assert self.budget is not None
        bare = solve_within(
            replace(self.cover, slack=Slack()), self.budget, request.pipeline, hint=request.hint
        )
        if bare is None:
            return super().solve(request)
        certain = super().solve(request._replace(hint=list(bare.columns), on_share=None))
        self.share_bound = self._share_of(bare.least_left)
        if not request.stop.due():
            self.why_open = why_the_tail_leaves_a_gap(has_witness=True)
        return certain
