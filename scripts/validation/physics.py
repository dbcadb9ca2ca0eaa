"""The quantities that the theories and the presets share. Everything is SI."""

import math
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Phasors: TypeAlias = NDArray[np.complex128]
Edge: TypeAlias = Literal["free", "pinned", "clamped"]

AIR_DENSITY = 1.204
SOUND_SPEED = 343.0

# How many of the deflection and its slope an edge holds at zero.
HELD: dict[Edge, int] = {"free": 0, "pinned": 1, "clamped": 2}


@dataclass(frozen=True)
class Material:
    young: float
    poisson: float
    density: float

    @property
    def shear(self) -> float:
        return self.young / (2 * (1 + self.poisson))

    @property
    def plane_stress(self) -> Array:
        """Stresses from the two direct strains and the engineering shear strain."""
        nu = self.poisson
        return np.array([[1, nu, 0], [nu, 1, 0], [0, 0, (1 - nu) / 2]]) * self.young / (1 - nu**2)

    def bending_constant(self, thickness: float) -> float:
        """A plate's angular frequency over its squared wavenumber."""
        return thickness * math.sqrt(self.young / (12 * (1 - self.poisson**2) * self.density))


STEEL = Material(207e9, 0.29, 7800)
BRONZE = Material(104e9, 0.34, 8700)
MYLAR = Material(3.5e9, 0.38, 1390)


@dataclass(frozen=True)
class Wire:
    material: Material
    length: float
    diameter: float
    tension: float

    @property
    def section(self) -> float:
        return math.pi * self.diameter**2 / 4

    @property
    def rigidity(self) -> float:
        return self.material.young * math.pi * self.diameter**4 / 64


@dataclass(frozen=True)
class Skin:
    material: Material
    thickness: float
    tension: float

    @property
    def surface_density(self) -> float:
        return self.material.density * self.thickness

    @property
    def wave_speed(self) -> float:
        return math.sqrt(self.tension / self.surface_density)


@dataclass(frozen=True)
class RoundMode:
    hz: float
    diameters: int  # nodal ones; with any, the mode is one of a pair


def with_pairs(modes: list[RoundMode]) -> list[RoundMode]:
    """Ascending, with both members of each pair."""
    return sorted(modes + [mode for mode in modes if mode.diameters], key=lambda mode: mode.hz)


def frequencies(modes: list[RoundMode]) -> Array:
    return np.array([mode.hz for mode in modes])


def cents(ratio: Array | float) -> Array:
    return np.asarray(1200 * np.log2(ratio))
