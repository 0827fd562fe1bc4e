"""`witness validate`: hold many classes to Kushilevitz's bound and the batch bound."""

from collections.abc import Sequence
from typing import Any

from witness.cli import CHECK_FAILED, SETTLED, UNPROVED
from witness.cli.options import Json, Overwrite, Plot, SolverOptions, check_plot, new_app
from witness.cli.printing.console import print_json, print_table, progress, say
from witness.cli.tables import TableOptions, open_class
from witness.theory.interval import as_json, range_text
from witness.theory.validation import ClassReport, Validation, validate
from witness.theory.validation.checks import AverageCheck, CheckOutcome

app = new_app("validate")


@app.default
def run(
    *files: str,
    count: int = 1000,
    seed: int = 0,
    cross_check: str = "sample",
    each: bool = False,
    save_to: str = "violations",
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
    solver: SolverOptions = SolverOptions(),
    table: TableOptions = TableOptions(),
) -> int:
    """Check Kushilevitz's bound, the batch bound and the agreement of the back ends.

    Args:
        files: Your own classes. Without any, classes are generated.
        count: How many classes to generate.
        seed: The seed of the random ones.
        cross_check: Compare CP-SAT, MaxSAT and the search on a sample, on all targets or on none.
        each: Print a line for each generated class, not for each family.
        save_to: The folder in which to save a class that fails.
    """
    check_plot(plot, overwrite)
    classes = {file: open_class(file, table) for file in files} or None
    with progress("Validating", len(classes) if classes else count) as advance:
        found = validate(
            classes,
            count=count,
            seed=seed,
            cross_check=cross_check,
            save_to=save_to,
            on_report=lambda _: advance(),
            **solver.keywords(),
        )
    if json:
        print_json(_document(found))
    else:
        (_print_classes if each or files else _print_families)(found.reports)
        _print_summary(found)
    if plot:
        found.plot(plot, overwrite=overwrite)
    return CHECK_FAILED if found.violations else UNPROVED if found.undecided else SETTLED


def _print_classes(reports: Sequence[ClassReport]) -> None:
    rows = [
        (
            report.name,
            report.concepts,
            report.instances,
            range_text(report.whole.average if report.whole else None),
            _highest([report.whole] if report.whole else []),
            _highest(report.batches),
            report.verdict,
        )
        for report in reports
    ]
    print_table(("class", "concepts", "instances", "average TD", "/ 2√|C|", "/ batch bound", "verdict"), rows)


def _print_families(reports: Sequence[ClassReport]) -> None:
    """Print each family's highest ratios of an average to its bound."""
    families: dict[str, list[ClassReport]] = {}
    for report in reports:
        families.setdefault(report.name.split()[0], []).append(report)
    rows = [
        (
            family,
            len(members),
            max(report.concepts for report in members),
            _highest([report.whole for report in members if report.whole]),
            _highest([batch for report in members for batch in report.batches]),
        )
        for family, members in sorted(families.items())
    ]
    print_table(("family", "classes", "most concepts", "highest / 2√|C|", "highest / batch bound"), rows)


def _highest(checks: Sequence[AverageCheck]) -> str | None:
    ratios = [check.ratio for check in checks if check.ratio is not None]
    return f"{max(ratios):.3f}" if ratios else None


def _print_summary(found: Validation) -> None:
    say()
    for report in found.reports:
        for problem in _problems(report):
            say(f"{report.name}: {problem}")
    wide = sum(report.instances**2 > 4 * report.concepts for report in found.reports if report.whole)
    say(
        f"Classes: {found.classes:,}. Violations: {found.violations:,}. Undecided: {found.undecided:,}. "
        f"Not applicable: {found.count(CheckOutcome.NOT_APPLICABLE):,}. "
        f"Cross-checked: {found.cross_checked:,}."
    )
    say(f"Classes with more than 2√|C| instances, on which Kushilevitz's bound could fail: {wide:,}.")
    if findings := found.findings:
        report, batch = min(findings, key=lambda finding: finding[1].among)
        say(f"Batches above the paper's 2√N_≤k, which is a finding and no failure: {len(findings):,}.")
        say(
            f"The smallest: {report.name}, batch {batch.complexity}, "
            f"{range_text(batch.average)} > 2√{batch.among}."
        )


def _problems(report: ClassReport) -> list[str]:
    problems = [f"Not applicable. {report.not_applicable}"] if report.not_applicable else list(report.faults)
    for check in (report.whole, *report.batches):
        if check and check.verdict is CheckOutcome.VIOLATED:
            what = (
                "The average TD" if check.complexity is None else f"The average of batch {check.complexity}"
            )
            problems.append(f"{what} is {range_text(check.average)}, above its bound of {check.bound:.6g}.")
    return [*problems, f"Saved as {report.saved}"] if report.saved else problems


def _document(found: Validation) -> dict[str, Any]:
    reports = [
        {
            **vars(report),
            "verdict": report.verdict,
            "whole": report.whole and _entry(report.whole),
            "batches": list(map(_entry, report.batches)),
        }
        for report in found.reports
    ]
    return {
        **{count: getattr(found, count) for count in ("classes", "violations", "undecided", "cross_checked")},
        "not_applicable": found.count(CheckOutcome.NOT_APPLICABLE),
        "findings": len(found.findings),
        "reports": reports,
    }


def _entry(check: AverageCheck) -> dict[str, Any]:
    derived = {part: getattr(check, part) for part in ("bound", "ratio", "verdict", "exceeds_twice_root")}
    return {**vars(check), "average": as_json(check.average), **derived}
