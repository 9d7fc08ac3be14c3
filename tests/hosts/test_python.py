"""The NumPy binding, as pip installs it."""

from __future__ import annotations

import copy
import gc
import importlib.metadata
import importlib.resources
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from events import top_pairs
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import NDArray
from support import installed, pkg_config, run, top_pair_me2

import bgme
from bgme._device import device_batch
from bgme._library import library

COS_THETA = np.linspace(-0.9, 0.9, 12)
MOMENTA = top_pairs(COS_THETA)
EXPECTED = np.array([top_pair_me2("g g", cos_theta) for cos_theta in COS_THETA])


@pytest.fixture
def process() -> bgme.Process:
    return bgme.Process("21 21 -> 6 -6", "MT=172.5")


def test_package_is_typed_and_has_the_version_of_the_library() -> None:
    assert importlib.resources.files("bgme").joinpath("py.typed").is_file()
    assert (
        [bgme.version()]
        == [importlib.metadata.version("bgme")]
        == pkg_config("--modversion")
    )


def test_finding_the_library() -> None:
    command = [sys.executable, "-c", "import bgme; print(bgme.version())"]
    libdir = installed("libdir")
    for route in (
        {"BGME_LIBRARY": str(libdir / "libbgme.so.1")},
        {"LD_LIBRARY_PATH": str(libdir)},
    ):
        assert (
            run(*command, cwd=None, PKG_CONFIG_PATH="", **route).strip()
            == bgme.version()
        )
    with pytest.raises(AssertionError, match=r"missing\.so: cannot open"):
        run(*command, BGME_LIBRARY=str(libdir / "missing.so"))


def test_facts(process: bgme.Process) -> None:
    assert (process.name, process.backend) == ("g g > t t~", "cpu")
    assert (process.n_legs, process.n_incoming, process.alpha_s_powers) == (
        4,
        2,
        (2, 2),
    )
    assert (process.pdg, process.masses) == ((21, 21, 6, -6), (0, 0, 172.5, 172.5))
    assert process.facts["diagrams"] == "3"


def test_shapes(process: bgme.Process) -> None:
    assert_allclose(process.evaluate(MOMENTA), EXPECTED, rtol=1e-12)
    assert_allclose(
        process.evaluate(MOMENTA[3].tolist()), EXPECTED[3], rtol=1e-12, strict=True
    )
    assert_allclose(
        process.evaluate(MOMENTA.reshape(2, 6, 4, 4)), EXPECTED.reshape(2, 6), 1e-12
    )
    assert process.evaluate(MOMENTA[:0]).shape == (0,)
    with pytest.raises(ValueError, match=r"\(\.\.\., 4, 4\), not \(12, 16\)"):
        process.evaluate(MOMENTA.reshape(12, 16))
    with pytest.raises(TypeError):
        process.evaluate(MOMENTA.astype(complex))


def test_layouts(process: bgme.Process) -> None:
    packed = np.zeros(12, np.dtype([("tag", "i4"), ("momenta", "f8", (4, 4))]))
    packed["momenta"] = MOMENTA
    for same in (np.asfortranarray(MOMENTA), MOMENTA.astype(">f8"), packed["momenta"]):
        assert_allclose(process.evaluate(same), EXPECTED, rtol=1e-12)
    assert_allclose(process.evaluate(MOMENTA[::-2]), EXPECTED[::-2], rtol=1e-12)
    repeated = np.broadcast_to(MOMENTA[1], (5, 4, 4))
    assert_allclose(process.evaluate(repeated), [EXPECTED[1]] * 5, rtol=1e-12)


def test_alpha_s(process: bgme.Process) -> None:
    for alpha_s in (0.2, np.linspace(0.1, 0.3, 24)[::2]):
        expected = EXPECTED * (alpha_s / 0.118) ** 2
        assert_allclose(
            process.evaluate(MOMENTA, alpha_s=alpha_s), expected, rtol=1e-12
        )
    with pytest.raises(ValueError, match="broadcast"):
        process.evaluate(MOMENTA, alpha_s=[0.1, 0.2])


