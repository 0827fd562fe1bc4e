"""`witness find`: the smallest class whose dimensions lie within bounds."""

from typing import Annotated

from cyclopts import Parameter

import witness
from witness.cli import SETTLED, UNPROVED
from witness.cli.options import Json, Overwrite, Several, new_app
from witness.cli.printing.console import note, print_json, print_sheet
from witness.errors import InputError, quoted
from witness.formats.outputs import check_outputs
from witness.formats.saving import class_format

app = new_app("find")

BoundsOption = Annotated[Several, Parameter(metavar="MEASURE=K...")]


@app.default
def find(
    instances: int,
    *,
    at_most: BoundsOption = (),
    at_least: BoundsOption = (),
    closed_under: Annotated[Several, Parameter(metavar="CYCLES...")] = (),
    time_limit: Annotated[float | None, Parameter(metavar="SECONDS")] = None,
    output: Annotated[str | None, Parameter(name=("--output", "-o"))] = None,
    overwrite: Overwrite = False,
    json: Json = False,
) -> int:
    """Find a class with the fewest concepts whose measures lie within bounds.

    Args:
        instances: The number of instances.
        at_most: Upper bounds on vc, td, td_min, rtd or nctd, such as vc=2.
        at_least: Lower bounds, likewise.
        closed_under: Look only among classes that these permutations leave unchanged, such as "(1 2 3)(4 5)".
        time_limit: Stop after this many seconds, with the smallest class so far.
        output: Write the class to this file.
    """
    most, least = _bounds(at_most, "--at-most"), _bounds(at_least, "--at-least")
    check_outputs(overwrite=overwrite, output=None if output == "-" else output)
    if output is not None:
        class_format(output)
    found = witness.find(instances, most, least, closed_under=closed_under, time_limit=time_limit)
    sheet = found.as_sheet()
    if json:
        concepts = {row[0]: row[1] for row in sheet.rows}
        question = {"instances": instances, "at_most": most, "at_least": least, "closed_under": closed_under}
        print_json(
            {"command": "find", "question": question, "status": found.status, "size": sheet.length or None}
            | {
                "lower_bound": found.lower_bound,
                "reason": found.reason,
                "concepts": concepts,
            }
            | {"scope": found.scope}
            | {"measures": {name: each.to_json() for name, each in found.measures.items()}}
        )
    else:
        print_sheet(sheet)
    if output is not None and found.cls is not None:
        witness.write(found.cls, output, overwrite=overwrite)
        note(f"Wrote {output}.")
    return SETTLED if found.status.settled else UNPROVED


def _bounds(pairs: Several, flag: str) -> dict[str, int]:
    bounds: dict[str, int] = {}
    for pair in pairs:
        name, _, bound = pair.partition("=")
        if not bound.isdecimal() or len(bound) > 9:
            raise InputError(f"{flag} got {quoted(pair)}. Write MEASURE=K, such as vc=2.")
        if bounds.setdefault(name, int(bound)) != int(bound):
            raise InputError(f"{flag} gives {quoted(name)} two bounds. Drop one.")
    return bounds
