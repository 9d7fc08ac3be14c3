"""The life of a process's handle: planning, copies, parameters and subprocesses."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from ctypes import byref, c_char_p, c_double, c_void_p, create_string_buffer
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bgme._arrays import converted, number
from bgme._library import Status, check, library, to_c
from bgme._models import with_model_files
from bgme._options import PAIR, joined

Self = TypeVar("Self", bound="Handle")
OPTION_SIZE = 4096 + 32  # The longest value is a path.


def planned(
    kind: type[Self],
    process: str,
    options: str,
    files: Mapping[str, bytes],
    index: int | None = None,
) -> Self:
    """A new handle, or one of its subprocesses. Pickles name this function."""
    self = object.__new__(kind)
    self._files = dict(files)
    kind.__init__(self, process, options)
    return self if index is None else self._subprocess(index)


class Handle:
    """The part of a Process that owns or borrows the library's handle."""

    _handle = c_void_p()  # For __del__, in case __init__ fails before it has set one.
    _owner: Any = None  # The group or generator that a borrowed handle belongs to.
    _index: int | None = None  # Its number in that group.
    _files: dict[
        str, bytes
    ] = {}  # What the model's file and the card held, for copies.
    _twin: Any = None  # A copy whose variables change with each call.

    def __init__(self, process: str, options: str = "", **keywords: object) -> None:
        self._process, self._options = process, joined(options, keywords)
        self._files = dict(self._files)
        self._twin_lock = threading.Lock()
        self._handle = c_void_p()
        with with_model_files(self._options, self._files) as text:
            check(
                library().bgme_process_create(
                    to_c(process), to_c(text), byref(self._handle)
                )
            )

    @classmethod
    def _borrowed(cls: type[Self], address: int, owner: Any, index: int | None) -> Self:
        self = object.__new__(cls)
        self._owner, self._index, self._handle = owner, index, c_void_p(address)
        self._process, self._options = owner._process, owner._options
        self._files = owner._files
        self._twin_lock = threading.Lock()
        return self

    def __del__(self) -> None:
        if self._handle and self._owner is None:
            library().bgme_process_destroy(self._handle)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy or an unpickled Process plans its own handle."""
        if self._index is None and not self._files:
            return type(self), (self._process, self._options)
        whole = self if self._index is None else self._owner
        recipe = whole._process, whole._options, whole._files
        return planned, (type(self), *recipe, self._index)

    def __repr__(self) -> str:
        if self._index is not None:
            return f"{self._owner!r}.subprocesses()[{self._index}]"
        return f"bgme.Process({self._process!r}, {self._options!r})"

    def _names(self, function: Callable[..., bytes | None]) -> tuple[str, ...]:
        names: list[str] = []
        while name := function(self._handle, len(names)):
            names.append(os.fsdecode(name))
        return tuple(names)

    def _rows(self, function: Callable[..., int], *types: Any) -> list[list[Any]]:
        """What a function of inspect.h gives for each index."""
        rows: list[list[Any]] = []
        cells = [kind() for kind in types]
        while function(self._handle, len(rows), *map(byref, cells)):
            values = (cell.value for cell in cells)
            rows.append([os.fsdecode(v) if isinstance(v, bytes) else v for v in values])
        return rows

    def _option(self, key: str) -> str:
        value = create_string_buffer(OPTION_SIZE)
        check(
            library().bgme_process_get_option(
                self._handle, to_c(key), value, len(value)
            )
        )
        return os.fsdecode(value.value)

    def _begin_change(self) -> None:
        if self._owner is not None:
            raise ValueError(
                "this Process belongs to a group or a generator, and cannot be changed alone"
            )
        self._twin = None

    def get_parameter(self, name: str) -> float:
        """A parameter such as "MT" or "MW", given or derived."""
        value = c_double()
        check(
            library().bgme_process_get_parameter(self._handle, to_c(name), byref(value))
        )
        return value.value

    def set_parameter(self, name: str, value: float) -> None:
        """Set a parameter. No other thread may use the Process meanwhile."""
        Handle.set_parameters(self, **{name: value})

    def set_parameters(self, /, **values: float) -> None:
        """Set several parameters at once. Only the result has to be consistent."""
        self._begin_change()
        values = {name: number(name, value) for name, value in values.items()}
        self._set(values)
        names = self._names(library().bgme_process_parameter_name)
        spellings = {name.lower(): name for name in reversed(names)}

        def exact(name: str) -> str:
            return name if name in names else spellings.get(name.lower(), name)

        new = {exact(name): value for name, value in values.items()}
        # A copy is made from the options, where MW after Gf would mean that alpha follows.
        if "MW" in new and self._gf_follows():
            new["aEWM1"] = self.get_parameter("aEWM1")
        kept = (p[0] for p in PAIR.finditer(self._options) if exact(p[1]) not in new)
        self._options = joined(" ".join(kept), new)

    def _set(self, values: Mapping[str, float]) -> None:
        names = (c_char_p * len(values))(*map(to_c, values))
        numbers = (c_double * len(values))(*values.values())
        check(
            library().bgme_process_set_parameters(
                self._handle, len(values), names, numbers
            )
        )

    def _gf_follows(self) -> bool:
        """Whether Gf is derived, which the library shows by refusing to set it to its own value."""
        return self._option("model") in ("sm", "heft") and bool(
            library().bgme_process_set_parameter(
                self._handle, b"Gf", self.get_parameter("Gf")
            )
            != Status.OK
        )

    @contextlib.contextmanager
    def _at(self: Self, values: Mapping[str, float]) -> Iterator[Self]:
        """This process at other values of some variables, while threads go on using this handle."""
        if not values:
            yield self
        elif self._index is not None:
            with self._owner._at(values) as group:
                yield group._subprocess(self._index)
        else:
            with self._twin_lock:
                if self._twin is None:
                    twin = object.__new__(type(self))
                    twin._files = self._files
                    Handle.__init__(twin, self._process, self._options)
                    self._twin = twin
                names = self._names(library().bgme_process_variable_name)
                wanted = {name: self.get_parameter(name) for name in names} | dict(
                    values
                )
                if changed := {
                    name: value
                    for name, value in wanted.items()
                    if value != self._twin.get_parameter(name)
                }:
                    self._twin._set(changed)
                yield self._twin

    def add(self, more: str) -> None:
        """Append subprocesses. No other thread may use the Process meanwhile."""
        self._begin_change()
        check(library().bgme_process_add(self._handle, to_c(more)))
        self._process = f"{self._process.rstrip('; ')}; {more}"

    def _subprocess(self: Self, index: int) -> Self:
        if self._index is not None:
            return self
        address = library().bgme_process_subprocess(self._handle, index)
        return self._borrowed(address, self, index)

    def subprocesses(self: Self) -> list[Self]:
        """The members of a group, which share its parameters. A plain process has one."""
        count = library().bgme_process_subprocess_count(self._handle)
        return [self._subprocess(index) for index in range(count)]

    def equivalents(self) -> list[int]:
        """For each subprocess, the first that is known to have the same matrix element."""
        count = library().bgme_process_subprocess_count(self._handle)
        return [
            library().bgme_process_equivalent(self._handle, i) for i in range(count)
        ]

    def find(
        self, pdg: ArrayLike, n_incoming: int | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
        """The subprocess for each row of PDG codes, or -1, and the order of its legs.

        A row has the incoming legs first, and may end in zeros. Leg l of the subprocess is the
        row's leg order[..., l].
        """
        codes = converted("pdg", pdg, np.int32)
        if codes.ndim == 0:
            raise ValueError(f"pdg must have the shape (..., legs), not {codes.shape}")
        n_incoming = n_incoming or library().bgme_process_incoming(self._handle)
        if not n_incoming:
            raise ValueError("the subprocesses differ in n_incoming, so give it")
        if codes.shape[-1] == 0:
            codes = np.zeros((*codes.shape[:-1], 1), np.int32)
        rows, inverse = np.unique(
            codes.reshape(-1, codes.shape[-1]), axis=0, return_inverse=True
        )
        indices = np.empty(len(rows), np.int32)
        orders = np.zeros(
            (len(rows), library().bgme_process_legs(self._handle)), np.intp
        )
        for i, row in enumerate(rows):
            legs = np.trim_zeros(row, "b").copy()
            order = np.empty_like(legs)
            indices[i] = library().bgme_process_find(
                self._handle, n_incoming, len(legs), legs.ctypes.data, order.ctypes.data
            )
            if indices[i] >= 0:
                orders[i, : len(order)] = order
        inverse = inverse.reshape(codes.shape[:-1])
        return indices[inverse], orders[inverse]
