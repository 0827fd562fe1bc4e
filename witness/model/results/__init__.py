"""What a solve returns: one result, lists of results, and the rows by which every report shows them."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from itertools import chain
from typing import Any, Literal, NamedTuple, get_args

from witness.errors import worded
from witness.model.numbers import exact_text
from witness.model.question import Question
from witness.model.results.display import MathText, Sheet, Tabular, data_frame, printable, scope_note
from witness.model.table.labels import Label

Kind = Literal["targets", "panel", "cover"]
KINDS: tuple[Kind, ...] = get_args(Kind)
FAILED = "Failed: "
"""How the reason of a failed result starts."""


class Status(StrEnum):
    """How much is proved. Each member equals its name as a string."""

    OPTIMAL = "optimal"
    """The witness is proved minimum, or with a budget, proved to reach the greatest share."""
    FEASIBLE = "feasible"
    """A valid witness, and a lower bound that has not reached it."""
    INFEASIBLE = "infeasible"
    """Proved that no witness exists among these instances."""
    UNKNOWN = "unknown"
    """Stopped with neither a witness nor a proof that there is none."""

    def __repr__(self) -> str:
        return repr(self.value)

    @property
    def settled(self) -> bool:
        """Whether more time could not change the answer."""
        return self in (Status.OPTIMAL, Status.INFEASIBLE)


class Example(NamedTuple):
    """An instance with the target's label. In a panel or a cover the label is `None`."""

    instance: str
    label: Label | None


def _no_stats() -> dict[str, Any]:
    return {"nodes": 0, "root_bound": 0, "seconds": {}}


@dataclass(frozen=True, slots=True)
class Result(Tabular):
    """A witness for one target, with what is proved about it."""

    concept: str
    """The target: a concept, a group, or "panel" or "cover"."""
    status: Status
    witness: tuple[Example, ...] = ()
    cost: int | Fraction | None = None
    """The witness's cost, which is its size unless examples have costs. `None` without a witness."""
    lower_bound: int | Fraction | None = None
    """No witness costs less. `None` if infeasible, or with a budget, where `share_bound` takes its place."""
    posterior: Fraction | None = None
    question: Question = field(default=Question(), repr=False)
    backend: str = field(default="auto", repr=False)
    """The back end that did the work, or "auto" if several shared it."""
    scope: str | None = None
    """What the result is limited to, beyond the table's own instances."""
    reason: str | None = None
    """Why there is no witness, or why it is not proved minimum."""
    inseparable: tuple[Sequence[str], ...] = ()
    """Classes of twins: they made the question infeasible, or were skipped. A target leads its class."""
    interrupted: bool = field(default=False, repr=False)
    """Whether Ctrl-C cut the work short."""
    kind: Kind = field(default="targets", repr=False)
    """What was asked for: "targets", "panel" or "cover"."""
    failed: bool = field(default=False, repr=False)
    """Whether an error, and not the clock, left the result unknown."""
    measure: str | None = field(default=None, compare=False)
    """What the size is: "TD", "TD_w" or "TD_w^[ρ]". A panel or a cover has none."""
    runtime: float = field(default=0.0, repr=False, compare=False)
    """The seconds that the work took. Targets that are solved together share theirs equally."""
    stats: Mapping[str, Any] = field(default_factory=_no_stats, repr=False, compare=False)
    """The `nodes` searched, the `root_bound` known before branching, and the `seconds` of each method."""
    rivals: tuple[tuple[Label, ...], ...] = field(default=(), repr=False, compare=False)
    """In an implicit class, the labels of the rivals that the lower bound rests on."""
    share: Fraction | None = None
    """The part of the rows or pairs that the columns serve; for a target, its posterior."""
    share_bound: Fraction | None = None
    """With a budget, the share that no answer within it can exceed."""

    def __post_init__(self) -> None:
        if self.reason:
            object.__setattr__(self, "reason", worded(self.reason))
        if not self.question.is_partial:
            whole = None if self.cost is None else Fraction(1)
            object.__setattr__(self, "share", self.posterior if self.kind == "targets" else whole)
        has_budget = self.question.max_cost is not None
        reached, bound = (self.share, self.share_bound) if has_budget else (self.cost, self.lower_bound)
        if self.status is Status.OPTIMAL and (reached is None or reached != bound):
            raise ValueError("a result is optimal only when its two bounds meet")

    @property
    def settled(self) -> bool:
        """Whether more time could not change the answer."""
        return self.status.settled

    @property
    def size(self) -> int | None:
        """The number of examples, or `None` without a witness."""
        return None if self.cost is None else len(self.witness)

    def more_claims(self) -> dict[str, Any]:
        """What a special kind of result adds to its JSON entry."""
        return {}

    @classmethod
    def subject_of(cls, results: Sequence[Any]) -> dict[str, Any]:
        """The table options that a file records for results that are about no table. Others have none."""
        return {}

    def as_sheet(self) -> Sheet:
        return named_sheet([self])

    def to_dataframe(self) -> Any:
        return frame_of([self])


