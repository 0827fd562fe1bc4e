"""Proofs of lower bounds that can be checked without trusting any solver."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from witness.api.reporting import as_results
from witness.errors import InputError, VerificationError, quoted, unknown_name
from witness.formats.files import PIECE, STANDARD_INPUT, FilePath, file_name, keeping_files_apart
from witness.formats.outputs import check_outputs, writing
from witness.model.implicit import ImplicitClass
from witness.model.numbers import exact_text, whole
from witness.model.progress import under_way
from witness.model.question import Question
from witness.model.results import KINDS, Kind, Result
from witness.model.set_system import SetSystem
from witness.model.stop import Stop, checked_time_limit, interruptible
from witness.model.table.concept_class import ConceptClass, checked_class
from witness.model.tables import Table
from witness.problems.job import problem_of
from witness.proofs import checker
from witness.proofs.instance import instance_text, why_too_large
from witness.proofs.named_cover import NamedCover
from witness.proofs.writer import Writer, bound_of


def certify(
    table: Table,
    results: Iterable[Result] | Result,
    path: FilePath,
    kind: str = "targets",
    time_limit: float | None = None,
    *,
    max_bytes: int = 20_000_000,
    instance: FilePath | None = None,
    overwrite: bool = False,
) -> list[str | None]:
    """Write a proof of each result's lower bound, or that it is infeasible.

    Args:
        table: The class or the sets that were solved. An implicit class stands for the result's rivals.
        results: Results on that table, for any questions.
        path: The certificate to write.
        kind: Not needed, as results say their kind. "panel" or "cover" insists on that one.
        time_limit: Seconds for each proof. After Ctrl-C the remaining results are uncertified.
        max_bytes: The size at which one result's proof is given up.
        instance: Where to save the table as well, as the JSON instance that the lone checker reads.
        overwrite: Replace these files if they exist.

    Returns:
        For each result `None` if it is certified, or else why it is not.

    Raises:
        VerificationError: If a result's bound is false. The message gives a witness that beats it.
    """
    (table, kind, results), seconds = _listed(table, results, kind), checked_time_limit(time_limit)
    max_bytes, too_large = whole(max_bytes, "max_bytes", least=1), why_too_large(table)
    text = None if too_large else instance_text(table)
    with keeping_files_apart():
        check_outputs(overwrite=overwrite, certificate=None if path == STANDARD_INPUT else path)
        if instance is not None and text is not None:
            check_outputs(overwrite=True, instance=instance)  # `writing` accepts the same table again
            with writing(instance, overwrite) as stream:
                stream.write(text)
    covers_for = lru_cache(4)(lambda question: NamedCover(problem_of(table, question, kind)))
    with interruptible(), writing(path, overwrite) as stream, under_way(lambda: "Writing the certificate"):
        writer = Writer(
            stream, None if text is None else checker.Table(text), kind, max_bytes, seconds is not None
        )
        reasons = [
            writer.decline(result, why_not)
            if (why_not := too_large or why_uncertifiable(kind, result.question))
            else writer.certify(result, covers_for(result.question), Stop(seconds))
            for result in results
        ]
        writer.end()
    return reasons


def check_certificate(
    table: Table,
    results: Iterable[Result] | Result,
    path: FilePath,
    kind: str = "targets",
    *,
    allow_uncertified: bool = False,
) -> list[str | None]:
    """Check that a certificate proves each result's lower bound, on this table and for its question.

    The witnesses themselves are checked by `witness.verify`.

    Args:
        table, results, path, kind: As for `certify`.
        allow_uncertified: Return why a result is declared uncertified, rather than raising.

    Returns:
        For each result `None` if it is proved, or else the reason that the certificate gives.

    Raises:
        VerificationError: If the certificate has a fault, or does not prove one of the results.
    """
    table, kind, results = _listed(table, results, kind)
    too_large = why_too_large(table)
    claims = {} if too_large else _checked_claims(checker.Table(instance_text(table)), path, kind)
    reasons = []
    for result in results:
        key = _key(result.question.to_json(), result.concept)
        why_not = too_large or why_uncertifiable(kind, result.question)
        reasons.append(why_not or _why_unproved(result, claims.get(key, [])))
        if reasons[-1] is not None and not allow_uncertified:
            raise VerificationError(f"The result for {quoted(result.concept)} is uncertified. {reasons[-1]}")
    return reasons


def why_uncertifiable(kind: str, question: Question) -> str | None:
    """Why no certificate can state the answer to a question, if none can."""
    if question.max_cost is None and (question.share is None or kind != "panel"):
        return None
    asked = "a panel's --share" if question.max_cost is None else "--max-cost"
    return (
        f"No certificate can prove {asked}; `witness verify --recheck` proves it again on another back end."
    )


def is_certificate_for(table: Table, question: Question, targets: Collection[str], path: FilePath) -> bool:
    """Whether a file is a certificate that speaks only of this table, this question and these targets.

    If `targets` is empty, any target will do. The proofs are not checked.
    """
    with suppress(OSError, *checker.MALFORMED), open(path, encoding="utf-8-sig") as proof:
        header = json.loads(proof.readline(PIECE))
        if header["certificate"] not in checker.VERSIONS:
            return False
        # The class in the certificate of an implicit class is made of the rivals that its run met.
        if not isinstance(table, ImplicitClass):
            digest = None if why_too_large(table) else checker.Table(instance_text(table)).digest
            if header["class"] != digest:
                return False
        claims = (json.loads(line) for line in proof if line.startswith("{"))
        return all(
            ("question" not in claim or Question.of(**claim["question"]) == question)
            and (not targets or claim["target"] in targets)
            for claim in claims
        )
    return False


def _listed(
    table: Table, results: object, kind: str
) -> tuple[ConceptClass | SetSystem, Kind, Iterator[Result]]:
    """The table that the checker reads, the kind that all the results must have, and the results."""
    if isinstance(table, ImplicitClass):
        from witness.problems.implicit import listed_class

        table = listed_class(table, results := as_results(results))
    if not isinstance(table, SetSystem):
        checked_class(table)
    if kind not in KINDS:
        raise unknown_name("kind", kind, KINDS)
    items = iter(results if isinstance(results, Iterable) else [results])
    first = list(islice(items, 1))
    shared = kind if kind != "targets" or not first else getattr(first[0], "kind", kind)

    def checked(result: object) -> Result:
        if not isinstance(result, Result):
            raise InputError(f"{quoted(result)} is not a result. Give what solve, panel or cover returned.")
        if result.kind != shared:
            raise InputError(
                f"The result for {quoted(result.concept)} is not of the kind {shared!r}. "
                "Give each kind its own certificate."
            )
        return result

    return table, "cover" if isinstance(table, SetSystem) else shared, map(checked, chain(first, items))


def _key(question: Any, target: str) -> str:
    return json.dumps([question, target], sort_keys=True)


def _checked_claims(table: checker.Table, path: FilePath, kind: str) -> dict[str, list[checker.Claim]]:
    claims: dict[str, list[checker.Claim]] = {}
    name = file_name(path)
    try:
        with open(path, encoding="utf-8-sig") as proof:
            for claim in checker.check(table, proof):
                checker.require(claim.kind == kind, f"it is of the kind {quoted(claim.kind)}, not {kind!r}")
                claims.setdefault(_key(claim.question, claim.target), []).append(claim)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}. Give a certificate.") from None
    except checker.Rejected as fault:
        raise VerificationError(f"The certificate {name} is rejected: {fault}.") from None
    return claims


def _why_unproved(result: Result, claims: list[checker.Claim]) -> str | None:
    """Why a result is declared uncertified; `None` if a claim proves it. Raises if neither is the case."""
    wanted, proved = bound_of(result), [claim.bound for claim in claims if claim.uncertified is None]
    if any(bound is None or (wanted is not None and bound >= wanted) for bound in proved):
        return None
    for claim in claims:
        if (reason := claim.uncertified) is not None:  # the file's own words, which may be anything
            return reason if reason and reason.isprintable() else quoted(reason)
    name = quoted(result.concept)
    if not proved:
        raise VerificationError(f"The certificate has no proof for {name} under this question.")
    claimed = "that it is infeasible" if wanted is None else exact_text(wanted)
    best = max(bound for bound in proved if bound is not None)
    raise VerificationError(
        f"The certificate proves a bound of {exact_text(best)} for {name}, not {claimed}."
    )
