"""Everything that `verify` does to results for targets, a panel or a cover.

Each key of a saved result is either checked here, or ends up among the verdict's `unchecked`. A key
that this file does not know is therefore named, and never passed over.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from witness.api.recheck import Recheck
from witness.api.reporting import explain_columns
from witness.api.verdict import BOUNDS, Verdict
from witness.errors import InputError, VerificationError, quoted
from witness.formats.files import FilePath
from witness.formats.results.claims import Claims
from witness.formats.results.entries import DROPS_SEPARABLE, Header
from witness.formats.results.fingerprint import fingerprint
from witness.formats.results.saved import Saved
from witness.formats.results.summary import Summary
from witness.model.numbers import exact
from witness.model.results import Example, Result, Status
from witness.model.set_system import SetSystem
from witness.model.stop import Stopped, interrupted
from witness.model.table.concept_class import ConceptClass
from witness.model.tables import Table
from witness.problems.job import problem_of
from witness.problems.problem import Problem
from witness.problems.replay import replay
from witness.problems.targets import Targets
from witness.verification.explanation import explain

_REPLAYED = {"concept", "status", "size", "cost", "posterior", "witness", "measure", "scope", "inseparable"}
_EXAMPLE = set(Example._fields)
_EXACT_TAIL = (
    "These results are from version 0.1 or 0.2, and hold only if all of the tail survives. "
    "This class's tail is only a bound, so solve them again."
)


class Audit:
    """The checks on the results of one question. Each adds to the verdict."""

    def __init__(self, table: Table, saved: Saved, recheck: Recheck | None) -> None:
        given, table = table, _with_tail_as_solved(table, saved.header)
        self._table, self.saved, self._is_rechecked = table, saved, recheck is not None
        self.problem, self.claims = _problem_behind(table, saved.header), Claims(saved.document)
        self._recheck = recheck if self.problem.has_task else None
        self.verdict = Verdict(targets=len(self.problem.names))
        self.verdict.note(*[_EXACT_TAIL] * (table is not given))
        self.trusted: set[str] = set()
        """The keys of entries that no check has confirmed so far."""
        self.claims.accept("format", "kind", "question")
        self._met: set[int] = set()
        sometimes = {
            "share": saved.header.question.is_partial,
            "rivals": self.problem.has_oracle,
            "twins": "results" in saved.document,
        }
        self._checked = {*_REPLAYED, *BOUNDS, *filter(sometimes.get, sometimes)}

    def replay(self, on_result: Callable[[Result], object] | None) -> None:
        """Check each result against the definitions, and the file's summary and fingerprint."""
        summary, verdict, header = Summary(), self.verdict, self.saved.header
        for result, entry in self.saved.entries():
            if interrupted():
                raise Stopped
            try:
                self._replay_one(result, entry)
            except VerificationError as error:
                verdict.failures.append(f"{quoted(result.concept)}: {error}")
            summary.add(result)
            verdict.results += 1
            verdict.optimal += result.status is Status.OPTIMAL
            if on_result is not None:
                on_result(result)
        verdict.note(*sorted(self.saved.notes), *[DROPS_SEPARABLE] * header.question.drops_separable)
        verdict.targets = len(self.problem.names)  # an implicit class has those that were named
        if verdict.failures:
            return
        if not verdict.results:
            raise InputError("There are no results to verify. Give some that `witness solve` found.")
        self.claims.accept("results", "fingerprint", *self._checked & {"twins"})
        self._check_summary(summary)
        if header.fingerprint is not None and header.fingerprint != fingerprint(self._table, header.question):
            raise VerificationError(
                "The results were found for another table or question: the fingerprint differs."
            )

    def _replay_one(self, result: Result, entry: Mapping[str, Any]) -> None:
        self.verdict.note(*replay(self.problem, result))
        if (target := self.problem.find(result.concept)) in self._met:
            if self.saved.document:
                raise VerificationError("The file has a result for this target already.")
            self.verdict.note("Some targets have more than one result, and each result is counted.")
        self._met.add(target)
        for key in entry.keys() - self._checked:
            if key == "crc32":  # the reader takes out a checksum that fits
                raise VerificationError(
                    "Its line has been changed since it was written. --resume solves it again."
                )
            if key == "steps" and (steps := self._steps(target, result)) is not None:
                Claims(entry).confirm({key: steps})
            elif entry[key] is not None:
                self.trusted.add(key)
        if max(map(len, entry.get("witness") or [()])) > 2:
            self.trusted.update(key for example in entry["witness"] for key in example.keys() - _EXAMPLE)
        if result.lower_bound or result.share_bound is not None or result.status is Status.OPTIMAL:
            self.trusted.add("lower_bound" if result.share_bound is None else "share_bound")
        if self._recheck is not None:
            self._recheck.add(result)

    def _steps(self, target: int, result: Result) -> list[dict[str, Any]] | None:
        """What --explain says of a result, if it can say anything."""
        if result.cost is None:
            return None
        if isinstance(self.problem, Targets):
            return [step.to_json() for step in explain(self.problem.referee, target, result.witness)]
        if result.kind == "targets":
            return None
        return [step.to_json() for step in explain_columns(self.problem.table, result)]

    def _check_summary(self, summary: Summary) -> None:
        if not isinstance(claimed := self.claims.peek("summary"), dict):
            return
        self.claims.accept("summary")
        truths = summary.to_json()
        self.trusted |= claimed.keys() - truths.keys()
        self.verdict.failures += [
            f"The summary's {key} is {quoted(claimed[key])}, but the results give {true}."
            for key, true in truths.items()
            if key in claimed and _as_number(claimed[key], key) != _as_number(true, key)
        ]

    def recheck(self) -> None:
        """Prove the replayed results' bounds again, if a recheck was asked for."""
        if self._recheck is None:
            return
        verdict, unconfirmed = self.verdict, self._recheck.proofs
        failures: dict[str, str] = {}
        for outcome in self._recheck.outcomes(self.problem):
            if outcome.failure is not None:
                failures.setdefault(outcome.concept, f"{quoted(outcome.concept)}: {outcome.failure}")
            unconfirmed -= outcome.confirmed or outcome.failure is not None
            if outcome.was_optimal and outcome.confirmed:
                verdict.rechecked[outcome.backend] = verdict.rechecked.get(outcome.backend, 0) + 1
        verdict.failures += failures.values()
        if not unconfirmed:
            self.trusted -= BOUNDS
            return
        verdict.complete = False
        verdict.note(
            f"The recheck was stopped before it finished {unconfirmed:,} of its proofs, so some bounds are "
            "not confirmed. Give it a longer --time-limit."
        )

    def check_certificate(self, path: FilePath | None) -> None:
        """Check the proof of each result, if there is a certificate. A missing proof is a failure."""
        if path is None or self.verdict.failures:
            return
        from witness.api.certifying import check_certificate

        results, kind = self.saved.results, self.saved.header.kind
        self.verdict.certified = 0
        reasons = check_certificate(self._table, results(), path, kind, allow_uncertified=True)
        self.verdict.certified = reasons.count(None)
        self.trusted -= {*BOUNDS, "certified"}
        for (result, entry), why_not in zip(self.saved.entries(), reasons, strict=True):
            if why_not is not None:
                self.verdict.failures.append(f"{quoted(result.concept)} is not certified: {why_not}")
            elif entry.get("certified", True) is not True:  # it speaks of another certificate
                self.trusted.add("certified")

    def finish(self) -> None:
        """Put in the verdict whatever is still unchecked."""
        self.verdict.trust([*self.trusted, *self.claims.unread()])
        if "share_bound" in self.trusted and not self._is_rechecked:
            self.verdict.note("The bound on the share was not checked: add --recheck.")
        elif self.trusted & BOUNDS and not self._is_rechecked:
            what = "Minimality was" if self.verdict.optimal else "The bounds were"
            self.verdict.note(f"{what} not checked: add --recheck or --certificate.")


def _with_tail_as_solved(table: Table, header: Header) -> Table:
    """The table as some results saw it. Versions that recorded no version number took every tail as exact."""
    if (
        header.version is not None
        or not isinstance(table, ConceptClass)
        or not (table.tail and table.tail.at_most)
    ):
        return table
    as_then = table.replace(tail=replace(table.tail, at_most=False))
    then, now = (fingerprint(each, header.question) for each in (as_then, table))
    return as_then if then != now and header.fingerprint in (None, then) else table


def _problem_behind(table: Table, header: Header) -> Problem:
    question = header.question
    named = (*question.require, *question.forbid, *(name for name, _ in question.costs))
    if strangers := set(named).difference(table.instances if named else ()):
        raise InputError(
            f"The question names {quoted(min(strangers))}, which the table lacks. Give its table."
        )
    if isinstance(table, SetSystem) and header.kind != "cover":
        raise InputError(
            "The results are for a table of concepts, but this file holds sets. Give that table."
        )
    return problem_of(table, question, header.kind)


def _as_number(value: object, key: str) -> object:
    return None if value is None else exact(value, f"The summary's {key}")
