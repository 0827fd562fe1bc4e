"""Each concept's group, from a column, a second file or a pattern in its name."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from witness.errors import InputError, flag, listed, quoted, unknown_name
from witness.formats.conventions.column import Rules, read_column
from witness.formats.conventions.doubts import ALIKE, DATE_ORDER, DECIMAL_MARK
from witness.formats.conventions.gaps import DITTO
from witness.formats.conventions.words import folded
from witness.formats.files import blaming, file_name
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.axis import Axis
from witness.formats.tables.grid import text_of
from witness.formats.tables.meanings import plain_label
from witness.formats.tables.records import Record, find_separator, first_lines, lines_of, records_of
from witness.model.table.labels import Label


def spelt_alike(values: Sequence[object], concepts: Axis, rules: Rules, doubts: list[str]) -> list[str]:
    """The groups of the kept concepts, each in its commonest spelling. Each must be known."""
    is_literal = "labels" in rules.kinds
    distinct = list(dict.fromkeys(values)) if is_literal else [x for x, _ in Counter(values).most_common()]
    if is_literal:
        labels = [plain_label(value, rules.known) for value in distinct]
    else:
        labels, found, _ = read_column(distinct, rules._replace(kinds=rules.kinds - {"listing", "genotypes"}))
        for doubt, at in found:
            if folded(str(doubt.labels[0])) in DITTO:
                labels[at] = None
            elif doubt.choices in (ALIKE, DATE_ORDER, DECIMAL_MARK):
                place = concepts.place(concepts.kept[values.index(distinct[at])])
                cures = (f"{reading}, give {flag('--read-as', [kind])}" for reading, kind in doubt.choices)
                doubts.append(
                    f"The group {listed(doubt.labels)} of {place} {doubt.problem}. {'; '.join(cures)}."
                )
    spelling: dict[Label, str] = {}
    group_of = {}
    for value, label in zip(distinct, labels, strict=True):
        if label is None:
            rows = [row for row, other in zip(concepts.kept.tolist(), values, strict=True) if other == value]
            word = text_of(value)
            keeping = f" If {quoted(word)} is a group, give {flag('--known', [word])}." * bool(word)
            raise InputError(
                f"The group of {concepts.place(rows[0])} is unknown. "
                f"Fill it in, or give {concepts.ignoring(rows)}.{keeping}"
            )
        group_of[value] = spelling.setdefault(label, text_of(value))
    return [group_of[value] for value in values]


def by_pattern(pattern: str, titles: Sequence[str], concepts: Axis) -> list[str]:
    """The first capture in each kept concept's title."""
    search, groups = re.compile(pattern).search, []
    for position in concepts.kept.tolist():
        match = search(titles[position])
        captures = [capture for capture in match.groups() if capture is not None] if match else []
        if not captures:
            raise InputError(
                f"--group-pattern captures nothing in {quoted(titles[position])}. "
                f"Widen it, or give {concepts.ignoring([position])}."
            )
        groups.append(captures[0])
    return groups


def from_file(path: str, layout: Layout, titles: Sequence[str], concepts: Axis) -> list[str]:
    """The group that a file gives for each kept concept's name, whole title or title's first word."""
    with blaming(f"--group-file {file_name(path)}"), closing(Source(path)) as source:
        group_of = _groups_by_name(side_records(source), layout.group_column)
    given = concepts.names if concepts.given is None else concepts.given
    groups, lacking = [], []
    for position in concepts.kept.tolist():
        keys = concepts.names[position], given[position], titles[position], *titles[position].split()[:1]
        if (key := next((key for key in keys if key in group_of), None)) is None:
            lacking.append(position)
        else:
            groups.append(group_of[key])
    if lacking:
        raise InputError(
            f"--group-file {path} has no group for {concepts.places(lacking)}. Its first column has "
            f"{listed(group_of, 3)}. Add what is missing, or give {concepts.ignoring(lacking)}."
        )
    return groups


def side_records(source: Source) -> list[Record]:
    """The records of a second file, such as that of the groups, without the blank ones."""
    if source.head.startswith(b"PK\x03\x04"):
        from witness.formats.tables.xlsx import sheet_records

        return sheet_records(source)
    records = records_of(lines_of(source.text), find_separator(first_lines(source.text)))
    return [record for record, _ in records if not record.is_blank]


def _groups_by_name(records: list[Record], column_name: str | None) -> dict[str, str]:
    """Each name's group. A header is read as one more row, which is harmless as no concept has its name."""
    rows = [(record.line, list(map(text_of, record.cells))) for record in records if len(record.cells) > 1]
    if not rows:
        raise InputError("There are no groups. Give a name and its group on each line.")
    header = rows[0][1]
    if column_name is not None and column_name not in header:
        raise InputError(f"--group-column: {unknown_name('column', column_name, header)}")
    wanted = column_name or next((name for name in header[1:] if name.lower() == "group"), None)
    column = 1 if wanted is None else header.index(wanted)
    group_of: dict[str, str] = {}
    for line, cells in rows:
        name, group = cells[column == 0].removeprefix(">"), "".join(cells[column : column + 1])
        if wanted is None and any(cells[2:]):
            raise InputError(
                f"Line {line} has more than a name and a group. Name the column of groups with "
                "--group-column, or put tabs or commas between the two."
            )
        if name and group_of.setdefault(name, group) != group:
            raise InputError(f"Line {line} gives {quoted(name)} a second group. Keep one.")
    return group_of
