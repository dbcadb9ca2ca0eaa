"""The sections on what microphones hear in air."""

import dataclasses
import math
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy import signal, special

from . import tones
from .air import DRUMS, assembly, push
from .finite_volumes import Grid, Point, Sheet, extrapolated
from .markdown import paragraph, signed, table, worst
from .physics import AIR_DENSITY, BRONZE, SOUND_SPEED, STEEL, Material, Phasors
from .program import Keys, Program, body
from .solids import ball

DISC_RADIUS, DISC_THICKNESS = 0.1, 0.002
DISC = Material(2e12, 0.3, 100.0)  # so stiff that its lowest mode is above 10 kHz
DISC_PLATE = body("plate", DISC, radius=DISC_RADIUS, thickness=DISC_THICKNESS, edge="free")
DISC_MASS = DISC.density * DISC_THICKNESS * math.pi * DISC_RADIUS**2
NEAR: list[Point] = [(0, 0.001), (0, -0.001), (0.07, 0.001), (0.07, -0.001)]
MIDDLE: list[Point] = [(0, 0.05), (0, -0.05), (0.12, 0.03), (0.12, -0.03)]
SPHERE_HZ = 2500.0
FAR: list[Point] = [(0, 3), (0, -3), (1, 1), (1, -1)]


def _microphones(points: Sequence[Point]) -> list[Keys]:
    return [{"type": "microphone", "position": [r, 0, z]} for r, z in points]


def _error(ratios: Phasors) -> str:
    levels = [20 * math.log10(abs(ratio)) for ratio in ratios]
    return f"{worst(levels, 2)} dB, {worst(np.angle(ratios), 2)} rad"


def _disc_row(program: Program, ka: float) -> list[str]:
    hz = ka * SOUND_SPEED / (2 * math.pi * DISC_RADIUS)
    points = [*NEAR, *MIDDLE, *FAR]
    peak, seconds = 0.001, 0.5 / hz
    pulse: Keys = {"type": "force", "at": [0, 0], "peak": peak, "duration": seconds, "time": 0.002}
    # The contact pickup is on the nodal circle of the lowest elastic mode.
    pickups: list[Keys] = [{"at": [0.68, 0], "quantity": "acceleration"}, *_microphones(points)]
    sound = program.record(
        {
            "air": True,
            "instrument": DISC_PLATE,
            "play": [pulse],
            "pickups": pickups,
            "render": {"duration": 0.02 + seconds},
        }
    )
    times = np.arange(len(sound.channels)) / sound.rate
    spectra = np.exp(-2j * np.pi * hz * times) @ sound.channels
    sheet = Sheet(DISC_RADIUS, 0.0, 1.0, lambda radii: np.ones((len(radii), 1)), np.zeros(1))
    pressures = extrapolated(
        lambda n: Grid([sheet], [], 0, DISC_RADIUS / 10, n).pressures(hz, points)
    )
    errors = spectra[1:] / spectra[0] / pressures
    return [f"{ka:g}", *(_error(own) for own in errors.reshape(3, -1))]


def _disc_added_mass(program: Program) -> float:
    """From the speeds that one push gives it in a vacuum and in air."""
    preset: Keys = {
        "instrument": DISC_PLATE,
        "play": [{"type": "force", "at": [0, 0], "peak": 0.001, "duration": 0.005}],
        "pickups": [{"at": [0.68, 0], "quantity": "velocity"}],
        "render": {"duration": 0.01},
    }
    in_air: Keys = {"air": True}
    alone, loaded = (abs(program.record(own).channels).max() for own in (preset, preset | in_air))
    return float(DISC_MASS * (alone / loaded - 1))


def disc(program: Program) -> list[str]:
    error = 100 * (_disc_added_mass(program) / (8 / 3 * AIR_DENSITY * DISC_RADIUS**3) - 1)
    return [
        "### An oscillating disc",
        paragraph(
            f"""A stiff, free disc of radius a = {1000 * DISC_RADIUS:g} mm is pushed along its axis.
            Its added mass differs from Lamb's 8/3 rho a^3 by {signed(error)}%. The table has the
            worst error in the pressure for a unit acceleration, in level and in phase, among
            microphones in front and behind, on the axis and off it. k is the wavenumber."""
        ),
        table(
            ["ka", "At 1 mm", "At 30 to 50 mm", "At 1.4 to 3 m"],
            [_disc_row(program, ka) for ka in (0.2, 1, 3)],
        ),
    ]


