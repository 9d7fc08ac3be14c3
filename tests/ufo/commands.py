"""Runs the converter (BGME_UFO, a command line) and the tool (BGME_TOOL, a path)."""

import os
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path


class ModelTest(unittest.TestCase):
    """Converts each model once for all tests of a class."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)

    def converted(self, ufo):
        file = self.folder / f"{ufo.name}.model"
        if not file.exists():
            command = [*shlex.split(os.environ["BGME_UFO"]), ufo, "-o", file]
            run = subprocess.run(command, capture_output=True, text=True, check=False)
            self.assertEqual(run.returncode, 0, run.stderr)
        return file

    def run_eval(self, ufo, events, *flags, options=""):
        options = f'model="{self.converted(ufo)}" {options}'
        return subprocess.run(
            [os.environ["BGME_TOOL"], "eval", "--options", options, *flags],
            input=events,
            capture_output=True,
            text=True,
            check=False,
        )

    def evaluate(self, ufo, events, *flags, options=""):
        """All numbers that `bgme eval` prints, in one list."""
        run = self.run_eval(ufo, events, *flags, options=options)
        self.assertEqual(run.returncode, 0, run.stderr)
        return [float(word) for word in run.stdout.split()]

    def assert_close(self, got, want, tolerance):
        self.assertEqual(len(got), len(want))
        for index, (a, b) in enumerate(zip(got, want)):
            if not abs(a - b) < tolerance * abs(b):  # Fails on NaN, and on 0 = 0.
                self.fail(f"value {index}: got {a:.17g}, want {b:.17g}")
