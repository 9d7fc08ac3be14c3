"""Open libbgme-generator and declare its C interface, as generator.h does."""

from __future__ import annotations

import ctypes
import functools
import os
from ctypes import (
    CFUNCTYPE,
    POINTER,
    c_char_p,
    c_double,
    c_int,
    c_size_t,
    c_uint64,
    c_void_p,
)
from typing import Any

from bgme._library import ABI_VERSION, Error, Status
from bgme._location import get_library_dir

SONAME = f"libbgme-generator.so.{ABI_VERSION}"

Doubles = POINTER(c_double)
Monitor = CFUNCTYPE(c_int, c_void_p, c_void_p)
Sink = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t)
Gather = CFUNCTYPE(c_int, c_void_p, c_void_p, c_size_t, c_void_p)
Cut = CFUNCTYPE(c_int, c_void_p, c_int, POINTER(c_int), Doubles)
Scales = CFUNCTYPE(None, c_void_p, c_int, POINTER(c_int), Doubles, Doubles, Doubles)

# The result's type, then the arguments'.
# fmt: off
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "bgme_generator_last_error": (c_char_p,),
    "bgme_generator_create": (c_int, c_char_p, c_char_p, c_char_p, POINTER(c_void_p)),
    "bgme_generator_destroy": (None, c_void_p),
    "bgme_generator_set_monitor": (c_int, c_void_p, Monitor, c_void_p),
    "bgme_generator_set_cut": (c_int, c_void_p, Cut, c_void_p),
    "bgme_generator_set_scales": (c_int, c_void_p, Scales, c_void_p),
    "bgme_generator_set_ranks": (c_int, c_void_p, c_int, c_int, Gather, c_void_p),
    "bgme_generator_process": (c_void_p, c_void_p),
    "bgme_generator_integrate": (c_int, c_void_p),
    "bgme_generator_save": (c_int, c_void_p, Sink, c_void_p),
    "bgme_generator_load": (c_int, c_void_p, c_char_p, c_size_t),
    "bgme_generator_write_lhe": (c_int, c_void_p, c_uint64, Sink, c_void_p),
    "bgme_generator_write_lheh5": (c_int, c_void_p, c_uint64, c_char_p),
    "bgme_generator_result": (c_int, c_void_p, c_char_p, Doubles),
    "bgme_generator_rambo": (c_int, c_uint64, c_uint64, c_double, c_int, *[c_void_p] * 3),
    "bgme_generator_pdf_create": (c_int, c_char_p, POINTER(c_void_p)),
    "bgme_generator_pdf_destroy": (None, c_void_p),
    "bgme_generator_pdf_evaluate": (c_int, c_void_p, c_int, c_double, c_double, Doubles, Doubles),
}
# fmt: on


@functools.cache
def generator_library() -> ctypes.CDLL:
    """The library that lies beside libbgme, with its functions declared."""
    opened = ctypes.CDLL(os.path.join(get_library_dir(), SONAME))
    for name, (result, *arguments) in PROTOTYPES.items():
        function = getattr(opened, name)
        function.restype, function.argtypes = result, arguments
    return opened


def check(status: int) -> None:
    """Raise Error if a call of this library failed."""
    if status != Status.OK:
        message = generator_library().bgme_generator_last_error()
        error = Error(message.decode(errors="replace"))
        error.status = status
        raise error
