"""`witness expected`: the expected teaching dimension, batch by batch."""

import warnings
from dataclasses import replace
from typing import Annotated, Any

from cyclopts import Parameter

from witness.cli import SETTLED, UNPROVED
from witness.cli.options import ByCost, Json, Overwrite, Plot, SolverOptions, check_plot, new_app
from witness.cli.printing.console import note, print_json, print_sheet
from witness.cli.tables import TableOptions, note_unused_costs, open_class
from witness.errors import InputError, WitnessWarning
from witness.formats import load
from witness.formats.files import file_name, read_text
from witness.formats.instances.json_syntax import checked_number, checked_object, parse_json
from witness.theory.expectation import SamplingPrior, expected
from witness.theory.expectation.series import Expected
from witness.theory.interval import as_json

app = new_app("expected")


@app.default
def run(
    file: Annotated[str | None, Parameter(help="The table. Without one, sum Eq. 8's bound alone.")] = None,
    /,
    *,
    sampling: str | None = None,
    sampling_column: str | None = None,
    sampling_file: str | None = None,
    rho: str | None = None,
    bound: str | None = None,
    at_least: str | None = None,
    all_instances: bool = False,
    terms: int = 8,
    by_cost: ByCost = False,
    plot: Plot = None,
    overwrite: Overwrite = False,
    json: Json = False,
    solver: SolverOptions = SolverOptions(),
    table: TableOptions = TableOptions(),
) -> int:
    """Compute the expected teaching dimension under a sampling prior.

    Args:
        sampling: learning (the default: v = w), uniform, geometric:P, poisson:L, zeta:S or elias-gamma.
        sampling_column: The table's column of sampling weights.
        sampling_file: A JSON object from concept names to sampling weights.
        rho: The posterior that each witness must give its target, such as 0.95.
        bound: The table starts an infinite class, whose later batches k average at most this, such as 3k^3.
        at_least: Those batches average at least this.
        all_instances: The infinite class has no useful instances beyond the table's.
        terms: How many batches get a line each; with a table, at least 20.
    """
    check_plot(plot, overwrite)
    if [sampling, sampling_column, sampling_file].count(None) < 2:
        raise InputError(
            "There are two sampling priors. Give one of --sampling, --sampling-column and --sampling-file."
        )
    prior: SamplingPrior = _read_weights(sampling_file) if sampling_file else sampling or "learning"
    if file and sampling_column:
        prior = _column_weights(file, table, sampling_column)
        if sampling_column != table.prior_column:
            table = replace(table, ignore_column=(*table.ignore_column, sampling_column))
    cls = open_class(file, table) if file else None
    with warnings.catch_warnings(action="ignore", category=WitnessWarning):  # the warnings are printed below
        found = expected(
            cls,
            prior,
            rho,
            bound=bound,
            at_least=at_least,
            all_instances=all_instances,
            terms=terms,
            by_cost=by_cost,
            **solver.keywords(),
        )
    note_unused_costs(cls, by_cost)
    for warning in found.warnings:
        note(f"Warning: {warning}")
    if json:
        print_json(_document(found) | ({"by_cost": True} if by_cost else {}))
    else:
        print_sheet(found.as_sheet())
    if plot:
        found.plot(plot, overwrite=overwrite)
    return SETTLED if found.settled else UNPROVED


def _document(found: Expected) -> dict[str, Any]:
    terms = [
        {"complexity": term.complexity, "count": term.count}
        | {part: as_json(getattr(term, part)) for part in ("mass", "average", "contribution")}
        for term in found.terms
    ]
    return {
        "expected": as_json(found.total),
        "reason": found.reason,
        "batches": terms[:-1] if found.infinite_class else terms,
        "rest": terms[-1] if found.infinite_class else None,
        **{part: getattr(found, part) for part in ("entropy", "monotone", "warnings", "scope", "settled")},
    }


def _read_weights(path: str) -> SamplingPrior:
    text = read_text(path)
    try:
        weights = checked_object(parse_json(text), "The document")
        return {name: checked_number(weight, f"The weight of {name!r}") for name, weight in weights.items()}
    except InputError as error:
        raise InputError(f"{file_name(path)}: {error}") from None


def _column_weights(file: str, table: TableOptions, column: str) -> SamplingPrior:
    """Read the table once more, with that column as its prior."""
    if file == "-":
        raise InputError("--sampling-column reads the table twice. Give a file, not standard input.")
    learning = [table.prior_column] if table.prior_column and table.prior_column != column else []
    options = replace(table, prior_column=column, ignore_column=(*table.ignore_column, *learning))
    weights: SamplingPrior = getattr(load(file, **options.given()).table, "prior", None) or ()
    return weights
