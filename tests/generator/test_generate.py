"""bgme generate: what the events hold, and what becomes of the file when a run goes wrong."""

import gzip
import itertools
import json
import os
import resource
import signal
import subprocess
import time
import unittest
from unittest import mock

from lhe_file import CUTS, GeneratorTest, LheFile, distance, eta, pt
from support import FAILED, HAS_ZLIB, TOOL, USAGE, gg_gg, values

HAS_HDF5 = os.environ["BGME_HAS_HDF5"] == "1"
NAMES = ["events.lhe"] + ["events.lhe.gz"] * HAS_ZLIB + ["events.h5"] * HAS_HDF5
TOPS = ["generate", "g g > t t~", "--sqrt-s", "1000"]


class Events(GeneratorTest):
    def test_cuts_hold(self):
        for event in self.generate("g g > g g g", 300, *CUTS).events:
            jets = event.particles[2:]
            self.assertGreater(min(map(pt, jets)), 20)
            self.assertLess(max(abs(eta(jet)) for jet in jets), 2.5)
            for pair in itertools.combinations(jets, 2):
                self.assertGreater(distance(*pair), 0.4)

    def test_angles_and_helicities_of_the_weak_current(self):
        """The positron's cosine goes as (1 - c)^2, whose mean is -1/2."""
        file = self.generate("u d~ > e+ ve", 4000, *CUTS)
        self.assert_agrees(file.mean(lambda p: p[-2].pz / p[-2].e), -0.5)
        for event in file.events:
            self.assertEqual([p.spin for p in event.particles], [-1, 1, 1, -1])

    def test_a_shower_starts_from_the_whole_energy_of_lepton_beams(self) -> None:
        run = ["e+ e- > d d~", 5, "--sqrt-s", 91.188]
        self.assertEqual({e.scale for e in self.generate(*run).events}, {91.188})
        for event in self.generate(*run, "--scale", "HT/2").events:
            self.assert_close([event.scale], [pt(event.particles[-1])])

    def test_flavours_that_share_a_plan(self):
        """Photon exchange makes each of d, u, s and c as often as its squared charge says."""
        file = self.generate("e+ e- > j j", 2000, "--sqrt-s", 3)
        for quark, share in [(1, 0.1), (2, 0.4), (3, 0.1), (4, 0.4)]:
            self.assert_agrees(
                file.mean(lambda p, quark=quark: p[2].pdg == quark), share
            )

    def test_overweight_events_keep_the_distribution_right(self):
        flags = [
            "--sqrt-s",
            1000,
            "--pt-min",
            300,
            "--phase-space",
            "rambo",
            "--overweight",
            0.2,
        ]
        file = self.generate("g g > g g", 4000, *flags)
        weights = [event.weight / file.unit for event in file.events]
        self.assertAlmostEqual(min(weights), 1)
        self.assertGreater(max(weights), 2)
        self.assert_close([sum(weights) * file.unit / 4000], [file.pb], 0.03)

        cosines = [0.8 * (i + 0.5) / 1000 for i in range(1000)]
        want = sum(c * gg_gg(c) for c in cosines) / sum(map(gg_gg, cosines))
        self.assert_agrees(file.mean(lambda p: abs(p[2].pz) / 500), want)

        run = self.bgme(
            "generate", "g g > g g", "-n", 4000, "-o", "again.lhe", "--json", *flags
        )
        report = json.loads(run.stdout)
        self.assertEqual(report["overweight_events"], sum(w > 1 for w in weights))
        self.assert_close([report["largest_weight"]], [max(weights)])
        self.assert_close([report["overweight_share"]], [1 - 4000 / sum(weights)])

    def test_a_resonance_is_the_mother_of_its_leptons(self):
        for event in self.generate(
            "d d~ > e+ e- g", 200, *CUTS, "--mll", "66,116"
        ).events:
            got = [(p.pdg, p.status, p.mother) for p in event.particles[2:]]
            self.assertEqual(got, [(23, 2, 1), (-11, 1, 3), (11, 1, 3), (21, 1, 1)])
            self.assertTrue(66 < event.particles[2].mass < 116)

    def test_nested_resonances_with_colour(self):
        file = self.generate(
            "u u~ > t~ b e+ ve", 200, *CUTS, "--options", "external_widths=keep"
        )
        chains = 0
        for event in file.events:
            line = {p.pdg: p for p in event.particles[2:]}
            if 6 in line and 24 in line:
                chains += 1
                self.assertEqual(event.particles[int(line[24].mother) - 1], line[6])
                self.assertEqual(line[6].colour, line[5].colour)
        self.assertGreater(chains, 160)

    def test_every_strategy_gives_colours_and_helicities(self):
        for option in [
            "helicity=sampled",
            "helicity=continuous",
            "colour=co-sampled",
            "colour=cd",
        ]:
            with self.subTest(option):
                file = self.generate("u u~ > d d~ g", 20, *CUTS, "--options", option)
                for event in file.events:
                    self.assertEqual(
                        event.particles[0].spin * event.particles[1].spin, -1
                    )

    def test_the_header_lets_eval_read_the_file(self):
        card = self.write("<a&b>.dat", "Block MASS\n 6 160\n")
        options = f'param_card="{card}"'
        file = self.generate("g g > t t~ g", 20, *CUTS, "--options", options)
        self.assertEqual(file.root.get("version"), "3.0")
        self.assertEqual(file.beams, [21, 21, 500, 500, 0, 0, 0, 0, -4, 1])
        self.assertEqual(file.root.findtext("header/bgme/process"), "g g > t t~ g")
        self.assertEqual(file.root.findtext("header/bgme/options"), options)
        self.assertIn("pt_min=20", file.root.findtext("header/bgme/settings"))
        self.assertEqual(file.events[0].particles[2].mass, 160)
        self.assertEqual(
            sum(v > 0 for v in values(self.bgme("eval", "events.lhe"))), 20
        )


