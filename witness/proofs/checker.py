"""Check a certificate of lower bounds on witnesses:  python checker.py INSTANCE.json PROOF

This file stands alone, and trusts nothing in the proof. docs/certificates.md gives the format.

A claim says that no witness costs less than a bound. Suppose that a witness W does. Then:

1. W is in one of the proof's cases, since they are the leaves of a full binary tree (`check_tree`).
2. Each demand of that case puts loads on the columns, and those on W reach its need (`Problem.demand`).
3. But no columns in that case, within the budget, carry as much load as is needed (`check_case`).

So there is no W. The rest reads the files. Rows are concepts, columns are instances, and both count from 0.
"""

import hashlib
import json
import math
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

VERSIONS = (1, 2)  # the second adds values for rivals, margins and shares
FOR_ANY = {"measure", "rho", "redundancy", "best_effort", "skip_inseparable", "costs", "require", "forbid"}
OPTIONS = {"targets": FOR_ANY | {"per_group", "positive_only", "margin"}, "panel": FOR_ANY}
OPTIONS["cover"] = FOR_ANY | {"share"}
TYPES: dict[str, type] = dict.fromkeys(
    ("per_group", "positive_only", "skip_inseparable", "best_effort"), bool
)
TYPES |= {"require": list, "forbid": list}
CASE = re.compile(r"([0-9 ]*)\| *([0-9]+) *\|([0-9*+:@ ]*)")
NUMBER = re.compile(r"2 ?(?:\^|\*\*) ?([+-]?\d{1,5})|\+?[\d.]+(?:[eE][+-]?\d{1,5})?", re.ASCII)
NUMERAL = re.compile(r"-?(0|[1-9]\d{0,17})(\.0+|\.\d{0,16}[1-9])?", re.ASCII)
MEASURE = re.compile(r"[+-]?(\d{1,400}(\.\d{0,400})?|\.\d{1,400})([eE][+-]?\d{1,3})?", re.ASCII)
WORDS = {"": None, "?": None, "nan": None, "true": 1, "false": 0}
MALFORMED = (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class Rejected(Exception):
    """The proof does not hold."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def number(value: object) -> Fraction:
    """An exact number of at least 0, written like 3, 0.25, 1/4 or 2^-2."""
    top, slash, bottom = str(value).strip().partition("/")
    if slash and "/" not in bottom:
        return number(top) / number(bottom)
    if slash or not (match := NUMBER.fullmatch(top)):
        raise Rejected(f"{str(value)[:40]!r} is not a number")
    return Fraction(2) ** int(match[1]) if match[1] else Fraction(Decimal(top))


def common_divisor(exact: list[Fraction]) -> Fraction:
    """The greatest number of which all these are whole multiples, or 1 if they are all 0."""
    return Fraction(math.gcd(*(c.numerator for c in exact)) or 1, math.lcm(*(c.denominator for c in exact)))


@cache
def label(cell: Any) -> object:
    """A number, a text, or None if the label is unknown. 1, "1", 1.0 and true are one label."""
    if isinstance(cell, str):
        text = cell.strip()
        cell = Decimal(text) if NUMERAL.fullmatch(text) else WORDS.get(text.lower(), text)
    return int(cell) if isinstance(cell, bool | Decimal) and cell == int(cell) else cell


def plain(cell: Any) -> object:
    """A single label, read as `label` reads it, except that {"text": …} is that text as it stands."""
    return str(cell["text"]) if isinstance(cell, dict) else label(cell)


def states(cell: Any, measured: bool) -> list[tuple[Any, Any]] | None:
    """What a cell may be, or None if it is unknown. A state has two ends, which for a text are itself."""
    if isinstance(cell, dict) and "states" in cell:
        parts = [states(part, measured) for part in cell["states"]]
        require(parts, "a cell has no states")
        return None if None in parts else sorted({state for part in parts for state in part or ()}, key=str)
    if isinstance(cell, dict) and "low" in cell:
        ends = [str(cell[key]) for key in ("low", "high")]
        low, high = (-number(end[1:]) if end.startswith("-") else number(end) for end in ends)
        require(low <= high, "a range runs backwards")
        return [(low, high)]
    value: Any = plain(cell)
    if value is not None and (not isinstance(value, str) or (measured and MEASURE.fullmatch(value))):
        value = Fraction(Decimal(value))
    return None if value is None else [(value, value)]


@cache
def count_of(cell: Any) -> list[tuple[Any, Any]] | None:
    """The states of a label in a cover, where every cell is a count."""
    return states(cell, True)


def meet(one: tuple[Any, Any], other: tuple[Any, Any], tolerance: Fraction | None) -> bool:
    """Whether two states are the same text, or numbers that lie no further apart than the tolerance."""
    if isinstance(one[0], str) or isinstance(other[0], str):
        return one == other
    return bool(max(one[0] - other[1], other[0] - one[1]) <= (tolerance or 0))


def parse(text: str) -> Any:
    """JSON without floats, and without the members that are null."""

    def present(members: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in members.items() if value is not None}

    return json.loads(text, parse_float=Decimal, parse_constant=str, object_hook=present)


class Table:
    """The class in a JSON instance. Without groups, each concept is alone in its own."""

    tolerances: list[Fraction | None] | None = None  # of each column, if the table is read as sets

    def __init__(self, text: str) -> None:
        document = parse(text)
        require(document.get("format", 1) == 1, "the instance is not in format 1")
        concepts, costs = document["concepts"], document.get("costs", {})
        self.rows: list[Any] = [concept["labels"] for concept in concepts]
        self.row_of = {str(concept.get("name", f"c{row + 1}")): row for row, concept in enumerate(concepts)}
        width = len(self.rows[0] if self.rows else document["instances"])
        names = document.get("instances") or [f"x{j + 1}" for j in range(width)]
        self.column_of = {str(name): j for j, name in enumerate(names)}
        require(len(self.row_of) == len(concepts) and len(self.column_of) == len(names), "a name is repeated")
        self.groups = [str(concepts[row].get("group", name)) for name, row in self.row_of.items()]
        self.weights = [number(c.get("weight", f"2^-{c.get('complexity', 0)}")) for c in concepts]
        listed = costs if isinstance(costs, list) else [costs.get(name, 1) for name in self.column_of]
        self.costs = list(map(number, listed))
        require({len(self.costs), *map(len, self.rows)} == {len(names)}, "the rows differ in length")
        self.read_cells(document)
        tail = {"mass": 0, "decay": 1} | document["tail"] if "tail" in document else {}
        require(type(at_most := tail.pop("at_most", False)) is bool, "at_most is not a bool")
        self.tail = {key: number(tail[key]) for key in sorted(tail)} | (
            {"at_most": Fraction(1)} if at_most else {}
        )
        require(all(self.weights) and all(self.tail.values()), "a weight, or a number of the tail, is 0")
        require(self.tail.get("decay", 1) <= 1, "the tail grows")
        content = json.dumps(vars(self), default=lambda exact: list(map(hex, exact.as_integer_ratio())))
        self.digest = hashlib.sha256(content.encode()).hexdigest()  # only to tell of a mix-up of files

    def read_cells(self, document: dict[str, Any]) -> None:
        """A cell becomes a label; or, if the table is read as sets, a list of states."""
        objects = (cell for row in self.rows if isinstance(row, list) for cell in row if type(cell) is dict)
        if not (document.get("as_sets") or "tolerance" in document or any("text" not in c for c in objects)):
            self.rows = [list(map(label if isinstance(row, str) else plain, row)) for row in self.rows]
            return
        given = document.get("tolerance", {})
        given = given if isinstance(given, dict) else dict.fromkeys(self.column_of, given)
        tolerances = {self.column_of[name]: number(tolerance) for name, tolerance in given.items()}
        for row in self.rows:  # a range makes its column one of measurements
            for j, cell in enumerate(row):
                if type(cell) is dict and any(low != high for low, high in states(cell, False) or ()):
                    tolerances.setdefault(j, Fraction(0))
        self.tolerances = [tolerances.get(j) for j in self.column_of.values()]
        known = cache(states)
        self.rows = [
            [(states if type(cell) is dict else known)(cell, j in tolerances) for j, cell in enumerate(row)]
            for row in self.rows
        ]

    def differ(self, x: list[Any], y: list[Any], columns: Iterable[int]) -> list[int]:
        """The columns where two rows are both known, and share nothing."""
        unequal = [j for j in columns if x[j] != y[j] and x[j] is not None and y[j] is not None]
        if self.tolerances is None:
            return unequal
        return [j for j in unequal if not any(meet(a, b, self.tolerances[j]) for a in x[j] for b in y[j])]

    def together(self, rows: list[int], j: int) -> Any:
        """What some rows have at a column: the label they share; or, as sets, the union or the span."""
        cells = [self.rows[row][j] for row in rows]
        if self.tolerances is None or None in cells:
            return cells[0] if cells.count(cells[0]) == len(cells) else None
        union = list({state for cell in cells for state in cell})
        ends = [end for state in union for end in state if not isinstance(end, str)]
        if ends and self.tolerances[j] is not None:
            return [(min(ends), max(ends)), *(state for state in union if isinstance(state[0], str))]
        return union

    def is_one(self, cell: Any) -> bool:
        return bool(cell == (1 if self.tolerances is None else [(1, 1)]))

    def is_positive(self, cell: Any) -> bool:
        counts = (cell if isinstance(cell, list) else count_of(cell)) or ()
        return any(high > 0 for _, high in counts)


class Problem:
    """The definitions: what a witness for a target must do, or a panel, or a cover."""

    def __init__(self, table: Table, kind: str, question: dict[str, Any], target: str) -> None:
        require(OPTIONS[kind].issuperset(question), "unknown question")
        require(question.get("measure") in ("td", "preference"), "unknown measure")
        for option in TYPES.keys() & question.keys():
            require(type(question[option]) is TYPES[option], f"{option} is not a {TYPES[option].__name__}")
        self.table, self.kind, self.question = table, kind, question
        self.ignores_prior = kind != "targets" or question["measure"] == "td"
        self.rho, self.tail = number(question.get("rho") or 0), table.tail if kind == "targets" else {}
        if "at_most" in self.tail and not self.ignores_prior and self.rho != 1:
            self.tail = {}  # next to nothing may be left of it
        self.margin = number(question.get("margin", 1))
        require(self.margin >= 1, "the margin is below 1")
        self.redundancy = math.ceil(number(question.get("redundancy", 1)))
        clashes = question.get("per_group"), question.get("skip_inseparable"), self.redundancy != 1
        require(not self.rho or not (self.ignores_prior or any(clashes)), "rho has no meaning here")
        self.share = number(question["share"]) if "share" in question else None
        require(self.share is None or self.redundancy == 1, "a share has no meaning here")
        given = {table.column_of[name]: number(cost) for name, cost in question.get("costs", {}).items()}
        self.costs = [given.get(j, cost) for j, cost in enumerate(table.costs)] if given else table.costs
        self.required = {table.column_of[name] for name in question.get("require", ())}
        self.usable = set(table.column_of.values()) - {table.column_of[n] for n in question.get("forbid", ())}
        self.refuters = lru_cache(1 << 16)(self.find_refuters)
        if kind != "targets":
            require(target == kind, f"a {kind} has no target")
            self.target = -1
        elif question.get("per_group"):
            members = [row for row, group in enumerate(table.groups) if group == target]
            self.aim_at(members, [table.together(members, j) for j in table.column_of.values()])
        else:
            self.aim_at([table.row_of[target]], table.rows[table.row_of[target]])

    def aim_at(self, members: list[int], labels: list[Any]) -> None:
        """Set the target. A witness shows only its known labels, and must serve its lightest member."""
        self.target, self.weight = members[0], min(self.table.weights[row] for row in members)
        self.labels = labels
        self.usable = {j for j in self.usable if labels[j] is not None}
        if self.question.get("positive_only"):
            self.usable = {j for j in self.usable if self.table.is_one(labels[j])}

    def find_refuters(self, rival: str) -> tuple[list[int], bool]:
        """The columns that refute a rival, and whether every witness must refute it.

        In a panel a rival is a pair of rows, a:b. In a cover it is a row, and its counts above 0 refute it.
        """
        table, rows = self.table, self.table.rows
        if self.kind == "cover":
            row = rows[int(rival)]
            columns = [j for j in self.usable if row[j] and table.is_positive(row[j])]
            needed = self.share is None
        else:
            a, b = map(int, rival.split(":")) if self.kind == "panel" else (self.target, int(rival))
            columns = table.differ(rows[a] if self.kind == "panel" else self.labels, rows[b], self.usable)
            heavy_enough = self.ignores_prior or table.weights[b] * self.margin >= self.weight
            needed = heavy_enough and table.groups[a] != table.groups[b]
        skipped = self.question.get("skip_inseparable") and len(columns) < self.hits(len(columns))
        return columns, needed and not skipped

    def hits(self, possible: int) -> int:
        """How often a rival must be refuted, if so many columns can do it."""
        return min(self.redundancy, max(1, possible)) if self.question.get("best_effort") else self.redundancy

    def tail_left(self, size: int) -> Fraction:
        return self.tail["mass"] * self.tail["decay"] ** max(0, size) if self.tail else Fraction(0)

    def slack(self, size: int) -> Fraction:
        """The weight of the rivals that may survive so many examples, if the posterior is to reach rho."""
        if self.share is not None:
            return self.weight_to_spare
        return self.weight * (1 - self.rho) / self.rho - self.tail_left(size)

    @cached_property
    def weight_to_spare(self) -> Fraction:
        """The weight that a cover with a share may leave, among the rows that can be covered.

        What it leaves is a sum of their weights, and so a multiple of their greatest common divisor.
        """
        weights = [weight for row, weight in enumerate(self.table.weights) if self.refuters(str(row))[0]]
        unit = common_divisor(weights)
        return (1 - (self.share or Fraction(0))) * sum(weights) // unit * unit

    def tail_forbids(self, size: int) -> bool:
        """Whether the tail alone defeats every witness of at most this size."""
        if self.ignores_prior or (self.rho and self.slack(size) < 0):
            return True
        does_its_best = self.question.get("best_effort") and size >= len(self.usable)
        heaviest = self.tail_left(size if does_its_best else size - self.redundancy + 1)
        return min(heaviest, self.tail.get("max_weight", heaviest)) * self.margin >= self.weight

    def demand(self, rivals: str, times: int, size: int) -> tuple[int, Iterable[tuple[int, int]]]:
        """A need, and loads on columns that add up to the need in every witness of at most this size."""
        if "@" in rivals:
            return self.demand_by_values(rivals, times, size)
        if "+" not in rivals and self.refuters(rivals)[1]:
            columns = self.refuters(rivals)[0]
            return times * self.hits(len(columns)), ((j, times) for j in columns)
        # Otherwise, rivals that outweigh the slack. Every witness refutes at least the excess.
        rows = self.soft_rows(rivals.split("+"))
        excess = sum(self.table.weights[row] for row in rows) - self.slack(size)
        require(excess > 0, f"a witness need not refute any of {rivals[:40]}")
        refuted: dict[int, Fraction] = defaultdict(Fraction)
        for row in rows:
            for j in self.refuters(str(row))[0]:
                refuted[j] += self.table.weights[row]
        return times, ((j, min(times, math.ceil(times * mass / excess))) for j, mass in refuted.items())

    def demand_by_values(self, rivals: str, times: int, size: int) -> tuple[int, Iterable[tuple[int, int]]]:
        """The demand of rivals with values. The survivors' value is at most the slack at the highest rate."""
        given = dict(rival.split("@") for rival in rivals.split("+"))
        values = {int(row): times * int(value) for row, value in given.items()}
        rate = max(values[row] / self.table.weights[row] for row in self.soft_rows(list(given)))
        loads = ((j, value) for row, value in values.items() for j in self.refuters(str(row))[0])
        return sum(values.values()) - math.floor(rate * self.slack(size)), loads

    def soft_rows(self, rivals: list[str]) -> set[int]:
        """The rows of some rivals, each of which must count against the slack if it survives."""
        rows = set(map(int, rivals)) if self.rho or self.share else set()
        require(rows and self.target not in rows, f"a witness need not refute {'+'.join(rivals)[:40]}")
        require(not self.share or all(self.refuters(str(row))[0] for row in rows), "a row cannot be covered")
        return rows


def check_case(
    problem: Problem, costs: list[int], budget: int, decided: dict[int, bool], price: int, demands: list[str]
) -> None:
    """Show that no witness within the budget has the columns decided True and none decided False."""
    taken = problem.required | {j for j in decided if decided[j]}
    room, size = budget - sum(costs[j] for j in taken), 0
    if room < 0 or not problem.required <= problem.usable:
        return
    if problem.tail:  # only a tail cares for the size, and the cheapest columns give the greatest
        cheapest_first = sorted(costs[j] for j in problem.usable - taken - decided.keys())
        size = len(taken) + sum(total <= room for total in accumulate(cheapest_first))
        if problem.tail_forbids(size):
            return
    needed, reachable = 0, price * room
    loads: dict[int, int] = defaultdict(int)
    for demand in demands:
        times, _, rivals = demand.rpartition("*")
        need, shares = problem.demand(rivals, int(times or 1), size)
        needed += need
        for j, share in shares:
            loads[j] += share
    # The free columns of a witness cost at most the room, so they carry price · room and their surplus.
    for j, load in loads.items():
        if j in taken:
            reachable += load
        elif load > price * costs[j] and costs[j] <= room and j not in decided:
            reachable += load - price * costs[j]
    require(reachable < needed, "the case is not closed")


def check_tree(problem: Problem, bound: Fraction | None, lines: Iterator[str]) -> None:
    """Read cases until they exhaust the sets of columns that cost less than the bound (None: any)."""
    exact = problem.costs  # counted in their greatest common divisor, they are whole
    unit = common_divisor(exact)
    costs = [c.numerator * unit.denominator // (c.denominator * unit.numerator) for c in exact]
    budget = sum(costs) if bound is None else math.ceil(bound / unit) - 1
    decided: dict[int, bool] = {}  # in order; a column is True first, and False once that side is done
    while True:
        if not (case := CASE.fullmatch(next(lines, "").rstrip())):
            raise Rejected("a case is missing")
        for j in map(int, case[1].split()):
            free = j in problem.usable and j not in decided and j not in problem.required
            require(free, f"{j} is not free")
            decided[j] = True
        check_case(problem, costs, budget, decided, int(case[2]), case[3].split())
        while decided and not decided[next(reversed(decided))]:
            decided.popitem()  # both sides of this column are done
        if not decided:
            return
        decided[next(reversed(decided))] = False


class Claim(NamedTuple):
    """A claim that no witness costs less than the bound, or exists if that is None. It may be uncertified."""

    kind: str
    question: dict[str, Any]
    target: str
    bound: Fraction | None
    uncertified: str | None


def check(table: Table, proof: Iterable[str]) -> Iterator[Claim]:
    """Yield each claim once it is checked, in one pass. Raises `Rejected` at the first fault."""
    place, question = 0, dict[str, Any]()
    lines = (line for line in proof if (place := place + 1))  # counts the lines, for messages
    try:
        header = json.loads(next(lines))
        require(header["certificate"] in VERSIONS, f"this checker reads only the versions {VERSIONS}")
        require(header["class"] == table.digest, "the proof is for another class")
        require(header["kind"] in OPTIONS, "unknown kind")
        while (entry := json.loads(next(lines), parse_float=str)) != "end":
            kind, target, question = header["kind"], str(entry["target"]), entry.get("question", question)
            if "uncertified" in entry:
                yield Claim(kind, question, target, Fraction(0), str(entry["uncertified"]))
                continue
            bound = None if entry["bound"] == "infeasible" else number(entry["bound"])
            check_tree(Problem(table, kind, question, target), bound, lines)
            yield Claim(kind, question, target, bound, None)
        require(not any(line.strip() for line in lines), "there is text after the end")
    except StopIteration:
        raise Rejected(f"line {place}: the file is cut short") from None
    except Rejected as fault:
        raise Rejected(f"line {place}: {fault}") from None
    except MALFORMED:
        raise Rejected(f"line {place}: the line is malformed, or names what the class lacks") from None


def main(instance_path: str, proof_path: str) -> int:
    """Print what is proved. The status is 0 only if every claim is."""
    with open(instance_path, encoding="utf-8-sig") as instance:
        table = Table(instance.read())
    shown, proved, claims = None, 0, 0
    with open(proof_path, encoding="utf-8-sig") as proof:
        for claim in check(table, proof):
            if claim.question != shown:
                print(claim.kind, json.dumps(shown := claim.question))
            verdict = "exists" if claim.bound is None else f"costs less than {claim.bound}"
            verdict = f"no witness {verdict}" if claim.uncertified is None else "UNCERTIFIED"
            print(f"  {claim.target!r}: {verdict}")
            proved, claims = proved + (claim.uncertified is None), claims + 1
    print(f"{proved} of {claims} claims proved")
    return 0 if proved == claims > 0 else 1


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("Usage: python checker.py INSTANCE.json PROOF")
    try:
        sys.exit(main(*sys.argv[1:]))
    except Rejected as fault:
        sys.exit(f"REJECTED: {fault}")
    except (OSError, *MALFORMED) as error:
        sys.exit(f"Cannot read the files; the first must be a JSON instance: {error!r}")
