"""Reduce Lorentz structures to products of dot, eps, left and right."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, permutations, product

from .errors import Malformed, Unsupported
from .tensors import Expander, Parts, Product, check_indices, collected

_DIAGONAL = {
    "Identity": (1, 1),
    "Gamma5": (-1, 1),
    "ProjM": (1, 0),
    "ProjP": (0, 1),
}  # On P_L and on P_R.
_RANKS = {
    "P": 2,
    "Metric": 2,
    "Epsilon": 4,
    "Gamma": 3,
    "PSlash": 3,
    "Sigma": 4,
    "C": 2,
}
_RANKS.update(dict.fromkeys(_DIAGONAL, 2))
_MAX_FACTORS, _MAX_MOMENTA, _MAX_SUMMED, _MAX_GAMMAS = 8, 8, 4, 8
_TOO_LONG = "a Lorentz structure beyond the limits of the model file"

# A factor is its name, its fermions and its vectors. A vector is "e2", "p2" or, if summed, "i-1".
_Factor = tuple[str, tuple[int, ...], tuple[str, ...]]


@lru_cache(maxsize=4096)
def reduce_lorentz(text: str, spins: tuple[int, ...]) -> Parts:
    """A structure on legs with these 2s + 1."""
    expander = Expander(_RANKS, "the form factor")
    terms = []
    for whole in expander.expand(text):
        for term in _without_sigma(whole, expander.fresh):
            traces, factors = _without_metrics(_with_vectors(term, spins))
            bosonic = [factor for factor in factors if not factor[1]]
            for choice in product(
                *_chains([factor for factor in factors if factor[1]])
            ):
                sign, factors_text = _canonical(
                    bosonic + [chain for _, chain in choice]
                )
                for chirality_sign, _ in choice:
                    sign *= chirality_sign
                terms.append(
                    (term.value * (sign * 4**traces), term.phase, factors_text)
                )
    return collected(terms)


def _without_sigma(term: Product, fresh: Iterator[int]) -> list[Product]:
    """Sigma is i [gamma^mu, gamma^nu] / 4 in MadGraph: half of the textbooks' sigma."""
    if sum(name == "Sigma" for name, _ in term.factors) > _MAX_GAMMAS:
        raise Unsupported(_TOO_LONG)
    for k, (name, indices) in enumerate(term.factors):
        if name == "Sigma":
            mu, nu, row, column = indices
            inner, rest, terms = (
                next(fresh),
                term.factors[:k] + term.factors[k + 1 :],
                [],
            )
            for value, a, b in (Fraction(1, 4), mu, nu), (Fraction(-1, 4), nu, mu):
                gammas = (("Gamma", (a, row, inner)), ("Gamma", (b, inner, column)))
                terms += _without_sigma(
                    Product(term.value * value, term.phase + 1, rest + gammas), fresh
                )
            return terms
    return [term]


def _with_vectors(term: Product, spins: tuple[int, ...]) -> list[_Factor]:
    factors: list[_Factor] = []
    used: list[int] = []

    def vectors(*indices: int) -> tuple[str, ...]:
        used.extend(indices)
        return tuple(f"e{i}" if i > 0 else f"i{i}" for i in indices)

    def momentum(leg: int) -> tuple[str]:
        if not 1 <= leg <= len(spins):
            raise Malformed(f"there is no leg {leg} to have a momentum")
        return (f"p{leg}",)

    for name, x in term.factors:
        if name == "C":
            raise Unsupported("the charge conjugation matrix C")
        if name == "P":
            factors.append(("dot", (), vectors(x[0]) + momentum(x[1])))
        elif name in ("Metric", "Epsilon"):
            factors.append(("dot" if name == "Metric" else "eps", (), vectors(*x)))
        elif name == "Gamma":
            factors.append((name, x[1:], vectors(x[0])))
        elif name == "PSlash":
            factors.append(("Gamma", x[:2], momentum(x[2])))
        else:
            factors.append((name, x, ()))
    check_indices(
        used, [leg for leg, spin in enumerate(spins, 1) if spin == 3], "Lorentz"
    )
    spinors = [i for factor in factors for i in factor[1]]
    check_indices(
        spinors, [leg for leg, spin in enumerate(spins, 1) if spin == 2], "spinor"
    )
    return factors


def _without_metrics(factors: list[_Factor]) -> tuple[int, list[_Factor]]:
    """The number of g^mu_mu, and the factors with no summed index in a dot."""
    traces = 0
    while True:
        dot = next(
            (f for f in factors if f[0] == "dot" and "i" in (f[2][0][0], f[2][1][0])),
            None,
        )
        if dot is None:
            return traces, factors
        factors.remove(dot)
        old, new = dot[2] if dot[2][0][0] == "i" else dot[2][::-1]
        traces += old == new
        factors = [
            (n, s, tuple(new if v == old else v for v in x)) if old in x else (n, s, x)
            for n, s, x in factors
        ]


def _chains(matrices: list[_Factor]) -> list[list[tuple[int, _Factor]]]:
    """Each fermion line as a sum of signed `left` and `right`."""
    by_row = {matrix[1][0]: matrix for matrix in matrices}
    if len(by_row) < len(matrices) or len({matrix[1][1] for matrix in matrices}) < len(
        matrices
    ):
        raise Unsupported("a transposed Dirac matrix")
    chains: list[list[tuple[int, _Factor]]] = []
    for row in [i for i in by_row if i > 0]:
        column, on_left, on_right = row, 1, 1
        vectors: tuple[str, ...] = ()
        while column in by_row:
            name, (_, column), slashed = by_row.pop(column)
            if slashed:  # P_L gamma = gamma P_R
                vectors, on_left, on_right = vectors + slashed, on_right, on_left
            else:
                on_left, on_right = (
                    on_left * _DIAGONAL[name][0],
                    on_right * _DIAGONAL[name][1],
                )
        if len(vectors) > _MAX_GAMMAS:
            raise Unsupported(_TOO_LONG)
        sides = (on_left, "left"), (on_right, "right")
        chains.append(
            [(sign, (side, (row, column), vectors)) for sign, side in sides if sign]
        )
    if by_row:
        raise Unsupported("a trace of Dirac matrices")
    return chains


def _canonical(factors: list[_Factor]) -> tuple[int, str]:
    """A sign, 0 if the term vanishes, and the first text among all namings of summed indices."""
    vectors = [v for factor in factors for v in factor[2]]
    summed = sorted({v for v in vectors if v[0] == "i"})
    if (
        len(factors) > _MAX_FACTORS
        or len(summed) > _MAX_SUMMED
        or sum(v[0] == "p" for v in vectors) > _MAX_MOMENTA
    ):
        raise Unsupported(_TOO_LONG)
    signs: dict[str, int] = {}
    for order in permutations(summed):
        names = {old: f"i{k}" for k, old in enumerate(order, 1)}
        sign, words = 1, []
        for name, fermions, arguments in factors:
            renamed = [names.get(v, v) for v in arguments]
            if name == "eps":
                for a, b in combinations(renamed, 2):
                    sign *= (a < b) - (a > b)
            ordered = [*map(str, fermions), *renamed] if fermions else sorted(renamed)
            words.append(f"{name}({','.join(ordered)})")
        text = " ".join(sorted(words))
        signs[text] = sign if signs.get(text, sign) == sign else 0
    return signs[min(signs)], min(signs)
