"""Evaluate JAX's arrays, also under jit, vmap and first derivatives."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp

from bgme import _frameworks

if TYPE_CHECKING:
    from bgme._process import Process

Arrays = Mapping[str, Any]


def _through_host(
    process: Process, types: Arrays, arrays: Arrays, values: Arrays
) -> Any:
    def call(arrays: Arrays, values: Arrays) -> Arrays:
        found = _frameworks.on_host(process, arrays, values, [*types, "status"])
        return {name: found[name] for name in types}

    return jax.pure_callback(call, types, arrays, values, vmap_method="sequential")


def _in_place(process: Process, types: Arrays, arrays: Arrays, is_gpu: bool) -> Any:
    from jax.experimental.buffer_callback import buffer_callback

    def call(context: Any, outputs: Arrays, arrays: Arrays) -> None:
        _frameworks.fill(
            process, {**arrays, **outputs}, context.stream if is_gpu else 0
        )

    return buffer_callback(call, types, vmap_method="sequential")(arrays)


def _outputs(
    process: Process, arrays: Arrays, values: Arrays, wanted: list[str]
) -> Any:
    shapes = _frameworks.output_shapes(process, wanted, arrays["momenta"].shape[:1])
    types = {k: jax.ShapeDtypeStruct(shape, jnp.float64) for k, shape in shapes.items()}
    through_host = functools.partial(_through_host, process, types, values=values)
    # Parameters are set from the host.
    if values or process.backend != "cuda":
        return through_host(arrays)
    in_place = functools.partial(_in_place, process, types, is_gpu=True)
    return jax.lax.platform_dependent(arrays, cuda=in_place, default=through_host)


def _differentiable(process: Process) -> Any:
    def value(arrays: Arrays, values: Arrays) -> Any:
        return _outputs(process, arrays, values, [])["me2"]

    def with_change(
        primals: tuple[Arrays, Arrays], tangents: tuple[Arrays, Arrays]
    ) -> Any:
        arrays, values = primals
        moved, varied = (
            {
                name: tangent
                for name, tangent in some.items()
                if not isinstance(tangent, jax.custom_derivatives.SymbolicZero)
            }
            for some in tangents
        )
        moving = [*moved] + ["parameters"] * bool(varied)
        wanted = _frameworks.derivative_outputs(process, moving)
        outputs = _outputs(process, arrays, values, wanted)
        change = jnp.zeros_like(outputs["me2"])
        if "momenta" in moved:
            change += (outputs["momentum_gradient"] * moved["momenta"]).sum((1, 2))
        if "alpha_s" in moved:
            slope = _frameworks.alpha_s_slope(process, outputs, arrays["alpha_s"])
            change += slope * moved["alpha_s"]
        for name, tangent in varied.items():
            slope = _frameworks.parameter_slope(
                process, outputs, name, "alpha_s" in arrays
            )
            change += slope * tangent
        return outputs["me2"], change

    function = jax.custom_jvp(value)
    function.defjvp(with_change, symbolic_zeros=True)
    return function


def _is_own(array: Any) -> bool:
    return isinstance(array, jax.Array)


def evaluate(process: Process, arrays: Arrays, values: Arrays) -> Any:
    own = list(filter(_is_own, [*arrays.values(), *values.values()]))
    has_doubles = jax.dtypes.canonicalize_dtype("float64") == "float64"
    if not any(isinstance(array, jax.core.Tracer) for array in own):
        device, *others = own[0].devices()
        if (
            others
            or not has_doubles
            or device.platform == "cpu"
            or not _frameworks.computes_on(process, device.local_hardware_id)
        ):
            me2 = _frameworks.on_host(process, arrays, values, [])["me2"]
            if not has_doubles:
                return me2
            return jax.device_put(me2, None if others else device)
    if not has_doubles:
        raise TypeError(
            'bgme needs double precision: call jax.config.update("jax_enable_x64", True)'
        )
    if "subprocess" not in arrays and len(process.equivalents()) > 1:
        raise ValueError("a group of several subprocesses needs `subprocess`")
    shape, flat = _frameworks.flattened(process, arrays, jnp, _is_own, jnp.asarray)
    numbers = {name: jnp.asarray(value, "float64") for name, value in values.items()}
    return _differentiable(process)(flat, numbers).reshape(shape)