def heed_signals() -> None:
    """A test that runs in the background, or under nohup, passes these on as ignored."""
    for number in signal.SIGINT, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)


class Files(GeneratorTest):
    def start(self, *arguments):
        return subprocess.Popen(
            [TOOL, *arguments],
            cwd=self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            preexec_fn=heed_signals,  # noqa: PLW1509
        )

    def temporary_size(self, run):
        self.assertIsNone(run.poll())
        time.sleep(0.01)
        return max((f.stat().st_size for f in self.folder.glob(".bgme-*")), default=-1)

    def assert_only_the_old_file(self, name):
        self.assertEqual(os.listdir(self.folder), [name])
        self.assertEqual((self.folder / name).read_text(), "old")
        (self.folder / name).unlink()

    @unittest.skipUnless(HAS_ZLIB, "no zlib")
    def test_gzip_and_standard_output_hold_the_same(self):
        self.bgme(*TOPS, "-n", 50, "-o", "events.lhe.gz")
        unpacked = gzip.decompress((self.folder / "events.lhe.gz").read_bytes())
        self.assertEqual(
            self.bgme(*TOPS, "-n", 50, "-o", "-").stdout, unpacked.decode()
        )

    def test_the_summary_stays_out_of_standard_output_under_any_name(self):
        run = self.bgme(*TOPS, "-n", 5, "-o", "/dev/stdout")
        self.assertEqual(len(LheFile(run.stdout).events), 5)
        self.assertIn("cross section", run.stderr)

    def test_a_failed_file_does_not_lose_the_cross_section(self):
        report = json.loads(self.bgme(*TOPS, "-o", "events.lhe", "--json").stdout)
        run = self.bgme(*TOPS, "-o", "/dev/full", status=FAILED)
        self.assertIn(f"so far is {report['cross_section_pb']:.8g} +- ", run.stderr)

    def test_ctrl_c_leaves_the_events_so_far(self):
        for name in NAMES:
            with self.subTest(name):
                with self.start(*TOPS, "-n", "1000000000", "-o", name, "--json") as run:
                    while self.temporary_size(run) < 300000:
                        pass
                    run.send_signal(signal.SIGINT)
                    count = int(json.load(run.stdout)["events"])
                self.assertEqual(run.returncode, 130)
                content = (self.folder / name).read_bytes()
                if name.endswith(".h5"):
                    self.assertEqual(content[:4], b"\x89HDF")
                    self.assertGreater(len(content), 8 * (10 + 4 * 13) * count)
                    continue
                file = LheFile(
                    gzip.decompress(content) if name.endswith("gz") else content
                )
                self.assertEqual(len(file.events), count)

    def test_a_batch_systems_signals_leave_the_events_so_far(self) -> None:
        for number in signal.SIGTERM, signal.SIGHUP, signal.SIGXCPU, signal.SIGUSR1:
            with self.subTest(number):
                with self.start(*TOPS, "-n", "500000", "-o", "e.lhe", "--json") as run:
                    while self.temporary_size(run) <= 0:
                        pass
                    run.send_signal(number)
                    count = json.load(run.stdout)["events"]
                self.assertEqual(run.returncode, 130)
                self.assertEqual(
                    len(LheFile((self.folder / "e.lhe").read_bytes()).events), count
                )

    def test_ctrl_c_does_not_wait_for_the_end_of_a_block(self) -> None:
        """This block would take a quarter of an hour."""
        slow = ["g g > 6g", *map(str, CUTS), "--block=500000", "--json"]
        with self.start("generate", *slow, "-o", "events.lhe") as run:
            while self.temporary_size(run) < 0:
                pass
            run.send_signal(signal.SIGINT)
            self.assertEqual(json.load(run.stdout)["points"], 0)
        self.assertEqual(run.returncode, 130)

    def test_a_second_ctrl_c_ends_a_run_that_is_stuck(self) -> None:
        with self.start(*TOPS, "-n", "500000", "-o", "-") as run:
            run.stdout.read(1)  # The pipe then fills, and nobody reads it.
            while run.poll() is None:
                time.sleep(0.1)
                run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, 130)

    def test_ctrl_c_before_the_first_event_leaves_the_old_file(self):
        name = self.write("events.lhe", "old")
        with self.start(*TOPS, "--rel-error=1e-9", "-o", name) as run:
            while self.temporary_size(run) < 0:
                pass
            run.send_signal(signal.SIGINT)
            run.communicate()
        self.assertEqual(run.returncode, 130)
        self.assert_only_the_old_file(name)

    def test_a_full_disk_leaves_the_old_file(self):
        for name, size in itertools.product(NAMES, [1024, 200000]):
            with self.subTest(name=name, size=size):
                run = self.bgme(
                    *TOPS,
                    "-o",
                    self.write(name, "old"),
                    status=FAILED,
                    preexec_fn=lambda n=size: resource.setrlimit(
                        resource.RLIMIT_FSIZE, (n, n)
                    ),
                )
                self.assertIn("File too large", run.stderr)
                self.assert_only_the_old_file(name)
        self.assertIn(
            "No space left", self.bgme(*TOPS, "-o", "/dev/full", status=FAILED).stderr
        )

    def test_mistakes_are_found_before_the_integration(self):
        endless = [*TOPS, "--rel-error", 1e-9]
        self.assertIn("--output", self.bgme(*endless, status=USAGE).stderr)
        self.assertIn(
            "no/such", self.bgme(*endless, "-o", "no/such", status=FAILED).stderr
        )
        if not HAS_HDF5:
            self.assertIn(
                "without HDF5", self.bgme(*endless, "-o", "a.h5", status=FAILED).stderr
            )
        self.assertEqual(os.listdir(self.folder), [])

    @unittest.skipIf(
        os.environ["BGME_SANITIZER"] != "none", "freed memory is held back"
    )
    def test_memory_does_not_grow_with_the_events(self):
        def peak_after(run, size):
            while self.temporary_size(run) < size:
                pass
            with open(f"/proc/{run.pid}/status") as status:
                return next(int(line.split()[1]) for line in status if "VmHWM" in line)

        for name in ["events.lhe"] + ["events.h5"] * HAS_HDF5:
            with (
                self.subTest(name),
                self.start(*TOPS, "-n", "1000000000", "-o", name) as run,
            ):
                try:
                    early_kb = peak_after(run, 20e6)
                    self.assertLess(peak_after(run, 60e6), early_kb + 1000)
                finally:
                    run.terminate()
                    run.communicate()


