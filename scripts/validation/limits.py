"""The sections on where the model is wrong."""

from .cases import MODES, RADIUS, Case
from .markdown import paragraph, signed, table
from .physics import cents
from .program import QUALITIES, Program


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
