"""Check results against their table, trusting neither the solver nor the file."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pkgutil import resolve_name
from typing import Any

from witness.api.audit import Audit
from witness.api.recheck import Recheck
from witness.api.reporting import as_results
from witness.api.verdict import Verdict
from witness.errors import InputError, VerificationError, quoted
from witness.formats import read
from witness.formats.files import FilePath
from witness.formats.results.claims import Claims, as_saved
from witness.formats.results.forms import header_of
from witness.formats.results.saved import Documented, Saved, SavedEntry, of_document, read_results
from witness.model.question import Question
from witness.model.results import Result, ResultTable, heading_of
from witness.model.results.display import Tabular
from witness.model.stop import Stopped, interruptible
from witness.model.table.concept_class import checked_class
from witness.model.tables import Table, Unlisted

_MOST_FAILURES_SHOWN = 5


def verify(
    table: Table | FilePath | Saved | Tabular,
    results: Tabular | Iterable[Result] | Saved | FilePath | None = None,
    recheck: bool = False,
    *,
    certificate: FilePath | None = None,
    backend: str | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    symmetry: bool = True,
    on_result: Callable[[Result], object] | None = None,
    strict: bool = True,
) -> Verdict:
    """Replay results against their table, and say what was checked and what was not.

    The replay checks each witness, its size, cost and posterior, the twins, each claim of infeasibility,
    and that the bounds fit the status. It takes the lower bounds on trust; `recheck` and `certificate`
    do not. Whatever is taken on trust is named in the verdict's `unchecked`.

    Args:
        table: A table, or its file, which is read with the options that the results record.
            The results of `witness.regular` and of `teach_kt` need no table: give them here, alone.
        results: Anything that `write_results` takes, or a file that it, --json or --output wrote.
        recheck: Solve again, on a back end other than the one that did the work.
        certificate: A file that `certify` wrote for these results.
        backend: The back end of the recheck.
        time_limit: Seconds for each target of the recheck. If they run out, the verdict is not `complete`.
        workers: The threads for the recheck; by default one for each CPU.
        symmetry: Not needed, as a recheck never uses symmetries.
        on_result: Called with each result once it has been replayed.
        strict: If false, a claim that does not hold is listed in the verdict's `failures`, and not raised.

    Raises:
        VerificationError: If a claim does not hold.
        InputError: If a file cannot be read.

    >>> from witness import ConceptClass, solve_all
    >>> cls = ConceptClass(["110", "100", "011"])
    >>> verify(cls, solve_all(cls)).results
    3
    """
    given = table if results is None else results
    saved = read_results(given) if isinstance(given, str | os.PathLike) else _in_memory(given)
    opened = _own_table(saved, certificate) if results is None else _given_table(table, saved)
    if certificate is not None and (saved.columns or saved.kind.command):
        raise InputError("A certificate is for one question of solve, panel or cover. Drop it.")
    verdicts = []
    with interruptible():
        for part in saved.columns or [saved]:
            second_opinion = Recheck(backend, time_limit, workers)
            again = second_opinion if recheck else None
            if part.kind.command:
                verdicts.append(_verify_measures(opened, part, again))
            else:
                verdicts.append(_verify_results(opened, part, again, certificate, on_result))
    verdict = _together(saved, verdicts) if saved.columns else verdicts[0]
    verdict.note_the_unchecked()
    if note := saved.header.note_on(opened):
        verdict.notes.append(note)
    if strict and (failures := verdict.failures):
        more = len(failures) - _MOST_FAILURES_SHOWN
        shown = " ".join(failures[:_MOST_FAILURES_SHOWN]) + f" And {more:,} more." * (more > 0)
        raise VerificationError(f"{shown} {note}" if note else shown)
    return verdict


@contextmanager
def _recording(verdict: Verdict) -> Iterator[None]:
    """Record in the verdict a failed claim or a stop. Either one ends the checks in the block."""
    try:
        yield
    except VerificationError as error:
        verdict.failures.append(str(error))
    except Stopped:
        verdict.complete = False
        verdict.notes.append("Not verified: the checks were stopped before their end.")


def _verify_results(
    table: Table,
    saved: Saved,
    recheck: Recheck | None,
    certificate: FilePath | None,
    on_result: Callable[[Result], object] | None,
) -> Verdict:
    """Verify results for targets, a panel or a cover, and the list or the figures that come with them."""
    audit = Audit(table, saved, recheck)
    with _recording(audit.verdict):
        audit.replay(on_result)
        audit.recheck()
        audit.check_certificate(certificate)
        if audit.verdict.failures:
            return audit.verdict
        if saved.kind.checker is not None:
            limits = (None, None) if recheck is None else (recheck.time_limit, recheck.workers)
            resolve_name(saved.kind.checker)(audit, recheck is not None, *limits)
        audit.finish()
    return audit.verdict


def _verify_measures(table: Table, saved: Saved, recheck: Recheck | None) -> Verdict:
    """Verify dimensions or a key."""
    cls, claims, question = checked_class(table), Claims.throughout(saved.document), saved.header.question
    if question != Question(skip_inseparable=question.skip_inseparable):
        raise InputError(f"The question has options that `witness {claims['command']}` lacks. Save it again.")
    limits = (None, None) if recheck is None else (recheck.seconds_for(saved.settled), recheck.workers)
    verdict = Verdict(targets=len(cls))
    with _recording(verdict):
        claims.accept("format", "command")
        claims["question"].accept(*claims["question"])
        claims.confirm({"scope": cls.scope})
        findings = resolve_name(str(saved.kind.checker))(cls, claims, recheck is not None, *limits)
        verdict.notes += [finding.line for finding in findings]
        if cls.scope and "scope" not in claims:
            verdict.note(f"The results hold only {cls.scope}, although they do not say so.")
        verdict.complete = all(finding.complete for finding in findings)
        verdict.trust([*claims.unread(), *(key for finding in findings for key in finding.unchecked)])
    return verdict


def _together(saved: Saved, verdicts: list[Verdict]) -> Verdict:
    """Merge the verdicts for several values of ρ into one."""
    questions = [column.header.question for column in saved.columns]
    headings = map(heading_of, questions)
    verdict = Verdict(
        results=sum(each.results for each in verdicts),
        targets=verdicts[0].targets,
        optimal=sum(each.optimal for each in verdicts),
        rechecked=dict(sum((Counter(each.rechecked) for each in verdicts), Counter())),
        complete=all(each.complete for each in verdicts),
        failures=[f"{at}: {x}" for at, each in zip(headings, verdicts, strict=True) for x in each.failures],
        notes=list(dict.fromkeys(note for each in verdicts for note in each.notes)),
    )
    if len(set(questions)) < len(questions):
        verdict.failures.append("Two columns answer the same question.")
    verdict.trust(key for each in verdicts for key in each.unchecked)
    verdict.trust(saved.document.keys() - {"format", "columns"})
    return verdict


def _given_table(table: object, saved: Saved) -> Table:
    if saved.kind.option:
        raise InputError("These results say what they are about. Verify them alone, with no table.")
    if isinstance(table, str | os.PathLike):
        table = read(table, **saved.header.reading())
    if not isinstance(table, Table):
        raise InputError(f"The table is {quoted(table)}. Give a ConceptClass, or the path of its file.")
    return table


def _own_table(saved: Saved, certificate: FilePath | None) -> Any:
    """The languages or the program that some results are about."""
    if saved.kind.table_of is None:
        raise InputError("These results are about a table. Give the table first, and then the results.")
    if len(saved.header.table_options) > 1 or saved.header.kind != "targets":
        raise InputError("These results are about no table, yet have a table's options. Save them again.")
    table = resolve_name(saved.kind.table_of)(saved.header.table_options)
    if certificate is not None and isinstance(table, Unlisted):
        raise InputError("A certificate needs a listed class. Check these lower bounds with --recheck.")
    return table


def _in_memory(given: object) -> Saved:
    if isinstance(given, Saved):
        return given
    if isinstance(given, Documented):
        return of_document(as_saved(given.to_document()), f"The {type(given).__name__}")
    if isinstance(given, ResultTable):
        return Saved.of_columns(list(map(_in_memory, given.columns.values())), {})
    results = as_results(given)
    if len({(result.kind, result.question) for result in results}) > 1:
        raise InputError("These results answer different questions. Verify each question's separately.")
    return Saved(header_of(results), lambda: map(_with_claims, results))


def _with_claims(result: Result) -> SavedEntry:
    """A result, paired with the keys of its saved form that the replay does not always confirm."""
    return result, {"reason": result.reason, "rivals": result.rivals or None} | result.more_claims()
