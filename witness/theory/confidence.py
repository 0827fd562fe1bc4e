"""TD_w^[ρ] as a step function of ρ, and how much error in the learner's prior a witness tolerates.

A witness leaves some mass unrefuted, and the target's posterior is its weight over that mass. So a
step ends at the least mass that its number of examples can leave, which repeated solves close in on.
"""

import math
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from witness.errors import InputError, VerificationError, checking_method_keywords
from witness.formats.files import FilePath
from witness.model.numbers import Number, brief_text
from witness.model.progress import under_way
from witness.model.question import Question
from witness.model.results import Example, Result, Status, witness_text
from witness.model.results.display import Sheet, Tabular, data_frame
from witness.model.settings import Settings
from witness.model.stop import interrupted, interruptible
from witness.model.table.concept_class import ConceptClass, checked_class, target_row
from witness.model.table.names import repeated
from witness.problems.job import Job
from witness.theory.batches import without_costs
from witness.theory.interval import with_decimal
from witness.verification.targets import Referee

_MEANING_OF_MARGIN = (
    "A witness works while each ratio of two of the learner's weights is off by less than its margin."
)
_WITH_BOUNDED_TAIL = (
    "The tail is only a bound on what survives, so fewer examples may do, and a higher ρ may be in reach. "
    "More time will not help: list more concepts, so that the tail weighs less."
)


@dataclass(frozen=True)
class Robustness:
    """The rivals that some examples leave, and so how far the learner's prior may be from the teacher's."""

    witness: tuple[Example, ...]
    posterior: Fraction
    margin: Fraction | None
    """The target's weight divided by that of the heaviest survivor; `None` if nothing else survives.

    The learner picks the target as long as no ratio of two weights is off by this factor or more.
    At 1 or less the examples are not a witness.
    """
    runner_up: str | None
    """The name of the heaviest survivor; `None` if it is the tail, or if there is none."""

    def in_words(self) -> tuple[str, str | None, str]:
        """The margin, the runner-up and the examples, as the cells of a table."""
        return (
            "unlimited" if self.margin is None else with_decimal(self.margin),
            "(the tail)" if self.runner_up is None and self.margin else self.runner_up,
            " ".join(f"{instance}={label}" for instance, label in self.witness) or "(no examples)",
        )


@dataclass(frozen=True)
class CurveStep(Robustness):
    """One step: TD_w^[ρ] is `size` for ρ above `start` and up to `posterior`. The first step includes 0."""

    start: Fraction

    @property
    def size(self) -> int:
        """The number of examples."""
        return len(self.witness)


@checking_method_keywords
@dataclass(frozen=True)
class Curve(Tabular):
    """A target's steps, in order of ρ. Each is proved, even if the work was cut short."""

    concept: str
    steps: tuple[CurveStep, ...]
    highest: Fraction | None
    """The highest reachable posterior, above which no witness exists; `None` if none exists at all."""
    settled: bool = True
    """False if a time limit or Ctrl-C ended the work, or if the tail is only a bound."""
    scope: str | None = None
    reason: str | None = field(default=None, repr=False)
    """Why there are no steps, or why they end early."""

    def as_sheet(self) -> Sheet:
        rows = ((with_decimal(step.posterior), step.size, *step.in_words()) for step in self.steps)
        notes = [_MEANING_OF_MARGIN * bool(self.steps), self.reason]
        if self.highest is not None and self.highest < 1:
            notes.append(f"No witness reaches a ρ above {with_decimal(self.highest)}.")
        notes.append(self.scope and f"This holds {self.scope}.")
        return Sheet(("ρ up to", "size", "margin", "runner-up", "witness"), rows, len(self.steps), notes)

    def to_dataframe(self) -> Any:
        """A row for each step, with its attributes."""
        parts = ("start", "posterior", "size", "margin", "runner_up")
        rows = [(*(getattr(step, part) for part in parts), witness_text(step.witness)) for step in self.steps]
        return data_frame((*parts, "witness"), rows)

    def plot(self, path: FilePath | None = None, *, overwrite: bool = False) -> Any:
        """A matplotlib figure of the steps and their margins, which is also saved if given a path."""
        from witness.theory.plots import DrawnStep, plot_curve

        steps = [
            DrawnStep(step.start, step.posterior, [name for name, _ in step.witness], step.margin)
            for step in self.steps
        ]
        return plot_curve(self.concept, steps).saved(path, overwrite)


