"""What a kind of problem must say, for it to be solved, verified, resumed, sent to a cluster and certified.

A `Problem` is one question on one table. It has *targets*, numbered from 0; a panel or a cover has one.
Its `Task` for a target speaks to the solvers, and its `replay` to the referee. They share nothing else.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from witness.encodings.columns import ColumnRules
from witness.encodings.measures import Shortfall
from witness.errors import VerificationError
from witness.model.cover import Cover
from witness.model.cover.bits import Bits
from witness.model.question import Question
from witness.model.results import Example, Kind, Result
from witness.model.settings import Settings
from witness.model.stop import Stop
from witness.model.table.concept_class import ConceptClass
from witness.model.table.names import look_up, positions_of
from witness.solvers.solution import OnBound, Solution

if TYPE_CHECKING:  # most runs need only the batch, so the other solvers are loaded on request
    from witness.solvers.pipeline import Pipeline

SolutionBatches = Iterator[Sequence[Sequence[int]]]
"""An iterator over batches of solutions. It raises `Stopped` if it must leave some out."""
OnShare = Callable[[Fraction, Fraction, str], None]
"""A callback for the share that a budget is known to reach, the bound on it, and the method."""


class Replayed(NamedTuple):
    """The cost and the posterior that the referee finds for a valid witness, and a partial one's share."""

    cost: int | Fraction
    posterior: Fraction | None = None
    share: Fraction | None = None


class Request(NamedTuple):
    """How to solve one task."""

    pipeline: "Pipeline"
    lower: int
    """A bound that is already proved."""
    hint: list[int] | None = None
    on_bound: OnBound | None = None
    on_share: OnShare | None = None

    @property
    def backend(self) -> str:
        """The name of the back end."""
        return self.pipeline.backend

    @property
    def stop(self) -> Stop:
        """When to give up."""
        return self.pipeline.stop

    def solve(self, cover: Cover) -> Solution:
        """Solve a cover with these settings."""
        return self.pipeline.solve(cover, self.lower, hint=self.hint, on_bound=self.on_bound)


class Task(ABC):
    """One target's cover. If its sets are too many to list, it holds the first, and `missed` adds others."""

    cover: Cover
    """The target's cover. Its weights may be rounded down, which adds solutions that `solve` weeds out."""
    has_all_sets = True
    inseparable: tuple[Sequence[str], ...] = ()
    shortfall = Shortfall()
    remark: str | None = None
    """What to add to the result's reason."""
    why_open: str | None = None
    """Why more time would not close the gap that `solve` has left, if that is so."""
    rivals: tuple[tuple[Any, ...], ...] = ()
    """The rivals that an oracle gave, which the result keeps."""
    share_bound = Fraction(1)
    """With a budget, the share that no answer exceeds. `solve` lowers it."""

    @abstractmethod
    def name(self, number: int) -> str:
        """The name of a set in a certificate. The soft sets are numbered after the hard ones."""

    @abstractmethod
    def why_infeasible(self) -> str:
        """Why no witness exists, in words that point to the cure."""

    def exact_cover(self) -> Cover:
        """The cover whose solutions are just the witnesses. Its weights may be very long."""
        return self.cover

    def bounding_cover(self) -> Cover:
        """The cover on which the lower bound rests. It leaves out a tail that is only a bound."""
        return self.cover

    def sharpen(self, columns: Sequence[int]) -> bool:
        """Round the weights less if these columns pass only by the rounding. Returns whether they did."""
        return False

    def has_witness(self) -> bool:
        """Whether all the usable columns together are a witness."""
        return self.cover.is_feasible()

    def cure(self, verb: str, the_rest: str) -> str:
        """A sentence that names the options that get past the inseparable sets."""
        if not self.shortfall.partly:
            return f"Use --skip-inseparable to {the_rest}."
        if self.shortfall.wholly:
            return f"Use --skip-inseparable to {verb} each as often as it can be, if at all."
        return f"Use --best-effort to {verb} each as often as it can be."

    def missed(self, columns: Sequence[int], stop: Stop, most: int) -> Bits | None:
        """Add some sets that a solution of `cover` misses, and return them; `None` if stopped first."""
        return self.cover.soft[:0]

    def solve(self, request: Request) -> Solution:
        """Find the best solution of the cover, and a lower bound."""
        return request.solve(self.cover)

    def minimal_solutions(self, stop: Stop, most_size: int | None) -> SolutionBatches:
        """List the solutions from which no column can be dropped. The cover must have a solution."""
        from witness.solvers.listing.minimal import minimal_solutions

        return minimal_solutions(self.cover, stop, most_size=most_size)

    def minimum_solutions(self, best: Solution, request: Request) -> SolutionBatches:
        """List every solution that is as cheap as the optimal one `best`, which comes first."""
        from witness.solvers.listing.minimum import enumerate_solutions

        stop = request.stop
        for columns in enumerate_solutions(self.cover, best.cost, request.pipeline, best.columns):
            yield [columns]
            stop.check()
        stop.check()

    def in_every_minimum(self, candidates: list[int], request: Request) -> list[int] | None:
        """The candidates that are in every solution of cost `request.lower`, or `None` if stopped."""
        from witness.solvers.listing.minimum import shared_columns

        return shared_columns(self.cover, request.lower, request.pipeline, candidates)


