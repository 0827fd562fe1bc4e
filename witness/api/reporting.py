"""Results for people and for other programs: explained example by example, or as files and DataFrames."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from witness.errors import InputError, quoted
from witness.model.question import Question
from witness.model.results import Result, ResultTable, frame_of
from witness.model.results.display import Tabular
from witness.model.set_system import SetSystem
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.problems.targets import Targets
from witness.verification import explanation
from witness.verification.contributions import Contribution, Contributions, contributions


def write_results(
    results: Result | Iterable[Result] | Tabular,
    path: str | os.PathLike[str],
    table_options: Mapping[str, Any] | None = None,
    *,
    stats: bool = False,
    compact: bool = False,
    overwrite: bool = False,
) -> None:
    """Save results. The extension chooses the form: .json, .csv, .tsv, .xlsx, .md or .tex.

    A list of witnesses, dimensions and what `regular.batches` returns are saved only as JSON, and a key
    as JSON, Markdown or LaTeX.

    `witness.verify` reads the JSON form. It records `table_options`, the keywords that
    `witness.read` was given, so that the table can be read in the same way again, and with
    `stats` each result's runtime and counts. With `compact` it lists each class of twins only once.
    A file that holds something else is replaced only with `overwrite`.
    """
    from witness.formats.outputs import writing
    from witness.formats.results.forms import Report, form_for, header_of, save, save_document
    from witness.formats.results.saved import Documented, Saved
    from witness.theory.keys import Key

    is_json = form_for(path) == "json"
    if isinstance(results, Key) and (form := form_for(path)) in ("markdown", "latex"):
        with writing(path, overwrite) as stream:
            stream.write(results.to_markdown() if form == "markdown" else results.to_latex())
        return
    if isinstance(results, Documented):
        if not is_json:
            raise InputError(f"Only JSON holds a {type(results).__name__}. End the file's name in .json.")
        save_document(results.to_document(table_options), path, overwrite)
        return
    listed = results if isinstance(results, ResultTable) else as_results(results)
    if is_json:
        _check_repeats(listed)
    if isinstance(results, Saved) and table_options is None:
        table_options = results.header.reading()
    save(Report(header_of(listed, table_options), listed, stats=stats, compact=compact), path, overwrite)


def _check_repeats(results: list[Result]) -> None:
    """Refuse two different results for one target and question, since a JSON file holds each target once."""
    first: dict[tuple[str, Question], Result] = {}
    if len({result.concept for result in results}) < len(results):
        for result in results:
            if first.setdefault((result.concept, result.question), result) != result:
                raise InputError(f"There are two results for {quoted(result.concept)}. Save them separately.")


def to_dataframe(results: Result | Iterable[Result] | Tabular) -> Any:
    """A pandas DataFrame of results, a class, dimensions, batches or a curve. Numbers stay exact."""
    return results.to_dataframe() if isinstance(results, Tabular) else frame_of(as_results(results))


def as_results(results: object) -> list[Result]:
    """One result or several, as a list."""
    items: list[Any] = [results]
    if isinstance(results, Iterable) and not isinstance(results, str):
        items = list(results)
    for item in items:
        if not isinstance(item, Result):
            raise InputError(f"Expected results, such as witness.solve returns, not {quoted(item)}.")
    return items


def explain(cls: ConceptClass | SetSystem, result: Result) -> list[explanation.Step] | list[Contribution]:
    """Show a target's examples in turn, or the columns of a panel or a cover.

    A target's `Step` has the concepts that its example refutes, and the posterior after it. A column's
    has its `instance`, what it `adds`, the `share` so far and any `cost`; for genotypes also its
    `position`, `alleles`, `call_rate`, `maf` and `heterozygosity`.

    >>> from witness import solve
    >>> cls = ConceptClass(["110", "100", "011"])
    >>> [step.left for step in explain(cls, solve(cls, "c1"))]
    [3, 2, 1]
    """
    if not isinstance(result, Result) or result.cost is None:
        raise InputError(f"{quoted(result)} has no examples to explain. Give a result with a witness.")
    if result.kind != "targets":
        return explain_columns(cls, result)
    problem = Targets(checked_class(cls), result.question)
    return explanation.explain(problem.referee, problem.find(result.concept), result.witness)


def explain_columns(table: ConceptClass | SetSystem, result: Result) -> Contributions:
    """Show the columns of a panel or a cover in turn."""
    if result.kind == "panel" or not isinstance(table, SetSystem):
        table = checked_class(table)
    chosen = [str(example.instance) for example in result.witness]
    if strangers := set(chosen).difference(table.instances):
        raise InputError(f"The table lacks {quoted(min(strangers))}. Give the table of this result.")
    return contributions(table, result.question, result.kind, chosen)
