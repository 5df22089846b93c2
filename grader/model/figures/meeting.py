"""Judging a figure from its data. docs/figures.md says what meets each requirement."""

from typing import NamedTuple

import numpy as np

from grader.model.figures.drawn import LONGEST_LABEL, Panel, Shape, Trace
from grader.model.figures.histograms import check_histogram, example_histogram
from grader.model.figures.legibility import is_hidden, mislabelled
from grader.model.figures.lines import check_curve, check_series, check_spot
from grader.model.figures.required import Curve, Histogram, Requirement, Series, Spot, Surface
from grader.model.figures.shapes import Finding, Placed
from grader.model.figures.surfaces import check_surface, example_surface
from grader.model.values import Drawn, Requirements, Value


class Unmet(NamedTuple):
    requirement: Requirement
    finding: Finding


def meets(value: Value, wanted: Requirements) -> bool:
    """Whether a figure meets all requirements.

    If the value is itself a list of requirements, as a known mistake's is, a figure that meets
    those is judged.
    """
    if isinstance(value, Requirements):
        value = example_figure(value)
    if not isinstance(value, Drawn):
        return False
    free = _shapes(value)
    findings = [_claim(requirement, free) for requirement in wanted.items]
    return not any(each.problem for each in findings) and not _misnamed(value, wanted, findings)


def example_figure(wanted: Requirements) -> Drawn:
    """A figure that meets these requirements."""
    return Drawn([Panel([_example(requirement) for requirement in wanted.items])])


def unmet(drawn: Drawn, wanted: Requirements) -> list[Unmet]:
    """The requirements that a figure fails, each with what is wrong with the nearest shape."""
    free = _shapes(drawn)
    findings = [_claim(requirement, free) for requirement in wanted.items]
    failed = [each for each, finding in zip(wanted.items, findings, strict=True) if finding.problem]
    # Only now is it known which shapes are left over, as attempts at the rest.
    drawing_order = [id(placed) for placed in free]
    found = [Unmet(each, _claim(each, free, even_if_wrong=True)) for each in failed]
    # A wrong curve may lie nearer to another's table than to its own, so wrong curves are paired
    # with their requirements in the order in which they were drawn.
    attempts = {
        i: f.nearest for i, (r, f) in enumerate(found) if isinstance(r, Curve) and f.nearest
    }
    in_order = sorted(attempts.values(), key=lambda placed: drawing_order.index(id(placed)))
    for i, placed in zip(attempts, in_order, strict=True):
        found[i] = Unmet(failed[i], _claim(failed[i], [placed]))
    return found + _misnamed(drawn, wanted, findings)


def explain(value: Value, wanted: Requirements) -> str:
    """What is wrong with a figure, in sentences for the student."""
    if not (isinstance(value, Drawn) and value.panels):
        return "It draws nothing."
    hidden = any(map(is_hidden, value.panels))
    return "The limits that you set for its axes hide what it draws. " * hidden + " ".join(
        f"{requirement.name[:1].upper()}{requirement.name[1:]} {finding.problem}."
        for requirement, finding in unmet(value, wanted)
    )


def _shapes(drawn: Drawn) -> list[Placed]:
    """The shapes in all panels whose content is in view."""
    shown = ((i, panel) for i, panel in enumerate(drawn.panels) if not is_hidden(panel))
    return [Placed(i, shape) for i, panel in shown for shape in panel.shapes]


def _misnamed(drawn: Drawn, wanted: Requirements, findings: list[Finding]) -> list[Unmet]:
    """The curves that are right, but have another curve's title or label."""
    curves = [
        (requirement, finding.nearest)
        for requirement, finding in zip(wanted.items, findings, strict=True)
        if isinstance(requirement, Curve) and finding.nearest and not finding.problem
    ]
    return [
        Unmet(curve, Finding(f"has a title or a label that says {other:g}"))
        for curve, other in mislabelled(drawn, curves)
    ]


def _claim(requirement: Requirement, free: list[Placed], even_if_wrong: bool = False) -> Finding:
    """Check a requirement against the `free` shapes, and remove the one that meets it from them.

    With `even_if_wrong`, the nearest one is removed even if it does not.
    """
    with np.errstate(all="ignore"):
        finding = _check(requirement, free)
    if even_if_wrong or not finding.problem:
        free[:] = [placed for placed in free if placed is not finding.nearest]
    return finding


def _check(requirement: Requirement, shapes: list[Placed]) -> Finding:
    match requirement:
        case Histogram():
            return check_histogram(requirement, shapes)
        case Curve():
            return check_curve(requirement, shapes)
        case Series():
            return check_series(requirement, shapes)
        case Spot():
            return check_spot(requirement, shapes)
        case Surface():
            return check_surface(requirement, shapes)


def _example(requirement: Requirement) -> Shape:
    match requirement:
        case Histogram():
            return example_histogram(requirement)
        case Curve():
            return Trace.of(
                "line",
                requirement.x.points(),
                requirement.values.numbers,
                requirement.name[:LONGEST_LABEL],
            )
        case Series():
            return Trace("line", requirement.x, requirement.y)
        case Spot():
            return Trace.of("points", [requirement.x], [requirement.y])
        case Surface():
            return example_surface(requirement)
