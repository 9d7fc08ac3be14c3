"""`bgme eval` and `bgme reweight` follow what a file's header and events say."""

import math
import re
from pathlib import Path

from support import (
    BAD_EVENTS,
    FAILED,
    ToolTest,
    card_header,
    event,
    event_of,
    gluon_event,
    lhe,
    madgraph_header,
    particle,
    row,
    scattering,
    values,
    weights,
)

CASES = Path(__file__).with_name("cases")


def case(name: str, header: str | None = None) -> str:
    """The file, with another header if one is given."""
    text = (CASES / name).read_text()
    old = re.search(r"<header>.*</header>\n", text, re.DOTALL)
    assert old
    return text if header is None else text.replace(old.group(), header)


def decay(parent: list[float], masses: tuple[float, float]) -> list[list[float]]:
    """Two momenta with these masses that add up to the parent's."""
    energy, *motion = parent
    mass = math.sqrt(energy**2 - sum(x * x for x in motion))
    rest_energy = (mass**2 + masses[0] ** 2 - masses[1] ** 2) / (2 * mass)
    size = math.sqrt(rest_energy**2 - masses[0] ** 2)
    k = [size * x for x in (0.48, -0.64, 0.6)]
    first_energy = (rest_energy * energy + sum(map(math.prod, zip(k, motion)))) / mass
    along = (rest_energy + first_energy) / (energy + mass)
    first = [first_energy, *(a + along * b for a, b in zip(k, motion))]
    return [first, [a - b for a, b in zip(parent, first)]]


def decayed_tops(b_mass: float = 4.7, quark_mass: float = 0.0) -> str:
    """u u~ > t t~ with both Ws decayed to quarks, and all four resonances on their peaks."""
    beam, other, *tops = scattering(0.3, mass=173, energy=250)
    lines = [particle(2, -1, beam), particle(-2, -1, other)]
    for sign, top, quarks in zip((1, -1), tops, ((4, -3), (-4, 3))):
        line = len(lines) + 1
        w, b = decay(top, (80.419, b_mass))
        lines += [particle(6 * sign, 2, top), particle(24 * sign, 2, w, line)]
        lines += [particle(5 * sign, 1, b, line)]
        for pdg, p in zip(quarks, decay(w, (quark_mass, quark_mass))):
            lines += [particle(pdg, 1, p, line + 1)]
    return event_of(lines)


class OriginTest(ToolTest):
    def ratio(self, file: str, *flags: str) -> float:
        (weight,) = weights(self.bgme("reweight", *flags, stdin=file).stdout)
        return weight

    def warnings(self, file: str, *flags: str) -> str:
        return self.bgme("eval", *flags, stdin=file).stderr


