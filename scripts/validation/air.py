"""The sections on the air's load and its resonances, as they are heard in renders."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from . import tones
from .cases import HEAD, HEAD_RADIUS
from .finite_volumes import Grid, Point, Sheet, extrapolated
from .markdown import paragraph, signed, table, worst
from .physics import SOUND_SPEED, STEEL, Array, Skin, cents
from .program import Json, Keys, Program, body

DEPTH = 0.25  # of the kettle and the shell
SHAPES = 12  # of each head, in each harmonic of the reference
SECONDS = 0.25

# Air at 20 degrees Celsius.
KINEMATIC_VISCOSITY, PRANDTL_NUMBER, HEAT_CAPACITY_RATIO = 1.51e-5, 0.71, 1.4


def introduction() -> list[str]:
    return [
        "## Air",
        paragraph(
            """The sections above are in a vacuum. These are in air, at `normal` quality, and every
            figure is measured in rendered sound. Unless another is named, the reference is a
            finite-volume solution of the wave equation round the same surfaces, in
            `scripts/validation/finite_volumes.py`, which shares no code or method with the
            program."""
        ),
    ]


def assembly(*parts: tuple[Keys, float]) -> Keys:
    """Instruments on the z axis, each at a height. The first is called `0`."""
    placed: list[Json] = [
        {"name": str(number), "instrument": instrument, "position": [0, 0, height]}
        for number, (instrument, height) in enumerate(parts)
    ]
    return {"type": "assembly", "parts": placed}


def push(at: Sequence[float], seconds: float) -> Keys:
    return {"type": "force", "part": "0", "at": at, "peak": 0.01, "duration": seconds}


def wall(profile: Sequence[Point]) -> Keys:
    return {"type": "wall", "profile": profile}


def head(skin: Skin) -> Keys:
    sizes = {"radius": HEAD_RADIUS, "thickness": skin.thickness, "tension": skin.tension}
    return body("membrane", skin.material, **sizes)


def _sheet(skin: Skin, height: float, harmonic: int) -> Sheet:
    wavenumbers = special.jn_zeros(harmonic, SHAPES) / HEAD_RADIUS
    bending = skin.material.bending_constant(skin.thickness) * wavenumbers**2
    return Sheet(
        HEAD_RADIUS,
        height,
        skin.surface_density,
        lambda radii: np.asarray(special.jv(harmonic, np.outer(radii, wavenumbers))),
        np.hypot(skin.wave_speed * wavenumbers, bending),
    )


@dataclass(frozen=True)
class Drum:
    name: str
    heads: Sequence[tuple[Skin, float]]  # with their heights
    walls: Sequence[Sequence[Point]]
    modes: Sequence[tuple[int, float]]  # the nodal diameters of each, and roughly its frequency
    engines: Sequence[str] = ("spectral", "leapfrog")

    def instrument(self) -> Keys:
        heads = ((head(skin), height) for skin, height in self.heads)
        return assembly(*heads, *((wall(profile), 0.0) for profile in self.walls))

    def omega(self, harmonic: int, hz: float) -> complex:
        sheets = [_sheet(skin, height, harmonic) for skin, height in self.heads]
        spacing = HEAD_RADIUS / 8
        return complex(
            extrapolated(lambda n: Grid(sheets, self.walls, harmonic, spacing, n).modes(hz, 1))[0]
        )


SHELL: list[Point] = [(HEAD_RADIUS, 0.0), (HEAD_RADIUS, -DEPTH)]
LOWER_HEAD = Skin(HEAD.material, 0.18e-3, 1800.0)
DRUMS = [
    Drum(
        "open head",
        [(HEAD, 0.0)],
        [],
        [(0, 125), (1, 220), (2, 306), (0, 330), (3, 390)],
        ("spectral", "modal", "leapfrog"),
    ),
    Drum(
        "on a kettle",
        [(HEAD, 0.0)],
        [[*SHELL, (0.0, -DEPTH)]],
        [(0, 175), (1, 215), (2, 305), (0, 335), (3, 390)],
    ),
    Drum(
        "two heads on a shell",
        [(HEAD, 0.0), (LOWER_HEAD, -DEPTH)],
        [SHELL],
        [(0, 124), (1, 209), (1, 223), (0, 232), (2, 301)],
    ),
]


def _drum_rows(program: Program, drum: Drum) -> list[list[str]]:
    omegas = np.array([drum.omega(*mode) for mode in drum.modes])
    hz = omegas.real / (2 * np.pi)
    # Loss at the walls, which the reference lacks, is a large part of a slower decay.
    radiating = omegas.imag > (5e-3 if drum.walls else 4e-4) * omegas.real
    rows = []
    for engine in drum.engines:
        sound = program.record(
            {
                "air": True,
                "instrument": drum.instrument(),
                "play": [push([0.3, 0], 0.002)],
                "pickups": [{"part": "0", "at": [0.3, 0], "quantity": "velocity"}],
                "render": {"duration": SECONDS, "engine": engine, "sample_rate": 8000},
            }
        )
        samples = sound.channels[sound.rate // 100 :, 0]
        heard = np.array([tones.omega(samples, sound.rate, own) for own in hz])
        errors = cents(heard.real / omegas.real)
        decays = 100 * (heard.imag / omegas.imag - 1)[radiating]
        rows.append([drum.name, f"`{engine}`", worst(errors), f"{worst(decays, 0)}%"])
    return rows


def drums(program: Program) -> list[str]:
    return [
        "### Heads, kettles and shells",
        paragraph(
            f"""The round membrane without damping of its own, alone, on a closed cylinder
            {1000 * DEPTH:g} mm deep, and with a lighter head on the other end. Each is pushed, and
            five low modes are measured in the sound. The table has the worst error of their
            pitch, and that of the decay rate among those that radiation damps: the open head's
            two with no nodal diameter, and the others' with a Q under 100. The beads' errors
            include those that they have in a vacuum."""
        ),
        table(
            ["Drum", "Engine", "Pitch", "Decay rate"],
            [row for drum in DRUMS for row in _drum_rows(program, drum)],
        ),
    ]


def _kirchhoff(radius: float, omega: float) -> float:
    """The decay rate of a plane wave in a tube, 1/s."""
    viscous = math.sqrt(2 * KINEMATIC_VISCOSITY / omega)
    thermal = (HEAT_CAPACITY_RATIO - 1) * viscous / math.sqrt(PRANDTL_NUMBER)
    return omega * (viscous + thermal) / (2 * radius)


@dataclass(frozen=True)
class Resonator:
    name: str
    profile: Sequence[Point]  # from its mouth at z = 0, down to the axis
    hz: float  # roughly
    is_tube: bool

    def omega(self) -> complex:
        """The boundary layers of a tube lower its frequency by as much as they damp it."""
        spacing = min(0.02, SOUND_SPEED / self.hz / 30)
        omega = extrapolated(lambda n: Grid([], [self.profile], 0, spacing, n).modes(self.hz, 1))[0]
        loss = _kirchhoff(self.profile[0][0], omega.real) if self.is_tube else 0.0
        return complex(omega + (1j - 1) * loss)


def _tube(radius: float, length: float) -> list[Point]:
    return [(radius, 0.0), (radius, -length), (0.0, -length)]


RESONATORS = [
    Resonator("tube, 50 x 200 mm", _tube(0.025, 0.2), 398, True),
    Resonator("the same, second mode", _tube(0.025, 0.2), 1200, True),
    Resonator("tube, 40 x 800 mm", _tube(0.02, 0.8), 105, True),
    Resonator(
        "Helmholtz resonator with a neck",
        [(0.025, 0.0), (0.025, -0.05), (0.08, -0.05), (0.08, -0.2), (0.0, -0.2)],
        150,
        False,
    ),
    Resonator(
        "the same with a plain hole",
        [(0.025, 0.0), (0.08, 0.0), (0.08, -0.15), (0.0, -0.15)],
        236,
        False,
    ),
]


def _ringing(program: Program, resonator: Resonator, hz: float) -> tuple[Array, int]:
    """What is heard inside it, after a small and heavily damped plate has been pushed outside."""
    plate = body("plate", STEEL, radius=0.02, thickness=1e-4, edge="clamped")
    plate["damping"] = {"sigma0": 2000, "sigma1": 0}
    sound = program.record(
        {
            "air": True,
            "instrument": assembly((plate, 0.1), (wall(resonator.profile), 0.0)),
            "play": [push([0, 0], 1 / hz)],
            "pickups": [{"type": "microphone", "position": [0, 0, 0.9 * resonator.profile[-1][1]]}],
            "render": {"duration": 0.02 + 20 / hz, "sample_rate": 16000},
        }
    )
    return sound.channels[sound.rate // 50 :, 0], sound.rate


def resonators(program: Program) -> list[str]:
    rows = []
    for resonator in RESONATORS:
        omega = resonator.omega()
        hz = omega.real / (2 * math.pi)
        samples, rate = _ringing(program, resonator, hz)
        heard = tones.omega(samples, rate, hz)
        quality = heard.real / (2 * heard.imag)
        theory = f"{omega.real / (2 * omega.imag):.1f}" if resonator.is_tube else ""
        error = signed(cents(heard.real / omega.real))
        rows.append([resonator.name, f"{hz:.1f}", error, f"{quality:.1f}", theory])
    return [
        "### Resonators",
        paragraph(
            """Each rings after a small plate is pushed 100 mm from its mouth. A tube's reference
            adds Kirchhoff's boundary layers along its side, which damp it and flatten it. The
            Helmholtz resonators hold 3 litres, and their reference has no boundary layers.
            The program's loss is greater than Kirchhoff's, because it includes the fast flow round
            the mouth's edge. It counts the flow along both sides of such an edge as if it were all
            on one, which makes that part of the loss up to twice too large."""
        ),
        table(["Resonator", "Reference, Hz", "Error", "Q", "Reference's Q"], rows),
    ]
