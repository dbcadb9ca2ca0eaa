"""The section on solids, against Ritz solutions of three-dimensional elasticity."""

import math
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import linalg, optimize, special

from .markdown import paragraph, table, worst
from .physics import STEEL, Array, Material, cents
from .program import QUALITIES, Keys, Program

MODES = 10
ARCH_POINTS = 101


@dataclass(frozen=True)
class Elastic:
    young: tuple[float, float, float]
    shear: tuple[float, float, float]  # xy, xz, yz
    poisson: tuple[float, float, float]
    density: float

    @property
    def keys(self) -> Keys:
        constants: Keys = {"young": self.young, "shear": self.shear, "poisson": self.poisson}
        return {"material": {**constants, "density": self.density}, "damping": "none"}

    def tensor(self) -> Array:
        compliance = np.diag(1 / np.array(self.young))
        law = np.zeros((3, 3, 3, 3))
        for (i, j), shear, poisson in zip(((0, 1), (0, 2), (1, 2)), self.shear, self.poisson):
            compliance[i, j] = compliance[j, i] = -poisson / self.young[i]
            law[i, j, i, j] = law[j, i, j, i] = law[i, j, j, i] = law[j, i, i, j] = shear
        for (row, column), modulus in np.ndenumerate(linalg.inv(compliance)):
            law[row, row, column, column] = modulus
        return law


def _isotropic(material: Material) -> Elastic:
    young, shear, nu = material.young, material.shear, material.poisson
    return Elastic((young, young, young), (shear, shear, shear), (nu, nu, nu), material.density)


WOOD = Elastic((20e9, 2.2e9, 1.2e9), (1.7e9, 1.2e9, 0.42e9), (0.45, 0.6, 0.7), 1000.0)
METAL = _isotropic(STEEL)


@dataclass(frozen=True)
class Block:
    """Its upper face is flat, and a parabolic arch leaves `waist` of its thickness in the middle."""

    name: str
    material: Elastic
    sides: tuple[float, float, float]
    degrees: tuple[int, int, int]
    waist: float = 1.0

    def thickness(self, along: Array) -> Array:
        return self.sides[2] * (self.waist + (1 - self.waist) * along**2)

    def as_bar(self) -> Keys:
        keys: Keys = dict(zip(("length", "width", "thickness"), self.sides))
        along = np.linspace(-1, 1, ARCH_POINTS)
        if self.waist < 1:
            keys["undercut"] = np.c_[(along + 1) / 2, self.thickness(along)].tolist()
        return {"type": "bar", **self.material.keys, **keys}

    def theory(self) -> Array:
        """The lowest modes in products of Legendre polynomials, Hz."""
        rules = [special.roots_legendre(degree + 3) for degree in self.degrees]
        tables = [
            np.array([special.lpn(degree, x) for x in points])
            for (points, _), degree in zip(rules, self.degrees)
        ]
        values, slopes = ([own[:, k] for own in tables] for k in range(2))

        def product(factors: list[Array]) -> Array:
            return np.kron(factors[0], np.kron(factors[1], factors[2]))

        x, _, z = (axis.reshape(-1, 1) for axis in np.meshgrid(*(r[0] for r in rules), indexing="ij"))
        own = [product([slopes[k] if k == a else values[k] for k in range(3)]) for a in range(3)]
        depth = self.thickness(x)
        lean = (z - 1) * 2 * self.sides[2] * (1 - self.waist) * x / depth
        gradients = [
            (own[0] - lean * own[2]) * 2 / self.sides[0],
            own[1] * 2 / self.sides[1],
            own[2] * 2 / depth,
        ]
        weights = product([rule[1] for rule in rules]).reshape(-1, 1) * depth
        integrals = np.array([[a.T @ (weights * b) for b in gradients] for a in gradients])
        stiffness = np.einsum("iajb,abmn->imjn", self.material.tensor(), integrals, optimize=True)
        shapes = product(values)
        mass = np.kron(np.eye(3), self.material.density * shapes.T @ (weights * shapes))
        squares = linalg.eigh(
            stiffness.reshape(mass.shape), mass, eigvals_only=True, subset_by_index=(6, MODES + 5)
        )
        return np.asarray(np.sqrt(squares) / (2 * math.pi))


