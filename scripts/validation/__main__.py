"""Prints the page for the program named on the command line, and its progress to standard error."""

import argparse
import platform
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from . import accuracy, air, limits, pitch, radiation, rods, sheets, solids, spectral, wood
from .cases import all_cases
from .markdown import paragraph
from .program import Program


def _sections(program: Program) -> Iterator[list[str]]:
    named = all_cases()
    cases = list(named.values())
    yield [
        "# Validation",
        paragraph(
            f"""`scripts/validate` measures every figure on this page from the built program, and
            rewrites the page; these were taken on {platform.machine()}. Errors are in cents: 100
            make a semitone, 17 make 1%, and a positive one means that the program is sharp. The
            first sections show how well the beads and the spectral engine solve the theories of
            strings, membranes, thin plates and thin shells. [The last](#where-the-model-is-wrong) shows where they, or those
            theories, part from real instruments."""
        ),
    ]
    yield accuracy.bodies(cases)
    yield accuracy.qualities(program, cases)
    yield accuracy.convergence(program, cases)
    yield sheets.convergence(program)
    yield solids.convergence(program)
    yield wood.convergence(program)
    yield rods.convergence(program)
    yield spectral.frequencies(program, cases)
    yield spectral.levels(program)
    yield pitch.rise(program, named["string"], named["disc, clamped"])
    yield pitch.tuning(program)
    yield air.introduction()
    yield air.drums(program)
    yield air.resonators(program)
    yield radiation.disc(program)
    yield radiation.spheres(program)
    yield radiation.power(program)
    yield radiation.crossover(program)
    yield ["## Where the model is wrong"]
    yield limits.high_modes(
        program, [named[name] for name in ("string", "membrane, round", "rectangle, pinned")]
    )
    yield limits.seams(program, [named["disc, free"], named["disc, clamped"]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    program = Program(parser.parse_args().program)
    start = time.monotonic()
    blocks = []
    for section in _sections(program):
        print(f"{time.monotonic() - start:4.0f} s  {section[0].lstrip('# ')}", file=sys.stderr)
        blocks += section
    print("\n\n".join(blocks))


if __name__ == "__main__":
    main()
