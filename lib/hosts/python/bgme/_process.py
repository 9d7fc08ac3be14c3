"""A planned process and its evaluation."""

from __future__ import annotations

import ctypes
import os
from ctypes import byref, c_char_p, c_double, c_int, c_void_p
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bgme._arrays import Entry, converted, entries, spread
from bgme._device import CudaArray, device_batch
from bgme._library import Batch, Error, Status, check, last_error, library, to_c
from bgme._models import with_model_files


class EventError(Error):
    """Some events were bad. `me2` has NaN for them, and `event_status` an EventStatus for all.

    `outputs` has every array of the call, by the names of bgme_batch.
    """

    status = Status.ERR_EVENT
    me2: NDArray[np.float64]
    event_status: NDArray[np.int32]
    outputs: dict[str, NDArray[Any]]


class Choice(NamedTuple):
    """|M|^2, with helicities (..., legs) and LHE colour tags (..., legs, 2) drawn for each event."""

    me2: NDArray[np.float64]
    helicities: NDArray[np.int8]
    colour_tags: NDArray[np.int32]


def exists(process: str, options: str = "") -> bool:
    """Whether a process has a tree diagram. Raises Error for input that cannot be read."""
    with with_model_files(options) as text:
        status = library().bgme_process_check(to_c(process), to_c(text))
    if status != Status.ERR_NO_DIAGRAM:
        check(status)
    return bool(status == Status.OK)


