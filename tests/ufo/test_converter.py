"""The UFO converter, on small models written here.

Vertices are checked as numbers: the UFO's strings, with explicit Gell-Mann and Dirac matrices,
against the lines of the model file, on random wavefunctions.
"""

from __future__ import annotations

import cmath
import io
import math
import random
import re
import sys
import tempfile
import unittest
from collections.abc import Callable, Iterable, Sequence
from contextlib import redirect_stderr
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from itertools import combinations, permutations, product
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "lib" / "ufo"))

from bgme_ufo import ModelError, convert, main

Entries = dict[tuple[int, ...], complex]
Vector = list[complex]
Matrix = list[Vector]


def times(a: Matrix, b: Matrix) -> Matrix:
    return [
        [sum(x * y for x, y in zip(row, column)) for column in zip(*b)] for row in a
    ]


def combination(weights: Iterable[complex], matrices: Sequence[Matrix]) -> Matrix:
    pairs, size = list(zip(weights, matrices)), range(len(matrices[0]))
    return [[sum(w * m[i][j] for w, m in pairs) for j in size] for i in size]


def trace(matrices: Iterable[Matrix]) -> complex:
    whole: Matrix = reduce(times, list(matrices))
    return sum(row[i] for i, row in enumerate(whole))


def parity(items: Sequence[int]) -> int:
    return math.prod(1 if a < b else -1 for a, b in combinations(items, 2))


def tabulated(sizes: Sequence[int], entry: Callable[..., complex]) -> Entries:
    values = {key: entry(*key) for key in product(*map(range, sizes))}
    return {key: value for key, value in values.items() if abs(value) > 1e-14}


def gell_mann() -> list[Matrix]:
    tables: list[Entries] = [
        {(0, 0): 1, (1, 1): -1},
        {(k, k): x / 3**0.5 for k, x in enumerate([1, 1, -2])},
    ]
    for i, j in combinations(range(3), 2):
        tables += [{(i, j): 1, (j, i): 1}, {(i, j): -1j, (j, i): 1j}]
    return [
        [[table.get((i, j), 0) / 2 for j in range(3)] for i in range(3)]
        for table in tables
    ]


T = gell_mann()
METRIC = [1, -1, -1, -1]
GAMMA: list[Matrix] = [
    [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, -1, 0], [0, 0, 0, -1]],
    [[0, 0, 0, 1], [0, 0, 1, 0], [0, -1, 0, 0], [-1, 0, 0, 0]],
    [[0, 0, 0, -1j], [0, 0, 1j, 0], [0, 1j, 0, 0], [-1j, 0, 0, 0]],
    [[0, 0, 1, 0], [0, 0, 0, -1], [-1, 0, 0, 0], [0, 1, 0, 0]],
]
ONE, GAMMA5 = times(GAMMA[0], GAMMA[0]), combination([1j], [reduce(times, GAMMA)])
LEFT, RIGHT = (combination([0.5, sign / 2], [ONE, GAMMA5]) for sign in (-1, 1))
CONJUGATION = combination([1j], [times(GAMMA[2], GAMMA[0])])
EPSILON: Entries = {order: -parity(order) for order in permutations(range(4))}
TRACES = tabulated([8, 8, 8], lambda a, b, c: trace([T[a], T[b], T[c]]))
COLOUR_TENSORS = {
    "T": tabulated([8, 3, 3], lambda a, i, j: T[a][i][j]),
    "f": tabulated([8, 8, 8], lambda *key: 4 * TRACES.get(key, 0).imag),
    "d": tabulated([8, 8, 8], lambda *key: 4 * TRACES.get(key, 0).real),
}


def slash(vector: Vector) -> Matrix:
    return combination((g * x for g, x in zip(METRIC, vector)), GAMMA)


@dataclass
class Wave:
    """A leg's wavefunction. As a row, the spinor is charge conjugated."""

    colour: Vector
    spin: Vector
    momentum: Vector

    def row(self) -> Vector:
        return times([self.spin], CONJUGATION)[0]


def random_waves(colours: Sequence[int]) -> list[Wave]:
    generator = random.Random(1)

    def vector(size: int) -> Vector:
        return [
            complex(generator.gauss(0, 1), generator.gauss(0, 1)) for _ in range(size)
        ]

    return [Wave(vector(abs(colour)), vector(4), vector(4)) for colour in colours]


