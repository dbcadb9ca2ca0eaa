"""The section on wooden and thick plates, against Ritz solutions of three-dimensional elasticity."""

import dataclasses

from .markdown import paragraph, table, worst
from .physics import cents
from .program import QUALITIES, Keys, Program
from .solid_plates import Orthotropic, Plate, solid_hz

MODES = 12
SPRUCE = Orthotropic((11e9, 0.86e9, 0.47e9), (0.7e9, 0.67e9, 0.033e9), (0.37, 0.47, 0.44), 420)
HARDWOOD = Orthotropic((13e9, 1.4e9, 0.7e9), (1.1e9, 0.8e9, 0.27e9), (0.3, 0.6, 0.6), 760)
ALUMINIUM = Orthotropic((69e9, 69e9, 69e9), (25.94e9, 25.94e9, 25.94e9), (0.33, 0.33, 0.33), 2700)
PLATES = {
    "spruce, 420 by 190 by 3, free": Plate(SPRUCE, 0.42, 0.19, 0.003),
    "spruce, 460 by 330 by 4, clamped": Plate(SPRUCE, 0.46, 0.33, 0.004, "clamped"),
    "spruce, 300 by 200 by 8, pinned": Plate(SPRUCE, 0.3, 0.2, 0.008, "pinned"),
    "spruce disc, 300 by 3, free": Plate(SPRUCE, 0.3, None, 0.003),
    "hardwood disc, 200 by 8, clamped": Plate(HARDWOOD, 0.2, None, 0.008, "clamped"),
    "hardwood, 150 by 80 by 30, free": Plate(HARDWOOD, 0.15, 0.08, 0.03),
    "aluminium, 200 by 200 by 40, clamped": Plate(ALUMINIUM, 0.2, 0.2, 0.04, "clamped"),
}


def _instrument(plate: Plate) -> Keys:
    sides: Keys = (
        {"radius": plate.length / 2}
        if plate.width is None
        else {"length": plate.length, "width": plate.width}
    )
    return {
        "type": "plate",
        "material": dataclasses.asdict(plate.material),
        "thickness": plate.thickness,
        "edge": plate.edge,
        "damping": "none",
        **sides,
    }


def convergence(program: Program) -> list[str]:
    rows = []
    for name, plate in PLATES.items():
        exact = solid_hz(plate, MODES, cells=6)
        found = [
            program.modes(_instrument(plate), MODES, quality, engine="auto").hz
            for quality in QUALITIES[:2]
        ]
        beads = program.modes(_instrument(plate), MODES).hz
        errors = [worst(cents(hz / exact)) for hz in found]
        rows.append([name, *errors, worst(cents(beads / exact), 0)])
    return [
        "## Wooden and thick plates",
        paragraph(
            f"""The worst of the lowest {MODES} modes, against a Ritz solution of three-dimensional
            elasticity on quartic splines. Beads are a thin plate, and lack most of the shear."""
        ),
        table(["Plate, mm", "`auto`, draft", "`auto`, normal", "Beads"], rows),
    ]
