"""Showing results, for `solve`, `panel` and `cover` alike."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, cast

from cyclopts import Group, Parameter

import witness
from witness import Step, explain
from witness.cli import BAD_INPUT, CHECK_FAILED, SETTLED, UNPROVED
from witness.cli.printing.console import note, print_table, say
from witness.cli.printing.listing import print_results, readable
from witness.errors import InputError
from witness.formats.results.forms import Report, form_for, save, write_report
from witness.formats.results.summary import Summary
from witness.model.question import questions_of
from witness.model.results import Result, some_of, witness_text
from witness.model.table.concept_class import ConceptClass
from witness.model.tables import Table

Certificate = Annotated[
    str | None,
    Parameter(
        metavar="PROOF", help="Write a proof of the lower bounds that can be checked without a solver."
    ),
]


@Parameter(name="*", group=Group("Report", sort_key=4))
@dataclass(frozen=True)
class ReportOptions:
    """The form of the results."""

    json: bool = False
    """Print one JSON object, which `witness verify` reads."""
    csv: bool = False
    """Print CSV."""
    markdown: bool = False
    """Print a Markdown table."""
    latex: bool = False
    """Print a LaTeX table."""
    save: Annotated[str | None, Parameter(metavar="FILE")] = None
    """Also write the results to this .json, .csv, .tsv, .xlsx, .md or .tex file."""
    overwrite: bool = False
    """Replace the files to be written if they exist."""
    stats: bool = False
    """Add each result's runtime, nodes and root bound to the table and to JSON."""
    compact: bool = False
    """In JSON, list each class of twins once, and not with each of its members."""

    def __post_init__(self) -> None:
        if len(self._forms()) > 1:
            raise InputError(f"--{' and --'.join(self._forms())} each take all of standard output. Give one.")
        if self.save is not None:
            form_for(self.save)

    @property
    def form(self) -> str | None:
        """What to print; `None` for the table that people read."""
        return next(iter(self._forms()), None)

    def _forms(self) -> list[str]:
        return [form for form in ("json", "csv", "markdown", "latex") if getattr(self, form)]


def check_certifiable(certificate: str | None, kind: str, options: dict[str, Any]) -> None:
    """Before the work, refuse a certificate for a question that the checker does not know."""
    if certificate is None:
        return
    from witness.api.certifying import why_uncertifiable

    if why_not := why_uncertifiable(kind, questions_of(options)[0]):
        raise InputError(f"{why_not} Drop --certificate.")


def certify_if_asked(
    table: Table, results: Sequence[Result], path: str | None, time_limit: float | None, overwrite: bool
) -> list[str | None] | None:
    """Write the certificate that --certificate names, if any, and say why each result is not in it."""
    if path is None:
        return None
    try:
        return witness.certify(table, results, path, time_limit=time_limit, overwrite=overwrite)
    except InputError as error:  # the results are worth showing all the same
        note(f"witness: {error}")
        return _Unwritten([str(error)] * len(results))


class _Unwritten(list[str | None]):
    """Marks a list of reasons as those for a certificate whose file could not be written."""


def show(
    found: Report,
    options: ReportOptions,
    print_for_people: Callable[[Report, Summary], None] = print_results,
) -> int:
    """Save and print a report, and return the exit status."""
    found, summary = replace(found, stats=options.stats, compact=options.compact), Summary(found.results)
    try:
        if options.save is not None:
            save(found, options.save, options.overwrite)
    finally:  # a file that cannot be written must not cost the results
        if options.form is None:
            print_for_people(found, summary)
        else:
            write_report(found, options.form, sys.stdout)
    if isinstance(found.uncertified, _Unwritten):
        return BAD_INPUT
    if summary.failures:
        note(f"An error stopped {summary.failures:,} of the targets. Their results say which.")
        return CHECK_FAILED
    return SETTLED if summary.settled and not any(found.uncertified or ()) else UNPROVED


_MOST_NAMES_SHOWN = 8


def print_explained(cls: ConceptClass, report: Report, summary: Summary) -> None:
    """Print the results, and then walk through each witness."""
    print_results(report, summary)
    for result in report.results:
        if result.cost is not None:
            say()
            say(f"Teaching {result.concept}")
            print_table(
                ["example", "posterior", "left", "refutes"], map(_row, cast(list[Step], explain(cls, result)))
            )


def steps_as_json(cls: ConceptClass, result: Result) -> dict[str, Any]:
    """The key that --explain adds to a JSON entry."""
    return {} if result.cost is None else {"steps": [step.to_json() for step in explain(cls, result)]}


def _row(step: Step) -> list[str]:
    if step.example is None:
        return ["(none)", readable(step.posterior), f"{step.left:,}", ""]
    refuted = some_of(step.refuted, _MOST_NAMES_SHOWN) or "(no more of those listed)"
    return [witness_text([step.example]), readable(step.posterior), f"{step.left:,}", refuted]
