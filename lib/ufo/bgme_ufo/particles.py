"""A model's physical particles and their lines."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from .aliases import alias_lines
from .errors import Malformed, Unsupported, located
from .names import refusal, sanitised_name
from .parameters import Parameters
from .records import Record, Reference, Table

_GHOST_FLAGS = ("ghostnumber", "goldstone", "goldstoneboson")


@dataclass(frozen=True)
class Leg:
    """A particle or antiparticle. `spin` is 2s + 1."""

    code: int
    spin: int
    colour: int
    self_conjugate: bool


class Particles:
    def __init__(self, table: Table, parameters: Table) -> None:
        self.table = table
        self.legs: dict[Record, Leg] = {}  # Without ghosts and Goldstone bosons.
        self.refusals: dict[int, str] = {}
        self._species: dict[
            int, Record
        ] = {}  # The first definition of each positive code, or its negative.
        self._scales: dict[int, list[Record]] = {}
        for record in table:
            with located(record.place):
                if _is_physical(record):
                    self._add(record, parameters)

    def masses_and_widths(self) -> set[Record]:
        return {record for pair in self._scales.values() for record in pair}

    def lines(self, parameters: Parameters) -> list[str]:
        lines: list[str] = []
        names: dict[int, str] = {}
        for code, record in self._species.items():
            with located(record.place):
                lines += self._describe(code, record, parameters, names)
        return lines + alias_lines(names)

    def _add(self, record: Record, parameters: Table) -> None:
        leg = self.legs[record] = _leg(record)
        first = self._species.setdefault(abs(leg.code), record)
        if first is record:
            self._scales[abs(leg.code)] = [
                parameters.find(record.get(key)) for key in ("mass", "width")
            ]
        elif {first.text("name"), first.text("antiname")} != {
            record.text("name"),
            record.text("antiname"),
        }:
            raise Malformed(f"{first.text('name')} has the code {abs(leg.code)} too")

    def _describe(
        self, code: int, record: Record, parameters: Parameters, names: dict[int, str]
    ) -> list[str]:
        leg = self.legs[record]
        sign = -1 if record.integer("pdg_code") < 0 and not leg.self_conjugate else 1
        name, antiname = (record.text("name"), record.text("antiname"))[::sign]
        for signed, spelling in [(code, name), (-code, antiname)][
            : 1 if leg.self_conjugate else 2
        ]:
            clean = sanitised_name(spelling)
            names[signed] = (
                f"{clean[:50]}.{signed}" if clean in names.values() else clean
            )

        reason = self.refusals.get(code, "")
        try:
            mass, width = map(parameters.word, self._scales[code])
        except Unsupported as error:
            mass, width, reason = "0", "0", f"a mass or width from {error}"
        charge = record.get("charge", Fraction(0))
        thirds = (
            round(3 * charge)
            if isinstance(charge, Fraction) and abs(charge) < 100
            else 0
        )
        if not isinstance(charge, Fraction) or abs(3 * charge - thirds) > 0.01:
            reason = "a charge that is no multiple of 1/3"
        if not _has_standard_propagator(record, leg.spin, mass != "0"):
            reason = "a custom propagator"
        reason = unsupported_leg(leg) or reason

        colour = _conjugate(leg.colour) if leg.code < 0 else leg.colour
        words = [
            code,
            names[code],
            names.get(-code, names[code]),
            leg.spin,
            colour,
            sign * thirds,
            mass,
            width,
        ]
        return [" ".join(map(str, ["particle", *words]))] + (
            [refusal(reason)] if reason else []
        )


def unsupported_leg(leg: Leg) -> str:
    """Why no vertex can have this leg, or nothing."""
    if leg.spin > 3:
        return f"spin {Fraction(leg.spin - 1, 2)}"
    return "sextet colour" if abs(leg.colour) == 6 else ""


def _is_physical(record: Record) -> bool:
    return record.integer("spin") > 0 and not any(
        record.get(key) for key in record.fields if key.lower() in _GHOST_FLAGS
    )


def _conjugate(colour: int) -> int:
    return colour if colour in (1, 8) else -colour


def _leg(record: Record) -> Leg:
    code, spin, colour = (record.integer(key) for key in ("pdg_code", "spin", "color"))
    if code == 0:
        raise Malformed("its pdg_code is 0")
    if spin > 5:
        raise Malformed("its spin, 2s + 1, is above 5")
    if colour not in (1, 3, -3, 6, -6, 8):
        raise Malformed("its color is not 1, 3, -3, 6, -6 or 8")
    if record.text("name") != record.text("antiname"):
        return (
            Leg(-code, spin, _conjugate(colour), False)
            if record.is_anti
            else Leg(code, spin, colour, False)
        )
    if colour != _conjugate(colour):
        raise Malformed("it is its own antiparticle, but its color is complex")
    return Leg(abs(code), spin, colour, True)


def _has_standard_propagator(record: Record, spin: int, is_massive: bool) -> bool:
    """S, F, V1 and V2 are the propagators that FeynRules writes into every model."""
    if not record.get("propagating", True):
        return False
    choice = record.get("propagator", "")
    if choice and isinstance(
        choice, (tuple, dict)
    ):  # For the unitary gauge, then for Feynman's.
        choices = list(choice.values() if isinstance(choice, dict) else choice)
        choice = choice.get(0, choices[0]) if isinstance(choice, dict) else choices[0]
        choice = (
            choice if is_massive or Reference("V2") not in choices else Reference("V2")
        )
    return not choice or choice == Reference(
        {1: "S", 2: "F"}.get(spin, "V1" if is_massive else "V2")
    )