_MOST_TWINS = 10

Cell = str | int | Fraction | None

COLUMNS = ("concept", "status", "size", "cost", "lower_bound", "posterior", "witness", "note")
PARTIAL_COLUMNS = (*COLUMNS[:-2], "share", "share_bound", *COLUMNS[-2:])


def row_of(result: Result, partial: bool = False) -> tuple[Cell, ...]:
    """A result as a row, with one cell for each of `COLUMNS`, or of `PARTIAL_COLUMNS`."""
    return (
        result.concept,
        result.status.value,
        result.size,
        result.cost,
        result.lower_bound,
        result.posterior,
        *((result.share, result.share_bound) if partial else ()),
        None if result.cost is None else witness_text(result.witness),
        note_on(result),
    )


def telling_columns(results: Iterable[Result]) -> list[str]:
    """The columns worth showing: `PARTIAL_COLUMNS` without those that are empty or repeat another."""
    wanted = {"concept", "status", "size", "witness"}
    for result in results:
        if result.cost != result.size:
            wanted.add("cost")
        if result.lower_bound is not None and result.status is not Status.OPTIMAL:
            wanted.add("lower_bound")
        if result.posterior is not None and (result.posterior != 1 or result.question.rho is not None):
            wanted.add("posterior")
        if result.question.is_partial and result.share is not None:
            wanted.add("posterior" if result.kind == "targets" else "share")
        if result.share_bound is not None and result.status is not Status.OPTIMAL:
            wanted.add("share_bound")
        if result.reason or result.inseparable:
            wanted.add("note")
    return [column for column in PARTIAL_COLUMNS if column in wanted]


def sheet_of(results: Sequence[Result]) -> Sheet:
    """A table of the `telling_columns`. A scope that all results share stands once, under the table."""
    columns, scopes = telling_columns(results), {result.scope for result in results}
    scope = next(iter(scopes)) if len(scopes) == 1 else None
    if len(scopes) > 1 and "note" not in columns:
        columns.append("note")
    places = [PARTIAL_COLUMNS.index(column) for column in columns]
    rows = (row_of(replace(result, scope=None) if scope else result, partial=True) for result in results)
    cells = ([row[place] for place in places] for row in rows)
    return Sheet([column.replace("_", " ") for column in columns], cells, len(results), [scope_note(scope)])


def named_sheet(results: Sequence[Result]) -> Sheet:
    """Like `sheet_of`, but the column of sizes is headed by the name of their measure."""
    sheet, measures = sheet_of(results), {result.measure for result in results}
    if len(measures) != 1 or not (measure := measures.pop()) or "cost" in sheet.headers:
        return sheet
    return sheet._replace(headers=[MathText(measure) if name == "size" else name for name in sheet.headers])


def frame_of(results: Sequence[Result]) -> Any:
    """A DataFrame with a row for each result, under `COLUMNS`, or `PARTIAL_COLUMNS` if any is partial."""
    partial = any(result.question.is_partial for result in results)
    rows = (row_of(result, partial) for result in results)
    return data_frame(PARTIAL_COLUMNS if partial else COLUMNS, rows, whole=("size", "cost", "lower_bound"))


