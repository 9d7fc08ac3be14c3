"""`bgme sample` and `bgme bench --sampler`."""

import json
import math
from pathlib import Path

from support import FAILED, USAGE, ToolTest

DATA = f'data="{Path(__file__).parents[1] / "sampling" / "brems.txt"}"'
METHODS = ["rejection", "alias-linear", "alias", "cdf-linear", "cdf"]


def parse(text):
    lines = text.splitlines()
    header = dict(line[2:].split(": ") for line in lines if ": " in line)
    return header, [list(map(float, line.split())) for line in lines if line[0] != "#"]


class Sample(ToolTest):
    def sample(self, *arguments):
        return parse(self.bgme("sample", *arguments).stdout)

    def test_a_slow_electron_scatters_as_mott_found(self):
        """Up to terms in v^2, dsigma/dx = 1/x^2 + 1/(1 - x)^2 - 1/(x (1 - x))."""

        def integral(energy):
            x = energy / 1e-8
            return 1 / (1 - x) - 1 / x - math.log(x / (1 - x))

        options = "cut=1e-9 method=rejection"
        header, rows = self.sample("moller", "--energy=1e-8", "--options", options)
        total = integral(5e-9) - integral(1e-9)
        want = [(integral(row[1]) - integral(row[0])) / total for row in rows]
        self.assert_close([row[3] for row in rows], want, 1e-4)
        self.assertEqual(sum(row[2] for row in rows), 1e6)
        chi2 = sum((row[2] - 1e6 * row[3]) ** 2 / (1e6 * row[3]) for row in rows)
        self.assertAlmostEqual(float(header["chi2"]), chi2, delta=0.06)
        self.assertGreater(float(header["p"]), 1e-4)
        self.assertGreater(float(header["trials"]), 1)

    def test_a_coarse_table_fails_its_test_but_follows_its_column(self):
        options = "bins=4 method=alias"
        header, rows = self.sample("bhabha", "--energy=0.01", "--options", options)
        self.assertLess(float(header["p"]), 1e-9)
        for _, _, count, _, tabulated in rows:
            self.assertLess(abs(count - 1e6 * tabulated), 5e3 * math.sqrt(tabulated))

    def test_a_recoiling_electron_goes_forward(self):
        common = ["compton", "--energy=1e-4", "--bins=2", "--draws=999", "--of"]
        _, electron = self.sample(*common, "secondary-cosine")
        _, photon = self.sample(*common, "scattered-cosine")
        self.assertEqual(electron, [[-1, 0, 0], [0, 1, 999]])
        self.assertGreater(photon[0][2], 300)

    def test_the_seed_decides_the_file(self):
        common = ["sample", "seltzer-berger", "--energy=1", "--draws=999", "--options"]
        self.bgme(*common, DATA, "-o", "out.txt")
        written = (self.folder / "out.txt").read_text()
        self.assertEqual(written, self.bgme(*common, DATA).stdout)
        self.assertNotEqual(written, self.bgme(*common, f"{DATA} seed=9").stdout)

    def test_errors_name_the_cause_and_leave_the_output_alone(self):
        self.write("out.txt", "old")
        cases = {
            "name a model": (USAGE, "--energy=1"),
            "--energy": (USAGE, "compton"),
            "--of takes": (USAGE, "compton", "--energy=1", "--of=angle"),
            "unknown model": (FAILED, "rayleigh", "--energy=1"),
            "outside the table": (FAILED, "compton", "--energy=1000"),
            "at threshold": (FAILED, "bhabha", "--energy=1e-6"),
            "needs data=FILE": (FAILED, "seltzer-berger", "--energy=1"),
        }
        for cause, (status, *arguments) in cases.items():
            with self.subTest(cause):
                run = self.bgme("sample", "-o", "out.txt", *arguments, status=status)
                self.assertIn(cause, run.stderr)
                self.assertEqual(
                    [p.read_text() for p in self.folder.iterdir()], ["old"]
                )


class Bench(ToolTest):
    QUICK = ("bench", "--seconds=0.001", "--draws=100000", "--batch=1000", "--sampler")

    def test_each_set_of_options_gets_five_methods(self):
        sets = ["--options", "", "--options", "bins=4"]
        run = self.bgme(*self.QUICK, "bhabha", "--json", *sets)
        variants = json.loads(run.stdout)["variants"]
        self.assertEqual([v["method"] for v in variants], 2 * METHODS)
        for v in variants:
            exact = v["method"] == "rejection"
            coarse = bool(v["options"]) and not exact
            self.assertEqual(v["trials"] > 1, exact)
            self.assertEqual(v["bias"] == 0, exact)
            self.assertEqual(v["bias"] > 1e-3, coarse)
            self.assertEqual(v["p"] < 1e-5, coarse)
            self.assert_close(
                [v["speedup"] * v["ns_per_draw"]], [variants[0]["ns_per_draw"]], 1e-5
            )

    def test_text(self):
        text = self.bgme(*self.QUICK, "seltzer-berger", "--options", DATA).stdout
        self.assertEqual([line.split()[0] for line in text.splitlines()[3:]], METHODS)

    def test_flags_of_the_other_mode_are_refused(self):
        for flag in ["--sqrt-s=1", "--strategies"]:
            run = self.bgme(*self.QUICK, "moller", flag, status=USAGE)
            self.assertIn("does not go with --sampler", run.stderr)
        run = self.bgme("bench", "g g > g g", "--energy=1", status=USAGE)
        self.assertIn("need --sampler", run.stderr)
