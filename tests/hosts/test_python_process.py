"""The Python binding's keywords, copies, groups, further outputs and questions."""

from __future__ import annotations

import copy
import gc
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from support import SOURCE

import bgme

MODEL = SOURCE / "tests/reference/models/effective.bgme"


def test_keywords(tmp_path: Path) -> None:
    process = bgme.Process(
        "g g > t t~",
        "MT=100 seed=3",
        MT=np.float64(172.5),
        average=False,
        variables=["MZ", "aS"],
        threads=None,
    )
    assert (process.masses[2], process.variables) == (172.5, ("MZ", "aS"))
    assert process.options().items() >= {("average", "off"), ("seed", "3")}
    model = Path(shutil.copy(MODEL, tmp_path / "a, b.bgme"))
    assert bgme.exists("g g > o", model=model) and bgme.pdg("o", model) == 9000001
    with pytest.raises(TypeError, match="MT must be a number"):
        bgme.Process("g g > t t~", MT=1j)
    with pytest.raises(ValueError, match="cannot be written"):
        bgme.Process("g g > t t~", model='sm" MT="1')


def test_repr_and_pickle_do_not_grow() -> None:
    process = bgme.Process("g g > t t~", mt=160, seed=5)
    for mass in range(170, 180):
        process.set_parameter("MT" if mass % 2 else "mT", mass)
        process = pickle.loads(pickle.dumps(process))
    assert repr(process) == "bgme.Process('g g > t t~', 'seed=5 MT=179.0')"


@pytest.mark.parametrize("options", ["", "MW=80.3", "Gf=1.2e-5", "MW=80.3 Gf=1.2e-5"])
def test_copies_follow_any_history_of_the_input_scheme(options: str) -> None:
    random = np.random.default_rng(1)
    choices: dict[str, list[float]] = {
        "MW": [80.3, 80],
        "Gf": [1.2e-5, 1.1e-5],
        "aEWM1": [130, 133],
        "MZ": [92],
    }
    for _ in range(10):
        process = bgme.Process("z > e+ e-", options)
        for _ in range(4):
            names = random.choice(list(choices), random.integers(1, 4), replace=False)
            values = {str(name): random.choice(choices[name]) for name in names}
            try:
                process.set_parameters(**values)
            except bgme.Error as error:
                assert "follow" in str(error)
            assert copy.copy(process).parameters() == process.parameters()


def test_copies_outlive_the_card_and_the_model(tmp_path: Path) -> None:
    card, model = tmp_path / "card", Path(shutil.copy(MODEL, tmp_path))
    card.write_text(bgme.Process("g g > t t~", model=model, Lambda=300).emit("slha"))
    process = bgme.Process(
        "g g > t t~ NP<=1", model=model, param_card=card, variables="cT"
    )
    momenta, _ = bgme.rambo(process, 900, 2)
    card.write_text(bgme.Process("g g > t t~", model=model, Lambda=700).emit("slha"))
    same = {"cT": process.get_parameter("cT")}
    assert_array_equal(
        process.evaluate(momenta, parameters=same), process.evaluate(momenta)
    )
    model.unlink()
    for original in process, process.subprocesses()[0]:
        again = pickle.loads(pickle.dumps(original))
        assert again.parameters() == process.parameters()
        assert again.options() == process.options()


def test_a_list_of_large_ids_is_not_rounded() -> None:
    process = bgme.Process("g g > g g g", colour="co-sampled", helicity="continuous")
    momenta, ids = bgme.rambo(process, 900, 2)[0], [2**63 + 1, 1]
    assert_array_equal(
        process.evaluate(momenta, event_ids=ids),
        process.evaluate(momenta, event_ids=np.array(ids, np.uint64)),
    )


def test_ordinary_mistakes() -> None:
    process = bgme.Process("g g > t t~")
    momenta, _ = bgme.rambo(process, 900, 3)
    with pytest.raises(ValueError, match=r"alpha_s has the shape \(3, 1\)"):
        process.evaluate(momenta, alpha_s=np.full((3, 1), 0.1))
    with pytest.raises(TypeError, match="WT must be one number"):
        process.set_parameter("WT", "auto")  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="the option `param_card`"):
        bgme.card_options(__file__)
    assert process.find(np.zeros((0, 0)))[1].shape == (0, 4)


def test_groups() -> None:
    group = bgme.Process("p p > t t~")
    group.add("u g > t t~ u")
    members = group.subprocesses()
    assert len(members) == len(copy.copy(group).subprocesses()) == 10
    assert len(set(group.equivalents())) < 10
    codes = [[-2, 2, -6, 6, 0], [2, 21, 2, 6, -6], [5, -5, 6, -6, 0]]
    which, order = group.find(codes)
    assert which[2] == -1 and members[which[0]].pdg == (-2, 2, 6, -6)
    assert order[:2].tolist() == [[0, 1, 3, 2, 0], [0, 1, 3, 4, 2]]

    momenta, expected = np.zeros((2, 5, 4)), []
    for row, index in zip(momenta, which):
        member = members[index]
        row[: member.n_legs] = bgme.rambo(member, 900, 1)[0][0]
        expected.append(bgme.Process(member.name).evaluate(row[: member.n_legs]))
    assert_allclose(group.evaluate(momenta, subprocess=which[:2]), expected, 1e-12)
    assert_allclose(group.choose(momenta, subprocess=which[:2]).me2, expected, 1e-12)
    with pytest.raises(bgme.Error, match="subprocess"):
        group.evaluate(momenta)


