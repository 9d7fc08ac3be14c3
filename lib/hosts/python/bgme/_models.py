"""Models: UFO folders in place of their files, and what can be asked without a process."""

from __future__ import annotations

import contextlib
import os
import re
import tempfile
from collections.abc import Iterator
from ctypes import byref, c_char_p, c_int
from pathlib import Path

from bgme._library import check, library, taken_text, to_c
from bgme._options import PAIR, joined

BUILT_IN = {"sm", "qed", "abc", "heft"}


def is_ufo(model: str) -> bool:
    """A dash and the name of a restriction may follow the folder, as in MadGraph."""
    if model.lower() in BUILT_IN or Path(model).is_file():
        return False
    return any(
        Path(name, "particles.py").is_file()
        for name in (model, model.rpartition("-")[0] or model)
    )


@contextlib.contextmanager
def with_model_files(options: str) -> Iterator[str]:
    """The options with each UFO converted, for as long as the library needs to read them."""
    with contextlib.ExitStack() as files:

        def converted(pair: re.Match[str]) -> str:
            model = pair[2] or pair[3] or ""
            if pair[1].lower() != "model" or not is_ufo(model):
                return pair[0]
            import bgme_ufo

            file = files.enter_context(tempfile.NamedTemporaryFile(suffix=".bgme"))
            file.write(bgme_ufo.convert(model).encode())
            file.flush()
            return f'model="{file.name}"'

        yield PAIR.sub(converted, options)


@contextlib.contextmanager
def _readable(model: str | os.PathLike[str]) -> Iterator[bytes]:
    with with_model_files(joined("", {"model": model})) as pair:
        yield to_c(pair.partition("=")[2].strip('"'))


def pdg(name: str, model: str | os.PathLike[str] = "sm") -> int:
    """The PDG code of a particle such as "t~"."""
    code = c_int()
    with _readable(model) as readable:
        check(library().bgme_model_pdg(readable, to_c(name), byref(code)))
    if not code.value:
        raise ValueError(f"the model {model} has no particle {name!r}")
    return code.value


def card_options(card: str, model: str | os.PathLike[str] = "sm") -> str:
    """The text of an SLHA card as options. For a file, there is the option `param_card`."""
    options = c_char_p()
    with _readable(model) as readable:
        check(library().bgme_model_card_options(readable, to_c(card), byref(options)))
    return taken_text(options)
