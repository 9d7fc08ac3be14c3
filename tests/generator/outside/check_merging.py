#!/usr/bin/env python3
"""Merge t t~ + 0, 1, 2 jets with decayed tops in Pythia 8, and read the further weights there.

Usage: check_merging.py BGME, with a Python that has the module pythia8.
"""

import sys
import tempfile
from collections import Counter

import pythia8
from programs import PDF, bgme, report

EVENTS, MERGING_SCALE = 600, 40
DECAYS = ", (t > b w+, w+ > l+ vl), (t~ > b~ w-, w- > j j)"
SETTINGS = f"""
Beams:frameType = 4
Merging:doKTMerging = on
Merging:TMS = {MERGING_SCALE}
Merging:ktType = 1
Merging:Dparameter = 0.4
Merging:Process = pp>tt~
Merging:nJetMax = 2
Merging:mayRemoveDecayProducts = on
PartonLevel:MPI = off
HadronLevel:all = off
Print:quiet = on
"""


def main(tool):
    with tempfile.NamedTemporaryFile(suffix=".lhe") as file:
        process = ";".join(f"p p > t t~{' j' * jets}{DECAYS}" for jets in range(3))
        flags = [
            "--sqrt-s",
            13000,
            "--pdf",
            PDF,
            "--kt-min",
            MERGING_SCALE,
            "--sampler",
            "vegas",
        ]
        flags += ["--scale-weights", "--overweight", 0.02, "--rel-error", 0.05]
        bgme(tool, "generate", process, *flags, "-n", EVENTS, "-o", file.name)
        pythia = pythia8.Pythia("", False)
        for line in [*SETTINGS.split("\n"), f"Beams:LHEF = {file.name}"]:
            pythia.readString(line)
        pythia.init()
        merged, varied = Counter(), Counter()
        for _ in range(EVENTS):
            if not pythia.next():
                continue
            info = pythia.infoPython()
            unit = info.getWeightsDetailedValue("MUR1.0_MUF1.0")
            pb = info.weight() * info.mergingWeight() / EVENTS
            merged[int(info.getEventAttribute("npLO", True))] += pb
            for name in ("MUR0.5_MUF0.5", "MUR1.0_MUF1.0", "MUR2.0_MUF2.0"):
                varied[name] += pb * info.getWeightsDetailedValue(name) / unit
    low, central, high = (varied[f"MUR{f}_MUF{f}"] for f in ("2.0", "1.0", "0.5"))
    passed = all(merged[jets] > 0 for jets in range(3)) and 0 < low < central < high
    parts = ", ".join(f"{merged[jets]:.3g}" for jets in range(3))
    return report(
        passed, f"0, 1 and 2 jets give {parts} pb; scales give {low:.3g} to {high:.3g}"
    )


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1]) else 1)
