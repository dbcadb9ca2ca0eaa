"""The sections on the pitch of rendered audio."""

from dataclasses import dataclass

from .backbones import kirchhoff_carrier, strongest_frequency, von_karman_disc
from .cases import RADIUS, THICKNESS, WIRE, Case
from .markdown import paragraph, signed, table, worst
from .physics import STEEL, cents
from .program import QUALITIES, Json, Keys, Program, Quality

PERIODS = 25  # rendered for each measurement
ENGINES = ("leapfrog", "modal", "auto")
SETTINGS: list[tuple[Quality, int]] = [
    *((quality, 48000) for quality in QUALITIES),
    *(("draft", rate) for rate in (8000, 22050, 44100, 96000)),
]


@dataclass(frozen=True)
class Release:
    """A body let go from its first mode."""

    instrument: Keys
    hz: float  # roughly
    antinode: Json

    def heard(self, program: Program, amplitude: float, render: Keys) -> float:
        # A string's first mode may lie in any plane. A small sheet would be played as beads if it
        # were heard in its own.
        ways: list[Json] = [[0, 0, 1]]
        if self.instrument["type"] == "string":
            ways.append([0, 1, 0])
        pickups: list[Json] = [
            {"type": "contact", "at": self.antinode, "quantity": "displacement", "direction": way}
            for way in ways
        ]
        preset: Keys = {
            "instrument": self.instrument,
            "play": [{"type": "initial", "mode": 1, "amplitude": amplitude}],
            "pickups": pickups,
            "render": {**render, "duration": PERIODS / self.hz},
        }
        return strongest_frequency(*program.render(preset))


def _rises(program: Program, release: Release, amplitude: float) -> list[str]:
    rises = []
    for quality in QUALITIES:
        small = program.modes(release.instrument, 1, quality, engine="auto").hz[0]
        large = release.heard(program, amplitude, {"quality": quality, "engine": "auto"})
        rises.append(signed(cents(large / small)))
    return rises


def rise(program: Program, string: Case, disc: Case) -> list[str]:
    wire = Release(string.instrument, string.hz[0], 0.5)
    rows = [
        [f"string, {mm} mm", signed(cents(kirchhoff_carrier(WIRE, mm / 1000)))]
        + _rises(program, wire, mm / 1000)
        for mm in (1, 3, 10)
    ]
    # The rise depends on neither radius nor thickness, and a smaller disc takes fewer steps.
    small: Keys = {**disc.instrument, "radius": RADIUS / 8}
    plate = Release(small, 64 * disc.hz[0], [0, 0])
    rows += [
        [f"clamped disc, {share:g} of its thickness", signed(cents(von_karman_disc(STEEL, share)))]
        + _rises(program, plate, share * THICKNESS)
        for share in (0.25, 0.5, 1.0)
    ]
    return [
        "## Pitch rise at large amplitude",
        paragraph(
            f"""A body that swings far stretches, and so sounds sharp. Each is let go from its first
            mode, undamped, on the default engine, and {PERIODS} periods of the audio are held
            against its own pitch at small amplitude. The string's theory is Kirchhoff and
            Carrier's, solved by an elliptic integral. The disc's is von Karman's, with three modes
            integrated in time; this disc has a radius of {1000 * RADIUS / 8:g} mm. The modal engine
            is linear, and has no rise."""
        ),
        table(["Body and amplitude", "Theory", *(f"`{quality}`" for quality in QUALITIES)], rows),
    ]


def _tuned(note: str, semitones: int, antinode: Json, **keys: Json) -> tuple[str, Release]:
    """`semitones` places the note above A4."""
    release = Release({**keys, "tune": note}, 440 * 2 ** (semitones / 12), antinode)
    return f"{keys['type']}, {note}", release


TUNED = [
    _tuned("E2", -29, 0.5, type="string", length=0.65, diameter=1e-3),
    _tuned("C7", 27, 0.5, type="string", length=0.09, diameter=0.8e-3),
    _tuned("A5", 12, [0, 0], type="membrane", radius=0.04, thickness=1e-4),
    _tuned("C6", 15, [0, 0], type="plate", radius=0.05, thickness=1e-3, edge="clamped"),
    _tuned("A4", 0, [0.02, 0.5], type="bar", width=0.02, thickness=1e-4, material="steel"),
    _tuned("C6", 15, [1, 20], type="shell", radius=0.06, rise=0.03, thickness=3e-3),
]


def tuning(program: Program) -> list[str]:
    rows = []
    errors = []
    for name, release in TUNED:
        for engine in ENGINES:
            row = [name, engine]
            for quality, rate in SETTINGS:
                render: Keys = {"engine": engine, "quality": quality, "sample_rate": rate}
                errors.append(float(cents(release.heard(program, 1e-8, render) / release.hz)))
                row.append(signed(errors[-1], 2))
            rows.append(row)
    return [
        "## Tuning of rendered audio",
        paragraph(
            f"""Each body is given a note with `tune`, keeps its default material and damping, and
            is let go from its first mode at 10 nm. The pitch is that of {PERIODS} periods of the
            audio file. The worst of these {len(errors)} errors is {worst(errors, 2)} cents."""
        ),
        table(
            [
                "Body",
                "Engine",
                *(f"`{quality}`, {rate / 1000:g} kHz" for quality, rate in SETTINGS),
            ],
            rows,
        ),
    ]
