"""Evaluate g g > t t~ for an array of scattering angles.

Install the binding with `pip install .`.
"""

import numpy as np

import bgme

process = bgme.Process("g g > t t~", "MT=172.5")
energy = 500.0
p = np.sqrt(energy**2 - process.masses[2] ** 2)
cos_theta = np.linspace(0.0, 0.8, 5)

momenta = np.zeros((len(cos_theta), process.n_legs, 4))
momenta[:, :, 0] = energy
momenta[:, 0, 3] = energy
momenta[:, 2, 1] = p * np.sqrt(1 - cos_theta**2)
momenta[:, 2, 3] = p * cos_theta
momenta[:, 1::2, 1:] = -momenta[:, 0::2, 1:]

for cosine, me2 in zip(cos_theta, process.evaluate(momenta)):
    print(f"{process.name} at cos(theta) = {cosine:.1f}: {me2:.15g}")
