"""Holds the kernel for sheets on any mesh against the lattice's, in processor time."""

import os

from validation import triangulations
from validation.markdown import paragraph, table
from validation.physics import STEEL
from validation.program import Json, Keys, body

from .bodies import LENGTH, THICKNESS, WIDTH
from .timing import Bench, Pair, Run, costs, nesting_of

SPACING = 0.0087
# Equilateral triangles with sides this much longer than a square grid's have as many beads.
LATTICE_FACTOR = 1.075


def _pair(bench: Bench, instrument: Keys, at: Json, duration: float, *words: str) -> Pair:
    preset: Keys = {
        "instrument": {**instrument, "damping": {"sigma0": 1, "sigma1": 1e-9}},
        "play": [{"type": "force", "at": at, "peak": 100, "duration": 0.002}],
        "pickups": [{"at": at}],
        "render": {"engine": "leapfrog"},
    }

    def render(length: float) -> Run:
        before = os.times().children_user
        report = bench.render(preset, length, *words).report
        return Run(os.times().children_user - before, report)

    return Pair(render, duration)


def against_lattice(bench: Bench, rounds: int = 5) -> list[str]:
    plate = body("plate", STEEL, thickness=THICKNESS, support="none")
    plate["spacing"] = LATTICE_FACTOR * SPACING
    corners: Json = [[0, 0], [LENGTH, 0], [LENGTH, WIDTH], [0, WIDTH]]
    jittered = triangulations.rectangle(LENGTH, WIDTH, SPACING, 0.2, pinned=False)
    sheets: dict[str, tuple[Keys, Json]] = {
        "lattice": ({**plate, "length": LENGTH, "width": WIDTH}, [0.37, 0.43]),
        "outline": ({**plate, "outline": corners}, [0.37, 0.43]),
        "jittered network": (jittered.network(STEEL, THICKNESS), 700),
    }
    steps = [(0.04, ()), (0.01, ("--set", "render.nesting=1"))]
    pairs = [
        _pair(bench, *sheet, length, *words) for length, words in steps for sheet in sheets.values()
    ]
    found = costs(pairs, rounds)
    rows = [
        [
            name,
            str(cost.run.report["beads"]),
            nesting_of(cost.run.report),
            f"{cost.bead_step_ns:.1f}",
            f"{cost.bead_step_ns / found[index - index % len(sheets)].bead_step_ns:.1f}",
        ]
        for index, (name, cost) in enumerate(zip([*sheets] * len(steps), found))
    ]
    return [
        "## Sheets on any mesh",
        paragraph(
            """A free steel sheet, 0.4 x 0.3 m x 1 mm, on one core and in processor time. The first
            rows are stepped as the program chooses, and the others at one rate."""
        ),
        table(["Mesh", "Beads", "Nesting", "ns per bead-step", "Times the lattice's"], rows),
    ]
