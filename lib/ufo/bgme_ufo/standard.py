"""Recognise `standard` vertices, by comparing with each on every order of the legs."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from . import polynomial as poly
from .colour import reduce_colour
from .lorentz import reduce_lorentz
from .particles import Leg
from .polynomial import Polynomial
from .tensors import Structure, merged

Pieces = dict[
    tuple[Structure, Structure], Polynomial
]  # The coupling of each colour and Lorentz structure.
_Shape = tuple[
    tuple[str, str], ...
]  # A sum of colour times Lorentz structures; {1} is the first leg.
_Terms = dict[tuple[str, str], Fraction]

_FERMION_COLOURS: dict[tuple[int, ...], str] = {
    (1, 1, 1): "1",
    (3, -3, 1): "delta",
    (3, -3, 8): "T",
}
_COLOURS = {
    "1": "1",
    "delta": "Identity({1},{2})",
    "T": "T({3},{1},{2})",
    "f": "1j*f({1},{2},{3})",
}
_VVV = (
    "Metric({1},{2})*(P({3},{1}) - P({3},{2})) + Metric({2},{3})*(P({1},{2}) - P({1},{3}))"
    " + Metric({3},{1})*(P({2},{3}) - P({2},{1}))"
)
_S, _T, _U = (
    "Metric({1},{2})*Metric({3},{4})",
    "Metric({1},{3})*Metric({2},{4})",
    "Metric({1},{4})*Metric({2},{3})",
)
_FOUR_OCTETS = (
    ("f({1},{2},-1)*f({3},{4},-1)", f"{_U} - {_T}"),
    ("f({1},{3},-1)*f({2},{4},-1)", f"{_U} - {_S}"),
    ("f({1},{4},-1)*f({2},{3},-1)", f"{_T} - {_S}"),
)
# The structures of c and c', as written and charge conjugated.
_LINES = {
    "FFV": [
        ("Gamma({3},{1},-1)*ProjM(-1,{2})", "Gamma({3},{1},-1)*ProjP(-1,{2})"),
        ("-Gamma({3},{2},-1)*ProjP(-1,{1})", "-Gamma({3},{2},-1)*ProjM(-1,{1})"),
    ],
    "FFS": [("ProjM({1},{2})", "ProjP({1},{2})"), ("ProjM({2},{1})", "ProjP({2},{1})")],
}


class Standard(NamedTuple):
    legs: tuple[Leg, ...]
    colour: str
    lorentz: str
    couplings: list[Polynomial]


def recognise(legs: tuple[Leg, ...], pieces: Pieces) -> Standard | None:
    if len(legs) > 4:
        return None
    colours, spins = tuple(leg.colour for leg in legs), tuple(leg.spin for leg in legs)
    vertex = None
    for order in permutations(range(1, len(legs) + 1)):
        ordered = tuple(legs[k - 1] for k in order)
        for colour, lorentz, shapes in _candidates(ordered):
            vertex = _expanded(pieces) if vertex is None else vertex
            couplings = _fit(
                vertex, [_terms(shape, order, colours, spins) for shape in shapes]
            )
            if couplings:
                return Standard(ordered, colour, lorentz, couplings)
    return None


def _candidates(legs: tuple[Leg, ...]) -> Iterator[tuple[str, str, list[_Shape]]]:
    """The standard vertices that legs in this order allow, with the shape of each coupling."""
    spins, colours = tuple(leg.spin for leg in legs), tuple(leg.colour for leg in legs)
    colourless, gluons = (
        set(colours) == {1},
        set(colours) == {8} and len(set(legs)) == 1,
    )
    if spins in ((2, 2, 3), (2, 2, 1)):
        colour, lorentz = (
            _FERMION_COLOURS.get(colours),
            "FFV" if spins[2] == 3 else "FFS",
        )
        is_dirac = legs[0].code > 0 > legs[1].code and not legs[0].self_conjugate
        if is_dirac and colour and (colour, lorentz) != ("T", "FFS"):
            for sides in _LINES[lorentz]:
                yield colour, lorentz, [((_COLOURS[colour], side),) for side in sides]
    elif spins == (3, 3, 3) and (gluons or (colourless and len(set(legs)) == 3)):
        colour = "f" if gluons else "1"
        yield colour, "VVV", [((_COLOURS[colour], _VVV),)]
    elif spins == (3, 3, 3, 3) and gluons:
        yield "ff", "VVVV", [_FOUR_OCTETS]
    elif spins == (3, 3, 3, 3) and colourless and not set(legs[:2]) & set(legs[2:]):
        yield "1", "VVVV", [(("1", f"2*{_S} - {_T} - {_U}"),)]
    elif colourless and spins[:2] in ((1, 1), (3, 3)) and set(spins[2:]) == {1}:
        yield "1", "contact", [(("1", "Metric({1},{2})" if spins[0] == 3 else "1"),)]


@lru_cache(maxsize=None)
def _terms(
    shape: _Shape,
    order: tuple[int, ...],
    colours: tuple[int, ...],
    spins: tuple[int, ...],
) -> _Terms:
    return merged(
        ((c, x), a * b)
        for colour, lorentz in shape
        for c, a in reduce_colour(colour.format(0, *order), colours)[0]
        for x, b in reduce_lorentz(lorentz.format(0, *order), spins)[0]
    )


def _expanded(pieces: Pieces) -> dict[tuple[str, str], Polynomial]:
    parts: dict[tuple[str, str], list[Polynomial]] = {}
    for (colour, lorentz), coupling in pieces.items():
        for c, a in colour:
            for x, b in lorentz:
                parts.setdefault((c, x), []).append(poly.scaled(coupling, a * b))
    sums = {key: poly.total(values) for key, values in parts.items()}
    return {key: value for key, value in sums.items() if value}


def _fit(
    vertex: dict[tuple[str, str], Polynomial], shapes: list[_Terms]
) -> list[Polynomial] | None:
    """The coefficients that make the vertex out of shapes with no term in common."""
    couplings = []
    fitted = {}
    for shape in shapes:
        key = min(shape)
        couplings.append(poly.scaled(vertex.get(key, {}), 1 / shape[key]))
        if couplings[-1]:
            fitted.update(
                {key: poly.scaled(couplings[-1], value) for key, value in shape.items()}
            )
    return couplings if fitted == vertex else None