def some_of(names: Sequence[str], most: int) -> str:
    """The first names, and a count of the rest."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


def witness_text(witness: Iterable[Example]) -> str:
    """A witness as one line of text, with the user's own names.

    >>> witness_text([Example("legs", 4), Example("fins", 0)]), witness_text([Example("legs", None)])
    ('legs=4, fins=0', 'legs')
    """
    return ", ".join([f"{name}" if label is None else f"{name}={label}" for name, label in witness])


def note_on(result: Result) -> str | None:
    """Whatever limits a result: its reason, the twins that it skips, and its scope."""
    notes = [result.reason]
    if result.inseparable and result.cost is not None:
        # Each of n twins has a result of its own, so whole lists would hold n² names.
        most = _MOST_TWINS if result.kind == "targets" else sys.maxsize
        classes = "; ".join(some_of(twins, most) for twins in result.inseparable)
        notes.append(f"Skipped as inseparable: {classes}.")
    if result.scope:
        notes.append(f"Holds {result.scope}.")
    return " ".join(filter(None, notes)) or None


_MOST_DECIMALS = 6


class Results(list[Result], Tabular):
    """A list of results."""

    @property
    def settled(self) -> bool:
        """Whether every result is optimal or infeasible."""
        return all(result.settled for result in self)

    def as_sheet(self) -> Sheet:
        return named_sheet(self)

    def to_dataframe(self) -> Any:
        return frame_of(self)


class ResultTable(Results):
    """The results for several values of ρ, one value after another. It shows a row for each target."""

    def __init__(self, columns: Mapping[str, list[Result]], weights: Sequence[Fraction] | None) -> None:
        super().__init__(chain(*columns.values()))
        self.columns = {heading: Results(column) for heading, column in columns.items()}
        """The results under each heading, such as "TD_w^[0.5]"."""
        self.weights = weights
        """Each target's weight, if the class has a prior."""

    def as_sheet(self) -> Sheet:
        notes = [scope_note(scope) for scope in dict.fromkeys(result.scope for result in self)]
        if any(result.cost != result.size for result in self):
            notes.insert(0, "The entries are costs.")
        return Sheet(self.headers(), self._rows(_decimal, _shown), len(self) // len(self.columns), notes)

    def to_dataframe(self) -> Any:
        """A DataFrame with a row for each target. An infeasible entry is `math.inf`, an open one missing."""
        return data_frame(self.headers(), self._rows(lambda weight: weight, _value))

    def headers(self) -> list[str]:
        """The headings of the columns: the concept, its weight, and each measure."""
        return ["concept", *map(MathText, ["w"] * bool(self.weights) + list(self.columns))]

    def exact_rows(self) -> Iterator[list[Any]]:
        """The rows of the table for people, with the weights as fractions and not as text."""
        return self._rows(lambda weight: weight, _shown)

    def _rows(
        self, weight: Callable[[Fraction], object], entry: Callable[[Result], object]
    ) -> Iterator[list[Any]]:
        for place, results in enumerate(zip(*self.columns.values(), strict=True)):
            weights = [weight(self.weights[place])] if self.weights else []
            yield [results[0].concept, *weights, *map(entry, results)]


def heading_of(question: Question) -> str:
    """The measure that a question asks for. At ρ = 0 it is TD_w.

    >>> heading_of(Question.of(rho="3/4")), heading_of(Question.of(rho="2/3"))
    ('TD_w^[0.75]', 'TD_w^[2/3]')
    """
    if question.measure == "td":
        return "TD"
    return f"TD_w^[{_decimal(question.rho)}]" if question.rho else "TD_w"


def _decimal(number: Fraction) -> str:
    """A number as text: in decimals if a few give it exactly, and else as a fraction."""
    if 10**_MOST_DECIMALS % number.denominator:
        return exact_text(number)
    units, rest = divmod(int(number * 10**_MOST_DECIMALS), 10**_MOST_DECIMALS)
    return exact_text(units) + f".{rest:0{_MOST_DECIMALS}}".rstrip(".0")


def _value(result: Result) -> object:
    return {Status.OPTIMAL: result.cost, Status.INFEASIBLE: math.inf}.get(result.status)


def _shown(result: Result) -> object:
    if result.status.settled:
        return "∞" if result.cost is None else result.cost
    least = printable(result.lower_bound or 0)
    return f"≥ {least}" if result.cost is None else f"{least} to {printable(result.cost)}"
