"""Writes the meshes that the shipped presets use. Lengths are in millimetres.

Usage, from the top folder: python3 scripts/meshes.py [FOLDER]     into presets/
"""

import math
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from pathlib import Path

Point = tuple[float, float, float]
Face = Sequence[Point]


def _loft(rings: Sequence[Sequence[Point]]) -> Iterator[Face]:
    """Quadrilaterals between closed rings of equally many points."""
    for inner, outer in pairwise(rings):
        for i in range(len(inner)):
            yield inner[i - 1], outer[i - 1], outer[i], inner[i]


def _angles(count: int) -> list[float]:
    return [2 * math.pi * i / count for i in range(count)]


def cowbell() -> Iterator[Face]:
    """A flattened, flaring tube along x, closed at x = 0 and open at its mouth."""

    def section(x: float, width: float, height: float) -> list[Point]:
        # Two arched faces meet two narrow, flat sides.
        steps = [i / 6 - 1 for i in range(13)]
        top = [(x, u * width / 2, height / 2 * (1 - 0.35 * u * u)) for u in steps]
        return top + [(x, -y, -z) for _, y, z in top]

    rings = [section(0, 68, 32), section(160, 108, 62)]
    yield rings[0]
    yield from _loft(rings)


def woodblock() -> Iterator[Face]:
    """A block with its grain along x, and a slot cut into its front under a thin tongue."""
    cuts = ((-85, -72, 72, 85), (-33, 21, 33), (0, 30, 38, 45))
    cells = set(product(range(3), range(2), range(3))) - {(1, 0, 1)}
    for cell, axis, side in product(sorted(cells), range(3), (0, 1)):
        if tuple(c + (2 * side - 1) * (k == axis) for k, c in enumerate(cell)) not in cells:
            corners = []
            for steps in ((side, 0, 0), (side, 1, 0), (side, 1, 1), (side, 0, 1)):
                x, y, z = (cuts[k][cell[k] + steps[(k - axis) % 3]] for k in range(3))
                corners.append((x, y, z))
            yield corners[:: 2 * side - 1]


def handpan() -> Iterator[Face]:
    """One elliptical note field, very slightly arched, with a dimple in its middle."""
    # The aspect and the rise were solved for together, to put the first three modes at 1 : 2 : 3
    # in 0.9 mm steel. A longer field lowers the second and raises the third; an arch lowers both.
    aspect, rise, dimple = 1.481, 0.172, 3.0

    def ring(r: float) -> list[Point]:
        z = rise * (1 - r * r) - dimple * max(0, 1 - (r / 0.25) ** 2) ** 2
        return [(60 * aspect * r * math.cos(a), 60 * r * math.sin(a), z) for a in _angles(48)]

    rings = [ring(r) for r in (0.04, 0.08, 0.12, 0.16, 0.2, 0.25, 0.4, 0.55, 0.7, 0.85, 1)]
    yield rings[0]
    yield from _loft(rings)


def write_obj(path: Path, faces: Iterator[Face]) -> None:
    numbers: dict[str, int] = {}
    lines = []
    for face in faces:
        vertices = ["v " + " ".join(f"{round(c, 3) + 0:g}" for c in point) for point in face]
        indices = [numbers.setdefault(vertex, len(numbers) + 1) for vertex in vertices]
        lines.append("f " + " ".join(map(str, indices)))
    header = "# In millimetres. Written by scripts/meshes.py."
    path.write_text("\n".join([header, *numbers, *lines]) + "\n", encoding="utf-8")


if __name__ == "__main__":
    folder = Path(sys.argv[1] if len(sys.argv) > 1 else "presets")
    for shape in (cowbell, woodblock, handpan):
        write_obj(folder / f"{shape.__name__}.obj", shape())
