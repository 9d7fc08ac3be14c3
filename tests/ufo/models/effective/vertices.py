"""Each piece is (colour, Lorentz structure, coupling / i), and d_mu is i P(mu)."""

from math import factorial

from couplings import coupling
from lorentz import lorentz
from object_library import Vertex, all_vertices
from particles import a, e, ebar, g, h, o, t, tbar, u, ubar, x, xbar, y, z


def vertex(particles, *pieces, **orders):
    colours = list(dict.fromkeys(colour for colour, _, _ in pieces))
    Vertex(
        name=f"V_{len(all_vertices) + 1}",
        particles=particles,
        color=colours,
        lorentz=[lorentz(particles, structure) for _, structure, _ in pieces],
        couplings={
            (colours.index(colour), k): coupling(value, orders)
            for k, (colour, _, value) in enumerate(pieces)
        },
    )


def groupings(legs):
    """All ways to split the legs into singles and pairs."""
    if not legs:
        yield []
        return
    first, *rest = legs
    yield from ([(first,), *more] for more in groupings(rest))
    for second in rest:
        others = [leg for leg in rest if leg != second]
        yield from ([(first, second), *more] for more in groupings(others))


def strength(legs, mu, nu):
    """G_munu for one leg without its i, or for two without its g f^abc."""
    if len(legs) == 1:
        term = "P({0},{2})*Metric({1},{2})"
    else:
        term = "Metric({0},{2})*Metric({1},{3})"
    return f"({term.format(mu, nu, *legs)} - {term.format(nu, mu, *legs)})"


def operator(others, colour, structure, indices, value, fewest=1, **orders):
    """All vertices of value * colour * structure * G...G, with `others` as first legs.

    Each G has a pair of `indices` and a {} in `colour`. The operator must be symmetric
    in them, so that their n! orders are equal.
    """
    n = len(indices)
    for count in range(max(n, fewest), 2 * n + 1):
        pieces = []
        for groups in groupings(range(len(others) + 1, len(others) + count + 1)):
            if len(groups) != n:
                continue
            labels = [s[0] if len(s) == 1 else -k for k, s in enumerate(groups, 1)]
            factors = [colour.format(*labels)]
            if colour == "Identity({},{})" and min(labels) < 0:
                factors, labels = [], [max(labels)] * 2
            pairs = [(c, *s) for c, s in zip(labels, groups) if len(s) == 2]
            factors += ["f({},{},{})".format(*pair) for pair in pairs]
            fields = [strength(s, *pair) for s, pair in zip(groups, indices)]
            factor = f"{factorial(n)}*complex(0,1)**{2 * n - count}*G**{count - n}"
            structures = "*".join([*fields, structure])
            pieces.append(("*".join(factors), structures, f"{factor}*({value})"))
        gluons = {"QCD": count - n} if count > n else {}
        vertex(others + [g] * count, *pieces, **orders, **gluons)


def chain(mu, row, column, projector):
    return f"Gamma({mu},{row},-1{row})*{projector}(-1{row},{column})"


def tensor(mu, nu, row, column, projector):
    gammas = f"Gamma({mu},{row},-2{row})*Gamma({nu},-2{row},-1{row})"
    return f"{gammas}*{projector}(-1{row},{column})"


DELTA, CONJUGATE = "Identity({},{})", "complexconjugate(phase)"
SQUARE = [(-1, -2), (-1, -2)]
DUAL, EPSILON = [(-1, -2), (-3, -4)], "Epsilon(-1,-2,-3,-4)/2."

# QCD and QED
operator([], DELTA, "1", SQUARE, "-1/4.", fewest=3)
for quark in ([ubar, u], [tbar, t]):
    vertex([*quark, g], ("T(3,2,1)", "Gamma(3,2,1)", "G"), QCD=1)
    vertex([*quark, a], ("Identity(1,2)", "Gamma(3,2,1)", "2*ee/3."), QED=1)
vertex([ebar, e, a], ("1", "Gamma(3,2,1)", "-ee"), QED=1)

