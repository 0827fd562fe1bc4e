"""Classes too large to list, whose rivals an oracle finds: a function, a formula or a CP-SAT model."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain
from numbers import Integral
from threading import Lock
from typing import Any

import numpy as np

from witness.errors import InputError, checking_method_keywords, quoted
from witness.model.implicit.asking import current_stop
from witness.model.limits import MAX_INSTANCES
from witness.model.numbers import whole
from witness.model.stop import Stopped
from witness.model.table.labels import as_label
from witness.model.table.names import checked_names, in_order_of, named_items, told_apart

Labels = tuple[Any, ...]
FindRival = Callable[[Labels, Sequence[int]], Sequence[Any] | None]
IsRival = Callable[[Labels, Labels], bool]

_DIGITS = re.compile(r"[0-9/\s]*", re.ASCII)


@checking_method_keywords
class ImplicitClass:
    """A class that is too large to list. A target is its labels, one for each instance.

    Args:
        instances: The instances' names, or their number.
        rival: `rival(target, shown)` gives the labels of a rival that agrees with the target at the positions
            in `shown`, or `None` if there is none. Witnesses are as right as this answer. If it gives only
            the concepts that are preferred at least as much, they are witnesses for TD_w.
        is_rival: `is_rival(target, labels)` says whether these labels are a rival's. With it, `verify`
            checks the rivals that a lower bound rests on.

    >>> import witness
    >>> steps = [[0] * k + [1] * (5 - k) for k in range(6)]
    >>> def rival(target, shown):
    ...     fitting = (row for row in steps if all(row[at] == target[at] for at in shown))
    ...     return next((row for row in fitting if tuple(row) != target), None)
    >>> witness.solve(ImplicitClass(5, rival), [0, 0, 1, 1, 1]).witness
    (Example(instance='x2', label=0), Example(instance='x3', label=1))
    """

    costs = None
    prefers = True
    """Whether the oracle may leave out the concepts that are less preferred than the target."""

    def __init__(
        self, instances: int | Iterable[object], rival: FindRival, is_rival: IsRival | None = None
    ) -> None:
        if not callable(rival) or not (is_rival is None or callable(is_rival)):
            raise InputError(
                "The oracle is not a function. Give rival(target, shown), and is_rival(target, labels)."
            )
        if isinstance(instances, Iterable):
            names = list(instances)
            self.instances = checked_names(names, len(names), "instance", "x")
        else:
            self.instances = checked_names(None, whole(instances, "The number of instances"), "instance", "x")
        self.rival, self.is_rival = rival, is_rival

    @staticmethod
    def from_cnf(
        clauses: Iterable[Iterable[int]], variables: Iterable[int] | Mapping[str, int] | None = None
    ) -> "ImplicitClass":
        """The models of a formula, projected on some variables, by default all. The labels are 0 and 1."""

        return of_cnf(clauses, variables)

    @staticmethod
    def from_cpsat(model: Any, variables: Iterable[Any]) -> "ImplicitClass":
        """The solutions of a CP-SAT model, projected on some variables. The labels are their values."""

        return CpSatSolutions(model, variables)

    def __repr__(self) -> str:
        return f"<ImplicitClass on {len(self.instances):,} instances>"

    def identity(self) -> str:
        """A text that tells this class from others on the same instances, for a result's fingerprint."""
        return str(getattr(self.rival, "__qualname__", type(self.rival).__qualname__))

    def under(self, measure: str) -> "ImplicitClass":
        """The class whose oracle gives the rivals of this measure."""
        return self

    def lacks(self, target: Labels) -> bool:
        """Whether the target is known to be outside the class."""
        return False

    def near(self, target: Labels) -> Iterable[Collection[Any]]:
        """Some rivals to begin with. The best are those that differ from the target in few places."""
        return ()

    def labels_of(self, target: Any) -> Labels:
        """Read a target from a list, a grid, a mapping by name, digits, or a result's `concept`."""
        if hasattr(target, "columns"):
            target = np.asarray(target, object)
        elif named_items(target) is not None:
            target = in_order_of(self.instances, target, "label", "instance")
        labels = parse_labels(target) if isinstance(target, str) else _flattened(target)
        if len(labels) != len(self.instances):
            raise InputError(
                f"The target has {len(labels):,} labels. Give {len(self.instances):,}, one for each instance."
            )
        for label in set(labels):
            if not isinstance(label, int | float | str) or as_label(label) is None:
                raise InputError(f"The target has the label {quoted(label)}. Give known numbers or texts.")
        return labels


def refuse_implicit(cls: object) -> None:
    """Raise if the class is implicit. Questions that need every concept call this."""
    if isinstance(cls, ImplicitClass):
        raise InputError("This class is not listed, and that needs a table. Solve it one target at a time.")