class Process:
    """A process such as "g g > t t~ g", planned with options such as "MT=172.5 threads=auto".

    The option `model` may also name a UFO folder. Evaluation releases the interpreter's lock, and threads may share one Process.
    """

    _handle = c_void_p()  # For __del__, in case __init__ fails before it has set one.

    def __init__(self, process: str, options: str = "") -> None:
        self._process, self._options = process, options
        self._handle = c_void_p()
        with with_model_files(options) as text:
            check(
                library().bgme_process_create(
                    to_c(process), to_c(text), byref(self._handle)
                )
            )

    def __del__(self) -> None:
        if self._handle:
            library().bgme_process_destroy(self._handle)

    def __reduce__(self) -> tuple[type[Process], tuple[str, str]]:
        """A copy or an unpickled Process plans its own handle."""
        return type(self), (self._process, self._options)

    def __repr__(self) -> str:
        return f"bgme.Process({self._process!r}, {self._options!r})"

    def evaluate(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        helicities: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
        random: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """|M|^2 for momenta of the shape (..., legs, 4), as an array of the shape (...).

        The other arguments are those of bgme_batch, and are broadcast over the events: `helicities`
        has the shape (..., legs), and `random` (..., n_randoms). Bad events raise EventError,
        which holds the results.
        """
        return self._run(
            momenta,
            [],
            alpha_s=alpha_s,
            helicities=helicities,
            event_ids=event_ids,
            random=random,
        )["me2"]

    def evaluate_helicities(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
        random: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """The part of |M|^2 for each row of the helicity table, in the shape (..., n_helicities)."""
        return self._run(
            momenta,
            ["helicity_values"],
            alpha_s=alpha_s,
            event_ids=event_ids,
            random=random,
        )["helicity_values"]

    def value_and_gradient(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        helicities: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
        random: ArrayLike | None = None,
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """As evaluate(), with the gradient in the momenta, which has their shape.

        It is projected on the changes that keep the legs on shell and conserve momentum.
        """
        outputs = self._run(
            momenta,
            ["momentum_gradient"],
            alpha_s=alpha_s,
            helicities=helicities,
            event_ids=event_ids,
            random=random,
        )
        return outputs["me2"], outputs["momentum_gradient"]

    def parameter_gradient(
        self, momenta: ArrayLike, *, alpha_s: ArrayLike | None = None
    ) -> NDArray[np.float64]:
        """The derivatives of |M|^2 in the option `variables`, in the shape (..., variables)."""
        return self._run(momenta, ["parameter_gradient"], alpha_s=alpha_s)[
            "parameter_gradient"
        ]

    def polynomial(
        self, momenta: ArrayLike, *, alpha_s: ArrayLike | None = None
    ) -> NDArray[np.float64]:
        """The coefficients of |M|^2 in the variables: those of 1, c1, c1 c1, c2, c1 c2, c2 c2, c3 ..."""
        return self._run(momenta, ["polynomial"], alpha_s=alpha_s)["polynomial"]

    def choose(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        helicities: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
        random: ArrayLike | None = None,
    ) -> Choice:
        """As evaluate(), and draw helicities, unless they are given, and then a colour flow."""
        names = ["chosen_helicities", "colour_tags"]
        outputs = self._run(
            momenta,
            names,
            alpha_s=alpha_s,
            helicities=helicities,
            event_ids=event_ids,
            random=random,
        )
        return Choice(
            outputs["me2"], outputs["chosen_helicities"], outputs["colour_tags"]
        )

    def _entries(self) -> dict[str, Entry]:
        return entries(
            self.n_legs, self.n_randoms, self.n_helicities, len(self.variables)
        )

    def _run(
        self, momenta: ArrayLike, wanted: list[str], **inputs: ArrayLike | None
    ) -> dict[str, NDArray[Any]]:
        given = converted("momenta", momenta, np.float64)
        if given.shape[-2:] != (self.n_legs, 4):
            expected = f"(..., {self.n_legs}, 4)"
            raise ValueError(
                f"momenta must have the shape {expected}, not {given.shape}"
            )
        shape = given.shape[:-2]
        events = given.reshape(-1, self.n_legs, 4)
        # The library reads a stride of 0 as "default", so a broadcast array needs a copy.
        if not events.flags.aligned or 0 in events.strides:
            events = events.copy()
        entry = self._entries()
        outputs: dict[str, NDArray[Any]] = {
            name: np.empty(shape + entry[name].shape, entry[name].dtype)
            for name in ["me2", "status", *wanted]
        }
        arrays = outputs | {
            name: spread(name, values, entry[name], shape)
            for name, values in inputs.items()
            if values is not None
        }

        batch = Batch(size=ctypes.sizeof(Batch), n_events=len(events))
        batch.momenta = events.ctypes.data
        strides = (stride // events.itemsize for stride in events.strides)
        batch.event_stride, batch.leg_stride, batch.component_stride = strides
        for name, array in arrays.items():
            setattr(batch, name, array.ctypes.data)

        status = library().bgme_evaluate_batch(self._handle, batch)
        if status == Status.ERR_EVENT:
            error = EventError(last_error())
            error.me2, error.event_status = outputs["me2"], outputs["status"]
            error.outputs = outputs
            raise error
        check(status)
        return outputs

    def evaluate_device(
        self,
        momenta: CudaArray,
        me2: CudaArray,
        *,
        alpha_s: CudaArray | None = None,
        status: CudaArray | None = None,
        event_ids: CudaArray | None = None,
        random: CudaArray | None = None,
        helicities: CudaArray | None = None,
        chosen_helicities: CudaArray | None = None,
        colour_tags: CudaArray | None = None,
        helicity_values: CudaArray | None = None,
        momentum_gradient: CudaArray | None = None,
        stream: int | None = None,
    ) -> None:
        """Fill `me2` from momenta of the shape (events, legs, 4), all in GPU memory.

        The optional arrays are those of bgme_batch, with its types and shapes.
        Needs "backend=cuda". The work is queued on `stream`, by default the arrays' own, and the
        call does not wait: keep the arrays alive until it is done. Bad events get NaN.
        """
        batch = device_batch(
            self.n_legs,
            self._entries(),
            momenta,
            stream,
            me2=me2,
            alpha_s=alpha_s,
            status=status,
            event_ids=event_ids,
            random=random,
            helicities=helicities,
            chosen_helicities=chosen_helicities,
            colour_tags=colour_tags,
            helicity_values=helicity_values,
            momentum_gradient=momentum_gradient,
        )
        check(library().bgme_evaluate_batch(self._handle, batch))

    def get_parameter(self, name: str) -> float:
        """A parameter such as "MT" or "MW", given or derived."""
        value = c_double()
        check(
            library().bgme_process_get_parameter(self._handle, to_c(name), byref(value))
        )
        return value.value

    def set_parameter(self, name: str, value: float) -> None:
        """Set a parameter. No other thread may use the Process meanwhile."""
        alpha = c_double()
        has_alpha = name.lower() == "mw" and not library().bgme_process_get_parameter(
            self._handle, b"aEWM1", byref(alpha)
        )
        check(library().bgme_process_set_parameter(self._handle, to_c(name), value))
        self._options = f"{self._options} {name}={float(value)!r}".lstrip()
        # A copy is made from the options, where MW after Gf would mean that alpha follows.
        if has_alpha and alpha.value == self.get_parameter("aEWM1"):
            self._options += f" aEWM1={alpha.value!r}"

    @property
    def name(self) -> str:
        """The process in its normal form."""
        return os.fsdecode(library().bgme_process_name(self._handle))

    @property
    def variables(self) -> tuple[str, ...]:
        """The parameters of the option `variables`."""
        names: list[str] = []
        while name := library().bgme_process_variable_name(self._handle, len(names)):
            names.append(os.fsdecode(name))
        return tuple(names)

    @property
    def backend(self) -> str:
        """The back end in use."""
        return os.fsdecode(library().bgme_process_backend(self._handle))

    @property
    def n_legs(self) -> int:
        """The number of legs, incoming ones included."""
        return int(library().bgme_process_legs(self._handle))

    @property
    def n_incoming(self) -> int:
        """The number of incoming legs."""
        return int(library().bgme_process_incoming(self._handle))

    @property
    def pdg(self) -> tuple[int, ...]:
        """The PDG code of each leg."""
        return tuple(
            library().bgme_process_pdg(self._handle, leg) for leg in range(self.n_legs)
        )

    @property
    def masses(self) -> tuple[float, ...]:
        """The mass of each leg in GeV."""
        return tuple(
            library().bgme_process_mass(self._handle, leg) for leg in range(self.n_legs)
        )

    @property
    def alpha_s_powers(self) -> tuple[int, int]:
        """The lowest and highest power of alpha_s in |M|^2."""
        lowest, highest = c_int(), c_int()
        check(
            library().bgme_process_alpha_s_powers(
                self._handle, byref(lowest), byref(highest)
            )
        )
        return lowest.value, highest.value

    @property
    def n_randoms(self) -> int:
        """How many random numbers an event takes."""
        return int(library().bgme_process_randoms(self._handle))

    @property
    def n_helicities(self) -> int:
        """The number of helicity configurations, vanishing ones included."""
        return int(library().bgme_process_helicity_count(self._handle))

    @property
    def n_flows(self) -> int:
        """The number of colour flows, vanishing ones included."""
        return int(library().bgme_process_flow_count(self._handle))

    def helicities(self, index: int) -> NDArray[np.int8]:
        """A row of the helicity table, of the shape (legs,)."""
        row = np.empty(self.n_legs, np.int8)
        index = range(self.n_helicities)[index]
        check(library().bgme_process_helicities(self._handle, index, row.ctypes.data))
        return row

    def flow(self, index: int) -> NDArray[np.int32]:
        """A row of the colour-flow table: LHE tags of the shape (legs, 2)."""
        tags = np.empty((self.n_legs, 2), np.int32)
        index = range(self.n_flows)[index]
        check(library().bgme_process_flow(self._handle, index, tags.ctypes.data))
        return tags

    @property
    def facts(self) -> dict[str, str]:
        """Facts about the plan, such as "diagrams". Releases may add and drop them."""
        facts: dict[str, str] = {}
        name, value = c_char_p(), c_char_p()
        while library().bgme_process_fact(
            self._handle, len(facts), byref(name), byref(value)
        ):
            facts[os.fsdecode(name.value or b"")] = os.fsdecode(value.value or b"")
        return facts
