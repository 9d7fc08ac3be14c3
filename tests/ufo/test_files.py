"""Model files in the tool and the generator, and what is wrong with bad ones."""

import math
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / "tool"), str(TESTS / "generator")]

from lhe_file import LheFile  # noqa: E402
from support import ToolTest, madgraph_header, weights  # noqa: E402

PARTNERS = TESTS / "reference/models/partners.bgme"
EFFECTIVE = TESTS / "reference/models/effective.bgme"
SMALL = (TESTS / "fuzz/seeds/model/small.bgme").read_text()


class BadFiles(ToolTest):
    def test_each_fault_is_named_with_its_line(self):
        for old, new, words in [
            ("bgme-model 1", "bgme-model 2", "version 2"),
            ("bgme-model 1", "import particles", "bgme-ufo makes"),
            ("input M -50", "input M fifty", "must be a number"),
            ("input W 1", "input M 1", "has the parameter 'M' too"),
            ("abs(M)", "abs(Q)", "unknown parameter 'Q'"),
            ("abs(M)", "abs(x)", "unknown parameter 'x'"),
            ("abs(M)", "system(M)", "unknown function 'system'"),
            ("abs(M)", "(" * 65 + "M" + ")" * 65, "limit of 64"),
            ("/1e3", "/", "the formula ends"),
            ("/1e3", "/(M + 50)", "c is not finite"),
            ("25 h h", '25 h"; h";', "cannot be the name of a particle"),
            ("25 h h 1 1", "25 h h 1 3", "cannot have the colour 3"),
            ("trace(1,2)", "trace(1,1)", "leg 1 stands twice"),
            ("eps(e1,e2,p1,p2)", "eps(e1,e2,p1)", "eps takes 4"),
            ("eps(e1,e2,p1,p2)", "eps(e1,e2,p1,i1)", "i1 must stand twice"),
            ("21 21 25 : 2", "21 21 26 : 2", "no earlier particle has the code 26"),
            ("25 : 2 NP=1", "25 : 2 EW=1", "the order 'EW'"),
            ("piece adjoint dual", "piece line dual", "colour structure does not fit"),
            ("piece line tensors", "piece line dual", "Lorentz structure does not fit"),
            ("standard T FFV", "standard T FFS", "do not fit the legs"),
            ("alias q 2", "term 2", "cannot start with 'term'"),
        ]:
            with self.subTest(words):
                line = SMALL[: SMALL.index(old)].count("\n") + 1
                self.write("m", SMALL.replace(old, new))
                run = self.bgme("info", "g g > h", "--options", "model=m", status=1)
                self.assertIn(f"model 'm': line {line}: ", run.stderr)
                self.assertIn(words, run.stderr)

    def test_files_as_editors_save_them(self):
        for text in [
            "\ufeff" + SMALL.replace("\n", "\r\n"),
            SMALL.strip(),
            SMALL.replace("\n", " # é\n\n"),
        ]:
            self.write("a model", text)
            self.bgme("info", "g g > h", "--options", 'model="a model"')

    def test_what_is_no_model_file(self):
        self.write("long", "bgme-model 1\n" + "order X 1\n" * 1025)
        for name, words in [
            (".", "bgme-ufo"),
            ("smm", "sm qed abc heft"),
            ("long", "limit of 1024"),
        ]:
            run = self.bgme("info", "g g > h", "--options", f"model={name}", status=1)
            self.assertIn(words, run.stderr)


