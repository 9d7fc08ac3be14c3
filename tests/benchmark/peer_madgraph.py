"""MadGraph5_aMC@NLO's standalone Fortran, which takes one event a call."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from columns import checked_time
from models import Models
from programs import Cache, NoResult, run
from rows import Row

DRIVER = Path(__file__).resolve().with_name("madgraph_driver.f90")
# The standalone makefile does not optimise at all.
FLAGS = ["-O3", "-ffast-math", "-march=native"]
# With more legs, generation takes hours.
MOST_LEGS = 8


def set_parameters(card: Path, settings: dict[str, str]) -> None:
    """The card names each parameter in a comment."""
    text = card.read_text()
    for name, value in settings.items():
        text = re.sub(rf"\S+(?= # {name}\s)", value, text)
    card.write_text(text)


class MadGraph:
    title = "MadGraph"

    def __init__(self, program: Path, cache: Cache, models: Models) -> None:
        self.program, self.cache, self.models = program, cache, models
        facts = (program.resolve().parents[1] / "VERSION").read_text()
        self.version = re.findall(r"version\s*=\s*([\w.]+)", facts)[0]
        self.about = f"{self.version}, standalone, gfortran {' '.join(FLAGS)}"

    def modes(self, row: Row) -> list[str]:
        if row.model and not self.models.folder(row.model):
            return []  # MadGraph would download it.
        return [] if len(row.legs) > MOST_LEGS else [""]

    def prepare(self, row: Row, mode: str) -> Path:
        name = f"madgraph-{self.version}/{row.name}"
        return self.cache.folder(name, lambda folder: self._generate(row, folder))

    def time(self, row: Row, mode: str, seconds: float) -> float:
        folder = self.prepare(row, mode)
        numbers = [seconds, len(row.legs), len(row.events)]
        numbers += [number for event in row.events for number in event]
        stdin = "\n".join(map(str, numbers)) + "\n"
        output = run(folder / "driver", stdin=stdin, cwd=folder / "code" / "Cards")
        return checked_time(row, output)

    def _model(self, row: Row, folder: Path) -> str:
        if not row.model:
            return "sm-lepton_masses" if "Me" in row.settings else "sm"
        # A copy, because MadGraph writes to it. It drops the vertices that the restriction
        # makes zero, so the row's coefficients go there, and it computes no others.
        name, _, restriction = row.model.partition("-")
        shutil.copytree(str(self.models.folder(name)), folder / name)
        card = folder / name / f"restrict_{restriction or 'default'}.dat"
        set_parameters(card, row.settings)
        return f"./{row.model}"

    def _generate(self, row: Row, folder: Path) -> None:
        (folder / "commands").write_text(
            "set auto_update 0\nset auto_convert_model T\n"
            f"import model {self._model(row, folder)}\n"
            f"generate {row.process}\noutput standalone code -nojpeg\n"
        )
        run(self.program, "commands", cwd=folder, limit=self.cache.limit)
        code = folder / "code"
        if not (matrix := list(code.glob("SubProcesses/P*/matrix.f"))):
            raise NoResult("MadGraph wrote no matrix.f")

        # bgme gives external tops no width.
        set_parameters(code / "Cards" / "param_card.dat", row.settings | {"WT": "0"})

        sources = [DRIVER, *matrix, *sorted(code.glob("Source/DHELAS/*.f"))]
        dialect = ["-w", "-ffixed-line-length-132"]
        link: list[str | Path] = [code / "lib" / "libmodel.a", "-o", folder / "driver"]
        command: list[str | Path] = ["gfortran", *FLAGS, *dialect, *sources, *link]
        run(*command, cwd=folder, limit=self.cache.limit)
