"""The pitch, decay and phase of one tone in a sound."""

import numpy as np
from scipy import linalg, signal

from .physics import Array, Phasors


def phasors(channels: Array, rate: int, hz: float) -> Phasors:
    """One for each column. The window keeps out any tone that is four cycles away."""
    window = signal.windows.kaiser(len(channels), 12)
    turns = np.exp(-2j * np.pi * hz * np.arange(len(channels)) / rate)
    return np.asarray(2 * (window * turns) @ channels / window.sum())


def omega(samples: Array, rate: int, hz: float) -> complex:
    """The complex angular frequency of the strongest tone within 2% of `hz`, in a free decay.

    The band round it is moved down to zero, and Hua and Sarkar's matrix pencil then separates tones
    whose peaks overlap.
    """
    stride = max(1, min(round(4 * rate / hz), len(samples) // 40))
    moved = samples * np.exp(-2j * np.pi * hz * np.arange(len(samples)) / rate)
    band = signal.fftconvolve(moved, signal.windows.kaiser(6 * stride, 14), "valid")[::stride]
    rows = linalg.hankel(band[: len(band) // 2], band[len(band) // 2 - 1 :])
    vectors, values, _ = linalg.svd(rows)
    space = vectors[:, : min(np.count_nonzero(values > 1e-5 * values[0]), len(rows) // 2)]
    roots = linalg.eigvals(linalg.lstsq(space[:-1], space[1:])[0])
    powers = roots ** np.arange(len(band))[:, None]
    strengths = abs(linalg.lstsq(powers, band)[0])
    offsets = np.log(roots) * rate / (1j * stride)
    near = abs(offsets.real) < 0.02 * 2 * np.pi * hz
    if not near.any():
        raise ValueError(f"no tone lies near {hz:.1f} Hz")
    return complex(2 * np.pi * hz + offsets[near][np.argmax(strengths[near])])