@dataclass
class Tensor:
    """Open indices, named (kind, number), and the (row, column) of each line of Dirac matrices."""

    indices: list[tuple[str, int]]
    entries: Entries
    lines: list[tuple[int, int]] = field(default_factory=list)

    def __mul__(self, other: Tensor | complex) -> Tensor:
        if not isinstance(other, Tensor):
            return Tensor(
                self.indices,
                {key: x * other for key, x in self.entries.items()},
                self.lines,
            )
        shared = [index for index in self.indices if index in other.indices]
        indices = [
            index for index in self.indices + other.indices if index not in shared
        ]
        entries: Entries = {}
        right = other.split(shared)
        for inner, left in self.split(shared).items():
            sign = math.prod(
                METRIC[k] for (kind, _), k in zip(shared, inner) if kind == "v"
            )
            for (a, x), (b, y) in product(left.items(), right.get(inner, {}).items()):
                entries[a + b] = entries.get(a + b, 0) + sign * x * y
        steps = dict(self.lines + other.lines)
        for row in list(steps):
            while steps.get(row) in steps:
                steps[row] = steps.pop(steps[row])
        return Tensor(indices, entries, sorted(steps.items()))

    def split(self, outer: list[tuple[str, int]]) -> dict[tuple[int, ...], Entries]:
        places = [self.indices.index(index) for index in outer]
        parts: dict[tuple[int, ...], Entries] = {}
        for key, x in self.entries.items():
            rest = tuple(k for place, k in enumerate(key) if place not in places)
            parts.setdefault(tuple(key[place] for place in places), {})[rest] = x
        return parts

    def __add__(self, other: Tensor) -> Tensor:
        assert self.lines == other.lines
        entries = dict(self.entries)
        for key, part in other.split(self.indices).items():
            entries[key] = entries.get(key, 0) + part[()]
        return Tensor(self.indices, entries, self.lines)

    def __rmul__(self, other: complex) -> Tensor:
        return self * other

    def __neg__(self) -> Tensor:
        return self * -1

    def __sub__(self, other: Tensor) -> Tensor:
        return self + -other

    def __truediv__(self, other: complex) -> Tensor:
        return self * (1 / other)

    def __pow__(self, n: int) -> Tensor:
        return reduce(Tensor.__mul__, [self] * n)


def ufo_value(colour: str, lorentz: str, waves: Sequence[Wave]) -> complex:
    """The UFO's strings, evaluated by Python. Kinds: colour, vector, and spinor as row or column."""

    def tensor(kinds: str, entries: Entries) -> Callable[..., Tensor]:
        def make(*numbers: int) -> Tensor:
            indices = [(kind.replace("r", "s"), n) for kind, n in zip(kinds, numbers)]
            result = Tensor(
                indices, entries, [(numbers[-2], numbers[-1])] if "r" in kinds else []
            )
            for kind, index, n in zip(kinds, indices, numbers):
                if n > 0:
                    wave = waves[n - 1]
                    vector = (
                        wave.colour
                        if kind == "c"
                        else wave.row()
                        if kind == "r"
                        else wave.spin
                    )
                    result *= Tensor([index], {(k,): x for k, x in enumerate(vector)})
            return result

        return make

    def dirac(matrix: Matrix) -> Callable[..., Tensor]:
        return tensor("rs", tabulated([4, 4], lambda i, j: matrix[i][j]))

    def value(text: str, scope: dict[str, Any]) -> complex:
        result: Tensor = Tensor([], {(): 1}) * eval(text, scope)
        assert not result.indices
        return result.entries.get((), 0) * parity(
            [leg for line in result.lines for leg in line]
        )

    def identity(i: int, j: int) -> Tensor:
        return tensor(
            "cc", {(k, k): 1 for k in range(len(waves[max(i, j) - 1].colour))}
        )(i, j)

    gamma = tensor("vrs", tabulated([4, 4, 4], lambda mu, i, j: GAMMA[mu][i][j]))
    tensors: dict[str, Callable[..., Tensor]] = {
        "P": lambda mu, k: tensor(
            "v", {(m,): x for m, x in enumerate(waves[k - 1].momentum)}
        )(mu),
        "Metric": tensor("vv", {(mu, mu): g for mu, g in enumerate(METRIC)}),
        "Epsilon": tensor("vvvv", EPSILON),
        "Gamma": gamma,
        "PSlash": lambda i, j, k: dirac(slash(waves[k - 1].momentum))(i, j),
        "Sigma": lambda a, b, i, j: 0.25j
        * (gamma(a, i, -99) * gamma(b, -99, j) - gamma(b, i, -99) * gamma(a, -99, j)),
        "Identity": dirac(ONE),
        "Gamma5": dirac(GAMMA5),
        "ProjM": dirac(LEFT),
        "ProjP": dirac(RIGHT),
    }
    colours = {name: tensor("ccc", entries) for name, entries in COLOUR_TENSORS.items()}
    return value(colour, {**colours, "Identity": identity}) * value(lorentz, tensors)


