"""`bgme eval` on chains and filters, and with --correlations."""

from pathlib import Path

from support import FAILED, ToolTest, event, lhe, row, scattering

REFERENCE = Path(__file__).parents[1] / "reference"


def numbers(text):
    rows = [line for line in text.splitlines() if not line.startswith("#")]
    return [[float(x) for x in line.split()] for line in rows]


class Correlations(ToolTest):
    def test_reference_files(self):
        for name, n_legs in {"ddx_epemgg.txt": 6, "gg_ttxg.txt": 5}.items():
            file = REFERENCE / "correlated" / name
            got = numbers(self.bgme("eval", "--correlations", file).stdout)
            want = [line[4 * n_legs :] for line in numbers(file.read_text())]
            self.assertEqual(len(got), 8)
            for ours, theirs in zip(got, want):
                self.assert_close(ours, theirs)

    def test_each_event_of_a_file_has_its_own_pairs(self):
        momenta = scattering(0.3)
        file = lhe([event([2, -2, 11, -11], momenta), event([21, 2, 2, 21], momenta)])
        got = numbers(self.bgme("eval", "--correlations", stdin=file).stdout)
        self.assert_close(got[0], [got[0][0], -4 / 3 * got[0][0]])
        flags = ["--correlations", "--process", "g u > u g"]
        (want,) = numbers(self.bgme("eval", *flags, stdin=row(momenta)).stdout)
        self.assert_close(got[1], want)

    def test_a_strategy_that_cannot_give_them(self):
        file = REFERENCE / "correlated" / "gg_ttx.txt"
        flags = ["--correlations", "--options", "colour=lc"]
        run = self.bgme("eval", *flags, file, status=FAILED)
        self.assertIn("colour=co-summed", run.stderr)


class Chains(ToolTest):
    def test_reference_files(self):
        table = "".join(f.read_text() for f in sorted(REFERENCE.glob("decays/*.txt")))
        self.assert_close(self.evaluate(table), [line[-1] for line in numbers(table)])

    def test_orders_replace_only_the_productions(self):
        table = (REFERENCE / "decays" / "gg_ttx_dilep.txt").read_text()
        self.assertEqual(
            self.evaluate(table, "--orders", "QCD=2"), self.evaluate(table)
        )
        flags = ["--process", "u u~ > u u~ QED = 0 / z", "--orders", "QCD=0"]
        self.assertEqual(
            self.evaluate(row(scattering(0.3)), *flags),
            self.evaluate(row(scattering(0.3)), "--process", "u u~ > u u~ / z g"),
        )
