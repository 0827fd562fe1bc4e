"""Results as an .xlsx workbook. Unlike CSV it types its cells, so that 007 and 1-2 stay as they are."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from io import BytesIO
from typing import Any, BinaryIO

from witness.errors import InputError
from witness.formats.results.spreadsheet import SheetCell
from witness.model.results.display import printable

_MOST_ROWS, _LONGEST_TEXT = 1_048_575, 32_767  # Excel's limits, less the header
_CREATED = datetime(2000, 1, 1)  # so that equal results give equal files


def write_workbook(
    headers: Sequence[str], rows: Iterable[Sequence[SheetCell]], results: int, stream: BinaryIO
) -> None:
    """Write one sheet with a header and some rows. `results` counts the results that the rows show."""
    from xlsxwriter import Workbook

    if results > _MOST_ROWS:
        raise InputError(f"A sheet holds at most {_MOST_ROWS:,} results. Save them as .csv.")
    packed = BytesIO()
    with Workbook(packed, {"in_memory": True}) as book:
        book.set_properties({"created": _CREATED})
        sheet = book.add_worksheet("Results")
        sheet.freeze_panes(1, 1)
        _write_row(sheet, 0, headers)
        for number, row in enumerate(rows, start=1):
            _write_row(sheet, number, row)
    stream.write(packed.getbuffer())


def _write_row(sheet: Any, row: int, cells: Sequence[SheetCell]) -> None:
    for column, cell in enumerate(cells):
        if isinstance(cell, str):
            _write_text(sheet, row, column, printable(cell))
        elif cell is not None:
            sheet.write_number(row, column, cell)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _LONGEST_TEXT:
        raise InputError(f"A cell holds at most {_LONGEST_TEXT:,} characters. Save the results as .csv.")
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