def factor_value(
    name: str, arguments: list[str], waves: Sequence[Wave], summed: dict[str, Vector]
) -> complex:
    """A factor of a `term` line."""
    legs = [waves[int(word) - 1] for word in arguments if word.isdigit()]
    vectors = [
        summed[word]
        if word[0] == "i"
        else getattr(waves[int(word[1:]) - 1], "spin" if word[0] == "e" else "momentum")
        for word in arguments[len(legs) :]
    ]
    lowered = [[g * x for g, x in zip(METRIC, vector)] for vector in vectors]
    if name == "dot":
        return complex(sum(x * y for x, y in zip(lowered[0], vectors[1])))
    if name == "eps":
        products = (math.prod(v[k] for v, k in zip(lowered, key)) for key in EPSILON)
        return complex(sum(sign * x for sign, x in zip(EPSILON.values(), products)))
    if name == "trace":
        return trace(combination(leg.colour, T) for leg in legs)
    if name == "string":
        inner = [combination(leg.colour, T) for leg in legs[1:-1]]
        return trace([[legs[0].colour], *inner, [[x] for x in legs[-1].colour]])
    projector = {"left": LEFT, "right": RIGHT}[name]
    return trace(
        [[legs[0].row()], *map(slash, vectors), projector, [[x] for x in legs[1].spin]]
    )


def term_value(term: list[str], waves: Sequence[Wave]) -> complex:
    factors = [
        (word.partition("(")[0], re.findall(r"\w+", word)[1:]) for word in term[1:]
    ]
    names = sorted({word for _, words in factors for word in words if word[0] == "i"})
    fermions = [
        int(word)
        for name, words in factors
        if name in ("left", "right")
        for word in words[:2]
    ]
    value = 0j
    for key in product(range(4), repeat=len(names)):
        summed = {name: ONE[k] for name, k in zip(names, key)}
        sign = math.prod(METRIC[k] for k in key)
        value += sign * math.prod(
            factor_value(name, words, waves, summed) for name, words in factors
        )
    return float(Fraction(term[0])) * parity(fermions) * value


VVV = "Metric(1,2)*(P(3,1)-P(3,2)) + Metric(2,3)*(P(1,2)-P(1,3)) + Metric(3,1)*(P(2,3)-P(2,1))"
G12, G13, G14 = (
    "Metric(1,2)*Metric(3,4)",
    "Metric(1,3)*Metric(2,4)",
    "Metric(1,4)*Metric(2,3)",
)
FOUR_GLUONS = [
    ("f(1,2,-1)*f(3,4,-1)", f"{G14} - {G13}"),
    ("f(1,3,-1)*f(2,4,-1)", f"{G14} - {G12}"),
    ("f(1,4,-1)*f(2,3,-1)", f"{G13} - {G12}"),
]
FUNCTIONS: dict[str, Any] = {
    **vars(cmath),
    "re": lambda z: z.real,
    "im": lambda z: z.imag,
    "conj": lambda z: z.conjugate(),
    "arg": cmath.phase,
}


class ModelFile:
    """A model file's lines, and its values."""

    def __init__(self, text: str) -> None:
        self.lines = text.splitlines()
        self.values: dict[str, complex] = {}
        self.couplings: dict[str, complex] = {"0": 0, "1": 1}
        self.spins: dict[int, int] = {}
        self.structures: dict[str, list[list[str]]] = {}
        self.vertices: list[list[list[str]]] = []
        body: list[list[str]] = []
        for words in map(str.split, self.lines):
            if words[0] == "input":
                self.values[words[1]] = float(words[2])
            elif words[0] in ("derived", "coupling"):
                formula = "".join(words[2:]).replace("%pi", "pi").replace("%i", "1j")
                value = complex(eval(formula, dict(FUNCTIONS), self.values))
                (self.values if words[0] == "derived" else self.couplings)[words[1]] = (
                    value
                )
            elif words[0] == "particle":
                self.spins[int(words[1])], body = int(words[4]), []
            elif words[0] in ("colour", "lorentz"):
                body = self.structures[words[1]] = []
            elif words[0] == "vertex":
                body = [words[1:]]
                self.vertices.append(body)
            else:
                body.append(words[1:] if words[0] == "term" else words)

    def value(
        self, vertex: list[list[str]], codes: Sequence[int], waves: Sequence[Wave]
    ) -> complex:
        """The Feynman rule, for the waves of legs in another order."""
        colon = vertex[0].index(":")
        legs = [int(word) for word in vertex[0][:colon]]
        order = next(
            p for p in permutations(range(len(legs))) if [codes[k] for k in p] == legs
        )
        waves = [waves[k] for k in order]
        sign = parity(
            [k for k in order if self.spins[abs(codes[k])] == 2]
        )  # Spinors anticommute.
        value = 0j
        for kind, colour, lorentz, *names in vertex[1:]:
            couplings = [self.couplings[name] for name in names]
            if kind == "piece":
                sums = (
                    sum(term_value(term, waves) for term in self.structures[name])
                    for name in (colour, lorentz)
                )
                value += couplings[0] * math.prod(sums)
            else:
                value += standard_value(
                    colour, lorentz, couplings, self.spins[abs(legs[0])], waves
                )
        return (
            1j
            * sign
            * value
            * cmath.sqrt(4 * math.pi * self.values["aS"]) ** int(vertex[0][colon + 1])
        )


