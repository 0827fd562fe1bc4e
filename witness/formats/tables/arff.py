"""Reading ARFF, the format of Weka and OpenML, dense or sparse."""

import re
from collections.abc import Iterator

import numpy as np

from witness.errors import InputError, quoted
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.arff_types import Attribute, apply_types
from witness.formats.tables.grid import Grid, counted
from witness.formats.tables.records import lines_of
from witness.formats.tables.rows import RowReader
from witness.model.limits import check_shape

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"\s*+((?:\d++\s++)?(?:{_QUOTED})|[^,%]*+)\s*+(,|%|$)")
_WORD = re.compile(rf"{_QUOTED}|%.*|[^\s,%]+")
_BRACED = re.compile(rf"\{{((?:{_QUOTED}|[^}}])*+)\}}\s*(?:%.*)?")
_ENTRY = re.compile(r"(\d{1,9})\s+(.+)", re.ASCII)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_TYPES = ("numeric", "real", "integer", "string", "date")

Lines = Iterator[tuple[int, str]]


def read_arff(source: Source, layout: Layout) -> Grid:
    """Read an ARFF file into a grid."""
    text = source.text
    stripped = enumerate(map(str.strip, lines_of(text)), start=1)
    lines = ((number, line) for number, line in stripped if line and line[0] != "%")
    attributes = _read_header(lines)
    if "{" in text:
        check_shape(len(re.findall(r"^[ \t]*\{", text, re.MULTILINE)), len(attributes))
    defaults = [_requoted(attribute.values[0]) if attribute.values else "0" for attribute in attributes]
    rows = RowReader(len(attributes))
    for number, line in lines:
        rows.add(
            number, _sparse_row(line, number, defaults) if line[0] == "{" else _row(line, number, rows.width)
        )
    cells, written = rows.finish()
    for position, cell in enumerate(written):
        if cell.lstrip()[:1] in ("'", '"') and not re.fullmatch(_QUOTED, cell.strip()):
            raise _open_quote(rows.lines[np.argwhere(cells == position)[0, 0]])
    grid = Grid(
        cells,
        list(map(_unquoted, written)),
        [attribute.name for attribute in attributes],
        lines=rows.lines,
        is_typed=True,
    )
    apply_types(grid, attributes, [cell.strip() in ("?", "") for cell in written], layout)
    return grid


def _read_header(lines: Lines) -> list[Attribute]:
    attributes: list[Attribute] = []
    for number, line in lines:
        keyword = line.split(None, 1)[0].lower()
        if keyword == "@data" and attributes:
            return attributes
        if keyword != "@relation":
            attributes.append(_attribute(line, number))
            check_shape(1, len(attributes))
    raise InputError("There is no @data line. Put one between the @attribute lines and the rows.")


def _attribute(line: str, number: int) -> Attribute:
    if match := _ATTRIBUTE.fullmatch(line):
        name = _unquoted(match[1]).strip()
        if braced := _BRACED.fullmatch(match[2]):
            return Attribute(name, "nominal", _declared(braced[1]))
        if kind := next(filter(match[2].lower().startswith, _TYPES), None):
            return Attribute(name, kind if kind in ("string", "date") else "numeric")
    raise InputError(
        f"Line {number} is {quoted(line)}. Above @data, write @attribute, a name, and then "
        f"{{the, values}} or one of {', '.join(_TYPES)}."
    )


def _declared(text: str) -> list[str]:
    """The values that a nominal attribute declares. "dark red" gives both words, and also the whole."""
    spaced = [cell.strip() for cell in text.split(",") if re.fullmatch(r"[^'\"]*\S\s+\S[^'\"]*", cell)]
    return [*map(_unquoted, _WORD.findall(text)), *(spaced if "," in text else ())]


def _row(line: str, number: int, width: int) -> list[str]:
    cells = line.split(",")
    if len(cells) != width or "%" in line:
        words = [word for word in _WORD.findall(line) if word[0] != "%"]
        cells = words if len(words) == width or "," not in line else _cells(line, number)
    if len(cells) == width + 1 and cells[-1].startswith("{"):
        raise _row_weight(number)
    if len(cells) != width:
        raise InputError(
            f"Line {number} has {counted(len(cells), 'value')} for {counted(width, 'attribute')}. "
            "Give one for each, with ? where it is unknown."
        )
    return cells


def _sparse_row(line: str, number: int, defaults: list[str]) -> list[str]:
    braced = _BRACED.fullmatch(line)
    if braced is None and re.search(r",\s*\{[^{]*\}$", line):
        raise _row_weight(number)
    row = defaults.copy()
    for cell in filter(None, _cells(braced[1], number) if braced else [line]):
        entry = _ENTRY.fullmatch(cell)
        if entry is None or int(entry[1]) >= len(row):
            raise InputError(
                f"Line {number} has {quoted(cell)}. Write a sparse row as {{index value, …}}, "
                f"with indices from 0 to {len(row) - 1}."
            )
        row[int(entry[1])] = entry[2]
    return row


def _cells(text: str, number: int) -> list[str]:
    """Split at the commas outside quotes, up to any comment."""
    cells, position = [], 0
    while match := _CELL.match(text, position):
        cells.append(match[1].strip())
        if match[2] != ",":
            return cells
        position = match.end()
    raise _open_quote(number)


def _requoted(value: str) -> str:
    return "'" + value.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n") + "'"


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if cell[:1] not in ("'", '"'):
        return cell
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), cell[1:-1])


def _open_quote(number: int) -> InputError:
    return InputError(f"Line {number} has a quote that does not enclose a whole value. Correct it.")


def _row_weight(number: int) -> InputError:
    return InputError(
        f"Line {number} ends in a row weight. Make it an attribute, and name it with --prior-column."
    )
