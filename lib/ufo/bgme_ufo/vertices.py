"""Regroup a UFO's vertices by legs, orders and power of g_s."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from . import polynomial as poly
from .colour import Reversed, reduce_colour
from .errors import Malformed, Unsupported, located
from .lorentz import reduce_lorentz
from .orders import Orders, Powers
from .parameters import Parameters
from .particles import Leg, Particles, unsupported_leg
from .polynomial import IMAGINARY, Polynomial
from .records import Record, Table, as_integer
from .standard import Pieces
from .tensors import Parts

_MAX_LEGS, _MAX_REFUSED_LEGS = 6, 12


class Key(NamedTuple):
    legs: tuple[Leg, ...]
    power: int
    orders: Powers


@dataclass
class Vertex:
    """The pieces that can be written, and the couplings of those that cannot, for `reason`."""

    pieces: Pieces = field(default_factory=dict)
    refused: list[Polynomial] = field(default_factory=list)
    reason: str = ""

    def add(self, colour: Parts, lorentz: Parts, coupling: Polynomial) -> None:
        for m, c in enumerate(colour):
            for n, x in enumerate(lorentz):
                if c and x:
                    value = poly.times_power(coupling, IMAGINARY, m + n)
                    self.pieces[c, x] = poly.total([self.pieces.get((c, x), {}), value])
                    if not self.pieces[c, x]:
                        del self.pieces[c, x]

    def refuse(self, reason: Unsupported, coupling: Polynomial) -> None:
        self.reason = self.reason or str(reason)
        self.refused.append(coupling)


class _Entry(NamedTuple):
    colour: str
    lorentz: Record
    coupling: Record


class Vertices:
    """Vertices with equal legs are joined, as only their sum need be symmetric or standard."""

    def __init__(
        self, folder: Path, particles: Particles, parameters: Parameters, orders: Orders
    ) -> None:
        self.found: dict[Key, Vertex] = {}
        self._parameters = parameters
        self._orders = orders
        self._couplings = Table(folder, "Coupling")
        self._structures = Table(folder, "Lorentz")
        self._values: dict[Record, dict[int, Polynomial]] = {}

        physical = []
        for record in Table(folder, "Vertex"):
            with located(record.place):
                members = [
                    particles.table.find(reference)
                    for reference in record.sequence("particles")
                ]
                if all(member in particles.legs for member in members):
                    legs = tuple(particles.legs[member] for member in members)
                    physical.append((record, legs, list(self._entries(record))))
        self._transposed = (
            sum(_orientation(legs, entries) for _, legs, entries in physical) < 0
        )
        for record, legs, entries in physical:
            if not 3 <= len(legs) <= _MAX_REFUSED_LEGS:
                particles.refusals.update(
                    {abs(leg.code): f"a {len(legs)}-point vertex" for leg in legs}
                )
                continue
            with located(record.place):
                for entry in entries:
                    self._add(legs, entry)

    def _entries(self, record: Record) -> Iterator[_Entry]:
        colours, structures = record.sequence("color"), record.sequence("lorentz")
        for key, references in record.typed("couplings", dict, "a dictionary").items():
            if not isinstance(key, tuple) or len(key) != 2:
                raise Malformed("a key of its couplings is not (color, lorentz)")
            c, x = (as_integer(k, "a key of its couplings") for k in key)
            if not (0 <= c < len(colours) and 0 <= x < len(structures)):
                raise Malformed(f"its coupling ({c},{x}) has no color or no lorentz")
            if not isinstance(colours[c], str):
                raise Malformed("its color is not a list of strings")
            for reference in (
                references if isinstance(references, tuple) else [references]
            ):
                yield _Entry(
                    colours[c],
                    self._structures.find(structures[x]),
                    self._couplings.find(reference),
                )

    def _add(self, legs: tuple[Leg, ...], entry: _Entry) -> None:
        orders = self._orders.of(entry.coupling)
        try:
            if entry.coupling not in self._values:
                self._values[entry.coupling] = self._parameters.coupling(entry.coupling)
        except Unsupported as reason:
            self.found.setdefault(Key(legs, 0, orders), Vertex()).refuse(
                reason, poly.constant(1)
            )
            return
        for power, coupling in self._values[entry.coupling].items():
            vertex = self.found.setdefault(Key(legs, power, orders), Vertex())
            try:
                vertex.add(*self._reduced(legs, entry), coupling)
            except Unsupported as reason:
                vertex.refuse(reason, coupling)

    def _reduced(self, legs: tuple[Leg, ...], entry: _Entry) -> tuple[Parts, Parts]:
        for reason in filter(None, map(unsupported_leg, legs)):
            raise Unsupported(f"a leg with {reason}")
        if len(legs) > _MAX_LEGS:
            raise Unsupported("more than six legs")
        spins = tuple(leg.spin for leg in legs)
        if entry.lorentz.get("spins", spins) != spins:
            raise Malformed(
                f"its particles do not have the spins of {entry.lorentz.get('name', 'its lorentz')}"
            )
        colour = reduce_colour(
            entry.colour, tuple(leg.colour for leg in legs), self._transposed
        )
        with located(entry.lorentz.place):
            structure = entry.lorentz.text("structure")
            if structure == "external":
                raise Unsupported("a Lorentz structure in external code")
            return colour, reduce_lorentz(structure, spins)


def _orientation(legs: tuple[Leg, ...], entries: list[_Entry]) -> int:
    """1 for T(a,i,j) on an outgoing triplet i, and -1 on an antitriplet: MadGraph takes both."""
    colours = tuple(leg.colour for leg in legs)
    if not entries or sorted(colours) != [-3, 3, 8]:
        return 0
    try:
        reduce_colour(entries[0].colour, colours)
    except Reversed:
        return -1
    except (Unsupported, Malformed):
        return 0
    return 1