def standard_value(
    colour: str, lorentz: str, couplings: Vector, first_spin: int, waves: Sequence[Wave]
) -> complex:
    if colour == "ff":
        return couplings[0] * sum(ufo_value(*piece, waves) for piece in FOUR_GLUONS)
    structures = {
        "FFV": ["Gamma(3,1,-1)*ProjM(-1,2)", "Gamma(3,1,-1)*ProjP(-1,2)"],
        "FFS": ["ProjM(1,2)", "ProjP(1,2)"],
        "VVV": [VVV],
        "VVVV": [f"2*{G12} - {G13} - {G14}"],
        "contact": ["Metric(1,2)" if first_spin == 3 else "1"],
    }[lorentz]
    colour = {"1": "1", "delta": "Identity(1,2)", "T": "T(3,1,2)", "f": "1j*f(1,2,3)"}[
        colour
    ]
    assert len(couplings) == len(structures)
    return sum(
        c * ufo_value(colour, structure, waves)
        for c, structure in zip(couplings, structures)
    )


# Name: code, 2s + 1, colour, further fields. Those whose name is in lower case have an antiparticle.
PARTICLES = {
    "G": (21, 3, 8, ""),
    "A": (22, 3, 1, ""),
    "Z": (23, 3, 1, "mass=Param.M"),
    "w": (24, 3, 1, "mass=Param.M, charge=1"),
    "H": (25, 1, 1, "mass=Param.M"),
    "u": (2, 2, 3, "charge=2/3"),
    "e": (11, 2, 1, "charge=-1"),
    "x": (-17, 2, 1, "charge=-1"),
    "N": (1000022, 2, 1, ""),
    "sq": (1000002, 1, 3, "charge=2/3"),
    "O": (31, 1, 8, ""),
    "Y": (39, 5, 1, ""),
    "six": (32, 1, 6, ""),
    "Q": (33, 3, 1, "propagator=Prop.Mine"),
    "R": (34, 3, 1, "mass=Param.M, propagator=Prop.V1"),
    "gh": (82, -1, 8, "GhostNumber=1"),
    "G0": (250, 1, 1, "goldstone=True"),
}
INPUTS = {
    "aS": (0.125, "SMINPUTS", 3),
    "M": (90.0, "MASS", 23),
    "W": (2.5, "DECAY", 23),
    "k": (0.3, "NEW", 1),
}
DERIVED = {
    "ZERO": "0.0",
    "G": "2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)",
    "z": "k + complex(0,1)*W",
    "GH": "-(G**2*(1 + 7*k**2/120.))/(12.*cmath.pi**2*M)",
}
LIBRARY = """
complexconjugate = Function(name='complexconjugate', arguments=('z',), expression='z.conjugate()')
sec = Function(name='sec', arguments=('z'), expression='1./cmath.cos(z.real)')
cond = Function(name='cond', arguments=('c', 'a', 'b'), expression='(a if c==0.0 else b)')
twice = Function('twice', ('x',), 'cmath.sin(x) + cmath.cos(x)')
"""
Piece = tuple[str, str, str]  # Colour, Lorentz structure and coupling.


def properties(name: str) -> tuple[int, int, int]:
    """The code, spin and colour of `u` or `u_`, its antiparticle."""
    code, spin, colour, _ = PARTICLES[name.rstrip("_")]
    return (
        (-code, spin, colour if colour in (1, 8) else -colour)
        if name.endswith("_")
        else (code, spin, colour)
    )


