"""Pictures of batches, an expectation, a confidence curve and a validation. Only these need matplotlib."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from witness.errors import InputError, quoted
from witness.formats.files import FilePath, file_name
from witness.formats.outputs import writing_bytes
from witness.model.results.display import MathText
from witness.theory.interval import Interval, range_text

try:
    from matplotlib.figure import Figure
except ImportError:
    raise InputError("A plot needs matplotlib. Install it with: pip install 'witness-sets[plot]'") from None

_BLUE, _ORANGE, _GREEN, _GREY, _BLACK = "#0072b2", "#d55e00", "#009e73", "#a0a0a0", "#222222"
_AS_TEXT: Any = {"parse_math": False, "usetex": False}  # a $ in a user's name is just a $
_TITLE: Any = {"loc": "left", "fontsize": 11}
_LEGEND: Any = {"frameon": False, "fontsize": 9}
_DOTS_PER_INCH = 110
_MOST_LABELLED_STEPS = 12


Points = Sequence[tuple[int, float]]
"""Pairs of a number of concepts and an average teaching dimension."""


class DrawnStep(NamedTuple):
    """A step of a confidence curve: the range of ρ, the witness's instances and its margin."""

    start: Fraction
    end: Fraction
    instances: Sequence[str]
    margin: Fraction | None


class Picture(Figure):
    """A figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        self.savefig(stream := BytesIO(), format="png", dpi=_DOTS_PER_INCH)
        return stream.getvalue()

    def saved(self, path: FilePath | None, overwrite: bool) -> "Picture":
        """Write the picture to a file, if one is given, and return it."""
        if path is not None:
            form = picture_format(path)
            with writing_bytes(path, overwrite) as stream:
                self.savefig(stream, format=form, dpi=_DOTS_PER_INCH)
        return self


def picture_format(path: FilePath) -> str:
    """The format that a file's name asks for, if a picture can be saved there."""
    file = Path(name := file_name(path))
    if file.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"Cannot draw in {quoted(name)}. Give a file that ends in .png, .svg or .pdf.")
    return file.suffix[1:].lower()


def _panels(*titles: str) -> tuple[Picture, Sequence[Any]]:
    figure = Picture(figsize=(max(7, 4.6 * len(titles)), 3.8), layout="constrained")
    for axes, title in zip(figure.subplots(1, len(titles), squeeze=False)[0], titles, strict=True):
        axes.spines[["top", "right"]].set_visible(False)
        axes.set_title(title, **_TITLE)
    return figure, figure.axes


def plot_validation(classes: Points, planes: Points, batches: Points, high_batches: Points) -> Picture:
    """Draw each class's average against 2√|C|, and each batch's average against the paper's 2√N_≤k."""
    figure, (left, right) = _panels("Kushilevitz's bound on a class", "The same bound on a batch")
    _scatter(left, classes, "class", _BLUE, alpha=0.35)
    _scatter(left, planes, "projective plane", _GREEN, marker="s")
    left.set(xlabel="concepts $|C|$", ylabel=f"average {MathText('TD').tex()}")
    _scatter(right, batches, "batch", _BLUE, alpha=0.2)
    _scatter(right, high_batches, "batch above it", _ORANGE, marker="^")
    right.set(xlabel=r"concepts so far $N_{\leq k}$", ylabel=f"average {MathText('TD_w').tex()}")
    ends = (1, max([2, *(concepts for concepts, _ in classes)]))
    for axes, label in ((left, r"$2\sqrt{|C|}$"), (right, r"$2\sqrt{N_{\leq k}}$")):
        axes.loglog(ends, [2 * math.sqrt(end) for end in ends], color=_BLACK, label=label)
        axes.legend(loc="upper left", **_LEGEND)
    return figure


def _scatter(axes: Any, points: Points, label: str, colour: str, **style: Any) -> None:
    if points:
        axes.scatter(*zip(*points, strict=True), s=14, color=colour, linewidths=0, label=label, **style)


