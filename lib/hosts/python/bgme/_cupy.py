"""Evaluate CuPy's arrays, on CuPy's current stream."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import cupy

from bgme import _frameworks

if TYPE_CHECKING:
    from bgme._process import Process


def _is_own(array: Any) -> bool:
    return isinstance(array, cupy.ndarray)


def evaluate(
    process: Process, arrays: Mapping[str, Any], values: Mapping[str, Any]
) -> Any:
    device = next(filter(_is_own, [*arrays.values(), *values.values()])).device
    with device:
        if not _frameworks.computes_on(process, device.id):
            copies = {k: a.get() if _is_own(a) else a for k, a in arrays.items()}
            return cupy.asarray(_frameworks.on_host(process, copies, values, [])["me2"])
        shape, flat = _frameworks.flattened(
            process, arrays, cupy, _is_own, cupy.asarray
        )
        flat = {name: cupy.ascontiguousarray(array) for name, array in flat.items()}
        flat["me2"] = cupy.empty(len(flat["momenta"]), "float64")
        with process._at({name: float(v) for name, v in values.items()}) as changed:
            _frameworks.fill(changed, flat, cupy.cuda.get_current_stream().ptr)
        return flat["me2"].reshape(shape)
