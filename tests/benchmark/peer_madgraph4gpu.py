"""madgraph4gpu's standalone C++ for the CPU, in the builds that the user has made."""

from __future__ import annotations

import json
import shutil
import sys
import tempfile
from pathlib import Path

from columns import checked_time
from peer_madgraph import set_parameters
from programs import NoResult, run
from rows import Row

DRIVER = Path(__file__).resolve().with_name("madgraph4gpu_driver.py")


def double_precision_builds(root: Path) -> dict[str, dict[str, Path]]:
    """The libraries by process, such as gg_ttx, and by build, such as 512z_d_inl0_hrd0."""
    builds: dict[str, dict[str, Path]] = {}
    # Beside a library lies an empty file that names its build. USEBUILDDIR=1 adds a level.
    for tag in sorted(root.glob("*.sa/lib/**/.build.*_d_inl*")):
        build = "_".join(tag.name.removeprefix(".build.").split("_")[:4])
        for library in tag.parent.glob("libmg5amc_*_*_cpp.so"):
            process = library.name.removeprefix("libmg5amc_").removesuffix("_cpp.so")
            if (
                standalone(library) / "SubProcesses" / f"P1_Sigma_sm_{process}"
            ).is_dir():
                builds.setdefault(process, {})[build] = library
    return builds


def standalone(library: Path) -> Path:
    return next(folder for folder in library.parents if folder.suffix == ".sa")


class MadGraph4Gpu:
    title = "madgraph4gpu"

    def __init__(self, root: Path, timeout: int) -> None:
        self.builds, self.timeout = double_precision_builds(root), timeout
        if not self.builds:
            raise ValueError(
                f"{root} has no *.sa folder of the Standard Model that is built "
                "for the CPU with FPTYPE=d"
            )
        names = sorted({name for builds in self.builds.values() for name in builds})
        self.about = f"standalone C++, in the best of its batch sizes and builds ({', '.join(names)})"

    def modes(self, row: Row) -> list[str]:
        # The rows of the Standard Model have MadGraph's names for their processes.
        return list(self.builds.get(row.name, {}))

    def prepare(self, row: Row, mode: str) -> None:
        """The driver's call has no prototype, so the header must show that it is the right one."""
        header = standalone(self.builds[row.name][mode]) / "SubProcesses" / "fbridge.h"
        if not (header.exists() and "igraph" in header.read_text()):
            raise NoResult(f"too old a version: {header} has no argument igraph")

    def time(self, row: Row, mode: str, seconds: float) -> float:
        library = self.builds[row.name][mode]
        job = {"library": str(library), "events": row.events, "seconds": seconds}
        # The library reads ../Cards/param_card.dat, and the user's copy stays as it is.
        with tempfile.TemporaryDirectory() as folder:
            cards = Path(folder, "Cards")
            cards.mkdir()
            shutil.copyfile(
                standalone(library) / "Cards" / "param_card.dat",
                cards / "param_card.dat",
            )
            # bgme gives external tops no width.
            set_parameters(cards / "param_card.dat", row.settings | {"WT": "0"})
            command = sys.executable, "-B", DRIVER
            output = run(
                *command, stdin=json.dumps(job), cwd=cards, timeout=self.timeout
            )
        return checked_time(row, output)
