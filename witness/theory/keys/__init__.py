"""Identification keys: which question to ask next, so that few are needed."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from fractions import Fraction
from io import StringIO
from typing import Any

from witness.errors import InputError, quoted
from witness.formats.results.latex import leads
from witness.formats.results.markup import write_markdown
from witness.model.numbers import common_denominator, exact, exact_text, simplest
from witness.model.progress import under_way
from witness.model.question import Question
from witness.model.results import Status
from witness.model.results.display import Sheet, Tabular, printable
from witness.model.stop import checked_time_limit, interruptible
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.theory.dimensions.checker import Checker
from witness.theory.dimensions.dimension import header_for
from witness.theory.dimensions.saved import Finding, checker_for, compared
from witness.theory.dimensions.search import SearchContext
from witness.theory.dimensions.trees import key_sheet
from witness.theory.keys.questions import measurement_columns
from witness.theory.keys.search import KeyMaker, Made


@dataclass(frozen=True)
class Key(Tabular):
    """An identification key, with what is proved about it."""

    status: Status
    expected: bool
    """Whether the expected depth was minimised, rather than the depth."""
    depth: int | None = None
    """The most questions that any concept takes. `None` without a key."""
    expected_depth: int | Fraction | None = None
    """The mean, under the prior, of the most questions that each concept takes."""
    lower_bound: int | Fraction | None = None
    """A lower bound on whatever was minimised. `None` if infeasible."""
    questions: list[dict[str, Any]] = field(default_factory=list, repr=False)
    """The steps. Each has an `instance` and `answers`, which have the `next` step's number or `concepts`.

    An answer has a state as its `label`, or the limits `above` and `at_most` of a measurement.
    """
    twins: tuple[str, ...] = field(default=(), repr=False)
    """Two rivals that no instance tells apart, if that made the key infeasible."""
    reason: str | None = None
    """Why there is no key, or why it is not proved best."""
    skip_inseparable: bool = field(default=False, repr=False, compare=False)
    scope: str | None = field(default=None, repr=False, compare=False)
    fewest_steps: bool = False
    """Whether the number of steps was minimised, rather than the depth."""
    measurements: tuple[str, ...] = field(default=(), repr=False)
    """The instances that are asked about by thresholds."""

    @property
    def settled(self) -> bool:
        """Whether more time could not change the answer."""
        return self.status.settled

    @property
    def steps(self) -> int | None:
        """The number of steps in the printed key. `None` without a key."""
        return None if self.depth is None else len(self.questions)

    @property
    def aim(self) -> str:
        """What was minimised, in words."""
        return "number of steps" if self.fewest_steps else "expected depth" if self.expected else "depth"

    @property
    def value(self) -> int | Fraction | None:
        """This key's value of whatever was minimised."""
        return self.steps if self.fewest_steps else self.expected_depth if self.expected else self.depth

    def as_sheet(self) -> Sheet:
        if self.expected_depth is None:
            notes = ["There is no key." if self.status.settled else "No key was found."]
        else:
            notes = [
                f"The key has {self.steps:,} step{'s' * (self.steps != 1)}.",
                f"Depth {self.depth}, expected depth {exact_text(self.expected_depth)}.",
            ]
        if self.status is Status.OPTIMAL:
            notes.append(f"The {self.aim} is optimal.")
        elif self.lower_bound:
            notes.append(f"No key's {self.aim} is less than {exact_text(self.lower_bound)}.")
        return key_sheet(self.questions)._replace(notes=[*notes, self.reason])

    def to_document(self, table_options: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """What `witness key --json` prints."""
        return header_for("key", self.skip_inseparable, self.scope, table_options) | self.to_json()

    def to_markdown(self) -> str:
        """The key as a Markdown table."""
        write_markdown(self.as_sheet(), text := StringIO())
        return text.getvalue()

    def to_latex(self) -> str:
        """The key as LaTeX that needs no package. Each answer is a paragraph, so it runs over many pages."""
        sheet = self.as_sheet()
        rows = [[printable(cell) for cell in row] for row in sheet.rows]
        return "".join(leads(rows, printable(" ".join(filter(None, sheet.notes)))))

    def to_json(self) -> dict[str, Any]:
        """The body of `witness key --json`. A fraction is text such as "9/4"."""
        asked = {"expected": self.expected, "fewest_steps": self.fewest_steps}
        numbers = {part: getattr(self, part) for part in ("steps", "depth", "expected_depth", "lower_bound")}
        exact = {part: exact_text(n) if isinstance(n, Fraction) else n for part, n in numbers.items()}
        rest = {"reason": self.reason, "twins": list(self.twins), "questions": self.questions}
        return {"status": self.status} | asked | {"measurements": list(self.measurements)} | exact | rest


def key(
    cls: ConceptClass,
    *,
    expected: bool = False,
    fewest_steps: bool = False,
    thresholds: bool = True,
    skip_inseparable: bool = False,
    time_limit: float | None = None,
) -> Key:
    """Find the questions that identify any concept, or its group: by default, a key of least depth.

    A concept whose cell is unknown, or a set of states, follows every branch that it could, and its
    deepest leaf counts. Costs play no part.

    Args:
        cls: The concept class.
        expected: Minimise the mean number of questions under the prior, rather than the greatest.
        fewest_steps: Minimise the length of the printed key. Without a time limit, the search for that ends
            after a few seconds' work.
        thresholds: Split columns of numbers at thresholds, unless all are whole and at most 20. If false,
            only the columns with ranges or a tolerance are split so.
        skip_inseparable: Concepts that no instance tells apart may share a leaf.
        time_limit: Seconds. Like Ctrl-C, it ends the work with the best key so far and a bound.

    >>> ladder = ConceptClass(["000", "001", "011", "111"], prior=[5, 1, 1, 1])
    >>> key(ladder).depth, key(ladder, expected=True).expected_depth
    (2, Fraction(13, 8))
    """
    _check(checked_class(cls), expected=expected, fewest_steps=fewest_steps, thresholds=thresholds)
    skip, limit = (
        Question.of(skip_inseparable=skip_inseparable).skip_inseparable,
        checked_time_limit(time_limit),
    )
    return _key_on(cls, measurement_columns(cls, thresholds), bool(expected), bool(fewest_steps), skip, limit)


def _key_on(
    cls: ConceptClass, columns: list[int], expected: bool, fewest_steps: bool, skip: bool, limit: float | None
) -> Key:
    """Like `key`, with these columns taken for measurements."""
    prior = cls.prior or [Fraction(1)] * len(cls)
    scale = common_denominator({weight.as_integer_ratio() for weight in prior}, "weights")
    weights = [weight.numerator * (scale // weight.denominator) for weight in prior]
    with interruptible(), closing(SearchContext(cls, skip, "auto", workers=1)) as context:
        names = tuple(cls.instances[column] for column in columns)
        asked = Key(Status.UNKNOWN, expected, fewest_steps=fewest_steps, measurements=names)
        maker = KeyMaker(context, columns, limit)
        with under_way(lambda: f"{asked.aim}: {maker.standing(sum(weights) if expected else 1)}"):
            if expected:
                made = maker.of_least_expected_depth(weights)
            else:
                made = maker.of_fewest_steps() if fewest_steps else maker.of_least_depth()
        found = _filled(asked, made, cls, weights)
    Checker(cls, skip).check_key(found.to_json())
    return replace(found, skip_inseparable=skip, scope=cls.scope)


def replay_key(
    cls: ConceptClass,
    document: Mapping[str, Any],
    recheck: bool,
    time_limit: float | None,
    workers: int | None = None,
) -> list[Finding]:
    """Check a saved key. With `recheck`, also search afresh."""
    checker, skip = checker_for(cls, document)
    line = f"key: {checker.check_key(document)}"
    # The aims are part of the question. Reading them counts them as checked, even where no key exists.
    expected, fewest_steps = (document.get(aim) is True for aim in ("expected", "fewest_steps"))
    if not recheck or document["status"] == Status.INFEASIBLE:
        return [Finding(line)]
    measurements = [cls.column(name) for name in document.get("measurements", ())]
    fresh = _key_on(cls, measurements, expected, fewest_steps, skip, checked_time_limit(time_limit))
    part = "steps" if fewest_steps else "expected_depth" if expected else "depth"
    upper = None if document["status"] == Status.UNKNOWN else exact(document[part], part)
    saved = exact(document["lower_bound"], "The lower bound"), upper
    return [compared(line, "key", saved, (fresh.lower_bound, fresh.value))]


def _check(cls: ConceptClass, **switches: object) -> None:
    for name, value in switches.items():
        if value not in (True, False):
            raise InputError(f"{name} is {quoted(value)}. Give true or false.")
    if switches["expected"] and switches["fewest_steps"]:
        raise InputError("--expected and --fewest-steps each say what to minimise. Drop one.")
    if cls.tail is not None:
        raise InputError("A key needs every concept listed, and this class has a tail. Drop the tail.")


def _filled(asked: Key, made: Made, cls: ConceptClass, weights: list[int]) -> Key:
    """Complete a `Key` that so far says only what was asked, with the outcome of the search."""
    outcome, total = made.outcome, sum(weights)
    found = replace(asked, status=Status(outcome.status), reason=outcome.reason)
    if outcome.lower_bound is None:
        return replace(found, twins=tuple(outcome.evidence["twins"]))
    found = replace(
        found, lower_bound=simplest(Fraction(outcome.lower_bound, total if asked.expected else 1))
    )
    if found.status is Status.UNKNOWN:
        return found
    depths = _depths(made.questions)
    mean = Fraction(sum(weights[cls.index(name)] * depth for name, depth in depths.items()), total)
    depth = max(depths.values(), default=0)
    found = replace(found, depth=depth, expected_depth=simplest(mean), questions=made.questions)
    # Shortening a key may also make it shallower, and so reach the bound.
    return replace(found, status=Status.OPTIMAL, reason=None) if found.value == found.lower_bound else found


def _depths(questions: list[dict[str, Any]]) -> dict[str, int]:
    """The depth of each concept's deepest leaf."""
    reached, depths = {1: 1}, dict[str, int]()
    for number, question in enumerate(questions, start=1):
        for answer in question["answers"]:
            if "next" in answer:
                reached[answer["next"]] = max(reached.get(answer["next"], 0), reached[number] + 1)
            for name in answer.get("concepts", ()):
                depths[name] = max(depths.get(name, 0), reached[number])
    return depths
