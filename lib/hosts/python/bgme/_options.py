"""Keywords as the library's strings of key=value pairs."""

from __future__ import annotations

import numbers
import os
import re
from collections.abc import Mapping

import numpy as np

PAIR = re.compile(r'([^\s,=]+)\s*=\s*(?:"([^"]*)"|([^\s,]*))')


def _word(key: str, value: object) -> str:
    if isinstance(value, (np.generic, np.ndarray)):
        value = value.tolist()
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real):
        return repr(float(value))
    if isinstance(value, (str, os.PathLike)):
        return os.fsdecode(value)
    if isinstance(value, (list, tuple)):
        return "+".join(_word(key, item) for item in value)
    raise TypeError(
        f"{key} must be a number, a string, a path or a list, not {type(value).__name__}"
    )


def joined(text: str, keywords: Mapping[str, object]) -> str:
    """The text with the keywords after it, where they win. None stands for the default."""
    if not isinstance(text, str):
        raise TypeError(f"options must be a string or keywords, not {text!r}")
    pairs = [text] if text else []
    for key, value in keywords.items():
        if value is None:
            continue
        word = _word(key, value)
        if '"' in word or not re.fullmatch(r'[^\s,="]+', key):
            raise ValueError(f"{key}={word} cannot be written as an option")
        is_plain = re.fullmatch(r"[^\s,=]+", word)
        pairs.append(f"{key}={word}" if is_plain else f'{key}="{word}"')
    return " ".join(pairs)