class Problem(ABC):
    """One question on one table. Threads may share it, and it pickles as its two arguments."""

    kind: Kind
    scope: str | None = None
    measure: str | None = None
    has_task = True
    """False if results can only be replayed, so that no back end can recheck them."""
    has_oracle = False
    """Whether results keep the rivals that an oracle gave, for `replay_rivals` to check."""
    has_sure_fingerprint = True
    """False if another class may have the same fingerprint, so that every resumed result is replayed."""

    def __init__(self, table: Any, question: Question) -> None:
        self.table, self.question = table, question
        self.names: Sequence[str] = (self.kind,)
        """The names of the targets."""

    def __reduce__(self) -> tuple[type["Problem"], tuple[object, ...]]:
        return type(self), (self.table, self.question)

    @abstractmethod
    def task(self, target: int, stop: Stop) -> Task:
        """Encode a target."""

    @abstractmethod
    def replay(self, target: int, witness: Sequence[Example], stop: Stop) -> Replayed:
        """Check a witness by the definitions. Raises `VerificationError`, or `Stopped` if it takes long."""

    @cached_property
    def rules(self) -> ColumnRules:
        """The columns' costs, and which are forced or barred."""
        return ColumnRules.of(self.table, self.question)

    def find(self, target: Any) -> int:
        """The number of a target, as a user or a result names it."""
        return look_up(target, {self.kind: 0}, "result")

    def columns(self, instances: Iterable[str | int]) -> list[int]:
        """The numbers of some instances."""
        positions = positions_of(self.table.instances)
        return [look_up(instance, positions, "instance") for instance in instances]

    def examples(self, target: int, columns: Iterable[int]) -> tuple[Example, ...]:
        """The witness that some columns stand for."""
        return tuple([Example(self.table.instances[column], None) for column in columns])

    def replay_many(self, target: int, solutions: Sequence[Sequence[int]], stop: Stop) -> None:
        """Like `replay`, for the witnesses that some lists of columns stand for."""
        for columns in solutions:
            stop.check()
            self.replay(target, self.examples(target, columns), stop)

    def replay_infeasible(self, target: int, twins: Collection[Sequence[str]], stop: Stop) -> None:
        """Raise unless no witness exists. More columns never hurt, so all of them together decide.

        With a budget it is the other way round, and the required columns decide.
        """
        forbidden, has_budget = set(self.question.forbid), self.question.max_cost is not None
        names = self.question.require if has_budget else self.table.instances
        try:
            self.replay(target, [Example(name, None) for name in names if name not in forbidden], stop)
        except VerificationError:
            return
        which = "the required" if has_budget else "all the"
        raise VerificationError(f"The result says infeasible, but {which} columns are a {self.kind}.")

    def replay_twins(self, target: int, result: Result, stop: Stop) -> str | None:
        """Check a result's twins, once its witness has passed. Returns a note if some may be missing."""
        if result.inseparable:
            raise VerificationError("The result lists twins, but there are none.")
        return None

    def replay_rivals(self, target: int, result: Result, stop: Stop) -> str | None:
        """Check the rivals that a result keeps for its lower bound. Returns a note if it trusts them."""
        return None

    def settle_easy(self, targets: Sequence[int], settings: Settings, stop: Stop) -> tuple[list[Result], int]:
        """Solve the first few targets in bulk. If the very first is too hard, give a lower bound for it."""
        return [], 0

    def settle_together(self, targets: Sequence[int], settings: Settings) -> Iterator[tuple[int, Result]]:
        """Yield the targets that are quickest to solve all at once, with their results."""
        return iter(())


def scope_of(table: object, tail_scope: str) -> str | None:
    """The scope of the results on a table. `tail_scope` is added to it if the class has a tail."""
    if not isinstance(table, ConceptClass):
        return None
    return ", ".join(filter(None, (table.scope, tail_scope if table.tail else None))) or None


WITHOUT_TAIL = "for the listed concepts, without the tail"