def plot_batches(measure: str, batches: Mapping[int, Sequence[Interval]]) -> Picture:
    """Draw the average and the maximum of the batch of each complexity."""
    figure, panels = _panels(*(f"{part} {MathText(measure).tex()}" for part in ("Average", "Maximum")))
    for place, axes in enumerate(panels):
        _bars(axes, list(batches), [parts[place] for parts in batches.values()])
    panels[1].locator_params(axis="y", integer=True, min_n_ticks=1)
    return figure


def plot_expectation(measure: str, batches: Mapping[int, Sequence[Interval | None]], total: str) -> Picture:
    """Draw each batch's mass, its average and their product, as the paper's Figure 1 does."""
    figure, panels = _panels("Sampling prior $V_k$", f"Average {MathText(measure).tex()}", "Contribution")
    for place, axes in enumerate(panels):
        _bars(axes, list(batches), [parts[place] for parts in batches.values()])
    figure.suptitle(f"{MathText(f'E_v[{measure}]').tex()}: {total}")
    return figure


def _bars(axes: Any, complexities: Sequence[int], intervals: Sequence[Interval | None]) -> None:
    """One bar for each batch, in two colours where its bounds differ."""
    uppers = [_float(interval.upper if interval else None) for interval in intervals]
    lowers = [_float(interval.lower if interval else None) for interval in intervals]
    if any(interval and " " in range_text(interval) for interval in intervals):
        axes.bar(complexities, uppers, color=_GREY, label="upper bound")
        if any(lower > 0 for lower in lowers):
            axes.bar(complexities, lowers, color=_BLUE, label="lower bound")
        axes.legend(**_LEGEND)
    else:
        axes.bar(complexities, uppers, color=_BLUE)
    for k, interval in zip(complexities, intervals, strict=True):
        if interval and interval.lower is None:  # without a bar, infinity would look like 0
            axes.update_datalim([(k, 0)])
            axes.text(k, 0.5, r"$\infty$", transform=axes.get_xaxis_transform(), ha="center")
    axes.set(xlabel="batch $k$")
    axes.locator_params(axis="x", integer=True, min_n_ticks=1)


def _float(number: Fraction | None) -> float:
    """A number as a float, or NaN, which is not drawn, if no float can hold it."""
    return math.nan if number is None or number > 10**300 else float(number)


def plot_curve(concept: str, steps: Sequence[DrawnStep]) -> Picture:
    """Draw the steps of a confidence curve, each with its witness, and the margin of each."""
    figure, (sizes, margins) = _panels("", "Error in the prior that they tolerate")
    sizes.set_title(f"Examples that teach {quoted(concept, 30)}", **_TITLE, **_AS_TEXT)
    for step in steps:
        ends = (float(step.start), float(step.end))
        for axes, height in ((sizes, len(step.instances)), (margins, _float(step.margin))):
            axes.plot(ends, (height, height), color=_BLUE, marker="o", markersize=4, markevery=[1])
        if len(steps) <= _MOST_LABELLED_STEPS and step.instances:
            names = quoted(" ".join(step.instances), 40).strip("'")
            side = "right" if ends[1] > 0.4 else "left"
            corner = (ends[side == "right"], len(step.instances))
            sizes.annotate(names, corner, (0, 4), textcoords="offset points", ha=side, size=8, **_AS_TEXT)
        if step.margin is None:
            margins.annotate("then unlimited", (1, 1), xycoords="axes fraction", ha="right", va="top")
    highest = max([0, *(len(step.instances) for step in steps)])
    sizes.set(ylabel=MathText("TD_w^[ρ]").tex(), ylim=(-0.2, highest + 0.8))
    sizes.locator_params(axis="y", integer=True, min_n_ticks=1)
    heights = [height for step in steps if (height := _float(step.margin)) > 0]
    margins.set(ylabel="margin", ylim=(1, 2 * max([5, *heights])))
    margins.set_yscale("log")
    for axes in (sizes, margins):
        axes.set(xlim=(0, 1.02), xlabel=r"confidence $\rho$")
    return figure
