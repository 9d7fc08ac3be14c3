"""The UFO models in a folder that the user names. They are not part of this project."""

from __future__ import annotations

import sys
from dataclasses import dataclass, field
from pathlib import Path

from programs import run

CONVERTER = Path(__file__).resolve().parents[2] / "lib" / "ufo"
BUILT_IN = ("", "heft")


@dataclass
class Models:
    """A model is named as in MadGraph: by its folder, or as FOLDER-RESTRICTION."""

    root: Path | None
    output: Path
    files: dict[str, Path] = field(default_factory=dict)

    def folder(self, model: str) -> Path | None:
        folder = self.root and self.root / model.partition("-")[0]
        return folder if folder and folder.is_dir() else None

    def converted(self, model: str) -> Path:
        """Once in each run, since the converter may have changed since the last."""
        if model not in self.files:
            assert self.root
            file = self.output.absolute() / f"{model}.bgme"
            command = ["-B", "-m", "bgme_ufo", str(self.root / model), "-o", str(file)]
            run(sys.executable, *command, cwd=CONVERTER)
            self.files[model] = file
        return self.files[model]
