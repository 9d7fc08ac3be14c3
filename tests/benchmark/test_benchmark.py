"""The benchmark's machinery, with a stand-in for a peer. No test depends on a speed."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from columns import checked_time
from measure import Cell
from programs import Cache, NoResult, run
from report import row_line
from rows import all_rows, from_reference


class Benchmark(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def benchmark(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        command = [sys.executable, str(Path(__file__).with_name("run"))]
        command += ["--bgme", os.environ["BGME_TOOL"], "--output", str(self.folder)]
        command += ["--seconds=0.01", "--rounds=2", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def stand_in(self, builds: dict[str, float]) -> Path:
        """madgraph4gpu's layout for g g > t t~, each build with a factor on its values."""
        root, row = self.folder / "a peer", from_reference("gg_ttx")
        process = root / "gg_tt.sa"
        (process / "SubProcesses" / "P1_Sigma_sm_gg_ttx").mkdir(parents=True)
        (process / "SubProcesses" / "fbridge.h").write_text("igraph")
        (process / "Cards").mkdir()
        (process / "Cards" / "param_card.dat").write_text("1.5 # WT\n")
        source = Path(__file__).with_name("madgraph4gpu_stand_in.c")
        for build, factor in builds.items():
            folder = process / "lib" / f"build.{build}"
            folder.mkdir(parents=True)
            (folder / f".build.{build}_hasNoCurand").touch()
            # An event is known by its last number.
            pairs = (
                f"{{{p[-1]},{v * factor}}}" for p, v in zip(row.events, row.values)
            )
            flags = ["-shared", "-fPIC", f"-DEVENTS={','.join(pairs)}"]
            run("cc", *flags, source, "-o", folder / "libmg5amc_gg_ttx_cpp.so")
        return root

    def test_table(self) -> None:
        extras = ["--options=isa=baseline", "--options=<mint>=1"]
        done = self.benchmark("gg_ttx*", "qed_ema_ema", "--skip=gg_ttx?*", *extras)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout, (self.folder / "table.md").read_text("utf-8"))
        timed = r"\| [\d.]+ \([\d.]+×\) "
        self.assertRegex(done.stdout, rf"t t~ \| [\d.]+ ({timed}){{2}}\| - \|")
        self.assertRegex(done.stdout, r"- e- a > e- a, <mint>=1: .*mint")

        results = json.loads((self.folder / "times.json").read_text())
        self.assertEqual(list(results["rows"]), ["gg_ttx", "qed_ema_ema"])
        self.assertEqual(len(results["rows"]["gg_ttx"]["bgme"]["times"][""]), 2)
        self.assertEqual(results["labels"]["gg_ttx"], "g g > t t~")

    def test_a_cell_has_two_digits_of_the_fastest_mode(self) -> None:
        cells = [Cell({"": [0.1234]}), Cell({"slow": [2000], "fast": [1500, 1234.5]})]
        line = row_line(from_reference("gg_ttx"), cells)
        self.assertEqual(line, "| g g > t t~ | 0.12 | 1200 (10000×) |")

    def test_madgraph4gpu_counts_in_double_precision_with_the_right_values(
        self,
    ) -> None:
        good, wrong, mixed = "avx2_d_inl0_hrd0", "avx2_d_inl0_hrd1", "avx2_m_inl0_hrd0"
        root = self.stand_in({good: 1, wrong: 1.0001, mixed: 1})
        done = self.benchmark("gg_gg", "gg_ttx", f"--madgraph4gpu={root}")
        self.assertEqual(done.returncode, 0, done.stderr)
        rows = json.loads((self.folder / "times.json").read_text())["rows"]
        cell = rows["gg_ttx"]["madgraph4gpu"]
        self.assertEqual(list(cell["times"]), [good], cell)
        self.assertEqual(list(cell["failures"]), [wrong])
        self.assertIn("for the reference's", cell["failures"][wrong])
        self.assertEqual(rows["gg_gg"]["madgraph4gpu"], {"times": {}, "failures": {}})
        card = root / "gg_tt.sa" / "Cards" / "param_card.dat"
        self.assertEqual(card.read_text(), "1.5 # WT\n")

    def test_madgraph4gpu_with_another_interface_is_not_called(self) -> None:
        root = self.stand_in({"avx2_d_inl0_hrd0": 1})
        (root / "gg_tt.sa" / "SubProcesses" / "fbridge.h").unlink()
        done = self.benchmark("gg_ttx", f"--madgraph4gpu={root}")
        self.assertRegex(done.stdout, "- g g > t t~, madgraph4gpu .*too old")

    def test_a_row_that_needs_a_ufo_is_left_out_without_it(self) -> None:
        done = self.benchmark("*eft_*")
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertRegex(done.stdout, r"g g > h 3g, HEFT \| [\d.]+ \|")
        self.assertNotIn("SMEFT", done.stdout)

    def test_a_broken_model_is_an_empty_cell(self) -> None:
        for name in ("sm", "SMEFTsim_topU3l_MwScheme_UFO"):
            (self.folder / name).mkdir()
        done = self.benchmark("gg_gg", "smeft_*", f"--models={self.folder}")
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("- g g > 2g, UFO sm: bgme-ufo", done.stdout)
        self.assertIn("- g g > t t~ g, SMEFT, bgme: bgme-ufo", done.stdout)

    def test_bad_arguments_are_named(self) -> None:
        for arguments in (
            ["gg_squarks"],
            ["smeft_gg_ttxg"],
            ["--madgraph", "no-mg5"],
            ["--madgraph4gpu", str(self.folder)],
            ["--models", "no-models"],
            ["--rounds", "-1"],
        ):
            done = self.benchmark(*arguments)
            self.assertEqual(done.returncode, 2)
            self.assertIn(arguments[-1], done.stderr.splitlines()[-1])

    def test_every_row_has_events_that_conserve_momentum(self) -> None:
        for row in all_rows():
            event = row.events[0]
            self.assertEqual(len(event), 4 * len(row.legs))
            for i in range(4):
                self.assertAlmostEqual(sum(event[i:8:4]), sum(event[8 + i :: 4]))

    def test_a_peer_must_reproduce_the_reference(self) -> None:
        row = from_reference("gg_gg")

        def output(factor: float) -> str:
            return "banner " + " ".join(str(factor * v) for v in row.values) + " 2.5"

        self.assertEqual(checked_time(row, output(1)), 2.5)
        for factor in (1.0001, float("nan")):
            self.assertRaises(NoResult, checked_time, row, output(factor))

    def test_the_cache_retries_only_with_a_higher_limit(self) -> None:
        attempts: list[Path] = []

        def generate(folder: Path) -> None:
            attempts.append(folder)
            if len(attempts) == 1:
                raise NoResult("too slow")

        for _ in range(2):
            with self.assertRaisesRegex(NoResult, "too slow"):
                Cache(self.folder, 10).folder("row", generate)
        for limit in (20, 20, 0):
            self.assertTrue(Cache(self.folder, limit).folder("row", generate).is_dir())
        self.assertEqual(len(attempts), 2)

    def test_a_generation_that_leaves_a_file_out_is_an_empty_cell(self) -> None:
        def generate(folder: Path) -> None:
            (folder / "card").read_text()

        with self.assertRaisesRegex(NoResult, "card"):
            Cache(self.folder, 10).folder("row", generate)

    def test_the_limit_is_noticed_behind_a_launcher(self) -> None:
        with self.assertRaisesRegex(NoResult, "not done in 1 s"):
            run("sh", "-c", "(while :; do :; done); true", limit=1)
