"""The section on rods, against Ritz solutions of Timoshenko's equations for a curved rod."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import linalg, special
from scipy.spatial.transform import Rotation

from .markdown import paragraph, signed, table, worst
from .physics import STEEL, Array, Edge, cents
from .program import QUALITIES, Keys, Program, body

TOP_HZ = 20000.0
HELD_FIELDS: dict[Edge, int] = {"free": 0, "pinned": 3, "clamped": 6}


@dataclass(frozen=True)
class Section:
    """Per metre, for the displacements along and then the rotations about x, y and z."""

    keys: Keys
    rigidity: Array
    inertia: Array


def _section(keys: Keys, area: float, moments: Array, torsion: float, kappa: float) -> Section:
    shear = STEEL.shear
    forces = area * np.array([STEEL.young, kappa * shear, kappa * shear])
    return Section(
        keys,
        np.array([*forces, shear * torsion, *(STEEL.young * moments)]),
        STEEL.density * np.array([area, area, area, moments.sum(), *moments]),
    )


def _round(diameter: float) -> Section:
    nu, moment = STEEL.poisson, math.pi * diameter**4 / 64
    kappa = 6 * (1 + nu) ** 2 / (7 + 12 * nu + 4 * nu**2)
    area = math.pi * diameter**2 / 4
    return _section({"diameter": diameter}, area, np.full(2, moment), 2 * moment, kappa)


def _rectangle(width: float, thickness: float) -> Section:
    """The torsion constant is from the double Fourier series of Prandtl's stress function."""
    area, nu = width * thickness, STEEL.poisson
    m, n = np.meshgrid(np.arange(1.0, 400, 2), np.arange(1.0, 400, 2))
    terms = 1 / (m**2 * n**2 * ((m / width) ** 2 + (n / thickness) ** 2))
    return _section(
        {"width": width, "thickness": thickness},
        area,
        area * np.array([thickness, width]) ** 2 / 12,
        256 * area / math.pi**6 * float(terms.sum()),
        5 * (1 + nu) / (6 + 5 * nu),
    )


@dataclass(frozen=True)
class Leg:
    """A length whose axes turn at a constant rate, and then by a sharp corner about z."""

    length: float
    rate: tuple[float, float, float] = (0.0, 0.0, 0.0)  # rad/m about its own axes
    corner: float = 0.0  # rad


def _leg_matrices(leg: Leg, section: Section, degree: int) -> tuple[Array, Array]:
    """Stiffness and mass, for a hat at each end and integrated Legendre polynomials between."""
    x, weights = special.roots_legendre(degree + 2)
    polynomials = special.eval_legendre(np.arange(degree + 1), x[:, None])
    orders = np.arange(1, degree)
    bubbles = (polynomials[:, 2:] - polynomials[:, :-2]) / (2 * orders + 1)
    values = np.column_stack([(1 - x) / 2, bubbles, (1 + x) / 2])
    ones = np.ones_like(x)
    slopes = np.column_stack([-ones / 2, polynomials[:, 1:-1], ones / 2]) * 2 / leg.length
    weights = weights * leg.length / 2
    # The strains are u' + rate x u + ex x theta, and theta' + rate x theta.
    mixing = np.kron(np.eye(2), np.cross(leg.rate, np.eye(3)).T)
    mixing[:3, 3:] = np.cross([1, 0, 0], np.eye(3)).T
    strains = np.kron(slopes, np.eye(6)) + np.kron(values, mixing)
    stiffness = strains.T @ (np.kron(weights, section.rigidity)[:, None] * strains)
    mass = np.kron(values.T @ (weights[:, None] * values), np.diag(section.inertia))
    return np.asarray(stiffness, dtype=np.float64), mass


