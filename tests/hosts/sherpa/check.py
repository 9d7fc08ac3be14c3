#!/usr/bin/env python3
"""Build the Sherpa plug-in and compare it with Comix, in the Sherpa 3 installed under PREFIX."""

from __future__ import annotations

import argparse
import json
import math
import os
import re
import resource
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cards

HERE = Path(__file__).resolve().parent
PLUGIN = {"SHERPA_LDADD": "bgme_sherpa", "ME_GENERATORS": ["External"]}
BRIEF = {"PSI": {"NRAWMAX": 20000}}
COMIX = {"ME_GENERATORS": ["Comix"]}


class Bench:
    """A Sherpa, a bgme built for it, and a folder to run them in."""

    def __init__(self, prefix: Path, work: Path) -> None:
        self.work, self.sherpa, self.points = (
            work,
            prefix / "bin" / "Sherpa",
            work / "points",
        )
        self.environment = os.environ | {"PATH": f"{prefix}/bin:{os.environ['PATH']}"}
        options = [
            "--libdir=lib",
            "-Dsherpa=enabled",
            "-Dcuda=disabled",
            "-Dtests=false",
        ]
        self.tool(
            "meson", "setup", "build", HERE.parents[2], f"--prefix={work}", *options
        )
        self.tool("meson", "install", "-C", "build")
        # Sherpa's libraries do not name each other, so link all that its own program does.
        libraries = re.findall(r"=> (\S*SHERPA-MC\S*)", self.tool("ldd", self.sherpa))
        folders = [str(work / "lib"), os.path.dirname(libraries[0])]
        self.environment["LD_LIBRARY_PATH"] = ":".join(folders)
        flags = [
            "-std=c++17",
            f"-isystem{prefix}/include/SHERPA-MC",
            "-Wl,--no-as-needed,--allow-shlib-undefined",
        ]
        self.tool("c++", *flags, HERE / "points.cpp", "-o", self.points, *libraries)
        # Sherpa would look for its data beside the program that runs.
        self.environment["SHERPA_SHARE_PATH"] = str(prefix / "share" / "SHERPA-MC")

    def tool(self, *command: str | Path) -> str:
        return subprocess.check_output(
            command, cwd=self.work, env=self.environment, text=True
        )

    def run(self, program: Path, *arguments: str | Path, card: dict[str, Any]) -> str:
        """All that a run prints, without colours. Each has a fresh folder, as Sherpa caches."""
        folder = Path(tempfile.mkdtemp(dir=self.work))
        (folder / "Sherpa.yaml").write_text(json.dumps(card))
        done = subprocess.run(
            [program, *arguments],
            cwd=folder,
            env=self.environment | {"HOME": str(folder)},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        return re.sub(
            r"\x1b\[[?0-9;]*[a-zA-Z]", "", done.stdout.decode(errors="replace")
        )


def find(pattern: str, log: str) -> list[Any]:
    found = re.findall(pattern, log, re.MULTILINE)
    if not found:
        sys.exit(f"{log}\nSherpa's output has no match for {pattern}")
    return found


def calls(log: str) -> int:
    """The plug-in's count. It proves that bgme, not a built-in formula, gave the values."""
    return int(find(r"^bgme \S+: (\d+) calls, \d+ processes, 0 bad events", log)[0])


def report(passed: bool, text: str) -> bool:
    print("ok    " if passed else "FAILED", text, flush=True)
    return passed


def compare_points(bench: Bench, case: cards.Points) -> bool:
    logs = [
        bench.run(bench.points, card=case.card() | supplier)
        for supplier in (PLUGIN, COMIX)
    ]
    ours, theirs = (
        [float(value) for value in find(r"^value (\S+)", log)] for log in logs
    )
    differences = [abs(a / b - 1) for a, b in zip(ours, theirs)]
    passed = len(ours) == len(theirs) == calls(logs[0])
    passed &= all(difference <= case.tolerance for difference in differences)
    return report(passed, f"{case.process:26} {max(differences):7.1e}  {case.about}")


def check_refusal(bench: Bench, case: cards.Points) -> bool:
    log = bench.run(bench.sherpa, card=case.card() | PLUGIN | BRIEF | {"INIT_ONLY": 0})
    return report(
        case.about in log and " pb +- " not in log, f"{case.process:26} {case.about}"
    )


def integrate(bench: Bench, card: dict[str, Any]) -> tuple[float, float, float, str]:
    """The cross section and its error in pb, the CPU seconds, and the log."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    log = bench.run(bench.sherpa, card=card)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    value, error = find(r"^2_\S+ : (\S+) pb \+- \( (\S+) pb", log)[-1]
    seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return float(value), float(error), seconds, log


def compare_integrals(bench: Bench, case: cards.Integral) -> bool:
    ours, our_error, our_time, log = integrate(
        bench, case.card(case.integrator) | PLUGIN
    )
    theirs, their_error, their_time, _ = integrate(bench, case.card("Default") | COMIX)
    error = math.hypot(our_error, their_error)
    return report(
        abs(ours - theirs) < 3 * error < 6 * case.error * abs(theirs),
        f"{case.process:26} bgme {ours:.6g} +- {our_error:.3g} pb, {our_time:.0f} s, "
        f"{calls(log)} calls; Comix {theirs:.6g} +- {their_error:.3g} pb, {their_time:.0f} s; "
        f"pull {(ours - theirs) / error:+.1f}",
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "prefix", metavar="PREFIX", type=Path, help="the folder above bin/Sherpa"
    )
    parser.add_argument(
        "--quick", action="store_true", help="leave out the cross sections"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        bench = Bench(arguments.prefix.resolve(), Path(work))
        results = [compare_points(bench, case) for case in cards.POINTS]
        results += [check_refusal(bench, case) for case in cards.REFUSALS]
        example = HERE.parents[2] / "examples" / "sherpa" / "Sherpa.yaml"
        log = bench.run(
            bench.sherpa, example, f"PSI: {json.dumps(BRIEF['PSI'])}", card={}
        )
        results.append(report(calls(log) > 0, "the example's run card"))
        if not arguments.quick:
            results += [compare_integrals(bench, case) for case in cards.INTEGRALS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