class MadGraph(OriginTest):
    def test_the_headers_orders(self) -> None:
        flags = ["--options", "MW=80.41900245", "--set", "aEWM1=128"]
        file = case("header_orders.lhe")
        self.assert_close([self.ratio(file, *flags)], [(132.507 / 128) ** 4], 1e-6)
        got = self.ratio(file, *flags, "--orders", "QED=2")
        self.assert_close([got], [(132.507 / 128) ** 2], 1e-6)

    def test_orders_as_people_write_them(self) -> None:
        want = self.evaluate(case("header_orders.lhe"))
        for commands in (
            "generate p p>w+ w+ 2j QCD = 0 @1 # QCD=2",
            "generate p p > w+ w+ j j @1 QC\\\nD<=0",
            "generate p p > w+ w+ j j QED==4",
            "generate p p > w+ w+ j j QCD^2==0",
            "generate p p > w+ w+ j j WEIGHTED==8",
            "generate p p > w+ w+ j j\ngenerate p p > w+ w+ j j QCD=0; output",
            "generate p p > w+ w+ j j @2\nadd process p p > w+ w+ j j QCD=0 @1",
            "generate p p > w+ w+ j QED=2 @1\nadd process p p > w+ w+ j j QCD=0 @1",
        ):
            with self.subTest(commands):
                file = case("header_orders.lhe", madgraph_header(commands))
                self.assert_close(self.evaluate(file), want)

    def test_what_cannot_be_followed_gets_a_warning(self) -> None:
        for commands, words in {
            "import model MSSM_SLHA2\ngenerate p p > e+ ve": "model 'MSSM_SLHA2'",
            "import model /x/SMEFTsim-sm\ngenerate p p > e+ ve NP=1": "model '/x/SMEFT",
            "generate p p > e+ ve $ w+": "taken whole",
            "generate p p > z > e+ ve": "do not fit it",
            "generate p p > e+ ve [QCD]": "NLO",
            "generate p p > e+ ve aEW=2": "other coupling orders",
            "generate p p > w+, w+ > mu+ vm": "do not fit it",
            "generate p p > e+ ve j": "no process of the header fits",
            "generate p p > e+ ve @1\nadd process p p > j j QED=2 @1": "several",
        }.items():
            with self.subTest(commands):
                self.assertIn(
                    words, self.warnings(case("w.lhe", madgraph_header(commands)))
                )
        for model in "sm", "sm-no_b_mass", "/models/loop_sm/ -modelname":
            header = madgraph_header(f"import model {model}\ngenerate p p > e+ ve")
            self.assertEqual(self.warnings(case("w.lhe", header)), "")

    def test_filters_and_polarisations(self) -> None:
        momenta = scattering(0.3)
        for line, process in {
            "p p > e+ e- / a": "u u~ > e- e+ / a",
            "p p > a > l+ l- $$ h": "u u~ > a > e- e+",
            "p p > l+ e-{R}": "u u~ > e-{R} e+",
        }.items():
            file = lhe(
                [event([2, -2, 11, -11], momenta)], madgraph_header(f"generate {line}")
            )
            want = self.evaluate(row(momenta), "--process", process)
            self.assert_close(self.evaluate(file), want)

    def test_complex_masses(self) -> None:
        header = madgraph_header("set complex_mass_scheme True\ngenerate p p > e+ ve")
        want = self.evaluate(case("w.lhe"), "--options", "width_scheme=complex")
        self.assertEqual(self.evaluate(case("w.lhe", header)), want)
        self.assertNotEqual(self.evaluate(case("w.lhe")), want)

    def test_polarised_beams(self) -> None:
        file = case("polarised_beams.lhe")
        self.assert_close([self.ratio(file, "--set", "aEWM1=128")], [1.1040], 1e-4)

    def test_partly_polarised_beams_weigh_each_helicity(self) -> None:
        """Only a left-handed electron and a right-handed positron exchange a W."""
        file = lhe([event([11, -11, 14, -14], scattering(0.3))])
        neutrinos = lhe([event([11, -12, 13, -14], scattering(0.3))])
        header = madgraph_header("", "-80 = polbeam1 ! e-\n30.0\t= polbeam2\n")
        polarised = neutrinos.replace("<init>\n 2212 2212", f"{header}<init>\n 11 -12")
        want = [1.8 * 1.3 * x for x in self.evaluate(neutrinos)]
        self.assert_close(self.evaluate(polarised), want)
        in_protons = file.replace("<init>", f"{header}<init>")
        self.assert_close(self.evaluate(in_protons), self.evaluate(file))


class Helicities(OriginTest):
    def with_spins(self, spins: tuple[float, ...], rapidity: float = 0) -> str:
        c, s = math.cosh(rapidity), math.sinh(rapidity)
        momenta = [
            [c * e + s * z, x, y, s * e + c * z]
            for e, x, y, z in scattering(0.3, 173, 200)
        ]
        legs = zip([2, -2, -6, 6], [-1, -1, 1, 1], momenta, [0] * 4, spins)
        return event_of([particle(*leg) for leg in legs])

    def test_the_parts_add_up(self) -> None:
        spins = [(h, -h, a, b) for h in (1, -1) for a in (1, -1) for b in (1, -1)]
        file = lhe(map(self.with_spins, spins))
        parts = self.evaluate(file, "--helicities")
        self.assert_close([sum(parts)], self.evaluate(file)[:1])
        # Tops of opposite helicity go as (1 +- cos)^2, and equal ones as (m/E)^2 sin^2.
        shapes = [(173 / 200) ** 2 * (1 - 0.3**2), 1.3**2, 0.7**2]
        self.assert_close(
            [x / parts[0] for x in parts[:3]], [x / shapes[0] for x in shapes]
        )

    def test_madgraph_means_the_frame_of_the_collision(self) -> None:
        at_rest, boosted = (self.with_spins((1, -1, 1, 1), y) for y in (0, 1))
        want = self.evaluate(lhe([at_rest]), "--helicities")
        header = madgraph_header("generate p p > t t~")
        self.assert_close(self.evaluate(lhe([boosted], header), "--helicities"), want)
        self.assertGreater(
            abs(self.evaluate(lhe([boosted]), "--helicities")[0] / want[0] - 1), 0.1
        )

    def test_unknown_and_impossible_helicities(self) -> None:
        file = lhe([self.with_spins((9, 9, 9, 9)), self.with_spins((1, -1, 0, 1))])
        run = self.bgme("eval", "--helicities", stdin=file, status=BAD_EVENTS)
        self.assert_close(values(run), [self.evaluate(file)[0], math.nan])
        self.assertIn("1 of 2 events do not give", run.stderr)
        self.assertIn("event 2: a leg cannot have the helicity", run.stderr)

    def test_reweighting_by_helicity(self) -> None:
        file = case("polarised_beams.lhe", "")
        got = self.ratio(file, "--set", "aEWM1=128", "--helicities")
        self.assertGreater(abs(got / self.ratio(file, "--set", "aEWM1=128") - 1), 0.04)