@dataclass(frozen=True)
class Rod:
    name: str
    shape: Keys
    section: Section
    legs: list[Leg]
    degree: int
    ends: tuple[Edge, Edge] = ("free", "free")

    def instrument(self, **keys: float) -> Keys:
        return body("rod", STEEL, **self.shape, **self.section.keys, ends=self.ends, **keys)

    def _ritz(self, degree: int) -> Array:
        size = 6 * (degree * len(self.legs) + 1)
        whole = np.zeros((2, size, size))
        for number, leg in enumerate(self.legs):
            turn = Rotation.from_euler("z", leg.corner).as_matrix()
            change = linalg.block_diag(np.eye(6 * degree), turn, turn)
            own = slice(6 * degree * number, 6 * degree * (number + 1) + 6)
            for total, matrix in zip(whole, _leg_matrices(leg, self.section, degree)):
                total[own, own] += change.T @ matrix @ change
        first, last = (HELD_FIELDS[end] for end in self.ends)
        free = np.r_[first : size - 6, size - 6 + last : size]
        stiffness, mass = whole[:, free][:, :, free]
        # The inverse problem finds the lowest modes to full precision.
        shift = (2 * math.pi * 100) ** 2
        inverses = linalg.eigh(mass, stiffness + shift * mass, eigvals_only=True)
        squares = 1 / inverses[inverses > 1 / (2 * math.pi * TOP_HZ) ** 2][::-1] - shift
        return np.asarray(np.sqrt(squares[squares > (2 * math.pi * 5) ** 2]) / (2 * math.pi))

    def theory(self) -> Array:
        """Every mode in the band, Hz."""
        hz, coarser = self._ritz(self.degree), self._ritz(self.degree - 6)
        if len(hz) != len(coarser) or np.abs(cents(hz / coarser)).max() > 0.05:
            raise ArithmeticError(f"the Ritz solution of the {self.name} has not converged")
        return hz


def _coil(name: str, section: Section, turns: float, degree: int) -> Rod:
    radius, height = 0.015, 0.04
    length = math.hypot(2 * math.pi * radius * turns, height)
    rate = 2 * math.pi * turns / length
    leg = Leg(length, (rate * height / length, 0.0, rate * rate * radius))
    helix: Keys = {"helix": {"radius": radius, "turns": turns, "length": height}}
    return Rod(name, helix, section, [leg], degree, ("clamped", "clamped"))


def _rods() -> list[Rod]:
    pinned: tuple[Edge, Edge] = ("pinned", "pinned")
    tine: tuple[Edge, Edge] = ("clamped", "free")
    strip = _rectangle(4e-3, 1e-3)
    corners: Keys = {"path": [[0, 0, 0], [0.15, 0, 0], [0.075, 0.129904, 0], [0.005, 0.00866, 0]]}
    sides = [Leg(0.15, corner=2 * math.pi / 3), Leg(0.15, corner=2 * math.pi / 3), Leg(0.14)]
    return [
        Rod("free, 300 by 20 mm", {"length": 0.3}, _round(0.02), [Leg(0.3)], 34),
        Rod("pinned, 400 by 4 mm", {"length": 0.4}, _round(0.004), [Leg(0.4)], 60, pinned),
        Rod("tine, 60 by 4 by 1 mm", {"length": 0.06}, strip, [Leg(0.06)], 30, tine),
        Rod("triangle with sharp corners, 8 mm", corners, _round(0.008), sides, 28),
        _coil("coil of 5 turns, 2 mm", _round(0.002), 5, 96),
        _coil("coil of 3 turns, 3 by 1 mm", _rectangle(3e-3, 1e-3), 3, 80),
    ]


def _by_quality(program: Program, rod: Rod, hz: Array) -> list[str]:
    row = [rod.name, str(len(hz))]
    for quality in QUALITIES:
        modes = program.modes(rod.instrument(), len(hz), quality)
        errors = cents(modes.hz / hz)
        row += [str(modes.beads), signed(errors[0]), worst(errors)]
    return row


def _by_spacing(program: Program, rod: Rod, hz: Array) -> list[str]:
    length = sum(leg.length for leg in rod.legs)
    found = [program.modes(rod.instrument(spacing=length / n), 8) for n in (15, 30, 60)]
    errors = [math.sqrt(np.mean(cents(modes.hz / hz[:8]) ** 2)) for modes in found]
    orders = (math.log2(coarse / fine) for coarse, fine in zip(errors, errors[1:]))
    return [rod.name, *(f"{e:.3f}" for e in errors), ", ".join(f"{o:.1f}" for o in orders)]


def convergence(program: Program) -> list[str]:
    solved = [(rod, rod.theory()) for rod in _rods()]
    header = ["Steel rod", "Modes"]
    for quality in QUALITIES:
        header += [f"`{quality}`: beads", "first", "worst"]
    return [
        "## Rods",
        paragraph(
            """The error of the first mode, and the worst of every mode up to 20 kHz, against a Ritz
            solution of Timoshenko's equations for a curved and twisted rod. The coils are 30 mm
            across, 40 mm long and clamped at both ends."""
        ),
        table(header, [_by_quality(program, rod, hz) for rod, hz in solved]),
        paragraph(
            """The root mean square error of the lowest 8 modes as the spacing is halved. Bending
            converges at fourth order, and shear, twist and stretch at second."""
        ),
        table(
            ["Steel rod", "15 cells", "30", "60", "Order"],
            [_by_spacing(program, rod, hz) for rod, hz in solved],
        ),
    ]