def test_a_bad_event_keeps_the_others(process: bgme.Process) -> None:
    momenta, expected = MOMENTA.copy(), EXPECTED.copy()
    momenta[5, 0, 0] = expected[5] = np.nan
    with pytest.raises(bgme.EventError, match="5") as raised:
        process.evaluate(momenta)
    error = pickle.loads(pickle.dumps(raised.value))
    assert error.status == bgme.Status.ERR_EVENT
    assert_allclose(error.me2, expected, rtol=1e-12)
    assert_array_equal(
        error.event_status, np.isnan(expected) * bgme.EventStatus.NOT_FINITE
    )


def test_helicities(process: bgme.Process) -> None:
    assert (process.n_helicities, process.n_flows, process.n_randoms) == (16, 2, 2)
    assert process.helicities(1).tolist() == [-1, -1, -1, 1]
    parts = process.evaluate_helicities(MOMENTA)
    assert_allclose(parts.sum(axis=-1), EXPECTED, rtol=1e-12)
    assert_allclose(
        process.evaluate(MOMENTA, helicities=[-1, -1, -1, 1]), parts[:, 1], atol=1e-12
    )
    each_its_own = [process.helicities(i) for i in range(12)]
    assert_allclose(
        process.evaluate(MOMENTA, helicities=each_its_own), parts.diagonal(), atol=1e-12
    )
    for table in (process.helicities, process.flow):
        with pytest.raises(IndexError):
            table(2**64)


def test_gradient_gives_the_scaling_of_a_massless_process() -> None:
    process = bgme.Process("g g > g g g")
    momenta = 60.0 * np.array(
        [[6, 0, 0, 6], [6, 0, 0, -6], [3, 3, 0, 0], [4, 0, 4, 0], [5, -3, -4, 0]]
    )
    me2, gradient = process.value_and_gradient([momenta, 2 * momenta])
    assert gradient.shape == (2, 5, 4)
    assert_array_equal(me2, process.evaluate([momenta, 2 * momenta]))
    assert_allclose((gradient * momenta).sum(axis=(1, 2)), me2 * [-2, -1], rtol=1e-12)


def test_choices(process: bgme.Process) -> None:
    random = np.random.default_rng(1).random((12, 2))
    choice = process.choose(MOMENTA, random=random)
    assert_allclose(choice.me2, EXPECTED, rtol=1e-12)
    assert {tags.tobytes() for tags in choice.colour_tags} == {
        process.flow(i).tobytes() for i in range(2)
    }
    fixed = process.choose(MOMENTA, helicities=choice.helicities, random=random)
    assert_array_equal(fixed.helicities, choice.helicities)
    assert_array_equal(fixed.colour_tags, choice.colour_tags)


def test_helicities_are_chosen_in_proportion(process: bgme.Process) -> None:
    evenly = np.stack([np.arange(1000) / 1000] * 2, axis=1)
    chosen = process.choose([MOMENTA[2]] * 1000, random=evenly).helicities
    shares = [(chosen == process.helicities(i)).all(axis=1).mean() for i in range(16)]
    assert_allclose(
        shares, process.evaluate_helicities(MOMENTA[2]) / EXPECTED[2], atol=2e-3
    )


