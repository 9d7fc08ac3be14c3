"""The model file's rules for names."""

from __future__ import annotations

import re

from .errors import Malformed
from .source import shortened

_FORBIDDEN = re.compile(r"[^A-Za-z0-9_+\-~*'.]")
_MAX_LENGTH = 63


def parameter_name(name: str) -> str:
    if not (name.isascii() and name.isidentifier() and len(name) <= _MAX_LENGTH):
        raise Malformed(
            f"'{shortened(name)}' is not up to {_MAX_LENGTH} letters, digits and _, with no digit first"
        )
    return name


def checked_name(name: object) -> str:
    """For names that cards and processes must spell as the model does."""
    if not isinstance(name, str) or name != sanitised_name(name):
        raise Malformed(
            f"'{shortened(str(name))}' is not 1 to {_MAX_LENGTH} letters, digits and _+-~*'."
        )
    return name


def sanitised_name(name: str) -> str:
    return _FORBIDDEN.sub("_", name)[:_MAX_LENGTH] or "_"


def refusal(reason: str) -> str:
    """A `refuse` line. The reason may quote the model."""
    return "refuse " + re.sub(r"[^ -~]|#", "?", reason)[:120]
