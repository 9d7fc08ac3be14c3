"""The arrays of a batch that have an entry for each event."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray


class Entry(NamedTuple):
    dtype: type[np.generic]
    shape: tuple[int, ...]
    is_output: bool


def entries(
    n_legs: int, n_randoms: int, n_helicities: int, n_variables: int
) -> dict[str, Entry]:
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
        "momentum_gradient": Entry(np.float64, (n_legs, 4), True),
        "parameter_gradient": Entry(np.float64, (n_variables,), True),
        "polynomial": Entry(
            np.float64, ((n_variables + 1) * (n_variables + 2) // 2,), True
        ),
    }


def converted(name: str, values: ArrayLike, dtype: type[np.generic]) -> NDArray[Any]:
    """The values in another type, without a copy if they have it. Whole numbers must not change."""
    given = np.asarray(values)
    if dtype is np.float64:
        return given.astype(dtype, casting="same_kind", copy=False)
    with np.errstate(invalid="ignore"):
        result = given.astype(dtype, copy=False)
    if not np.array_equal(result, given):
        raise ValueError(f"{name} must hold whole numbers that fit {np.dtype(dtype)}")
    return result


def spread(
    name: str, values: ArrayLike, entry: Entry, shape: tuple[int, ...]
) -> NDArray[Any]:
    """A contiguous copy, broadcast over the events of `shape` but not within one."""
    given = converted(name, values, entry.dtype)
    if entry.shape and given.shape[-1:] != entry.shape:
        raise ValueError(
            f"{name} must have the shape (..., {entry.shape[0]}), not {given.shape}"
        )
    return np.broadcast_to(given, shape + entry.shape).flatten()
