# Each piece is (colour, Lorentz structure, coupling / i), and d_mu is i P(mu).

import particles as P
from couplings import coupling
from lorentz import lorentz
from object_library import Vertex, all_vertices


def vertex(names, *pieces, **orders):
    particles = [getattr(P, name) for name in names.split()]
    Vertex(
        name="V_%d" % (len(all_vertices) + 1),
        particles=particles,
        color=[colour for colour, _, _ in pieces],
        lorentz=[lorentz(particles, structure) for _, structure, _ in pieces],
        couplings={(k, k): coupling(p[2], orders) for k, p in enumerate(pieces)},
    )


def chiral(names, colour, left, right, before="", **orders):
    row = -1 if before else 2
    minus, plus = ("%sProj%s(%d,1)" % (before, side, row) for side in "MP")
    vertex(names, (colour, minus, left), (colour, plus, right), **orders)


def conjugate(value):
    return "complexconjugate(%s)" % value


VECTOR, GAMMA, DELTA = "Gamma(3,2,1)", "Gamma(3,2,-1)*", "Identity(1,2)"
TRIPLE = (
    "P(3,1)*Metric(1,2) - P(3,2)*Metric(1,2) + P(1,2)*Metric(2,3) - P(1,3)*Metric(2,3)"
    " + P(2,3)*Metric(1,3) - P(2,1)*Metric(1,3)"
)
QUARTIC = [
    (
        "f(-1,1,%d)*f(-1,%d,%d)" % (i, j, k),
        "Metric(1,%d)*Metric(%d,%d) - Metric(1,%d)*Metric(%d,%d)" % (k, i, j, j, i, k),
        "G**2",
    )
    for i, j, k in [(2, 3, 4), (3, 2, 4), (4, 2, 3)]
]

# Gluons, and a massive octet with the same couplings to them
for pair in "g g", "v8 v8":
    vertex("g " + pair, ("f(1,2,3)", TRIPLE, "-complex(0,1)*G"), QCD=1)
    vertex("g g " + pair, *QUARTIC, QCD=2)
vertex("ghbar gh g", ("f(1,2,3)", "P(3,1)", "complex(0,1)*G"), QCD=1)
chiral("ubar u v8", "T(3,2,1)", "0.3*G", "-0.5*G", GAMMA, NP=1)
chiral("bbar b v8", "T(3,2,1)", "0.8", "0.4", GAMMA, NP=1)

# Gauge couplings of fermions. An antitriplet has the generators -T^T.
for pair, charge in ("ubar u", "2/3."), ("bbar b", "-1/3."), ("xq xqbar", "2/3."):
    vertex(pair + " a", (DELTA, VECTOR, "-ee*" + charge), QED=1)
vertex("ubar u g", ("T(3,2,1)", VECTOR, "-G"), QCD=1)
vertex("bbar b g", ("T(3,2,1)", VECTOR, "-G"), QCD=1)
vertex("xqbar xq g", ("T(3,1,2)", VECTOR, "G"), QCD=1)
vertex("go go g", ("f(3,2,1)", VECTOR, "complex(0,1)*G"), QCD=1)
vertex("ebar e a", ("1", VECTOR, "ee"), QED=1)

# Gauge couplings of scalars, each as its antitriplet and then its triplet
for pair, charge in ("subar su", "(2/3.)"), ("lq lqbar", "(-1/3.)"):
    current, seagull = "P(1,2) - P(1,3)", "Metric(1,2)"
    vertex("g " + pair, ("T(1,3,2)", current, "G"), QCD=1)
    vertex("a " + pair, ("Identity(2,3)", current, "ee*" + charge), QED=1)
    vertex(
        "g g " + pair,
        ("T(1,4,-1)*T(2,-1,3)", seagull, "G**2"),
        ("T(2,4,-1)*T(1,-1,3)", seagull, "G**2"),
        QCD=2,
    )
    vertex("a g " + pair, ("T(2,4,3)", seagull, "2*G*ee*" + charge), QCD=1, QED=1)
    vertex("a a " + pair, ("Identity(3,4)", seagull, "2*(ee*%s)**2" % charge), QED=2)
vertex("a ddbar dd", ("1", current, "2*ee"), QED=1)
vertex("a a ddbar dd", ("1", seagull, "8*ee**2"), QED=2)
vertex("h subar su", ("Identity(2,3)", "1", "mu"), QED=1)
vertex(
    "subar subar su su",
    ("T(-1,3,1)*T(-1,4,2)", "1", "-G**2"),
    ("T(-1,4,1)*T(-1,3,2)", "1", "-G**2"),
    QCD=2,
)

