"""Reading a sheet of an Excel workbook, which is laid out like a CSV table."""

import zlib
from collections import Counter
from collections.abc import Iterable
from datetime import date, time, timedelta
from io import BytesIO
from typing import Any
from xml.parsers import expat
from zipfile import BadZipFile

from witness.errors import InputError, listed, quoted, unknown_name
from witness.formats.options import Layout
from witness.formats.source import Source
from witness.formats.tables.grid import Grid, counted
from witness.formats.tables.heading import grid_of_records
from witness.formats.tables.records import Record
from witness.formats.tables.xlsx_scan import damaged, scan

_DAMAGE = (BadZipFile, zlib.error, expat.ExpatError, EOFError, LookupError, OSError, RuntimeError, ValueError)


def read_xlsx(source: Source, layout: Layout) -> Grid:
    """The grid of the sheet that --sheet names, or else of the first visible one that holds a table."""
    grid = grid_of_records(sheet_records(source, layout), layout)
    grid.values = _as_shown(list(grid.values))
    return grid


def sheet_records(source: Source, layout: Layout | None = None) -> list[Record]:
    """The rows of a workbook's sheet that are not blank."""
    layout = layout or Layout()
    try:
        import python_calamine as calamine
    except ImportError:
        raise InputError(
            "Reading .xlsx needs an extra: pip install 'witness-sets[excel]'. Or save the sheet as CSV."
        ) from None
    data = source.data()
    try:
        without_value = scan(data)
        book = calamine.CalamineWorkbook.from_filelike(BytesIO(data))
        visible = calamine.SheetVisibleEnum.Visible
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == visible]
        wanted = names if layout.sheet is None else [_sheet_named(layout.sheet, names, book.sheet_names)]
        if (sheet := _first_table(map(book.get_sheet_by_name, wanted))) is None:
            return []
        records = _records(sheet)
    except InputError:
        raise
    except (calamine.CalamineError, *_DAMAGE):
        raise damaged() from None
    if others := [name for name in names if name != sheet.name]:
        choice = f", not {listed(others, 3)}, which --sheet can choose" * (layout.sheet is None)
        source.notes.append(f"the sheet {quoted(sheet.name)}{choice}")
    errors, formulas = without_value.get(sheet.name, ([], []))
    if errors:
        source.notes.append(f"{counted(len(errors), 'error')} read as unknown, in {listed(errors, 3)}")
    if formulas and not layout.takes_cells_as_typed:
        source.doubts.append(
            f"The formulas in {listed(formulas)} have no saved value. Recalculate and save the workbook in a "
            "spreadsheet, or give --cells labels to read them as unknown."
        )
    return records


def _sheet_named(wanted: str, visible: list[str], everything: list[str]) -> str:
    """A sheet by its name, in any case as in Excel, or else by its number among the visible ones."""
    by_name = {str(number): name for number, name in enumerate(visible, start=1)}
    by_name |= {name.strip().casefold(): name for name in everything}
    if (name := by_name.get(wanted.casefold())) is None:
        raise InputError(f"--sheet: {unknown_name('sheet', wanted, visible)}")
    return name


def _as_shown(values: list[object]) -> list[object]:
    """Round floats to the 15 digits that a spreadsheet compares, so that =0.1+0.2 is 0.3.

    A long decimal that would equal no other cell keeps its digits.
    """
    rounded = [float(f"{x:.15g}") if isinstance(x, float) and not x.is_integer() else x for x in values]
    times = Counter(rounded)
    return [
        new if new != old and (times[new] > 1 or float(f"{new:.12g}") == new) else old
        for old, new in zip(values, rounded, strict=True)
    ]


def _first_table(sheets: Iterable[Any]) -> Any:
    """The first sheet with several rows and columns, or failing that, the first that is not empty."""
    cover = None
    for sheet in sheets:
        if min(sheet.height, sheet.width) > 1:
            return sheet
        if cover is None and sheet.height:
            cover = sheet
    return cover


def _records(sheet: Any) -> list[Record]:
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:  # a cell that is merged downwards holds for each of its rows
            row[left : left + 1] = rows[top][left : left + 1]
    records = (Record(line, _plain(row)) for line, row in enumerate(rows, start=1))
    return [record for record in records if not record.is_blank]


def _plain(row: list[Any]) -> list[Any]:
    """A row with its truth values and dates as text, so that a group TRUE stays apart from a weight 1."""
    if set(map(type, row)) <= {str, float, int}:
        return row
    return [str(cell) if isinstance(cell, bool | date | time | timedelta) else cell for cell in row]
