"""Random draws from tables and electromagnetic models, as sampling.h has them."""

from __future__ import annotations

import ctypes
import functools
import os
from collections.abc import Callable
from ctypes import (
    POINTER,
    byref,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_void_p,
)
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bgme._arrays import Entry, check_names, converted, count, number, spread
from bgme._callbacks import Guard
from bgme._library import Status, check, library, to_c
from bgme._options import PAIR, joined


class SamplerBatch(ctypes.Structure):
    """bgme_sampler_batch."""

    _fields_ = (
        ("size", c_size_t),
        ("n_draws", c_size_t),
        ("energy", c_void_p),
        ("value", c_void_p),
        ("event_ids", c_void_p),
        ("status", c_void_p),
        ("trials", c_void_p),
        ("memory", c_int64),
        ("stream", c_void_p),
        ("direction", c_void_p),
        ("scattered_energy", c_void_p),
        ("scattered_direction", c_void_p),
        ("secondary_direction", c_void_p),
    )


ENTRIES = {
    "energy": Entry(np.float64, (), False),
    "value": Entry(np.float64, (), True),
    "event_ids": Entry(np.uint64, (), False),
    "status": Entry(np.int32, (), True),
    "trials": Entry(np.int32, (), True),
    "direction": Entry(np.float64, (3,), False),
    "scattered_energy": Entry(np.float64, (), True),
    "scattered_direction": Entry(np.float64, (3,), True),
    "secondary_direction": Entry(np.float64, (3,), True),
}

Density = ctypes.CFUNCTYPE(c_double, c_double, c_double, c_void_p)
_TABLE, _NEW = (c_size_t, c_void_p, c_size_t), (c_char_p, POINTER(c_void_p))

# The result's type, then the arguments'.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "bgme_sampler_create": (c_int, c_char_p, *_NEW),
    "bgme_sampler_from_values": (c_int, *_TABLE, c_void_p, *_NEW),
    "bgme_sampler_from_function": (c_int, *_TABLE, Density, c_void_p, *_NEW),
    "bgme_sampler_destroy": (None, c_void_p),
    "bgme_sampler_draw": (c_int, c_void_p, POINTER(SamplerBatch)),
    "bgme_sampler_range": (c_int, c_void_p, c_double, c_void_p, c_void_p),
    "bgme_sampler_cdf": (c_int, c_void_p, c_double, c_size_t, c_void_p, c_void_p),
    "bgme_sampler_backend": (c_char_p, c_void_p),
}


@functools.cache
def _library() -> ctypes.CDLL:
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(library(), name)
        function.restype, function.argtypes = result, arguments
    return library()


def _grid(grid: ArrayLike) -> NDArray[np.float64]:
    points = converted("grid", grid, np.float64).copy()
    if points.ndim != 1:
        raise ValueError(f"grid must have one axis, not the shape {points.shape}")
    return points


