"""Reweight an LHE file of top pairs to a chromomagnetic dipole cT and a gluon operator cG.

    bgme generate "g g > t t~" --sqrt-s 1500 -o tops.lhe.gz
    python smeft_weights.py tops.lhe.gz tests/reference/models/effective.bgme

Another model, such as SMEFTsim's UFO folder, needs its own names below. Writes smeft_weights.png.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import bgme

events = bgme.read_lhe(sys.argv[1])
group = bgme.Process(
    "g g > t t~ QED=0 HIG=0 NP<=1; u u~ > t t~ QED=0 HIG=0 NP<=1",
    "cGdual=0 cTdual=0 cU=0 cO=0",
    model=sys.argv[2],
    variables=["cT", "cG"],
    momenta="repair",
)
subprocess, order = group.find(events.pdg)
momenta = np.take_along_axis(events.momenta, order[..., None], axis=1)

sets = {"SM": (0, 0), "cT=0.3": (0.3, 0), "cT=-0.3": (-0.3, 0), "cG=0.5": (0, 0.5)}
me2 = group.compute(
    momenta,
    "set_values",
    parameter_sets=list(sets.values()),
    subprocess=subprocess,
    alpha_s=events.alpha_s,
)["set_values"]
weights = events.weight[:, None] * me2 / me2[:, :1] / len(events)

pt = np.hypot(momenta[:, 2, 1], momenta[:, 2, 2])
for name, weight in zip(sets, weights.T):
    print(f"{name}: {weight.sum():.6g} pb")
    plt.hist(pt, bins=15, weights=weight, histtype="step", label=name, log=True)
plt.xlabel("$p_T$ of the top / GeV")
plt.ylabel("pb / bin")
plt.legend()
plt.savefig("smeft_weights.png")
