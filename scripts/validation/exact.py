"""Frequencies in hertz from closed forms and the roots of Bessel functions, ascending."""

import math

import numpy as np
from scipy import optimize, special

from .physics import Array, Edge, Material, RoundMode, Skin, Wire, with_pairs

# Enough for the lowest 300 modes of a round or squarish body.
ORDERS = 36


def string(wire: Wire, count: int, sliding: bool = False) -> Array:
    """Both polarisations of each partial. One sliding end leaves odd quarter waves."""
    k = (np.arange(1, count + 1) - (0.5 if sliding else 0.0)) * math.pi / wire.length
    line_density = wire.material.density * wire.section
    omega = k * np.sqrt((wire.tension + wire.rigidity * k**2) / line_density)
    return np.repeat(omega / (2 * math.pi), 2)


def chain(beads: int, mass: float, stiffness: float, tension: float, gap: float) -> Array:
    """Equal beads between two anchors: two families of modes across the chain and one along it."""
    shape = np.sin(np.arange(1, beads + 1) * math.pi / (2 * (beads + 1))) / math.pi
    springs = np.array([tension / gap, tension / gap, stiffness])
    return np.sort(np.outer(np.sqrt(springs / mass), shape), axis=None)


def _sine_wavenumbers(length: float, width: float) -> Array:
    halves = np.arange(1, ORDERS) * math.pi
    return np.sort(np.hypot(halves[:, None] / length, halves / width), axis=None)


def rectangular_membrane(skin: Skin, length: float, width: float) -> Array:
    return _sine_wavenumbers(length, width) * skin.wave_speed / (2 * math.pi)


def pinned_rectangle(material: Material, length: float, width: float, thickness: float) -> Array:
    constant = material.bending_constant(thickness)
    return _sine_wavenumbers(length, width) ** 2 * constant / (2 * math.pi)


def round_membrane(skin: Skin, radius: float) -> list[RoundMode]:
    scale = skin.wave_speed / (2 * math.pi * radius)
    return with_pairs(
        [RoundMode(scale * root, n) for n in range(ORDERS) for root in special.jn_zeros(n, ORDERS)]
    )


def _rim_determinant(x: Array, n: int, edge: Edge, poisson: float) -> Array:
    """Zero where a sum of J_n(x r) and I_n(x r) meets both conditions of the edge at r = 1."""
    columns = []
    for value, slope, sign in (
        (special.jv(n, x), x * special.jvp(n, x), -1),
        (special.iv(n, x), x * special.ivp(n, x), 1),
    ):
        moment = sign * x**2 * value - (1 - poisson) * (slope - n**2 * value)
        shear = sign * x**2 * slope - (1 - poisson) * n**2 * (slope - value)
        conditions = {"clamped": (value, slope), "pinned": (value, moment), "free": (moment, shear)}
        columns.append(conditions[edge])
    return np.asarray(columns[0][0] * columns[1][1] - columns[0][1] * columns[1][0])


def disc(material: Material, radius: float, thickness: float, edge: Edge) -> list[RoundMode]:
    """The bending modes of a Kirchhoff plate."""
    scale = material.bending_constant(thickness) / (2 * math.pi * radius**2)
    modes = []
    for n in range(ORDERS):
        grid = np.arange(max(1.0, n / 2), ORDERS, 0.25)
        signs = np.sign(_rim_determinant(grid, n, edge, material.poisson))
        for i in np.flatnonzero(signs[:-1] != signs[1:]):
            root = optimize.brentq(
                _rim_determinant, grid[i], grid[i + 1], args=(n, edge, material.poisson)
            )
            modes.append(RoundMode(scale * root**2, n))
    return with_pairs(modes)
