"""`witness verify`: replay a saved result against its table."""

from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import Parameter

import witness
from witness import Verdict
from witness.cli import CHECK_FAILED, SETTLED, UNPROVED
from witness.cli.lists import MissingFile
from witness.cli.options import Json, SolverOptions, SourceOption, new_app
from witness.cli.printing.console import print_json, progress, say
from witness.cli.tables import TableOptions, open_table

app = new_app("verify")

_MOST_FAILURES_SHOWN = 20


@app.default
def verify(
    file: Annotated[
        SourceOption, Parameter(help="The table; or, alone, what `regular` or `teach-kt` saved.")
    ],
    result: Annotated[
        SourceOption | None,
        Parameter(
            help="What solve, panel, cover, witnesses, panels, dimensions or key wrote with --json or "
            "--output; - reads standard input.",
            allow_leading_hyphen=True,
        ),
    ] = None,
    /,
    *,
    recheck: Annotated[bool, Parameter(help="Prove optimality again, on another back end.")] = False,
    certificate: Annotated[str | None, Parameter(help="Check this proof of the lower bounds too.")] = None,
    json: Json = False,
    solver: SolverOptions | None = None,
    table: TableOptions | None = None,
) -> int:
    solver, table = solver or SolverOptions(), table or TableOptions()
    if result is None and table.given():
        raise MissingFile("Table options need a table. Give the table first, and then the results.")
    saved = witness.read_results(file if result is None else result)
    opened: Any = saved if result is None else file
    if result is not None and not saved.kind.option:
        options = TableOptions(**{**saved.header.reading(), **table.given()})
        opened = open_table(file, options, for_thresholds=bool(saved.document.get("measurements")))
    with progress("Verifying", None) as advance:
        verdict = witness.verify(
            opened,
            None if result is None else saved,
            recheck,
            certificate=certificate,
            on_result=advance,
            strict=False,
            **solver.keywords(),
        )
    if json:
        print_json({"verified": bool(verdict)} | asdict(verdict))
    else:
        _print_verdict(verdict, result is not None and saved.header.question.max_cost is not None)
    return CHECK_FAILED if verdict.failures else SETTLED if verdict.complete else UNPROVED


def _print_verdict(verdict: Verdict, has_budget: bool) -> None:
    for failure in verdict.failures[:_MOST_FAILURES_SHOWN]:
        say(f"Failed: {failure}")
    if verdict.failures:
        say(f"Not verified: {_counted(len(verdict.failures), 'check')} failed.")
        return
    part = f" The table has {verdict.targets:,} targets." if 0 < verdict.results < verdict.targets else ""
    if verdict.results:
        say(f"Replayed {_counted(verdict.results, 'result')}: all valid.{part}")
    for backend, count in verdict.rechecked.items():
        say(f"Proved {'the greatest share' if has_budget else 'minimum'} again on {backend}: {count:,}.")
    if verdict.certified is not None:
        say(f"Proved by the certificate: {verdict.certified:,}.")
    for line in verdict.notes:
        say(line)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1)
