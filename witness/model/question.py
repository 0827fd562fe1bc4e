"""A question: every option that changes the answer, and none that only changes the speed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from typing import Any, TypeGuard

from witness.errors import InputError, checking_method_keywords, listed, quoted, unknown_name
from witness.model.numbers import Number, exact, exact_text, non_negative, whole
from witness.model.table.names import repeated

MEASURES = ("preference", "td")


@checking_method_keywords
@dataclass(frozen=True)
class Question:
    """What a witness must do. Build one with `Question.of`, which checks and converts the options."""

    measure: str = "preference"
    rho: Fraction | None = None
    per_group: bool = False
    skip_inseparable: bool = False
    costs: tuple[tuple[str, Fraction], ...] = ()
    """Instances with their costs, which override the class's own."""
    require: tuple[str, ...] = ()
    forbid: tuple[str, ...] = ()
    positive_only: bool = False
    redundancy: int = 1
    best_effort: bool = False
    """Whether a rival that cannot be refuted `redundancy` times is refuted as often as it can be."""
    share: Fraction | None = None
    """The part of a cover's rows, or of a panel's pairs, that is enough."""
    max_cost: Fraction | None = None
    """A budget, within which the greatest share or posterior is wanted."""
    margin: Fraction = Fraction(1)
    """The rivals are the concepts that weigh at least the target's weight divided by this factor."""

    @staticmethod
    def of(
        measure: str = "preference",
        rho: Number | None = None,
        *,
        per_group: bool = False,
        skip_inseparable: bool = False,
        costs: Mapping[str, Number] | None = None,
        require: Iterable[str] = (),
        forbid: Iterable[str] = (),
        positive_only: bool = False,
        redundancy: int = 1,
        best_effort: bool = False,
        share: Number | None = None,
        max_cost: Number | None = None,
        margin: Number | None = None,
        **unknown: object,
    ) -> "Question":
        """Read options as users give them.

        >>> Question.of(rho=0.95, forbid="x1").to_json()
        {'measure': 'preference', 'rho': '19/20', 'forbid': ['x1']}
        """
        if unknown:
            raise unknown_name("option", next(iter(unknown)), (part.name for part in fields(Question)))
        if measure not in MEASURES:
            raise unknown_name("measure", measure, MEASURES)
        if margin is not None and measure == "td":
            raise InputError("--margin needs the prior, which the measure 'td' ignores. Drop one of the two.")
        question = Question(
            measure,
            None if rho is None else exact(rho, "rho"),
            checked_switch(per_group, "per_group"),
            checked_switch(skip_inseparable, "skip_inseparable"),
            _costs(costs),
            _names(require, "require"),
            _names(forbid, "forbid"),
            checked_switch(positive_only, "positive_only"),
            whole(redundancy, "redundancy", least=1),
            checked_switch(best_effort, "best_effort"),
            share=None if share is None else _share(share),
            max_cost=None if max_cost is None else non_negative(max_cost, "--max-cost"),
            margin=Fraction(1) if margin is None else exact(margin, "--margin"),
        )
        # Without this, skipping would leave out every rival that can be refuted only once.
        implied = question.skip_inseparable and question.redundancy > 1
        return replace(question, best_effort=True) if implied else question

    @staticmethod
    def from_json(options: Mapping[str, Any]) -> "Question":
        """Read a stored question as it stands. Before version 0.3, skipping did not imply best effort."""
        return replace(Question.of(**options), best_effort=bool(options.get("best_effort")))

    def __post_init__(self) -> None:
        whole(self.redundancy, "redundancy", least=1)
        for name, cost in self.costs:
            non_negative(cost, f"The cost of {name!r}")
        self._check()
        self._check_partial()

    def _check(self) -> None:
        if both := set(self.require) & set(self.forbid):
            raise InputError(f"The instance {quoted(min(both))} is both required and forbidden. Drop one.")
        if self.margin < 1:
            raise InputError(
                f"--margin is {exact_text(self.margin)[:60]}. Give a factor of at least 1, such as 2."
            )
        if self.margin != 1 and self.max_cost is not None:
            raise InputError(
                "With --max-cost no rival must be refuted, so --margin has no meaning. Drop one."
            )
        if self.rho is None:
            return
        if not 0 <= self.rho <= 1:
            raise InputError(f"rho is {exact_text(self.rho)[:60]}. Give a number from 0 to 1, such as 0.95.")
        if self.measure == "td":
            raise InputError("rho needs the prior, which the measure 'td' ignores. Drop one of the two.")
        clashes = {
            "groups": self.per_group,
            "redundancy": self.redundancy > 1,
            "skipped rivals (--skip-inseparable)": self.skip_inseparable,
        }
        for name, asked in clashes.items():
            if asked:
                raise InputError(f"rho together with {name} has no settled meaning. Drop one of the two.")

    def _check_partial(self) -> None:
        if self.share is not None and self.max_cost is not None:
            raise InputError("--share asks for the least cost, and --max-cost for the most share. Give one.")
        if self.is_partial and self.redundancy > 1:
            option = "--max-cost" if self.share is None else "--share"
            raise InputError(
                f"{option} together with redundancy has no settled meaning. Drop one of the two."
            )

    @property
    def is_partial(self) -> bool:
        """Whether an answer may leave some rivals, rows or pairs, because it has a share or a budget."""
        return self.share is not None or self.max_cost is not None

    @property
    def drops_separable(self) -> bool:
        """Whether rivals that could be refuted, though too seldom, are left out. Only old files ask so."""
        return self.skip_inseparable and self.least_hits > 1

    @property
    def least_hits(self) -> int:
        """How often a rival, pair or set must be able to be hit, or else it counts as inseparable."""
        return 1 if self.best_effort else self.redundancy

    def to_json(self) -> dict[str, Any]:
        """The measure, ρ and the other options that are set. `from_json` reads it back."""
        options: dict[str, Any] = {
            "per_group": self.per_group,
            "skip_inseparable": self.skip_inseparable,
            "costs": {name: exact_text(cost) for name, cost in self.costs},
            "require": list(self.require),
            "forbid": list(self.forbid),
            "positive_only": self.positive_only,
            "redundancy": self.redundancy if self.redundancy > 1 else None,
            "best_effort": self.best_effort,
            "share": None if self.share is None else exact_text(self.share),
            "max_cost": None if self.max_cost is None else exact_text(self.max_cost),
            "margin": None if self.margin == 1 else exact_text(self.margin),
        }
        rho = None if self.rho is None else exact_text(self.rho)
        return {"measure": self.measure, "rho": rho} | {key: value for key, value in options.items() if value}


