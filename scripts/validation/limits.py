"""The sections on where the model is wrong."""

import numpy as np

from . import exact, ritz
from .cases import BAR_LENGTH, BAR_WIDTH, HEAD, HEAD_RADIUS, MODES, RADIUS, Case
from .markdown import paragraph, signed, table
from .physics import ROSEWOOD, Array, cents
from .program import QUALITIES, Program, body

EXCITED = -40.0  # dB; a weaker mode has a node under the stroke, or bends sideways


def _bar_modes(program: Program, thickness: float) -> tuple[Array, float]:
    """The first three bending modes, which a stroke on the centre line excites, and the first
    twisting mode, which only one beside that line does."""
    bar = body("bar", ROSEWOOD, length=BAR_LENGTH, width=BAR_WIDTH, thickness=thickness)
    centre, corner = (program.modes(bar, MODES, "high", [0.0, across]) for across in (0.5, 0.0))
    bends = centre.excitation > EXCITED
    return centre.hz[bends][:3], float(corner.hz[~bends & (corner.excitation > EXCITED)][0])


def thick_bars(program: Program) -> list[str]:
    rows = []
    for thickness in (0.005, 0.01, 0.018):
        bending, torsion = _bar_modes(program, thickness)
        row = [f"{1000 * thickness:g} mm"]
        for shear in (ROSEWOOD.shear, ROSEWOOD.young / 16):
            beam = ritz.timoshenko_bar(ROSEWOOD, shear, BAR_LENGTH, thickness)
            row.append(", ".join(signed(error, 0) for error in cents(bending / beam[:3])))
        twist = exact.bar_torsion(ROSEWOOD, BAR_LENGTH, BAR_WIDTH, thickness)
        rows.append([*row, signed(cents(torsion / twist), 0)])
    return [
        "### Thick bars are sharp",
        paragraph(
            f"""A sheet neither shears through its thickness nor has rotary inertia, and its
            material is the same in all directions. Below, a plain bar of {1000 * BAR_LENGTH:g} x
            {1000 * BAR_WIDTH:g} mm at `high` is held against Timoshenko's beam in its first three
            bending modes, and against Saint-Venant's torsion. Wood shears more easily than an
            isotropic solid; a shear modulus of E/16 stands for that. No spacing cures this. `tune`
            still puts the sound at the pitches asked for, but its dimensions are no plan for
            cutting a real bar. On beads, thick plates and bells err in the same direction."""
        ),
        table(["Thickness", "Bending, isotropic", "Bending, G = E/16", "Torsion, isotropic"], rows),
    ]


def high_modes(program: Program, cases: list[Case]) -> list[str]:
    numbers = (10, 40, 80)  # A string at draft has only 90 transverse modes.
    rows = []
    for case in cases:
        for quality in QUALITIES:
            modes = program.modes(case.instrument, numbers[-1], quality)
            errors = cents(modes.hz / case.hz[: numbers[-1]])
            cells = [f"{signed(errors[n - 1], 0)} at {case.hz[n - 1]:.0f} Hz" for n in numbers]
            rows.append([case.name, f"`{quality}`", *cells, f"{modes.bandwidth:.0f} Hz"])
    return [
        "### A coarse mesh is flat at high frequencies",
        paragraph(
            """Short waves run slowly between beads. `check` and `render` report the `bandwidth`,
            an estimate of where modes fall 10% (182 cents) flat, and the `cutoff`, above which the
            mesh has no transverse mode. The dense modes of a cymbal hide that error; for a body
            with a few clear partials, keep them far below the bandwidth."""
        ),
        table(["Body", "Quality", *(f"Mode {n}" for n in numbers), "Bandwidth"], rows),
    ]


def seams(program: Program, discs: list[Case]) -> list[str]:
    counts = (10, 20, 40, 80)
    rows = []
    for case in discs:
        found = [program.modes(case.spaced(RADIUS / rings), MODES).hz for rings in counts]
        first = case.diameters.index(3)
        splits = [f"{cents(hz[first + 1] / hz[first]):.1f}" for hz in found]
        rows.append([case.name, "first mode", *(signed(cents(hz[0] / case.hz[0])) for hz in found)])
        rows.append([case.name, "split of that pair", *splits])
    return [
        "### Rims and seams",
        paragraph(
            """Hinges are exact only on a regular lattice. A round mesh departs from one at its rim
            and along six seams, and is slightly too stiff there, most of all with a free rim. The
            seams also split the first pair of modes with three nodal diameters, which on a perfect
            disc have one frequency, so that the pair beats."""
        ),
        table(["Body", "Error", *(f"{rings} rings" for rings in counts)], rows),
    ]


def air(program: Program, head: Case) -> list[str]:
    found = program.modes(head.instrument, MODES, "high").hz
    rows = []
    for diameters in range(3):
        hz = found[head.diameters.index(diameters)]
        loaded = exact.membrane_in_air(HEAD, HEAD_RADIUS, diameters, 1)
        rows.append([str(diameters), f"{hz:.1f}", f"{loaded:.1f}", signed(cents(hz / loaded), 0)])
    return [
        "### There is no air loading",
        paragraph(
            """Bodies vibrate as in a vacuum: air carries their sound to the microphones, but adds
            no mass, and there is no kettle, shell or resonator. Loss to the air is only what
            `damping` says. That matters most for a light drum head, whose low modes air flattens
            unequally. Below, the round membrane at `high` is held against an estimate for the same
            head in an endless baffle with air on both sides, each mode keeping its shape."""
        ),
        table(["Nodal diameters", "Model, Hz", "In air, Hz", "Error"], rows),
    ]