BARS = [
    Block("steel, 200 x 30 x 8 mm", METAL, (0.2, 0.03, 0.008), (18, 9, 4)),
    Block("wood, 360 x 50 x 18 mm", WOOD, (0.36, 0.05, 0.018), (18, 7, 5)),
    Block("wood, 360 x 55 x 22 mm, arched to 8", WOOD, (0.36, 0.055, 0.022), (20, 7, 5), 8 / 22),
]
BLOCKS = [
    Block("steel block, 120 x 60 x 45 mm", METAL, (0.12, 0.06, 0.045), (10, 8, 7)),
    Block("wooden block, 160 x 60 x 40 mm", WOOD, (0.16, 0.06, 0.04), (11, 8, 7)),
]
BALL_RADIUS = 0.05


def _write_obj(path: Path, points: Array, faces: list[list[int]]) -> Keys:
    lines = [f"v {x:.9g} {y:.9g} {z:.9g}" for x, y, z in points]
    lines += ["f " + " ".join(str(corner + 1) for corner in face) for face in faces]
    path.write_text("\n".join(lines) + "\n")
    return {"type": "mesh", "file": str(path), "unit": "m"}


def _box(path: Path, block: Block) -> Keys:
    points = np.array(list(np.ndindex(2, 2, 2))) * block.sides
    faces = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
    return {**_write_obj(path, points, faces), **block.material.keys}


def ball(path: Path, rings: int = 80) -> Keys:
    around = 2 * rings
    down, turn = (np.pi * np.array(list(np.ndindex(rings + 1, around))) / rings).T
    points = np.c_[np.sin(down) * np.cos(turn), np.sin(down) * np.sin(turn), np.cos(down)]
    faces = [
        [(i + di) * around + (j + dj) % around for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1))]
        for i, j in np.ndindex(rings, around)
    ]
    return {**_write_obj(path, BALL_RADIUS * points, faces), **METAL.keys}


def _lamb_torsion() -> Array:
    """A sphere's five lowest modes, where j2(x) = x j3(x)."""
    root = optimize.brentq(
        lambda x: special.spherical_jn(2, x) - x * special.spherical_jn(3, x), 2, 3
    )
    return np.full(5, root * math.sqrt(STEEL.shear / STEEL.density) / (2 * math.pi * BALL_RADIUS))


def _rows(
    program: Program, name: str, keys: Keys, hz: Array, spacings: tuple[float, float]
) -> list[str]:
    row = [name]
    for quality in QUALITIES:
        modes = program.modes(keys, len(hz), quality, engine="auto")
        row += [f"{worst(cents(modes.hz / hz))} ({modes.beads})"]
    found = [program.modes({**keys, "spacing": s}, len(hz), engine="auto") for s in spacings]
    errors = [math.sqrt(np.mean(cents(modes.hz / hz) ** 2)) for modes in found]
    return [*row, f"{errors[0]:.1f} at {1000 * spacings[0]:g} mm, {errors[1]:.1f} at half that"]


def convergence(program: Program) -> list[str]:
    header = ["Body", *(f"`{quality}`" for quality in QUALITIES), "Root mean square, by spacing"]
    rows = [
        _rows(program, bar.name, bar.as_bar(), bar.theory(), (bar.sides[0] / 10, bar.sides[0] / 20))
        for bar in BARS
    ]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "body.obj"
        for block in BLOCKS:
            rows += [_rows(program, block.name, _box(path, block), block.theory(), (0.024, 0.012))]
        rows += [_rows(program, "steel ball, 100 mm", ball(path), _lamb_torsion(), (0.024, 0.012))]
    return [
        "## Solids",
        paragraph(
            f"""The worst error of the lowest {MODES} modes, bending, twisting and stretching alike,
            with the number of beads. The first three bodies are bars, made of spectral elements.
            The rest are OBJ files, filled with quadratic tetrahedra. The reference is a Ritz
            solution of three-dimensional elasticity in Legendre polynomials, and for the ball
            Lamb's five torsional modes. The wood's moduli are {WOOD.young[0] / 1e9:g} GPa along the
            grain, and from {min(WOOD.shear) / 1e9:g} to {max(WOOD.shear) / 1e9:g} GPa in shear."""
        ),
        table(header, rows),
    ]
