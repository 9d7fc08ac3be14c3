"""Products, powers and functions that keep g_s and i outside all brackets."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate

from . import polynomial as poly
from .errors import Malformed, Unsupported
from .polynomial import IMAGINARY, STRONG, Exponent, Polynomial

NOT_POLYNOMIAL = "a coupling that is no polynomial in g_s"
_MAX_LENGTH, _MAX_BRACKETS = (
    1000,
    8,
)  # An atom beyond these becomes a parameter of its own.
_MAX_EXPONENT = 64  # Higher powers are left to the reader.
_MAX_BITS = 4096  # Of a coefficient.


class Algebra:
    """`name_of` makes a parameter for a formula's text, and `real` holds the real parameters."""

    def __init__(self, name_of: Callable[[str], str], real: set[str]) -> None:
        self._name_of = name_of
        self._real = real

    def product(self, x: Polynomial, y: Polynomial) -> Polynomial:
        if not (_is_plain(x) or _is_plain(y)):
            x, y = self._bracketed(x), self._bracketed(y)
        return _bounded(poly.expanded(x, y))

    def power(self, x: Polynomial, y: Polynomial) -> Polynomial:
        exponent = poly.as_constant(y)
        if (
            exponent is None
            or max(abs(exponent.numerator), exponent.denominator) > _MAX_EXPONENT
        ):
            return self._atom(f"(({_closed_text(x)})**({_closed_text(y)}))")
        if exponent == 0:
            return poly.constant(1)
        if not x:
            if exponent < 0:
                raise Malformed("it divides by zero")
            return x
        if exponent.denominator == 1:
            return _bounded(self._whole_power(x, int(exponent)))
        return _bounded(self._root(x, exponent))

    def call(self, name: str, x: Polynomial) -> Polynomial:
        """One of the model file's functions."""
        if name == "sqrt":
            return self.power(x, poly.constant(Fraction(1, 2)))
        parts = poly.by_power(x, STRONG)
        if name in ("re", "im", "conj") or (
            name == "abs" and len(parts) == 1
        ):  # g_s is positive.
            return poly.total(
                poly.times_power(self._part(name, c), STRONG, n)
                for n, c in parts.items()
            )
        return self._atom(f"{name}({_closed_text(x)})")

    def _part(self, name: str, x: Polynomial) -> Polynomial:
        atoms = {
            atom for monomial in x for atom, _ in monomial if not poly.is_positive(atom)
        }
        if name == "abs" or not atoms - {IMAGINARY} <= self._real:
            return self._atom(f"{name}({poly.text(x)})")
        parts = poly.by_power(x, IMAGINARY)
        if name == "conj":
            return poly.total(
                poly.times_power(c, IMAGINARY, -n) for n, c in parts.items()
            )
        return parts.get(int(name == "im"), {})

    def _whole_power(self, x: Polynomial, n: int) -> Polynomial:
        x = self._bracketed(x)
        if len(x) == 1:
            ((monomial, value),) = x.items()
            return poly.term(
                value**n, [(atom, exponent * n) for atom, exponent in monomial]
            )
        if n < 0:
            strong, rest = _homogeneous(x)
            inverse = self._whole_power(self._atom(f"({poly.text(rest)})"), n)
            return poly.times_power(inverse, STRONG, strong * n)
        result = x
        for _ in range(n - 1):
            result = self.product(result, x)
        return result

    def _root(self, x: Polynomial, q: Fraction) -> Polynomial:
        """(a z)^q = a^q z^q for positive a."""
        strong, rest = _homogeneous(x)
        positive = [(STRONG, strong)]
        if len(rest) == 1:
            ((monomial, value),) = rest.items()
            positive += [factor for factor in monomial if poly.is_positive(factor[0])]
            positive += _factors(abs(value.numerator), 1) + _factors(
                value.denominator, -1
            )
            rest = poly.term(
                value / abs(value), [f for f in monomial if not poly.is_positive(f[0])]
            )
        outside = poly.term(1, [(atom, exponent * q) for atom, exponent in positive])
        if poly.as_constant(rest) == 1:
            return outside
        if q.denominator != 2:
            return poly.expanded(outside, self._atom(f"(({poly.text(rest)})**({q}))"))
        if poly.as_constant(rest) == -1:
            return poly.times_power(outside, IMAGINARY, q.numerator)
        root = self._atom(f"sqrt({poly.text(rest)})")
        return poly.expanded(outside, self._whole_power(root, q.numerator))

    def _bracketed(self, x: Polynomial) -> Polynomial:
        """x with one term for each power of g_s and of i."""
        if len(x) == 1:
            return x
        terms = []
        for strong, coefficient in poly.by_power(x, STRONG).items():
            for imaginary, part in poly.by_power(coefficient, IMAGINARY).items():
                if len(part) > 1:
                    sign = 1 if part[min(part)] > 0 else -1
                    part = poly.scaled(
                        self._atom(f"({poly.text(poly.scaled(part, sign))})"), sign
                    )
                terms.append(
                    poly.expanded(
                        part, poly.term(1, [(STRONG, strong), (IMAGINARY, imaginary)])
                    )
                )
        return poly.total(terms)

    def _atom(self, text: str) -> Polynomial:
        depth = max(accumulate((c == "(") - (c == ")") for c in text))
        return poly.symbol(
            self._name_of(text)
            if len(text) > _MAX_LENGTH or depth > _MAX_BRACKETS
            else text
        )


def _is_plain(x: Polynomial) -> bool:
    """Whether x is a number times powers of g_s and i."""
    return len(x) <= 1 and all(
        atom in (STRONG, IMAGINARY) for monomial in x for atom, _ in monomial
    )


def _bounded(x: Polynomial) -> Polynomial:
    for monomial, value in x.items():
        if (
            max(value.numerator.bit_length(), value.denominator.bit_length())
            > _MAX_BITS
        ):
            raise Malformed("a number is out of range")
        if abs(int(dict(monomial).get(STRONG, 0))) > 2 * _MAX_EXPONENT:
            raise Unsupported("too high a power of g_s")
    return x


def _homogeneous(x: Polynomial) -> tuple[Exponent, Polynomial]:
    """(n, c) of x = c g_s^n."""
    parts = poly.by_power(x, STRONG)
    if len(parts) > 1:
        raise Unsupported(NOT_POLYNOMIAL)
    return parts.popitem() if parts else (0, x)


def _closed_text(x: Polynomial) -> str:
    """The text of x for a place that g_s cannot leave."""
    if _homogeneous(x)[0]:
        raise Unsupported(NOT_POLYNOMIAL)
    return poly.text(x)


def _factors(n: int, exponent: int) -> list[tuple[str, Exponent]]:
    """n^exponent, as small primes and what they leave."""
    factors: list[tuple[str, Exponent]] = []
    for divisor in range(2, min(n + 1, 100)):
        while n % divisor == 0:
            factors.append((str(divisor), exponent))
            n //= divisor
    return [*factors, (str(n), exponent)] if n > 1 else factors