class Sampler:
    """The secondaries of "compton", "moller", "bhabha" or "seltzer-berger", or draws from a table.

    Options are keywords or a string. Energies are kinetic and in GeV. Threads may share a Sampler.
    """

    _handle = c_void_p()  # For __del__, in case __init__ fails before it has set one.

    def __init__(self, model: str, options: str = "", **keywords: object) -> None:
        create = _library().bgme_sampler_create
        self._create(create, joined(options, keywords), True, to_c(model))

    def _create(
        self, create: Any, options: str, has_axis: bool, *arguments: Any
    ) -> None:
        self._handle, self._has_axis = c_void_p(), has_axis
        check(create(*arguments, to_c(options), byref(self._handle)))

    @classmethod
    def from_values(
        cls, grid: ArrayLike, values: ArrayLike, options: str = "", **keywords: object
    ) -> Sampler:
        """A density at each point of a grid, or with one value fewer the weight of each bin.

        Several rows make an energy axis, from the option `energy_min` to `energy_max`.
        """
        points, text = _grid(grid), joined(options, keywords)
        rows = np.atleast_2d(converted("values", values, np.float64)).copy()
        said = [p[2] or p[3] for p in PAIR.finditer(text) if p[1].lower() == "values"]
        are_bins = said[-1].lower() == "bins" if said else rows.shape[-1] < len(points)
        if rows.shape[1:] != (len(points) - are_bins,):
            raise ValueError(
                f"values of the shape {np.shape(values)} do not fit a grid of {len(points)} points"
            )
        self = object.__new__(cls)
        table = len(points), points.ctypes.data, len(rows), rows.ctypes.data
        text = f"values=bins {text}" if are_bins else text
        self._create(_library().bgme_sampler_from_values, text, len(rows) > 1, *table)
        return self

    @classmethod
    def from_function(
        cls,
        grid: ArrayLike,
        density: Callable[..., float],
        options: str = "",
        *,
        n_energies: int = 1,
        **keywords: object,
    ) -> Sampler:
        """A table of density(x), or with several energies of density(x, energy)."""
        if n_energies < 1:
            raise ValueError(f"n_energies must be 1 or more, not {n_energies}")
        points, guard, has_axis = _grid(grid), Guard(), n_energies > 1

        def value(x: float, energy: float, _: int) -> float:
            if guard.error is not None:
                return np.nan
            return float(density(x, energy) if has_axis else density(x))

        self, function = object.__new__(cls), Density(guard.wrap(value, np.nan))
        table = len(points), points.ctypes.data, n_energies, function, None
        with guard.call():
            create = _library().bgme_sampler_from_function
            self._create(create, joined(options, keywords), has_axis, *table)
        return self

    def __del__(self) -> None:
        if self._handle:
            _library().bgme_sampler_destroy(self._handle)

    def __reduce__(self) -> str:
        raise TypeError(
            "a Sampler cannot be copied; make another, with a seed of its own"
        )

    @property
    def backend(self) -> str:
        """The back end in use."""
        return os.fsdecode(_library().bgme_sampler_backend(self._handle))

    def draw(
        self,
        n_draws: int | None = None,
        *,
        energy: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """`n_draws` values, or one for each energy or id. For a model, the secondary's energy."""
        return self.compute(n_draws=n_draws, energy=energy, event_ids=event_ids)[
            "value"
        ]

    def compute(
        self, *outputs: str, n_draws: int | None = None, **inputs: ArrayLike | None
    ) -> dict[str, NDArray[Any]]:
        """ "value", "status" and any other outputs of bgme_sampler_batch. Keywords are its inputs.

        Bad draws raise Error, unless "status" is asked for.
        """
        check_names(ENTRIES, outputs, inputs)
        given = {name: array for name, array in inputs.items() if array is not None}
        if self._has_axis and "energy" not in given:
            raise ValueError("this sampler needs `energy`, as a keyword")
        shapes = [
            np.shape(a)[: np.ndim(a) - len(ENTRIES[k].shape)] for k, a in given.items()
        ]
        if n_draws is None:
            shape = np.broadcast_shapes(*shapes)
        else:
            shape = (count("n_draws", n_draws),)
        results = {
            name: np.zeros(shape + ENTRIES[name].shape, ENTRIES[name].dtype)
            for name in ["value", "status", *outputs]
        }
        arrays = results | {
            k: spread(k, a, ENTRIES[k], shape) for k, a in given.items()
        }
        batch = SamplerBatch(
            size=ctypes.sizeof(SamplerBatch),
            n_draws=results["value"].size,
            **{name: array.ctypes.data for name, array in arrays.items()},
        )
        status = _library().bgme_sampler_draw(self._handle, batch)
        if status != Status.ERR_EVENT or "status" not in outputs:
            check(status)
        return results

    def range(self, energy: float = 0) -> tuple[float, float]:
        """The least and the greatest value that a draw can have."""
        energy, lowest, highest = number("energy", energy), c_double(), c_double()
        check(
            _library().bgme_sampler_range(
                self._handle, energy, byref(lowest), byref(highest)
            )
        )
        return lowest.value, highest.value

    def cdf(self, values: ArrayLike, energy: float = 0) -> NDArray[np.float64]:
        """The probability that a draw is below each value."""
        given = converted("values", values, np.float64).copy()
        energy, result = number("energy", energy), np.empty(given.shape)
        arrays = given.size, given.ctypes.data, result.ctypes.data
        check(_library().bgme_sampler_cdf(self._handle, energy, *arrays))
        return result
