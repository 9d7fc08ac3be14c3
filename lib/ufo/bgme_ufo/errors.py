"""The two ways in which a part of a model can fail."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager


class ModelError(ValueError):
    """The model cannot be converted. The message is one line that names the place."""


class Malformed(Exception):
    """A ModelError that does not know its place yet."""


class Unsupported(Exception):
    """Valid UFO that the model file cannot express. The message completes "it has ..."."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Give the errors of a block their place, unless they have one."""
    try:
        yield
    except Malformed as error:
        raise ModelError(printable(f"{place}: {error}")) from None
    except (RecursionError, MemoryError):
        raise ModelError(
            printable(f"{place}: it is too long or nested too deeply")
        ) from None


def printable(text: str) -> str:
    """One line, whatever a model's names hold."""
    return "".join(c if c.isprintable() else "?" for c in text)
