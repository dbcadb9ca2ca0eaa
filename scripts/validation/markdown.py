"""The pieces that the page is made of. Each is a block, to be set off by blank lines."""

import textwrap
from collections.abc import Iterable, Sequence

import numpy as np

from .physics import Array


def paragraph(text: str) -> str:
    return textwrap.fill(" ".join(text.split()), 100, break_on_hyphens=False)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in [header, *rows]]
    lines.insert(1, "|" + "---|" * len(header))
    return "\n".join(lines)


def signed(value: Array | float, digits: int = 1) -> str:
    # Adding zero turns a rounded -0.0 into +0.0.
    return f"{round(float(value), digits) + 0.0:+.{digits}f}"


def worst(errors: Array | list[float], digits: int = 1) -> str:
    """The error furthest from zero, with its sign."""
    return signed(errors[int(np.argmax(np.abs(errors)))], digits)
