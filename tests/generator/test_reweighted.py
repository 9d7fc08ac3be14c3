"""Our own files, read again: their headers, LHEH5, and weights that give new cross sections."""

import json
import math
import os
import unittest

from lhe_file import CUTS, GeneratorTest, LheFile
from support import FAILED, values, weights
from test_protons import BEAMS, ProtonTest

HAS_HDF5 = os.environ["BGME_HAS_HDF5"] == "1"
NAMES = ["events.lhe"] + ["events.h5"] * HAS_HDF5


class Header(GeneratorTest):
    def assert_read_back(self, process: str, options: str, flags: list[str]) -> None:
        """A file needs no flags to give what its bare events do with all of them."""
        for name in reversed(NAMES):
            self.bgme(
                "generate",
                process,
                *CUTS,
                "--rel-error=0.5",
                "-n",
                3,
                "-o",
                name,
                "--options",
                options,
            )
        text = (self.folder / "events.lhe").read_text()
        bare = text[: text.index("<header>")] + text[text.index("<init>") :]
        want = self.evaluate(bare, *flags)
        (self.folder / "card.dat").unlink(missing_ok=True)
        for name in NAMES:
            run = self.bgme("eval", name)
            self.assertEqual(run.stderr, "")
            self.assert_close(values(run), want)

    def test_chains_and_polarisations(self) -> None:
        process = "u u~ > z{0} z g / h, z > l+ l-"
        flags = [*CUTS, "--rel-error=0.5", "-n", 20, "--options", "me_frame=3+4+5+6"]
        for name in reversed(NAMES):
            self.bgme("generate", process, *flags, "-o", name)
        want = []
        for event in LheFile((self.folder / "events.lhe").read_text()).events:
            legs = [line for line in event.particles if line.status != 2]
            first, second = (f"{legs[i].pdg:.0f} {legs[i + 1].pdg:.0f}" for i in (2, 4))
            own = f"u u~ > z{{0}} z g / h, z > {first}, z > {second}"
            table = " ".join(f"{p.e} {p.px} {p.py} {p.pz}" for p in legs)
            want += self.evaluate(table, "--process", own, *flags[-2:])
        for name in NAMES:
            self.assert_close(self.evaluate("", name), want, 1e-7)

    def test_options_and_orders(self) -> None:
        for process, options, orders in [
            ("u s~ > e+ ve", "Vus=0.2 width_scheme=complex", "QED=2"),
            ("u u~ > t t~ QCD=0", "MW=80 Gf=1.2e-5 threads=2", "QCD=0"),
            ("g g > t t~", "color=lc external_widths=keep", "QED=0"),
            ("e+ e- > mu+ mu-", "model=qed aEWM1=80", "QED=2"),
            ("a b > a b", "model=abc MC=3 gABC=2", "QED=2"),
        ]:
            with self.subTest(options):
                if "aEWM1" in options:
                    self.bgme(
                        "generate",
                        process,
                        *CUTS,
                        "-n",
                        1,
                        "-o",
                        "odd.lhe",
                        "--options",
                        options,
                    )
                    self.assertIn(
                        "stand in for the card", self.bgme("eval", "odd.lhe").stderr
                    )
                    options = "model=qed"
                self.assert_read_back(
                    process, options, ["--options", options, "--orders", orders]
                )

    def test_a_card_that_is_gone(self) -> None:
        self.write(
            "card.dat", "Block CKMBLOCK\n 1 0.3\nBlock MASS\n 23 90\nDECAY 24 0\n"
        )
        self.assert_read_back(
            "u s~ > e+ ve", "param_card=card.dat", ["--options", "cabi=0.3 MZ=90 WW=0"]
        )

    def test_sampled_sums_are_done_exactly(self) -> None:
        self.assert_read_back("u u~ > t t~", "helicity=sampled colour=cd", [])

    def test_the_card_has_no_width_of_zero(self) -> None:
        """Pythia would take the particle for stable."""
        file = self.generate("g g > t t~", 1, *CUTS, "--options", "WT=0")
        self.assertNotIn("DECAY 6 ", file.root.findtext("header/slha"))
        self.assertIn("DECAY 23 ", file.root.findtext("header/slha"))


