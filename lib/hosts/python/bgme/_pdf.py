"""Parton densities, as the generator uses them."""

from __future__ import annotations

import threading
from ctypes import byref, c_double, c_void_p

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bgme._arrays import converted
from bgme._generator_library import check, generator_library
from bgme._library import to_c


class Pdf:
    """An LHAPDF set, "set/member", or a member's number. Threads that share it take turns."""

    _handle = c_void_p()  # For __del__, in case __init__ fails before it has set one.

    def __init__(self, name: str | int) -> None:
        self._name, self._handle = str(name), c_void_p()
        self._lock = threading.Lock()
        create = generator_library().bgme_generator_pdf_create
        check(create(to_c(self._name), byref(self._handle)))

    def __del__(self) -> None:
        if self._handle:
            generator_library().bgme_generator_pdf_destroy(self._handle)

    def __reduce__(self) -> tuple[type[Pdf], tuple[str]]:
        return type(self), (self._name,)

    def __repr__(self) -> str:
        return f"bgme.Pdf({self._name!r})"

    def _both(
        self, pdg: ArrayLike, x: ArrayLike, scale: ArrayLike
    ) -> NDArray[np.float64]:
        points = np.broadcast(
            converted("pdg", pdg, np.int32),
            converted("x", x, np.float64),
            converted("scale", scale, np.float64),
        )
        evaluate = generator_library().bgme_generator_pdf_evaluate
        values, xf, alpha_s = np.empty((points.size, 2)), c_double(), c_double()
        with self._lock:
            for i, point in enumerate(points):
                check(evaluate(self._handle, *point, byref(xf), byref(alpha_s)))
                values[i] = xf.value, alpha_s.value
        return values.reshape(*points.shape, 2)

    def xf(self, pdg: ArrayLike, x: ArrayLike, scale: ArrayLike) -> NDArray[np.float64]:
        """x f(x) of quarks or gluons at scales in GeV. The arguments are broadcast."""
        return self._both(pdg, x, scale)[..., 0]

    def alpha_s(self, scale: ArrayLike) -> NDArray[np.float64]:
        """The set's alpha_s at scales in GeV."""
        return self._both(21, 0.1, scale)[..., 1]
