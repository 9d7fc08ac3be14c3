"""Describe arrays in GPU memory to the library, through the CUDA Array Interface."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping
from typing import Any, Protocol

import numpy as np

from bgme._arrays import Entry
from bgme._library import MEMORY_DEVICE, Batch


class CudaArray(Protocol):
    """An array of CuPy, PyTorch, Numba or any other package that has the interface."""

    @property
    def __cuda_array_interface__(self) -> Mapping[str, Any]: ...


def _describe(
    name: str, array: CudaArray, dtype: type[np.generic]
) -> Mapping[str, Any]:
    layout = array.__cuda_array_interface__
    if np.dtype(layout["typestr"]) != dtype:
        raise TypeError(
            f"{name} must hold {np.dtype(dtype)}, not {np.dtype(layout['typestr'])}"
        )
    if layout.get("mask") is not None:
        raise ValueError(f"{name} must not be masked")
    return layout


def _stride_in_doubles(length: int, stride: int) -> int:
    if length <= 1:
        return 0
    # The library reads a stride of 0 as "default", so it cannot express a broadcast.
    if stride == 0 or stride % 8:
        raise ValueError("the strides of momenta must be non-zero multiples of 8 bytes")
    return stride // 8


def _is_contiguous(layout: Mapping[str, Any]) -> bool:
    if layout.get("strides") is None:
        return True
    expected = np.dtype(layout["typestr"]).itemsize
    for length, stride in zip(layout["shape"][::-1], layout["strides"][::-1]):
        if length > 1 and stride != expected:
            return False
        expected *= length
    return True


def device_batch(
    n_legs: int,
    entries: Mapping[str, Entry],
    momenta: CudaArray,
    stream: int | None,
    **per_event: CudaArray | None,
) -> Batch:
    """A batch that points into the arrays. Nothing is copied, so what does not fit is an error."""
    layout = _describe("momenta", momenta, np.float64)
    shape = tuple(layout["shape"])
    if shape[1:] != (n_legs, 4):
        raise ValueError(
            f"momenta must have the shape (events, {n_legs}, 4), not {shape}"
        )
    batch = Batch(size=ctypes.sizeof(Batch), n_events=shape[0], memory=MEMORY_DEVICE)
    batch.momenta = layout["data"][0]
    if layout.get("strides") is not None:
        strides = map(_stride_in_doubles, shape, layout["strides"])
        batch.event_stride, batch.leg_stride, batch.component_stride = strides
    streams = {layout.get("stream")}

    for name, array in per_event.items():
        if array is None:
            continue
        if name not in entries or name in ("density_matrices", "set_values"):
            raise TypeError(f"{name} is no array that can be given in GPU memory")
        entry = entries[name]
        layout = _describe(name, array, entry.dtype)
        if tuple(layout["shape"]) != (expected := shape[:1] + entry.shape):
            raise ValueError(
                f"{name} must have the shape {expected}, not {layout['shape']}"
            )
        if not _is_contiguous(layout):
            raise ValueError(f"{name} must be contiguous")
        address, read_only = layout["data"]
        if entry.is_output and read_only:
            raise ValueError(f"{name} is read-only")
        setattr(batch, name, address)
        streams.add(layout.get("stream"))

    # The interface numbers the two default streams 1 and 2, as CUDA's own handles for them do.
    streams.discard(None)
    if stream is None and len(streams) > 1:
        raise ValueError(
            "the arrays are on different streams: order them, then pass `stream`"
        )
    batch.stream = next(iter(streams), None) if stream is None else stream
    return batch
