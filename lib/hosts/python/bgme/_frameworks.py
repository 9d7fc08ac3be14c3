"""Hand an evaluation to the package that its arrays are from, and what those packages share."""

from __future__ import annotations

import importlib
import math
import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from bgme._arrays import Entry, check_row, converted, events_shape
from bgme._device import device_batch
from bgme._dlpack import View
from bgme._library import Status, check, library

if TYPE_CHECKING:
    from bgme._process import Process

# Each has a module here, which is imported only for one of its arrays.
ARRAY_TYPES = {"torch": "Tensor", "jax": "Array", "cupy": "ndarray"}


def evaluate(
    process: Process,
    momenta: Any,
    inputs: Mapping[str, Any],
    parameters: Mapping[str, Any],
) -> Any:
    arrays = {"momenta": momenta} | {k: v for k, v in inputs.items() if v is not None}
    values = _variables(process, parameters) if parameters else {}
    deciding = [momenta, *values.values(), *filter(_is_tracked, arrays.values())]
    for package, name in ARRAY_TYPES.items():
        kind = getattr(sys.modules.get(package), name, ())
        if any(isinstance(a, kind) for a in deciding):
            module = importlib.import_module(f"bgme._{package}")
            return module.evaluate(process, arrays, values)
    if not values:
        return process._run(momenta, [], **inputs)["me2"]
    return on_host(process, arrays, values, [])["me2"]


def _is_tracked(array: Any) -> bool:
    """Whether NumPy would lose what the array's package records of it."""
    tracer = getattr(sys.modules.get("jax.core"), "Tracer", ())
    return isinstance(array, tracer) or getattr(array, "requires_grad", False)


def _variables(process: Process, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """The values by the model's spelling of their names."""
    names = process.variables
    spellings = {name.lower(): name for name in names} | {name: name for name in names}
    values = {}
    for name, value in parameters.items():
        exact = spellings.get(name) or spellings.get(name.lower())
        if exact is None:
            raise ValueError(
                f"{name} must be in the option `variables` to be given with a call"
            )
        if np.ndim(value):
            raise ValueError(f"{name} must be one number for all events")
        values[exact] = value
    return values


def derivative_outputs(process: Process, moving: Collection[str]) -> list[str]:
    """The outputs that derivatives in "momenta", "alpha_s" and "parameters" take."""
    wanted = ["momentum_gradient"] if "momenta" in moving else []
    lowest, highest = process.alpha_s_powers
    is_mixed = "alpha_s" in moving and lowest != highest
    if is_mixed and "aS" not in process.variables:
        raise ValueError(
            "the powers of alpha_s mix, so a derivative in it needs aS in the option `variables`"
        )
    return wanted + ["parameter_gradient"] * (is_mixed or "parameters" in moving)


def alpha_s_slope(process: Process, outputs: Mapping[str, Any], alpha_s: Any) -> Any:
    lowest, highest = process.alpha_s_powers
    if lowest == highest:
        return lowest * outputs["me2"] / alpha_s
    return outputs["parameter_gradient"][..., process.variables.index("aS")]


def parameter_slope(
    process: Process, outputs: Mapping[str, Any], name: str, has_alpha_s: bool
) -> Any:
    slope = outputs["parameter_gradient"][..., process.variables.index(name)]
    # An event's own alpha_s takes the place of the parameter.
    return 0 * slope if has_alpha_s and name == "aS" else slope


def on_host(
    process: Process,
    arrays: Mapping[str, Any],
    values: Mapping[str, Any],
    wanted: list[str],
) -> dict[str, Any]:
    inputs = dict(arrays)
    with process._at({name: float(v) for name, v in values.items()}) as changed:
        return changed._run(inputs.pop("momenta"), wanted, **inputs)


def computes_on(process: Process, gpu: int) -> bool:
    """Whether the library can use memory of that GPU in place."""
    return process.backend == "cuda" and process._option("device") == str(gpu)


def flattened(
    process: Process,
    arrays: Mapping[str, Any],
    xp: Any,
    is_own: Callable[[Any], bool],
    cast: Callable[[Any, str], Any],
) -> tuple[tuple[int, ...], dict[str, Any]]:
    """The shape of the events, and the inputs in their types, with one axis for the events.

    `xp` is the package's namespace, and `cast` gives an array of it with the named type. The values
    of its own arrays are not read, since that would wait for them.
    """
    entries = dict(process._entries())
    entries["momenta"] = Entry(np.float64, (process.n_legs, 4), False)
    shape = events_shape(np.shape(arrays["momenta"]), process.n_legs)
    result = {}
    for name, array in arrays.items():
        entry = entries[name]
        if not is_own(array):
            array = np.array(converted(name, array, entry.dtype))
        elif "complex" in str(array.dtype):
            raise TypeError(f"{name} must be real, not {array.dtype}")
        elif entry.dtype is not np.float64 and "int" not in str(array.dtype):
            raise TypeError(f"{name} must hold whole numbers, not {array.dtype}")
        elif name in ("helicities", "subprocess"):
            # What is out of range must stay invalid, and not wrap around.
            limit = 2 if name == "helicities" else 2**31 - 1
            array = xp.clip(cast(array, "int64"), -limit, limit)
        check_row(name, array.shape, entry)
        array = cast(array, np.dtype(entry.dtype).name)
        result[name] = xp.broadcast_to(array, shape + entry.shape).reshape(
            (math.prod(shape), *entry.shape)
        )
    return shape, result


def output_shapes(
    process: Process, wanted: Sequence[str], shape: tuple[int, ...]
) -> dict[str, tuple[int, ...]]:
    entries = process._entries()
    return {name: shape + entries[name].shape for name in ["me2", *wanted]}


def fill(process: Process, arrays: Mapping[str, Any], stream: int) -> None:
    """Queue a batch on contiguous arrays of one device, which must be ready on `stream`."""
    views = {name: View(array) for name, array in arrays.items()}
    momenta = views.pop("momenta")
    batch = device_batch(process.n_legs, process._entries(), momenta, stream, **views)
    if momenta.is_on_host:
        batch.memory, batch.stream = 0, None
    status = library().bgme_evaluate_batch(process._handle, batch)
    if status != Status.ERR_EVENT:
        check(status)
