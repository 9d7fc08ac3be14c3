"""bgme integrate: its flags, output, progress and errors."""

import json
import math
import os
import pty
import re
import signal
import subprocess
from unittest import mock

from lhe_file import CUTS, GeneratorTest
from support import FAILED, TOOL, USAGE


class Integrate(GeneratorTest):
    def integrate(self, process, *flags):
        run = self.bgme("integrate", "--process", process, "--json", *flags)
        self.assertEqual(run.stderr, "")
        return json.loads(run.stdout)

    def test_json_against_comix(self):
        got = self.integrate(
            "d d~ > e+ e- g", *CUTS, "--mll", "66,116", "--rel-error", 0.002
        )
        self.assertLessEqual(got["error_pb"], 0.002 * got["cross_section_pb"])
        error = math.hypot(got["error_pb"], 0.00012)
        self.assert_agrees((got["cross_section_pb"], error), 0.14284)
        self.assertIs(got["stopped"], False)

    def test_text(self):
        text = self.bgme("integrate", "g g > g g", *CUTS, "--seed", 2).stdout
        self.assertRegex(text, "\norders +QED=0 QCD=2\n")
        found = re.search(r"^cross section +(\S+) \+- (\S+) pb$", text, re.MULTILINE)
        self.assert_agrees(map(float, found.groups()), 11098.8248)

    def test_seed_and_options(self):
        def pb(*flags):
            return self.integrate("g g > g g", *CUTS, *flags)["cross_section_pb"]

        self.assert_close([pb("--options", "aS=0.236")], [4 * pb()])
        self.assertNotEqual(pb("--seed", 2), pb())

    def test_groups_of_leptons(self):
        one, both = (self.integrate(p, *CUTS) for p in ("u u~ > e+ e-", "u u~ > l+ l-"))
        self.assertEqual((both["subprocesses"], both["plans"]), (2, 1))
        self.assert_close([both["cross_section_pb"]], [2 * one["cross_section_pb"]])

    def test_a_narrow_tau(self):
        """Pair production times the branching ratio, from G_F^2 m^5 / (192 pi^3)."""
        flags = ["--sqrt-s", 10, "--options", "WTau=1e-7 external_widths=keep"]
        pairs = self.integrate("e+ e- > ta+ ta-", "--sqrt-s", 10)
        got = self.integrate("e+ e- > ta+ vt mu- vm~", *flags)
        ratio = 1.16639e-5**2 * 1.777**5 / (192 * math.pi**3) / 1e-7
        error = math.hypot(got["error_pb"], pairs["error_pb"] * ratio)
        self.assert_agrees(
            (got["cross_section_pb"], error), pairs["cross_section_pb"] * ratio
        )

    def test_a_narrow_chain_is_production_times_branching_ratio(self):
        """The widths are the tree-level ones, for a top quark with a massless b."""
        alpha, mt, mw, mz = 1 / 1325.07, 173, 80, 91.188
        coupling = alpha / (1 - (mw / mz) ** 2)
        ratio = (mw / mt) ** 2
        top = coupling * mt / (16 * ratio) * (1 - ratio) ** 2 * (1 + 2 * ratio) / 100
        w_to_leptons = coupling * mw / 12 / 100
        options = f"aEWM1={100 / alpha} MW={mw} MB=0 WT={top} WW={9 * w_to_leptons}"
        flags = ["--sqrt-s", 500, "--rel-error", 0.003, "--options", options]
        pairs = self.integrate("g g > t t~", *flags)
        chain = "g g > t t~, (t > b w+, w+ > l+ vl), (t~ > b~ w-, w- > j j)"
        got = self.integrate(chain, *flags)
        error = math.hypot(got["error_pb"], pairs["error_pb"] * 2 / 9 * 6 / 9)
        self.assert_agrees(
            (got["cross_section_pb"], error), pairs["cross_section_pb"] * 2 / 9 * 6 / 9
        )

    def test_polarised_beams_add_up(self):
        def pb(process):
            got = self.integrate(process, "--sqrt-s", 5, "--rel-error", 0.001)
            return got["cross_section_pb"], got["error_pb"]

        value, error = pb("vm e- > mu- ve")
        self.assert_agrees(pb("vm{L} e- > mu- ve"), value)
        self.assert_agrees((2 * value, 3 * error), pb("vm e-{L} > mu- ve")[0])

    def test_a_neutrino_beam_has_one_helicity(self) -> None:
        got = self.integrate("vm e- > mu- ve", "--sqrt-s", 5, "--rel-error", 0.001)
        want = 0.3893793721e9 * 1.16639e-5**2 * 25 / math.pi / (1 + 25 / 80.419**2)
        want /= 1 + (2.0476 / 80.419) ** 2  # The exchanged W has its width.
        self.assert_agrees((got["cross_section_pb"], got["error_pb"]), want)

    def test_ranks_that_cannot_join_do_not_repeat_the_run(self) -> None:
        run = ["integrate", "g g > t t~", "--sqrt-s", 500]
        for launcher in (
            {"SLURM_PROCID": "0", "SLURM_STEP_NUM_TASKS": "4"},
            {"SLURM_PROCID": "3"},
            {"FLUX_TASK_RANK": "0", "FLUX_JOB_SIZE": "2"},
            {"PALS_RANKID": "1"},
        ):
            with self.subTest(launcher), mock.patch.dict(os.environ, launcher):
                self.assertIn(
                    "repeat the same run", self.bgme(*run, status=FAILED).stderr
                )
        with mock.patch.dict(os.environ, launcher):
            self.bgme(*run, "--no-mpi")
        with mock.patch.dict(os.environ, SLURM_PROCID="0", SLURM_NTASKS="4"):
            self.bgme(*run)  # The script of a job runs once.

    def test_errors_name_the_flag(self):
        for process, flags, status, words in [
            ("g g > g g", [], USAGE, "--sqrt-s"),
            ("g g > g g", CUTS[:2], FAILED, "set --pt-min"),
            ("g g > g g g", CUTS[:4], FAILED, "set --dr-min"),
            ("d d~ > e+ e- g", CUTS, FAILED, "--mll"),
            (
                "g g > t t~",
                ["--sqrt-s", 300],
                FAILED,
                "set --sqrt-s above the threshold of 346",
            ),
            ("p p > t t~", CUTS, FAILED, "set --pdf"),
            ("p p > t t~", [*CUTS, "--pdf", "missing"], FAILED, "LHAPDF"),
            ("g g > g g", [*CUTS, "--mll", 66], USAGE, "LO,HI"),
            ("g g > g g", [*CUTS, "--rel-error", "1%"], USAGE, "--rel-error"),
            ("g g > g g", [*CUTS, "--seed", "1 pt_min=0"], USAGE, "seed"),
            ("g g > g g", ["--sqrt-s", "abc"], USAGE, "--sqrt-s cannot be 'abc'"),
            ("g g > g g", [*CUTS, "--mll", "66,x"], USAGE, "the HI of --mll"),
            ("g g > g g", [*CUTS, "--options", "MT=x"], FAILED, "MT"),
        ]:
            with self.subTest(words):
                run = self.bgme("integrate", process, *flags, status=status)
                self.assertIn(words, run.stderr)
                self.assertEqual(run.stdout, "")

    def test_progress_on_a_terminal_and_ctrl_c(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        with subprocess.Popen(
            [
                TOOL,
                "integrate",
                "g g > g g",
                *map(str, CUTS),
                "--rel-error=1e-9",
                "--json",
            ],
            stdout=subprocess.PIPE,
            stderr=theirs,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
        ) as run:
            os.close(theirs)
            shown = b""
            while b"left" not in shown:
                shown += os.read(ours, 1000)
            run.send_signal(signal.SIGINT)
            got = json.load(run.stdout)
        self.assertRegex(
            shown.decode(), r"\d \+- \S+ pb, efficiency \S+%, \d+:\d\d left"
        )
        self.assertEqual(run.returncode, 130)
        self.assertIs(got["stopped"], True)
        self.assert_close([got["cross_section_pb"]], [11098.8248], 0.2)
