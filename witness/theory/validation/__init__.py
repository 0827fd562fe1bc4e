"""Check Kushilevitz's bound, the batch bound and the agreement of the back ends, on many classes."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import comb
from pathlib import Path
from random import Random
from typing import Any

from witness.errors import (
    InputError,
    VerificationError,
    WitnessWarning,
    checking_method_keywords,
    quoted,
    unknown_name,
)
from witness.formats import read, write
from witness.formats.files import FilePath
from witness.model.numbers import whole
from witness.model.question import Question
from witness.model.results import Result
from witness.model.settings import Settings, checked_backend
from witness.model.stop import checked_time_limit, interrupted, interruptible
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.problems.job import Job
from witness.runs.run import JobRun
from witness.theory.batches import without_costs
from witness.theory.validation.cases import recipes
from witness.theory.validation.checks import (
    AverageCheck,
    CheckOutcome,
    check_batches,
    check_class,
    disagreement,
    why_not_applicable,
)

CROSS_CHECKS = ("sample", "all", "none")
_ENGINES = ("search", "cpsat", "maxsat")
_SAMPLE_STRIDE = 7  # shares no factor with the pattern of standard and random classes
_MOST_SAMPLED_CONCEPTS = 200  # the SAT solvers can take minutes on a larger generated class
_MOST_SMALLER_SETS = 50_000  # the most sets that a sampled target's proof may have to rule out
_MOST_CLASSES = 1_000_000

ClassSource = ConceptClass | str | os.PathLike[str]


@dataclass(frozen=True)
class ClassReport:
    """The checks on one class."""

    name: str
    """A file's name, or a family with its parameters and seed."""
    concepts: int
    instances: int
    whole: AverageCheck | None = None
    batches: tuple[AverageCheck, ...] = ()
    agreement: CheckOutcome | None = None
    """Whether the back ends agree; `None` if they were not compared."""
    faults: tuple[str, ...] = ()
    """The witnesses that failed verification, and where the back ends disagree."""
    not_applicable: str | None = None
    saved: str | None = None

    @property
    def verdict(self) -> CheckOutcome:
        """The worst outcome among the checks."""
        if self.not_applicable or self.faults:
            return CheckOutcome.VIOLATED if self.faults else CheckOutcome.NOT_APPLICABLE
        verdicts = [self.agreement, *(check.verdict for check in (self.whole, *self.batches) if check)]
        return max(filter(None, verdicts), key=list(CheckOutcome).index, default=CheckOutcome.UNDECIDED)


@checking_method_keywords
@dataclass(frozen=True)
class Validation:
    """A report on each class. After Ctrl-C, those that were not reached are left out."""

    reports: tuple[ClassReport, ...]
    settled: bool = True
    """Whether every class was reached and no check was left open."""

    @property
    def classes(self) -> int:
        """How many classes were looked at."""
        return len(self.reports)

    @property
    def violations(self) -> int:
        """How many classes failed a check."""
        return self.count(CheckOutcome.VIOLATED)

    @property
    def undecided(self) -> int:
        """How many classes failed no check, but had one left open."""
        return self.count(CheckOutcome.UNDECIDED)

    @property
    def cross_checked(self) -> int:
        """On how many classes the comparison of the back ends came to an end."""
        return sum(report.agreement in (CheckOutcome.HOLDS, CheckOutcome.VIOLATED) for report in self.reports)

    @property
    def findings(self) -> list[tuple[ClassReport, AverageCheck]]:
        """The batches whose average is above the paper's 2√N_≤k, which is no failure."""
        return [
            (report, batch) for report in self.reports for batch in report.batches if batch.exceeds_twice_root
        ]

    def plot(self, path: FilePath | None = None, *, overwrite: bool = False) -> Any:
        """A matplotlib figure of the averages and their bounds, which is also saved if given a path."""
        from witness.theory.plots import plot_validation

        batches = [batch for report in self.reports for batch in report.batches]
        return plot_validation(
            _points(report.whole for report in self.reports),
            _points(report.whole for report in self.reports if report.name.startswith("projective_plane ")),
            _points(batch for batch in batches if not batch.exceeds_twice_root),
            _points(batch for batch in batches if batch.exceeds_twice_root),
        ).saved(path, overwrite)

    def count(self, verdict: CheckOutcome) -> int:
        """How many classes have this verdict."""
        return sum(report.verdict is verdict for report in self.reports)


def _points(checks: Iterable[AverageCheck | None]) -> list[tuple[int, float]]:
    return [(check.among, float(check.average.upper)) for check in checks if check and check.average.upper]