def _hankel(x: float, slope: bool = False) -> complex:
    return complex(special.spherical_jn(2, x, slope) - 1j * special.spherical_yn(2, x, slope))


def _shell(radius: float) -> Keys:
    """By membrane theory, its lowest mode is at SPHERE_HZ."""
    nu = STEEL.poisson
    half = (7 + 3 * nu) / 2
    root = half - math.sqrt(half**2 - 4 * (1 - nu**2))
    young = (2 * math.pi * SPHERE_HZ * radius) ** 2 * STEEL.density * (1 - nu**2) / root
    turns = np.linspace(0, np.pi, 41)
    profile = radius * np.c_[np.sin(turns).round(12), np.cos(turns), np.full(41, 0.02)]
    material = dataclasses.replace(STEEL, young=young)
    return body("shell", material, profile=profile.tolist(), smooth=True)


def _solid(path: Path, radius: float) -> Keys:
    """Lamb's lowest spheroidal mode has omega a / c_s = 2.645, and is at SPHERE_HZ."""
    shear = (2 * math.pi * SPHERE_HZ * radius / 2.645) ** 2 * STEEL.density
    material = dataclasses.replace(STEEL, young=2 * (1 + STEEL.poisson) * shear)
    return body("mesh", material, file=str(path), size=2 * radius, spacing=0.25 * radius)


