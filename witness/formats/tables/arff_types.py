"""Two cells of an ARFF column are equal when Weka finds them so, which depends on the column's type.

A cell keeps the label that it would have in a CSV table, unless that would merge two values or split one.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from witness.errors import flag, listed, quoted
from witness.formats.conventions.column import Tokens
from witness.formats.conventions.gaps import NO_NUMBER, NO_VALUE
from witness.formats.conventions.words import folded
from witness.formats.options import Layout
from witness.formats.tables.grid import Grid, Verbatim
from witness.formats.tables.meanings import plain_label
from witness.model.table.labels import Label, as_label

_NUMBER = re.compile(r"([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)[dDfF]?|([+-]?Infinity)", re.ASCII)
_WHOLE = re.compile(r"([+-]?\d{1,400})(?:\.0*)?", re.ASCII)


class Attribute(NamedTuple):
    """A column as the header declares it."""

    name: str
    kind: str
    """nominal, numeric, string or date."""
    values: Sequence[str] = ()


def apply_types(
    grid: Grid, attributes: Sequence[Attribute], is_blank: Sequence[bool], layout: Layout
) -> None:
    """Respell the cells that need it. `is_blank` marks the values that are a bare ? or nothing."""
    texts = list(map(str, grid.values))
    values: list[object] = list(texts)
    labels = list(map(plain_label, texts))
    vouched = Tokens((*layout.known, *layout.missing))
    for column, attribute in enumerate(attributes):
        # np.unique would import numpy.ma, which takes longer than reading a small file.
        cells = [cell for cell in sorted(set(grid.cells[:, column].tolist())) if not is_blank[cell]]
        label_of = {texts[cell]: labels[cell] for cell in cells}
        changes = (
            _split(attribute, label_of)
            if attribute.kind in ("nominal", "string")
            else _merged(attribute, label_of)
        )
        strangers = [] if layout.takes_cells_as_typed else _strangers(attribute, label_of)
        strangers = [text for text in strangers if text.strip() not in vouched]
        gaps = [text for text in strangers if folded(text) in NO_VALUE | NO_NUMBER]
        changes |= dict.fromkeys(gaps)
        grid.notes += [f"{listed(gaps)} in {quoted(attribute.name)} is unknown"] * bool(gaps)
        if others := [text.strip() for text in strangers if text not in gaps]:
            grid.doubts.append(_doubt(attribute, others))
        if changed := [cell for cell in cells if texts[cell] in changes]:
            translation = np.arange(len(texts))
            translation[changed] = np.arange(len(changed)) + len(values)
            values += [changes[texts[cell]] for cell in changed]
            grid.cells = grid.cells.astype(np.min_scalar_type(-len(values)), copy=False)
            grid.cells[:, column] = translation[grid.cells[:, column]]
    grid.values = values


def _split(attribute: Attribute, label_of: dict[str, Label | None]) -> dict[str, object]:
    """The values to keep as written, since nominal values and strings are equal only if their texts are."""
    texts = label_of if attribute.kind == "string" else dict.fromkeys(attribute.values)
    alike: dict[Label | None, list[str]] = {}
    for text in texts:
        alike.setdefault(plain_label(text), []).append(text)
    merging = (text for label, found in alike.items() if label is None or len(found) > 1 for text in found)
    return {text: Verbatim(text) for text in merging if text != str(plain_label(text))}


def _merged(attribute: Attribute, label_of: dict[str, Label | None]) -> dict[str, object]:
    """One label for the spellings of each number or date, where they would otherwise get several."""
    alike: dict[object, list[str]] = {}
    for text in label_of:
        if (key := _number(text) if attribute.kind == "numeric" else _date(text)) is not None:
            alike.setdefault(key, []).append(text)
    return {
        text: as_label(key) if attribute.kind == "numeric" else found[0]
        for key, found in alike.items()
        if len({label_of[text] for text in found}) > 1
        for text in found
    }


def _number(text: str) -> int | float | None:
    """The number that a text spells: a double, as in Weka, except that a whole one keeps all its digits."""
    if whole := _WHOLE.fullmatch(text.strip()):
        return int(whole[1])
    return float(match[1] or match[2]) if (match := _NUMBER.fullmatch(text.strip())) else None


def _date(text: str) -> object:
    return tuple(part.lstrip("0") for part in re.findall(r"\d+|[^\d\s]+", text.casefold()))


def _strangers(attribute: Attribute, label_of: dict[str, Label | None]) -> list[str]:
    """The values that an attribute's type does not allow."""
    if attribute.kind == "nominal":
        declared = {None, *map(plain_label, attribute.values)}
        return [text for text, label in label_of.items() if label not in declared]
    known = (text for text, label in label_of.items() if label is not None)
    return [text for text in known if _number(text) is None] if attribute.kind == "numeric" else []


def _doubt(attribute: Attribute, strangers: list[str]) -> str:
    fault = "does not declare its value" if attribute.kind == "nominal" else "is numeric, but has the value"
    return (
        f"The attribute {quoted(attribute.name)} {fault} {listed(strangers)}. To make it unknown, give "
        f"{flag('--missing', strangers)}; to keep it as a label, give {flag('--known', strangers)}."
    )
