"""Prints the page, or some of its sections, for the program named on the command line."""

import argparse
import os
import platform
import re
from collections.abc import Callable
from pathlib import Path

from validation.markdown import paragraph

from . import irregular, leaks, sections, workloads
from .timing import Bench

SECTIONS: dict[str, Callable[[Bench], list[str]]] = {
    "spectral": workloads.spectral,
    "lammps": sections.against_lammps,
    "kernels": sections.kernels,
    "sizes": sections.sizes,
    "irregular": irregular.against_lattice,
    "options": sections.options,
    "engines": sections.engines,
    "jobs": workloads.jobs,
    "presets": workloads.presets,
    "leaks": leaks.leaks,
}


def _processor() -> str:
    text = Path("/proc/cpuinfo").read_text()
    info: dict[str, str] = dict(re.findall(r"^(.+?)\s*: (.*)$", text, re.MULTILINE))
    name = info.get("model name", platform.machine())
    return f"{name} (family {info['cpu family']})" if "cpu family" in info else name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("sections", nargs="*", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(SECTIONS):
        parser.error(f"no section is called {unknown.pop()}; expected {', '.join(SECTIONS)}")
    bench = Bench(arguments.program)
    introduction = f"""`scripts/bench` measures every figure here and rewrites the page. These are
        from {len(os.sched_getaffinity(0))} cores of {_processor()}, with the Makefile's own
        flags. Runs that are compared take turns, the best of several counts, and the time to start
        is taken off. A shared machine's runs can still differ twofold, so trust the ratios more
        than the times. [Kernels](kernels.md) explains the method, and what limits it."""
    print("# Speed", paragraph(introduction), sep="\n\n")
    for name in arguments.sections or SECTIONS:
        print("", "\n\n".join(SECTIONS[name](bench)), sep="\n", flush=True)


if __name__ == "__main__":
    main()
