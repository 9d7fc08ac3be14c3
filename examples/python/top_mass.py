"""Measure the top mass in 300 events by the matrix-element method, with a perfect detector.

An event's likelihood is |M|^2 / sigma, both at the trial mass. Writes top_mass.png.
"""

import matplotlib.pyplot as plt
import numpy as np

import bgme

chain, sqrt_s = "e+ e- > t t~, t > b w+, t~ > b~ w-", 500
truth = {"MT": 172.5, "WT": "auto"}
events = bgme.Generator(chain, sqrt_s=sqrt_s, options=truth).generate(300)

process, pair = bgme.Process(chain, WT="auto"), bgme.Process("e+ e- > t t~")
_, order = process.find(events.pdg)
momenta = np.take_along_axis(events.momenta, order[..., None], axis=1)

masses, deviance = np.linspace(172.3, 172.7, 21), []
for mass in masses:
    process.set_parameters(MT=mass)
    pair.set_parameters(MT=mass)
    # The width follows the mass, so every top decays, and sigma is that of the pair.
    points, weights = bgme.rambo(pair, sqrt_s, 2000)
    sigma = np.mean(weights * pair.evaluate(points))
    deviance.append(-2 * np.log(process.evaluate(momenta) / sigma).sum())

parabola = np.polyfit(masses - 172.5, deviance, 2)
best, error = 172.5 - parabola[1] / (2 * parabola[0]), parabola[0] ** -0.5
print(f"MT = {best:.3f} +- {error:.3f} GeV")

plt.plot(masses, np.array(deviance) - min(deviance), "o-")
plt.axvspan(best - error, best + error, alpha=0.2)
plt.xlabel("$m_t$ / GeV")
plt.ylabel(r"$-2 \Delta \ln L$")
plt.savefig("top_mass.png")
