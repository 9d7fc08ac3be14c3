"""The arrays of a batch that have an entry for each event."""

from __future__ import annotations

import contextlib
import functools
import operator
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Entry(NamedTuple):
    dtype: type[np.generic]
    shape: tuple[int, ...]
    is_output: bool


@functools.lru_cache
def entries(
    n_legs: int,
    n_randoms: int,
    n_helicities: int,
    n_variables: int,
    n_orderings: int,
    n_states: int,
) -> Mapping[str, Entry]:
    """What each array holds for one event, by the names of bgme_batch."""
    return {
        "me2": Entry(np.float64, (), True),
        "alpha_s": Entry(np.float64, (), False),
        "status": Entry(np.int32, (), True),
        "event_ids": Entry(np.uint64, (), False),
        "random": Entry(np.float64, (n_randoms,), False),
        "helicities": Entry(np.int8, (n_legs,), False),
        "chosen_helicities": Entry(np.int8, (n_legs,), True),
        "colour_tags": Entry(np.int32, (n_legs, 2), True),
        "helicity_values": Entry(np.float64, (n_helicities,), True),
        "subprocess": Entry(np.int32, (), False),
        "rounding_errors": Entry(np.float64, (), True),
        "colour_correlations": Entry(np.float64, (n_legs * (n_legs - 1) // 2,), True),
        "spin_tensors": Entry(np.float64, (n_legs, n_legs, 4, 4), True),
        "spin_vectors": Entry(np.float64, (n_legs, 4), False),
        "spin_correlations": Entry(np.float64, (n_legs, n_legs), True),
        "amplitudes": Entry(np.complex128, (n_helicities, n_orderings), True),
        "density_matrices": Entry(np.complex128, (n_states, n_states), True),
        "momentum_gradient": Entry(np.float64, (n_legs, 4), True),
        "parameter_gradient": Entry(np.float64, (n_variables,), True),
        "polynomial": Entry(
            np.float64, ((n_variables + 1) * (n_variables + 2) // 2,), True
        ),
        "set_values": Entry(np.float64, (0,), True),
    }


def check_names(
    entries: Mapping[str, Entry], outputs: Iterable[str], inputs: Iterable[str]
) -> None:
    for kind, names in ("output", outputs), ("input", inputs):
        known = [k for k, e in entries.items() if e.is_output == (kind == "output")]
        for name in names:
            if name not in known:
                raise ValueError(
                    f"unknown {kind} {name!r}; the {kind}s are {', '.join(known)}"
                )


def events_shape(shape: tuple[int, ...], n_legs: int) -> tuple[int, ...]:
    """The axes of the momenta that count events."""
    if tuple(shape[-2:]) != (n_legs, 4):
        raise ValueError(
            f"momenta must have the shape (..., {n_legs}, 4), not {tuple(shape)}"
        )
    return tuple(shape[:-2])


def check_row(name: str, shape: tuple[int, ...], entry: Entry) -> None:
    """An input is broadcast over the events, but not within one."""
    if entry.shape and tuple(shape[-len(entry.shape) :]) != entry.shape:
        row = ", ".join(map(str, entry.shape))
        raise ValueError(f"{name} must have the shape (..., {row}), not {tuple(shape)}")


def count(name: str, value: Any) -> int:
    """A number of events or draws, which may be written as 1e6."""
    try:
        is_whole = isinstance(value, float) and value.is_integer()
        whole = int(value) if is_whole else operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not 0 <= whole < 2**63:
        raise ValueError(f"{name} must be from 0 to 2**63 - 1, not {whole}")
    return whole


def number(name: str, value: Any) -> float:
    """One real number, as a double whatever type it had."""
    if not hasattr(value, "__float__") or np.ndim(value) or isinstance(value, str):
        raise TypeError(f"{name} must be one number, not {value!r}")
    return float(value)


def converted(name: str, values: Any, dtype: type[np.generic]) -> NDArray[Any]:
    """The values in another type, without a copy if they have it. Whole numbers must not change."""
    given = np.asarray(values)
    if dtype is np.float64:
        if not np.can_cast(given.dtype, dtype, "same_kind"):
            raise TypeError(f"{name} must hold real numbers, not {given.dtype}")
        return given.astype(dtype, copy=False)
    if given.dtype == np.float64 and isinstance(values, (list, tuple)):
        # NumPy rounds a list to doubles if it has integers on both sides of 2**63.
        given = np.array(values, object)
    with contextlib.suppress(TypeError, ValueError, OverflowError):
        with np.errstate(invalid="ignore"):
            result = given.astype(dtype, copy=False)
        if np.array_equal(result, given):
            return result
    raise ValueError(f"{name} must hold whole numbers that fit {np.dtype(dtype)}")


def spread(
    name: str, values: ArrayLike, entry: Entry, shape: tuple[int, ...]
) -> NDArray[Any]:
    """A contiguous copy, broadcast over the events of `shape`."""
    given = converted(name, values, entry.dtype)
    check_row(name, given.shape, entry)
    try:
        return np.broadcast_to(given, shape + entry.shape).flatten()
    except ValueError:
        raise ValueError(
            f"{name} has the shape {given.shape}, "
            f"which cannot be broadcast to {shape + entry.shape}"
        ) from None
