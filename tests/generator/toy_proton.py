"""The densities of toy_pdf.c: as functions, as an LHAPDF set, and in textbook cross sections."""

import math
from pathlib import Path

SIZES = {-5: 0.05, -4: 0.1, -3: 0.2, -2: 0.3, -1: 0.4, 21: 2}
SIZES |= {1: 0.7, 2: 1.2, 3: 0.25, 4: 0.15, 5: 0.05}
PB = 0.3893793721e9


def xf(pdg, x, scale):
    return SIZES[pdg] * (1 - x) ** (3 if 0 < pdg < 21 else 5) * (scale / 100) ** 0.1


def alpha_s(scale):
    return 0.12 * (scale / 100) ** -0.15


def write_set(folder: Path, name: str = "toy", n_quarks: int = 5) -> None:
    """Each further member has a tenth more gluons, and the last a larger alpha_s."""
    xs = [(i / 100) ** 3 for i in range(1, 101)]
    scales = [1.3**i for i in range(40)]
    (folder / name).mkdir()
    (folder / name / f"{name}.info").write_text(
        f"Format: lhagrid1\nDataVersion: 1\nNumMembers: 3\nParticle: 2212\nFlavors: {list(SIZES)}\n"
        f"NumFlavors: {n_quarks}\nErrorType: replicas\nAlphaS_Type: ipol\nAlphaS_Qs: {scales}\n"
    )
    for member in range(3):
        factors = {pdg: 1 + 0.1 * member * (pdg == 21) for pdg in SIZES}
        rows = [xs, scales, SIZES]
        rows += [
            [factors[pdg] * xf(pdg, x, scale) for pdg in SIZES]
            for x in xs
            for scale in scales
        ]
        grid = "".join(" ".join(map(str, row)) + "\n" for row in rows)
        couplings = [
            alpha_s(scale) * (13 / 12 if member == 2 else 1) for scale in scales
        ]
        (folder / name / f"{name}_{member:04}.dat").write_text(
            f"Format: lhagrid1\nAlphaS_Vals: {couplings}\n---\n{grid}---\n"
        )


def simpson(low, high, steps):
    width = (high - low) / steps
    for i in range(steps + 1):
        yield low + i * width, width / 3 * (1 if i in (0, steps) else 4 if i % 2 else 2)


def two_jets(a, b, s, t, u, n_flavours):
    """|M|^2 / g^4, summed over final states (Ellis, Stirling and Webber, table 7.1)."""
    if a == b == 21:
        quarks = (t * t + u * u) * (1 / (6 * t * u) - 3 / (8 * s * s))
        return (
            2.25 * (3 - t * u / s**2 - s * u / t**2 - s * t / u**2)
            + n_flavours * quarks
        )
    if 21 in (a, b):
        return (s * s + u * u) * (1 / t**2 - 4 / (9 * s * u))
    exchange = 4 / 9 * (s * s + u * u) / t**2
    if a == b:
        return (
            exchange + 4 / 9 * (s * s + t * t) / u**2 - 8 / 27 * s * s / (t * u)
        ) / 2
    if a == -b:
        gluons = (t * t + u * u) * (16 / (27 * t * u) - 4 / (3 * s * s))
        quarks = 4 / 9 * (t * t + u * u) / s**2
        return exchange + n_flavours * quarks - 8 / 27 * u * u / (s * t) + gluons
    return exchange


def dijets(sqrt_s, pt_min, y_max, n_flavours):
    """pb for each pair of incoming partons, at the scale pT."""
    partons = [pdg for pdg in SIZES if pdg == 21 or abs(pdg) <= n_flavours]
    pb = {(a, b): 0.0 for a in partons for b in partons}
    for y3, w3 in simpson(-y_max, y_max, 10):
        for y4, w4 in simpson(-y_max, y_max, 10):
            plus, minus = math.exp(y3) + math.exp(y4), math.exp(-y3) + math.exp(-y4)
            pt_max = sqrt_s / max(plus, minus)
            for log, w in simpson(math.log(pt_min), math.log(pt_max), 24):
                pt = math.exp(log)
                s, t = pt * pt * plus * minus, -pt * pt * plus * math.exp(-y3)
                measure = (
                    w3 * w4 * w * 2 * pt * pt * PB * math.pi * (alpha_s(pt) / s) ** 2
                )
                first = {a: xf(a, pt * plus / sqrt_s, pt) for a in partons}
                second = {b: xf(b, pt * minus / sqrt_s, pt) for b in partons}
                for a, b in pb:
                    me2 = two_jets(a, b, s, t, -s - t, n_flavours)
                    pb[a, b] += measure * first[a] * second[b] * me2
    return pb


def w_boson(sqrt_s, scale, mass, fermi, antiproton=False):
    """pb for p p > w+: each u d~ has sigma = pi sqrt(2) GF M^2 delta(s - M^2) / 3."""
    x, sign = mass / sqrt_s, -1 if antiproton else 1
    luminosity = sum(
        w * xf(a, x * math.exp(y), scale) * xf(sign * b, x * math.exp(-y), scale)
        for y, w in simpson(math.log(x), -math.log(x), 200)
        for a, b in [(2, -1), (4, -3), (-1, 2), (-3, 4)]
    )
    return PB * math.pi * math.sqrt(2) * fermi / 3 * luminosity


def charged_current(s, pt_min, mass, fermi):
    """pb for e- u > ve d at the scale 100: d sigma / d Q^2 = GF^2 / 2 pi / (1 + Q^2 / M^2)^2."""
    pb = 0.0
    for root, w in simpson(0, math.sqrt(math.log(s / (4 * pt_min**2))), 400):
        x = 4 * pt_min**2 / s * math.exp(root**2)
        reach = math.sqrt(1 - math.exp(-(root**2)))
        low, high = (mass**2 + x * s * (1 + sign * reach) / 2 for sign in (-1, 1))
        pb += 2 * root * w * xf(2, x, 100) * mass**4 * (1 / low - 1 / high)
    return PB * fermi**2 / math.tau * pb
