"""Runs beadsynth on presets given as dictionaries, in a vacuum unless they have `air`."""

import csv
import dataclasses
import json
import subprocess
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from scipy.io import wavfile

from .physics import Array, Material

Json: TypeAlias = "float | str | Sequence[Json] | Mapping[str, Json]"
Keys: TypeAlias = dict[str, Json]
Quality: TypeAlias = Literal["draft", "normal", "high"]
QUALITIES: tuple[Quality, ...] = ("draft", "normal", "high")


def body(kind: str, material: Material, **keys: Json) -> Keys:
    """An undamped instrument, since damping moves the pitch a little."""
    return {"type": kind, "material": dataclasses.asdict(material), "damping": "none", **keys}


@dataclass(frozen=True)
class Modes:
    beads: int
    bandwidth: float  # Hz; infinite where there is no mesh
    hz: Array
    excitation: Array  # by the stroke, dB against the strongest


@dataclass(frozen=True)
class Recording:
    channels: Array  # a column for each pickup, in SI units
    rate: int
    radiated: Array  # J so far by the ledger, every millisecond
    crossover: float  # Hz, where boundary elements end


class Program:
    def __init__(self, path: Path) -> None:
        self._path = path

    def _run(self, preset: Keys, command: str, *words: str) -> str:
        text = json.dumps({"air": False, **preset})
        line = [str(self._path), command, "-", *words, "--json"]
        done = subprocess.run(line, input=text, capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise ChildProcessError(f"{command} failed on {text[:400]}\n{done.stderr}")
        return done.stdout

    def modes(
        self,
        instrument: Keys,
        count: int,
        quality: Quality = "normal",
        at: Sequence[float] = (),
        engine: str = "leapfrog",
        air: bool = False,
    ) -> Modes:
        """The lowest `count`. `at` is the place of the stroke whose excitation is wanted."""
        preset: Keys = {"instrument": instrument, "render": {"quality": quality, "engine": engine}}
        preset["air"] = air
        stroke: Keys = {"type": "strike", "at": at, "speed": 0.1, "mallet": "metal"}
        preset["play"] = [stroke] if at else []
        answer = json.loads(self._run(preset, "modes", "--count", str(count)))
        modes = answer["modes"][:count]
        if len(modes) < count:
            raise ChildProcessError(f"modes listed {len(modes)} of the {count} asked for")
        levels = [mode["excitation_db"] for mode in modes]
        return Modes(
            answer["beads"],
            answer["bandwidth"] or np.inf,
            np.array([mode["hz"] for mode in modes]),
            np.array([-np.inf if level is None else level for level in levels]),
        )

    def record(self, preset: Keys) -> Recording:
        with tempfile.TemporaryDirectory() as folder:
            path, trace = Path(folder) / "sound.wav", Path(folder) / "trace.csv"
            words = ("--gain", "0", "--bits", "float", "--trace", str(trace))
            report = json.loads(self._run(preset, "render", str(path), *words))
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", wavfile.WavFileWarning)  # of a padding chunk
                rate, samples = wavfile.read(path)
            rows = csv.DictReader(trace.read_text().splitlines())
            radiated = np.array([float(row["radiated"]) for row in rows])
        channels = samples.reshape(len(samples), -1).astype(np.float64)
        return Recording(channels, rate, radiated, report["crossover"] or 0.0)

    def render(self, preset: Keys) -> tuple[Array, int]:
        """The loudest channel, in SI units, and its sample rate."""
        sound = self.record(preset)
        return sound.channels[:, np.argmax(np.std(sound.channels, axis=0))], sound.rate