class Resonances(OriginTest):
    def test_a_listed_top_is_in_the_amplitude(self) -> None:
        got = self.ratio(
            case("no_card.lhe"), "--set", "WT=2", "--options", "MT=172.5 WT=1.31"
        )
        self.assert_close([got], [0.4316], 1e-4)

    def test_decayed_tops_feel_their_width(self) -> None:
        """Each peak falls fourfold. Diagrams with one top or none add a little."""
        for commands in (
            None,
            "generate p p > t t~",  # And then MadSpin
            "generate p p > t t~ QED=0, (t > b w+, w+ > j j), (t~ > b~ w-, w- > j j)",
        ):
            with self.subTest(commands):
                file = lhe(
                    [decayed_tops()], madgraph_header(commands) if commands else ""
                )
                self.assert_close(
                    [self.ratio(file, "--set", "WT=2.983")], [1 / 16], 2e-2
                )

    def assert_is_chain(self, commands: str, process: str, options: str = "") -> None:
        """The event lists each W before its b, and the process has them the other way."""
        event = decayed_tops()
        legs = [f for f in map(str.split, event.splitlines()) if len(f) == 13]
        p = [[f[i] for i in (9, 6, 7, 8)] for f in legs if f[1] != "2"]
        order = [0, 1, 3, 4, 2, 6, 7, 5]
        table = " ".join(x for leg in order for x in p[leg])
        want = self.evaluate(table, "--process", process, "--options", options)
        got = self.evaluate(lhe([event], madgraph_header(commands)))
        self.assert_close(got, want)

    def test_the_headers_chain_is_taken(self) -> None:
        self.assert_is_chain(
            "generate p p > t t~ QCD=0 / a @1, t > j j b, t~ > j j b~",
            "u u~ > t t~ QCD=0 / a, t > c s~ b, t~ > c~ s b~",
        )
        self.assert_is_chain(
            "define w = w+ w-\n"
            "generate p p > t t~, (t > w b, w > l+ vl), t~ > w b~ @1\n"
            "add process p p > t t~, (t > w b, w > 2j), (t~ > w b~, w > j j) @1",
            "u u~ > t t~, (t > w+ b, w+ > c s~), (t~ > w- b~, w- > c~ s)",
        )

    def test_polarisations_are_in_the_frame_of_the_collision(self) -> None:
        self.assert_is_chain(
            "generate p p > t{L} t~, (t > w+{0} b, w+ > j j), t~ > j j b~",
            "u u~ > t{L} t~, (t > w+{0} b, w+ > c s~), t~ > c~ s b~",
            "me_frame=1+2",
        )

    def test_the_productions_orders_carry_over_to_listed_decays(self) -> None:
        header = madgraph_header("generate p p > t t~ QCD=0")
        want = self.evaluate(lhe([decayed_tops()]), "--orders", "QCD=0")
        self.assert_close(self.evaluate(lhe([decayed_tops()], header)), want)

    def test_orders_that_lack_a_resonance_get_a_warning(self) -> None:
        got = self.warnings(lhe([decayed_tops()]), "--orders", "QED=0")
        self.assertRegex(got, "no diagram of these orders has the event's resonance")

    def test_a_resonance_that_the_model_lacks_is_refused(self) -> None:
        for code, words in (
            ("32", "unknown particle '32'"),
            ("25", "h h has no tree diagram"),
        ):
            file = case("higgs_peak_on_shell.lhe").replace("  23  2 ", f"  {code}  2 ")
            run = self.bgme("eval", stdin=file, status=BAD_EVENTS)
            self.assertRegex(run.stderr, f"resonances need .*{words}")

    def test_a_species_that_is_a_leg_keeps_its_width_to_resonate(self) -> None:
        beam, other, top, antitop = scattering(0.3, mass=173, energy=250)
        w, b = decay(antitop, (80.41900244575616, 4.7))
        file = lhe([event([21, 21, 6, -24, -5], [beam, other, top, w, b])])
        self.assert_close([self.ratio(file, "--set", "WT=2.983")], [1 / 4], 1e-2)


