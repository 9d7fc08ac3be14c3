"""Read Les Houches event files into arrays. Their headers are often no valid XML."""

from __future__ import annotations

import dataclasses
import gzip
import html
import io
import os
import re
import zlib
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

MARK = re.compile(
    r"<(/?(?:event|header|LesHouchesEvents))(?:\s[^>]*)?(?<!/)>|(<!--|-->)"
)
NAME = r"""(?:\s[^>]*?)??\s(?:id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]*))[^>]*>"""
WEIGHT = re.compile(rf"<(?:wgt|weight){NAME}([^<]*)<")
DECLARATION = re.compile(rf"<weight(?:info)?{NAME}")
WEIGHT_LIST = re.compile(r"<weights(?:\s[^>]*)?>([^<]*)<")
EVENT_COLUMNS, PARTICLE_COLUMNS = 6, 13
INCOMING, OUTGOING = -1, 1


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Events:
    """The incoming and then the outgoing particles of each event. Shorter rows end in zeros."""

    momenta: NDArray[np.float64]  # (events, legs, 4), as (E, px, py, pz)
    pdg: NDArray[np.int32]  # (events, legs)
    helicities: NDArray[np.float64]  # (events, legs), with 9 for unknown
    colour_tags: NDArray[np.int32]  # (events, legs, 2)
    weight: NDArray[np.float64]
    scale: NDArray[np.float64]
    alpha_s: NDArray[np.float64]
    process_id: NDArray[np.int32]
    weights: dict[str, NDArray[np.float64]]  # Further ones by name, NaN where missing
    header: str  # All before the first event

    def __len__(self) -> int:
        return len(self.weight)

    def __repr__(self) -> str:
        return f"<bgme.Events: {len(self)} with up to {self.pdg.shape[1]} legs>"


def _numbers(line: str, count: int) -> list[float]:
    words = line.replace("D", "e").replace("d", "e").split()
    if len(words) < count:
        raise ValueError(f"expected {count} numbers in {line.strip()!r}")
    return [float(word) for word in words[:count]]


def _pieces(lines: Iterable[str]) -> Iterator[tuple[str, str]]:
    """All text, cut at line ends and at the marks that give a file its structure, with their names."""
    for line in lines:
        start = 0
        if "<" in line or ">" in line:
            for mark in MARK.finditer(line):
                yield "", line[start : mark.start()]
                yield mark[1] or mark[2], mark[0]
                start = mark.end()
        yield "", line[start:]


def _blocks(lines: Iterable[str], header: list[str]) -> Iterator[list[str]]:
    """The lines of each event, without its own tags."""
    block: list[str] | None = None
    skip_until = ""
    is_lhe = has_events = has_ended = False
    for mark, text in _pieces(lines):
        if skip_until:
            skip_until = "" if mark == skip_until else skip_until
        elif not mark:
            if block is not None and text.lstrip()[:1] not in ("", "#"):
                block.append(text)
        elif mark == "<!--":
            skip_until = "-->"
        elif mark == "header":
            skip_until = "/header"
        elif mark == "/event":
            if block is None:
                raise ValueError("an event has no opening <event>")
            yield block
            block = None
        elif block is not None and mark != "-->":
            raise ValueError("an event has no closing </event>")
        elif mark == "event":
            block, has_events, has_ended = [], True, False
        elif mark == "LesHouchesEvents":
            if has_events:
                raise ValueError("another file begins here, with a header of its own")
            is_lhe = True
        elif mark == "/LesHouchesEvents":
            has_ended = True
        if not has_events:
            header.append(text)
    if not is_lhe:
        raise ValueError("there is no <LesHouchesEvents>, so this is no LHE file")
    if not has_ended:
        raise ValueError("the file is cut off")


def _name(spellings: Iterable[str]) -> str:
    return html.unescape("".join(spellings))


def _further_weights(text: str, declared: list[str]) -> dict[str, float]:
    """A bare list has the declared names if they are as many, and else its positions."""
    found = {_name(name): value for *name, value in WEIGHT.findall(text)}
    listed = " ".join(WEIGHT_LIST.findall(text)).split()
    names = [name for name in declared if name not in found] if listed else []
    if len(names) != len(listed):
        names = [f"weights[{i}]" for i in range(len(listed))]
    found.update(zip(names, listed))
    return {name: _numbers(value, 1)[0] for name, value in found.items()}


def parse_lhe(lines: Iterable[str], name: str) -> Events:
    header: list[str] = []
    firsts, particles, counts = array("d"), array("d"), array("q")
    weights: dict[str, tuple[array[int], array[float]]] = {}
    declared: list[str] = []
    try:
        for block in _blocks(lines, header):
            if not counts:
                declared = list(map(_name, DECLARATION.findall("".join(header))))
            first = _numbers(block[0] if block else "", EVENT_COLUMNS)
            if not 0 <= first[0] < len(block):
                raise ValueError(f"the event does not have its {first[0]:g} particles")
            end = 1 + int(first[0])
            rows = [_numbers(line, PARTICLE_COLUMNS) for line in block[1:end]]
            legs = [r for side in (INCOMING, OUTGOING) for r in rows if r[1] == side]
            for key, value in _further_weights("".join(block[end:]), declared).items():
                places, values = weights.setdefault(key, (array("q"), array("d")))
                places.append(len(counts))
                values.append(value)
            for leg in legs:
                particles.extend(leg)
            firsts.extend(first)
            counts.append(len(legs))
    except (ValueError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{name}, after {len(counts)} events: {error}") from None

    table = np.zeros((len(counts), max(counts, default=0), PARTICLE_COLUMNS))
    is_leg = np.arange(table.shape[1]) < np.array(counts)[:, None]
    table[is_leg] = np.array(particles).reshape(-1, PARTICLE_COLUMNS)
    columns = np.array(firsts).reshape(-1, EVENT_COLUMNS).T.copy()
    further = {key: np.full(len(counts), np.nan) for key in weights}
    for key, (places, values) in weights.items():
        further[key][np.array(places)] = values
    return Events(
        momenta=np.ascontiguousarray(table[..., [9, 6, 7, 8]]),
        pdg=table[..., 0].astype(np.int32),
        helicities=table[..., 12].copy(),
        colour_tags=table[..., 4:6].astype(np.int32),
        weight=columns[2],
        scale=columns[3],
        alpha_s=columns[5],
        process_id=columns[1].astype(np.int32),
        weights=further,
        header="".join(header),
    )


def read_lhe(path: str | os.PathLike[str]) -> Events:
    """All events of an LHE file, which may be gzipped. Resonances are left out."""
    with open(path, "rb") as file:
        start = file.peek()
        if start.startswith(b"\x89HDF"):
            raise ValueError(
                f"{path} is an HDF5 file, and read_lhe reads only LHE's text"
            )
        data: Any = gzip.open(file) if start.startswith(b"\x1f\x8b") else file
        with io.TextIOWrapper(data, "utf-8-sig", "replace") as lines:
            return parse_lhe(lines, os.fspath(path))
