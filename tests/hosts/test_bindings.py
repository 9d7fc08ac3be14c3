"""The bindings against the headers: what is added there must be bound, or be listed here."""

from __future__ import annotations

import ctypes
import re
from pathlib import Path
from typing import Any

import pytest
from support import SOURCE

import bgme
from bgme import _generator, _generator_library, _library, _sampler

INCLUDE = SOURCE / "include" / "bgme"
PACKAGE = "".join(file.read_text() for file in Path(bgme.__file__).parent.glob("*.py"))
FORTRAN = (INCLUDE / "bgme.f90").read_text()

# For each kind of C type, those of ctypes and Fortran.
TYPES: dict[str, tuple[Any, str]] = {
    "void": (None, ""),
    "int": (ctypes.c_int, "integer(c_int)"),
    "bgme_status": (ctypes.c_int, "integer(c_int)"),
    "double": (ctypes.c_double, "real(c_double)"),
    "size_t": (ctypes.c_size_t, "integer(c_size_t)"),
    "ptrdiff_t": (ctypes.c_ssize_t, "integer(c_intptr_t)"),
    "int64_t": (ctypes.c_int64, "integer(c_int64_t)"),
    "uint64_t": (ctypes.c_uint64, "integer(c_int64_t)"),
    "*": (ctypes.c_void_p, "type(c_ptr)"),
}


def header(name: str) -> str:
    return re.sub(r"/\*.*?\*/|#.*?\n", "", (INCLUDE / name).read_text(), flags=re.S)


def kind(declaration: str) -> str:
    return "*" if "*" in declaration else declaration.split()[0]


def functions(*names: str) -> dict[str, list[str]]:
    """The kinds of each function's result and arguments."""
    text = "".join(map(header, names))
    found = re.findall(r"BGME_API ([^(;]*?)(\w+)\((.*?)\);", text, re.S)
    assert len(found) == text.count("BGME_API") > 0
    return {
        name: [kind(result)] + [kind(a) for a in arguments.split(",") if a != "void"]
        for result, name, arguments in found
    }


def fields(name: str, struct: str) -> list[tuple[str, str]]:
    [body] = re.findall(rf"struct {struct} {{(.*?)}}", header(name), re.S)
    return [(re.findall(r"\w+", line)[-1], kind(line)) for line in body.split(";")[:-1]]


def constants(text: str) -> dict[str, int]:
    return {name: int(n) for name, n in re.findall(r"(BGME_\w+) = (\d+)", text)}


def plain(declared: Any) -> Any:
    """A type of ctypes, with all pointers as one."""
    is_number = declared in [ctype for ctype, _ in TYPES.values()]
    return declared if is_number else ctypes.c_void_p


def test_python_declares_and_uses_every_function() -> None:
    wanted = functions(*(file.name for file in INCLUDE.glob("*.h")))
    for name in "bgme_abi_version", "bgme_evaluate", "bgme_card_options":
        del wanted[
            name
        ]  # The first needs no prototype, and others can do what these do.
    declared = _library.PROTOTYPES | _sampler.PROTOTYPES | _generator_library.PROTOTYPES
    assert {name: list(map(plain, types)) for name, types in declared.items()} == {
        name: [TYPES[k][0] for k in kinds] for name, kinds in wanted.items()
    }
    assert [name for name in wanted if not re.search(rf"\.{name}\b", PACKAGE)] == []


@pytest.mark.parametrize(
    ("file", "name", "struct"),
    [
        ("bgme.h", "bgme_batch", _library.Batch),
        ("sampling.h", "bgme_sampler_batch", _sampler.SamplerBatch),
    ],
)
def test_python_has_every_field(file: str, name: str, struct: Any) -> None:
    wanted = fields(file, name)
    assert list(struct._fields_) == [(field, TYPES[k][0]) for field, k in wanted]
    offered = (
        bgme.Process("g g > g g")._entries() if file == "bgme.h" else _sampler.ENTRIES
    )
    arrays = {field for field, k in wanted if k == "*"}
    assert set(offered) == arrays - {"momenta", "stream", "parameter_sets"}


def test_python_has_every_constant() -> None:
    assert constants(header("bgme.h")) == {
        **{f"BGME_{status.name}": status for status in bgme.Status},
        **{f"BGME_EVENT_{status.name}": status for status in bgme.EventStatus},
        "BGME_MEMORY_HOST": 0,
        "BGME_MEMORY_DEVICE": _library.MEMORY_DEVICE,
    }


def test_python_has_every_result_of_the_generator() -> None:
    generator = bgme.Generator("e+ e- > mu+ mu-", sqrt_s=50)
    result = _generator_library.generator_library().bgme_generator_result
    with pytest.raises(bgme.Error, match="the results are") as raised:
        _generator_library.check(result(generator._handle, b"?", ctypes.c_double()))
    assert str(raised.value).partition("results are")[2].split() == _generator.RESULTS


def test_fortran_has_all_of_bgme_h() -> None:
    public = re.findall(
        r"\w+", " ".join(re.findall(r"^ +public ::(.*)", FORTRAN, re.M))
    )
    left_out = {"bgme_abi_version", "bgme_card_options"}
    assert set(public) == set(functions("bgme.h")) - left_out
    assert constants(FORTRAN) == constants(header("bgme.h"))
    [batch] = re.findall(r":: bgme_batch\n(.*?)end type", FORTRAN, re.S)
    assert re.findall(r"(\S+) :: (\w+)", batch) == [
        (TYPES[k][1], field) for field, k in fields("bgme.h", "bgme_batch")
    ]


def test_cpp_wraps_every_function_of_a_handle() -> None:
    called = set(re.findall(r"(bgme_\w+)\(", (INCLUDE / "bgme.hpp").read_text()))
    left_out = {
        "bgme_version",
        "bgme_abi_version",
        "bgme_card_options",
        "bgme_evaluate",
    }
    assert set(functions("bgme.h")) - called == left_out
