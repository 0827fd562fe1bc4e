"""`witness key`: an identification key of least depth, least expected depth or fewest steps."""

import sys
from typing import Annotated

from cyclopts import Parameter

import witness
from witness.cli import SETTLED, UNPROVED
from witness.cli.options import File, Json, new_app
from witness.cli.printing.console import print_json, print_sheet
from witness.cli.printing.measures import print_limits
from witness.cli.printing.results import ReportOptions
from witness.cli.tables import TableOptions, open_class

app = new_app("key")


@app.default
def key(
    file: File,
    /,
    *,
    expected: Annotated[bool, Parameter(help="Minimise the mean depth under the prior.")] = False,
    fewest_steps: Annotated[bool, Parameter(help="Minimise the number of steps, not the depth.")] = False,
    no_thresholds: Annotated[
        bool, Parameter(help="Give each number its own answer, except in columns with ranges or a tolerance.")
    ] = False,
    skip_inseparable: Annotated[bool, Parameter(help="Let twins share a leaf.")] = False,
    time_limit: Annotated[
        float | None, Parameter(metavar="SECONDS", help="Stop after this long, with the best key so far.")
    ] = None,
    json: Json = False,
    markdown: Annotated[bool, Parameter(help="Print the key as Markdown.")] = False,
    latex: Annotated[bool, Parameter(help="Print the key as LaTeX.")] = False,
    table: TableOptions = TableOptions(),
) -> int:
    ReportOptions(json=json, markdown=markdown, latex=latex)  # refuses two forms at once
    cls = open_class(file, table, for_thresholds=not no_thresholds)
    found = witness.key(
        cls,
        expected=expected,
        fewest_steps=fewest_steps,
        thresholds=not no_thresholds,
        skip_inseparable=skip_inseparable,
        time_limit=time_limit,
    )
    if json:
        print_json(found.to_document(table.given()))
    elif markdown or latex:
        sys.stdout.write(found.to_markdown() if markdown else found.to_latex())
    else:
        print_sheet(found.as_sheet())
        print_limits(cls, [])
    return SETTLED if found.status.settled else UNPROVED