# A scalar with G G and G Gdual. Their couplings hold g_s^2, but no order of QCD.
operator([h], DELTA, "1", SQUARE, "gH", HIG=1)
operator([h], DELTA, EPSILON, DUAL, "cHdual*aS/(2*cmath.pi*Lambda)", HIG=1)
operator([h, h], DELTA, "1", SQUARE, "cHH/Lambda**2", HIG=2)
vertex([h, h, h], ("1", "1", "-190."), QED=1)
vertex(
    [tbar, t, h],
    ("Identity(1,2)", "Identity(2,1)", "-0.7*cmath.cos(angle)"),
    ("Identity(1,2)", "Gamma5(2,1)", "-0.7*complex(0,1)*cmath.sin(angle)"),
    QED=1,
)
vertex(
    [tbar, t, h, h, h, h],
    ("Identity(1,2)", "ProjP(2,1)", "24*cY*phase/Lambda**3"),
    ("Identity(1,2)", "ProjM(2,1)", f"24*cY*{CONJUGATE}/Lambda**3"),
    NP=1,
)

# A scalar octet, with d^abc
vertex([g, o, o], ("f(1,2,3)", "P(1,3) - P(1,2)", "complex(0,1)*G"), QCD=1)
vertex(
    [g, g, o, o],
    ("f(-1,1,3)*f(-1,2,4)", "Metric(1,2)", "G**2"),
    ("f(-1,1,4)*f(-1,2,3)", "Metric(1,2)", "G**2"),
    QCD=2,
)
operator([o], "d(1,{},{})", "1", SQUARE, "cO/Lambda", HIG=1)
vertex([o, o, o], ("d(1,2,3)", "1", "cO*Lambda"), HIG=1)
vertex([tbar, t, o], ("T(3,2,1)", "Identity(2,1)", "cO"), HIG=1)

# f G G G and f G G Gdual. The latter does not depend on which G is the dual one.
CUBE, DUAL_CUBE = [(-1, -2), (-2, -3), (-3, -1)], [(-5, -1), (-2, -5), (-3, -4)]
operator([], "f({},{},{})", "1", CUBE, "cG/Lambda**2", NP=1)
operator([], "f({},{},{})", EPSILON, DUAL_CUBE, "cGdual/Lambda**2", NP=1)

# Dipoles: with Sigma for t, and with two Gamma between t and u
ONE_G, SIGMA5 = [(-1, -2)], "Sigma(-1,-2,2,-3)*Gamma5(-3,1)"
operator([tbar, t], "T({},2,1)", "Sigma(-1,-2,2,1)", ONE_G, "cT*G/Lambda", NP=1)
operator([tbar, t], "T({},2,1)", SIGMA5, ONE_G, "complex(0,1)*cTdual/Lambda", NP=1)
for pair, side, phase in ([tbar, u], "ProjP", "phase"), ([ubar, t], "ProjM", CONJUGATE):
    value = f"complex(0,1)*cU*{phase}/Lambda"
    operator(pair, "T({},2,1)", tensor(-1, -2, 2, 1, side), ONE_G, value, NP=1)
PHOTON = "P(-1,3)*Gamma(-1,2,-2)*Gamma(3,-2,1) - P(-1,3)*Gamma(3,2,-2)*Gamma(-1,-2,1)"
vertex([tbar, t, a], ("Identity(1,2)", PHOTON, "cA/Lambda"), NP=1)

# Four fermions. A piece has no sign for the order of its lines.
SINGLET, OCTET = "Identity(1,2)*Identity(3,4)", "T(-1,2,1)*T(-1,4,3)"
SINGLET_X, OCTET_X = "Identity(1,4)*Identity(2,3)", "T(-1,2,3)*T(-1,4,1)"


def vectors(first, second, crossed=False):
    columns = (3, 1) if crossed else (1, 3)
    return f"{chain(-1, 2, columns[0], first)}*{chain(-1, 4, columns[1], second)}"


