"""Measures how near `beadsynth fit` comes, and prints the tables of docs/fitting.md.

Usage, from the top folder: python3 scripts/fits.py [hidden] [recorded]
BEADSYNTH names the program. The recordings are those of Debian's hydrogen-drumkits and
sonic-pi-samples, which must be installed. Two fits run at a time.
"""

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import wavfile

PROGRAM = os.environ.get("BEADSYNTH", "build/beadsynth")
HYDROGEN = Path("/usr/share/hydrogen/data/drumkits")
SONIC_PI = Path("/usr/share/sonic-pi/samples")
NOISE_DB = -50.0
LOUD_DB = -35.0

# Each preset, the seconds of it that are rendered, and a factor on its stroke's strength.
HIDDEN = [
    ("tom", 2.0, 1.0),
    ("tom", 2.0, 0.2),
    ("timpani", 4.0, 1.0),
    ("marimba", 2.5, 1.0),
    ("glockenspiel", 4.0, 1.0),
    ("church-bell", 6.0, 1.0),
    ("singing-bowl", 6.0, 1.0),
    ("steel-string", 4.0, 1.0),
]
RECORDED = [
    ("cowbell", SONIC_PI / "drum_cowbell.flac"),
    ("tom", HYDROGEN / "ForzeeStereo/TomMid-1.wav"),
    ("tom", SONIC_PI / "drum_tom_hi_soft.flac"),
    ("singing-bowl", SONIC_PI / "perc_bell.flac"),
    ("singing-bowl", SONIC_PI / "perc_bell2.flac"),
    ("singing-bowl", HYDROGEN / "ForzeeStereo/AgogoHigh-2.wav"),
    ("wine-glass", HYDROGEN / "Gimme A Hand 1.0/WaterglassHi-Med.wav"),
    ("xylophone", HYDROGEN / "Gimme A Hand 1.0/Clave-Med.wav"),
    ("splash", HYDROGEN / "ForzeeStereo/Splash10-2.wav"),
    ("splash", SONIC_PI / "drum_splash_soft.flac"),
]


def _json(*words: str) -> Any:
    result = subprocess.run([PROGRAM, *words, "--json"], stdout=subprocess.PIPE, check=True)
    return json.loads(result.stdout)


def _vary(preset: Any, random: np.random.Generator) -> None:
    """Changes the body, its damping and its stroke by chance."""

    def factor(most: float) -> float:
        return float(np.exp(random.uniform(-most, most)))

    whole = preset["instrument"]
    for body in [part["instrument"] for part in whole.get("parts", [{"instrument": whole}])]:
        if body["type"] == "wall":
            continue
        del body["spacing"]
        if body["type"] == "bar":
            old, depth = body["thickness"], factor(0.15)
            for key in ("length", "width", "thickness"):
                body[key] *= factor(0.12)
            for cut in body.get("undercut", []):
                cut[1] = body["thickness"] * (cut[1] / old) ** depth
        elif body["type"] == "shell":
            size, height, wall = factor(0.15), factor(0.06), factor(0.12)
            body["profile"] = [
                [r * size, z * size * height, t * size * wall * factor(0.05)]
                for r, z, t in body["profile"]
            ]
            body["asymmetry"] *= factor(0.7)
        else:
            body["tension"] *= factor(0.3)
            body["diameter" if body["type"] == "string" else "thickness"] *= factor(0.2)
        ring = factor(0.4)
        body["damping"]["t60"] = [[hz, t60 * ring] for hz, t60 in body["damping"]["t60"]]
    stroke = preset["play"][0]
    if stroke["type"] == "strike":
        stroke["at"][0] = min(stroke["at"][0] * factor(0.08), 0.99)
        stroke["mallet"]["stiffness"] *= factor(1.0)
    else:
        stroke["at"] *= factor(0.3)


def _render(preset: Path, seconds: float) -> Path:
    audio = preset.with_suffix(".wav")
    options = ["--duration", str(seconds), "--bits", "16", "--peak", "-3", "--no-trace"]
    _json("render", str(preset), str(audio), *options)
    return audio


