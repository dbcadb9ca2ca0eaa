"""The sections on the spectral engine."""

import json
from pathlib import Path

import numpy as np

from .cases import MODES, Case
from .markdown import paragraph, signed, table, worst
from .physics import Array, cents
from .program import Keys, Program

OCTAVES = (250, 500, 1000, 2000, 4000, 8000, 16000)
SECONDS = 0.4


def frequencies(program: Program, cases: list[Case]) -> list[str]:
    rows = []
    for case in cases:
        if case.instrument["type"] in ("membrane", "plate", "shell"):
            modes = program.modes(case.instrument, MODES, engine="spectral")
            errors = cents(modes.hz / case.hz[:MODES])
            rows.append([case.name, f"{modes.bandwidth:.0f}", signed(errors[0]), worst(errors)])
    return [
        "## The spectral engine's modes",
        paragraph(
            f"""The first and the worst of the lowest {MODES} modes, against the same theories. The
            engine has what those leave out: shear and rotary inertia, which flatten a plate or a
            shell, and the bending stiffness that sharpens a drum head."""
        ),
        table(["Body", "Bandwidth, Hz", "First", "Worst"], rows),
    ]


def _octaves(program: Program, preset: Keys, render: Keys) -> Array:
    samples, rate = program.render({**preset, "render": {**render, "duration": SECONDS}})
    power = np.abs(np.fft.rfft(samples)) ** 2
    hz = np.fft.rfftfreq(len(samples), 1 / rate)
    bands = [power[(hz >= centre / 2**0.5) & (hz < centre * 2**0.5)].sum() for centre in OCTAVES]
    return np.array(10 * np.log10(bands))


def levels(program: Program) -> list[str]:
    rows = []
    for name in ("crash", "ride", "gong", "tom"):
        preset = json.loads(Path(f"presets/{name}.json").read_text())
        preset["pickups"] = preset["pickups"][:1]
        own = _octaves(program, preset, {"engine": "auto"})
        others: dict[str, Keys] = {
            "`spectral`": {"engine": "spectral", "quality": "high"},
            "`leapfrog`": {"engine": "leapfrog", "quality": "high"},
        }
        for label, render in others.items():
            gaps = own - _octaves(program, preset, render)
            audible = own > own.max() - 50
            cells = [signed(gap) if heard else "" for gap, heard in zip(gaps, audible)]
            rows.append([f"`{name}`", label, *cells])
    return [
        "## The spectral engine's sound",
        paragraph(
            f"""The first {SECONDS} s of shipped presets with the default settings, less the same on
            another engine at `high`, in dB at one microphone. Octaves that are 50 dB down are left
            out. A crash and a gong are chaotic, so no two renders agree closely. Even at `high`,
            the beads' mesh is not true in the top octaves."""
        ),
        table(["Preset", "Against", *(f"{centre} Hz" for centre in OCTAVES)], rows),
    ]