class Case(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory()
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name) / "my-model"
        self.folder.mkdir()
        self.write()

    def write(self, *vertices: tuple[str, Sequence[Piece]], **derived: str) -> None:
        files = dict.fromkeys(
            ["particles", "parameters", "couplings", "lorentz", "vertices"], ""
        )
        files["function_library"] = LIBRARY
        for name, (code, spin, colour, more) in PARTICLES.items():
            anti, mass = (
                name + "~" * name.islower(),
                "" if "mass" in more else "mass=Param.ZERO,",
            )
            fields = f"{code}, '{name}', '{anti}', {spin}, {colour}, {mass} width=Param.ZERO, {more}"
            files["particles"] += (
                f"{name} = Particle({fields})\n{name}_ = {name}.anti()\n"
            )
        for name, (value, block, code) in INPUTS.items():
            files["parameters"] += (
                f"{name} = Parameter('{name}', 'external', 'real', {value}, '', '{block}', [{code}])\n"
            )
        for name, formula in {**DERIVED, **derived}.items():
            files["parameters"] += (
                f"{name} = Parameter('{name}', 'internal', 'complex', '{formula}')\n"
            )
        for v, (legs, pieces) in enumerate(vertices):
            for k, (_, lorentz, coupling) in enumerate(pieces):
                files["lorentz"] += (
                    f"L{v}_{k} = Lorentz(name='L', structure='{lorentz}')\n"
                )
                files["couplings"] += (
                    f"C{v}_{k} = Coupling('C', '{coupling}', {{'QED': 1, 'NP': 0}})\n"
                )
            particles = ", ".join(f"P.{name}" for name in legs.split())
            structures = ", ".join(f"L.L{v}_{k}" for k in range(len(pieces)))
            couplings = ", ".join(f"({k},{k}): C.C{v}_{k}" for k in range(len(pieces)))
            colours = [piece[0] for piece in pieces]
            files["vertices"] += (
                f"V{v} = Vertex('V', [{particles}], {colours}, [{structures}], {{{couplings}}})\n"
            )
        for name, text in files.items():
            (self.folder / f"{name}.py").write_text(text)

    def append(self, file: str, text: str) -> None:
        with (self.folder / file).open("a") as stream:
            stream.write(text)

    def lines(self, restriction: str | None = None) -> list[str]:
        return convert(self.folder, restriction).splitlines()

    def after(self, start: str) -> str:
        """The line after the first that starts so."""
        lines = self.lines()
        return lines[[line.startswith(start) for line in lines].index(True) + 1]

    def check(self, legs: str, *pieces: Piece) -> ModelFile:
        """Convert one vertex, and compare its value."""
        self.write((legs, pieces))
        model = ModelFile(convert(self.folder))
        codes, _, colours = zip(*map(properties, legs.split()))
        waves = random_waves(colours)
        scope: dict[str, Any] = {
            "cmath": cmath,
            "complexconjugate": FUNCTIONS["conj"],
            **FUNCTIONS,
        }
        scope.update(
            {name: entry[0] for name, entry in INPUTS.items()},
            sec=lambda z: 1 / math.cos(z.real),
        )
        for name, formula in DERIVED.items():
            scope[name] = eval(formula, scope)
        want = sum(
            eval(coupling, scope) * ufo_value(colour, lorentz, waves)
            for colour, lorentz, coupling in pieces
        )
        got = sum(model.value(vertex, codes, waves) for vertex in model.vertices)
        self.assertLess(abs(got - want), 1e-11 * abs(want), (legs, pieces))
        return model


class Structures(Case):
    def test_colour(self) -> None:
        for legs, colour in [
            ("O O H", "Identity(1,2)"),
            ("sq_ sq H", "Identity(1,2)"),
            ("O O O", "d(1,2,3) + 2*f(3,2,1)"),
            ("O O O", "T(1,-1,-2)*T(2,-2,-3)*T(3,-3,-1)"),
            ("sq sq_ O", "T(-1,1,-2)*T(3,-2,-3)*T(-1,-3,-4)*Identity(-4,2)"),
            ("sq sq_ O O", "f(-1,3,4)*T(-1,1,2) + d(3,4,-1)*T(-1,1,2)/3."),
            ("sq_ sq sq_ sq", "T(-1,2,1)*T(-1,4,3)"),
            ("O O H", "f(1,-1,-2)*f(2,-1,-2)"),
            ("O O O O", "d(1,2,-1)*d(-1,3,4)"),
            ("O O O O O O", "f(-3,1,2)*f(-2,3,4)*f(-1,-2,-3)*f(5,6,-1)"),
        ]:
            with self.subTest(colour):
                self.check(legs, (colour, "1", "k"))

    def test_lorentz(self) -> None:
        for legs, lorentz in [
            ("A Z H", "P(1,2)*P(2,1) - P(-1,1)*P(-1,2)*Metric(1,2)/3."),
            ("A Z H", "P(-1,1)**2*P(-2,2)**4*Metric(1,-3)*Metric(-3,2)"),
            ("A H H", "(P(-1,2) + 2*P(-1,3))**2*P(1,2)*complex(1,2)/complex(3,1)"),
            ("A Z H", "Epsilon(2,-1,1,-2)*P(-1,2)*P(-2,1)"),
            ("A Z H", "Epsilon(1,-1,-2,-3)*Epsilon(-2,2,-1,-4)*P(-3,2)*P(-4,3)"),
            ("e_ e Z", "Gamma5(2,-1)*Gamma(3,-1,-2)*ProjP(-2,-3)*PSlash(-3,1,3)"),
            ("e_ e Z", "Sigma(3,-1,2,-2)*P(-1,3)*(Identity(-2,1) + 1j*Gamma5(-2,1))"),
            ("e_ e Z", "Epsilon(3,-1,-2,-3)*P(-1,1)*Gamma(-3,2,-4)*Gamma(-2,-4,1)"),
            ("N N Z", "Gamma(3,2,-1)*Gamma5(-1,1)"),
            ("e_ e x_ x", "Gamma(-1,2,-2)*Gamma(-1,4,-3)*ProjM(-3,1)*ProjP(-2,3)"),
            ("e_ e x_ x", "Sigma(-1,-2,2,1)*Gamma(-2,4,-3)*Gamma(-1,-3,3)"),
        ]:
            with self.subTest(lorentz):
                self.check(legs, ("1", lorentz, "z"))

    def test_terms_are_merged_and_named_once(self) -> None:
        chain = (
            "Gamma({0},2,-3)*Gamma({1},-3,-4)*ProjM(-4,1)*Epsilon(-1,-2,3,-5)*P(-5,3)"
        )
        self.write(
            (
                "e_ e Z",
                [("1", f"{chain.format(-1, -2)} + {chain.format(-2, -1)}", "k")],
            ),
            ("A Z H", [("1", "Epsilon(1,2,-1,-2)*P(-1,1)*P(-2,1)", "k")]),
            ("Z H H", [("1", "Metric(-1,-1)*P(1,2)/12", "1j*k*M")]),
            ("A H H", [("1", "P(1,2) - 2*P(1,2)/3", "M*k*1j")]),
        )
        want = "coupling c.1 M*k|colour C1|term 1|lorentz L1|term 1/3 dot(e1,p2)"
        want += "|vertex 23 25 25 : 0 QED=1|piece C1 L1 c.1|vertex 22 25 25 : 0 QED=1|piece C1 L1 c.1"
        self.assertEqual(self.lines()[-9:], want.split("|"))


