"""The sections on the frequencies of small vibrations."""

import math

import numpy as np

from .cases import MODES, Case
from .markdown import paragraph, signed, table, worst
from .physics import cents
from .program import QUALITIES, Program


def bodies(cases: list[Case]) -> list[str]:
    return [
        "## The bodies and their theories",
        table(
            ["Body", "Size", "First mode, Hz", "Held against"],
            [[case.name, case.size, f"{case.hz[0]:.2f}", case.theory] for case in cases],
        ),
        paragraph(
            """No value is taken from a published table: `scripts/validation/` computes each from
            the equations of the theory named, and shares no code with the program. The Ritz
            solutions use splines of degree 5. The script stops unless each agrees within 0.2 cents
            with a coarser one; the shell's, laid flat, must also give the discs' Bessel roots."""
        ),
    ]


def _errors_by_quality(program: Program, case: Case) -> list[str]:
    row = [case.name]
    for quality in QUALITIES:
        modes = program.modes(case.instrument, MODES, quality)
        errors = cents(modes.hz / case.hz[:MODES])
        row += [str(modes.beads), signed(errors[0]), worst(errors)]
    return row


def qualities(program: Program, cases: list[Case]) -> list[str]:
    header = ["Body"]
    for quality in QUALITIES:
        header += [f"`{quality}`: beads", "first", "worst"]
    return [
        "## Error at each quality",
        paragraph(
            f"""The error of the first mode that `beadsynth modes --engine leapfrog` lists, and the
            worst of the lowest {MODES}, without damping. A network's mesh is the preset's own, so
            quality does not change it."""
        ),
        table(header, [_errors_by_quality(program, case) for case in cases]),
    ]


def _refinement(program: Program, case: Case, coarsest: float) -> list[str]:
    found = [program.modes(case.spaced(coarsest / finer), MODES) for finer in (1, 2, 4)]
    errors = [math.sqrt(np.mean(cents(modes.hz / case.hz[:MODES]) ** 2)) for modes in found]
    return [
        case.name,
        ", ".join(str(modes.beads) for modes in found),
        *(f"{error:.2f}" for error in errors),
        ", ".join(f"{math.log2(coarse / fine):.1f}" for coarse, fine in zip(errors, errors[1:])),
    ]


def convergence(program: Program, cases: list[Case]) -> list[str]:
    return [
        "## Order of convergence",
        paragraph(
            f"""The root mean square error of the lowest {MODES} modes as `spacing` is halved twice,
            and the order shown by each halving. At order 2, halving the spacing quarters the error.
            Where a sheet bends, its rim and the seams of a round mesh add a sharp error that falls
            more slowly. It partly cancels the flat error of a coarse mesh and outlasts it, so those
            orders start high or end low; see [Rims and seams](#rims-and-seams)."""
        ),
        table(
            ["Body", "Beads", "Coarse", "Half", "Quarter", "Order"],
            [_refinement(program, case, case.coarsest) for case in cases if case.coarsest],
        ),
    ]
