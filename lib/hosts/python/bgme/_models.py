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


def _content(path: str) -> bytes | None:
    """None for what cannot be read, or not twice."""
    with contextlib.suppress(OSError):
        if Path(path).is_file():
            return Path(path).read_bytes()
    return None


@contextlib.contextmanager
def with_model_files(
    options: str, kept: dict[str, bytes] | None = None
) -> Iterator[str]:
    """The options with each UFO converted, for as long as the library needs to read them.

    `kept` receives what each model and card held. What it has already takes the place of its file,
    which may have changed or gone since.
    """
    texts = {} if kept is None else kept
    unread = []
    with contextlib.ExitStack() as files:

        def converted(pair: re.Match[str]) -> str:
            key, path = pair[1].lower(), pair[2] or pair[3] or ""
            if key != "param_card" and (key != "model" or path.lower() in BUILT_IN):
                return pair[0]
            if path not in texts and key == "model" and is_ufo(path):
                import bgme_ufo

                texts[path] = bgme_ufo.convert(path).encode()
            if path not in texts:
                unread.append(path)
                return pair[0]
            if texts[path] == _content(path):
                return pair[0]
            file = files.enter_context(tempfile.NamedTemporaryFile(suffix=".bgme"))
            file.write(texts[path])
            file.flush()
            return f'{key}="{file.name}"'

        yield PAIR.sub(converted, options)
    if kept is not None:
        kept.update((p, text) for p in unread if (text := _content(p)) is not None)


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
    if isinstance(card, os.PathLike) or os.path.isfile(card):
        raise ValueError(
            f"card_options takes a card's text; for the file {card}, use the option `param_card`"
        )
    options = c_char_p()
    with _readable(model) as readable:
        check(library().bgme_model_card_options(readable, to_c(card), byref(options)))
    return taken_text(options)
