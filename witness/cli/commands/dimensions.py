"""`witness dimensions`: the teaching and learning dimensions of a whole class."""

from typing import Annotated

from cyclopts import Parameter

import witness
from witness.cli.options import File, Json, Overwrite, Several, new_app
from witness.cli.printing.console import note, print_json, print_sheet
from witness.cli.printing.evidence import print_evidence
from witness.cli.printing.measures import (
    EarlyNotes,
    MeasureOptions,
    exit_status,
)
from witness.cli.tables import TableOptions, open_class
from witness.errors import InputError
from witness.formats.outputs import check_outputs
from witness.model.table.concept_class import ConceptClass
from witness.theory.dimensions.dimension import MEANINGS, Dimension
from witness.theory.dimensions.measures import chosen_measures

app = new_app("dimensions")


@app.default
def dimensions(
    file: File,
    /,
    *,
    only: Annotated[Several, Parameter(help=f"Any of the measures {', '.join(MEANINGS)}.")] = (),
    positive: Annotated[bool, Parameter(help="Add the variants with positive examples only.")] = False,
    explain: Annotated[
        bool, Parameter(help="Print the evidence: plans, trees, the identification key.")
    ] = False,
    save_prior: Annotated[
        str | None,
        Parameter(help="Write the class, with PBTD's preference order as its prior, to a .json file."),
    ] = None,
    overwrite: Overwrite = False,
    json: Json = False,
    solver: MeasureOptions = MeasureOptions(),
    table: TableOptions = TableOptions(),
) -> int:
    names = chosen_measures(only or None, positive)
    if save_prior is not None:
        _check_saving(file, save_prior, names, overwrite)
    cls = open_class(file, table)
    with EarlyNotes(names) as tell:
        found = witness.dimensions(cls, names, on_result=tell, **solver.keywords())
    if json:
        print_json(found.to_document(table.given()))
    else:
        print_sheet(found.as_sheet())
        for each in found.values() if explain else ():
            print_evidence(each)
    if save_prior is not None:
        _save_prior(cls, found.get("pbtd+") or found["pbtd"], save_prior, overwrite)
    return exit_status(found.values())


def _check_saving(file: str, path: str, names: list[str], overwrite: bool) -> None:
    check_outputs(file, overwrite=overwrite, **{"save-prior": path})
    if "pbtd" not in names and "pbtd+" not in names:
        raise InputError("--save-prior needs PBTD. Add pbtd or pbtd+ to --only.")
    if not path.lower().endswith(".json"):
        raise InputError(f"{path} cannot hold a prior. Give a name that ends in .json.")


def _save_prior(cls: ConceptClass, found: Dimension, path: str, overwrite: bool) -> None:
    if "prior" in found.evidence:
        witness.write(cls.replace(prior=found.evidence["prior"], complexity=None), path, overwrite=overwrite)
        note(f"Wrote {path}, with the order of {found.name} as its prior.")
    elif found.settled:
        raise InputError(f"There is no order to write to {path}. {found.reason}")
    else:
        note(f"No order was found in time, so {path} was not written.")