@unittest.skipUnless(os.environ["BGME_MPIEXEC"], "no MPI")
class Mpi(GeneratorTest):
    def on_ranks(self, count, *arguments):
        command = [os.environ["BGME_MPIEXEC"], "-n", count, TOOL, *arguments]
        return subprocess.run(
            list(map(str, command)),
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )

    def test_two_ranks_give_what_one_does(self):
        flags = ["g g > t t~ g", *CUTS, "--json", "--seed", 5]
        two = self.on_ranks(2, "integrate", *flags)
        self.assertEqual(two.stdout, self.bgme("integrate", *flags).stdout, two.stderr)
        for name in NAMES[-1:] + NAMES[:1]:
            self.bgme("generate", *flags, "-n", 2000, "-o", name)
            self.on_ranks(2, "generate", *flags, "-n", 2000, "-o", "two_" + name)
            one, two = ((self.folder / (p + name)).read_bytes() for p in ("", "two_"))
            self.assertTrue(one == two, name)

    @unittest.skipUnless(os.environ["BGME_DRIVER_DOUBLE"], "no CUDA Toolkit")
    def test_ranks_take_the_gpus_in_turn(self):
        """The double has two GPUs, so a third rank fails unless it goes back to the first."""
        flags = ["integrate", *TOPS[1:], "--gpus"]
        with mock.patch.dict(
            os.environ, LD_LIBRARY_PATH=os.environ["BGME_DRIVER_DOUBLE"]
        ):
            self.assertEqual(
                self.on_ranks(3, *flags, 2).stdout, self.bgme(*flags, 1).stdout
            )
            self.assertRegex(self.on_ranks(3, *flags, 3).stderr, "error: .*2")

    def test_an_error_is_told_once(self):
        for energy, path in [(1, "events.lhe"), (1000, "no/such"), (1000, "/dev/full")]:
            run = self.on_ranks(2, *TOPS[:-1], energy, "-o", path)
            self.assertNotEqual(run.returncode, 0)
            self.assertEqual(run.stderr.count("error:"), 1, run.stderr)
