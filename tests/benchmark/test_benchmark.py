"""The benchmark's machinery, with a stand-in for a peer. No test depends on a speed."""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
import xml.etree.ElementTree as ET
from pathlib import Path

from columns import checked_time
from programs import Cache, NoResult, run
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

    def test_table_and_plot(self) -> None:
        peer = self.folder / "a peer"
        peer.write_text('#!/bin/sh\n[ "$*" = "top 4" ] && echo 1234.5\n')
        peer.chmod(0o755)
        extras = ["--options=isa=baseline", "--options=<mint>=1", f"--yardstick={peer}"]
        done = self.benchmark("gg_ttx*", "qed_ema_ema", "--skip=gg_ttx?*", *extras)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(done.stdout, (self.folder / "table.md").read_text("utf-8"))
        timed = r"\| [\d.]+ \([\d.]+×\) "
        self.assertRegex(done.stdout, rf"t t~ \| [\d.]+ ({timed}){{2}}\| - \| 1230 \(")
        self.assertRegex(done.stdout, r"- e- a > e- a, <mint>=1: .*mint")

        rows = json.loads((self.folder / "times.json").read_text())["rows"]
        self.assertEqual(list(rows), ["gg_ttx", "qed_ema_ema"])
        self.assertEqual(rows["gg_ttx"]["yardstick"]["times"], {"": [1234.5] * 2})

    def test_the_plot_puts_each_time_at_its_place_on_the_axis(self) -> None:
        peer = self.folder / "peer"
        peer.write_text("#!/bin/sh\necho 1234.5\n")
        peer.chmod(0o755)
        done = self.benchmark("gg_ttx", f"--yardstick={peer}")
        self.assertEqual(done.returncode, 0, done.stderr)
        plot = ET.parse(self.folder / "plot.svg")
        labels = {e.text: e.attrib for e in plot.findall("{*}text")}
        left, right = (float(labels[tick]["x"]) for tick in ("100", "1000"))
        dots = [
            [float(x) for x in re.findall(r"[\d.]+", e.attrib["transform"])]
            for e in plot.findall("*[@transform]")
        ]
        line = float(labels["g g > t t~"]["y"])
        times = [
            100 * 10 ** ((x - left) / (right - left))
            for x, y in dots
            if abs(y - line) < 10 and x <= float(labels["10000"]["x"])
        ]
        self.assertAlmostEqual(max(times) / 1234.5, 1, delta=0.02)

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
