"""The processes that are timed, and the events on which a peer proves that it does the same work."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent
REFERENCE = HERE.parent / "reference"


@dataclass
class Row:
    name: str
    process: str
    # Each event is [leg][E, px, py, pz], flattened.
    events: list[list[float]]
    # |M|^2 of each event, if it is known.
    values: list[float] = field(default_factory=list)
    # Departures from bgme's default options.
    settings: dict[str, str] = field(default_factory=dict)
    one_helicity: bool = False
    # Empty for the Standard Model.
    model: str = ""

    @property
    def legs(self) -> list[str]:
        return [word for word in self.process.split() if not set(word) & set(">=")]

    @property
    def label(self) -> str:
        """The process with a run of gluons or photons counted, such as "g g > t t~ 3g"."""
        incoming, outgoing = self.legs[:2], self.legs[2:]
        if (count := outgoing.count(outgoing[-1])) > 1:
            outgoing[-count:] = [f"{count}{outgoing[-1]}"]
        note = ", one helicity" if self.one_helicity else ""
        if self.model:
            note += f", {self.name.partition('_')[0].upper()}"
        return " ".join([*incoming, ">", *outgoing]) + note


def from_reference(name: str, folder: Path = REFERENCE) -> Row:
    row = Row(name, "", [])
    for line in (folder / f"{name}.txt").read_text().splitlines():
        if line.startswith("# process:"):
            row.process = line.partition(":")[2].strip()
        elif line.startswith("# model:"):
            row.model = line.partition(":")[2].strip()
        elif line.startswith("# set:"):
            key, value = line.partition(":")[2].strip().split("=")
            row.settings[key] = value
        elif line.strip() and not line.startswith("#"):
            *momenta, me2 = map(float, line.split())
            row.events.append(momenta)
            row.values.append(me2)
    return row


def one_helicity(n_gluons: int) -> Row:
    """g g > n g at 1000 GeV, with the gluons spread evenly around a tilted circle."""
    energy, event = 1000 / n_gluons, [500.0, 0, 0, 500, 500, 0, 0, -500]
    for i in range(n_gluons):
        angle = 0.3 + 2 * math.pi * i / n_gluons
        x, y = energy * math.cos(angle), energy * math.sin(angle)
        event += [energy, x, 0.8 * y, 0.6 * y]
    process = "g g >" + " g" * n_gluons
    return Row(f"helicity_gg_{n_gluons}g", process, [event], one_helicity=True)


def all_rows() -> list[Row]:
    names = [
        *("gg_gg", "gg_ggg", "gg_gggg", "gg_ggggg", "gg_6g", "gg_7g"),
        *("gg_ttx", "gg_ttxg", "gg_ttxgg", "gg_ttxggg", "gg_ttx4g"),
        *("ddx_epem" + "g" * n for n in range(5)),
        *("udx_epveggg", "ddx_uuxccxssx", "epem_mupmum"),
        *("qed_ema_em" + "a" * n for n in range(1, 6)),
    ]
    return [
        *map(from_reference, names),
        from_reference("heft_gg_hggg", REFERENCE / "models"),
        from_reference("smeft_gg_ttxg", HERE),
        one_helicity(7),
        one_helicity(8),
    ]
