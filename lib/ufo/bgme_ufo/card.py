"""Find and read a restriction card."""

from __future__ import annotations

import os
import re
from fractions import Fraction
from pathlib import Path

from .errors import Malformed, located
from .records import as_fraction, read_text

Card = dict[tuple[str, tuple[int, ...]], Fraction]

# How MadGraph's cards spell a 1 and a 0 that are to stay adjustable.
_STAND_INS = {9.999999e-1: 1.0, 0.000001e-99: 0.0}


def locate(folder: Path, restriction: str | None) -> tuple[Path, Path | None]:
    """The model's folder and its card. `FOLDER-NAME` names restrict_NAME.dat, as in MadGraph."""
    with located(str(folder)):
        if not os.path.isdir(folder):
            stems = [
                folder.name[: dash.start()]
                for dash in re.finditer("(?<=.)-", folder.name)
            ]
            stems = [stem for stem in stems if os.path.isdir(folder.parent / stem)]
            if not stems:
                raise Malformed("no such folder")
            if restriction is not None:
                raise Malformed("it names a restriction, and another is given")
            folder, restriction = (
                folder.parent / stems[-1],
                folder.name[len(stems[-1]) + 1 :],
            )
        if restriction in ("none", "full"):
            return folder, None
        named = (
            folder / f"restrict_{'default' if restriction is None else restriction}.dat"
        )
        if restriction is None:
            return folder, named if os.path.isfile(named) else None
        for path in named, Path(restriction), folder / restriction:
            if os.path.isfile(path):
                return folder, path
        known = sorted(
            path.stem[len("restrict_") :] for path in folder.glob("restrict_*.dat")
        )
        raise Malformed(
            f"no restriction '{restriction}'; there are: {', '.join([*known, 'none'])}"
        )


def read_card(path: Path, blocks: set[str]) -> Card:
    """The entries of those blocks, which are in upper case. `Auto` widths are left out."""
    card: Card = {}
    block = ""
    for number, line in enumerate(read_text(path).split("\n"), 1):
        words = line.partition("#")[0].upper().split()
        with located(f"{path}:{number}"):
            if words[:1] == ["BLOCK"]:
                block = "".join(words[1:2])
            elif words[:1] == ["DECAY"]:
                block = ""  # Branching ratios follow.
                if not words[-1].startswith("AUTO"):
                    _enter(card, "DECAY", words[1:])
            elif words and block in blocks:
                _enter(card, block, words)
    return card


def _enter(card: Card, block: str, words: list[str]) -> None:
    try:
        value = float(words[-1].replace("D", "E"))
        card[block, tuple(map(int, words[:-1]))] = as_fraction(
            _STAND_INS.get(value, value)
        )
    except (ValueError, IndexError):
        raise Malformed(
            f"an entry of {block} is not integer codes and a number"
        ) from None