def _sphere_row(program: Program, ka: float, path: Path | None = None) -> list[str]:
    """A solid if there is a file, and otherwise a thin shell."""
    radius = ka * SOUND_SPEED / (2 * math.pi * SPHERE_HZ)
    pole: Keys = {"at": [0, 0, radius] if path else [0, 0]}
    engine = "auto" if path else "spectral"
    distances = radius * np.array([1.05, 1.5, 10])
    angles = np.radians([0, 30, 90, 180])
    points = [(r * math.sin(a), r * math.cos(a)) for r in distances for a in angles]
    sound = program.record(
        {
            "air": True,
            "instrument": _solid(path, radius) if path else _shell(radius),
            "play": [{"type": "force", **pole, "peak": 1e-3, "duration": 1 / SPHERE_HZ}],
            "pickups": [{**pole, "quantity": "acceleration"}, *_microphones(points)],
            "render": {"duration": 0.1, "sample_rate": 8000, "engine": engine},
        }
    )
    late = sound.channels[sound.rate // 25 :]
    k = tones.omega(late[:, 0], sound.rate, SPHERE_HZ).real / SOUND_SPEED
    heard = tones.phasors(late, sound.rate, k * SOUND_SPEED / (2 * math.pi))
    radial = [-AIR_DENSITY * _hankel(k * r) / (k * _hankel(k * radius, True)) for r in distances]
    exact = np.outer(radial, special.eval_legendre(2, np.cos(angles)))
    errors = (heard[1:] / heard[0]).reshape(exact.shape) / exact
    crossover = 2 * math.pi * sound.crossover * radius / SOUND_SPEED
    name = "solid" if path else "thin shell"
    return [name, f"{k * radius:.2f}", f"{crossover:.1f}", *(_error(own) for own in errors)]


def spheres(program: Program) -> list[str]:
    rows = [_sphere_row(program, ka) for ka in (0.5, 3, 10, 30)]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ball.obj"
        ball(path, 24)
        rows += [_sphere_row(program, ka, path) for ka in (0.5, 3.342, 5.763, 12)]
    header = ["Sphere", "ka", "Crossover", "At 1.05 radii", "At 1.5", "At 10"]
    return [
        "### Spheres",
        paragraph(
            f"""Each rings at {SPHERE_HZ:g} Hz in its lowest mode with two nodal circles. The table
            has the worst error at four angles, against spherical Hankel functions. The shells are on
            rings, and the solids, which are coarse meshes, on panels. At ka = 5.76 the plain
            boundary integral equation fails for this mode, and at 3.34 its normal derivative
            does. `Crossover` is the ka at which boundary elements end; in most rows the sample
            rate of 8 kHz sets it."""
        ),
        table(header, rows),
    ]


def _power_row(program: Program, name: str, instrument: Keys, stroke: Keys) -> list[str]:
    """The body is symmetric about the plane y = 0, so half a sphere of microphones serves."""
    radius, around = 3.0, 5
    cosines, weights = special.roots_legendre(8)
    turns = np.pi * (np.arange(around) + 0.5) / around
    directions = [
        [math.sqrt(1 - z**2) * math.cos(turn), math.sqrt(1 - z**2) * math.sin(turn), z]
        for z in cosines
        for turn in turns
    ]
    sound = program.record(
        {
            "air": True,
            "instrument": instrument,
            "play": [stroke],
            "pickups": [
                {"type": "microphone", "position": [radius * x for x in direction]}
                for direction in directions
            ],
            "render": {"duration": 0.2, "sample_rate": 8000},
        }
    )
    areas = np.repeat(weights, around) * 2 * np.pi * radius**2 / around
    radiated = sound.radiated[-1 - round(1000 * radius / SOUND_SPEED)]  # by the time that it left
    energy = np.sum(sound.channels**2 @ areas) / (sound.rate * AIR_DENSITY * SOUND_SPEED)
    return [name, f"{radiated:.3g}", f"{signed(10 * math.log10(energy / radiated), 2)} dB"]


def power(program: Program) -> list[str]:
    plate = body("plate", STEEL, length=0.3, width=0.2, thickness=0.001, edge="pinned")
    bodies = [(drum.name, drum.instrument(), push([0.4, 0], 0.002)) for drum in DRUMS]
    bodies.append(("rectangular plate", assembly((plate, 0)), push([0.3, 0.5], 0.001)))
    rows = [_power_row(program, *own) for own in bodies]
    return [
        "### Radiated energy",
        paragraph(
            """The energy that passes through a sphere of microphones 3 m from a pushed body,
            against the trace's `radiated`."""
        ),
        table(["Body", "`radiated`, J", "Microphones"], rows),
    ]


def _crossover_row(program: Program, name: str, instrument: Keys, at: list[float]) -> list[str]:
    angles = np.radians([10, 35, 60, 80, 100, 125, 160])
    preset: Keys = {
        "air": True,
        "instrument": instrument,
        "play": [push(at, 1e-4)],
        "pickups": _microphones([(math.sin(angle), math.cos(angle)) for angle in angles]),
    }
    sounds = []
    for quality in ("normal", "high"):
        preset["render"] = {"duration": 0.1, "quality": quality, "sample_rate": 32000}
        sounds.append(program.record(preset))
    low, high = (sound.crossover for sound in sounds)
    bands = []
    for sound in sounds:
        hz, density = signal.periodogram(sound.channels, sound.rate, "hann", axis=0)
        edges = ((low / 2, 0.9 * low), (low, high))
        bands.append([density[(start < hz) & (hz < end)].sum(axis=0) for start, end in edges])
    below, above = 10 * np.log10(np.divide(bands[0], bands[1]))
    spread = math.sqrt(np.mean(above**2))
    return [name, f"{low:.0f}", f"{high:.0f}", worst(below), f"{spread:.1f}", worst(above)]


def crossover(program: Program) -> list[str]:
    plate = body("plate", STEEL, length=0.3, width=0.2, thickness=0.002, edge="free")
    bowl = body("shell", BRONZE, radius=0.25, rise=0.1, thickness=0.002)
    rows = [
        _crossover_row(program, "head on a kettle", DRUMS[1].instrument(), [0.4, 0]),
        _crossover_row(program, "free steel plate", assembly((plate, 0)), [0.1, 0.2]),
        _crossover_row(program, "bronze bowl", assembly((bowl, 0)), [0.9, 0]),
    ]
    return [
        "### Above the crossover",
        paragraph(
            """Boundary elements end at a crossover that their cost sets, and approximations for
            short waves take over. At `high` they reach further, so the band between the two
            crossovers shows the error of those approximations. The levels are of `normal` against
            `high`, in dB, at seven microphones 1 m away, from in front to behind. The octave under
            the crossover is given for comparison."""
        ),
        table(
            ["Body", "Crossover, Hz", "At `high`", "Under it, worst", "Above, rms", "Above, worst"],
            rows,
        ),
    ]
