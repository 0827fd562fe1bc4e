"""What `verify` does to a saved list of all the minimum, or all the minimal, answers."""

from collections import Counter
from itertools import chain, islice
from typing import Any

from witness.api.audit import Audit
from witness.errors import InputError, VerificationError, quoted
from witness.formats.results.entries import witness_from_json
from witness.model.numbers import whole
from witness.model.results import Example, Result, Status, witness_text
from witness.model.settings import Settings
from witness.model.stop import Stop
from witness.problems import lists
from witness.problems.job import Job

_ANSWERS_PER_REPLAY = 1000


def check_list(audit: Audit, recheck: bool, time_limit: float | None, workers: int | None) -> None:
    """Replay a saved list of answers, and with `recheck` list them again."""
    listing = _ListAudit(audit, list(audit.saved))
    listing.replay()
    if recheck:
        listing.recheck(time_limit, workers)


class _ListAudit:
    """The checks on a list, once its minimum has been replayed.

    The replay shows that each answer is valid, and that the counts fit. Only listing afresh shows that
    the answers are minimal and that there are no others.
    """

    def __init__(self, audit: Audit, results: list[Result]) -> None:
        if len(results) != 1:
            raise VerificationError(f"A list has one result, its minimum, and this one has {len(results):,}.")
        self._problem, self._claims, self._verdict = audit.problem, audit.claims, audit.verdict
        self._result, self._target = results[0], audit.problem.find(results[0].concept)
        claims = self._claims
        self._minimal, self._complete = claims.peek("minimal") is True, claims.peek("complete") is True
        self._max_size = None if claims.get("max_size") is None else whole(claims["max_size"], "max_size")
        if not isinstance(listed := claims["witnesses"], list):
            raise InputError(f"witnesses is {quoted(listed)}. It must be a list.")
        self._answers = [self._columns_of(witness_from_json(each)) for each in listed]
        self._count = whole(claims.peek("count"), "count")
        audit.trusted |= {key for each in listed for example in each for key in example}
        audit.trusted -= set(Example._fields)

    def _columns_of(self, witness: tuple[Example, ...]) -> tuple[int, ...]:
        """An answer's columns in order, once its labels are seen to be the target's."""
        try:
            columns = self._problem.columns(instance for instance, _ in witness)
        except InputError as error:
            raise VerificationError(f"In the list: {error}") from None
        if self._problem.examples(self._target, columns) != witness or len(set(columns)) < len(columns):
            raise VerificationError(f"The listed {witness_text(witness)} has a false or repeated example.")
        return tuple(sorted(columns))

    def replay(self) -> None:
        """Check each answer, and what the file says of them all."""
        answers, claims = self._answers, self._claims
        if len(set(answers)) < len(answers):
            raise VerificationError("The list repeats an answer.")
        # The last line of a stream has no answers, and a list that is full lacks the later ones.
        is_short = not answers or sum(len(columns) or 1 for columns in answers) >= lists.MOST_EXAMPLES
        if len(answers) > self._count or (len(answers) < self._count and not is_short):
            raise VerificationError(f"The count is {self._count:,}, but the list has {len(answers):,}.")
        rest = iter(answers)
        while some := list(islice(rest, _ANSWERS_PER_REPLAY)):
            self._problem.replay_many(self._target, some, Stop())
        self._check_extent()
        if not self._minimal:
            claims.confirm({"minimal": False})
        if not self._complete:
            claims.confirm({"complete": False})
        if len(answers) == self._count:
            names = self._problem.table.instances
            times = Counter(names[column] for column in chain(*answers))
            claims.confirm({"count": len(answers), "occurrences": times})
            shared = [name for name in names if times[name] == len(answers) > 0]
            if self._complete:
                claims.confirm({"in_every": shared})
            elif answers and not set(map(str, _items(claims.peek("in_every")))) <= set(shared):
                raise VerificationError("in_every names an instance that a listed answer lacks.")

    def _check_extent(self) -> None:
        """Check the answers' costs and sizes against the minimum and the largest size."""
        result, rules = self._result, self._problem.rules
        for columns in self._answers:
            cost = rules.true_cost(
                len(columns) if rules.costs is None else int(rules.costs[[*columns]].sum())
            )
            is_minimum = result.status is Status.OPTIMAL and cost == result.cost
            too_long = self._max_size is not None and len(columns) > self._max_size
            if too_long or cost < (result.lower_bound or 0) or not (self._minimal or is_minimum):
                text = witness_text(self._problem.examples(self._target, columns))
                raise VerificationError(f"The listed {text} does not fit the minimum, or the largest size.")

    def recheck(self, time_limit: float | None, workers: int | None) -> None:
        """List afresh, as far as it takes to confirm what the replay could not."""
        job = Job(self._problem, Settings.of("auto", time_limit, workers, symmetry=False))
        limit = self._count + 1 if self._complete else 1
        unmet = {self._problem.examples(self._target, columns) for columns in self._answers}
        fresh = lists.list_answers(job, self._target, limit, self._minimal, self._max_size, unmet.discard)
        if self._claims.peek("in_every") is not None and fresh.in_every is not None:
            self._claims.confirm({"in_every": fresh.in_every})
        if not fresh.settled:
            self._verdict.complete = False
            self._verdict.note("The recheck was stopped before it had listed the answers again.")
        elif self._complete:
            if unmet or fresh.count != self._count:
                raise VerificationError(
                    "The list says that it is complete, but a fresh search gives another."
                )
            truths = {"minimal": self._minimal, "complete": True, "count": fresh.count}
            self._claims.confirm(truths | {"occurrences": fresh.occurrences})


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
