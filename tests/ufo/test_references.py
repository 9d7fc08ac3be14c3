"""Public UFO models against MadGraph's values.

BGME_UFO_MODELS names a folder with the models that the reference files name, each in
a folder of its own name. Neither is part of this project.
"""

import os
import re
import unittest
from pathlib import Path

from commands import ModelTest

MODELS = os.environ.get("BGME_UFO_MODELS")
SHARED = os.environ.get("BGME_SHARED_DIR")
REFERENCE = Path(SHARED or "", "reference", "ufo")


def header(text, key):
    return re.findall(rf"^# {key}: *(.*\S)", text, re.MULTILINE)


@unittest.skipUnless(MODELS and Path(MODELS).is_dir(), "no BGME_UFO_MODELS")
@unittest.skipUnless(SHARED and REFERENCE.is_dir(), "no reference/ufo")
class References(ModelTest):
    def test_every_file(self):
        files = sorted(REFERENCE.glob("*.txt"))
        self.assertTrue(files)
        for file in files:
            with self.subTest(file.stem):
                self.check(file.read_text())

    def check(self, text):
        (process,), (model,) = header(text, "process"), header(text, "model")
        card = REFERENCE / "cards" / f"{model}.dat"
        rows = [line.split() for line in re.findall(r"^[^#\n].*", text, re.MULTILINE)]
        self.assertTrue(rows)
        got = self.evaluate(
            Path(MODELS, model.partition("-")[0]),
            "".join(" ".join(row[:-1]) + "\n" for row in rows),
            f"--process={process}",
            options=" ".join([f'param_card="{card}"', *header(text, "set")]),
        )
        # A mixing matrix that is rounded to 1e-7 makes the value depend on the gauge.
        tolerance = 1e-6 if header(text, "gauge") else 1e-9
        self.assert_close(got, [float(row[-1]) for row in rows], tolerance)
