"""Run the worked examples in examples/python, and check their physics."""

import re
import sys
from pathlib import Path

import pytest
from support import EXAMPLES, SOURCE, run

import bgme

MODEL = SOURCE / "tests/reference/models/effective.bgme"


def numbers(name: str, folder: Path, *arguments: str | Path) -> list[list[float]]:
    """What an example prints after the label of each line. It must also leave its plot."""
    script = EXAMPLES / "python" / f"{name}.py"
    output = run(sys.executable, script, *arguments, cwd=folder, MPLBACKEND="agg")
    assert (folder / f"{name}.png").read_bytes().startswith(b"\x89PNG")
    return [
        [float(word) for word in re.findall(r" (\d\S*)(?= [+pG])", line)]
        for line in output.splitlines()
    ]


def test_top_mass(tmp_path: Path) -> None:
    [[mass, error]] = numbers("top_mass", tmp_path)
    # Each of 600 Breit-Wigner masses has the information 2 / width^2.
    assert error == pytest.approx(1.48 / 1200**0.5, rel=0.2)
    assert abs(mass - 172.5) < 3 * error


def test_smeft_weights(tmp_path: Path) -> None:
    bgme.Generator("g g > t t~", sqrt_s=1500).write(tmp_path / "tops.lhe.gz", 4000)
    _, [dipole], _, _ = numbers("smeft_weights", tmp_path, "tops.lhe.gz", MODEL)
    options = {"model": MODEL, "cT": 0.3, "cG": 0, "cGdual": 0, "cTdual": 0, "cO": 0}
    direct = bgme.Generator("g g > t t~ QED=0 HIG=0 NP<=1", "sqrt_s=1500", options)
    assert dipole == pytest.approx(direct.integrate()["cross_section_pb"], rel=0.05)


def test_z_jets(tmp_path: Path) -> None:
    (one, one_error), (two, two_error) = numbers("z_jets", tmp_path)
    assert one_error < 0.02 * one and two_error < 0.02 * two
    flat = bgme.Generator(
        "u u~ > z g", sqrt_s=500, pt_min=30, eta_max=5, phase_space="rambo"
    )
    # The branching ratio, of which the window holds 97% and the photon adds 2%.
    assert one == pytest.approx(flat.integrate()["cross_section_pb"] * 0.0344, rel=0.06)


def test_the_manual(tmp_path: Path) -> None:
    manual = (SOURCE / "docs/python.md").read_text()
    blocks = re.findall(r"^```python\n(.*?)^```", manual, re.DOTALL | re.MULTILINE)
    assert float(run(sys.executable, "-c", "".join(blocks), cwd=tmp_path)) > 0
    assert len(bgme.read_lhe(tmp_path / "events.lhe.gz")) == 1000
