"""evaluate() on the arrays of PyTorch, JAX and CuPy. .ci/frameworks runs this.

The routes for a GPU run here on host memory, which DLPack describes in the same way. CuPy has no
build for the CPU, so NumPy stands in for it.
"""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import torch
from events import top_pairs
from numpy.testing import assert_allclose
from support import run

import bgme
from bgme import _frameworks, _jax, _torch

jax.config.update("jax_enable_x64", True)
MOMENTA = top_pairs(np.linspace(-0.9, 0.9, 6)).reshape(2, 3, 4, 4)
POINT = np.array([0.7, 80.0, 0.11, 130.0])
PROCESSES = ["u u~ > z g", "u u~ > d d~ QED=2"]  # The second mixes powers of alpha_s.


@pytest.fixture(params=["through the host", "in place"])
def route(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    if request.param == "in place":
        monkeypatch.setattr(
            _torch, "_stream_in_place", lambda *_: contextlib.nullcontext(0)
        )
        through_host = _jax._through_host

        def in_place(process: Any, types: Any, arrays: Any, values: Any) -> Any:
            if values:
                return through_host(process, types, arrays, values)
            return _jax._in_place(process, types, arrays, is_gpu=False)

        monkeypatch.setattr(_jax, "_through_host", in_place)


def loss(xp: Any, name: str, has_parameter: bool = True) -> Callable[[Any], Any]:
    """A function of an angle, an energy, alpha_s and a parameter."""
    process = bgme.Process(name, variables=["aS", "aEWM1"])
    mass, factors = process.masses[2], xp.asarray([1.0, 1.5])

    def function(x: Any) -> Any:
        angle, e = x[0] * factors, x[1] * factors
        p, zero = e - mass**2 / (4 * e), 0 * e
        px, pz = p * xp.sin(angle), p * xp.cos(angle)
        rows = [e, zero, zero, e, e, zero, zero, -e]
        rows += [2 * e - p, px, zero, pz, p, -px, zero, -pz]
        me2 = process.evaluate(
            xp.stack(rows, -1).reshape(2, 4, 4),
            alpha_s=x[2],
            parameters={"aEWM1": x[3], "aS": 2 * x[2]} if has_parameter else None,
        )
        return (xp.log(me2) * factors).sum()

    return function


def differences(name: str, has_parameter: bool = True) -> list[float]:
    f, steps = loss(np, name, has_parameter), np.diag(1e-6 * POINT)
    return [(f(POINT + h) - f(POINT - h)) / (2 * h.sum()) for h in steps]


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize("name", PROCESSES)
def test_autograd(name: str) -> None:
    x = torch.tensor(POINT, requires_grad=True)
    loss(torch, name)(x).backward()
    assert_allclose(x.grad, differences(name), rtol=1e-6, atol=1e-8)
    with pytest.raises(RuntimeError, match="first derivatives only"):
        torch.autograd.grad(loss(torch, name)(x), x, create_graph=True)
    forward = torch.autograd.forward_ad
    with forward.dual_level(), pytest.raises(RuntimeError, match="no forward mode"):
        loss(torch, name)(forward.make_dual(x, x))


@pytest.mark.usefixtures("route")
@pytest.mark.parametrize(("name", "has_parameter"), [*zip(PROCESSES, [True, False])])
def test_grad_under_jit(name: str, has_parameter: bool) -> None:
    gradient = jax.jit(jax.grad(loss(jnp, name, has_parameter)))(POINT)
    assert_allclose(gradient, differences(name, has_parameter), rtol=1e-6, atol=1e-8)


def test_forward_mode_and_vmap() -> None:
    function, name = loss(jnp, PROCESSES[0]), PROCESSES[0]
    assert_allclose(
        jax.jit(jax.jacfwd(function))(POINT), differences(name), rtol=1e-6, atol=1e-8
    )
    points = np.stack([POINT, 1.1 * POINT])
    expected = [loss(np, name)(x) for x in points]
    assert_allclose(jax.jit(jax.vmap(function))(points), expected, rtol=1e-12)
    with pytest.raises(ValueError, match="do not support JVP"):
        jax.jit(jax.hessian(function))(POINT)


@pytest.mark.usefixtures("route")
def test_values_keep_their_kind() -> None:
    group = bgme.Process("p p > t t~", MT=172.5)
    inputs: dict[str, Any] = {
        "helicities": [1, -1, 1, -1],
        "alpha_s": 0.2,
        "event_ids": 4,
    }
    expected = group.evaluate(MOMENTA, subprocess=np.arange(3), **inputs)

    strided = torch.tensor(np.asfortranarray(MOMENTA))
    tensor = group.evaluate(strided, subprocess=torch.arange(3), **inputs)
    assert isinstance(tensor, torch.Tensor) and not tensor.requires_grad
    assert_allclose(tensor, expected, rtol=1e-12, strict=True)

    def function(momenta: Any) -> Any:
        return group.evaluate(momenta, subprocess=jnp.arange(3), **inputs)

    for array in function(jnp.asarray(MOMENTA)), jax.jit(function)(MOMENTA):
        assert isinstance(array, jax.Array)
        assert_allclose(array, expected, rtol=1e-12, strict=True)
    assert jax.jit(function)(MOMENTA[:0]).shape == (0, 3)
    assert group.evaluate(strided[:0], subprocess=0).shape == (0, 3)
    with pytest.raises(ValueError, match=r"\(\.\.\., 4, 4\)"):
        group.evaluate(strided[..., :3], subprocess=0)


def test_bad_events_raise_unless_nothing_waits() -> None:
    process, momenta = bgme.Process("g g > t t~", MT=172.5), MOMENTA[0].copy()
    momenta[1, 0, 0] = 1
    for array in torch.tensor(momenta), jnp.asarray(momenta):
        with pytest.raises(bgme.EventError):
            process.evaluate(array)
    assert jnp.isnan(jax.jit(process.evaluate)(momenta)).tolist() == [
        False,
        True,
        False,
    ]
    wrapping = jax.jit(lambda h: process.evaluate(MOMENTA, helicities=h))
    assert jnp.isnan(wrapping(jnp.array([1, 1, 1, 257]))).all()


def test_jax_works_in_place_only_on_cuda(monkeypatch: pytest.MonkeyPatch) -> None:
    process = bgme.Process("g g > t t~", MT=172.5)
    monkeypatch.setattr(bgme.Process, "backend", "cuda")
    traced = jax.jit(process.evaluate).trace(MOMENTA)
    for platform in "cpu", "cuda":
        text = traced.lower(lowering_platforms=(platform,)).as_text()
        assert ("xla_buffer_python" in text) == (platform == "cuda")


def test_jax_in_single_precision() -> None:
    process = bgme.Process("g g > t t~", MT=172.5)
    with jax.enable_x64(False):
        me2 = process.evaluate(jnp.asarray(MOMENTA))
        with pytest.raises(TypeError, match="jax_enable_x64"):
            jax.jit(process.evaluate)(MOMENTA)
    assert_allclose(me2, process.evaluate(MOMENTA), rtol=1e-4, strict=True)


@pytest.mark.parametrize("is_in_place", [False, True])
def test_cupy(monkeypatch: pytest.MonkeyPatch, is_in_place: bool) -> None:
    class Device(contextlib.nullcontext[None]):
        id = 0

    class Array(np.ndarray[Any, Any]):
        device: Any = Device()

        def get(self) -> Any:
            return np.array(self)

    def giving_own(function: Any) -> Any:
        return lambda *arguments: function(*arguments).view(Array)

    names = "asarray ascontiguousarray broadcast_to clip empty".split()
    cupy = SimpleNamespace(
        ndarray=Array,
        cuda=SimpleNamespace(get_current_stream=lambda: SimpleNamespace(ptr=77)),
        **{name: giving_own(getattr(np, name)) for name in names},
    )
    streams, fill = [], _frameworks.fill

    def recording(process: bgme.Process, arrays: Any, stream: int) -> None:
        streams.append(stream)
        # DLPack cannot pass on what NumPy has broadcast, since that is read-only.
        fill(
            process,
            {k: array.copy() if k != "me2" else array for k, array in arrays.items()},
            stream,
        )

    monkeypatch.setitem(sys.modules, "cupy", cupy)
    monkeypatch.setattr(_frameworks, "computes_on", lambda *_: is_in_place)
    monkeypatch.setattr(_frameworks, "fill", recording)
    process = bgme.Process("g g > t t~", MT=172.5)
    me2 = process.evaluate(MOMENTA.view(Array), alpha_s=0.236)
    del sys.modules["bgme._cupy"]
    assert isinstance(me2, Array) and streams == [77] * is_in_place
    assert_allclose(me2, 4 * process.evaluate(MOMENTA), rtol=1e-12)


def test_numpy_is_all_that_is_imported() -> None:
    code = "import bgme, sys; bgme.Process('g g > g g'); print(*sys.modules)"
    assert {"jax", "torch", "cupy"}.isdisjoint(run(sys.executable, "-c", code).split())
