"""Plot `bgme bench --strategies` against the number of gluons.

Usage: strategies.py BGME_TOOL OUTPUT_SVG
"""

from __future__ import annotations

import json
import subprocess
import sys
from typing import Any

from style import look, panels, save

GLUONS = range(2, 11)
FLAGS = ["--strategies", "--json", "--seconds", "0.4", "--options", "max_memory=300M"]
LEAST_DRAWS = 150
SHOWN = [
    ("co-summed", "summed"),
    ("co-summed", "continuous"),
    ("co-sampled", "summed"),
    ("co-sampled", "continuous"),
    ("cd", "continuous"),
    ("lc-sampled", "continuous"),
]
PANELS = [
    ("us_per_event", "µs per event"),
    ("variance", "relative variance of one event"),
    ("ms_to_one_percent", "ms to 1% at one point"),
    ("bytes", "bytes of memory"),
]

# By strategy and number of gluons.
Results = dict[tuple[str, str], dict[int, dict[str, Any]]]


def measure(bgme: str) -> Results:
    results: Results = {strategy: {} for strategy in SHOWN}
    for n in GLUONS:
        command = [bgme, "bench", *FLAGS, f"g g > {n}g"]
        report = json.loads(subprocess.check_output(command))
        for row in report["strategies"]:
            print(n, json.dumps(row), flush=True)
            if (
                row["fits"]
                and (strategy := (row["colour"], row["helicity"])) in results
            ):
                results[strategy][n] = row
    return results


def is_known(row: dict[str, Any], key: str) -> bool:
    """A variance from few draws misses the tails."""
    needs_variance = key in ("variance", "ms_to_one_percent")
    return bool(row[key]) and not (needs_variance and 0 < row["draws"] < LEAST_DRAWS)


def draw(results: Results) -> Any:
    figure, all_axes = panels(2, 2, (8, 5.6), sharex=True)
    for axes, (key, title) in zip(all_axes, PANELS):
        for i, ((colour, helicity), rows) in enumerate(results.items()):
            known = [n for n, row in rows.items() if is_known(row, key)]
            label = f"{colour}, {helicity} helicities"
            axes.plot(known, [rows[n][key] for n in known], label=label, **look(i))
        axes.set(title=title, yscale="log", xticks=GLUONS)
    figure.supxlabel("n in g g > n g", fontsize="medium")
    return figure


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    save(draw(measure(sys.argv[1])), sys.argv[2], legend_columns=2)
