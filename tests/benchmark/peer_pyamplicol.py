"""pyAmpliCol in full colour, in its two modes that generate a process ahead of time."""

from __future__ import annotations

import json
from pathlib import Path

from columns import checked_time
from programs import Cache, run
from rows import Row

DRIVER = Path(__file__).resolve().with_name("pyamplicol_driver.py")
VERSION = "from importlib.metadata import version; print(version('pyamplicol'))"


class PyAmpliCol:
    title = "pyAmpliCol"

    def __init__(self, python: Path, cache: Cache) -> None:
        self.python, self.cache = python, cache
        self.version = run(python, "-c", VERSION).strip()
        self.about = f"{self.version}, in the better of its modes and batch sizes"

    def modes(self, row: Row) -> list[str]:
        if row.model or row.settings:
            return []  # Its built-in model is the Standard Model, with no electron mass.
        # The compiled mode has no FFT for the colour sum, and falls behind as the colours grow.
        n_coloured = sum(leg[0] in "gudsct" for leg in row.legs)
        if n_coloured > 8:
            return ["recurrence"] if row.one_helicity else []
        return ["recurrence"] if row.legs.count("g") > 6 else ["recurrence", "compiled"]

    def prepare(self, row: Row, mode: str) -> Path:
        name = f"pyamplicol-{self.version}/{row.name}-{mode}"
        return self.cache.folder(name, lambda folder: self._generate(row, mode, folder))

    def time(self, row: Row, mode: str, seconds: float) -> float:
        job = {
            "process": str(self.prepare(row, mode) / "process"),
            "events": row.events,
            "seconds": seconds,
        }
        return checked_time(row, run(self.python, "-B", DRIVER, stdin=json.dumps(job)))

    def _generate(self, row: Row, mode: str, folder: Path) -> None:
        flags = ["--model=built-in-sm", "--color-accuracy=full", "--progress=off"]
        flags += [f"--execution-mode={mode}", "--workers=1", "--cores=1"]
        flags += ["--no-emit-api-bundle", "--no-validation"]
        if row.one_helicity:
            for leg in range(1, len(row.legs) + 1):
                key = f"process.selected_source_helicities.{leg}"
                flags.append(f"--set={key}={(-1) ** leg}")
        command = ["-m", "pyamplicol", "generate", row.process, "process", *flags]
        run(self.python, *command, cwd=folder, limit=self.cache.limit)
