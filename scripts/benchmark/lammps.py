"""The benchmark sheet as LAMMPS can have it: harmonic bonds, and a dihedral across each bond."""

import math
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from . import bodies
from .timing import Pair, Run

Site = tuple[int, int]  # along a row and across the rows, on axes 60 degrees apart
NEIGHBOURS: list[Site] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)]
SINE = math.sqrt(3) / 2


def _elements(numbers: dict[Site, int]) -> Iterator[tuple[int, int, list[int]]]:
    """Each bond's ends, and the beads on either side of it."""
    for (i, j), first in numbers.items():
        ring = [numbers.get((i + di, j + dj)) for di, dj in NEIGHBOURS]
        for k, second in enumerate(ring[:3]):
            if second:
                yield first, second, [wing for wing in (ring[k - 1], ring[k + 1]) if wing]


def _data(columns: int, cell: float, mass: float) -> tuple[str, int]:
    rows = round(bodies.WIDTH / (cell * SINE)) + 1
    sites = [(column - row // 2, row) for row in range(rows) for column in range(columns)]
    numbers = {site: number for number, site in enumerate(sites, 1)}
    bonds = list(_elements(numbers))
    hinges = [(wings[0], a, b, wings[1]) for a, b, wings in bonds if len(wings) == 2]
    text = f"sheet\n\n{len(sites)} atoms\n{len(bonds)} bonds\n{len(hinges)} dihedrals\n"
    text += "2 atom types\n1 bond types\n1 dihedral types\n"
    text += "".join(f"-1 1 {axis}lo {axis}hi\n" for axis in "xyz")
    text += f"\nMasses\n\n1 {mass}\n2 {mass}\n\nAtoms\n\n"
    for (i, j), number in numbers.items():
        inner = 0 < j < rows - 1 and 0 < i + j // 2 < columns - 1
        text += f"{number} 1 {1 if inner else 2} {(i + j / 2) * cell} {j * cell * SINE} 0\n"
    text += "\nBonds\n\n" + "".join(f"{n} 1 {a} {b}\n" for n, (a, b, _) in enumerate(bonds, 1))
    text += "\nDihedrals\n\n"
    text += "".join(f"{n} 1 {a} {b} {c} {d}\n" for n, (a, b, c, d) in enumerate(hinges, 1))
    return text, len(sites)


def pair(folder: Path, columns: int, duration: float) -> Pair:
    cell = bodies.spacing(columns)
    mass = bodies.DENSITY * bodies.THICKNESS * SINE * cell**2
    spring = SINE * bodies.YOUNG * bodies.THICKNESS
    rigidity = bodies.YOUNG * bodies.THICKNESS**3 / (12 * (1 - bodies.POISSON**2))
    dt = 1 / (44100 * math.ceil(math.sqrt(6 * spring / mass) / 1.8 / 44100))
    data, beads = _data(columns, cell, mass)
    (folder / f"{columns}.data").write_text(data)
    script = f"""
        units si
        boundary f f f
        atom_style molecular
        atom_modify sort 0 0
        read_data {columns}.data
        bond_style harmonic
        bond_coeff 1 {spring / 2} {cell}
        dihedral_style harmonic
        dihedral_coeff 1 {rigidity / SINE} 1 1
        neighbor 0 nsq
        neigh_modify once yes
        comm_modify cutoff {3 * cell}
        group inner type 1
        region blow sphere 0.15 0.13 0 0.02 units box
        group struck region blow
        velocity struck set 0 0 3 units box
        fix 1 inner nve
        fix 2 inner viscous {2 * mass}
        timestep {dt}
    """

    def render(length: float) -> Run:
        since = time.monotonic()
        subprocess.run(
            ["lmp", "-log", "none", "-screen", "none"],
            input=f"{script}\nrun {round(length / dt)}\n",
            cwd=folder,
            text=True,
            check=True,
        )
        return Run(time.monotonic() - since, {"beads": beads, "dt": dt})

    return Pair(render, duration)
