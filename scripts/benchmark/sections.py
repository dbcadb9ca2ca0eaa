"""The measured sections of the page."""

import shutil
import time

from validation.markdown import paragraph, table
from validation.program import Keys

from . import bodies, lammps
from .bodies import LARGE, SMALL, sheet
from .timing import Bench, Run, best, costs, nesting_of

NESTED = ("--set", "render.nesting=7")
SINGLE = ("--set", "render.nesting=1")


def against_lammps(bench: Bench) -> list[str]:
    ours = {
        "small sheet": bench.pair(sheet(SMALL), 0.4),
        "large sheet": bench.pair(sheet(LARGE), 0.06),
        "small sheet, nested": bench.pair(sheet(SMALL), 0.2, *NESTED),
        "large sheet, nested": bench.pair(sheet(LARGE), 0.03, *NESTED),
        "gong, 6 m/s": bench.pair(bodies.gong(), 0.08),
        "cymbal, 6 m/s": bench.pair(bodies.cymbal(), 0.04),
        "membrane": bench.pair(bodies.membrane(), 0.1),
        "string": bench.pair(bodies.string(), 1),
    }
    sizes = [(SMALL, 0.01), (LARGE, 0.0012)] if shutil.which("lmp") else []
    found = costs([*ours.values(), *(lammps.pair(bench.folder, *size) for size in sizes)], 9)
    theirs = found[len(ours) :]
    rows = []
    for index, (name, cost) in enumerate(zip([*ours, "LAMMPS, small", "LAMMPS, large"], found)):
        report = cost.run.report
        row = [name, str(report["beads"]), f"{1e-3 / report['dt']:.0f}"]
        row += [nesting_of(report), f"{cost.per_second:.3g}", f"{cost.bead_step_ns:.1f}"]
        row.append(f"{report['balance_error']:.0e}" if index < len(ours) else "")
        if theirs and index < 4:
            row.append(f"{theirs[index % 2].per_second / cost.per_second:.0f}")
        else:
            per_step = theirs and index < 6
            row.append(f"{theirs[0].bead_step_ns / cost.bead_step_ns:.0f}" if per_step else "")
        rows.append(row)
    header = ["Body", "Beads", "Steps, kHz", "Nesting", "s per s", "ns per bead-step", "Balance"]
    return [
        "## Leapfrog on one core",
        paragraph(
            """The sheet is steel, 0.4 x 0.3 m x 1 mm, pinned at its rim. LAMMPS, a molecular
            dynamics program, runs it as bonds and dihedrals at 0.9 of its stability limit, with no
            ledger and no audio. The sheets are held against it per second of sound, and the shells
            per bead-step. A held plate, as the sheet is, gets mass scaling; the nested rows show it
            stepped as any other plate would be."""
        ),
        table([*header, "Times LAMMPS"], rows),
    ]


def kernels(bench: Bench) -> list[str]:
    names = []
    for name in ("reference", "portable", "avx2", "avx512", "neon"):
        try:
            bench.render(sheet(SMALL), 0.001, "--kernel", name)
            names.append(name)
        except ChildProcessError:
            continue
    found = costs(
        [
            bench.pair(
                sheet(SMALL), 0.004 if name == "reference" else 0.05, "--kernel", name, *more
            )
            for name in names
            for more in ((), NESTED, SINGLE)
        ]
    )
    rows = [
        [f"`{name}`", *(f"{cost.per_second:.3g}" for cost in found[3 * index : 3 * index + 3])]
        for index, name in enumerate(names)
    ]
    header = ["Small sheet, s per s", "With mass scaling", "Nested", "At one rate"]
    return ["## Kernels", table(header, rows)]


def sizes(bench: Bench) -> list[str]:
    lengths = {33: 0.1, 68: 0.015, 108: 0.008, 214: 0.003}
    nested = ("--set", "render.nesting=3")
    # Solving the air takes far longer than these short runs, and its noise would swamp them.
    sheets: dict[int, Keys] = {n: {**sheet(n), "air": False} for n in lengths}
    found = costs([bench.pair(sheets[n], length, *nested) for n, length in lengths.items()])
    rows = [
        [
            str(cost.run.report["beads"]),
            f"{cost.bead_step_ns:.1f}",
            f"{bench.megabytes(sheets[n]):.0f}",
        ]
        for n, cost in zip(lengths, found)
    ]
    heading = ["Beads, at a nesting of 3, in a vacuum", "ns per bead-step", "Memory, MB"]
    return ["## Size", table(heading, rows)]


