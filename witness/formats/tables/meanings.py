"""The literal label of each value in a file, to which no convention of reading applies."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from witness.errors import quoted
from witness.formats.options import Layout
from witness.formats.tables.amounts import read_amounts
from witness.formats.tables.grid import Verbatim
from witness.formats.tables.spellings import cased_alleles, genotype_of, range_of, states_in
from witness.model.table.labels import Label, as_label
from witness.model.table.states import States, measured, one_label, span

_SCIENTIFIC = re.compile(r"-?\d(?:\.\d{1,18})?[eE][+-]\d\d", re.ASCII)  # as numpy.savetxt writes 0 and 1
_WHOLE_WITH_COMMA = re.compile(r"-?\d+,00?", re.ASCII)
_LOCAL_NUMBER = re.compile(
    r"([+\-\u2212]?)(\d{1,30}(?:[.,]\d{1,30})?"
    r"|[1-9]\d{0,2}([,. '])\d{3}(?:\3\d{3}){,9}(?!\3)(?:[.,]\d{1,30})?)",
    re.ASCII,
)


def labels_of(values: Sequence[object], layout: Layout, is_measured: bool = False) -> list[Label | None]:
    """The label of each value. `is_measured` says that their columns have a tolerance."""
    labels = [plain_label(value, layout.known) for value in values]
    with_comma = [label for label in labels if isinstance(label, str) and "," in label]
    if with_comma and layout.cells != "sets" and all(map(_WHOLE_WITH_COMMA.fullmatch, with_comma)):
        labels = [_label(x.replace(",", ".")) if isinstance(x, str) else x for x in labels]  # not a pair
    labels = without(labels, map(_label, layout.missing), layout.missing)
    if layout.cells == "genotypes":
        known = (*layout.known, *cased_alleles(labels))
        genotypes = [None if label is None else genotype_of(label, known) for label in labels]
        return without(genotypes, (genotype_of(token, known) for token in layout.missing))
    if is_measured or layout.cells == "sets":
        labels = _as_numbers(labels) if is_measured or shows_decimal_commas(labels) else labels
        unknown = set(map(_label, layout.missing))
        return [_several(x, layout, unknown) if isinstance(x, str) else x for x in labels]
    return labels


def plain_label(value: object, known: Sequence[str] = ()) -> Label | None:
    """The label of a value that is taken as a whole. It is `None` if unknown, unless `known` lists it."""
    label = _label(value)
    if label is not None or not known:
        return label
    if isinstance(value, str):
        return value.strip() if value.strip() in known else None
    return next((token for token in known if token.lower() in ("", "nan")), None)


def without(labels: Iterable[Label | None], *unknown: Iterable[object]) -> list[Label | None]:
    """The labels, with `None` in place of those that `unknown` lists."""
    dropped = set().union(*unknown)
    return [None if label in dropped else label for label in labels]


def shows_decimal_commas(values: Iterable[object]) -> bool:
    """Whether a cell such as 1,5-2 or 1.200,5 shows that 1,5 is one number and not two states."""
    texts = (value.strip() for value in values if isinstance(value, str) and "," in value)
    return any(range_of(x) or (_LOCAL_NUMBER.fullmatch(x) and re.search(r"[^-\d,]", x)) for x in texts)


def _label(value: object) -> Label | None:
    if isinstance(value, Verbatim):
        return str(value)
    label = value if isinstance(value, States) else as_label(value)
    return as_label(float(label)) if isinstance(label, str) and _SCIENTIFIC.fullmatch(label) else label


def _as_numbers(labels: list[Label | None]) -> list[Label | None]:
    """Read 1,5 and 1 000 as a spreadsheet means them."""
    texts = {x: unicodedata.normalize("NFKC", x) for x in labels if isinstance(x, str)}
    found = {label: match for label, text in texts.items() if (match := _LOCAL_NUMBER.fullmatch(text))}
    written = list(found)
    amounts = read_amounts(
        [match[2] for match in found.values()], lambda at: f"The cell {quoted(written[at])}", is_literal=True
    )
    signed = (amount if found[x][1] in "+" else -amount for x, amount in zip(written, amounts, strict=True))
    number_of: dict[Any, Label] = {x: span(n, n) for x, n in zip(written, signed, strict=True)}
    return [number_of.get(label, label) for label in labels]


def _several(text: str, layout: Layout, unknown: set[Label | None]) -> Label | None:
    if (ends := range_of(text)) is not None:
        return span(*ends)
    if layout.cells != "sets" or text in layout.known or not (parts := states_in(text)):
        return text
    states: list[Any] = []
    for part in parts:
        label = plain_label(part, layout.known)
        if label is None or label in unknown:
            return None
        states.append(span(*ends) if (ends := range_of(part)) else label)
    label = one_label(states)
    return measured(label) if "-" in text else label
