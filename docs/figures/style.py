"""What the manual's figures share."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt

# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#000000", "#e69f00", "#56b4e9"]
MARKERS = "osD^vPX"

# Text stays text, and the same data give the same file.
plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "bgme", "font.size": 9})
plt.rcParams.update({"axes.grid": True, "grid.color": "#ddd", "lines.markersize": 5})


def look(series: int) -> dict[str, str]:
    i = series % len(COLOURS)
    return {"color": COLOURS[i], "marker": MARKERS[i]}


def panels(rows: int, columns: int, inches: tuple[float, float], **options: Any) -> Any:
    """A figure, and a list of its axes."""
    figure, axes = plt.subplots(
        rows, columns, figsize=inches, layout="constrained", squeeze=False, **options
    )
    return figure, list(axes.flat)


def save(figure: Any, path: str | Path, legend_columns: int) -> None:
    """With the first panel's legend above all of them."""
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(
        *entries, loc="outside upper center", ncols=legend_columns, frameon=False
    )
    figure.savefig(path, metadata={"Date": None, "Creator": None})