class StandardVertices(Case):
    def test_each_is_recognised(self) -> None:
        left, right = "Gamma(3,2,-1)*ProjM(-1,1)", "Gamma(3,2,-1)*ProjP(-1,1)"
        for want, legs, pieces in [
            ("T FFV 1 1", "u_ u G", [("T(3,2,1)", "Gamma(3,2,1)", "complex(0,1)*G")]),
            ("f VVV 1", "G G G", [("f(1,2,3)", VVV, "-G")]),
            ("ff VVVV 1", "G G G G", [(*piece, "1j*G**2") for piece in FOUR_GLUONS]),
            (
                "delta FFV c.1 c.2",
                "u_ u Z",
                [
                    ("Identity(1,2)", left, "k"),
                    ("Identity(1,2)", f"{left}+4*{right}", "z"),
                ],
            ),
            ("1 FFV c.1 0", "e_ e Z", [("1", left, "k")]),
            ("1 FFV 0 c.1", "x_ x Z", [("1", left, "k")]),
            ("1 FFS c.1 c.2", "H x_ x", [("1", "Gamma5(3,2)", "k")]),
            (
                "1 FFS c.1 c.1",
                "e_ e H",
                [("1", "ProjM(2,1)", "k"), ("1", "ProjP(2,1)", "k")],
            ),
            ("1 VVV c.1", "w_ A w", [("1", VVV, "k")]),
            (
                "1 VVVV c.1",
                "A w_ w Z",
                [("1", f"{G14} - {G13}/2. - {G12}/2.", "k*(M - 1)")],
            ),
            ("1 contact c.1", "H w_ H w", [("1", "Metric(2,4)", "k")]),
            ("1 contact c.1", "H H H", [("1", "1", "k")]),
        ]:
            with self.subTest(legs):
                self.assertEqual(
                    self.check(legs, *pieces).lines[-1], f"standard {want}"
                )

    def test_near_misses_are_not(self) -> None:
        for legs, pieces in [
            ("N N H", [("1", "Identity(2,1)", "k")]),
            ("e_ e_ w_", [("1", "Gamma(3,2,1)", "k")]),
            ("u_ u O", [("T(3,2,1)", "Identity(2,1)", "k")]),
            ("w_ A w", [("1", VVV + " + P(1,2)*Metric(2,3)", "k")]),
            ("A w_ w Z", [("1", f"{G14} - {G13}", "k")]),
            ("G G G G", [(*piece, "G**2") for piece in FOUR_GLUONS[:2]]),
        ]:
            with self.subTest(legs):
                self.assertTrue(self.check(legs, *pieces).lines[-1].startswith("piece"))

    def test_transposed_generators(self) -> None:
        self.write(
            ("u_ u G", [("T(3,1,2)", "Gamma(3,2,1)", "1j*G")]),
            ("G G G", [("f(1,2,3)", VVV, "G")]),
        )
        self.assertEqual(
            self.lines()[-3::2], ["standard T FFV 1 1", "standard f VVV 1"]
        )

    def test_pieces_of_several_ufo_vertices_are_joined(self) -> None:
        self.write(*(("G G G G", [(*piece, "1j*G**2")]) for piece in FOUR_GLUONS))
        self.assertEqual(
            self.lines()[-2:], ["vertex 21 21 21 21 : 2 QED=1", "standard ff VVVV 1"]
        )


