"""Exact sums of products of atoms, and their text in the model file.

An atom is the text of a factor that is not taken apart: a parameter, a call, a bracket. Only the
positive ones (g_s, pi, integers) have fractional exponents, so no product crosses a branch cut.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from decimal import Context
from fractions import Fraction
from typing import Union

Exponent = Union[int, Fraction]
Monomial = tuple[tuple[str, Exponent], ...]
Polynomial = dict[Monomial, Fraction]  # No zero values. Never changed once it is made.

IMAGINARY, PI, STRONG = "%i", "%pi", "%g"


def constant(value: Exponent) -> Polynomial:
    return {(): Fraction(value)} if value else {}


def as_constant(x: Polynomial) -> Fraction | None:
    return None if any(x) else x.get((), Fraction(0))


def is_positive(atom: str) -> bool:
    return atom in (PI, STRONG) or atom.isdigit()


def term(coefficient: Exponent, factors: Iterable[tuple[str, Exponent]]) -> Polynomial:
    """A product, with i^2 and whole powers of integers moved into the coefficient."""
    exponents: dict[str, Exponent] = {}
    for atom, exponent in factors:
        exponents[atom] = exponents.get(atom, 0) + exponent
    for atom, exponent in exponents.items():
        if atom == IMAGINARY:
            coefficient = -coefficient if exponent % 4 >= 2 else coefficient
            exponents[atom] = exponent % 2
        elif atom.isdigit():
            coefficient *= Fraction(atom) ** math.floor(exponent)
            exponents[atom] = exponent % 1
    return {
        tuple(sorted(item for item in exponents.items() if item[1])): Fraction(
            coefficient
        )
    }


def symbol(atom: str) -> Polynomial:
    return {((atom, 1),): Fraction(1)}


def total(parts: Iterable[Polynomial]) -> Polynomial:
    result: Polynomial = {}
    for part in parts:
        for monomial, value in part.items():
            result[monomial] = result[monomial] + value if monomial in result else value
    return {monomial: value for monomial, value in result.items() if value}


def scaled(x: Polynomial, factor: Exponent) -> Polynomial:
    return {monomial: value * factor for monomial, value in x.items()} if factor else {}


def expanded(x: Polynomial, y: Polynomial) -> Polynomial:
    """x y, term by term."""
    return total(term(a * b, m + n) for m, a in x.items() for n, b in y.items())


def times_power(x: Polynomial, atom: str, exponent: Exponent) -> Polynomial:
    return expanded(x, term(1, [(atom, exponent)])) if exponent else x


def by_power(x: Polynomial, atom: str) -> dict[Exponent, Polynomial]:
    """The coefficients of x as a polynomial in one atom."""
    parts: dict[Exponent, Polynomial] = {}
    for monomial, value in x.items():
        rest = tuple(factor for factor in monomial if factor[0] != atom)
        parts.setdefault(dict(monomial).get(atom, 0), {})[rest] = value
    return parts


def number_text(value: Fraction) -> str:
    """p or p/q while a double holds both, otherwise more digits than quadruple precision has."""
    if max(abs(value.numerator), value.denominator) < 2**53:
        return str(value)
    context = Context(prec=36)
    return f"{context.divide(value.numerator, value.denominator).normalize(context):e}"


def text(x: Polynomial) -> str:
    terms = "".join(
        (" - " if x[m] < 0 else " + ") + _term_text(abs(x[m]), m) for m in sorted(x)
    )
    return ("-" if terms.startswith(" -") else "") + terms[3:] if x else "0"


def _term_text(coefficient: Fraction, monomial: Monomial) -> str:
    numerator, _, denominator = number_text(coefficient).partition("/")
    above = [numerator] if numerator != "1" else []
    below = [denominator] if denominator else []
    for atom, exponent in monomial:
        if exponent > 0:
            above.append(_power_text(atom, exponent))
        else:
            below.append(_power_text(atom, -exponent))
    top, bottom = "*".join(above) or "1", "*".join(below)
    if not below:
        return top
    return f"{top}/{bottom}" if len(below) == 1 else f"{top}/({bottom})"


def _power_text(atom: str, exponent: Exponent) -> str:
    if exponent.denominator == 2:
        atom, exponent = f"sqrt({atom})", 2 * exponent
    if exponent == 1:
        return atom
    return (
        f"{atom}**{exponent}" if exponent.denominator == 1 else f"{atom}**({exponent})"
    )
