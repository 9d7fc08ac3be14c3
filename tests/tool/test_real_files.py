"""Files from real generators, which are not ours to ship: see BGME_SHARED_DIR."""

import os
import re
import unittest
from pathlib import Path

from support import BAD_EVENTS, ToolTest, row, scattering, uu_tt, weights

SHARED = Path(os.environ.get("BGME_SHARED_DIR", "absent")).resolve()
SAMPLES, REFERENCE = SHARED / "samples", Path(__file__).parents[1] / "reference"


def value_columns(table, n_legs):
    rows = [line.split() for line in table.splitlines() if not line.startswith("#")]
    return [[float(x) for x in fields[4 * n_legs :]] for fields in rows]


@unittest.skipUnless(SAMPLES.is_dir(), "no samples")
class Samples(ToolTest):
    def assert_evaluates(self, name, *flags):
        got = self.evaluate("", SAMPLES / name, *flags)
        self.assertEqual(len(got), 100)
        self.assertGreater(min(got), 0)

    def test_whizards_own_values(self):
        file = (SAMPLES / "whizard_ee_ww.lhe").read_text()
        want = [float(x) for x in re.findall(r'"sqme_prc">([^<]+)', file)]
        options = "Gf=1.16639e-5 MW=80.419 MZ=91.1882 WZ=2.443"
        self.assertEqual(len(want), 10)
        self.assert_close(self.evaluate(file, "--options", options), want, 1e-8)

    def test_madgraph_files(self):
        self.assert_evaluates("mg370_pp_tt012j.lhe")
        self.assert_evaluates("mg221_pp_ll012j.lhe")

    def test_decayed_tops_from_pythia(self):
        options = "lamWS=0.2253 AWS=0.808 rhoWS=0.132 etaWS=0.341 momenta=repair"
        file = SAMPLES / "pythia6_ppbar_tt_decayed.lhe"
        run = self.bgme("reweight", file, "--options", options, "--set", "WT=0.1")
        self.assertGreater(min(weights(run.stdout)), 1)
        run = self.bgme("eval", file, status=BAD_EVENTS)
        self.assertIn("momenta=repair", run.stderr)

    def test_cards(self):
        for name in ("param_card_sherpa_example.dat", "param_card_mg5_full_sm.dat"):
            card = SAMPLES / name
            flags = ["--process", "u u~ > t t~", "--options", f'param_card="{card}"']
            got = self.evaluate(row(scattering(0.3, 172)), *flags)
            self.assert_close(got, [uu_tt(0.3, 172)])

    def test_reweighting_only_adds_lines(self):
        added = re.compile(r".*bgme_1.*\n|</?(header|initrwgt|weightgroup|rwgt)>\n")
        for name in ("mg370_pp_tt012j.lhe", "mg221_pp_ll012j.lhe", "whizard_ee_ww.lhe"):
            with self.subTest(name):
                file = (SAMPLES / name).read_bytes().decode()
                file = file.replace('version="1.0"', 'version="3.0"', 1)
                copy = self.bgme("reweight", "--set", "WZ=3", stdin=file).stdout
                self.assertEqual(copy.count('<wgt id="bgme_1">'), file.count("<event>"))
                lines = iter(copy.splitlines(keepends=True))
                for wanted in file.splitlines(keepends=True):
                    while (line := next(lines)) != wanted:
                        self.assertRegex(line, added)


class Reference(ToolTest):
    def test_tables_with_options_orders_and_many_columns(self):
        for name, n_legs in {
            "gg_ttxg_params.txt": 5,
            "uux_uux_qed2.txt": 4,
            "qed_ema_emaa.txt": 5,
            "ddx_epemg_cms.txt": 5,
            "helicity/gg_ttxg.txt": 5,
        }.items():
            with self.subTest(name):
                table = (REFERENCE / name).read_text()
                want = [sum(columns) for columns in value_columns(table, n_legs)]
                self.assert_close(self.evaluate(table), want, 1e-10)
