"""Networks of sheets on meshes that are no regular lattice. Each mesh depends only on its size."""

import dataclasses
import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay

from .physics import Array, Material
from .program import Keys


@dataclass(frozen=True)
class Mesh:
    points: Array
    triangles: NDArray[np.int64]
    pinned: NDArray[np.bool_]

    def network(self, material: Material, thickness: float) -> Keys:
        beads: list[Keys] = [
            {"position": point.tolist(), "pinned": bool(pinned)}
            for point, pinned in zip(self.points, self.pinned)
        ]
        sheet: Keys = {
            "triangles": self.triangles.tolist(),
            "thickness": thickness,
            "material": dataclasses.asdict(material),
        }
        return {"type": "network", "beads": beads, "sheets": [sheet]}


def _grid(columns: int, rows: int, jitter: float) -> tuple[Array, NDArray[np.bool_]]:
    """Points of the unit square, and which are on its rim. The others are moved at random."""
    steps = np.array([(i, j) for j in range(rows + 1) for i in range(columns + 1)], dtype=float)
    rim = np.asarray(((steps == 0) | (steps == (columns, rows))).any(axis=1))
    moves = np.zeros((len(steps), 2))
    moves[~rim] = np.random.default_rng(1).uniform(-jitter, jitter, (int(np.sum(~rim)), 2))
    return (steps + moves) / (columns, rows), rim


def rectangle(length: float, width: float, spacing: float, jitter: float, pinned: bool) -> Mesh:
    """Squares with alternating diagonals, or with a jitter, in spacings, Delaunay's triangles."""
    columns, rows = round(length / spacing), round(width / spacing)
    fractions, rim = _grid(columns, rows, jitter)
    points = fractions * (length, width)
    triangles = []
    for i, j in np.ndindex(columns, rows):
        low = j * (columns + 1) + i
        square = np.roll([low, low + 1, low + columns + 2, low + columns + 1], (i + j) % 2)
        triangles += [square[:3], square[[0, 2, 3]]]
    chosen = Delaunay(points).simplices if jitter else np.array(triangles)
    return Mesh(np.pad(points, ((0, 0), (0, 1))), chosen, rim & pinned)


def square_tube(side: float, length: float, spacing: float) -> Mesh:
    """Four jittered walls that are folded round z, and pinned at both ends."""
    columns, rows = round(side / spacing), round(length / spacing)
    fractions, _ = _grid(columns, rows, 0.25)
    wall = np.column_stack([fractions[:, 0] - 0.5, np.full(len(fractions), -0.5), fractions[:, 1]])
    quarter = np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]])
    walls = np.vstack([wall @ np.linalg.matrix_power(quarter, k) for k in range(4)])
    points, numbers = np.unique(walls.round(12) + 0.0, axis=0, return_inverse=True)
    own = Delaunay(fractions * (side, length)).simplices
    triangles = numbers.ravel()[np.vstack([own + k * len(wall) for k in range(4)])]
    return Mesh(points * (side, side, length), triangles, np.isin(points[:, 2], (0, 1)))


def hemisphere(radius: float, spacing: float) -> Mesh:
    """Jittered rings, each turned against the last, and free at the rim."""
    rings = round(math.pi / 2 * radius / spacing)
    random = np.random.default_rng(1)
    places = [(0.0, 0.0)]
    for ring in range(1, rings + 1):
        count = round(4 * rings * math.sin(math.pi / 2 * ring / rings))
        for k in range(count):
            down, around = random.uniform(-0.2, 0.2, 2)
            polar = math.pi / 2 * (ring + down * (ring < rings)) / rings
            places.append((polar, 2 * math.pi * (k + around + 0.37 * ring) / count))
    polars, azimuths = np.array(places).T
    plan = np.column_stack([np.cos(azimuths), np.sin(azimuths)])
    points = radius * np.column_stack([plan * np.sin(polars)[:, None], np.cos(polars)])
    stereographic = plan * np.tan(polars / 2)[:, None]
    return Mesh(points, Delaunay(stereographic).simplices, np.zeros(len(points), dtype=bool))
