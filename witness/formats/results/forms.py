"""The forms that a report can take, and the choice among them."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TextIO

from witness.errors import InputError, listed
from witness.formats.options import as_recorded
from witness.formats.outputs import writing, writing_bytes
from witness.formats.results.entries import Header, entry_of, enveloped
from witness.formats.results.markup import write_latex, write_markdown
from witness.formats.results.spreadsheet import spreadsheet_of, write_rows
from witness.formats.results.summary import Summary
from witness.model.numbers import exact_text
from witness.model.question import Question
from witness.model.results import Result, ResultTable, sheet_of
from witness.model.results.display import Sheet
from witness.model.results.twins import Names

_EXTENSIONS = {
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
    ".xlsx": "xlsx",
    ".md": "markdown",
    ".tex": "latex",
}


@dataclass(frozen=True)
class Report:
    """Results with their header. They are read one at a time, so they may stay on disk."""

    header: Header
    results: Sequence[Result]
    uncertified: Sequence[str | None] | None = None
    """For each result, why it is not in the certificate, or `None` if it is. Unset without a certificate."""
    more_keys: Callable[[Result], dict[str, Any]] | None = None
    """What to add to each JSON entry."""
    sheet: Sheet | None = None
    """What the forms other than JSON show in place of the results."""

    stats: bool = False
    """Whether JSON holds each result's runtime and counts."""
    compact: bool = False
    """Whether JSON lists each class of twins once, and not in the entry of each."""


def header_of(results: Sequence[Result], table_options: Mapping[str, Any] | None = None) -> Header:
    """The header that says which question some results answer."""
    options = as_recorded(table_options or {})
    if not results:
        return Header("targets", Question(), options)
    return Header(results[0].kind, results[0].question, results[0].subject_of(results) | options)


def document_of(results: Sequence[Result], table_options: Mapping[str, Any] | None) -> dict[str, Any]:
    """The header and the entries of some results, to which a richer kind of result adds its own keys."""
    return header_of(results, table_options).to_json() | {"results": list(map(entry_of, results))}


def save_document(document: Mapping[str, Any], path: str | os.PathLike[str], overwrite: bool) -> None:
    """Write one JSON object to a file."""
    with writing(path, overwrite) as stream:
        stream.write(json.dumps(enveloped(document), default=exact_text) + "\n")


def form_for(path: str | os.PathLike[str]) -> str:
    """The form that a file's extension asks for."""
    form = _EXTENSIONS.get(Path(path).suffix.lower())
    if form is None:
        raise InputError(
            f"Cannot tell what to write to {path}. End its name in one of {listed(_EXTENSIONS, most=8)}."
        )
    return form


def save(report: Report, path: str | os.PathLike[str], overwrite: bool) -> None:
    """Write a report to a file, in the form of its extension."""
    form = form_for(path)
    if form == "xlsx":
        from witness.formats.results.workbook import write_workbook

        with writing_bytes(path, overwrite) as raw:
            write_workbook(*_rows_of(report), len(report.results), raw)
        return
    with writing(path, overwrite) as stream:
        if form in ("csv", "tsv"):
            stream.write("\ufeff")  # without the byte-order mark, Excel does not read UTF-8
        write_report(report, form, stream)


def write_report(report: Report, form: str, stream: TextIO) -> None:
    """Write a report as "json", "csv", "tsv", "markdown" or "latex"."""
    results = report.results
    if form == "json":
        (_write_columns if isinstance(results, ResultTable) else _write_json)(report, stream)
        stream.write("\n")
    elif form in ("markdown", "latex"):
        sheet = results.as_sheet() if isinstance(results, ResultTable) else sheet_of(results)
        (write_markdown if form == "markdown" else write_latex)(report.sheet or sheet, stream)
    else:
        write_rows(*_rows_of(report), stream, "\t" if form == "tsv" else ",")


def _rows_of(report: Report) -> tuple[Sequence[str], Iterable[Sequence[Any]]]:
    """The headers and the rows that a spreadsheet gets."""
    return spreadsheet_of(report.results) if report.sheet is None else report.sheet[:2]


def _write_columns(report: Report, stream: TextIO) -> None:
    """Write the results for several values of ρ, with a whole report for each."""
    assert isinstance(report.results, ResultTable)
    stream.write(json.dumps(enveloped({"columns": []})).removesuffix("]}"))
    for number, column in enumerate(report.results.columns.values()):
        stream.write(", " * bool(number))
        header = header_of(column, report.header.table_options)
        _write_json(replace(report, header=header, results=column), stream)
    stream.write("]}")


def _write_json(report: Report, stream: TextIO) -> None:
    summary, question, written = Summary(), report.header.question, set[str]()
    classes: dict[object, tuple[int, Names]] = {}
    stream.write(json.dumps(report.header.to_json()).removesuffix("}") + ', "results": [')
    for number, result in enumerate(report.results):
        if result.kind != report.header.kind or (
            result.question is not question and result.question != question
        ):
            raise InputError("These results answer different questions. Save each question's separately.")
        if result.concept in written:  # a target that was asked for twice; `verify` counts each once
            continue
        written.add(result.concept)
        summary.add(result)
        refers = report.compact and result.kind == "targets" and result.inseparable
        entry = entry_of(replace(result, inseparable=()) if refers else result, report.stats)
        entry |= report.more_keys(result) if report.more_keys else {}
        if refers:
            names = Names.behind(*result.inseparable)
            entry["twins"] = classes.setdefault(names.key(), (len(classes), names))[0]
        if report.uncertified is not None:
            why_not = report.uncertified[number]
            entry |= {"certified": True} if why_not is None else {"certified": False, "uncertified": why_not}
        stream.write((", " if number else "") + json.dumps(entry, default=str))
    listed_once = {"twins": [list(twins) for _, twins in classes.values()]} if report.compact else {}
    stream.write(f"], {json.dumps(listed_once | {'summary': summary.to_json()}).removeprefix('{')}")
