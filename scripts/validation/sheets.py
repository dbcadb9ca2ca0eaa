"""The section on sheets that are no regular lattice, and on plates with an outline."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from . import exact, ritz, triangulations
from .markdown import paragraph, signed, table, worst
from .physics import STEEL, Array, cents, frequencies
from .program import QUALITIES, Keys, Program, body

COUNT = 8
THICKNESS = 1e-3


@dataclass(frozen=True)
class Network:
    name: str
    mesh: Callable[[float], triangulations.Mesh]  # from a spacing
    coarsest: float
    hz: Array
    thickness: float = THICKNESS


def _networks() -> list[Network]:
    pinned = exact.pinned_rectangle(STEEL, 0.4, 0.3, THICKNESS)[:COUNT]
    bowl = ritz.shell_of_revolution(ritz.spherical_cap(STEEL, 0.1, 0.1, THICKNESS, "free"), 24)
    return [
        Network(
            "pinned rectangle, alternating diagonals",
            lambda spacing: triangulations.rectangle(0.4, 0.3, spacing, 0.0, pinned=True),
            0.025,
            pinned,
        ),
        Network(
            "pinned rectangle, jittered",
            lambda spacing: triangulations.rectangle(0.4, 0.3, spacing, 0.3, pinned=True),
            0.025,
            pinned,
        ),
        Network(
            "square tube, jittered; its lowest mode",
            lambda spacing: triangulations.square_tube(0.1, 0.15, spacing),
            0.1 / 6,
            exact.pinned_rectangle(STEEL, 0.1, 0.15, 3e-4)[:1],
            3e-4,
        ),
        Network(
            "free hemisphere, jittered",
            lambda spacing: triangulations.hemisphere(0.1, spacing),
            0.016,
            frequencies(bowl)[:COUNT],
        ),
    ]


def _network_row(program: Program, network: Network) -> list[str]:
    row = [network.name]
    for refinement in (1, 2, 4):
        keys = network.mesh(network.coarsest / refinement).network(STEEL, network.thickness)
        modes = program.modes(keys, len(network.hz))
        errors = cents(modes.hz / network.hz)
        row += [str(modes.beads), signed(errors[0]), worst(errors)]
    return row


def _plates(program: Program) -> dict[str, tuple[Keys, Array]]:
    side = 0.3
    sums = sorted(m * m + m * n + n * n for m in range(1, 6) for n in range(1, 6))[:COUNT]
    squares = (4 * math.pi / (3 * side)) ** 2 * np.array(sums)
    corners = [[0.0, 0.0], [side, 0.0], [side / 2, side * math.sqrt(3) / 2]]
    plates = {
        "pinned equilateral triangle, 1 mm": (
            body("plate", STEEL, outline=corners, thickness=THICKNESS, edge="pinned"),
            squares * STEEL.bending_constant(THICKNESS) / (2 * math.pi),
        )
    }
    hole: Keys = {"centre": [0, 0], "radius": 0.03}
    for thickness, edge in ((1e-3, "free"), (8e-3, "free"), (8e-3, "clamped")):
        profile = [[0.03, 0.0, thickness], [0.1, 0.0, thickness]]
        turned = body("shell", STEEL, profile=profile, edge=edge)
        plates[f"{edge} disc with a hole, {thickness * 1e3:g} mm"] = (
            body("plate", STEEL, radius=0.1, holes=[hole], thickness=thickness, edge=edge),
            program.modes(turned, COUNT, engine="spectral").hz,
        )
    return plates


def _plate_row(program: Program, name: str, keys: Keys, hz: Array) -> list[str]:
    row = [name]
    for quality in QUALITIES:
        modes = program.modes(keys, COUNT, quality)
        errors = cents(modes.hz / hz)
        row += [str(modes.beads), signed(errors[0]), worst(errors)]
    return row


def convergence(program: Program) -> list[str]:
    columns = ["Beads", "Lowest", "Worst"]
    by_quality = [word for quality in QUALITIES for word in (f"Beads, {quality}", *columns[1:])]
    return [
        "## Sheets on any mesh",
        paragraph(
            f"""Steel networks, with the spacing halved twice, over their lowest {COUNT} modes. The
            rectangle is 400 x 300 x 1 mm, and is held against the closed form. So is the tube, 100
            mm square, 150 mm long and 0.3 mm thick, whose walls are pinned rectangles in its lowest
            mode. The hemisphere has a radius of 100 mm and is 1 mm thick, and is held against a Ritz
            solution of Sanders' theory."""
        ),
        table(["Network", *columns * 3], [_network_row(program, own) for own in _networks()]),
        paragraph(
            """Steel plates with an `outline` or `holes`. The triangle's sides are 300 mm, and its
            modes have a closed form. The disc has a radius of 100 mm and its hole one of 30 mm. It
            is held against the spectral engine's solution of three-dimensional elasticity for the
            same ring. At 8 mm it is a thick plate."""
        ),
        table(
            ["Plate", *by_quality],
            [_plate_row(program, name, *own) for name, own in _plates(program).items()],
        ),
    ]
