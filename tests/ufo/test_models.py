"""The converter and the tool against the oracle, on the small models in models/.

This needs NumPy.
"""

import functools
import itertools
import unittest
import zlib
from pathlib import Path

import numpy as np
from commands import ModelTest
from flatten import flatten
from oracle import Amplitude, Model, Process

EFFECTIVE, PARTNERS = (
    Path(__file__).parent / "models" / n for n in ("effective", "partners")
)
POINTS, ENERGY = 3, 1500.0

# What is checked, the process, and after a semicolon the parameters that it sets
CASES = {
    EFFECTIVE: {
        "QCD, as the lowest order": "g g > t t~ g",
        "QCD and QED": "u u~ > t t~ a QED<=3 HIG=0 NP=0",
        "h G G and h G Gdual": "g g > h HIG<=1",
        "h G G with four legs": "g g > h g HIG<=1 NP=0",
        "h G G with five legs": "g g > h g g QED=0 HIG<=1 NP=0",
        "h G G and a Yukawa coupling": "g g > t t~ h QED<=1 HIG<=1 NP=0",
        "h h G G with six legs": "g g > h h g g QED=0 HIG<=2 NP=0; cH=0 cHdual=0 cO=0",
        "two vertices of an order": "g g > g g HIG<=2 NP=0",
        "scalar octets": "g g > o o g HIG=0 NP=0",
        "d^abc": "g g > o g g HIG<=1 NP=0",
        "d^abc and T": "t t~ > o o QED=0 HIG<=2 NP=0",
        "f G G G": "g g > g g HIG=0 NP<=1; cGdual=0",
        "f G G G and its dual, twice": "g g > g g HIG=0 NP<=2",
        "f G G G with five legs": "g g > g g g HIG=0 NP<=1",
        "f G G G with six legs": "g g > g g g g HIG=0 NP<=1; cGdual=0",
        "a dipole with Sigma": "g g > t t~ HIG=0 NP<=1; cG=0 cGdual=0 cTdual=0",
        "dipoles with gamma5, and f G G G": "g g > t t~ g HIG=0 NP<=1",
        "a dipole with Gamma Gamma": "t > u g g HIG=0 NP<=1",
        "two dipoles, and that of the photon": "u g > t a QED<=1 HIG=0 NP<=2",
        "vector chains": "u u~ > t t~ QED=0 HIG=0 NP<=1; cS=0 cTensor=0",
        "scalar chains": "u t > u t QED=0 HIG=0 NP<=1; cV=0 cTensor=0",
        "vector, scalar and tensor chains": "u u~ > t t~ g QED<=2 HIG=0 NP<=1",
        "tensor chains of Gamma Gamma": "e+ e- > t t~ QED<=2 NP<=1",
        "four fermions and a scalar": "e+ e- > t t~ h QED<=3 HIG=0 NP<=1",
        "identical fermions": "t t > t t QED<=2 HIG=0 NP<=1",
        "six fermions": "u u~ > t t~ t t~ QED=0 HIG=0 NP<=2; cU=0 cG=0 cGdual=0",
        "six legs with fermions": "t t~ > h h h h QED<=4 HIG=0 NP<=1",
        "Epsilon with a scalar, and P**2": "e+ e- > z h QED<=2 NP<=1",
        "Epsilon of three vectors": "e+ e- > z z QED<=2 NP<=1",
        "Epsilon of four vectors": "x x~ > z y QED<=2 NP<=2",
        "standard vertices of vectors": "e+ e- > x x~ z QED<=3 NP<=1",
        "an interference": "g g > t t~ HIG=0 NP<=1 NP^2==1",
        "a bound on the square": "u u~ > t t~ QED<=2 HIG=0 NP<=2 NP^2<=2",
        "an exact order": "g g > t t~ HIG=0 NP==1",
        "a bound on QCD": "g g > t t~ QCD<=1 QED<=1 HIG<=1 NP<=2",
        "a required propagator": "e+ e- > y > t t~ QED<=2 NP<=1",
        "a forbidden particle": "e+ e- > t t~ h / z QED<=3 HIG=0 NP<=1",
        "a decay chain": "g g > h g HIG<=1 NP=0, h > t t~; MH=420",
    },
    PARTNERS: {
        "the restriction card, and no Goldstone boson": "e+ e- > e+ e- QED<=2 NP=0",
        "parameters that the card makes zero": "e+ e- > b b~ QED<=2 NP=0; ye=0.3 Me=20",
        "QCD with the other sign": "g g > b b~ g NP=0",
        "scalar triplets": "g g > su su~ g QED=0 NP=0",
        "seagulls with photons": "g a > su su~ a QED<=2 NP=0",
        "four scalar triplets": "su su > su su QED<=2 NP=0",
        "scalar triplets and a singlet": "b b~ > su su~ QED<=2 NP=0",
        "a Majorana octet": "g g > go go g QED=0 NP=0",
        "Yukawa couplings of an octet": "u u~ > go go g QED=0 NP=0",
        "Majorana exchange, with a negative mass": "u u > su su QED<=2 NP=0",
        "an open Majorana line": "u g > su go QED=0 NP=0",
        "a leg with a negative mass": "u u~ > n1 n2 QED<=2 NP=0",
        "the decay of a negative mass": "n2 > n1 e+ e- QED<=2 NP<=1",
        "an octet with a negative mass": "u u~ > go go QED=0 NP=0; Mgo=-240",
        "vector and Yukawa couplings of Majorana singlets": "n1 n2 > z h QED<=2 NP=0",
        "four Majorana fermions": "n1 n1 > n1 n1 QED<=2 NP=0",
        "a Majorana dipole": "n1 z > n1 a QED<=1 NP<=1",
        "a Majorana pair in four fermions": "u u~ > n1 n1 g QED<=2 NP<=1",
        "a pair of Majorana octets in four fermions": "b b~ > go go g QED=0 NP<=1",
        "a Majorana pair on crossed lines": "e+ e- > n1 n2 QED<=2 NP<=1",
        "a vector octet": "g g > v8 v8 QED=0 NP=0",
        "the exchange of a vector octet": "u u~ > b b~ g QED=0 NP<=2",
        "a scalar antitriplet": "u u~ > lq lq~ g QED<=2 NP<=2",
        "a fermion antitriplet": "g a > xq xq~ g QED<=1 NP=0",
        "fermion number, with a scalar": "e- u > e- u g QED<=2 NP<=2",
        "fermion number, with a vector": "u g > xq~ z QED=0 NP<=1",
        "fermion number, in an exchange": "u u~ > z h QED<=2 NP<=2",
        "fermion number, with identical legs": "e- e- > e- e- a QED<=3 NP<=2",
        "fermion number, twice on a line": "e+ e- > d++ d-- a QED<=3 NP<=2",
        "a chain with a Majorana fermion": "u u~ > n2 n1 QED<=2 NP=0, n2 > n1 z",
        "a coloured chain": "u g > go su QED=0 NP=0, su > u n1; Wsu=5",
    },
}


