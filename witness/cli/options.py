"""The options that commands share."""

from dataclasses import dataclass, fields
from typing import Annotated, Any

from cyclopts import App, Group, Parameter

from witness.cli import COMMANDS
from witness.cli.lists import Several as Several
from witness.errors import InputError, quoted
from witness.formats.outputs import check_outputs


def _not_an_option(_: object, path: str | None) -> None:
    if path and path.startswith("-") and path != "-":
        raise InputError("There is no such option. For a file of that name, put ./ in front.")


SourceOption = Annotated[str, Parameter(allow_leading_hyphen=True, validator=_not_an_option)]
File = Annotated[SourceOption, Parameter(help="The table; - reads standard input.")]
HintOption = Annotated[
    Several, Parameter(metavar="NAME...", help="The instances of a known witness, to start from.")
]
ByCost = Annotated[
    bool, Parameter(help="Average the least cost, such as the teaching size, and not the number of examples.")
]
Json = Annotated[bool, Parameter(help="Print one JSON object.")]
Overwrite = Annotated[bool, Parameter(help="Replace the files to be written if they exist.")]
Plot = Annotated[str | None, Parameter(help="Draw the result in a .png, .svg or .pdf file.")]


def new_app(command: str) -> App:
    """The parser of one command. Its functions return the exit status."""
    app = App(
        name=f"witness {command}",
        help=COMMANDS[command],
        help_format="plaintext",
        version_flags=(),
        default_parameter=Parameter(
            negative=(), json_list=False, json_dict=False, show_default=_default_text
        ),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    app["--help"].show = False
    return app


def _default_text(default: object) -> Any:
    return None if default is None or default is False or default == () else str(default)


@Parameter(name="*", group=Group("Choice of columns", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class ColumnOptions:
    """The part of a question that panels and covers share with targets."""

    skip_inseparable: bool = False
    """Solve against the rows that can be separated, and list the twins. Implies --best-effort."""
    cost: Annotated[Several, Parameter(metavar="NAME=COST...")] = ()
    """Costs as INSTANCE=COST. Other instances cost 1, or what the table says."""
    require: Annotated[Several, Parameter(metavar="NAME...")] = ()
    """Instances that must be used."""
    forbid: Annotated[Several, Parameter(metavar="NAME...")] = ()
    """Instances that must not be used."""
    redundancy: Annotated[int, Parameter(metavar="R")] = 1
    """Refute each rival this many times."""
    best_effort: bool = False
    """With --redundancy: refute each rival as often as it can be, up to R."""

    def keywords(self) -> dict[str, Any]:
        """The options that are set, as keywords of the Python functions."""
        keywords = changed(self)
        if keywords.pop("cost", None):
            keywords["costs"] = _costs(self.cost)
        return keywords


@Parameter(name="*", group=Group("Question", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class _TargetOptions(ColumnOptions):
    """What a target's witness must do, apart from ρ."""

    measure: Annotated[str, Parameter(metavar="M")] = "preference"
    """preference for TD_w, which is TD without a prior, or td to ignore the prior."""
    margin: Annotated[str | None, Parameter(metavar="M")] = None
    """Teach a learner whose ratios of weights may be off by a factor of up to M, such as 2."""
    per_group: bool = False
    """One witness for each whole group. Needs --group-column."""
    positive_only: bool = False
    """Use only examples with the label 1."""


@Parameter(name="*", group=Group("Question", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class QuestionOptions(_TargetOptions):
    """The question about a target, with one value of ρ."""

    rho: Annotated[str | None, Parameter(metavar="R")] = None
    """The posterior that the target must reach, such as 0.95 or 2/3."""


@Parameter(name="*", group=Group("Question", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class SolveOptions(_TargetOptions):
    """The question about a target, with any number of values of ρ."""

    rho: Annotated[Several, Parameter(metavar="R...")] = ()
    """The posterior that the target must reach, such as 0.95 or 2/3. Several give a column each, to which
    --measure td adds one for TD."""

    def keywords(self) -> dict[str, Any]:
        return super().keywords() | ({"rho": self.rho[0]} if len(self.rho) == 1 else {})


@Parameter(name="*", group=Group("Partial answers", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class PartialOptions:
    """A share that is enough, or a budget."""

    share: Annotated[str | None, Parameter(metavar="S")] = None
    """Cover only this share of the rows, or separate this share of the pairs, such as 0.95 or 95%."""
    max_cost: Annotated[str | None, Parameter(metavar="B")] = None
    """Reach the greatest share, or posterior, at a cost of at most B. Without costs, B is a number of
    columns."""


@Parameter(name="*", group=Group("Solver", sort_key=2))
@dataclass(frozen=True)
class SolverOptions:
    """The options that change how a question is solved, and never its answer."""

    backend: Annotated[str, Parameter(metavar="B")] = "auto"
    """auto, search, cpsat or maxsat."""
    time_limit: Annotated[float | None, Parameter(metavar="SECONDS")] = None
    """Seconds for each target."""
    workers: Annotated[int | None, Parameter(metavar="N")] = None
    """The threads to use; by default one for each CPU."""
    no_symmetry: bool = False
    """Do not look for symmetries."""
    verbose: bool = False
    """Show each better bound as it comes, with its time and method."""

    def keywords(self) -> dict[str, Any]:
        """The options as keywords of the Python functions, which log what --verbose shows."""
        keywords = {"backend": self.backend, "time_limit": self.time_limit, "workers": self.workers}
        return keywords | {"symmetry": not self.no_symmetry}


def check_plot(path: str | None, overwrite: bool) -> None:
    """Refuse a picture that cannot be drawn, before the work that it would show."""
    if path is not None:
        from witness.theory.plots import picture_format

        picture_format(path)
        check_outputs(overwrite=overwrite, plot=path)


def changed(options: Any) -> dict[str, Any]:
    """The fields of a dataclass of options that differ from their defaults."""
    return {
        part.name: value for part in fields(options) if (value := getattr(options, part.name)) != part.default
    }


def _costs(pairs: tuple[str, ...]) -> dict[str, str]:
    costs: dict[str, str] = {}
    for pair in pairs:
        name, equals, cost = pair.rpartition("=")
        if not equals:
            raise InputError(f"--cost got {quoted(pair)}. Write INSTANCE=COST, such as x1=2.5.")
        if costs.setdefault(name, cost) != cost:
            raise InputError(f"--cost gives {quoted(name)} two costs. Drop one.")
    return costs
