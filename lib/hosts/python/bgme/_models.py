"""UFO folders in place of model files."""

from __future__ import annotations

import contextlib
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

PAIR = re.compile(r'([^\s,=]+)\s*=\s*(?:"([^"]*)"|([^\s,]*))')
BUILT_IN = {"sm", "qed", "abc", "heft"}


def is_ufo(model: str) -> bool:
    """A dash and the name of a restriction may follow the folder, as in MadGraph."""
    if model.lower() in BUILT_IN or Path(model).is_file():
        return False
    return any(
        Path(name, "particles.py").is_file()
        for name in (model, model.rpartition("-")[0] or model)
    )


@contextlib.contextmanager
def with_model_files(options: str) -> Iterator[str]:
    """The options with each UFO converted, for as long as the library needs to read them."""
    with contextlib.ExitStack() as files:

        def converted(pair: re.Match[str]) -> str:
            model = pair[2] or pair[3] or ""
            if pair[1].lower() != "model" or not is_ufo(model):
                return pair[0]
            import bgme_ufo

            file = files.enter_context(tempfile.NamedTemporaryFile(suffix=".bgme"))
            file.write(bgme_ufo.convert(model).encode())
            file.flush()
            return f'model="{file.name}"'

        yield PAIR.sub(converted, options)
