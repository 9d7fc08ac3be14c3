"""Reduce SU(3) structures to strings and traces of generators.

f^abc = -2i (Tr abc - Tr acb),  d^abc = 2 (Tr abc + Tr acb),  delta^ab = 2 Tr ab,
T^a_ij T^a_kl = (delta_il delta_kj - delta_ij delta_kl / 3) / 2.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import product

from .errors import Malformed, Unsupported
from .tensors import Expander, Factor, Parts, Product, check_indices, collected

_RANKS = {"T": 3, "f": 3, "d": 3, "Identity": 2}
_MAX_TENSORS = 10  # The work doubles with each f and each summed octet.

_Link = tuple[int, int, int]  # (T^a)_ij as (i, a, j), or delta_ij with a = 0.


class Reversed(Unsupported):
    """A generator's first triplet index is on an antitriplet."""


@lru_cache(maxsize=4096)
def reduce_colour(
    text: str, colours: tuple[int, ...], transposed: bool = False
) -> Parts:
    """A structure on outgoing legs with these representations.

    `transposed` replaces each T^a by its transpose. That only changes the signs of some
    components of all octet fields, and moves a model's quarks from the 3-bar to the 3.
    """
    expander = Expander(_RANKS, "the colour tensor")
    terms = []
    for term in expander.expand(text):
        for value, phase, links in _as_links(term, colours, transposed, expander.fresh):
            for weight, rest in _fierz(links):
                factor, factors = _joined(rest)
                if factor:
                    terms.append((value * weight * factor, phase, factors))
    return collected(terms)


def _as_links(
    term: Product, colours: tuple[int, ...], transposed: bool, fresh: Iterator[int]
) -> Iterator[tuple[Fraction, int, list[_Link]]]:
    indices = [i for _, indices in term.factors for i in indices]
    check_indices(
        indices, [leg for leg, colour in enumerate(colours, 1) if colour != 1], "colour"
    )
    if len(term.factors) > _MAX_TENSORS:
        raise Unsupported("too long a colour structure")
    choices = [
        _choices(f, colours, transposed, fresh)
        for f in _without_summed_identities(term.factors)
    ]
    for choice in product(*choices):
        value, phase, links = term.value, term.phase, []
        for factor, turn, more in choice:
            value, phase = value * factor, phase + turn
            links += more
        _check_links(links, colours)
        yield value, phase, links


def _without_summed_identities(factors: tuple[Factor, ...]) -> tuple[Factor, ...]:
    for k, (name, indices) in enumerate(factors):
        if name == "Identity" and min(indices) < 0:
            old, new = sorted(indices)
            if old == new:
                raise Malformed("the trace of an Identity has no representation")
            rest = factors[:k] + factors[k + 1 :]
            return _without_summed_identities(
                tuple((n, tuple(new if i == old else i for i in x)) for n, x in rest)
            )
    return factors


def _choices(
    factor: Factor, colours: tuple[int, ...], transposed: bool, fresh: Iterator[int]
) -> list[tuple[int, int, list[_Link]]]:
    """A tensor as a sum of (number, power of i, links)."""

    def trace(*octets: int) -> list[_Link]:
        ends = [next(fresh) for _ in octets]
        return [
            (ends[k - 1], a, ends[k])
            for k, a in enumerate(octets[::-1] if transposed else octets)
        ]

    name, indices = factor
    if name == "Identity":
        i, j = indices
        if colours[i - 1] == 8:
            return [(2, 0, trace(i, j))]
        return [(1, 0, [(i, 0, j) if colours[i - 1] == 3 else (j, 0, i)])]
    a, b, c = indices
    if name == "T":
        return [(1, 0, [(c, a, b) if transposed else (b, a, c)])]
    if name == "d":
        return [(2, 0, trace(a, b, c)), (2, 0, trace(a, c, b))]
    return [(-2, 1, trace(a, b, c)), (2, 1, trace(a, c, b))]


def _check_links(links: list[_Link], colours: tuple[int, ...]) -> None:
    rows, octets, columns = ([link[k] for link in links] for k in range(3))
    triplets = [i for i in rows + columns if i > 0]
    if any(colours[a - 1] != 8 for a in octets if a > 0) or any(
        abs(colours[i - 1]) != 3 for i in triplets
    ):
        raise Malformed("a colour index is on a leg of another representation")
    if any(a < 0 and octets.count(a) != 2 for a in octets):
        raise Malformed("a summed colour index joins a triplet to an octet")
    if (
        any(colours[i - 1] != 3 for i in rows if i > 0)
        or any(colours[j - 1] != -3 for j in columns if j > 0)
        or sorted(i for i in rows if i < 0) != sorted(j for j in columns if j < 0)
    ):
        raise Reversed("a colour structure that mixes up triplets and antitriplets")


def _fierz(links: list[_Link]) -> Iterator[tuple[Fraction, list[_Link]]]:
    for first, (i, a, j) in enumerate(links):
        if a < 0:
            k, _, m = next(link for link in links[first + 1 :] if link[1] == a)
            rest = [link for link in links if link[1] != a]
            for weight, pair in (
                (Fraction(1, 2), [(i, 0, m), (k, 0, j)]),
                (Fraction(-1, 6), [(i, 0, j), (k, 0, m)]),
            ):
                for inner, result in _fierz(rest + pair):
                    yield weight * inner, result
            return
    yield Fraction(1), links


def _joined(links: list[_Link]) -> tuple[int, str]:
    """Links without summed octets, as a number and the text of strings and traces."""
    steps = {i: (a, j) for i, a, j in links}
    number, factors = 1, []
    while steps:
        start = end = max(steps)  # Legs first: what they leave is closed.
        octets = []
        while end in steps:
            a, end = steps.pop(end)
            octets += [a] if a else []
        if start > 0:
            factors.append(f"string({','.join(map(str, [start, *octets, end]))})")
        elif len(octets) > 1:
            k = octets.index(min(octets))
            factors.append(f"trace({','.join(map(str, octets[k:] + octets[:k]))})")
        else:
            number *= 0 if octets else 3
    return number, " ".join(sorted(factors))
