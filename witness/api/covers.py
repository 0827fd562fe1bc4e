"""One set of columns for a whole table: a panel, a cover, or a bare hitting set."""

import os
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Unpack

from witness.errors import InputError, quoted
from witness.model.numbers import Number
from witness.model.results import Example, Result
from witness.model.set_system import SetSystem, checked_sets, in_fixed_order, system_of
from witness.model.table.concept_class import ConceptClass
from witness.model.table.names import named_items
from witness.problems.arguments import AllKeywords, Keywords, job_for, spelled_out


@spelled_out
def cover(table: ConceptClass | SetSystem, **options: Unpack[AllKeywords]) -> Result:
    """Find the fewest, or cheapest, columns that between them cover every row.

    A cell above 0 covers its row. The table may also be the sets that `witness.read` finds in a file.
    The keywords are those of `solve`, with rows in place of rivals.
    `rho`, `per_group` and `positive_only` apply only to a target, and are refused if they are set.
    With `share`, that part of the rows is enough. With `max_cost`, as many are covered as it pays for.

    >>> cover(ConceptClass(["110", "011"])).witness
    (Example(instance='x2', label=None),)
    """
    return job_for(table, "cover", **options).solve()


@spelled_out
def hitting_set(
    sets: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
    costs: Mapping[Any, Number] | Iterable[Number] | None = None,
    *,
    backend: str = "auto",
    time_limit: float | None = None,
    workers: int | None = None,
    measure: str = "preference",
    rho: Number | None = None,
    **options: Unpack[Keywords],
) -> Result:
    """Find the fewest, or cheapest, elements that include a member of every set.

    Args:
        sets: Sets of any hashable elements, in a list or by name.
        costs: A mapping or Series by element, or a list for elements numbered from 0.
        options: Those of `cover`, except that `require`, `forbid` and `hint` list elements, and not names.

    Returns:
        A result in which each example's `instance` is one of the given elements itself, not its name.

    >>> [example.instance for example in hitting_set([{1, 2}, {2, 3}, {4}]).witness]
    [2, 4]
    """
    priced, set_names = named_items(costs), named_items(sets)
    if priced is not None and len(costs := dict(priced)) < len(priced):
        raise InputError("The costs name an element more than once. Give one for each.")
    rows = checked_sets(sets, dict(priced or ()))
    system = system_of(rows, costs, set_names)
    element_of = dict(zip(system.instances, in_fixed_order(set().union(*rows)), strict=True))
    name_of = {element: name for name, element in element_of.items()}
    for option in ("require", "forbid", "hint"):
        if (elements := options.get(option)) is not None:
            options[option] = _names_of(elements, name_of, option)
    result = job_for(
        system, measure=measure, rho=rho, backend=backend, time_limit=time_limit, workers=workers, **options
    ).solve()
    return replace(result, witness=tuple(Example(element_of[name], None) for name, _ in result.witness))


def _names_of(elements: Any, name_of: Mapping[Any, str], option: str) -> list[str]:
    try:
        items = [elements] if isinstance(elements, str) else elements
        return [name_of[item.instance if isinstance(item, Example) else item] for item in items]
    except KeyError as error:
        raise InputError(f"{option} has {quoted(error.args[0])}, which is in no set. Drop it.") from None
    except TypeError:
        raise InputError(f"{option} is {quoted(elements)}. Give a list of elements.") from None


@spelled_out
def panel(
    cls: ConceptClass,
    *,
    extract: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    **options: Unpack[AllKeywords],
) -> Result:
    """Find the fewest, or cheapest, columns that separate every two rows, or every two of different groups.

    A column separates two rows if both their labels there are known and differ. The prior plays no part.
    The keywords are those of `solve`, with pairs of rows in place of rivals.
    `rho`, `per_group` and `positive_only` apply only to a target, and are refused if they are set.
    With `share`, that part of the pairs is enough. With `max_cost`, as many are separated as it pays for.

    Args:
        extract: A file for the table with only the chosen columns, which `witness.write` saves.
        overwrite: Replace that file if it exists.

    Returns:
        A result whose examples have no labels. `inseparable` holds the classes of twins.

    >>> [example.instance for example in panel(ConceptClass(["000", "001", "100", "111"])).witness]
    ['x1', 'x3']
    """
    job = job_for(cls, "panel", **options)
    if extract is None:
        return job.solve()
    from witness.formats.outputs import check_outputs
    from witness.formats.saving import check_extract, write_extract

    check_outputs(overwrite=overwrite, extract=extract)
    check_extract(cls, extract)
    if (result := job.solve()).witness:
        write_extract(cls, (example.instance for example in result.witness), extract, overwrite)
    return result
