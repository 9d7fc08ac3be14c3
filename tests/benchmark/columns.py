"""What a column of the table must do, and those that need no generated code."""

from __future__ import annotations

import json
import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from models import BUILT_IN, Models
from programs import NoResult, run
from rows import Row

# Loose enough for rounded parameters, and tight enough to expose an approximate colour sum.
TOLERANCE = 1e-6


class Column(Protocol):
    title: str
    about: str

    def modes(self, row: Row) -> list[str]:
        """The ways to compute a row, of which the fastest counts. Empty if there is none."""

    def prepare(self, row: Row, mode: str) -> object:
        """Generate what a mode needs, unless that is cached."""

    def time(self, row: Row, mode: str, seconds: float) -> float:
        """CPU microseconds per event, from about `seconds` of evaluation."""


def check(row: Row, values: list[float]) -> None:
    if not all(0 < value < math.inf for value in values):
        raise NoResult("its values are not positive and finite")
    for value, expected in zip(values, row.values):
        if abs(value / expected - 1) > TOLERANCE:
            raise NoResult(f"it gives {value:.9g} for the reference's {expected:.9g}")


def checked_time(row: Row, output: str) -> float:
    """Read a peer's driver, which ends by printing each event's value and then the time."""
    *values, time = map(float, output.split()[-len(row.events) - 1 :])
    check(row, values)
    return time


@dataclass
class Bgme:
    title: str
    about: str
    tool: Path
    timeout: int
    models: Models
    options: str = ""
    flags: list[str] = field(default_factory=list)

    def modes(self, row: Row) -> list[str]:
        return [""]

    def model(self, row: Row) -> str | Path:
        return row.model if row.model in BUILT_IN else self.models.converted(row.model)

    def row_options(self, row: Row) -> str:
        options = [f'model="{model}"'] if (model := self.model(row)) else []
        options += [f"{key}={value}" for key, value in row.settings.items()]
        if row.one_helicity:
            options.append("helicity=sampled")
        return " ".join(options)

    def prepare(self, row: Row, mode: str) -> None:
        """The tests hold bgme to the reference, but they have not seen the user's models."""
        if self.model(row):
            table = "".join(" ".join(map(str, event)) + "\n" for event in row.events)
            flags = ["--process", row.process, "--options", self.row_options(row)]
            output = run(self.tool, "eval", *flags, stdin=table, timeout=self.timeout)
            check(row, [float(word) for word in output.split()])

    def time(self, row: Row, mode: str, seconds: float) -> float:
        flags = ["--options", f"{self.row_options(row)} {self.options}", *self.flags]
        command = ["bench", row.process, "--json", "--seconds", str(seconds), *flags]
        result = json.loads(run(self.tool, *command, timeout=self.timeout))
        return float(result["variants"][0]["cpu_us_per_event"])


class ConvertedSm(Bgme):
    def modes(self, row: Row) -> list[str]:
        return [] if row.model or row.one_helicity else [""]

    def model(self, row: Row) -> Path:
        return self.models.converted("sm")