class Case:
    """A process, and points that depend on its text alone."""

    def __init__(self, ufo, text):
        self.ufo = ufo
        self.text, _, self.options = text.partition(";")
        self.process = self.read()
        rng = np.random.default_rng(zlib.crc32(self.text.encode()))
        self.momenta = np.array([self.process.draw(rng, ENERGY) for _ in range(POINTS)])

    def read(self, **more):
        settings = dict(word.split("=") for word in self.options.split())
        return Process(Model(self.ufo, **settings | more), self.text)

    @functools.cached_property
    def values(self):
        return Amplitude(self.process, self.momenta).square()

    def table(self):
        rows = self.momenta.reshape(POINTS, -1).tolist()
        return "".join(" ".join(map(repr, row)) + "\n" for row in rows)

    def event_file(self, alphas):
        lines = ['<LesHouchesEvents version="3.0">', "<init>"]
        lines += ["2212 2212 6500 6500 0 0 0 0 3 1", "1.0 0.1 1.0 1", "</init>"]
        for momenta, alpha_s in zip(self.momenta.tolist(), alphas):
            lines += ["<event>", f"{len(momenta)} 1 1.0 91.2 0.0078 {alpha_s}"]
            for leg, (e, x, y, z) in enumerate(momenta):
                status = -1 if leg < len(self.process.incoming) else 1
                code = self.process.legs[leg]
                lines.append(f"{code} {status} 0 0 0 0 {x} {y} {z} {e} 0. 0. 9.")
            lines.append("</event>")
        return "\n".join([*lines, "</LesHouchesEvents>\n"])


@functools.cache
def case(what):
    (found,) = (Case(ufo, CASES[ufo][what]) for ufo in CASES if what in CASES[ufo])
    return found


def names(most_legs=6):
    every = itertools.chain(*CASES.values())
    return [what for what in every if len(case(what).process.legs) <= most_legs]


class OwnModels(unittest.TestCase):
    """A fault of the models would make values depend on how they are computed."""

    def test_ward_identity(self):
        """Terms cancel in the square, so its rounding is 1e-16 of the value, not 1e-32."""
        checked = 0
        for what in names(most_legs=5):
            c = case(what)
            legs = [leg for leg, code in enumerate(c.process.legs) if code in (21, 22)]
            if c.process.resonances or "QCD" in c.text:
                continue  # These take a part of the diagrams.
            for leg in {c.process.legs[leg]: leg for leg in legs}.values():
                with self.subTest(what, leg=leg):
                    rest = Amplitude(c.process, c.momenta, longitudinal=leg).square()
                    self.assertLess(max(abs(rest / c.values)), 1e-12)
                checked += 1
        self.assertGreater(checked, 25)

    def test_vertices_are_symmetric_in_identical_legs(self):
        """The oracle attaches legs to a vertex by their order, so swap the beams."""
        for what in names(most_legs=5):
            c = case(what)
            if len(c.process.incoming) == 2:
                first, second, rest = c.text.split(maxsplit=2)
                swapped = Process(c.process.model, f"{second} {first} {rest}")
                momenta = c.momenta[:, [1, 0, *range(2, len(swapped.legs))]]
                with self.subTest(what):
                    got = Amplitude(swapped, momenta).square()
                    self.assertLess(max(abs(got / c.values - 1)), 1e-11)


