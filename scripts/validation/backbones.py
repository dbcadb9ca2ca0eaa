"""How far the pitch of the first mode rises with amplitude, as a ratio of frequencies."""

import math

import numpy as np
from scipy import integrate, linalg, optimize, special

from .physics import Array, Material, Wire
from .splines import basis, quadratic_form


def strongest_frequency(signal: Array, rate: float) -> float:
    """The top of the highest peak in the spectrum, found between the bins."""
    windowed = (signal - np.mean(signal)) * np.blackman(len(signal))
    turns = np.arange(len(signal)) / len(signal)
    nearest = int(np.argmax(np.abs(np.fft.rfft(windowed))))
    top = optimize.minimize_scalar(
        lambda cycles: -abs(windowed @ np.exp(-2j * math.pi * cycles * turns)),
        bounds=(nearest - 1, nearest + 1),
        method="bounded",
        options={"xatol": 1e-7},
    )
    return float(top.x) * rate / len(signal)


def kirchhoff_carrier(wire: Wire, amplitude: float) -> float:
    """With the added tension uniform along the string, a sine keeps its shape and obeys Duffing's
    equation, whose period is an elliptic integral."""
    k = math.pi / wire.length
    added_tension = wire.material.young * wire.section * (k * amplitude) ** 2 / 4
    hardening = added_tension / (wire.tension + wire.rigidity * k**2)
    quarter_period = float(special.ellipk(hardening / (2 * (1 + hardening))))
    return math.sqrt(1 + hardening) * math.pi / (2 * quarter_period)


def von_karman_disc(material: Material, amplitude: float, kept: int = 3) -> float:
    """A clamped disc, held in its plane, let go from its first mode with the centre `amplitude`
    thicknesses out. The lowest `kept` axisymmetric modes are integrated in time, and the radial
    motion follows them statically. Radius and thickness cancel, so both are 1."""
    law = material.plane_stress[:2, :2] / material.young
    across, radial = basis(1.0, 8, 0, 2), basis(1.0, 8, 1, 1)
    r = across.points[:, None]
    area = across.weights * across.points
    level = linalg.null_space(across.at_start[1][None, :])
    w, slope, bend = (values @ level for values in across.values)
    squares, shapes = linalg.eigh(
        quadratic_form([bend, slope / r], law / 12, area), quadratic_form([w], np.eye(1), area)
    )
    squares, shapes = squares[:kept], shapes[:, :kept]
    slopes = slope @ shapes

    # The radial force in the plate at each point, from the stretch that the slope makes at each.
    strains = [radial.values[1], radial.values[0] / r]
    pull = law[0, 0] * strains[0] + law[0, 1] * strains[1]
    relief = pull @ linalg.solve(quadratic_form(strains, law, area), pull.T * area)
    force_from_stretch = law[0, 0] * np.eye(len(area)) - relief

    def rates(_time: float, state: Array) -> Array:
        tilt = slopes @ state[:kept]
        force = force_from_stretch @ (tilt**2 / 2)
        restoring = squares * state[:kept] + slopes.T @ (area * force * tilt)
        return np.concatenate([state[kept:], -restoring])

    start = np.zeros(2 * kept)
    start[0] = amplitude / (across.at_start[0] @ level @ shapes[:, 0])
    periods, per_period = 25, 32
    times = np.arange(periods * per_period) / per_period * 2 * math.pi / math.sqrt(squares[0])
    motion = integrate.solve_ivp(
        rates, (0, times[-1]), start, "DOP853", t_eval=times, rtol=1e-8, atol=1e-10
    )
    return strongest_frequency(motion.y[0], per_period)
