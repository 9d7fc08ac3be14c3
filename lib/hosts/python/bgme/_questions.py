"""What can be asked about a planned process."""

from __future__ import annotations

import os
from ctypes import byref, c_char_p, c_double, c_int, c_uint32
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgme._handle import Handle
from bgme._library import check, library, taken_text, to_c
from bgme._models import BUILT_IN
from bgme._options import PAIR, joined


class Propagator(NamedTuple):
    """A particle that flows into `legs`, with all legs taken as outgoing."""

    pdg: int
    legs: tuple[int, ...]
    mass: float
    width: float


class Resonance(NamedTuple):
    """A particle of a decay chain, and the legs that come from it."""

    pdg: int
    legs: tuple[int, ...]


class Particle(NamedTuple):
    """`mass` and `width` name parameters, `spin` is 2s + 1, and `charge` is the positron's 1."""

    pdg: int
    name: str
    mass: str | None
    width: str | None
    spin: int
    colour: int
    charge: float


def _legs(bits: int) -> tuple[int, ...]:
    return tuple(leg for leg in range(bits.bit_length()) if bits >> leg & 1)


class Questions(Handle):
    """The part of a Process that describes it."""

    @property
    def name(self) -> str:
        """The process in its normal form."""
        return os.fsdecode(library().bgme_process_name(self._handle))

    @property
    def variables(self) -> tuple[str, ...]:
        """The parameters of the option `variables`."""
        return self._names(library().bgme_process_variable_name)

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
        rows = self._rows(library().bgme_process_fact, c_char_p, c_char_p)
        return {name: value for name, value in rows}

    def orderings(self) -> list[tuple[int, ...]]:
        """The coloured legs in their order, for each column of the amplitudes."""
        rows = []
        legs = (c_int * self.n_legs)()
        for index in range(library().bgme_process_ordering_count(self._handle)):
            check(library().bgme_process_ordering(self._handle, index, legs))
            rows.append(tuple(leg for leg in legs if leg >= 0))
        return rows

    def colour_matrix(self) -> NDArray[np.float64]:
        """The matrix C for which |M|^2 is the sum over helicities of A^dagger C A."""
        matrix = np.empty([library().bgme_process_ordering_count(self._handle)] * 2)
        check(library().bgme_process_colour_matrix(self._handle, matrix.ctypes.data))
        return matrix

    def propagators(self) -> list[Propagator]:
        """The propagators of the diagrams taken. A group of several subprocesses has none."""
        rows = self._rows(
            library().bgme_process_propagator, c_int, c_uint32, c_double, c_double
        )
        return [Propagator(pdg, _legs(bits), *rest) for pdg, bits, *rest in rows]

    def resonances(self) -> list[Resonance]:
        """The resonances of a decay chain, each before those that it holds."""
        rows = self._rows(library().bgme_process_resonance, c_int, c_uint32)
        return [Resonance(pdg, _legs(bits)) for pdg, bits in rows]

    def orders(self) -> dict[str, tuple[int, int]]:
        """The lowest and highest power of each coupling order in the amplitude."""
        rows = self._rows(library().bgme_process_order, c_char_p, c_int, c_int)
        return {name: (lowest, highest) for name, lowest, highest in rows}

    def particles(self) -> list[Particle]:
        """The particles of the model, without their antiparticles."""
        particles = []
        spin, colour, thirds = c_int(), c_int(), c_int()
        for pdg, name, mass, width in self._rows(
            library().bgme_process_particle, c_int, c_char_p, c_char_p, c_char_p
        ):
            library().bgme_process_quantum_numbers(
                self._handle, pdg, byref(spin), byref(colour), byref(thirds)
            )
            numbers = spin.value, colour.value, thirds.value / 3
            particles.append(Particle(pdg, name, mass, width, *numbers))
        return particles

    def parameters(self) -> dict[str, float]:
        """Every parameter of the model, given or derived."""
        names = self._names(library().bgme_process_parameter_name)
        return {name: self.get_parameter(name) for name in names}

    def options(self) -> dict[str, str]:
        """Every option, given or default."""
        keys = self._names(library().bgme_process_option_name)
        options = {key: self._option(key) for key in keys}
        # The library may have read the model from a temporary file.
        for pair in PAIR.finditer(self._options):
            if pair[1].lower() == "model" and options["model"] not in BUILT_IN:
                options["model"] = pair[2] or pair[3]
        return options

    def emit(self, language: str = "c", name: str | None = None) -> str:
        """The plan as "c" or "cuda" source or a "dot" graph, or the parameters as an "slha" card."""
        options, text = joined("", {"language": language, "name": name}), c_char_p()
        check(library().bgme_process_emit(self._handle, to_c(options), byref(text)))
        return taken_text(text)
