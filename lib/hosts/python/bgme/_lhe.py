"""Read Les Houches event files into arrays. Their headers are often no valid XML."""

from __future__ import annotations

import dataclasses
import gzip
import os
import re
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

BEGINNING = re.compile(r"\s*<event(?:\s[^>]*)?>")
WEIGHT = re.compile(r"""<wgt\s[^>]*?\bid\s*=\s*(['"]?)(.*?)\1(?:\s[^>]*)?>([^<]*)<""")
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
    weights: dict[str, NDArray[np.float64]]  # Those of <rwgt>, NaN where one is missing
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


def _blocks(lines: Iterable[str], header: list[str]) -> Iterator[list[str]]:
    """The lines of each event, without its own tags."""
    block: list[str] | None = None
    is_lhe = is_in_header = has_events = has_ended = False
    for line in lines:
        if block is None and not is_in_header and (tag := BEGINNING.match(line)):
            block, line, has_events, has_ended = [], line[tag.end() :], True, False
        if block is not None:
            text, end, line = line.partition("</event>")
            if text.strip() and not text.lstrip().startswith("#"):
                block.append(text)
            if not end:
                continue
            yield block
            block = None
        if not has_events:
            header.append(line)
            is_lhe = is_lhe or "<LesHouchesEvents" in line
            is_in_header = (
                is_in_header or "<header>" in line
            ) and "</header>" not in line
        elif "<LesHouchesEvents" in line:
            raise ValueError("another file begins here, with a header of its own")
        has_ended = has_ended or "</LesHouchesEvents" in line
    if not is_lhe:
        raise ValueError("there is no <LesHouchesEvents>, so this is no LHE file")
    if not has_ended:
        raise ValueError("the file is cut off")


def parse_lhe(lines: Iterable[str], name: str) -> Events:
    header: list[str] = []
    firsts, particles, counts = array("d"), array("d"), array("q")
    weights: dict[str, tuple[array[int], array[float]]] = {}
    try:
        for block in _blocks(lines, header):
            first = _numbers(block[0] if block else "", EVENT_COLUMNS)
            if not 0 <= first[0] < len(block):
                raise ValueError(f"the event does not have its {first[0]:g} particles")
            end = 1 + int(first[0])
            rows = [_numbers(line, PARTICLE_COLUMNS) for line in block[1:end]]
            legs = [r for side in (INCOMING, OUTGOING) for r in rows if r[1] == side]
            for _, key, value in WEIGHT.findall("".join(block[end:])):
                places, values = weights.setdefault(key, (array("q"), array("d")))
                places.append(len(counts))
                values.extend(_numbers(value, 1))
            for leg in legs:
                particles.extend(leg)
            firsts.extend(first)
            counts.append(len(legs))
    except (ValueError, EOFError) as error:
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
        opener: Any = gzip.open if file.read(2) == b"\x1f\x8b" else open
    with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
        return parse_lhe(lines, os.fspath(path))