class Repair(OriginTest):
    def test_the_higgs_boson_stays_on_its_peak(self) -> None:
        want = self.evaluate(case("higgs_peak_on_shell.lhe"))
        self.assert_close(want, [1.678e-3], 1e-3)
        listed = case("higgs_peak.lhe")
        for file in listed, re.sub(r"  2 1 2 ", "  3 1 2 ", listed):
            run = self.bgme("eval", "--options", "momenta=repair", stdin=file)
            self.assert_close(values(run), want, 1e-8)
            self.assertIn(
                "largest move by momenta=repair is 0.158 GeV, in event 1", run.stderr
            )
            got = self.ratio(file, "--set", "WH=0.0128", "--options", "momenta=repair")
            self.assert_close([got], [0.2486], 1e-3)

    def test_so_does_it_in_a_table(self) -> None:
        lines = [line.split() for line in case("higgs_peak.lhe").splitlines()]
        legs = [f for f in lines if len(f) == 13 and f[1] != "2"]
        row = " ".join(f[i] for f in legs for i in (9, 6, 7, 8))
        flags = ["--process", "e- e+ > mu- mu+ b b~", "--options", "momenta=repair"]
        run = self.bgme("eval", *flags, stdin=row)
        self.assert_close(
            values(run), self.evaluate(case("higgs_peak_on_shell.lhe")), 1e-8
        )
        self.assertIn("0.158 GeV", run.stderr)

    def test_shower_masses_within_nested_resonances(self) -> None:
        """The two events have the same resonances and decay angles, to within a Wigner rotation."""
        showered = lhe([decayed_tops(quark_mass=1.5)])
        run = self.bgme("eval", "--options", "momenta=repair", stdin=showered)
        self.assert_close(values(run), self.evaluate(lhe([decayed_tops()])), 1e-7)


class Cards(OriginTest):
    def test_a_file_without_a_card_gets_a_warning(self) -> None:
        run = self.bgme(
            "reweight", "--set", "WT=2", "--orders", "QCD=0", stdin=case("no_card.lhe")
        )
        self.assertIn("has no card", run.stderr)
        self.write("card.dat", "Block MASS\n 6 172.5\n")
        self.assertEqual(
            self.warnings(case("no_card.lhe"), "--options", "param_card=card.dat"), ""
        )

    def test_a_card_with_only_new_particles(self) -> None:
        run = self.bgme("eval", CASES / "card_without_sm.lhe")
        self.assert_close(values(run), [11.0519], 1e-5)
        self.assertIn("no card of the Standard Model", run.stderr)

    def test_a_w_mass_in_the_place_of_alpha(self) -> None:
        options = f'param_card="{CASES}/sminputs_mw.dat" MW=80.379'
        run = self.bgme(
            "eval", "--options", options, CASES / "point.txt", status=FAILED
        )
        self.assertIn("line 2: entry 1 cannot be 80.379", run.stderr)

    def test_what_changes_nothing_gets_a_warning(self) -> None:
        file = case("w.lhe", card_header("Block MASS\n 6 173\n"))
        for flags in ["--card", CASES / "new_w_mass.dat"], ["--set", "MH=120"]:
            self.assertIn(
                "bgme_1 changes nothing",
                self.bgme("reweight", *flags, stdin=file).stderr,
            )
        run = self.bgme("reweight", "--set", "MW=80.2", stdin=file)
        self.assertEqual(run.stderr, "")
        self.assert_close(weights(run.stdout), [1.0882], 1e-4)

    def test_a_file_without_events_gets_a_warning(self) -> None:
        for file in lhe([]), "# process: g g > g g\n":
            self.assertIn("holds no events", self.warnings(file))
        self.assertIn(
            "holds no events",
            self.bgme("reweight", "--set", "WT=2", stdin=lhe([])).stderr,
        )
        self.assertNotIn("no events", self.warnings(lhe([gluon_event(0.3)])))