class OwnModelTest(ModelTest):
    def converted(self, ufo):
        flat = self.folder / ufo.name
        if not flat.exists():
            flatten(ufo, flat)
        return super().converted(flat)


class AgainstOracle(OwnModelTest):
    def values(self, c, *flags, options=""):
        flags = f"--process={c.text}", *flags
        return self.evaluate(c.ufo, c.table(), *flags, options=f"{c.options} {options}")

    def check(self, tolerance, options="", most_legs=6):
        for what in names(most_legs):
            c = case(what)
            with self.subTest(what, process=c.text):
                self.assert_close(self.values(c, options=options), c.values, tolerance)

    def test_values(self):
        self.check(1e-10)

    def test_single_precision(self):
        self.check(1e-3, "precision=float rescue=off", most_legs=5)

    def test_double_double(self):
        self.check(1e-10, "precision=double-double", most_legs=5)

    def test_colour_correlations(self):
        for what in (
            "h G G with four legs",
            "d^abc and T",
            "dipoles with gamma5, and f G G G",
            "vector, scalar and tensor chains",
            "an interference",
            "Yukawa couplings of an octet",
            "a pair of Majorana octets in four fermions",
            "a vector octet",
            "a scalar antitriplet",
            "a fermion antitriplet",
            "fermion number, with a scalar",
        ):
            c = case(what)
            with self.subTest(what, process=c.text):
                amplitude = Amplitude(c.process, c.momenta, correlated=True)
                want = np.array([amplitude.square(), *amplitude.correlations()]).T
                got = np.reshape(self.values(c, "--correlations"), want.shape)
                self.assertLess(np.max(abs((got - want) / want[:, :1])), 1e-10)

    def test_each_event_has_its_own_alpha_s(self):
        alphas = [0.07, 0.13, 0.31]
        for what in (
            "h G G and a Yukawa coupling",
            "dipoles with gamma5, and f G G G",
            "vector, scalar and tensor chains",
            "a bound on the square",
            "the exchange of a vector octet",
            "Majorana exchange, with a negative mass",
        ):
            c = case(what)
            with self.subTest(what, process=c.text):
                want = [
                    Amplitude(c.read(aS=alpha_s), [momenta]).square()[0]
                    for momenta, alpha_s in zip(c.momenta, alphas)
                ]
                orders = " ".join(word for word in c.text.split() if "=" in word)
                events, flag = c.event_file(alphas), f"--orders={orders}"
                got = self.evaluate(c.ufo, events, flag, options=c.options)
                self.assert_close(got, want, 1e-10)


class Refusals(OwnModelTest):
    """All that is refused has the order ODD, which is 0 unless a process allows it."""

    def test_by_name(self):
        for process, name in {
            "e+ e- > gr z QED<=1 ODD<=1": "spin 2",
            "e+ e- > e+ e- QED<=2 NP=0 ODD<=2": "spin 2",
            "n1 h > n1 h QED=0 NP=0 ODD<=2": "spin 3/2",
            "u u > u u QED=0 NP=0 ODD<=2": "sextet",
            "u b > lq g QED=0 NP=0 ODD<=1": "epsilon|ε",
            "z z > h h QED<=2 NP=0 ODD<=1": "form factor",
            "b b~ > b b~ QED=0 NP=0 ODD<=2": "propagator",
        }.items():
            with self.subTest(process):
                events = Case(PARTNERS, process).table()
                run = self.run_eval(PARTNERS, events, f"--process={process}")
                self.assertEqual((run.returncode, run.stdout), (1, ""))
                self.assertRegex(run.stderr, f"(?i){name}")

    def test_only_where_a_diagram_needs_it(self):
        for process, allowed in {
            "g g > su su~ QED=0 NP=0": "ODD<=2",
            "u u~ > go go QED=0 NP=0": "ODD<=2",
            # A current of e+ e- may be of spin 2, but nothing else couples to that.
            "e+ e- > u u~ QED<=2 NP=0": "ODD<=2",
            "u u > u u QED=0 NP=0": "ODD<=1",
            "z z > h h QED<=2 NP=0": "ODD=0",
            "b b~ > b b~ QED<=2 NP=0": "",
        }.items():
            with self.subTest(process):
                c = Case(PARTNERS, process)
                got = self.evaluate(
                    PARTNERS, c.table(), f"--process={process} {allowed}"
                )
                self.assert_close(got, c.values, 1e-10)
