"""Expand a UFO's colour or Lorentz structure into products of tensors."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from fractions import Fraction
from itertools import count
from typing import NamedTuple, TypeVar

from .errors import Malformed, Unsupported
from .records import as_fraction
from .source import last_name, parse_formula, shortened, summands

Factor = tuple[str, tuple[int, ...]]  # Negative indices are summed.
Structure = tuple[
    tuple[str, Fraction], ...
]  # The factors and the coefficient of each `term` line.
Parts = tuple[Structure, Structure]  # Real and imaginary.

_MAX_PRODUCTS, _MAX_POWER = 100_000, 8
_Key = TypeVar("_Key", bound=Hashable)


class Product(NamedTuple):
    value: Fraction
    phase: int  # The power of i.
    factors: tuple[Factor, ...]


def merged(terms: Iterable[tuple[_Key, Fraction]]) -> dict[_Key, Fraction]:
    sums: dict[_Key, Fraction] = {}
    for key, value in terms:
        sums[key] = sums[key] + value if key in sums else value
    return {key: value for key, value in sums.items() if value}


def collected(terms: Iterable[tuple[Fraction, int, str]]) -> Parts:
    """The sum of terms that are a value, a power of i and the text of their factors."""
    sums = merged(
        ((phase % 2, text), -value if phase % 4 >= 2 else value)
        for value, phase, text in terms
    )
    real, imaginary = (
        sorted((text, c) for (p, text), c in sums.items() if p == part)
        for part in (0, 1)
    )
    return tuple(real), tuple(imaginary)


class Expander:
    """`ranks` has the number of arguments of each tensor. Any other name is `unknown` to bgme."""

    def __init__(self, ranks: dict[str, int], unknown: str) -> None:
        self._ranks = ranks
        self._unknown = unknown
        self.fresh = count(-(2**32), -1)  # Summed indices that no model uses.

    def expand(self, text: str) -> list[Product]:
        return self._products(parse_formula(text))

    def _products(self, node: ast.expr) -> list[Product]:
        if isinstance(node, ast.BinOp):
            return self._binary(node)
        if isinstance(node, ast.UnaryOp) and isinstance(node.op, (ast.USub, ast.UAdd)):
            return list(
                _signed(
                    self._products(node.operand),
                    -1 if isinstance(node.op, ast.USub) else 1,
                )
            )
        if isinstance(node, ast.Constant) and isinstance(node.value, (int, float)):
            return [Product(as_fraction(node.value), 0, ())]
        if isinstance(node, ast.Constant) and isinstance(node.value, complex):
            return [Product(as_fraction(node.value.imag), 1, ())]
        name = last_name(node.func if isinstance(node, ast.Call) else node)
        if isinstance(node, ast.Call) and name == "complex" and len(node.args) == 2:
            real, imaginary = map(self._products, node.args)
            return [
                p
                for p in real + _times(imaginary, [Product(Fraction(1), 1, ())])
                if p.value
            ]
        if isinstance(node, ast.Call) and name in self._ranks:
            if len(node.args) != self._ranks[name]:
                raise Malformed(f"{name} takes {self._ranks[name]} indices")
            return [Product(Fraction(1), 0, ((name, tuple(map(_index, node.args))),))]
        if name:
            raise Unsupported(f"{self._unknown} {name}")
        raise Malformed(f"'{shortened(ast.unparse(node))}' is no tensor")

    def _binary(self, node: ast.BinOp) -> list[Product]:
        if isinstance(node.op, (ast.Add, ast.Sub)):
            return [
                p
                for sign, term in summands(node)
                for p in _signed(self._products(term), sign)
            ]
        left, right = self._products(node.left), self._products(node.right)
        if isinstance(node.op, ast.Mult):
            return _times(left, right)
        if not isinstance(node.op, (ast.Div, ast.Pow)):
            raise Malformed(f"'{shortened(ast.unparse(node))}' is no tensor")
        if any(p.factors for p in right):
            raise Unsupported("a structure that is no polynomial")
        parts = dict(enumerate(collected((p.value, p.phase, "") for p in right)))
        real, imaginary = (
            part[0][1] if part else Fraction(0) for part in parts.values()
        )
        if isinstance(node.op, ast.Pow):
            if imaginary or real.denominator != 1 or not 0 <= real <= _MAX_POWER:
                raise Unsupported("a structure that is no polynomial of low degree")
            return self._power(left, int(real))
        norm = real**2 + imaginary**2
        if not norm:
            raise Malformed("it divides by zero")
        return _times(
            left,
            [
                p
                for p in (
                    Product(real / norm, 0, ()),
                    Product(-imaginary / norm, 1, ()),
                )
                if p.value
            ],
        )

    def _power(self, base: list[Product], n: int) -> list[Product]:
        """Open indices are summed within each square: P(-1,1)**4 is (p.p)^2."""
        result = [Product(Fraction(1), 0, ())]
        for _ in range(n):
            result = [
                self._closed(p) for p in _times(result, [self._closed(p) for p in base])
            ]
        return result

    def _closed(self, product: Product) -> Product:
        uses = Counter(i for _, indices in product.factors for i in indices if i < 0)
        new = {i: next(self.fresh) for i, n in uses.items() if n == 2}
        factors = tuple(
            (name, tuple(new.get(i, i) for i in indices))
            for name, indices in product.factors
        )
        return product._replace(factors=factors)


def _signed(products: list[Product], sign: int) -> Iterator[Product]:
    return (p if sign > 0 else Product(-p.value, p.phase, p.factors) for p in products)


def _times(left: list[Product], right: list[Product]) -> list[Product]:
    if len(left) * len(right) > _MAX_PRODUCTS:
        raise Unsupported("a structure with too many terms")
    return [
        Product(a.value * b.value, a.phase + b.phase, a.factors + b.factors)
        for a in left
        for b in right
    ]


def _index(node: ast.expr) -> int:
    sign = 1
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub):
        sign, node = -1, node.operand
    if (
        isinstance(node, ast.Constant)
        and isinstance(node.value, int)
        and 0 < node.value < 2**31
    ):
        return sign * node.value
    if (
        isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and 0 < len(node.value) < 64
    ):
        return -(2**64) - int.from_bytes(
            ascii(node.value).encode(), "big"
        )  # Old models sum over 'a1'.
    raise Malformed(f"'{shortened(ast.unparse(node))}' is no index")


def check_indices(indices: Iterable[int], legs: list[int], kind: str) -> None:
    """Each of these legs must stand once, and each summed index twice."""
    uses = Counter(indices)
    if any(n != 2 for i, n in uses.items() if i < 0):
        raise Malformed(f"a summed {kind} index does not stand twice")
    found = sorted(i for i in uses.elements() if i > 0)
    if found != legs:
        raise Malformed(
            f"a term has the {kind} indices {found}, but the legs need {legs}"
        )