class Formulas(Case):
    def test_values_and_powers_of_the_strong_coupling(self) -> None:
        for coupling, powers in [
            ("GH*G", [3]),
            ("(k + G)**2/G + aS*z", [-1, 0, 1, 2]),
            ("cmath.sqrt(aS*k + aS*M)*abs(G*z)", [2]),
            ("complexconjugate(z*G + 1j*k)/(G + 1j*G*k)", [-1, 0]),
            ("re(z**2)*im(z*G) + G*complexconjugate(1j*k)", [1]),
            ("1/3*sec(z)*cmath.exp(1j*k)**-2*2**k*(8*z)**(1/3)", [0]),
            ("cmath.sqrt(-2)*cmath.sqrt(k - M)**3*cmath.sqrt(18*k/5.)*1e-30", [0]),
            ("-k**2 + (-k)**3 - (M - k)/(k - W)/(W*z) + (k**z)**2", [0]),
        ]:
            with self.subTest(coupling):
                model = self.check("H H H", ("1", "1", coupling))
                self.assertEqual(
                    [int(vertex[0][4]) for vertex in model.vertices], powers
                )
                for line in model.lines:
                    self.assertNotRegex(line, r"^coupling .*\b(aS|G|GH)\b")

    def test_real_couplings_have_no_i(self) -> None:
        self.write(
            ("H H H", [("1", "1", "(complex(0,1)*k/3 + M*complex(0,1))*cond(0, W, 1)")])
        )
        self.assertIn("coupling c.1 (M + k/3)*W", self.lines())

    def test_inlining_stays_small(self) -> None:
        self.write(deep="twice(" * 40 + "k" + ")" * 40, early="late", late="2")
        text, want = convert(self.folder), 0.3
        for _ in range(40):
            want = math.sin(want) + math.cos(want)
        self.assertLess(len(text), 30000)
        self.assertAlmostEqual(ModelFile(text).values["deep"], want, 13)


class Particles(Case):
    def test_lines(self) -> None:
        lines = self.lines()
        for line in (
            "particle 2 u u~ 2 3 2 0 0",
            "particle 17 x~ x 2 1 3 0 0",
            "alias w- -24",
            "alias ul~ -1000002",
        ):
            self.assertIn(line, lines)
        self.assertNotIn("alias z 23", lines)
        self.assertEqual(self.after("particle 39"), "refuse spin 2")
        self.assertEqual(self.after("particle 32"), "refuse sextet colour")
        self.assertEqual(self.after("particle 33"), "refuse a custom propagator")
        self.assertNotIn("refuse", self.after("particle 34"))

    def test_ghosts_and_goldstone_bosons_are_dropped(self) -> None:
        self.write(
            ("gh_ gh G", [("f(1,2,3)", "P(3,2)", "G")]), ("G0 G0 H", [("1", "1", "k")])
        )
        self.assertFalse(
            [
                line
                for line in self.lines()
                if re.match("vertex|particle (82|250) ", line)
            ]
        )

    def test_names_stay_text(self) -> None:
        self.append(
            "particles.py",
            "S = Particle(99, 'a #\\n(', 'a #\\n(', 1, 1, Param.M, Param.W)\n",
        )
        self.assertIn("particle 99 a____ a____ 1 1 0 M W", self.lines())

    def test_orders(self) -> None:
        self.write(("H H H", [("1", "1", "k")]))
        self.assertEqual(self.lines()[2:4], ["order QED 2", "order NP 1"])
        for name, most in ("QED", 99), ("NP", 0), ("X", -1):
            self.append(
                "coupling_orders.py",
                f"{name} = CouplingOrder('{name}', {most}, hierarchy=3)\n",
            )
        self.assertEqual(
            self.lines()[2:5], ["order QED 3", "order NP 3 0", "order X 3"]
        )


