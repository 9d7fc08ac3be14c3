"""The Python binding's samplers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import bgme


def test_tables() -> None:
    values = bgme.Sampler.from_values([0, 1, 2], [0, 1, 2], seed=1)
    function = bgme.Sampler.from_function([0, 1, 2], lambda x: x, seed=1)
    draws = values.draw(10000)
    assert draws.mean() == pytest.approx(4 / 3, abs=0.02)
    assert_array_equal(function.draw(event_ids=np.arange(10000)), draws)
    assert (values.range(), values.backend) == ((0, 2), "cpu")
    assert_allclose(values.cdf([1, 2]), [0.25, 1])
    assert_allclose(bgme.Sampler.from_values([0, 1, 4], [3, 1]).cdf(1), 0.75)


def test_an_energy_axis() -> None:
    sampler = bgme.Sampler.from_function(
        [0, 1], lambda x, e: x if e > 2 else 1, n_energies=2, energy_min=1, energy_max=9
    )
    assert_allclose([sampler.cdf(0.5, energy) for energy in (1, 9)], [0.5, 0.25])
    with pytest.raises(ValueError, match="needs `energy`"):
        sampler.draw(3)
    with pytest.raises(bgme.Error, match="energy"):
        sampler.draw(energy=[2, 10])
    assert sampler.compute("status", energy=[2, 10])["status"].tolist() == [0, 5]


def test_compton_scattering() -> None:
    energy = np.geomspace(1e-4, 1, 6).reshape(2, 3)
    found = bgme.Sampler("compton").compute(
        "scattered_energy", "scattered_direction", energy=energy, direction=[2, 0, 0]
    )
    assert_allclose(found["value"] + found["scattered_energy"], energy)
    shift = 0.51099895e-3 * (1 / found["scattered_energy"] - 1 / energy)
    assert_allclose(1 - found["scattered_direction"][..., 0], shift, atol=1e-7)


def test_unusable_tables() -> None:
    with pytest.raises(ValueError, match="do not fit"):
        bgme.Sampler.from_values([0, 1, 2], [1, 1], "values=points")
    with pytest.raises(ZeroDivisionError):
        bgme.Sampler.from_function([0, 1], lambda x: 1 / x)
