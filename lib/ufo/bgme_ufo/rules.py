"""The lines of the vertices, and of the couplings and structures that they use."""

from __future__ import annotations

from . import polynomial as poly
from .names import refusal
from .polynomial import Polynomial
from .standard import recognise
from .tensors import Structure
from .vertices import Key, Vertex


class Rules:
    """Equal formulas get one name, and so do equal structures."""

    def __init__(self, vertices: dict[Key, Vertex]) -> None:
        self._couplings = {"0": "0", "1": "1"}
        self._structures: dict[str, dict[Structure, str]] = {
            "colour": {},
            "lorentz": {},
        }
        self._vertex_lines: list[str] = []
        for key, vertex in vertices.items():
            if vertex.pieces:
                self._write(key, vertex)
            # On its own, so that the other pieces work while these couplings vanish.
            if vertex.refused:
                self._vertex_lines += [_header(key), refusal(vertex.reason)]
                self._vertex_lines += dict.fromkeys(
                    f"piece - - {self._coupling(c)}" for c in vertex.refused
                )

    def lines(self) -> list[str]:
        lines = [
            f"coupling {name} {formula}"
            for formula, name in self._couplings.items()
            if name != formula
        ]
        for kind, names in self._structures.items():
            for structure, name in names.items():
                lines.append(f"{kind} {name}")
                lines += [
                    f"term {poly.number_text(value)} {factors}".rstrip()
                    for factors, value in structure
                ]
        return lines + self._vertex_lines

    def _write(self, key: Key, vertex: Vertex) -> None:
        standard = recognise(key.legs, vertex.pieces)
        if not standard:
            self._vertex_lines.append(_header(key))
            for (colour, lorentz), coupling in vertex.pieces.items():
                names = (
                    self._structure("colour", colour),
                    self._structure("lorentz", lorentz),
                )
                self._vertex_lines.append(
                    " ".join(["piece", *names, self._coupling(coupling)])
                )
        elif any(standard.couplings):
            words = [
                "standard",
                standard.colour,
                standard.lorentz,
                *map(self._coupling, standard.couplings),
            ]
            self._vertex_lines += [
                _header(key._replace(legs=standard.legs)),
                " ".join(words),
            ]

    def _coupling(self, value: Polynomial) -> str:
        return self._couplings.setdefault(
            poly.text(value), f"c.{len(self._couplings) - 1}"
        )

    def _structure(self, kind: str, structure: Structure) -> str:
        names = self._structures[kind]
        return names.setdefault(structure, f"{kind[0].upper()}{len(names) + 1}")


def _header(key: Key) -> str:
    codes = [str(leg.code) for leg in key.legs]
    return " ".join(
        [
            "vertex",
            *codes,
            ":",
            str(key.power),
            *(f"{name}={n}" for name, n in key.orders),
        ]
    )