def test_a_subprocess_keeps_its_group_and_its_parameters() -> None:
    group = bgme.Process("p p > t t~")
    member = group.subprocesses()[3]
    group.set_parameters(MT=170)
    del group
    gc.collect()
    again = pickle.loads(pickle.dumps(member))
    assert (again.name, again.masses) == (member.name, (0, 0, 170, 170))
    with pytest.raises(ValueError, match="belongs to a group"):
        member.set_parameter("MT", 171)


def test_correlators_and_amplitudes() -> None:
    process = bgme.Process("u u~ > z g g")
    momenta, _ = bgme.rambo(process, 500, 6)
    vectors = np.zeros((6, 5, 4))
    vectors[..., 1:] = np.cross(momenta[..., 1:], [1, 2, 3])
    outputs = (
        "colour_correlations spin_tensors spin_correlations amplitudes density_matrices"
    )
    found = process.compute(
        momenta,
        *outputs.split(),
        "rounding_errors",
        spin_vectors=vectors,
        density_legs=[2, 4],
    )
    me2, a, rho = found["me2"], found["amplitudes"], found["density_matrices"]
    assert_allclose(found["colour_correlations"].sum(1), -(4 / 3 + 3) * me2, 1e-10)
    squared = np.einsum("ehi,ij,ehj->e", a.conj(), process.colour_matrix(), a)
    assert_allclose(squared, me2, 1e-10)
    assert rho.shape == (6, 6, 6)
    assert_allclose(np.einsum("eii->e", rho), me2, 1e-10)
    k, tensor = vectors[:, 3], found["spin_tensors"][:, 3, 0]
    contracted = np.einsum("em,emn,en->e", k, tensor, k)
    assert_allclose(found["spin_correlations"][:, 3, 0], contracted, 1e-9)
    assert (0 < found["rounding_errors"]).all() and found[
        "rounding_errors"
    ].max() < 1e-8
    assert [sorted(legs) for legs in process.orderings()] == [[0, 1, 3, 4]] * 2


def test_parameter_sets_and_parameters_of_one_call() -> None:
    process = bgme.Process("g g > t t~ HIG=0 NP<=1", model=MODEL, variables="cT+cG")
    momenta, _ = bgme.rambo(process, 900, 5)
    before, sets = process.evaluate(momenta), [(c / 4, 0.7) for c in range(8)]
    values = process.compute(momenta, "set_values", parameter_sets=sets)["set_values"]
    with ThreadPoolExecutor(4) as pool:
        each = pool.map(
            lambda c: process.evaluate(momenta, parameters={"ct": c[0]}), sets
        )
    assert_allclose(values.T, list(each), 1e-10)
    assert_array_equal(process.evaluate(momenta), before)
    process.set_parameters(Lambda=300)
    assert_allclose(
        process.evaluate(momenta, parameters={"cG": 0.7}),
        process.evaluate(momenta),
        1e-12,
    )
    with pytest.raises(ValueError, match="MT must be in the option `variables`"):
        process.evaluate(momenta, parameters={"MT": 170})


def test_asking_for_the_status_keeps_bad_events_from_raising() -> None:
    found = bgme.Process("g g > g g").compute(np.full((4, 4), np.nan), "status")
    assert found["status"] == bgme.EventStatus.NOT_FINITE and np.isnan(found["me2"])


@pytest.mark.parametrize(
    ("output", "inputs", "message"),
    [
        ("alpha_s", {}, "unknown output 'alpha_s'; the outputs are me2"),
        ("me2", {"status": 0}, "unknown input"),
        ("density_matrices", {}, "needs density_legs"),
        ("density_matrices", {"density_legs": [3, 2]}, "increasing"),
        ("density_matrices", {"density_legs": [0, 1, 2, 3]}, "81 spin states"),
        ("set_values", {"parameter_sets": [[1, 2]]}, r"shape \(sets, 0\)"),
        ("spin_correlations", {"spin_vectors": [0, 1, 0, 0]}, r"\(\.\.\., 4, 4\)"),
        ("me2", {"parameter_sets": [[1]]}, "is for the output"),
        ("density_matrices", {"density_legs": 2}, "needs density_legs"),
        ("spin_correlations", {}, "needs spin_vectors"),
    ],
)
def test_unusable_requests(output: str, inputs: dict[str, Any], message: str) -> None:
    process = bgme.Process("z z > w+ w-")
    with pytest.raises((ValueError, bgme.Error), match=message):
        process.compute(bgme.rambo(process, 500, 1)[0], output, **inputs)


def test_questions() -> None:
    process = bgme.Process("u u~ > z g, z > e+ e-", MZ=91)
    assert process.resonances() == [(23, (2, 3))]
    assert (23, (2, 3), 91, 2.441404) in process.propagators()
    assert process.orders() == {"QCD": (1, 1), "QED": (2, 2)}
    assert (6, "t", "MT", "WT", 2, 3, 2 / 3) in process.particles()
    assert process.parameters()["MZ"] == 91
    assert "my_me" in process.emit(name="my_me")
    assert "MZ=91 " in bgme.card_options(process.emit("slha")) + " "
    assert bgme.pdg("t~") == -6
    with pytest.raises(ValueError, match="no particle 'stop'"):
        bgme.pdg("stop")
