"""The scripts in docs/figures. They need matplotlib, so .ci/hosts runs this, and Meson does not."""

from __future__ import annotations

import importlib
import json
import math
import os
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest

FIGURES = Path(__file__).resolve().parents[2] / "docs" / "figures"


def script(name: str, monkeypatch: pytest.MonkeyPatch) -> ModuleType:
    monkeypatch.setenv("MPLBACKEND", "agg")
    monkeypatch.syspath_prepend(FIGURES)
    return importlib.import_module(name)


def test_performance(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    flags = ["--seconds=0.01", "--rounds=2", "--options=mint=1", f"--output={tmp_path}"]
    command = [sys.executable, str(Path(__file__).with_name("run")), "gg_gg", "gg_ttx"]
    subprocess.run([*command, "--bgme", os.environ["BGME_TOOL"], *flags], check=True)
    results = json.loads((tmp_path / "times.json").read_text())
    performance = script("performance", monkeypatch)
    figure = performance.draw(results)
    batches, _, failed = (list(line.get_xdata()) for line in figure.axes[0].lines)
    assert batches == [min(r["bgme"]["times"][""]) for r in results["rows"].values()]
    assert all(map(math.isnan, failed))
    performance.save(figure, tmp_path / "plot.svg", legend_columns=3)
    assert "g g &gt; t t~" in (tmp_path / "plot.svg").read_text("utf-8")


def test_strategies(monkeypatch: pytest.MonkeyPatch) -> None:
    strategies = script("strategies", monkeypatch)
    monkeypatch.setattr(strategies, "GLUONS", range(2, 3))
    monkeypatch.setattr(
        strategies, "FLAGS", ["--strategies", "--json", "--seconds=0.01"]
    )
    figure = strategies.draw(strategies.measure(os.environ["BGME_TOOL"]))
    times, variances = figure.axes[:2]
    assert [list(line.get_xdata()) for line in times.lines] == [[2]] * 6
    assert list(variances.lines[0].get_xdata()) == []  # The exact sum has none.
