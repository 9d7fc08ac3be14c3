#!/usr/bin/env python3
"""Print the pulls of one integral over many seeds. Usage: pulls.py BGME SEEDS PROCESS [FLAG...]"""

import math
import statistics
import sys

from programs import LHC, bgme

tool, n_seeds, process, *flags = sys.argv[1:]
runs = [
    bgme(tool, "integrate", process, *LHC, *flags, "--seed", seed)
    for seed in range(int(n_seeds))
]
mean = statistics.fmean(r["cross_section_pb"] for r in runs)
pulls = [(r["cross_section_pb"] - mean) / r["error_pb"] for r in runs]
error = math.hypot(*(r["error_pb"] for r in runs)) / len(runs)
print(
    f"| `{process}` | {mean:.5g} ± {error:.2g} | {statistics.fmean(pulls):+.2f} | {statistics.stdev(pulls):.2f} "
    f"| {sum(r['heavy_tail'] for r in runs)} | {statistics.fmean(r['seconds'] for r in runs):.1f} |"
)