def test_event_ids_fix_the_draws() -> None:
    process, ids = (
        bgme.Process("g g > t t~", "MT=172.5 helicity=sampled"),
        np.arange(12),
    )
    first = process.evaluate(MOMENTA, event_ids=ids)
    assert_array_equal(
        process.evaluate(MOMENTA[::-1], event_ids=ids[::-1]), first[::-1]
    )
    assert (process.evaluate(MOMENTA, event_ids=ids + 12) != first).any()


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("helicities", [1, 1, 1, 257], "whole numbers"),
        ("helicities", [0.5] * 4, "whole numbers"),
        ("helicities", 1, r"shape \(\.\.\., 4\)"),
        ("helicities", [1, 1, 1, 0], "helicity that its particle cannot have"),
        ("event_ids", -1, "whole numbers"),
        ("random", [0.5], r"shape \(\.\.\., 2\)"),
    ],
)
def test_unusable_inputs(
    process: bgme.Process, name: str, values: Any, message: str
) -> None:
    with pytest.raises((ValueError, bgme.EventError), match=message):
        process.evaluate(MOMENTA, **{name: values})


def test_errors() -> None:
    assert bgme.exists("u u~ > g g") and not bgme.exists("g g > e+ e-")
    with pytest.raises(bgme.Error, match="squark") as raised:
        bgme.exists("g g > squark g")
    assert raised.value.status == bgme.Status.ERR_PROCESS
    with pytest.raises(bgme.Error, match="flavour") as raised:
        bgme.Process("g g > g g", "flavour=mint")
    assert raised.value.status == bgme.Status.ERR_OPTION
    with pytest.raises(ValueError, match="null"):
        bgme.Process("g g > g g\0 g")


def test_copies_keep_parameters_and_outlive_the_original() -> None:
    original = bgme.Process("g g > t t~")
    original.set_parameter("MT", np.float64(172.5))
    copies = [copy.copy(original), pickle.loads(pickle.dumps(original))]
    del original
    gc.collect()
    for process in copies:
        assert process.get_parameter("mt") == 172.5
        assert_allclose(process.evaluate(MOMENTA), EXPECTED, rtol=1e-12)


@pytest.mark.parametrize("options", ["", "Gf=1.2e-5", "MW=80.3 Gf=1.2e-5"])
def test_a_copy_keeps_the_input_scheme(options: str) -> None:
    original = bgme.Process("u d~ > e+ ve", options)
    original.set_parameter("MW", 80)
    for name in ("MW", "Gf", "aEWM1"):
        assert copy.copy(original).get_parameter(name) == original.get_parameter(name)


def test_threads_share_a_process(process: bgme.Process) -> None:
    batches = [
        np.tile(np.roll(MOMENTA, shift, axis=0), (200, 1, 1)) for shift in range(8)
    ]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(process.evaluate, batches))
    assert_array_equal(results, [process.evaluate(batch) for batch in batches])


class AsCuda:
    """Host memory that describes itself as a CUDA array."""

    def __init__(self, array: NDArray[Any], stream: int | None = None) -> None:
        self.array = array
        self.__cuda_array_interface__ = {**array.__array_interface__, "stream": stream}


def test_cuda_arrays_are_described_correctly(process: bgme.Process) -> None:
    me2, status = np.zeros(6), np.full(6, -1, np.int32)
    momenta, alpha_s = (
        AsCuda(np.asfortranarray(MOMENTA)[::-2], 77),
        AsCuda(np.full(6, 0.236)),
    )
    batch = device_batch(
        4,
        process._entries(),
        momenta,
        None,
        me2=AsCuda(me2),
        alpha_s=alpha_s,
        status=AsCuda(status),
    )
    assert (batch.memory, batch.stream) == (1, 77)
    batch.memory, batch.stream = (
        0,
        None,
    )  # So that the CPU follows the same pointers and strides.
    assert library().bgme_evaluate_batch(process._handle, batch) == bgme.Status.OK
    assert_allclose(me2, 4 * EXPECTED[::-2], rtol=1e-12)
    assert_array_equal(status, 0)
    assert (
        device_batch(4, process._entries(), momenta, 5, me2=AsCuda(me2, 2)).stream == 5
    )


