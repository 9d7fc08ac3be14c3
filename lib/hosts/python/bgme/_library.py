"""Declare the C interface of libbgme, as bgme.h and inspect.h do."""

from __future__ import annotations

import ctypes
import enum
import functools
import os
from ctypes import (
    POINTER,
    c_char_p,
    c_double,
    c_int,
    c_int64,
    c_size_t,
    c_ssize_t,
    c_uint64,
    c_void_p,
)
from typing import Any

from bgme._location import open_library

ABI_VERSION = 1
SONAME = f"libbgme.so.{ABI_VERSION}"
MEMORY_DEVICE = 1


class Status(enum.IntEnum):
    """The outcome of a call."""

    OK = 0
    ERR_ARGUMENT = 1
    ERR_PROCESS = 2
    ERR_NO_DIAGRAM = 3
    ERR_OPTION = 4
    ERR_FILE = 5
    ERR_LIMIT = 6
    ERR_MEMORY = 7
    ERR_EVENT = 8
    ERR_BACKEND = 9
    ERR_DEVICE = 10


class EventStatus(enum.IntEnum):
    """The outcome for one event."""

    OK = 0
    NOT_FINITE = 1
    OFF_SHELL = 2
    NOT_CONSERVED = 3
    POLE = 4
    BAD_INPUT = 5
    NO_DRAW = 6
    IMPRECISE = 7


class Error(Exception):
    """A failed call. `status` is a Status, or a value that a later library has added."""

    status: int


class Batch(ctypes.Structure):
    """bgme_batch. The library accepts any earlier version of it."""

    _fields_ = (
        ("size", c_size_t),
        ("n_events", c_size_t),
        ("momenta", c_void_p),
        ("me2", c_void_p),
        ("event_stride", c_ssize_t),
        ("leg_stride", c_ssize_t),
        ("component_stride", c_ssize_t),
        ("alpha_s", c_void_p),
        ("status", c_void_p),
        ("memory", c_int64),
        ("stream", c_void_p),
        ("event_ids", c_void_p),
        ("random", c_void_p),
        ("helicities", c_void_p),
        ("chosen_helicities", c_void_p),
        ("colour_tags", c_void_p),
        ("helicity_values", c_void_p),
        ("subprocess", c_void_p),
        ("rounding_errors", c_void_p),
        ("colour_correlations", c_void_p),
        ("spin_tensors", c_void_p),
        ("spin_vectors", c_void_p),
        ("spin_correlations", c_void_p),
        ("amplitudes", c_void_p),
        ("density_legs", c_uint64),
        ("density_matrices", c_void_p),
        ("momentum_gradient", c_void_p),
        ("parameter_gradient", c_void_p),
        ("polynomial", c_void_p),
        ("n_parameter_sets", c_size_t),
        ("parameter_sets", c_void_p),
        ("set_values", c_void_p),
    )


# The result's type, then the arguments'.
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "bgme_version": (c_char_p,),
    "bgme_last_error": (c_char_p,),
    "bgme_process_create": (c_int, c_char_p, c_char_p, POINTER(c_void_p)),
    "bgme_process_destroy": (None, c_void_p),
    "bgme_process_check": (c_int, c_char_p, c_char_p),
    "bgme_evaluate_batch": (c_int, c_void_p, POINTER(Batch)),
    "bgme_process_name": (c_char_p, c_void_p),
    "bgme_process_backend": (c_char_p, c_void_p),
    "bgme_process_legs": (c_int, c_void_p),
    "bgme_process_incoming": (c_int, c_void_p),
    "bgme_process_pdg": (c_int, c_void_p, c_int),
    "bgme_process_mass": (c_double, c_void_p, c_int),
    "bgme_process_alpha_s_powers": (c_int, c_void_p, POINTER(c_int), POINTER(c_int)),
    "bgme_process_randoms": (c_int, c_void_p),
    "bgme_process_helicity_count": (c_size_t, c_void_p),
    "bgme_process_helicities": (c_int, c_void_p, c_size_t, c_void_p),
    "bgme_process_flow_count": (c_uint64, c_void_p),
    "bgme_process_flow": (c_int, c_void_p, c_uint64, c_void_p),
    "bgme_process_get_parameter": (c_int, c_void_p, c_char_p, POINTER(c_double)),
    "bgme_process_set_parameter": (c_int, c_void_p, c_char_p, c_double),
    "bgme_process_variable_name": (c_char_p, c_void_p, c_int),
    "bgme_process_fact": (c_int, c_void_p, c_int, POINTER(c_char_p), POINTER(c_char_p)),
    "bgme_process_add": (c_int, c_void_p, c_char_p),
    "bgme_process_subprocess_count": (c_int, c_void_p),
    "bgme_process_subprocess": (c_void_p, c_void_p, c_int),
    "bgme_process_find": (c_int, c_void_p, c_int, c_int, c_void_p, c_void_p),
    "bgme_process_equivalent": (c_int, c_void_p, c_int),
    "bgme_process_ordering_count": (c_size_t, c_void_p),
    "bgme_process_ordering": (c_int, c_void_p, c_size_t, c_void_p),
    "bgme_process_colour_matrix": (c_int, c_void_p, c_void_p),
    "bgme_process_set_parameters": (c_int, c_void_p, c_size_t, c_void_p, c_void_p),
    "bgme_process_propagator": (c_int, c_void_p, c_int, *[c_void_p] * 4),
    "bgme_process_resonance": (c_int, c_void_p, c_int, *[c_void_p] * 2),
    "bgme_process_order": (c_int, c_void_p, c_int, *[c_void_p] * 3),
    "bgme_process_particle": (c_int, c_void_p, c_int, *[c_void_p] * 4),
    "bgme_process_quantum_numbers": (c_int, c_void_p, c_int, *[c_void_p] * 3),
    "bgme_process_parameter_name": (c_char_p, c_void_p, c_int),
    "bgme_process_option_name": (c_char_p, c_void_p, c_int),
    "bgme_process_get_option": (c_int, c_void_p, c_char_p, c_char_p, c_size_t),
    "bgme_process_emit": (c_int, c_void_p, c_char_p, POINTER(c_char_p)),
    "bgme_model_pdg": (c_int, c_char_p, c_char_p, POINTER(c_int)),
    "bgme_model_card_options": (c_int, c_char_p, c_char_p, POINTER(c_char_p)),
    "bgme_text_destroy": (None, c_char_p),
}


@functools.cache
def library() -> ctypes.CDLL:
    """The library, with its functions declared."""
    opened = open_library(SONAME)
    if (found := opened.bgme_abi_version()) != ABI_VERSION:
        raise OSError(
            f"libbgme has ABI version {found}, but this package needs {ABI_VERSION}"
        )
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(opened, name)
        function.restype, function.argtypes = result, arguments
    return opened


def to_c(text: str) -> bytes:
    """Encode a string as a path would be, since options may hold one."""
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {text!r}")
    if "\0" in text:
        raise ValueError(f"null character in {text!r}")
    return os.fsencode(text)


def taken_text(text: c_char_p) -> str:
    """Decode a string that the library has allocated, and free it."""
    result = os.fsdecode(text.value or b"")
    library().bgme_text_destroy(text)
    return result


def last_error() -> str:
    """Why this thread's last failing call failed."""
    return str(library().bgme_last_error().decode(errors="replace"))


def check(status: int) -> None:
    """Raise Error if a call failed."""
    if status != Status.OK:
        error = Error(last_error())
        error.status = status
        raise error


def version() -> str:
    """The release of the library in use."""
    return os.fsdecode(library().bgme_version())
