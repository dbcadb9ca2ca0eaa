"""Flat plates as orthotropic solids: the Ritz method on quartic splines that crowd towards the
rim, with powers of z through the thickness. Three mirror planes split the modes into eight classes.
"""

import itertools
import math
from dataclasses import dataclass

import numpy as np
from scipy import interpolate, linalg, special
from scipy.sparse.linalg import LinearOperator, eigsh

from .physics import Array, Edge

Three = tuple[float, float, float]
DEGREE = 4


@dataclass(frozen=True)
class Orthotropic:
    young: Three
    shear: Three
    poisson: Three
    density: float

    @property
    def elasticity(self) -> Array:
        """In the order xx, yy, zz, yz, xz, xy."""
        (ex, ey, ez), (xy, xz, yz) = self.young, self.poisson
        normal = [[1 / ex, -xy / ex, -xz / ex], [-xy / ex, 1 / ey, -yz / ey]]
        normal.append([-xz / ex, -yz / ey, 1 / ez])
        return np.asarray(linalg.block_diag(linalg.inv(normal), np.diag(self.shear[::-1])))


@dataclass(frozen=True)
class Plate:
    material: Orthotropic
    length: float
    width: float | None  # None for a disc, whose length is its diameter
    thickness: float
    edge: Edge = "free"


def _splines(half: float, cells: int, odd: bool, held: bool) -> tuple[Array, Array, Array, Array]:
    """Gauss's points and weights from 0 to `half`, and the values and slopes there."""
    even = np.linspace(0, 1, cells + 1)
    breaks = half * np.concatenate([even[:-1], 1 - np.array([0.3, 0.07]) / cells, [1]])
    knots = np.pad(breaks, DEGREE, mode="edge")
    nodes, weights = special.roots_legendre(DEGREE + 2)
    spans = np.diff(breaks)[:, None] / 2
    points = (breaks[:-1, None] + spans * (nodes + 1)).ravel()
    count = len(knots) - DEGREE - 1
    curves = interpolate.BSpline(knots, np.eye(count)[:, int(odd) : count - held], DEGREE)
    return points, (spans * weights).ravel(), curves(points), curves(points, 1)


def _rectangle_tables(plate: Plate, cells: int, odd: list[bool], held: list[bool]) -> list[Array]:
    """The derivatives by x and y and the values, times the root of each point's weight."""
    assert plate.width is not None
    _, x_weights, x, x_slopes = _splines(plate.length / 2, cells, odd[0], held[0])
    _, y_weights, y, y_slopes = _splines(plate.width / 2, cells, odd[1], held[1])
    roots = np.sqrt(np.kron(x_weights, y_weights))[:, None]
    return [roots * np.kron(*pair) for pair in ((x_slopes, y), (x, y_slopes), (x, y))]


def _disc_tables(plate: Plate, cells: int, odd: list[bool], held: list[bool]) -> list[Array]:
    highest = 4 * cells
    angles = (np.arange(highest // 2 + 2) + 0.5) * math.pi / (highest + 4)
    cos, sin = np.cos(angles), np.sin(angles)
    columns = []
    for m in range(odd[0] + odd[1], highest + 1, 2):
        r, weights, values, slopes = _splines(plate.length / 2, cells, m > 0, held[0])
        phase = m * angles - odd[1] * math.pi / 2
        wave, turn, round_values = np.cos(phase), -m * np.sin(phase), values / r[:, None]
        roots = np.sqrt(np.repeat(r * weights, len(angles)))[:, None]
        by_x = np.kron(slopes, (cos * wave)[:, None]) - np.kron(round_values, (sin * turn)[:, None])
        by_y = np.kron(slopes, (sin * wave)[:, None]) + np.kron(round_values, (cos * turn)[:, None])
        columns.append([roots * by_x, roots * by_y, roots * np.kron(values, wave[:, None])])
    return [np.hstack(tables) for tables in zip(*columns, strict=True)]


def _held(plate: Plate, axis: int, bending: bool) -> list[bool]:
    """Whether a displacement vanishes on the sides that face x and y. A pinned rectangle's faces
    can only tilt outwards, and a pinned disc's can twist too."""
    if plate.edge != "pinned" or not bending:
        return [plate.edge == "clamped" or (plate.edge == "pinned" and axis < 2)] * 2
    return [axis == 2 or (plate.width is not None and axis != side) for side in range(2)]


def _matrices(plate: Plate, cells: int, terms: int, odd: tuple[bool, ...]) -> tuple[Array, Array]:
    """Stiffness and mass in the class whose displacement each mirror reverses, or does not."""
    z, z_weights = special.roots_legendre(2 * terms)
    flat, deep = [], []
    for axis in range(3):
        own = [odd[side] != (side == axis) for side in range(3)]
        tables = _disc_tables if plate.width is None else _rectangle_tables
        flat.append(tables(plate, cells, own, _held(plate, axis, odd[2])))
        powers = np.arange(own[2], 2 * terms, 2)
        values = np.sqrt(z_weights)[:, None] * z[:, None] ** powers
        deep.append([values, values, values * powers / z[:, None] * 2 / plate.thickness])

    def product(i: int, by_i: int, j: int, by_j: int) -> Array:
        return np.kron(deep[i][by_i].T @ deep[j][by_j], flat[i][by_i].T @ flat[j][by_j])

    law = plate.material.elasticity
    voigt = [[0, 5, 4], [5, 1, 3], [4, 3, 2]]

    def block(i: int, j: int) -> Array:
        pairs = itertools.product(range(3), repeat=2)
        moduli = [(a, b, law[voigt[i][a], voigt[j][b]]) for a, b in pairs]
        return np.asarray(sum(c * product(i, a, j, b) for a, b, c in moduli if c))

    masses = [np.kron(d[0].T @ d[0], f[2].T @ f[2]) for d, f in zip(deep, flat, strict=True)]
    stiffness = np.block([[block(i, j) for j in range(3)] for i in range(3)])
    return stiffness, plate.material.density * linalg.block_diag(*masses)


def _lowest_squares(stiffness: Array, mass: Array, count: int) -> Array:
    shift = 1e4
    factor = linalg.cho_factor(stiffness + shift * mass)
    inverse = LinearOperator(mass.shape, lambda load: linalg.cho_solve(factor, load, False, False))
    start = np.ones(len(mass))
    return np.asarray(eigsh(stiffness, count, mass, -shift, OPinv=inverse, v0=start, tol=1e-7)[0])


def solid_hz(plate: Plate, count: int, cells: int = 4, terms: int = 3) -> Array:
    """The lowest elastic modes, with `terms` powers of z in each displacement."""
    classes = itertools.product((False, True), repeat=3)
    squares = [
        _lowest_squares(*_matrices(plate, cells, terms, odd), count // 3 + 3) for odd in classes
    ]
    rigid = 6 if plate.edge == "free" else 0
    lowest = np.sort(np.concatenate(squares))[rigid : rigid + count]
    return np.asarray(np.sqrt(lowest) / (2 * math.pi))
