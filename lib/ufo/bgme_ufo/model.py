"""Convert a whole model."""

from __future__ import annotations

import os
from collections import Counter
from pathlib import Path

from .card import locate
from .errors import Malformed, located
from .names import sanitised_name
from .orders import Orders
from .parameters import Parameters
from .particles import Particles
from .records import Table
from .rules import Rules
from .vertices import Vertices

_MAX_BYTES = 64 << 20
_LIMITS = {
    "particles": (256, ["particle"]),
    "orders": (1024, ["order"]),
    "parameters": (16384, ["input", "derived"]),
    "couplings": (262144 - 2, ["coupling"]),
    "structures": (262144, ["colour", "lorentz"]),
    "vertices": (262144, ["vertex"]),
}


def convert(
    folder: str | os.PathLike[str], restriction: str | os.PathLike[str] | None = None
) -> str:
    """The text of the model file for a UFO folder. Raises ModelError if there can be none.

    `restriction` gives the inputs their default values. It is the NAME of a restrict_NAME.dat,
    the path of a card, or "none"; without it restrict_default.dat is used if there is one.
    `folder` may also be FOLDER-NAME, and FOLDER-full has no restriction.
    """
    root, card = locate(
        Path(folder), None if restriction is None else os.fspath(restriction)
    )
    with located(str(root)):
        table = Table(root, "Parameter")
        particles = Particles(Table(root, "Particle"), table)
        parameters = Parameters(
            table, Table(root, "Function"), card, particles.masses_and_widths()
        )
        orders = Orders(Table(root, "CouplingOrder"))
        rules = Rules(Vertices(root, particles, parameters, orders).found)

        origin = " with ".join(
            sanitised_name(path.name) for path in (root.resolve(), card) if path
        )
        lines = [
            "bgme-model 1",
            f"# From {origin}",
            *orders.lines.values(),
            *parameters.lines,
        ]
        lines += particles.lines(parameters) + rules.lines()
        _check_size(lines)
    return "\n".join(lines) + "\n"


def _check_size(lines: list[str]) -> None:
    counts = Counter(line.partition(" ")[0] for line in lines)
    if not counts["particle"]:
        raise Malformed("it has no particles")
    for what, (limit, keywords) in _LIMITS.items():
        if sum(counts[keyword] for keyword in keywords) > limit:
            raise Malformed(f"it has more than {limit} {what}")
    if sum(len(line) + 1 for line in lines) > _MAX_BYTES:
        raise Malformed("its model file would be larger than 64 MiB")