vertex(
    [ubar, u, tbar, t],
    (SINGLET, vectors("ProjM", "ProjP"), "cV/Lambda**2"),
    # This coupling has two powers of g_s.
    (OCTET, vectors("ProjM", "ProjM"), "cV*(1 + G/2.)/Lambda**2"),
    (OCTET_X, vectors("ProjP", "ProjP", True), "-0.6*cV/Lambda**2"),
    (SINGLET_X, "ProjP(2,3)*ProjP(4,1)", "cS*phase/Lambda**2"),
    (SINGLET_X, "ProjM(2,3)*ProjM(4,1)", f"cS*{CONJUGATE}/Lambda**2"),
    (OCTET, "Identity(2,1)*Identity(4,3)", "0.7*cS/Lambda**2"),
    (OCTET, "Sigma(-1,-2,2,1)*Sigma(-1,-2,4,3)", "cTensor/Lambda**2"),
    NP=1,
)
vertex(
    [tbar, t, tbar, t],
    (SINGLET, vectors("ProjM", "ProjM"), "cTTTT/Lambda**2"),
    (SINGLET_X, vectors("ProjM", "ProjM", True), "cTTTT/Lambda**2"),
    (OCTET, vectors("ProjM", "ProjP"), "1.5*cTTTT/Lambda**2"),
    (OCTET, vectors("ProjP", "ProjM"), "1.5*cTTTT/Lambda**2"),
    (OCTET_X, vectors("ProjM", "ProjP", True), "1.5*cTTTT/Lambda**2"),
    (OCTET_X, vectors("ProjP", "ProjM", True), "1.5*cTTTT/Lambda**2"),
    (SINGLET, "Gamma5(2,1)*Gamma5(4,3)", "cS/Lambda**2"),
    (SINGLET_X, "Gamma5(2,3)*Gamma5(4,1)", "cS/Lambda**2"),
    NP=1,
)
for side, phase in ("ProjP", "phase"), ("ProjM", CONJUGATE):
    structure = f"{tensor(-1, -2, 2, 1, side)}*{tensor(-1, -2, 4, 3, side)}"
    piece = "Identity(3,4)", structure, f"0.1*cTensor*{phase}/Lambda**2"
    vertex([ebar, e, tbar, t], piece, NP=1)
vertex(
    [ebar, e, tbar, t, h],
    ("Identity(3,4)", vectors("ProjM", "ProjP"), "cV/Lambda**3"),
    NP=1,
)

# Massive vectors, all neutral
for pair, colour in ([ebar, e], "1"), ([tbar, t], "Identity(1,2)"):
    left, right = chain(3, 2, 1, "ProjM"), chain(3, 2, 1, "ProjP")
    vertex([*pair, z], (colour, f"{left} - 2*{right}", "ee/2."), QED=1)
    vertex([*pair, y], (colour, "Gamma(3,2,-1)*Gamma5(-1,1)", "ee"), QED=1)
TRIPLE = (
    "Metric(1,2)*(P(3,1) - P(3,2)) + Metric(2,3)*(P(1,2) - P(1,3))"
    " + Metric(1,3)*(P(2,3) - P(2,1))"
)
QUARTIC = (
    "2*Metric(1,2)*Metric(3,4) - Metric(1,3)*Metric(2,4) - Metric(1,4)*Metric(2,3)"
)
vertex([xbar, x, z], ("1", TRIPLE, "ee"), QED=1)
vertex([xbar, x, z, z], ("1", QUARTIC, "-ee**2"), QED=2)
vertex([z, z, h], ("1", "Metric(1,2)", "ee*MZ"), QED=1)
vertex([z, z, h], ("1", "Epsilon(1,2,-1,-2)*P(-1,1)*P(-2,2)", "cE/Lambda"), NP=1)
vertex([z, z, y], ("1", "Epsilon(1,2,3,-1)*(P(-1,1) - P(-1,2))", "complex(0,cE)"), NP=1)
vertex([xbar, x, y], ("1", "Epsilon(1,2,3,-1)*P(-1,3)", "cE"), NP=1)
vertex([xbar, x, z, y], ("1", "Epsilon(1,2,3,4)", "complex(0,1)*cE"), NP=1)
vertex([z, y, h], ("1", "Metric(1,2)*P(-1,3)**2 + P(1,3)*P(2,3)", "cE/Lambda"), NP=1)
