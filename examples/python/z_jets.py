"""Generate Z + 1 and 2 jets, and histogram the transverse momentum of the lepton pair.

    python z_jets.py NNPDF31_nnlo_as_0118_mc    protons at 13 TeV
    python z_jets.py                            u u~ at 500 GeV, which needs no LHAPDF

Writes z_jets.png.
"""

import sys

import matplotlib.pyplot as plt
import numpy as np

import bgme

pdf = sys.argv[1] if len(sys.argv) > 1 else None
beams, sqrt_s = ("p p", 13000) if pdf else ("u u~", 500)

for jets in 1, 2:
    generator = bgme.Generator(
        f"{beams} > e+ e- {jets}j",
        "pt_min=30 eta_max=5 dr_min=0.4 mll_min=66 mll_max=116",
        sqrt_s=sqrt_s,
        pdf=pdf,
    )
    events = generator.generate(2000, progress=True)
    result = generator.results()
    print(
        f"Z + {jets}j: {result['cross_section_pb']:.5g} +- {result['error_pb']:.2g} pb"
    )

    z = events.momenta.sum(axis=1, where=abs(events.pdg[..., None]) == 11)
    plt.hist(
        np.hypot(z[:, 1], z[:, 2]),
        bins=np.linspace(0, 250, 26),
        weights=events.weight / len(events) / 10,
        histtype="step",
        label=f"Z + {jets}j",
        log=True,
    )
plt.xlabel("$p_T$ of the Z / GeV")
plt.ylabel("pb / GeV")
plt.legend()
plt.savefig("z_jets.png")