# The Z and the scalar
chiral("ebar e z", "1", "-0.6*gZ", "0.4*gZ", GAMMA, QED=1)
chiral("ubar u z", DELTA, "0.7*gZ", "-0.3*gZ", GAMMA, QED=1)
vertex("ebar e h", ("1", "Identity(2,1)", "-ye"), QED=1)
vertex("bbar b h", (DELTA, "Identity(2,1)", "-0.25"), QED=1)
vertex("z z h", ("1", "Metric(1,2)", "gZ*MZ"), QED=1)
vertex("ebar e g0", ("1", "Gamma5(2,1)", "complex(0,1)*gZ"), QED=1)

# Majorana fermions. Identical ones have no vector current.
chiral("ubar go su", "T(2,3,1)", "-G*cmath.sqrt(2)*phase", "0.3*G", QCD=1)
chiral("go u subar", "T(1,2,3)", "0.3*G", conjugate("-G*cmath.sqrt(2)*phase"), QCD=1)
for name, value in ("n1", "ee*mixing"), ("n2", "ee*phase"):
    chiral("ubar %s su" % name, "Identity(1,3)", value, "yN", QED=1)
    chiral("u %s subar" % name, "Identity(1,3)", "yN", conjugate(value), QED=1)
    vertex("%s %s z" % (name, name), ("1", GAMMA + "Gamma5(-1,1)", "0.4*gZ"), QED=1)
    chiral("%s %s h" % (name, name), "1", value, conjugate(value), QED=1)
chiral("n1 n2 z", "1", "gZ*mixing", conjugate("-gZ*mixing"), GAMMA, QED=1)
chiral("n2 n1 h", "1", "yN*phase", conjugate("yN*phase"), QED=1)
DIPOLE = "P(-1,3)*(Gamma(-1,2,-2)*Gamma(3,-2,1) - Gamma(3,2,-2)*Gamma(-1,-2,1))"
vertex("n1 n2 a", ("1", DIPOLE, "complex(0,0.2)/Lambda"), NP=1)

# Four fermions with a Majorana pair
AXIAL = "Gamma(-1,2,-2)*Gamma5(-2,1)*Gamma(-1,4,-3)*ProjM(-3,3)"
vertex(
    "n1 n1 ubar u",
    ("Identity(3,4)", AXIAL, "1/Lambda**2"),
    ("Identity(3,4)", "Identity(2,1)*Identity(4,3)", "0.7/Lambda**2"),
    NP=1,
)
vertex(
    "go go bbar b",
    ("f(1,2,-1)*T(-1,4,3)", "Gamma(-1,2,1)*Gamma(-1,4,3)", "complex(0,1)/Lambda**2"),
    ("d(1,2,-1)*T(-1,4,3)", AXIAL, "0.8/Lambda**2"),
    ("Identity(1,2)*Identity(3,4)", "Identity(2,1)*Identity(4,3)", "0.5/Lambda**2"),
    NP=1,
)
for pair, value in ("n1 n2", "phase"), ("n2 n1", conjugate("phase")):
    vertex("ebar e " + pair, ("1", "ProjP(2,3)*ProjM(4,1)", value + "/Lambda**2"), NP=1)

# Dirac fermions whose number is not conserved
chiral("u e lq", "Identity(1,3)", "yL*phase", "0.25", NP=1)
chiral("ubar ebar lqbar", "Identity(1,3)", "0.25", conjugate("yL*phase"), NP=1)
chiral("e e dd", "1", "yL*mixing", "0.2", NP=1)
chiral("ebar ebar ddbar", "1", "0.2", conjugate("yL*mixing"), NP=1)
chiral("u xq z", DELTA, "0.2*phase", "0.1", GAMMA, NP=1)
chiral("xqbar ubar z", DELTA, conjugate("0.2*phase"), "0.1", GAMMA, NP=1)
chiral("xq u h", DELTA, "0.4", "yL*mixing", NP=1)
chiral("ubar xqbar h", DELTA, conjugate("yL*mixing"), "0.4", NP=1)

# To be refused
vertex("ebar e gr", ("1", "Gamma(1003,2,1)*(P(2003,1) - P(2003,2))", "1/Lambda"), ODD=1)
vertex("gv n1 h", ("1", "P(1,3)*Identity(2,1)", "1/Lambda"), ODD=1)
vertex("u u sixbar", ("K6Bar(3,1,2)", "ProjP(2,1)", "yL"), ODD=1)
vertex("ubar ubar six", ("K6(3,1,2)", "ProjM(2,1)", "yL"), ODD=1)
vertex("u b lqbar", ("Epsilon(1,2,3)", "ProjP(2,1)", "yL"), ODD=1)
vertex("ubar bbar lq", ("EpsilonBar(1,2,3)", "ProjM(2,1)", "yL"), ODD=1)
vertex("h h h", ("1", "Falling", "mu"), ODD=1)
vertex("bbar b cp", (DELTA, "Identity(2,1)", "yL"), ODD=1)