def validate(
    classes: ClassSource | Iterable[ClassSource] | Mapping[str, ConceptClass] | None = None,
    *,
    count: int = 1000,
    seed: int = 0,
    cross_check: str = "sample",
    save_to: str | os.PathLike[str] | None = None,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
    on_report: Callable[[ClassReport], object] | None = None,
) -> Validation:
    """Solve classes exactly and hold their averages to the bounds.

    Args:
        classes: Classes or files, or classes by name. By default `count` are generated from `seed`.
        cross_check: Compare CP-SAT, MaxSAT and the search on "all" targets, on "none", or on a "sample":
            two targets for each measure in every given class, or in some generated ones.
        save_to: A folder in which to save each class that fails a check.
        time_limit: Seconds for each target.
        on_report: Called after each class.

    >>> found = validate(count=3, cross_check="none")
    >>> found.classes, found.violations
    (3, 0)
    """
    if cross_check not in CROSS_CHECKS:
        raise unknown_name("cross-check", cross_check, CROSS_CHECKS)
    if whole(count, "count", least=1) > _MOST_CLASSES:
        raise InputError(f"count is too large. Give at most {_MOST_CLASSES:,}, and run several seeds.")
    seed, reports = whole(seed, "seed"), []
    solver = _Solver(checked_backend(backend), checked_time_limit(time_limit), workers, symmetry)
    cases = (
        [(str(recipe), recipe.build) for recipe in recipes(count, seed)]
        if classes is None
        else _named(classes)
    )
    with interruptible():
        for number, (name, build) in enumerate(cases):
            cls = without_costs(build())
            in_sample = classes is not None or (
                number % _SAMPLE_STRIDE == 0 and len(cls) <= _MOST_SAMPLED_CONCEPTS
            )
            extent = "none" if cross_check == "sample" and not in_sample else cross_check
            report = _examine(name, cls, solver, extent, Random(f"{seed} {name}"))
            if report.verdict is CheckOutcome.VIOLATED and save_to is not None:
                report = replace(report, saved=_save(cls, name, Path(save_to)))
            reports.append(report)
            if on_report:
                on_report(report)
            if interrupted():
                break
    decided = all(report.verdict is not CheckOutcome.UNDECIDED for report in reports)
    return Validation(tuple(reports), decided and len(reports) == len(cases))


@dataclass(frozen=True)
class _Solver:
    backend: str
    time_limit: float | None
    workers: int | None
    symmetry: bool

    def solve(self, cls: ConceptClass, measure: str, targets: Sequence[int] | None = None) -> list[Result]:
        """Solve some targets. Raises `VerificationError` if one fails, where a run would only warn."""
        with warnings.catch_warnings(action="ignore", category=WitnessWarning):
            results = JobRun(Job.of(cls, Question.of(measure), Settings.of(**vars(self))), targets).results()
        for failed in (result for result in results if result.failed):
            raise VerificationError(
                f"The back end {self.backend}, on {quoted(failed.concept)}: {failed.reason}"
            )
        return results


def _examine(name: str, cls: ConceptClass, solver: _Solver, extent: str, chance: Random) -> ClassReport:
    report = ClassReport(name, len(cls), len(cls.instances), not_applicable=why_not_applicable(cls))
    if report.not_applicable:
        return report
    try:
        solved = [solver.solve(cls, measure) for measure in (("td", "preference") if cls.prior else ("td",))]
        report = replace(report, whole=check_class(solved[0]), batches=check_batches(cls, solved[-1]))
        if extent == "none":
            return report
        answers = []
        for results in solved:
            targets = range(len(cls)) if extent == "all" else _sample(cls, results, chance)
            answers += _second_opinions(cls, solver, results, targets)
    except VerificationError as error:
        return replace(report, faults=(str(error),))
    if faults := tuple(filter(None, map(disagreement, answers))):
        return replace(report, agreement=CheckOutcome.VIOLATED, faults=faults)
    settled = all(result.status.settled for answer in answers for result in answer.values())
    return replace(report, agreement=CheckOutcome.HOLDS if settled else CheckOutcome.UNDECIDED)


def _sample(cls: ConceptClass, results: Sequence[Result], chance: Random) -> Sequence[int]:
    """The targets to cross-check: the hardest and a random one of those with short proofs, or the easiest."""
    sizes = [len(result.witness) for result in results]
    short = {size for size in set(sizes) if comb(len(cls.instances), max(0, size - 1)) <= _MOST_SMALLER_SETS}
    rows = [row for row, size in enumerate(sizes) if size in short] or [sizes.index(min(sizes))]
    return sorted({max(rows, key=sizes.__getitem__), chance.choice(rows)})


def _second_opinions(
    cls: ConceptClass, solver: _Solver, results: Sequence[Result], targets: Sequence[int]
) -> list[dict[str, Result]]:
    """For each target, the answer of every back end."""
    answers = {solver.backend: [results[target] for target in targets]}
    for engine in _ENGINES:
        if engine not in answers:
            other = replace(solver, backend=engine, symmetry=False)
            answers[engine] = other.solve(cls, results[0].question.measure, targets)
    return [dict(zip(answers, opinions, strict=True)) for opinions in zip(*answers.values(), strict=True)]


def _named(
    classes: ClassSource | Iterable[ClassSource] | Mapping[str, ConceptClass],
) -> Sequence[tuple[str, Callable[[], ConceptClass]]]:
    if isinstance(classes, Mapping):
        return [(str(name), partial(_opened, cls)) for name, cls in classes.items()]
    sources = classes if isinstance(classes, Iterable) and not isinstance(classes, str) else [classes]
    return [
        (
            os.fspath(source) if isinstance(source, str | os.PathLike) else f"class {number}",
            partial(_opened, source),
        )
        for number, source in enumerate(sources, start=1)
    ]


def _opened(source: ClassSource) -> ConceptClass:
    return checked_class(read(source) if isinstance(source, str | os.PathLike) else source)


def _save(cls: ConceptClass, name: str, folder: Path) -> str:
    """Write the class under a name that shows its parameters and seed, and replaces no file."""
    stem = re.sub(r"[^\w.=]+", "_", name, flags=re.ASCII)[-150:].strip("._")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{name} failed validation, and the folder {folder} cannot be made: {error.strerror}. "
            "Give another."
        ) from None
    path, copy = folder / f"{stem}.json", 1
    while path.exists():
        copy += 1
        path = folder / f"{stem}_{copy}.json"
    write(cls, path)
    return str(path)
