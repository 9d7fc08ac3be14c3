#!/usr/bin/env python3
"""Print unweighted events per CPU second, once the sampler is trained.

Usage: rates.py BGME OLD_BGME [ROW...]

The second tool is one without --load, such as that of the first release."""

import sys
import tempfile

from programs import LHC, bgme

# The events to train for, those to make, and those of the other tool's long run.
ROWS = {
    "t t~ 2j": (2e6, 200000, 40000),
    "t t~ 3j": (1.5e6, 50000, 1500),
    "t t~ 4j": (1.5e5, 3000, 300),
    "e+ e- 3j": (1e6, 100000, 4000),
    "e+ e- 4j": (1.2e6, 40000, 300),
    "b e+ ve b~ mu- vm~ j": (3e5, 50000, 100),
}


def run(tool, process, count, *flags):
    common = [*LHC, "-n", count, "-o", "/dev/null"]
    return bgme(tool, "generate", process, *common, *flags)


def rate_without_loading(tool, process, count):
    """Events per second in the stage that makes them, where each point costs as it does before."""
    r = run(tool, process, count, "--rel-error", 0.05)
    efficiency = r["cut_efficiency"] * r["unweighting_efficiency"]
    return r, efficiency * r["points"] / r["seconds"]


def main(tool, old_tool, *rows):
    print(
        "| `p p >` | pb | training, s | efficiency | overweight | events/s | before | events/s | ratio |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|--:|--:|")
    for name in rows or ROWS:
        process, (total, count, old_count) = f"p p > {name}", ROWS[name]
        with tempfile.NamedTemporaryFile() as state:
            training = ["--total-events", int(total), "--options", "precision=float"]
            trained = run(tool, process, 1, *training, "--save", state.name)
            r = run(tool, process, count, "--load", state.name, "--seed", 2)
        rate = count / r["seconds"]
        print(
            f"| `{name}` | {r['cross_section_pb']:.5g} ± {r['error_pb']:.2g} | {trained['seconds']:.0f} "
            f"| {r['unweighting_efficiency']:.1%} | {r['overweight_share']:.2%} | {rate:.0f} ",
            end="",
            flush=True,
        )
        old, old_rate = rate_without_loading(old_tool, process, old_count)
        print(
            f"| {old['unweighting_efficiency']:.3%} | {old_rate:.3g} | {rate / old_rate:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