def curve(
    cls: ConceptClass,
    target: str | int,
    *,
    up_to: Number = 1,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
) -> Curve:
    """Trace TD_w^[ρ] of one target from ρ = 0 to the step that holds `up_to`.

    Examples are counted, whatever they cost. The time limit is for the whole curve.

    >>> cls = ConceptClass(["00", "01", "10"], prior=[4, 2, 1])
    >>> [(step.size, str(step.posterior)) for step in curve(cls, "c1").steps]
    [(0, '4/7'), (1, '4/5'), (2, '1')]
    """
    cls = without_costs(cls)
    last = Question.of(rho=up_to).rho or 0
    is_bounded = cls.tail is not None and cls.tail.at_most
    if cls.tail is not None and is_bounded:  # the steps are then those that are certain
        cls = cls.replace(tail=replace(cls.tail, at_most=False))
    tracer = _Tracer(
        cls, target_row(cls, target), Settings.of(backend, time_limit, workers, symmetry=symmetry)
    )
    steps: list[CurveStep] = []

    def standing() -> str:
        reached = f": {steps[-1].size} examples reach ρ = {brief_text(steps[-1].posterior)}" if steps else ""
        return f"Tracing the curve{reached}"

    with interruptible(), under_way(standing):
        first = following = tracer.solve(Fraction(0))
        while following.status is Status.OPTIMAL and not (steps and steps[-1].posterior >= last):
            best, following = tracer.widest(following)
            found = _robustness(tracer.referee, tracer.row, best.witness)
            steps.append(CurveStep(**vars(found), start=steps[-1].posterior if steps else Fraction(0)))
    settled = following.status.settled
    highest = None if first.status is Status.INFEASIBLE else tracer.highest
    reason = None if steps and settled else following.reason
    if is_bounded and settled:
        bare = Referee(cls.replace(tail=None), Question())
        with suppress(VerificationError):
            highest = bare.check(tracer.row, bare.all_examples(tracer.row))[1]
            settled, reason = False, _WITH_BOUNDED_TAIL
    elif is_bounded:
        highest = Fraction(1)
    return Curve(first.concept, tuple(steps), highest, settled, first.scope, reason)


def robustness(cls: ConceptClass, target: str | int, instances: Iterable[str | int]) -> Robustness:
    """Find the posterior and the margin that the target's examples at some instances give it.

    >>> robustness(ConceptClass(["00", "01", "10"], prior=[4, 2, 1]), "c1", ["x2"]).margin
    Fraction(4, 1)
    """
    row = target_row(checked_class(cls), target)
    given = [instances] if isinstance(instances, str) else instances
    labels = cls.row(row)
    witness = tuple(Example(cls.instances[column], labels[column]) for column in map(cls.column, given))
    if twice := repeated(example.instance for example in witness):
        raise InputError(f"The instance {twice[0]!r} is given twice. Give it once.")
    for instance, label in witness:
        if label is None:
            raise InputError(f"The target's label at {instance!r} is unknown. Leave that instance out.")
    return _robustness(Referee(cls, Question()), row, witness)


def _robustness(referee: Referee, row: int, witness: tuple[Example, ...]) -> Robustness:
    cls = referee.cls
    runner_up = next((name for name in referee.survivors(witness) if name != cls.concepts[row]), None)
    heaviest = Fraction(0) if runner_up is None else cls.weight(runner_up)
    if tail := cls.tail:
        hidden = min(tail.remaining(len(witness)), tail.max_weight or tail.mass)
        if hidden > heaviest:
            runner_up, heaviest = None, hidden
    margin = cls.weight(row) / heaviest if heaviest else None
    return Robustness(witness, referee.posterior(row, witness), margin, runner_up)


class _Tracer:
    """Solves one target at many values of ρ, under one deadline."""

    def __init__(self, cls: ConceptClass, row: int, settings: Settings) -> None:
        self.cls, self.row, self.settings, seconds = cls, row, settings, settings.time_limit
        self.weight = cls.weight(row)
        self.deadline = None if seconds is None else time.monotonic() + seconds
        self.referee = Referee(cls, Question())
        self.highest = self.referee.posterior(row, self.referee.all_examples(row))

    def solve(self, rho: Fraction) -> Result:
        if interrupted() or (self.deadline is not None and time.monotonic() >= self.deadline):
            reason = "Interrupted." if interrupted() else "The time limit was reached."
            return Result(self.cls.concepts[self.row], Status.UNKNOWN, reason=reason)
        seconds = self.deadline and max(0.0, self.deadline - time.monotonic())
        settings = replace(self.settings, time_limit=seconds)
        return Job.of(self.cls, Question.of(rho=rho), settings).solve(self.row)

    def widest(self, best: Result) -> tuple[Result, Result]:
        """The witness of this size with the highest posterior, and the result for a ρ just above that.

        Each round asks for slightly less surviving mass, which either ends the step or improves on it. It
        then bisects towards a mass that is out of reach, so a weight of b bits takes about 2b solves.
        """
        unit = self._unit(len(best.witness))
        out_of_reach = self.weight / self.highest - unit
        while best.posterior != self.highest:
            following = self.solve(self.weight / (self._mass(best) - unit))
            if following.status is not Status.OPTIMAL or following.size != best.size:
                return best, following
            best = following
            middle = math.floor((out_of_reach + self._mass(best)) / 2 / unit) * unit
            if out_of_reach < middle < self._mass(best) - unit:
                probe = self.solve(self.weight / middle)
                if probe.status is Status.OPTIMAL and probe.size == best.size:
                    best = probe
                else:
                    out_of_reach = middle
        return best, Result(best.concept, Status.INFEASIBLE)

    def _mass(self, result: Result) -> Fraction:
        assert result.posterior
        return self.weight / result.posterior

    def _unit(self, size: int) -> Fraction:
        """A unit of which the mass left by `size` examples, and by the next step, is a whole multiple.

        If the tail decays, any further example helps, so that the next step has just one more.
        """
        tail = self.cls.tail
        of_tail = tail.mass.denominator * tail.decay.denominator ** (size + 1) if tail else 1
        return Fraction(1, math.lcm(self.cls.ranking.exact.scale, of_tail))
