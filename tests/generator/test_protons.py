"""Proton beams. The PDF named "toy" is either the stand-in or, through LHAPDF, a grid of it."""

import json
import os
from unittest import mock

import toy_proton
from lhe_file import GeneratorTest, pt, total
from support import values

BEAMS = ["--sqrt-s", 2000, "--pdf", "toy"]
JETS = [*BEAMS, "--pt-min", 100, "--eta-max", 1, "--dr-min", 0.4]


class ProtonTest(GeneratorTest):
    def setUp(self):
        super().setUp()
        if stand_in := os.environ.get("BGME_TOY_GENERATOR"):
            patch = mock.patch.dict(os.environ, LD_LIBRARY_PATH=stand_in)
        else:
            toy_proton.write_set(self.folder)
            toy_proton.write_set(self.folder, "toy4", 4)
            patch = mock.patch.dict(os.environ, LHAPDF_DATA_PATH=str(self.folder))
        patch.start()
        self.addCleanup(patch.stop)


class Protons(ProtonTest):
    def integrate(self, process, *flags):
        run = self.bgme("integrate", process, "--json", *flags)
        self.assertEqual(run.stderr, "")
        got = json.loads(run.stdout)
        return got, (got["cross_section_pb"], got["error_pb"])

    def test_dijets_of_five_flavours(self):
        got, pb = self.integrate(
            "p p > j j", *JETS, "--rel-error", 0.001, "--options", "MB=0 ymb=0"
        )
        self.assert_agrees(pb, sum(toy_proton.dijets(2000, 100, 1, 5).values()))
        # 11 * 11 pairs scatter; g g makes 5 quark pairs, and 10 q q~ make gluons or 4 others.
        self.assertEqual(got["subprocesses"], 121 + 5 + 10 * 5)
        self.assertLess(got["plans"], 15)

    def test_flavours_and_scales_of_dijet_events(self):
        file = self.generate("p p > j j", 4000, *JETS)
        self.assertEqual(file.beams[:4], [2212, 2212, 1000, 1000])
        pb = toy_proton.dijets(2000, 100, 1, 4)
        for pair in [(21, 21), (2, 21), (21, 2), (21, -3), (2, 2), (1, 2), (2, 1)]:
            share = file.mean(lambda p, pair=pair: (p[0].pdg, p[1].pdg) == pair)
            self.assert_agrees(share, pb[pair] / sum(pb.values()))
        for event in file.events:
            self.assert_close([event.scale], [pt(event.particles[2])])
            self.assert_close([event.alpha_s], [toy_proton.alpha_s(event.scale)], 1e-4)
        self.assertTrue(all(v > 0 for v in values(self.bgme("eval", "events.lhe"))))

    def test_one_outgoing_particle_at_a_fixed_scale(self):
        options = ["--options", "MW=80 Gf=1.2e-5", "--rel-error", 0.0005]
        _, pb = self.integrate("p p > w+", *BEAMS, "--scale", 500, *options)
        self.assert_agrees(pb, toy_proton.w_boson(2000, 500, 80, 1.2e-5))

    def test_the_neutrino_follows_the_quark_in_either_beam(self):
        def cosine(particles):
            quark = next(p for p in particles[:2] if p.pdg > 0)
            neutrino, (_, _, pz, energy) = particles[-1], total(particles[:2])
            along = energy * neutrino.pz - pz * neutrino.e
            return along / (energy * neutrino.e - pz * neutrino.pz) * quark.pz / quark.e

        # A scale that grows with pT would favour large angles.
        file = self.generate("p p > l+ vl", 3000, *BEAMS, "--scale", 80)
        self.assert_agrees(file.mean(cosine), 0.5)
        self.assert_agrees(file.mean(lambda p: p[0].pdg > 0), 0.5)
        self.assert_agrees(file.mean(lambda p: p[-2].pdg == -13), 0.5)

    def test_both_generators_agree_on_tops_with_a_jet(self):
        flags = ["p p > t t~ j", *JETS]
        _, (want, error) = self.integrate(*flags)
        _, (got, rambo_error) = self.integrate(*flags, "--phase-space", "rambo")
        self.assert_agrees((got, (error**2 + rambo_error**2) ** 0.5), want)

    def test_a_pdf_that_does_not_fit_the_run_gets_a_warning(self) -> None:
        flags = ["integrate", "p p > z", "--sqrt-s", 2000, "--pdf"]
        five = ["--options", "MB=0 ymb=0"]
        self.assertEqual(self.bgme(*flags, "toy4").stderr, "")
        self.assertEqual(self.bgme(*flags, "toy", *five).stderr, "")
        self.assertIn(
            "no density for particle 5", self.bgme(*flags, "toy4", *five).stderr
        )
        self.assertIn(
            "100% of the points", self.bgme(*flags, "toy", "--scale", 0.5).stderr
        )
        flags[3] = 1e6
        self.assertIn("range of x or scale", self.bgme(*flags, "toy").stderr)

    def test_equal_matrix_elements_keep_their_own_resonances(self) -> None:
        """u d~ > c s~ and d u~ > s c~ are equal, but go through a W+ and a W-."""
        cuts = ["--pt-min", 30, "--rel-error", 0.1]
        file = self.generate("p p > j j QCD=0", 300, *BEAMS, *cuts)
        bosons = [e.particles for e in file.events if abs(e.particles[2].pdg) == 24]
        self.assertEqual({p[2].pdg for p in bosons}, {24, -24})
        for *_, boson, first, second in bosons:
            up_type = first if first.pdg % 2 == 0 else second
            self.assertGreater(boson.pdg * up_type.pdg, 0)
