"""Frequencies in hertz by the Ritz method, for bodies with no closed form."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from .physics import HELD, Array, Edge, Material, RoundMode, with_pairs
from .splines import Basis, basis, natural_hz, quadratic_form

# A strain as a sum of terms: field, derivatives along x, derivatives along y, coefficient.
Strain = list[tuple[int, int, int, float]]
CURVATURES: list[Strain] = [[(0, 2, 0, 1.0)], [(0, 0, 2, 1.0)], [(0, 1, 1, 2.0)]]
STRETCHES: list[Strain] = [[(0, 1, 0, 1.0)], [(1, 0, 1, 1.0)], [(0, 0, 1, 1.0), (1, 1, 0, 1.0)]]


def _rectangle_stiffness(
    x: Basis, y: Basis, strains: list[Strain], law: Array, factor: Array
) -> Array:
    fields = 1 + max(term[0] for strain in strains for term in strain)
    size = x.values[0].shape[1] * y.values[0].shape[1]
    blocks = np.zeros((fields, size, fields, size))
    for i, j in np.argwhere(law):
        for field_i, x_i, y_i, scale_i in strains[i]:
            for field_j, x_j, y_j, scale_j in strains[j]:
                product = np.kron(x.gram(x_i, x_j, factor), y.gram(y_i, y_j))
                blocks[field_i, :, field_j] += law[i, j] * scale_i * scale_j * product
    return blocks.reshape(fields * size, fields * size)


@dataclass(frozen=True)
class Rectangle:
    material: Material
    length: float
    width: float
    thickness: float
    edge: Edge = "free"


def rectangle(body: Rectangle, cells: tuple[int, int]) -> Array:
    """A Kirchhoff plate's bending modes and its modes in plane stress, ascending."""
    law = body.material.plane_stress
    found = []
    for strains, fields, most_held in ((CURVATURES, 1, 2), (STRETCHES, 2, 1)):
        held = min(HELD[body.edge], most_held)
        x = basis(body.length, cells[0], held, held)
        y = basis(body.width, cells[1], held, held)
        h = np.full_like(x.points, body.thickness)
        stiffness = _rectangle_stiffness(x, y, strains, law, h**3 / 12 if fields == 1 else h)
        mass = np.kron(x.gram(0, 0, body.material.density * h), y.gram(0, 0))
        found.append(natural_hz(stiffness, np.kron(np.eye(fields), mass), 0 if held else 3))
    return np.sort(np.concatenate(found))


@dataclass(frozen=True)
class Shell:
    """A shell of revolution whose meridian is an arc or a line."""

    material: Material
    thickness: float
    length: float  # of the meridian
    curvature: float  # of the meridian; 0 for a tube or a disc
    tube_radius: float = 0.0  # 0 for a body closed at the axis
    edge: Edge = "free"  # at the meridian's end


def spherical_cap(
    material: Material, radius: float, rise: float, thickness: float, edge: Edge
) -> Shell:
    curvature = 2 * rise / (radius**2 + rise**2)
    sweep = 2 * math.atan(rise / radius)
    return Shell(material, thickness, sweep / curvature, curvature, edge=edge)


def _shell_matrices(shell: Shell, s: Basis, n: int) -> tuple[Array, Array]:
    """Sanders' thin-shell theory for u cos(n a) along the meridian, v sin(n a) round the axis and
    w cos(n a) along the normal."""
    u, v, w = ([np.kron(field, values) for values in s.values] for field in np.eye(3))
    arc = s.points[:, None]
    c = shell.curvature
    tilt = c * arc + (math.pi / 2 if shell.tube_radius else 0.0)
    sin, cos = np.sin(tilt), np.cos(tilt)
    r = np.full_like(arc, shell.tube_radius) if shell.tube_radius else arc * np.sinc(tilt / math.pi)
    stretches = [
        u[1] + c * w[0],
        (n * v[0] + cos * u[0] + sin * w[0]) / r,
        v[1] - (cos * v[0] + n * u[0]) / r,
    ]
    turn_along = c * u[0] - w[1]
    turn_round = (n * w[0] + sin * v[0]) / r
    turn_round_slope = (n * w[1] + sin * v[1] + c * cos * v[0] - cos * turn_round) / r
    spin = (v[1] + (cos * v[0] + n * u[0]) / r) / 2
    curvatures = [
        c * u[1] - w[2],
        (n * turn_round + cos * turn_along) / r,
        turn_round_slope - (cos * turn_round + n * turn_along) / r + (sin / r - c) * spin,
    ]
    h, law, area = shell.thickness, shell.material.plane_stress, s.weights * r[:, 0]
    stiffness = quadratic_form(stretches, law * h, area)
    stiffness += quadratic_form(curvatures, law * h**3 / 12, area)
    inertia = np.eye(3) * shell.material.density * h
    return stiffness, quadratic_form([u[0], v[0], w[0]], inertia, area)


def _admissible(shell: Shell, s: Basis, n: int) -> Array:
    """Columns spanning the motions that are smooth at the axis and that the edge allows."""
    count = s.values[0].shape[1]
    u, v, w = ([np.kron(field, values) for values in s.at_start] for field in np.eye(3))
    rows = [np.zeros(3 * count)]
    if not shell.tube_radius:
        rows += {0: [u[0], v[0], w[1]], 1: [u[0] + v[0], w[0]]}.get(n, [u[0], v[0], w[0], w[1]])
    if shell.edge != "free":
        # At the end, only the last spline has a value, and only the last two a slope.
        last = [count - 1, 2 * count - 1, *range(3 * count - HELD[shell.edge], 3 * count)]
        rows += list(np.eye(3 * count)[last])
    return np.asarray(linalg.null_space(np.array(rows)))


def shell_of_revolution(shell: Shell, cells: int) -> list[RoundMode]:
    """The lowest few modes with each number of nodal diameters up to 15."""
    s = basis(shell.length, cells)
    modes = []
    for n in range(16):
        allowed = _admissible(shell, s, n)
        stiffness, mass = (allowed.T @ matrix @ allowed for matrix in _shell_matrices(shell, s, n))
        rigid = 2 if n < 2 and shell.edge == "free" else 0
        modes += [RoundMode(hz, n) for hz in natural_hz(stiffness, mass, rigid)[:8]]
    return with_pairs(modes)