def test_cuda_arrays_with_several_numbers_an_event(process: bgme.Process) -> None:
    random, tags = (
        np.random.default_rng(1).random((12, 2)),
        np.zeros((12, 4, 2), np.int32),
    )
    arrays = {
        "me2": AsCuda(np.zeros(12)),
        "random": AsCuda(random),
        "chosen_helicities": AsCuda(np.zeros((12, 4), np.int8)),
        "colour_tags": AsCuda(tags),
    }
    batch = device_batch(4, process._entries(), AsCuda(MOMENTA), None, **arrays)
    batch.memory = 0
    assert library().bgme_evaluate_batch(process._handle, batch) == bgme.Status.OK
    assert_array_equal(tags, process.choose(MOMENTA, random=random).colour_tags)
    with pytest.raises(ValueError, match="random must be contiguous"):
        process.evaluate_device(
            AsCuda(MOMENTA), arrays["me2"], random=AsCuda(np.asfortranarray(random))
        )


@pytest.mark.parametrize(
    ("momenta", "me2", "message"),
    [
        (AsCuda(MOMENTA), AsCuda(np.zeros(12)), "cuda"),
        (AsCuda(MOMENTA.astype("f4")), AsCuda(np.zeros(12)), "must hold float64"),
        (AsCuda(MOMENTA[:, :3]), AsCuda(np.zeros(12)), "momenta must have the shape"),
        (
            AsCuda(np.broadcast_to(MOMENTA[0], (12, 4, 4))),
            AsCuda(np.zeros(12)),
            "non-zero",
        ),
        (AsCuda(MOMENTA), AsCuda(np.zeros(11)), "me2 must have the shape"),
        (AsCuda(MOMENTA), AsCuda(np.zeros(24)[::2]), "contiguous"),
        (AsCuda(MOMENTA), AsCuda(np.frombuffer(bytes(96))), "read-only"),
        (AsCuda(MOMENTA, 1), AsCuda(np.zeros(12), 2), "different streams"),
    ],
)
def test_unusable_cuda_arrays(
    process: bgme.Process, momenta: AsCuda, me2: AsCuda, message: str
) -> None:
    with pytest.raises((bgme.Error, TypeError, ValueError), match=message):
        process.evaluate_device(momenta, me2)


def test_a_ufo_folder_with_its_polynomial_and_derivatives(tmp_path: Path) -> None:
    """One scalar with the vertex i (g + 2 c), so that |M|^2 = (g + 2 c)^2 / 2 for s s > s s."""
    ufo = tmp_path / "a model"
    ufo.mkdir()
    inputs = "".join(
        f"{n} = Parameter(name='{n}', nature='external', type='real', value={v}, lhablock='X', lhacode=[{i}])\n"
        for i, (n, v) in enumerate([("g", 3.0), ("c", 0.0)], 1)
    )
    for name, text in {
        "parameters": inputs
        + "ZERO = Parameter(name='ZERO', nature='internal', type='real', value='0')",
        "particles": "s = Particle(pdg_code=25, name='s', antiname='s', spin=1, color=1, mass=Param.ZERO, width=Param.ZERO, charge=0)",
        "couplings": "C1 = Coupling(name='C1', value='complex(0,1)*(g + 2*c)', order={'QED': 2})",
        "lorentz": "S = Lorentz(name='S', spins=[1, 1, 1, 1], structure='1')",
        "vertices": "V = Vertex(name='V', particles=[P.s, P.s, P.s, P.s], color=['1'], lorentz=[L.S], couplings={(0, 0): C.C1})",
    }.items():
        (ufo / f"{name}.py").write_text(text)
    process = bgme.Process("s s > s s", f'model="{ufo}" variables=c')
    momenta = [[5, 0, 0, 5], [5, 0, 0, -5], [5, 3, 0, 4], [5, -3, 0, -4]]
    assert process.variables == ("c",)
    assert process.polynomial(momenta).tolist() == [4.5, 6, 2]
    process.set_parameter("c", 1)
    assert pickle.loads(pickle.dumps(process)).parameter_gradient(momenta).tolist() == [
        10
    ]
