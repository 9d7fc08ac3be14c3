"""Plot the times that tests/benchmark/run has found.

Usage: performance.py TIMES_JSON OUTPUT_SVG
"""

from __future__ import annotations

import json
import math
import sys
from pathlib import Path
from typing import Any

from style import look, panels, save


def best(cell: dict[str, Any]) -> float:
    return float(min(map(min, cell["times"].values()), default=math.nan))


def draw(results: dict[str, Any]) -> Any:
    rows = list(results["rows"].values())
    labels = [results["labels"][name] for name in results["rows"]]
    figure, (axes,) = panels(1, 1, (8, 1 + 0.22 * len(rows)))
    for i, title in enumerate(rows[0]):
        times = [best(row[title]) for row in rows]
        # The first column ends up on top.
        axes.plot(times, range(len(rows)), ls="", label=title, zorder=99 - i, **look(i))
    axes.set(xscale="log", xlabel="CPU µs per event", ylim=(len(rows) - 0.5, -0.5))
    axes.set_yticks(range(len(rows)), labels)
    axes.xaxis.set_major_formatter("{x:g}")
    axes.tick_params(which="minor", labelbottom=False)
    return figure


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    save(draw(json.loads(Path(sys.argv[1]).read_text())), sys.argv[2], legend_columns=6)