@dataclass(frozen=True)
class KnownOptima:
    """Known optima for one question, and where they come from."""

    question: Question
    sizes: Mapping[str, int | None]
    """The least size for each target; `None` where no witness exists."""
    source: str = ""
    costs: Mapping[str, Fraction] = field(default_factory=dict)
    """The least cost for each target, where examples have costs."""
    dimensions: Mapping[str, int] = field(default_factory=dict)
    """Measures of the whole class, by their names in `witness.dimensions`."""


def is_several(rho: object) -> TypeGuard[Iterable[Number]]:
    """Whether ρ is a list of values."""
    return isinstance(rho, Iterable) and not isinstance(rho, str | bytes) and getattr(rho, "ndim", 1) != 0


def questions_of(options: Mapping[str, Any]) -> list[Question]:
    """A question for each distinct value of ρ. Among several, the measure "td" asks for TD as well."""
    if not is_several(options.get("rho")):
        return [Question.of(**options)]
    measure = Question.of(options.get("measure", "preference")).measure
    changes: list[dict[str, Any]] = [
        {"measure": "preference", "rho": exact(rho, "rho")} for rho in options["rho"]
    ]
    if not changes:
        raise InputError("The list of values for rho is empty. Give at least one.")
    if measure == "td":
        changes.insert(0, {"rho": None, "margin": None})
    return list(dict.fromkeys(Question.of(**{**options, **change}) for change in changes))


def _share(value: object) -> Fraction:
    if isinstance(value, str) and value.rstrip().endswith("%"):
        share = exact(value.rstrip().removesuffix("%"), "The percentage of --share") / 100
    else:
        share = exact(value, "--share")
    if not 0 <= share <= 1:
        raise InputError(
            f"--share is {quoted(value)}. Give a number from 0 to 1, such as 0.95, or write 95%."
        )
    return share


def checked_switch(value: object, option: str) -> bool:
    """A user's option as a `bool`. Raises `InputError` if it is neither true nor false."""
    if value not in (True, False):
        raise InputError(f"{option} is {quoted(value)}. Give true or false.")
    return bool(value)


def _names(names: object, option: str) -> tuple[str, ...]:
    items = list(names) if isinstance(names, Iterable) and not isinstance(names, str | Mapping) else [names]
    if names is not None and not all(isinstance(item, str) for item in items):
        raise InputError(f"{option} is {quoted(names)}. Give a list of instance names.")
    return () if names is None else tuple(sorted(set(map(str, items))))


def _costs(costs: object) -> tuple[tuple[str, Fraction], ...]:
    if costs is None:
        return ()
    if not hasattr(costs, "items") or hasattr(costs, "columns"):
        raise InputError(f"costs is {quoted(costs)}. Give a mapping from instance names to costs.")
    if twice := repeated(str(name) for name, _ in costs.items()):
        raise InputError(f"The costs name {listed(twice)} more than once. Give one for each instance.")
    return tuple(sorted((str(name), non_negative(c, f"The cost of {name!r}")) for name, c in costs.items()))
