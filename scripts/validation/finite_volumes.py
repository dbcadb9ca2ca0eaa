"""Air round thin discs and cylinders on one axis, by finite volumes in r and z.

It shares nothing with the program's boundary elements. The cells shrink towards every edge, and
outside a box they grow along a complex direction, which absorbs outgoing waves. Time goes as
exp(i omega t), and the field as cos(n theta).
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.interpolate import RegularGridInterpolator
from scipy.sparse import linalg

from .physics import AIR_DENSITY, SOUND_SPEED, Array, Phasors

Point: TypeAlias = tuple[float, float]  # r and z


@dataclass(frozen=True)
class Sheet:
    """A disc that moves along z, in shapes that are its modes in a vacuum."""

    radius: float
    height: float
    surface_density: float
    shapes: Callable[[Array], Array]  # a column for each, at the given radii
    omegas: Array


def _faces(edges: Iterable[float], spacing: float, refinement: int) -> Array:
    """Through every edge, and closer together there."""
    ordered = sorted(set(edges))
    faces = [np.array(ordered[:1])]
    for low, high in zip(ordered, ordered[1:]):
        count = refinement * max(6, math.ceil((high - low) / spacing))
        along = np.arange(1, count + 1) / count
        faces.append(low + (high - low) * (along - np.sin(2 * np.pi * along) / (2 * np.pi)))
    return np.concatenate(faces)


def _outside(spacing: float, refinement: int) -> tuple[Array, Phasors]:
    """Distances from the body: a real margin, and then the absorbing layer."""
    along = np.arange(1, 8 * refinement + 1) / (8 * refinement)
    margin = 3 * spacing * along**3
    growth = np.exp(0.35 * np.arange(1, 20 * refinement + 1) / refinement) - 1
    return margin, margin[-1] + 3 * spacing * growth * np.exp(-0.25j * np.pi)


class Grid:
    """`walls` are profiles whose pieces run along r or along z."""

    def __init__(
        self,
        sheets: Sequence[Sheet],
        walls: Sequence[Sequence[Point]],
        harmonic: int,
        spacing: float,
        refinement: int,
    ) -> None:
        profiles = [*walls, *([(0.0, own.height), (own.radius, own.height)] for own in sheets)]
        corners = [point for profile in profiles for point in profile]
        radii = _faces([0.0, *(r for r, _ in corners)], spacing, refinement)
        heights = _faces((z for _, z in corners), spacing, refinement)
        beyond = np.concatenate(_outside(spacing, refinement))
        self._r = np.concatenate([radii, radii[-1] + beyond])
        self._z = np.concatenate([heights[0] - beyond[::-1], heights, heights[-1] + beyond])
        self._r_mid = (self._r[1:] + self._r[:-1]) / 2
        self._z_mid = (self._z[1:] + self._z[:-1]) / 2
        self._cells = np.arange(len(self._r_mid) * len(self._z_mid)).reshape(len(self._r_mid), -1)
        self._areas = self._r_mid * np.diff(self._r)  # per radian
        self._harmonic = harmonic
        self._pieces = [piece for profile in profiles for piece in zip(profile, profile[1:])]
        self._volumes = np.outer(self._areas, np.diff(self._z)).ravel()
        self._laplacian = self._assemble()
        self._sheets = sheets

    def _closed(self, piece: tuple[Point, Point]) -> tuple[bool, int, NDArray[np.bool_]]:
        """Whether it is flat, the index of the cells before it, and those that it runs along."""
        (r0, z0), (r1, z1) = piece
        flat = z0 == z1
        faces, at = (self._z, z0) if flat else (self._r, r0)
        along, ends = (self._r_mid.real, (r0, r1)) if flat else (self._z_mid.real, (z0, z1))
        return flat, int(np.argmin(abs(faces - at))) - 1, (min(ends) < along) & (along < max(ends))

    def _assemble(self) -> sparse.spmatrix:
        radial = np.outer(self._r[1:-1] / np.diff(self._r_mid), np.diff(self._z))
        axial = np.outer(self._areas, 1 / np.diff(self._z_mid))
        for flat, before, along in map(self._closed, self._pieces):
            (axial.T if flat else radial)[before, along] = 0
        ones = sparse.identity(self._cells.size, format="csr")
        cells = self._cells
        differences = sparse.vstack(
            [
                ones[cells[1:].ravel()] - ones[cells[:-1].ravel()],
                ones[cells[:, 1:].ravel()] - ones[cells[:, :-1].ravel()],
            ]
        )
        openings = sparse.diags(np.concatenate([radial.ravel(), axial.ravel()]))
        turning = np.repeat((self._harmonic / self._r_mid) ** 2, cells.shape[1]) * self._volumes
        return differences.T @ openings @ differences + sparse.diags(turning)

    def _sources(self, sheet: Sheet) -> tuple[Array, Array]:
        """The volume that each shape pushes into each cell, and its mass, per radian."""
        _, below, along = self._closed(((0.0, sheet.height), (sheet.radius, sheet.height)))
        shapes = sheet.shapes(self._r_mid[along].real)
        swept = self._areas[along].real[:, None] * shapes
        sources = np.zeros((self._cells.size, shapes.shape[1]))
        sources[self._cells[along, below + 1]] = swept
        sources[self._cells[along, below]] = -swept
        return sources, sheet.surface_density * np.sum(swept * shapes, axis=0)

    def modes(self, hz: float, count: int) -> Phasors:
        """The complex angular frequencies nearest to `hz`, of the sheets and the air together."""
        stiffness, mass = self._laplacian, sparse.diags(self._volumes / SOUND_SPEED**2)
        if self._sheets:
            columns, masses = zip(*map(self._sources, self._sheets))
            sources = sparse.csr_matrix(np.hstack(columns))
            own = np.concatenate(masses)
            squares = np.concatenate([sheet.omegas for sheet in self._sheets]) ** 2
            stiffness = sparse.bmat([[stiffness, None], [sources.T, sparse.diags(own * squares)]])
            mass = sparse.bmat([[mass, -AIR_DENSITY * sources], [None, sparse.diags(own)]])
        shift = (2 * np.pi * hz) ** 2
        factors = linalg.splu((stiffness - shift * mass).tocsc())
        mass = mass.tocsr()
        inverse = linalg.LinearOperator(
            mass.shape, lambda x: factors.solve(mass @ x), dtype=complex
        )
        start = np.ones(mass.shape[0], dtype=complex)
        values = linalg.eigs(inverse, count, v0=start, ncv=2 * count + 6, tol=1e-6)[0]
        return np.asarray(np.sqrt(shift + 1 / values[np.argsort(-abs(values))]))

    def pressures(self, hz: float, points: Sequence[Point]) -> Phasors:
        """For a unit acceleration of the first sheet's first shape, with no nodal diameter."""
        wavenumber = 2 * np.pi * hz / SOUND_SPEED
        source = self._sources(self._sheets[0])[0][:, 0]
        matrix = (self._laplacian - wavenumber**2 * sparse.diags(self._volumes)).tocsc()
        field = linalg.spsolve(matrix, AIR_DENSITY * source.astype(complex))
        grid = field.reshape(self._cells.shape)
        return np.array([self._pressure(grid, wavenumber, point) for point in points])

    def _pressure(self, field: Phasors, wavenumber: float, point: Point) -> complex:
        """From the cells where they are real, and elsewhere from the jumps across the surfaces."""
        r_real, z_real = self._r_mid.imag == 0, self._z_mid.imag == 0
        radii, heights = self._r_mid[r_real].real, self._z_mid[z_real].real
        if point[0] < radii[-1] and heights[0] < point[1] < heights[-1]:
            real = field[np.ix_(r_real, z_real)]
            cells = RegularGridInterpolator((radii, heights), real, "linear", False, None)
            return complex(cells([point])[0])
        return sum(self._double_layer(field, wavenumber, piece, point) for piece in self._pieces)

    def _double_layer(
        self, field: Phasors, wavenumber: float, piece: tuple[Point, Point], point: Point
    ) -> complex:
        flat, before, along = self._closed(piece)
        cosines = np.cos(np.pi * (np.arange(48) + 0.5) / 48)[:, None]
        if flat:
            jumps = field[along, before + 1] - field[along, before]
            r, z, areas = self._r_mid[along], piece[0][1], self._areas[along]
            ahead = point[1] - z
        else:
            jumps = field[before + 1, along] - field[before, along]
            r, z = piece[0][0], self._z_mid[along]
            areas, ahead = r * np.diff(self._z)[along], point[0] * cosines - r
        distances = np.sqrt(point[0] ** 2 + r**2 - 2 * point[0] * r * cosines + (point[1] - z) ** 2)
        phases = 1j * wavenumber * distances
        kernel = ahead * (1 + phases) * np.exp(-phases) / (2 * distances**3)
        return complex(np.sum(kernel.mean(axis=0) * areas * jumps))


def extrapolated(find: Callable[[int], Phasors]) -> Phasors:
    """Richardson's extrapolation from two refinements, for an error of the second order."""
    return np.asarray((9 * find(3) - 4 * find(2)) / 5, dtype=np.complex128)
