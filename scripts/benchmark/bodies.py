"""The presets that are timed."""

from validation.program import Json, Keys

LENGTH, WIDTH, THICKNESS = 0.4, 0.3, 1e-3
YOUNG, POISSON, DENSITY = 2e11, 1 / 3, 7850.0
SMALL, LARGE = 33, 68  # beads along the sheet
MICROPHONES: list[Json] = [{"type": "microphone", "position": [x, 0, 0.5]} for x in (-0.2, 0.2)]


def spacing(columns: int) -> float:
    return LENGTH / (columns - 0.5)


def sheet(columns: int) -> Keys:
    return {
        "instrument": {
            "type": "plate",
            "length": LENGTH,
            "width": WIDTH,
            "thickness": THICKNESS,
            "material": {"young": YOUNG, "poisson": POISSON, "density": DENSITY},
            "edge": "pinned",
            "spacing": spacing(columns),
            "damping": {"sigma0": 1, "sigma1": 1e-9},
        },
        "play": [{"type": "force", "at": [0.37, 0.43], "peak": 100, "duration": 0.002}],
        "pickups": [{"at": [0.71, 0.23]}],
        "render": {"sample_rate": 44100, "engine": "leapfrog"},
    }


def _shell(mallet: str, speed: float, **keys: Json) -> Keys:
    return {
        "instrument": {"type": "shell", "material": "bronze", **keys},
        "play": [{"at": [0.9, 10], "speed": speed, "mallet": mallet}],
        "pickups": [{"at": [0.8, 100], "quantity": "velocity"}],
        "render": {"engine": "leapfrog"},
    }


def cymbal(cell: float = 0.007) -> Keys:
    """16 inches, with a hole, a bell and a taper."""
    profile: Json = [
        [0.006, 0.038, 0.0018],
        [0.03, 0.034, 0.0017],
        [0.055, 0.02, 0.0014],
        [0.1, 0.0155, 0.0011],
        [0.15, 0.009, 0.0009],
        [0.203, 0, 0.0007],
    ]
    t60: Json = [[200, 8], [3000, 4], [12000, 1.5]]
    return _shell("stick", 6, profile=profile, spacing=cell, damping={"t60": t60})


def gong() -> Keys:
    damping: Json = {"sigma0": 2, "sigma1": 1e-9}
    return _shell("rubber", 6, radius=0.18, rise=0.008, thickness=0.001, damping=damping)


def bowl(speed: float, cell: float = 0.0059) -> Keys:
    damping: Json = {"t60": [[200, 30], [3000, 8]]}
    keys: Keys = {"radius": 0.1, "rise": 0.1, "thickness": 0.002, "damping": damping}
    return _shell("rubber", speed, spacing=cell, **keys)


def clamped_disc() -> Keys:
    damping: Json = {"sigma0": 2, "sigma1": 1e-9}
    size: Keys = {"radius": 0.18, "thickness": 0.001, "spacing": 0.012}
    return {
        **gong(),
        "instrument": {"type": "plate", "edge": "clamped", "damping": damping, **size},
        "play": [{"at": [0.6, 10], "speed": 6, "mallet": "rubber"}],
    }


def string() -> Keys:
    return {
        "instrument": {"type": "string", "length": 0.65, "diameter": 4e-4, "tension": 65},
        "render": {"engine": "leapfrog"},
    }


def membrane() -> Keys:
    return {
        "instrument": {"type": "membrane", "radius": 0.165, "thickness": 3e-4, "tension": 1500},
        "pickups": [{"at": [0.5, 100]}],
        "render": {"engine": "leapfrog"},
    }
