"""A planned process and its evaluation."""

from __future__ import annotations

import ctypes
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bgme import _frameworks
from bgme._arrays import Entry, check_names, converted, entries, events_shape, spread
from bgme._device import CudaArray, device_batch
from bgme._library import Batch, Error, Status, check, last_error, library, to_c
from bgme._models import with_model_files
from bgme._options import joined
from bgme._questions import Questions

MAX_DENSITY_STATES = 32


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


def exists(process: str, options: str = "", **keywords: object) -> bool:
    """Whether a process has a tree diagram. Raises Error for input that cannot be read."""
    with with_model_files(joined(options, keywords)) as text:
        status = library().bgme_process_check(to_c(process), to_c(text))
    if status != Status.ERR_NO_DIAGRAM:
        check(status)
    return bool(status == Status.OK)


class Process(Questions):
    """A process such as "g g > t t~ g", or a group such as "p p > z j", planned for evaluation.

    Options and parameters are keywords, as in MT=172.5, or a string, as in "MT=172.5 threads=auto".
    The option `model` may also name a UFO folder. Evaluation releases the interpreter's lock, and
    threads may share one Process.
    """

    def evaluate(
        self,
        momenta: Any,
        *,
        alpha_s: Any = None,
        helicities: Any = None,
        event_ids: Any = None,
        random: Any = None,
        subprocess: Any = None,
        parameters: Mapping[str, Any] | None = None,
    ) -> Any:
        """|M|^2 for momenta of the shape (..., legs, 4), as an array of the shape (...).

        Arrays of NumPy, CuPy, PyTorch or JAX give one of their kind, on their device. The last two
        can differentiate it once in `momenta`, `alpha_s` and `parameters`.

        `parameters` has values, for this call alone, of some of the option `variables`. The other
        arguments are those of bgme_batch, and are broadcast over the events: `helicities` has the
        shape (..., legs), and `random` (..., n_randoms).

        Bad events raise EventError, which holds the results. Where nothing waits for those, on a
        GPU or under a transformation of JAX, they are NaN.
        """
        inputs = {
            "alpha_s": alpha_s,
            "helicities": helicities,
            "event_ids": event_ids,
            "random": random,
            "subprocess": subprocess,
        }
        return _frameworks.evaluate(self, momenta, inputs, parameters or {})

    def evaluate_helicities(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
        random: ArrayLike | None = None,
        subprocess: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """The part of |M|^2 for each row of the helicity table, in the shape (..., n_helicities)."""
        return self._run(
            momenta,
            ["helicity_values"],
            alpha_s=alpha_s,
            event_ids=event_ids,
            random=random,
            subprocess=subprocess,
        )["helicity_values"]

    def value_and_gradient(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        helicities: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
        random: ArrayLike | None = None,
        subprocess: ArrayLike | None = None,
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
            subprocess=subprocess,
        )
        return outputs["me2"], outputs["momentum_gradient"]

    def parameter_gradient(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        subprocess: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """The derivatives of |M|^2 in the option `variables`, in the shape (..., variables)."""
        return self._run(
            momenta, ["parameter_gradient"], alpha_s=alpha_s, subprocess=subprocess
        )["parameter_gradient"]

    def polynomial(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        subprocess: ArrayLike | None = None,
    ) -> NDArray[np.float64]:
        """The coefficients of |M|^2 in the variables: those of 1, c1, c1 c1, c2, c1 c2, c2 c2, c3 ..."""
        return self._run(
            momenta, ["polynomial"], alpha_s=alpha_s, subprocess=subprocess
        )["polynomial"]

    def choose(
        self,
        momenta: ArrayLike,
        *,
        alpha_s: ArrayLike | None = None,
        helicities: ArrayLike | None = None,
        event_ids: ArrayLike | None = None,
        random: ArrayLike | None = None,
        subprocess: ArrayLike | None = None,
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
            subprocess=subprocess,
        )
        return Choice(
            outputs["me2"], outputs["chosen_helicities"], outputs["colour_tags"]
        )

    def compute(
        self,
        momenta: ArrayLike,
        *outputs: str,
        density_legs: Sequence[int] = (),
        parameter_sets: ArrayLike | None = None,
        **inputs: ArrayLike | None,
    ) -> dict[str, NDArray[Any]]:
        """ "me2", "status" and any other outputs of bgme_batch, such as "amplitudes", from one call.

        Keywords are its inputs. "density_matrices" needs `density_legs`, such as (2, 3), and
        "set_values" needs `parameter_sets`, of the shape (sets, variables). Bad events raise
        EventError, unless "status" is asked for.
        """
        entry, fields = dict(self._entries()), {}
        check_names(entry, outputs, inputs)
        if parameter_sets is not None and "set_values" not in outputs:
            raise ValueError(
                'parameter_sets is for the output "set_values"; ask for it'
            )
        if "density_matrices" in outputs:
            entry.update(self._entries(n_states=self._states(density_legs)))
            fields["density_legs"] = sum(1 << int(leg) for leg in density_legs)
        if "set_values" in outputs:
            n = len(self.variables)
            if np.asarray(parameter_sets).shape[1:] != (n,):
                raise ValueError(
                    f"set_values needs parameter_sets of the shape (sets, {n}), "
                    "with a column for each name in the option `variables`"
                )
            sets = converted("parameter_sets", parameter_sets, np.float64).copy()
            entry["set_values"] = entry["set_values"]._replace(shape=(len(sets),))
            fields |= {
                "n_parameter_sets": len(sets),
                "parameter_sets": sets.ctypes.data,
            }
        return self._run_batch(momenta, outputs, inputs, entry, fields)

    def _states(self, legs: Sequence[int]) -> int:
        """How many helicity states some legs have together."""
        given = list(legs) if np.iterable(legs) else []
        if not given or given != sorted(set(given) & set(range(self.n_legs))):
            raise ValueError(
                "density_matrices needs density_legs: "
                f"increasing numbers from 0 to {self.n_legs - 1}, not {legs}"
            )
        first = self._subprocess(0)
        # The table counts upward, so its last row has each leg's highest helicity.
        highest, states = first.helicities(-1), 1
        lowest, below = first.helicities(0), 1
        for leg in reversed(range(first.n_legs)):
            count = 1
            if highest[leg] != lowest[leg]:
                count = 2 if first.helicities(below)[leg] == highest[leg] else 3
            below *= count
            states *= count if leg in legs else 1
        if states > MAX_DENSITY_STATES:
            raise ValueError(
                f"density_legs has {states} spin states, and the limit is {MAX_DENSITY_STATES}"
            )
        return states

    def _entries(self, n_states: int = 0) -> Mapping[str, Entry]:
        return entries(
            self.n_legs,
            self.n_randoms,
            self.n_helicities,
            len(self.variables),
            library().bgme_process_ordering_count(self._handle),
            n_states,
        )

    def _run(
        self, momenta: ArrayLike, wanted: list[str], **inputs: ArrayLike | None
    ) -> dict[str, NDArray[Any]]:
        return self._run_batch(momenta, wanted, inputs, self._entries(), {})

    def _run_batch(
        self,
        momenta: ArrayLike,
        wanted: Sequence[str],
        inputs: Mapping[str, ArrayLike | None],
        entry: Mapping[str, Entry],
        fields: Mapping[str, int],
    ) -> dict[str, NDArray[Any]]:
        given = converted("momenta", momenta, np.float64)
        shape = events_shape(given.shape, self.n_legs)
        events = given.reshape(-1, self.n_legs, 4)
        # The library reads a stride of 0 as "default", so a broadcast array needs a copy.
        if not events.flags.aligned or 0 in events.strides:
            events = events.copy()
        outputs: dict[str, NDArray[Any]] = {
            name: np.zeros(shape + entry[name].shape, entry[name].dtype)
            for name in ["me2", "status", *wanted]
        }
        arrays = outputs | {
            name: spread(name, values, entry[name], shape)
            for name, values in inputs.items()
            if values is not None
        }

        batch = Batch(size=ctypes.sizeof(Batch), n_events=len(events), **fields)
        batch.momenta = events.ctypes.data
        strides = (stride // events.itemsize for stride in events.strides)
        batch.event_stride, batch.leg_stride, batch.component_stride = strides
        for name, array in arrays.items():
            setattr(batch, name, array.ctypes.data)

        status = library().bgme_evaluate_batch(self._handle, batch)
        if status == Status.ERR_EVENT:
            if "status" in wanted:
                return outputs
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
        **more: CudaArray | None,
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
            **more,
        )
        check(library().bgme_evaluate_batch(self._handle, batch))
