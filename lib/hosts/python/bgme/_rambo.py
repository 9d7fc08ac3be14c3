"""Flat phase space."""

from __future__ import annotations

import math
import operator

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bgme._arrays import converted, count, number
from bgme._generator_library import check, generator_library
from bgme._process import Process


def _incoming(masses: NDArray[np.float64], sqrt_s: float) -> list[list[float]]:
    if len(masses) == 1:
        if not math.isclose(sqrt_s, masses[0], rel_tol=1e-12):
            raise ValueError(f"sqrt_s of a decay is the mass {masses[0]}, not {sqrt_s}")
        return [[sqrt_s, 0, 0, 0]]
    first, second = masses
    if not sqrt_s > first + second:
        raise ValueError(f"sqrt_s={sqrt_s} must be above the incoming masses")
    energy = (sqrt_s**2 + first**2 - second**2) / (2 * sqrt_s)
    p = math.sqrt((energy - first) * (energy + first))
    return [[energy, 0, 0, p], [sqrt_s - energy, 0, 0, -p]]


def rambo(
    process: Process | ArrayLike, sqrt_s: float, n_events: int, seed: int = 0
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Momenta (events, legs, 4) at rest as a whole, and weights whose mean is the phase space.

    For a Process they have all its legs, with the first along +z. For a list of masses they have
    those particles. The measure is (2 pi)^4 delta^4(P - sum p) prod d^3p / ((2 pi)^3 2 E).
    """
    sqrt_s, n_events = number("sqrt_s", sqrt_s), count("n_events", n_events)
    if not 0 <= operator.index(seed) < 2**64:
        raise ValueError(f"seed must be from 0 to 2**64 - 1, not {seed}")
    if isinstance(process, Process):
        masses, first = np.array(process.masses), process.n_incoming
        if not first or np.isnan(masses).any():
            raise ValueError(
                "the subprocesses differ in legs or masses, so take one of them"
            )
    elif isinstance(process, str):
        raise TypeError(f"rambo takes masses, or bgme.Process({process!r})")
    else:
        masses, first = converted("masses", process, np.float64), 0
        if masses.ndim != 1:
            raise ValueError(f"masses must be a list, not of the shape {masses.shape}")
    momenta, weights = np.empty((n_events, len(masses), 4)), np.empty(n_events)
    if first:
        momenta[:, :first] = _incoming(masses[:first], sqrt_s)
    outgoing, draw = masses[first:].copy(), generator_library().bgme_generator_rambo
    fixed = sqrt_s, len(outgoing), outgoing.ctypes.data
    p, w = momenta[:, first:].ctypes.data, weights.ctypes.data
    for i in range(n_events):
        check(
            draw(seed, i, *fixed, p + i * momenta.strides[0], w + i * weights.itemsize)
        )
    return momenta, weights