@unittest.skipUnless(HAS_HDF5, "no HDF5")
class Lheh5(GeneratorTest):
    def setUp(self) -> None:
        super().setUp()
        for name in NAMES:
            self.bgme(
                "generate", "e+ e- > mu+ mu-", "--sqrt-s", 90, "-n", 1500, "-o", name
            )

    def test_weights_are_added_as_columns(self) -> None:
        flags = ["--set", "WZ=2", "--set", "WZ=3"]
        want = self.bgme("reweight", *flags, "events.lhe").stdout
        self.bgme("reweight", *flags, "events.h5", "-o", "events.h5")
        self.assertEqual((self.folder / "events.h5").read_bytes()[:4], b"\x89HDF")
        got = self.bgme("reweight", "--set", "WZ=2", "events.h5").stdout
        for ours, theirs in (1, 1), (2, 2), (3, 1):
            self.assert_close(
                weights(got, f"bgme_{ours}"), weights(want, f"bgme_{theirs}")
            )
        self.assert_close([LheFile(got).pb], [LheFile(want).pb])
        self.assert_close(
            LheFile(got).events[-1].particles[-1],
            LheFile(want).events[-1].particles[-1],
        )

    def test_what_cannot_be_read(self) -> None:
        whole = (self.folder / "events.h5").read_bytes()
        self.assertIn(
            "by its name", self.bgme("eval", stdin=whole, status=FAILED).stderr
        )
        cut = self.write("cut.h5", whole[: len(whole) // 2])
        self.assertIn("cut short", self.bgme("eval", cut, status=FAILED).stderr)
        other = self.write("other.h5", whole.replace(b"procInfo", b"procData"))
        self.assertIn("not LHEH5", self.bgme("eval", other, status=FAILED).stderr)


class NewMasses(ProtonTest):
    def assert_reweights(
        self, process: str, flags: list[object], old: str, new: str, count: int = 3000
    ) -> None:
        """The mean ratio of the weights is that of the cross sections, and far from 1."""
        file = self.generate(process, count, *flags, "--options", old)
        run = self.bgme("reweight", "events.lhe", "--set", f"{new} momenta=repair")
        pairs = [(e.weight, w) for e, w in zip(file.events, weights(run.stdout))]
        total = sum(w for w, _ in pairs)
        ratio = sum(w for _, w in pairs) / total
        error = math.hypot(*(new - ratio * old for old, new in pairs)) / total

        before, after = (
            json.loads(
                self.bgme(
                    "integrate",
                    process,
                    *flags,
                    "--json",
                    "--rel-error",
                    0.001,
                    "--options",
                    options,
                ).stdout
            )
            for options in (old, f"{old} {new}")
        )
        want = after["cross_section_pb"] / before["cross_section_pb"]
        spread = want * math.hypot(
            *(r["error_pb"] / r["cross_section_pb"] for r in (before, after))
        )
        self.assert_agrees((ratio, math.hypot(error, spread)), want)
        self.assertGreater(abs(want - 1), 10 * math.hypot(error, spread))

    def test_tops_from_protons(self) -> None:
        self.assert_reweights("p p > t t~", BEAMS, "MT=173", "MT=160")
        self.assert_reweights("p p > t t~", [*BEAMS, "--scale", 91], "MT=173", "MT=180")

    def test_one_boson_from_protons(self) -> None:
        self.assert_reweights("p p > z", BEAMS, "MW=80", "MZ=100", 500)

    def test_three_particles_at_a_fixed_energy(self) -> None:
        self.assert_reweights("e+ e- > t t~ z", ["--sqrt-s", 550], "MT=173", "MT=160")

    def test_a_leg_within_a_resonance(self) -> None:
        flags = ["--sqrt-s", 250, "--mll", "80,100"]
        self.assert_reweights("e+ e- > h ta+ ta-", flags, "MTA=1.777", "MTA=20")

    def test_no_pdf_no_weight(self) -> None:
        self.generate("p p > t t~", 1, *BEAMS, "--rel-error", 0.5)
        text = (self.folder / "events.lhe").read_text().replace("pdf=toy", "")
        flags = ["reweight", "--set", "MT=170 momenta=repair"]
        self.assertIn(
            "needs the PDF", self.bgme(*flags, stdin=text, status=FAILED).stderr
        )
        want = weights(self.bgme(*flags, "events.lhe").stdout)
        self.assertEqual(
            weights(self.bgme(*flags, "--pdf", "toy", stdin=text).stdout), want
        )