def labels_text(labels: Labels) -> str:
    """Labels as one text, which `parse_labels` reads back.

    >>> labels_text((0, 1, 1)), labels_text((10, "a"))
    ('011', '[10,"a"]')
    """
    if set(labels) <= set(range(10)):
        return (np.array(labels, np.uint8) + ord("0")).tobytes().decode()
    return json.dumps(labels, separators=(",", ":"), ensure_ascii=False)


def parse_labels(text: str) -> Labels:
    """Read labels from digits with optional spaces and slashes, a JSON list, or comma-separated text."""
    if _DIGITS.fullmatch(text):
        return tuple(map(int, re.sub(r"[/\s]", "", text)))
    if not text.startswith("["):
        return tuple(map(as_label, text.split(",")))
    try:
        return _flattened(json.loads(text))
    except ValueError:
        raise InputError(
            f"The labels {quoted(text)} are no JSON list. Write them like 0110 or 3,12,7."
        ) from None


def _flattened(target: object) -> Labels:
    if not isinstance(target, Iterable) or isinstance(target, set | frozenset):
        raise InputError(
            f"The target is {quoted(target)}. Give its labels, in a list with one for each instance."
        )
    items = np.array(list(target), object).ravel().tolist()
    if any(isinstance(item, list | dict | tuple) for item in items):
        raise InputError("The target's rows differ in length. Give a flat list of labels, or a full grid.")
    return tuple(item.item() if isinstance(item, np.generic) else item for item in items)


Clause = list[int]

_CONFLICTS_PER_CALL = 2000
_TARGETS_KEPT = 8


class CnfModels(ImplicitClass):
    """The models of a formula. `literals[i]` maps each label of instance i to the literal that says so."""

    prefers = False

    def __init__(
        self, instances: Sequence[str], clauses: list[Clause], literals: list[dict[int, int]]
    ) -> None:
        super().__init__(instances, self._rival, self._is_rival)
        self.clauses, self.literals = clauses, literals
        self._solvers: dict[Labels, _IncrementalSolver] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_solvers": {}}

    def identity(self) -> str:
        return hashlib.sha256(repr((self.clauses, self.literals)).encode()).hexdigest()

    def labels_of(self, target: Any) -> Labels:
        return tuple(map(as_label, super().labels_of(target)))  # so 1.0, True and "1" are all 1

    def lacks(self, target: Labels) -> bool:
        return not self._holds(target, target)

    def rules_for(self, target: Labels) -> list[Clause]:
        """The clauses that this target and all its rivals satisfy."""
        return self.clauses

    def _rival(self, target: Labels, shown: Sequence[int]) -> list[int] | None:
        solver = self._solver_for(target)
        model = solver.solve([solver.differs, *map(solver.own.__getitem__, shown)])
        if model is None:
            return None
        return [
            label
            if model[abs(own) - 1] == own
            else next(k for k, v in choices.items() if model[abs(v) - 1] == v)
            for label, own, choices in zip(target, solver.own, self.literals, strict=True)
        ]

    def _is_rival(self, target: Labels, labels: Labels) -> bool:
        return tuple(labels) != target and self._holds(target, labels)

    def _holds(self, target: Labels, labels: Labels) -> bool:
        literals = [choices.get(label, 0) for label, choices in zip(labels, self.literals, strict=True)]
        return 0 not in literals and self._solver_for(target).solve(literals) is not None

    def _solver_for(self, target: Labels) -> "_IncrementalSolver":
        if (solver := self._solvers.get(target)) is None:
            if len(self._solvers) >= _TARGETS_KEPT:
                self._solvers = {}
            own = [choices[label] for label, choices in zip(target, self.literals, strict=True)]
            used = chain(own, *(rules := self.rules_for(target)))
            solver = self._solvers[target] = _IncrementalSolver(
                rules, own, 1 + max(map(abs, used), default=0)
            )
        return solver


class _IncrementalSolver:
    """A SAT solver for one target, whose literals are `own`. Assuming `differs` makes one of them false."""

    def __init__(self, clauses: list[Clause], own: list[int], differs: int) -> None:
        from pysat.solvers import Glucose4

        self.own, self.differs, self._lock = own, differs, Lock()
        self._solver = Glucose4(bootstrap_with=[*clauses, [-differs, *(-literal for literal in own)]])

    def solve(self, assumptions: list[int]) -> list[int] | None:
        with self._lock:
            self._solver.set_phases(self.own)  # a near rival leaves few examples to choose from
            while True:
                self._solver.conf_budget(_CONFLICTS_PER_CALL)
                answer = self._solver.solve_limited(assumptions, expect_interrupt=True)
                if answer is not None:
                    return self._solver.get_model() if answer else None
                current_stop().check()