class Events(ToolTest):
    def generate(self, process, options, *flags):
        self.bgme(
            "generate",
            process,
            "-n",
            200,
            "-o",
            "events.lhe",
            "--options",
            options,
            *flags,
        )
        return LheFile((self.folder / "events.lhe").read_bytes())

    def test_gluino_pairs_have_their_cross_section(self):
        """Beenakker et al., hep-ph/9610490, eq. (20)."""
        s, m2 = 1000.0**2, 240.0**2
        file = self.generate(
            "g g > go go", f'model="{PARTNERS}"', "--sqrt-s", 1000, "--rel-error", 0.003
        )
        beta = math.sqrt(1 - 4 * m2 / s)
        logarithm = math.log((1 - beta) / (1 + beta))
        shape = (
            beta * (-3 - 51 * m2 / (4 * s))
            + (-9 / 4 - 9 * m2 / s + 9 * m2**2 / s**2) * logarithm
        )
        want = math.pi * 0.105**2 / s * shape * 0.3893793721e9
        self.assertAlmostEqual(file.pb / want, 1, delta=0.012)

    def test_a_chain_lists_its_octets_and_can_be_reweighted(self):
        options = f'model="{PARTNERS}" Wgo=2 Wsu=1'
        file = self.generate(
            "u u~ > go go NP=0 QED=0, go > ul u~", options, "--sqrt-s", 900
        )
        for event in file.events:
            gluinos = [p for p in event.particles if p.pdg == 1000021]
            self.assertEqual(
                [(p.status, p.colour > 0, p.anti > 0) for p in gluinos],
                [(2, True, True)] * 2,
            )
        run = self.bgme("reweight", "events.lhe", "--set", "aS=0.21")
        self.assertEqual(run.stderr.count("warning"), 0, run.stderr)
        self.assert_close(
            weights(run.stdout), [16 * e.weight for e in file.events], 1e-6
        )

    def test_a_polynomial_gives_the_weights_of_single_changes(self):
        options = f'model="{EFFECTIVE}" cG=0 cT=0 cGdual=0 cTdual=0'
        file = self.generate("g g > t t~", options, "--sqrt-s", 800)
        flags = ["events.lhe", "--orders", "HIG=0 NP<=1"]
        flags += ["--set", "cG=2 cT=-0.5", "--set", "cT=1", "--set", "cT=1 Lambda=350"]
        single = self.bgme("reweight", *flags).stdout
        run = self.bgme("reweight", *flags, "--variables", "cG+cT", "--polynomial")
        self.assertNotIn("warning", run.stderr)
        for name in "bgme_1", "bgme_2", "bgme_3":
            self.assert_close(weights(run.stdout, name), weights(single, name))
        products = {
            "constant": 1,
            "cG": 2,
            "cG*cG": 4,
            "cT": -0.5,
            "cG*cT": -1,
            "cT*cT": 0.25,
        }
        columns = [
            [c * w for w in weights(run.stdout, name)] for name, c in products.items()
        ]
        self.assert_close(list(map(sum, zip(*columns))), weights(single), 1e-7)
        self.assert_close(columns[0], [e.weight for e in file.events])
        run = self.bgme("reweight", "events.lhe", "--variables", "cG", "--polynomial")
        self.assertIn("no event depends on the variables", run.stderr)
        run = self.bgme("reweight", *flags, "--variables", "Lambda+cT", status=1)
        self.assertIn("linear", run.stderr)

    def test_stable_neutral_particles_are_missing_momentum(self):
        flags = ["--sqrt-s", 800, "--pt-min", 10, "--missing-pt-min", 150]
        file = self.generate("u u~ > n1 n1 g", f'model="{PARTNERS}"', *flags)
        jets = [e.particles[-1] for e in file.events]
        self.assertGreater(min(math.hypot(p.px, p.py) for p in jets), 150)
        self.assertIn("Block QNUMBERS 1000022", file.root.find("header/slha").text)

    def test_a_state_and_events_follow_a_moved_model_but_not_a_changed_one(self):
        text = PARTNERS.read_text()
        flags = ["--sqrt-s", 600]
        self.generate(
            "g g > go go", f"model={self.write('m', text)}", *flags, "--save", "state"
        )
        want = self.bgme("eval", "events.lhe").stdout
        (self.folder / "m").rename(self.folder / "moved")
        self.assertIn(
            "--options model=FILE", self.bgme("eval", "events.lhe", status=1).stderr
        )
        self.assertEqual(
            self.bgme("eval", "events.lhe", "--options", "model=moved").stdout, want
        )
        self.generate("g g > go go", "model=moved", *flags, "--load", "state")
        self.write("moved", text.replace("derived mu sqrt", "derived mu 2*sqrt"))
        flags += ["--options", "model=moved", "--load", "state", "-o", "-"]
        self.assertIn(
            "model", self.bgme("generate", "g g > go go", *flags, status=1).stderr
        )

    def test_madgraphs_heft_is_recognised(self):
        self.generate("g g > h g", "model=heft", "--sqrt-s", 500, "--pt-min", 30)
        ours = self.bgme("eval", "events.lhe").stdout
        text = (self.folder / "events.lhe").read_text()
        header = madgraph_header("import model heft\ngenerate g g > h g HIG=1")
        theirs = (
            f'<LesHouchesEvents version="3.0"><header>{header}</header>\n'
            + text[text.index("<init>") :]
        )
        self.assertEqual(self.bgme("eval", stdin=theirs).stdout, ours)
        self.assertGreater(float(ours.split()[0]), 0)
