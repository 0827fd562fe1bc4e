"""Results as people read them: a table, the twins, and a summary."""

import math
from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from witness.cli.printing.console import print_sheet, print_table, say
from witness.formats.results.forms import Report
from witness.formats.results.summary import Summary
from witness.model.numbers import exact_text
from witness.model.results import Result, Status, some_of, telling_columns, witness_text
from witness.model.results.twins import Names

_MOST_TWINS_SHOWN = 20
_MOST_OPTIMA_SHOWN = 12
_LONGEST_INLINE = 60  # the most characters for the columns of a panel or a cover to share one line
_LONGEST_FRACTION = 10**9


def print_results(report: Report, summary: Summary) -> None:
    """Print a line for each result, the columns of a long panel or cover, and what the results share."""
    shown = [number for number, result in enumerate(report.results) if _was_reached(result, report)]
    results = (
        [report.results[number] for number in shown] if len(shown) < len(report.results) else report.results
    )
    columns = [column for column in telling_columns(results) if column not in ("witness", "note")]
    if report.header.kind != "targets":
        columns.remove("concept")
    headers = [column.replace("_", " ") for column in columns]
    rows = [[_cell(result, column) for column in columns] for result in results]
    if report.header.question.per_group:
        headers[0] = "group"
    if report.stats:
        _add_stats(headers, rows, results)
    if report.uncertified is not None:
        headers.append("certified")
        for row, number in zip(rows, shown, strict=True):
            row.append("no" if report.uncertified[number] else "yes")
    headers.append("witness" if report.header.kind == "targets" else report.header.kind)
    pairs = zip(rows, results, strict=True)
    print_table(headers, ([*row, _answer(result)] for row, result in pairs))
    _print_columns(report)
    _print_twins(report)
    say()
    print_summary(report, summary)
    for remark in dict.fromkeys(result.reason for result in report.results if result.cost is not None):
        if remark is not None:
            say(remark)


def _add_stats(headers: list[str], rows: list[list[Any]], results: Sequence[Result]) -> None:
    has_symmetry = any("orbits" in result.stats or "image_of" in result.stats for result in results)
    headers += ["seconds", "nodes", "root bound"] + ["column orbits", "image of"] * has_symmetry
    for row, result in zip(rows, results, strict=True):
        stats = result.stats
        row += [f"{result.runtime:.3f}", f"{stats['nodes']:,}", stats["root_bound"]]
        row += [len(stats.get("orbits", ())) or "", stats.get("image_of", "")] * has_symmetry


def print_summary(report: Report, summary: Summary) -> None:
    """Print the counts, the maximum and the average, and what limits them."""
    counts = [f"{summary.statuses[status]:,} {status}" for status in Status if summary.statuses[status]]
    say(f"{', '.join(counts) or 'No results'}.")
    has_optima = report.header.kind == "targets" and report.header.question.max_cost is None
    if has_optima and summary.maximum is not None and summary.average is not None:
        _print_optima(summary, summary.maximum, summary.average)
    for scope in summary.scopes:
        say(f"The results hold {scope}.")
    for why_not, count in Counter(report.uncertified or ()).items():
        say(f"{count:,} certified." if why_not is None else f"{count:,} not certified: {why_not}")


def readable(number: int | Fraction) -> str:
    """A number exactly, with its decimal value; only the latter if the fraction is too long to read.

    >>> readable(2), readable(Fraction(5, 2)), readable(Fraction(40, 67)), readable(1 - Fraction(1, 2**99))
    ('2', '5/2 = 2.5', '40/67 ≈ 0.597', '≈ 1')
    """
    if number.denominator == 1 or number > _LONGEST_FRACTION:
        return exact_text(number)
    decimal = f"{float(number):.4g}" if number < 1000 else f"{float(number):.1f}"
    value = f"{'=' if Fraction(decimal) == number else '≈'} {decimal}"
    return value if number.denominator > _LONGEST_FRACTION else f"{exact_text(number)} {value}"


def percentage(share: Fraction, upwards: bool = False) -> str:
    """A share as a percentage, rounded down or `upwards`, with enough digits to show what it misses.

    >>> percentage(Fraction(19, 20)), percentage(Fraction(2, 3)), percentage(1 - Fraction(1, 3000))
    ('95%', '66.66%', '99.966%')
    """
    places = 2
    while share < 1 and (1 - share) * 100 * 10**places < 10:
        places += 1
    units, rest = divmod((math.ceil if upwards else math.floor)(share * 100 * 10**places), 10**places)
    return f"{units}.{exact_text(rest).zfill(places)}".rstrip("0").rstrip(".") + "%"


def _print_optima(summary: Summary, maximum: int | Fraction, average: Fraction) -> None:
    optimal, quantity = summary.optima.total(), "cost" if summary.has_costs else "size"
    only = "" if optimal == summary.statuses.total() else f", over the {optimal:,} optimal only"
    say(f"Maximum {quantity} {readable(maximum)}, average {readable(average)}{only}.")
    if 1 < len(summary.optima) <= _MOST_OPTIMA_SHOWN:
        counts = (f"{exact_text(cost)} ({count:,})" for cost, count in sorted(summary.optima.items()))
        say(f"By {quantity}: {', '.join(counts)}.")


def _was_reached(result: Result, report: Report) -> bool:
    return not result.interrupted or result.cost is not None or len(report.results) == 1


def _cell(result: Result, column: str) -> object:
    value = getattr(result, column)
    if value is not None and result.kind != "targets" and column in ("share", "share_bound"):
        return percentage(value, upwards=column == "share_bound")
    return readable(value) if type(value) is Fraction else value


def _answer(result: Result) -> str:
    if result.cost is None:
        return result.reason or ""
    return "(listed below)" if _is_long(result) else witness_text(result.witness) or "(none needed)"


def _print_columns(report: Report) -> None:
    if report.sheet is not None:
        say()
        print_sheet(report.sheet)
    elif len(report.results) == 1 and _is_long(report.results[0]):
        say()
        for example in report.results[0].witness:
            say(example.instance)


def _is_long(result: Result) -> bool:
    """Whether a panel or a cover would be hard to read, or to split, with commas between its columns."""
    if result.kind == "targets":
        return False
    text = witness_text(result.witness)
    return len(text) > _LONGEST_INLINE or text.count(", ") >= max(1, len(result.witness))


def _print_twins(report: Report) -> None:
    classes: dict[object, Sequence[str]] = {}
    for result in report.results:
        for twins in result.inseparable:
            behind = Names.behind(twins)
            classes.setdefault((behind.key(), behind.holds(twins[0]) or twins[0]), twins)
    if not classes:
        return
    question = report.header.question
    often = "" if question.least_hits == 1 else f" {question.least_hits} times"
    what = {
        "targets": f"Twins: the first of each line cannot be told{often} from the others",
        "panel": f"Twins: the rows of each line cannot be told apart{often}",
        "cover": f"Rows that cannot be covered{often}",
    }[report.header.kind]
    say()
    say(f"{what} (skipped)." if question.skip_inseparable else f"{what}.")
    for names in classes.values():
        say(f"  {some_of(names, _MOST_TWINS_SHOWN)}")
