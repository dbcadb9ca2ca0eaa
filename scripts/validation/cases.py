"""The bodies that are measured, each with the modes that theory gives it."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from . import exact, ritz
from .physics import BRONZE, HELD, MYLAR, STEEL, Array, Edge, RoundMode, Skin, Wire
from .physics import cents, frequencies
from .program import Json, Keys, body

MODES = 12  # compared in each case
WIRE = Wire(STEEL, length=0.65, diameter=0.5e-3, tension=100.0)
STIFF_WIRE = Wire(STEEL, length=0.4, diameter=2e-3, tension=200.0)
HEAD, HEAD_RADIUS = Skin(MYLAR, thickness=0.25e-3, tension=2000.0), 0.18
RADIUS, LENGTH, WIDTH, THICKNESS = 0.2, 0.4, 0.3, 0.5e-3  # of the plates


@dataclass(frozen=True)
class Case:
    name: str
    size: str
    theory: str
    instrument: Keys
    hz: Array
    coarsest: float | None  # the first spacing of its convergence study
    diameters: list[int] = field(default_factory=list)  # of each mode of a round body
    mesh: Callable[[float], Keys] | None = None  # for a body that has no `spacing` key

    def spaced(self, spacing: float) -> Keys:
        return self.mesh(spacing) if self.mesh else {**self.instrument, "spacing": spacing}


def _round(
    name: str, size: str, theory: str, instrument: Keys, modes: list[RoundMode], coarsest: float
) -> Case:
    diameters = [mode.diameters for mode in modes]
    return Case(name, size, theory, instrument, frequencies(modes), coarsest, diameters)


def _mm(*lengths: float) -> str:
    return " x ".join(f"{1000 * length:g}" for length in lengths) + " mm"


def _agreeing(name: str, first: Array, second: Array) -> Array:
    """The first of two independent or differently refined solutions, if they agree."""
    apart = float(np.max(np.abs(cents(first[:MODES] / second[:MODES]))))
    if not apart < 0.2:
        raise ArithmeticError(f"two solutions for the {name} differ by {apart:.2f} cents")
    return first


def wire_keys(wire: Wire) -> Keys:
    return body(
        "string", wire.material, length=wire.length, diameter=wire.diameter, tension=wire.tension
    )


def _string(name: str, wire: Wire, sliding: bool) -> Case:
    size = f"steel, {_mm(wire.length, wire.diameter)}, {wire.tension:g} N"
    keys: Keys = {**wire_keys(wire), "ends": ["fixed", "slide" if sliding else "fixed"]}
    return Case(name, size, "closed form", keys, exact.string(wire, 200, sliding), wire.length / 32)


def _membranes() -> list[Case]:
    keys = body("membrane", HEAD.material, thickness=HEAD.thickness, tension=HEAD.tension)
    size = f"{_mm(HEAD.thickness)} thick, {HEAD.tension:g} N/m"
    return [
        _round(
            "membrane, round",
            f"mylar, radius {_mm(HEAD_RADIUS)}, {size}",
            "Bessel roots",
            {**keys, "radius": HEAD_RADIUS},
            exact.round_membrane(HEAD, HEAD_RADIUS),
            HEAD_RADIUS / 10,
        ),
        Case(
            "membrane, rectangle",
            f"mylar, {_mm(LENGTH, WIDTH)}, {size}",
            "closed form",
            {**keys, "length": LENGTH, "width": WIDTH},
            exact.rectangular_membrane(HEAD, LENGTH, WIDTH),
            LENGTH / 20,
        ),
    ]


def _disc(edge: Edge) -> Case:
    name = f"disc, {edge}"
    modes = exact.disc(STEEL, RADIUS, THICKNESS, edge)
    flat_shell = ritz.Shell(STEEL, THICKNESS, RADIUS, 0.0, edge=edge)
    _agreeing(name, frequencies(modes), frequencies(ritz.shell_of_revolution(flat_shell, 12)))
    keys = body("plate", STEEL, radius=RADIUS, thickness=THICKNESS, edge=edge)
    size = f"steel, radius {_mm(RADIUS)}, {_mm(THICKNESS)} thick"
    return _round(name, size, "Bessel roots", keys, modes, RADIUS / 10)


def _rectangle(edge: Edge) -> Case:
    name = f"rectangle, {edge}"
    plate = ritz.Rectangle(STEEL, LENGTH, WIDTH, THICKNESS, edge)
    if edge == "pinned":
        theory, hz = "closed form", exact.pinned_rectangle(STEEL, LENGTH, WIDTH, THICKNESS)
    else:
        theory, hz = "Ritz, Kirchhoff plate", ritz.rectangle(plate, (16, 12))
    _agreeing(name, hz, ritz.rectangle(plate, (12, 9)))
    keys = body("plate", STEEL, length=LENGTH, width=WIDTH, thickness=THICKNESS, edge=edge)
    return Case(name, f"steel, {_mm(LENGTH, WIDTH, THICKNESS)}", theory, keys, hz, LENGTH / 20)


def _shell(name: str, size: str, keys: Keys, shell: ritz.Shell, coarsest: float) -> Case:
    modes, rougher = (ritz.shell_of_revolution(shell, cells) for cells in (32, 24))
    _agreeing(name, frequencies(modes), frequencies(rougher))
    size = f"bronze, {size}, {_mm(shell.thickness)} thick"
    return _round(name, size, "Ritz, Sanders shell", keys, modes, coarsest)


def _cap(name: str, radius: float, rise: float, thickness: float, edge: Edge) -> Case:
    shell = ritz.spherical_cap(BRONZE, radius, rise, thickness, edge)
    keys = body("shell", BRONZE, radius=radius, rise=rise, thickness=thickness, edge=edge)
    return _shell(name, f"radius {_mm(radius)}, rise {_mm(rise)}", keys, shell, shell.length / 10)


def _tube(radius: float, length: float, thickness: float) -> Case:
    keys = body("shell", BRONZE, profile=[[radius, length, thickness], [radius, 0.0, thickness]])
    shell = ritz.Shell(BRONZE, thickness, length, 0.0, tube_radius=radius)
    size = f"radius {_mm(radius)}, {_mm(length)} long"
    return _shell("tube, free", size, keys, shell, radius / 4)


def _chain(beads: int, mass: float, stiffness: float, tension: float, gap: float) -> Case:
    nodes = [beads, *range(beads), beads + 1]
    rest_length = gap - tension / stiffness
    keys: Keys = {
        "type": "network",
        "beads": [{"position": [gap * (i + 1), 0, 0], "mass": mass} for i in range(beads)],
        "anchors": [{"position": [0, 0, 0]}, {"position": [gap * (beads + 1), 0, 0]}],
        "springs": [
            {"ends": ends, "stiffness": stiffness, "rest_length": rest_length}
            for ends in zip(nodes, nodes[1:])
        ],
    }
    hz = exact.chain(beads, mass, stiffness, tension, gap)
    size = f"{beads} beads of {1000 * mass:g} g, {tension:g} N"
    return Case("network, chain", size, "closed form", keys, hz, None)


def _sheet_keys(spacing: float) -> Keys:
    """The pinned rectangle as a square grid cut into right triangles."""
    columns, rows = round(LENGTH / spacing), round(WIDTH / spacing)
    beads: list[Json] = [
        {
            "position": [LENGTH * i / columns, WIDTH * j / rows, 0],
            "mass": 0,
            "pinned": i in (0, columns) or j in (0, rows),
        }
        for j in range(rows + 1)
        for i in range(columns + 1)
    ]
    up = columns + 1
    corners = [j * up + i for j in range(rows) for i in range(columns)]
    triangles = [t for c in corners for t in ([c, c + 1, c + up + 1], [c, c + up + 1, c + up])]
    material = body("plate", STEEL)["material"]
    sheet: Keys = {"triangles": triangles, "material": material, "thickness": THICKNESS}
    return {"type": "network", "beads": beads, "sheets": [sheet]}


def _sheet() -> Case:
    hz = exact.pinned_rectangle(STEEL, LENGTH, WIDTH, THICKNESS)
    size = "the pinned rectangle, in right triangles"
    keys = _sheet_keys(LENGTH / 40)
    return Case("network, sheet", size, "closed form", keys, hz, LENGTH / 20, mesh=_sheet_keys)


def all_cases() -> dict[str, Case]:
    cases = [
        _string("string", WIRE, sliding=False),
        _string("string, stiff", STIFF_WIRE, sliding=False),
        _string("string, stiff, sliding end", STIFF_WIRE, sliding=True),
        *_membranes(),
        *map(_disc, HELD),
        *map(_rectangle, HELD),
        _cap("shallow cap, free", 0.2, 0.02, 1e-3, "free"),
        _cap("shallow cap, clamped", 0.2, 0.02, 1e-3, "clamped"),
        _cap("hemisphere, free", 0.1, 0.1, 2e-3, "free"),
        _tube(0.05, 0.2, 1e-3),
        _chain(beads=16, mass=5e-4, stiffness=4e4, tension=50.0, gap=0.02),
        _sheet(),
    ]
    return {case.name: case for case in cases}
