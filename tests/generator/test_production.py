"""What experiments need: cuts, scales, weights, several multiplicities, chains, other beams."""

import itertools
import json
import math

import toy_proton
from lhe_file import distance, eta, pt, total
from support import FAILED, USAGE
from test_protons import BEAMS, ProtonTest


def mass(particles):
    px, py, pz, energy = total(particles)
    return math.sqrt(energy**2 - px**2 - py**2 - pz**2)


def outgoing(event, *codes):
    return [p for p in event.particles if p.status == 1 and abs(p.pdg) in codes]


def partons(event):
    return outgoing(event, 1, 2, 3, 4, 21)


class Production(ProtonTest):
    def integrate(self, process, *flags):
        run = self.bgme("integrate", process, "--json", *flags)
        self.assertEqual(run.stderr, "")
        got = json.loads(run.stdout)
        return got["cross_section_pb"], got["error_pb"]

    def assert_both_agree(self, first, second):
        self.assert_agrees((first[0], math.hypot(first[1], second[1])), second[0])

    def assert_reaches(self, values, least):
        """The cut holds, and nothing more is cut away."""
        self.assertTrue(least * (1 - 1e-9) <= min(values) < 1.15 * least, min(values))

    def test_cuts_on_jet_pairs_missing_pt_and_heavy_particles(self):
        flags = [
            "--pt-min",
            30,
            "--dr-min",
            0.4,
            "--mjj-min",
            200,
            "--missing-pt-min",
            70,
        ]
        events = self.generate("u g > ve ve~ u g", 300, *BEAMS, *flags).events
        self.assert_reaches([mass(partons(e)) for e in events], 200)
        self.assert_reaches(
            [math.hypot(*total(outgoing(e, 12))[:2]) for e in events], 70
        )
        events = self.generate(
            "g g > t t~ h", 300, *BEAMS, "--heavy-pt-min", 150
        ).events
        self.assert_reaches([max(map(pt, e.particles[2:])) for e in events], 150)

    def test_cuts_on_b_quarks(self):
        flags = ["--b-pt-min", 25, "--b-eta-max", 1, "--b-dr-min", 1.5]
        events = self.generate("u u~ > z b b~", 300, *BEAMS, *flags).events
        self.assert_reaches([pt(b) for e in events for b in outgoing(e, 5)], 25)
        self.assert_reaches(
            [1 / abs(eta(b)) for e in events for b in outgoing(e, 5)], 1
        )
        self.assert_reaches([distance(*outgoing(e, 5)) for e in events], 1.5)

    def test_smooth_isolation_takes_the_place_of_the_distance(self):
        flags = ["--pt-min", 30, "--dr-min", 0.9, "--isolation-radius", 0.9]
        events = self.generate(
            "u g > a u g", 600, *BEAMS, *flags, "--isolation-share", 2
        ).events
        margins = [
            2 * pt(photon) * (1 - math.cos(r)) / (1 - math.cos(0.9)) / pt(parton)
            for e in events
            for photon, parton in itertools.product(outgoing(e, 22), partons(e))
            if (r := distance(photon, parton)) < 0.9
        ]
        self.assert_reaches(margins, 1)

    def test_durham_kt_for_leptons(self):
        events = self.generate("e+ e- > 3j", 300, "--sqrt-s", 91, "--kt-min", 9).events
        pairs = [pair for e in events for pair in itertools.combinations(partons(e), 2)]
        self.assert_reaches(
            [mass([a, b]) * math.sqrt(min(a.e / b.e, b.e / a.e)) for a, b in pairs], 9
        )

    def test_several_multiplicities_of_a_chain(self):
        decays = ", (t > b w+, w+ > j j), t~ > b~ w-"
        processes = [f"g g > t t~{' g' * n}{decays}" for n in range(3)]
        file = self.generate(
            ";".join(processes), 600, *BEAMS, "--kt-min", 40, "--rel-error", 0.02
        )
        self.assertEqual([row[3] for row in file.processes], [1, 2, 3])
        pb = sum(row[0] for row in file.processes)
        for n, row in enumerate(file.processes):
            gluons = file.mean(lambda p, n=n: sum(x.pdg == 21 for x in p) == 2 + n)
            self.assert_agrees(gluons, row[0] / pb)
        for event, element in zip(file.events, file.root.iter("event")):
            self.assertEqual(int(element.get("npLO")), len(outgoing(event, 21)))
            self.assertEqual(int(element.text.split()[1]), 1 + len(outgoing(event, 21)))
            resonances = [p.pdg for p in event.particles if p.status == 2]
            self.assertEqual(resonances, [6, 24, -6])
        self.assertEqual(
            len(self.evaluate((self.folder / "events.lhe").read_bytes())), 600
        )
        gluons = [outgoing(e, 21) for e in file.events]
        kts = [pt(g) for some in gluons for g in some]
        kts += [
            min(map(pt, two)) * distance(*two) / 0.4 for two in gluons if len(two) == 2
        ]
        self.assert_reaches(kts, 40)
        self.assertLess(min(pt(q) for e in file.events for q in outgoing(e, 1, 3)), 10)

    def test_a_chain_with_a_jet_is_production_times_branching_ratio(self):
        """The gluon could also make the top's propagator before it resonate."""
        flags = [*BEAMS, "--pt-min", 30, "--options", "WT=auto aEWM1=1e4 MW=80"]
        pairs = self.integrate("g g > t t~ g", *flags)
        chain = "g g > t t~ g, t > b w+"
        self.assert_both_agree(
            self.integrate(chain, *flags[:-1], flags[-1] + " widths=decays"), pairs
        )

    def test_decay_products_are_cut_on_request(self):
        flags = ["u d~ > w+ g, w+ > c s~", 200, *BEAMS, "--pt-min", 30, "--cut-decays"]
        events = self.generate(*flags).events
        self.assert_reaches([pt(q) for e in events for q in outgoing(e, 3, 4)], 30)

    def test_dynamic_scales(self):
        def mt(particles):
            return math.hypot(mass(particles), *total(particles)[:2])

        formulas = {
            "HT": lambda p: sum(map(pt, p)),
            "HT'/2": lambda p: (mt(p[:2]) + pt(p[2])) / 2,
            "ET": lambda p: sum(map(pt, p)),
            "mT": lambda p: math.prod(map(pt, p)) ** (1 / 3),
            "shat": mass,
        }
        flags = [
            *BEAMS,
            "--pt-min",
            30,
            "--mur",
            50,
            "--mur-factor",
            3,
            "--muf-factor",
            0.5,
        ]
        for name, formula in formulas.items():
            file = self.generate(
                "u d~ > e+ ve g", 5, *flags, "--scale", name, "--rel-error", 0.1
            )
            for event in file.events:
                self.assert_close([event.scale], [formula(event.particles[-3:]) / 2])
                self.assert_close([event.alpha_s], [toy_proton.alpha_s(150)], 1e-4)
            self.assertEqual(
                {float(s.get("mur")) for s in file.root.iter("scales")}, {150}
            )

    def test_each_weight_gives_the_cross_section_of_its_own_run(self):
        for process in ("p p > t t~", "u u~ > d d~ QED=2"):
            flags = [*BEAMS, "--pt-min", 40, "--rel-error", 0.003]
            file = self.generate(
                process, 2000, *flags, "--scale-weights", "--pdf-weights"
            )
            names = [weight.get("id") for weight in file.root.iter("weight")]
            self.assertEqual((len(names), names), (10, sorted(names)))
            for name, others in {
                "MUR1.0_MUF1.0": [],
                "MUR2.0_MUF1.0": ["--mur-factor", 2],
                "MUR0.5_MUF0.5": ["--mur-factor", 0.5, "--muf-factor", 0.5],
                "PDF_MEMBER0002": ["--pdf", "toy/2"],
            }.items():
                weights = [
                    float(w.text) for w in file.root.iterfind(f".//wgt[@id='{name}']")
                ]
                ratio = sum(weights) / sum(event.weight for event in file.events)
                own = flags[:2] + flags[4:] if "--pdf" in others else flags
                want = self.integrate(process, *own, *others)
                self.assert_both_agree(
                    (ratio * file.pb, 1.5 * ratio * file.error), want
                )

    def test_weighted_events_have_the_same_mean(self):
        file = self.generate("g g > t t~ g", 3000, *BEAMS, "--pt-min", 30, "--weighted")
        weights = [event.weight for event in file.events]
        self.assertGreater(len(set(weights)), 2990)
        error = math.hypot(*(w - file.pb for w in weights)) / len(weights)
        self.assert_both_agree(
            (sum(weights) / len(weights), error), (file.pb, file.error)
        )

    def test_an_antiproton_and_unequal_energies(self):
        flags = ["--pdf", "toy", "--scale", 500, "--options", "MW=80 Gf=1.2e-5"]
        want = toy_proton.w_boson(2000, 500, 80, 1.2e-5, antiproton=True)
        for beams in (["--sqrt-s", 2000], ["--energy-1", 500, "--energy-2", 2000]):
            file = self.generate("p p > w+", 100, *beams, "--beams", "ppbar", *flags)
            self.assert_agrees((file.pb, file.error), want)
            self.assertEqual(file.beams[:2], [2212, -2212])
        self.assertEqual(file.beams[2:4], [500, 2000])

    def test_deep_inelastic_scattering(self):
        flags = [
            "--pdf",
            "toy",
            "--scale",
            100,
            "--pt-min",
            20,
            "--options",
            "MW=80 Gf=1.2e-5",
        ]
        want = toy_proton.charged_current(4 * 27.5 * 920, 20, 80, 1.2e-5)
        energies = ["--energy-1", 27.5, "--energy-2", 920]
        file = self.generate("e- u > ve d", 100, *energies, *flags)
        self.assert_agrees((file.pb, file.error + 1e-3 * want), want)
        self.assertEqual(file.beams[:4], [11, 2212, 27.5, 920])
        self.assertEqual({event.particles[0].e for event in file.events}, {27.5})
        self.assert_agrees(
            self.integrate(
                "u e- > ve d", "--sqrt-s", 318.1195, *flags, "--rel-error", 0.5
            ),
            want,
        )

    def test_save_and_load(self):
        flags = ["g g > t t~", *BEAMS]
        pb = self.integrate(*flags, "--save", "tt.state", "--total-events", 1000)
        first, second = (
            self.generate(flags[0], 50, *BEAMS, "--load", "tt.state", "--seed", seed)
            for seed in (2, 3)
        )
        self.assert_close(
            [first.pb, second.pb, first.unit], [pb[0], pb[0], second.unit]
        )
        self.assertNotEqual(first.events[0], second.events[0])
        state = (self.folder / "tt.state").read_bytes()
        for more, status, words in [
            (["--load", "tt.state", "--muf", "HT"], FAILED, "other physics: its muf"),
            (["--load", self.write("cut.state", state[:-1])], FAILED, "cut short"),
            (["--load", "events.lhe"], FAILED, "no saved state"),
            (["--load", "missing"], FAILED, "cannot load missing"),
            (["--save", "no/folder"], FAILED, "no/folder"),
            (["--save", "-"], USAGE, "a file of its own"),
            (["--save", "tt.state", "--heavy-pt-min", 2000], FAILED, "none of"),
        ]:
            self.assertIn(
                words, self.bgme("integrate", *flags, *more, status=status).stderr
            )
        self.assertEqual((self.folder / "tt.state").read_bytes(), state)