def _four_renders(bench: Bench, together: bool) -> Run:
    since = time.monotonic()
    started = []
    for number in range(4):
        words = ("render", f"{number}.wav", "--duration", "0.1")
        if together:
            started.append(bench.start(sheet(LARGE), *words))
        else:
            bench.run(sheet(LARGE), *words)
    for process in started:
        bench.finish(process, since)
    return Run(time.monotonic() - since, {})


def options(bench: Bench) -> list[str]:
    heard: Keys = {**sheet(SMALL), "pickups": bodies.MICROPHONES}
    dying = ("--set", "instrument.damping.sigma0=200", "--gain", "0", "--bits", "float")
    draft = ("--quality", "draft")
    cases: dict[str, tuple[Keys, float, Keys, tuple[str, ...]]] = {
        "`--threads 2`, large sheet": (sheet(LARGE), 0.08, sheet(LARGE), ("--threads", "2")),
        "`--threads 2`, cymbal": (bodies.cymbal(), 0.03, bodies.cymbal(), ("--threads", "2")),
        "two microphones, small sheet": (sheet(SMALL), 0.6, heard, ()),
        "a sound that dies to nothing, small sheet": (sheet(SMALL), 0.5, sheet(SMALL), dying),
        "`--quality draft`, gong": (bodies.gong(), 0.06, bodies.gong(), draft),
        "`--quality draft`, membrane": (bodies.membrane(), 0.1, bodies.membrane(), draft),
        "`--quality draft`, string": (bodies.string(), 1.5, bodies.string(), draft),
    }
    # All take turns, since a host may keep two threads on distant cores for many seconds.
    found = costs(
        [
            pair
            for usual, length, changed, words in cases.values()
            for pair in (bench.pair(usual, length), bench.pair(changed, length, *words))
        ],
        7,
    )
    rows = [
        [name, f"{before.per_second / after.per_second:.2f}"]
        for name, before, after in zip(cases, found[::2], found[1::2])
    ]
    apart, together = best(
        [lambda: _four_renders(bench, False), lambda: _four_renders(bench, True)], 3
    )
    rows.append(
        [
            "four large sheets at once, not in turn; default threads",
            f"{apart.seconds / together.seconds:.2f}",
        ]
    )
    return [
        "## Threads, microphones and quality",
        "The gain from threads depends on [how near the cores are](kernels.md#threads).",
        table(["Change", "Times as fast"], rows),
    ]


def engines(bench: Bench) -> list[str]:
    bowl = bodies.bowl(0.05)
    automatic, short, long = best(
        [
            lambda: bench.render(bowl, 30, "--engine", "auto"),
            lambda: bench.render(bowl, 0.01),
            lambda: bench.render(bowl, 0.26),
        ]
    )
    stepped = (long.seconds - short.seconds) / 0.25
    rows = []
    for name, preset, length, engine in [
        ("bowl", bowl, 30, "auto"),
        ("string", bodies.string(), 5, "auto"),
        ("membrane", bodies.membrane(), 1, "auto"),
        ("small sheet", sheet(SMALL), 2, "leapfrog"),
        ("cymbal", bodies.cymbal(), 0.3, "leapfrog"),
    ]:
        words = ("--duration", str(length), "--engine", engine)
        estimate = bench.run(preset, "check", *words).report["estimated_seconds"]
        taken = bench.run(preset, "render", "out.wav", *words).seconds
        rows.append([f"{name}, {length:g} s, `{engine}`", f"{estimate:.2g}", f"{taken:.2g}"])
    return [
        "## The automatic engine, and estimates",
        paragraph(
            f"""30 s of a gently struck bowl take {automatic.seconds:.1f} s with `--engine auto`,
            finding its {automatic.report["modes"]} modes included. Leapfrog takes {stepped:.0f} s for
            each second on its {automatic.report["beads"]} beads, so it would take
            {30 * stepped / automatic.seconds:.0f} times as long."""
        ),
        table(["Render", "`check` estimates, s", "It takes, s"], rows),
    ]