class Refusals(Case):
    def test_vertices(self) -> None:
        for reason, legs, piece, coupling in [
            ("a leg with spin 2", "Y H H", ("1", "P(1001,2)*P(2001,3)", "k"), "c.1"),
            ("a leg with sextet colour", "six sq_ sq_", ("K6(1,2,3)", "1", "k"), "c.1"),
            (
                "the colour tensor Epsilon",
                "sq sq sq",
                ("Epsilon(1,2,3)", "1", "k"),
                "c.1",
            ),
            ("the form factor F", "H H H", ("1", "F(P(-1,1)**2)", "k"), "c.1"),
            ("more than six legs", "H " * 7, ("1", "1", "k"), "c.1"),
            (
                "a Lorentz structure beyond",
                "H H H",
                ("1", "P(-1,1)**8*P(-2,2)**2", "k"),
                "c.1",
            ),
            ("a formula with the function B0", "H H H", ("1", "1", "2*loop"), "1"),
            ("a formula with a condition", "H H H", ("1", "1", "cond(k, 1, 2)"), "1"),
            (
                "a coupling that is no polynomial",
                "H H H",
                ("1", "1", "1/(1 + aS)"),
                "1",
            ),
            (
                "a coupling that is no polynomial",
                "H H H",
                ("1", "1", "cmath.sqrt(G)"),
                "1",
            ),
        ]:
            with self.subTest(reason):
                self.write((legs, [piece]), loop="B0(k)")
                self.assertIn(f"refuse {reason}", self.lines()[-2])
                self.assertEqual(self.lines()[-1], f"piece - - {coupling}")

    def test_malformed_models(self) -> None:
        for message, legs, piece in [
            (
                "couplings.py:1: C0_0: nothing is not a parameter",
                "H H H",
                ("1", "1", "nothing"),
            ),
            ("couplings.py:1: C0_0: cannot parse 'k +'", "H H H", ("1", "1", "k +")),
            ("couplings.py:1: C0_0: it divides by zero", "H H H", ("1", "1", "k/ZERO")),
            (
                "couplings.py:1: C0_0: a number is out of range",
                "H H H",
                ("1", "1", "(9**64)**64"),
            ),
            ("couplings.py:1: C0_0: ", "H H H", ("1", "1", "-" * 5000 + "k")),
            (
                "lorentz.py:1: L0_0: a term has the Lorentz indices",
                "A H H",
                ("1", "1", "k"),
            ),
            ("lorentz.py:1: L0_0: there is no leg 4", "A H H", ("1", "P(1,4)", "k")),
            (
                "vertices.py:1: V0: a term has the colour indices",
                "O O H",
                ("1", "1", "k"),
            ),
            (
                "vertices.py:1: V0: a colour index is on a leg",
                "O O O",
                ("T(1,2,3)", "1", "k"),
            ),
            (
                "vertices.py:1: V0: particles.py does not define B",
                "B H H",
                ("1", "1", "k"),
            ),
        ]:
            with (
                self.subTest(message),
                self.assertRaisesRegex(ModelError, re.escape(message)),
            ):
                self.write((legs, [piece]))
                convert(self.folder)
        self.write(a="b", b="a")
        self.assertRaisesRegex(
            ModelError, "parameters.py:10: b: a depends on itself", self.lines
        )
        self.write()
        self.append("vertices.py", "for k in range(3):\n    Vertex(name=k)\n")
        self.assertRaisesRegex(
            ModelError, "vertices.py:2: this Vertex is made by code", self.lines
        )


class Files(Case):
    def test_python_2_is_read_and_nothing_is_run(self) -> None:
        self.append("parameters.py", f"open({str(self.folder / 'ran')!r}, 'w')\n")
        before = self.lines()
        self.append(
            "parameters.py",
            "print 'it (is', `1`\ntry:\n  pass\nexcept E, e:\n  raise E, 'x'\n",
        )
        self.assertEqual(self.lines(), before)
        self.append(
            "parameters.py",
            "y = Parameter('y', 'external', 'real', # (\n 2L, ur'\\upsilon', 'B', [01])",
        )
        self.assertIn("input y 2.0 B 1", self.lines())
        self.assertFalse((self.folder / "ran").exists())

    def test_restrictions(self) -> None:
        full = self.lines()
        self.append(
            "restrict_default.dat",
            "Block new # k\n 1 9.999999e-1\nDECAY 23 Auto\n 1.0 2 11 -11\n",
        )
        self.append(
            "restrict_no-k.dat",
            "BLOCK NEW Q=1\n 1 0.000001e-99\ndecay 23 1.5d0\nBlock SPINFO\n 1 text\n",
        )
        self.assertLessEqual(
            {"input k 1.0 NEW 1", "input W 2.5 DECAY 23"}, set(self.lines())
        )
        self.assertLessEqual(
            {"input k 0.0 NEW 1", "input W 1.5 DECAY 23"}, set(self.lines("no-k"))
        )
        self.assertEqual(
            self.lines(str(self.folder / "restrict_no-k.dat")), self.lines("no-k")
        )
        self.assertEqual(
            convert(f"{self.folder}-no-k").splitlines(), self.lines("no-k")
        )
        self.assertEqual(convert(f"{self.folder}-full").splitlines(), full)
        self.assertEqual(self.lines("none"), full)
        self.assertRaisesRegex(
            ModelError, "there are: default, no-k, none", self.lines, "other"
        )
        self.append("restrict_other.dat", "Block mass\n 99 1.0\n")
        self.assertRaisesRegex(
            ModelError, "sets no parameter of this model", self.lines, "other"
        )
        self.append("restrict_other.dat", " 23 nan\n")
        self.assertRaisesRegex(
            ModelError, "restrict_other.dat:3: ", self.lines, "other"
        )

    def test_the_command_keeps_the_old_file_on_failure(self) -> None:
        output = self.folder.parent / "model.bgme"
        arguments, text = [str(self.folder), "-o", str(output)], convert(self.folder)
        self.assertEqual(main(arguments), 0)
        (self.folder / "lorentz.py").unlink()
        with redirect_stderr(io.StringIO()) as errors:
            self.assertEqual(main(arguments), 1)
        self.assertRegex(errors.getvalue(), r"\Abgme-ufo: .*lorentz.py: .*\n\Z")
        self.assertEqual(output.read_text(), text)
        self.assertEqual(set(self.folder.parent.iterdir()), {self.folder, output})


if __name__ == "__main__":
    unittest.main()
