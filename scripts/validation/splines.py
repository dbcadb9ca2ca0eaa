"""What a Ritz solution is made of: a basis of splines, its quadrature and the eigenproblem."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import interpolate, linalg, special

from .physics import Array

DEGREE = 5


@dataclass(frozen=True)
class Basis:
    points: Array
    weights: Array
    values: list[Array]  # by order of derivative, up to 2: a row per point, a column per spline
    at_start: list[Array]  # likewise, the one row at 0

    def gram(self, left: int, right: int, factor: Array | float = 1.0) -> Array:
        """The integrals of `factor` times the products of two derivatives."""
        return self.values[left].T * (self.weights * factor) @ self.values[right]


def basis(length: float, cells: int, held_start: int = 0, held_end: int = 0) -> Basis:
    """Splines on [0, length], with that many of the value and the slope zero at each end."""
    joints = np.linspace(0, length, cells + 1)
    count = cells + DEGREE
    kept = np.eye(count)[:, held_start : count - held_end]
    splines = interpolate.BSpline(np.pad(joints, DEGREE, mode="edge"), kept, DEGREE)
    nodes, weights = special.roots_legendre(DEGREE + 3)
    half = length / cells / 2
    points = (joints[:-1, None] + half * (1 + nodes)).ravel()
    return Basis(
        points,
        np.tile(half * weights, cells),
        [splines(points, order) for order in range(3)],
        [splines(0.0, order) for order in range(3)],
    )


def quadratic_form(strains: list[Array], law: Array, weights: Array) -> Array:
    """The integral of strain . law . strain. Each strain has a row per point."""
    stacked = np.array(strains)
    stresses = np.tensordot(law, stacked, 1) * weights[:, None]
    return np.tensordot(stacked, stresses, ([0, 1], [0, 1]))


def natural_hz(stiffness: Array, mass: Array, rigid: int = 0) -> Array:
    """Ascending, without the `rigid` lowest."""
    squares = linalg.eigh(stiffness, mass, eigvals_only=True)
    if rigid and not abs(squares[rigid - 1]) < 1e-3 * squares[rigid]:
        raise ArithmeticError(f"a Ritz solution lacks one of its {rigid} rigid motions")
    return np.asarray(np.sqrt(squares[rigid:]) / (2 * math.pi))