def _with_noise(audio: Path, random: np.random.Generator) -> Path:
    """The noise starts a quarter of a second before the stroke."""
    rate, samples = wavfile.read(audio)
    padded = np.concatenate([np.zeros((rate // 4, *samples.shape[1:])), samples / 32768])
    padded += abs(padded).max() * 10 ** (NOISE_DB / 20) * random.standard_normal(padded.shape)
    noisy = audio.with_name("noisy.wav")
    wavfile.write(noisy, rate, padded.astype(np.float32))
    return noisy


def _true_errors(hidden: Path, fitted: Path, fit: Any) -> list[float]:
    """Cents from the hidden body's mode at each loud partial to the fitted body's nearest mode."""
    wanted, found = (
        np.array([mode["hz"] for mode in _json("modes", str(path), "--count", "120")["modes"]])
        for path in (hidden, fitted)
    )
    heard = [partial["recorded"] for partial in fit["partials"]]
    loud = [p["hz"] for p in heard if p["db"] > LOUD_DB and p["hz"] < min(wanted[-1], found[-1])]
    modes = {wanted[abs(wanted - hz).argmin()] for hz in loud}
    return [abs(1200 * np.log2(found / hz)).min() for hz in modes]


def _hidden_row(case: tuple[str, float, float]) -> str:
    name, seconds, strength = case
    random = np.random.default_rng(list(name.encode()))
    preset = _json("show", name, "--resolved")
    preset.pop("by_note", None)
    _vary(preset, random)
    stroke = preset["play"][0]
    stroke["speed" if "speed" in stroke else "amplitude"] *= strength
    with tempfile.TemporaryDirectory() as folder:
        hidden, fitted = Path(folder, "hidden.json"), Path(folder, "fitted.json")
        hidden.write_text(json.dumps(preset))
        noisy = _with_noise(_render(hidden, seconds), random)
        fit = _json("fit", name, str(noisy), str(fitted), "--no-trim")
        gaps = _true_errors(hidden, fitted, fit)
    errors = fit["errors"]
    cells = [
        f"`{name}`" + ("" if strength == 1 else f", at {strength:g} of its speed"),
        f"{errors['before']['worst_cents']:.0f}",
        str(len(gaps)),
        f"{np.median(gaps):.1f}",
        f"{max(gaps):.1f}",
        f"{errors['after']['db']:.1f}",
        f"{100 * (errors['after']['t60_ratio'] - 1):.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def _recorded_row(case: tuple[str, Path]) -> str:
    name, path = case
    with tempfile.TemporaryDirectory() as folder:
        fit = _json("fit", name, str(path), str(Path(folder, "fitted.json")))
    stages = [fit["errors"][stage] for stage in ("physics", "after")]
    by_bands = fit["method"] == "bands"
    paired = f"{sum(p['paired'] for p in fit['partials'])} of {len(fit['partials'])}"
    verdict = "no" + (f": try `{fit['suggestion']}`" if fit["suggestion"] else "")
    cells = [
        f"`{path.stem}`",
        f"`{name}`",
        "bands" if by_bands else f"{paired}, {100 * fit['paired_share']:.0f}%",
        "" if by_bands else ", ".join(f"{stage['cents']:.1f}" for stage in stages),
        ", ".join(f"{stage['db']:.1f}" for stage in stages),
        ", ".join(f"{100 * (stage['t60_ratio'] - 1):.0f}" for stage in stages),
        "yes" if fit["near"] else verdict,
    ]
    return f"| {' | '.join(cells)} |"


def main() -> int:
    tables = sys.argv[1:] or ["hidden", "recorded"]
    with ThreadPoolExecutor(2) as pool:
        hidden = pool.map(_hidden_row, HIDDEN if "hidden" in tables else [])
        recorded = pool.map(_recorded_row, RECORDED if "recorded" in tables else [])
        for rows in (hidden, recorded):
            for row in rows:
                print(row, flush=True)
            print()
    return 0


if __name__ == "__main__":
    sys.exit(main())