def of_cnf(
    clauses: Iterable[Iterable[int]], variables: Iterable[int] | Mapping[str, int] | None
) -> CnfModels:
    """Check a user's formula, and return the class of its models."""
    rows = [_literals(clause, f"Clause {number}") for number, clause in enumerate(_listed(clauses), start=1)]
    if variables is None:
        variables = range(1, 1 + max(map(abs, chain(*rows)), default=0))
    shown = _literals(
        variables.values() if isinstance(variables, Mapping) else variables, "The list of variables"
    )
    if min(shown, default=1) < 0 or len(set(shown)) < len(shown):
        raise InputError(f"The variables are {quoted(shown)}. Give distinct numbers from 1.")
    names = list(variables) if isinstance(variables, Mapping) else [f"x{variable}" for variable in shown]
    return CnfModels(names, rows, [{0: -variable, 1: variable} for variable in shown])


def _listed(clauses: object) -> Iterable[Any]:
    if not isinstance(clauses, Iterable) or isinstance(clauses, str):
        raise InputError(f"The clauses are {quoted(clauses)}. Give lists of literals.")
    return clauses


def _literals(given: object, place: str) -> Clause:
    items: list[Any] = list(given) if isinstance(given, Iterable) else [None]
    if not all(isinstance(item, Integral) and 0 < abs(int(item)) <= MAX_INSTANCES for item in items):
        raise InputError(
            f"{place} is {quoted(given)}. Give variables from 1 to {MAX_INSTANCES:,} or their negatives."
        )
    return [int(item) for item in items]


# CP-SAT's presolve is off: it has called feasible models infeasible, which here would make a false witness.
_SETTINGS = "catch_sigint_signal: false  cp_model_presolve: false  num_workers: 1  linearization_level: 0"


class CpSatSolutions(ImplicitClass):
    """The solutions of a CP-SAT model, projected on some variables. The model's objective is ignored."""

    prefers = False

    def __init__(self, model: Any, variables: Iterable[Any]) -> None:
        from ortools.sat.python import cp_model

        if not isinstance(model, cp_model.CpModel):
            raise InputError(f"The model is {quoted(model)}. Give a CpModel of OR-Tools.")
        shown = list(variables) if isinstance(variables, Iterable) else [variables]
        for variable in shown:
            if not isinstance(variable, cp_model.IntVar) or variable.model_proto is not model.proto:
                raise InputError(
                    f"{quoted(variable)} is no variable of the model. Give a flat list of its own."
                )
        if complaint := model.validate():
            raise InputError(f"CP-SAT refuses the model: {complaint}. Correct it.")
        names = told_apart(variable.name or f"x{number}" for number, variable in enumerate(shown, start=1))
        super().__init__(names, self._rival, self._is_rival)
        self._model, self._indices = model.clone(), [variable.index for variable in shown]
        self._model.proto.clear_objective()
        self._model.proto.clear_floating_point_objective()
        self._model.proto.clear_solution_hint()

    def __reduce__(self) -> str:
        raise InputError("A CP-SAT model cannot be sent to a cluster. Solve it here.")

    def identity(self) -> str:
        return hashlib.sha256(f"{self._model.proto}{self._indices}".encode()).hexdigest()

    def labels_of(self, target: Any) -> Labels:
        return tuple(map(as_label, super().labels_of(target)))  # so 1.0, True and "1" are all 1

    def lacks(self, target: Labels) -> bool:
        is_whole = all(isinstance(label, int) and abs(label) < 2**62 for label in target)
        return not is_whole or self._solve(target, range(len(target)), differing=False) is None

    def _is_rival(self, target: Labels, labels: Labels) -> bool:
        return tuple(labels) != target and not self.lacks(labels)

    def _rival(self, target: Labels, shown: Sequence[int]) -> list[int] | None:
        return self._solve(target, shown, differing=True)

    def _solve(self, target: Labels, shown: Sequence[int], differing: bool) -> list[int] | None:
        from ortools.sat.python import cp_model

        model, fixed, changes = self._model.clone(), set(shown), []
        variables = list(map(model.get_int_var_from_proto_index, self._indices))
        for position, (variable, label) in enumerate(zip(variables, target, strict=True)):
            if position in fixed:
                model.add(variable == int(label))
            else:
                changes.append(model.new_bool_var(""))
                model.add(variable != int(label)).only_enforce_if(changes[-1])
        if differing:
            model.add_bool_or(changes)
        solver = cp_model.CpSolver()
        solver.parameters.merge_text_format(_SETTINGS)
        status = current_stop().supervise(lambda: solver.solve(model), solver.stop_search)
        if status not in (cp_model.INFEASIBLE, cp_model.OPTIMAL, cp_model.FEASIBLE):
            raise Stopped
        return None if status == cp_model.INFEASIBLE else list(map(solver.value, variables))
