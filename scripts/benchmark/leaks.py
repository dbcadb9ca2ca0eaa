"""Holds long renders, nested or with mass scaling, against the same at one rate."""

import time
import warnings
from pathlib import Path

import numpy as np
from scipy.io import wavfile

from validation.markdown import paragraph, signed, table
from validation.physics import Array
from validation.program import Json, Keys

from . import bodies
from .timing import Bench, nesting_of

SECONDS = 5
CENTRES = [125 * 2**octave for octave in range(7)]


def _bands(path: Path) -> Array:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", wavfile.WavFileWarning)  # of a padding chunk
        rate, samples = wavfile.read(path)
    power = np.abs(np.fft.rfft(samples, axis=0)) ** 2
    hz = np.fft.rfftfreq(len(samples), 1 / rate)
    sums = [power[(hz >= centre / 2**0.5) & (hz < centre * 2**0.5)].sum() for centre in CENTRES]
    return np.asarray(10 * np.log10(sums))


def leaks(bench: Bench) -> list[str]:
    pickups: Json = [{"at": [0.3 + 0.09 * n, 47 * n], "quantity": "velocity"} for n in range(8)]
    rows = []
    cases = {
        "cymbal": bodies.cymbal(0.012),
        "bowl": bodies.bowl(6, 0.011),
        "clamped disc": bodies.clamped_disc(),
    }
    for name, body in cases.items():
        for damping in ((), ("--set", "instrument.damping=none")):
            words = ("--duration", str(SECONDS), "--gain", "0", "--bits", "float", "--threads", "1")
            preset: Keys = {**body, "pickups": pickups, "air": False}
            started = [
                bench.start(preset, "render", file, *words, *damping, *more)
                for file, more in (
                    ("nested.wav", ()),
                    ("single.wav", ("--set", "render.nesting=1")),
                )
            ]
            nested, single = (bench.finish(process, time.monotonic()).report for process in started)
            levels = _bands(bench.folder / "single.wav")
            gaps = _bands(bench.folder / "nested.wav") - levels
            row = [
                name + (", undamped" if damping else ""),
                str(nested["beads"]),
                nesting_of(nested),
            ]
            row.append(f"{nested['balance_error']:.0e}, {single['balance_error']:.0e}")
            heard = levels > levels.max() - 60
            rows.append(row + [signed(gap) if loud else "" for gap, loud in zip(gaps, heard)])
    return [
        "## Nesting and mass scaling leak no energy",
        paragraph(
            f"""{SECONDS} s after a blow at 6 m/s in a vacuum, stepped as the program chooses and with
            `render.nesting` at 1. The octave bands are the first's level less the second's in dB,
            summed over eight pickups, and left out where 60 dB down. A crash is chaotic, so they
            never agree exactly."""
        ),
        table(
            ["Body", "Beads", "Nesting", "Balance of each", *(f"{hz} Hz" for hz in CENTRES)], rows
        ),
    ]
