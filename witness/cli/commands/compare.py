"""`witness compare`: the examples that teaching, queries, mistakes and random samples need."""

from typing import Annotated

from cyclopts import Parameter

import witness
from witness.cli.options import File, Json, new_app
from witness.cli.printing.console import print_json, print_table, printable
from witness.cli.printing.measures import EarlyNotes, MeasureOptions, exit_status, print_limits
from witness.cli.tables import TableOptions, open_class
from witness.theory.dimensions.dimension import header_for
from witness.theory.learning.comparison import MEASURES

app = new_app("compare")

_MEANINGS = {
    "teacher": "examples chosen by a teacher (TD)",
    "queries": "instances chosen by the learner (query depth)",
    "mistakes": "wrong predictions at worst (Littlestone)",
}


@app.default
def compare(
    file: File,
    /,
    *,
    epsilon: Annotated[str, Parameter(help="The true error that random examples may leave.")] = "0.1",
    delta: Annotated[str, Parameter(help="The chance that they may leave a greater error.")] = "0.05",
    json: Json = False,
    solver: MeasureOptions = MeasureOptions(),
    table: TableOptions = TableOptions(),
) -> int:
    cls = open_class(file, table)
    with EarlyNotes(MEASURES) as tell:
        found = witness.compare(cls, epsilon, delta, on_result=tell, **solver.keywords())
    exact = {"teacher": found.teacher, "queries": found.queries, "mistakes": found.mistakes}
    status = "undefined" if found.samples is None else "sufficient"
    if json:
        document = header_for("compare", solver.skip_inseparable, cls.scope, table.given())
        document["question"] |= {"epsilon": found.epsilon, "delta": found.delta}
        samples = {"status": status, "value": found.samples, "reason": found.reason}
        print_json(document | {name: each.to_json() for name, each in exact.items()} | {"samples": samples})
    else:
        rows = [(name, each.value_text(), each.status, _MEANINGS[name]) for name, each in exact.items()]
        meaning = (
            f"random examples for ε = {printable(found.epsilon)}, δ = {printable(found.delta)} (Haussler)"
        )
        print_table(
            ("setting", "needed", "status", "counting"), [*rows, ("samples", found.samples, status, meaning)]
        )
        print_limits(cls, [*((name, each.reason) for name, each in exact.items()), ("samples", found.reason)])
    return exit_status(exact.values())
