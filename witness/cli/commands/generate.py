"""`witness generate`: write a standard concept class."""

import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from cyclopts import Group, Parameter

from witness import families
from witness.cli import SETTLED
from witness.cli.options import Json, Overwrite, new_app
from witness.cli.printing.console import note, print_json, print_table, progress, say
from witness.cli.tables import TableOptions, open_class
from witness.errors import InputError
from witness.families.catalogue import NAMES, builder_of, generate
from witness.formats import write
from witness.formats.edge_lists import read_edges
from witness.formats.instances.json_writer import write_json
from witness.formats.outputs import check_outputs
from witness.formats.tables.grid import counted
from witness.model.stop import abrupt
from witness.model.table.concept_class import ConceptClass

app = new_app("generate")

_OF_FILES: dict[str, tuple[str, Callable[..., ConceptClass]]] = {
    "balls": ("EDGES", lambda file: families.balls(read_edges(file, directed=False))),
    "neighbourhoods": ("EDGES", lambda file: families.neighbourhoods(read_edges(file, directed=False))),
    "tournament": ("ARCS", lambda file: families.tournament(read_edges(file, directed=True))),
    "dual": ("TABLE", lambda file: _table(file).dual()),
    "product": ("TABLE TABLE", lambda one, other: _table(one).product(_table(other))),
}


@Parameter(name="*", group=Group("Family parameters", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class FamilyOptions:
    """The parameters of all families. Each family takes its own."""

    n: Annotated[int | None, Parameter(name=("--n", "-n"))] = None
    """The number of points or variables."""
    k: Annotated[int | None, Parameter(name=("--k", "-k"))] = None
    """The most variables that a junta depends on."""
    q: Annotated[int | None, Parameter(name=("--q", "-q"))] = None
    """The order of a projective plane or a Paley tournament, a prime power."""
    width: int | None = None
    """The width of a grid."""
    height: int | None = None
    """The height of a grid."""
    empty: bool | None = None
    """Add the concept that has no positive instance."""
    concepts: int | None = None
    """The rows of a random class."""
    instances: int | None = None
    """The columns of a random class."""
    density: str | None = None
    """The chance that a random label is 1."""
    seed: int | None = None
    """The seed of a random class."""
    states: int | None = None
    """The most states of a regular language."""
    max_length: int | None = None
    """The instances are the strings up to this length."""
    index_bits: int | None = None
    """The programs are the first 2^index_bits − 1."""
    steps: int | None = None
    """The most steps that a program may take."""


@app.default
def run(
    family: str | None = None,
    /,
    *values: str,
    output: Annotated[str | None, Parameter(name=("--output", "-o"))] = None,
    overwrite: Overwrite = False,
    json: Json = False,
    options: FamilyOptions = FamilyOptions(),
) -> int:
    """Write a standard concept class. Without a family, list the families.

    Args:
        family: Its name, such as monomials.
        values: Its parameters in order, for those that are not given as options; or its files.
        output: The file to write; by default, JSON goes to standard output.
    """
    if family is None:
        return _list_families(json)
    # Whether the file holds this very class already is known only when it is written.
    check_outputs(overwrite=True, output=None if output == "-" else output)
    parameters = {name: value for name, value in vars(options).items() if value is not None}
    with abrupt(), progress("Generating", None):
        if family in _OF_FILES:
            cls, parameters = _from_files(family, values, parameters), {"files": values}
        else:
            parameters |= _in_order(family, values, parameters)
            cls = generate(family, **parameters)
    if output in (None, "-"):
        write_json(cls, sys.stdout)
        return SETTLED
    write(cls, str(output), overwrite=overwrite)
    if json:
        shape = {"concepts": len(cls), "instances": len(cls.instances)}
        print_json({"family": family, "parameters": parameters, "output": output, **shape})
    else:
        say(f"Wrote {output}: {counted(len(cls), 'concept')} × {counted(len(cls.instances), 'instance')}.")
    if cls.complexity and not cls.tail:
        note("Simpler concepts weigh more, so `witness solve` finds TD_w. For TD, add --measure td.")
    return SETTLED


def _from_files(family: str, files: tuple[str, ...], named: dict[str, Any]) -> ConceptClass:
    usage, build = _OF_FILES[family]
    if named or len(files) != len(usage.split()):
        raise InputError(f"The parameters do not fit. Write: witness generate {family} {usage}")
    return build(*files)


def _table(file: str) -> ConceptClass:
    return open_class(file, TableOptions())


def _in_order(family: str, values: tuple[str, ...], named: dict[str, Any]) -> dict[str, Any]:
    accepted = inspect.signature(builder_of(family)).parameters
    free = [name for name in accepted if name not in named and name != "empty"]
    if len(values) > len(free):
        raise InputError(f"There are too many parameters. Write: witness generate {family} {_usage(family)}")
    parameters: dict[str, Any] = dict(zip(free, values, strict=False))
    for name, text in parameters.items():
        with suppress(ValueError):  # the family says what is wrong with other text
            parameters[name] = int(text)
    return parameters


def _usage(family: str) -> str:
    words = []
    for name, parameter in inspect.signature(builder_of(family)).parameters.items():
        option = f"--{name.replace('_', '-')}" + ("" if parameter.default is False else f" {name[0].upper()}")
        words.append(option if parameter.default is parameter.empty else f"[{option}]")
    return " ".join(words)


def _list_families(json: bool) -> int:
    usages = {name.replace("_", "-"): _usage(name) for name in NAMES}
    usages |= {name: usage for name, (usage, _) in _OF_FILES.items()}
    if json:
        print_json({"families": usages})
    else:
        print_table(("family", "parameters"), usages.items())
    return SETTLED
