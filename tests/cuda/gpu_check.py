"""Check and time the CUDA back end on a real GPU, in under four minutes.

The programs come from FOLDER, which may have been made on another machine with --prepare; if they
are not there, they are built first. The steps come in the order of their importance, and the report
is rewritten after each. One that finds no time left has failed.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
DEADLINE_SECONDS = 230
SKIPPED = 77

TOOL = "lib/tool/bgme"
COMPARE, DRAWS, SPEED = (
    f"tests/cuda/{name}" for name in ("compare", "compare_draws", "speed")
)
PROGRAMS = [TOOL, COMPARE, DRAWS, SPEED, "lib/libbgme-cuda.so"]
LIBRARIES = ["lib/libbgme.so.1", "lib/generator/libbgme-generator.so.1"]

BLOCK = "backend=cuda gpu_scheme=block"
THREAD = "backend=cuda gpu_scheme=thread compile=off"
HEADLINE = ["g g > t t~ 2g", "g g > t t~ 3g", "d d~ > e+ e- 4g"]
SWEEPS = {
    "block_events": [1, 2, 4, 8, 16, 32],
    "block_warps": [2, 4, 6, 8, 12, 16],
    "block_segments": [1, 2, 3, 5, 8, 12],
    "block_parts": [1, 2, 4],
}
COMIX_PB, COMIX_ERROR_PB = 32.63, 0.08


def prepare(folder):
    """Without optional libraries, which the other machine may lack."""
    build = folder.with_name(folder.name + "-objects")
    options = ["-Dauto_features=disabled", "-Dcuda=enabled", "-Dopenmp=enabled"]
    if not (build / "build.ninja").exists():
        subprocess.run(["meson", "setup", *options, build, SOURCE], check=True)
    subprocess.run(["ninja", "-C", build, *PROGRAMS], check=True)
    for name in PROGRAMS + LIBRARIES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(build / name, folder / name)


def environment(folder, rehearsal):
    """The toolkit's programs and libraries need not be on the search paths."""
    toolkit = Path(shutil.which("nvcc") or "/usr/local/cuda/bin/nvcc").parents[1]
    paths = {
        "PATH": [toolkit / "bin", folder / "compute-sanitizer"],
        "LD_LIBRARY_PATH": [toolkit / "lib64", toolkit / "lib"],
    }
    first = {
        "PATH": [SOURCE / "tests/cuda/double"] if rehearsal else [],
        "LD_LIBRARY_PATH": [(folder / name).parent for name in LIBRARIES]
        + ([folder / "tests/cuda/double"] if rehearsal else []),
    }
    env = dict(os.environ)
    for name, last in paths.items():
        parts = [*first[name], os.environ.get(name), *last]
        env[name] = os.pathsep.join(str(part) for part in parts if part)
    env["BGME_REFERENCE_DIR"] = str(SOURCE / "tests/reference")
    env["BGME_LIBRARY"] = str(folder / LIBRARIES[0])
    return env


def timings_in(output):
    """The lines that `speed` has finished, with their numbers as numbers."""

    def number_if_any(text):
        try:
            return json.loads(text)
        except ValueError:
            return text

    return [
        {
            name: number_if_any(value)
            for name, _, value in (pair.partition("=") for pair in line.split("\t"))
        }
        for line in output.splitlines()
        if line.startswith("options=") and "events_per_second" in line
    ]


def summary_of(timing):
    layout = " ".join(str(timing.get(name, "-")) for name in SWEEPS)
    speeds = (timing.get(f"{m}_events_per_second", 0) for m in ("device", "host"))
    return "{:10.3g} on the device {:10.3g} from the host  {:6} {:12} {}".format(
        *speeds, timing.get("gpu_scheme", ""), layout, timing["options"]
    )


def agrees_with_comix(output):
    result = json.loads(output[output.index("{") : output.rindex("}") + 1])
    error = math.hypot(result["error_pb"], COMIX_ERROR_PB)
    return abs(result["cross_section_pb"] - COMIX_PB) < 4 * error < COMIX_PB / 5


def steps(folder, rehearsal):
    """Yields (seconds allowed, title, command, a test of the output or None)."""

    def size(real, rehearsed):
        return str(rehearsed if rehearsal else real)

    def compare(part, most, rehearsed):
        return [folder / COMPARE, part, size(most, rehearsed)]

    def speed(title, process, seconds, most_events, options):
        command = [folder / SPEED, size(seconds, 0), size(most_events, 4), process]
        limit = 6 + 4 * seconds * len(options)
        return limit, f"{title}: {process}", command + options, timings_in

    def sanitized(tool, *command):
        return ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1", *command]

    yield 30, "Reference tables in blocks", compare("blocks", 1000, 3), None
    for process in HEADLINE:
        ways = [BLOCK, THREAD, BLOCK + " precision=float", "threads=auto"]
        yield speed("Both schemes and the CPU", process, 0.3, 1 << 20, ways)
    yield 20, "Strategies in random layouts", compare("layouts", 1000, 5), None
    yield 25, "Races", sanitized("racecheck", *compare("layouts", 13, 2)), None
    yield 25, "Memory", sanitized("memcheck", *compare("layouts", 13, 2)), None
    for process in HEADLINE:
        ways = [f"{BLOCK} {name}={n}" for name in SWEEPS for n in SWEEPS[name]]
        yield speed("Sweep", process, 0.1, 1 << 18, ways[:: 7 if rehearsal else 1])
    yield 30, "Batches, streams, threads and graphs", compare("batches", 20000, 3), None
    yield 15, "Strategies and choices", compare("strategies", 1000, 8), None
    yield 15, "Groups of flavours", compare("groups", 2000, 2), None
    yield 15, "Rounding and rescue", compare("rounding", 5000, 2), None
    yield 10, "Correlators and amplitudes", compare("correlators", 2000, 3), None
    yield 10, "Gradients", compare("gradients", 2000, 3), None
    cuts = ["--sqrt-s", "1000", "--pt-min", "20", "--eta-max", "2.5", "--json"]
    run = ["--rel-error", size(0.001, 0.02), "--gpus", "1", "--block", size(65536, 256)]
    command = [folder / TOOL, "integrate", "g g > t t~ g", *cuts, *run]
    yield 15, "A cross section, against Comix", command, agrees_with_comix
    for package in ("torch", "cupy", "jax", "driver"):
        command = [sys.executable, "-B", SOURCE / "tests/cuda/binding.py", package]
        if not rehearsal or package == "driver":
            yield 25, f"The Python binding, with {package}", command, None
    yield 25, "Reference tables in threads", compare("tables", 1000, 2), None
    for process, ways in {
        "g g > t t~ g": [BLOCK, THREAD],
        "g g > 5g": [BLOCK, THREAD],
        "g g > t t~ 4g": [BLOCK, THREAD + " colour_sum=fused"],
        "g g > 6g": [
            BLOCK,
            THREAD + " colour_sum=fused",
            THREAD + " colour_sum=cublas",
        ],
    }.items():
        if not rehearsal or process == "g g > t t~ g":
            yield speed("Where the schemes meet", process, 0.3, 1 << 16, ways)
    yield 20, "Samplers", [folder / DRAWS, "speed", size(1 << 20, 9)], None
    yield 20, "Generated kernels", compare("compiled", 2, 1), None
    ways = [BLOCK, THREAD, "backend=cuda compile=on"]
    yield speed("A generated kernel", "g g > t t~", 0.3, 1 << 20, ways)
    command = sanitized("memcheck", *compare("batches", 8, 3))
    yield 30, "Memory, on streams and in threads", command, None


def run_step(command, judge, seconds, env):
    """Returns the outcome and the output."""
    if seconds <= 0:
        return "failed", "No time was left."
    try:
        done = subprocess.run(
            command,
            cwd=SOURCE,
            env=env,
            timeout=seconds,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
    except subprocess.TimeoutExpired as late:
        return "failed", (late.output or b"").decode(errors="replace") + "\nToo slow."
    except OSError as error:
        return "failed", str(error)
    output = done.stdout.decode(errors="replace")
    if done.returncode == SKIPPED:
        return "skipped", output
    good = done.returncode == 0 and (judge is None or judge(output))
    return "passed" if good else "failed", output


def main():
    parser = argparse.ArgumentParser(prog="gpu-check", description=__doc__)
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=SOURCE / "build-gpu", metavar="FOLDER")
    add("--prepare", action="store_true", help="only build; that needs no GPU")
    add("--report", type=Path, help="the JSON file; FOLDER/report.json by default")
    add("--rehearse", action="store_true", help="run on the double in a build folder")
    arguments = parser.parse_args()
    folder, rehearsal = arguments.folder.resolve(), arguments.rehearse
    if arguments.prepare or not all((folder / name).exists() for name in PROGRAMS):
        prepare(folder)
    if arguments.prepare:
        return 0

    env = environment(folder, rehearsal)
    path = arguments.report or folder / "report.json"
    report = {"version": 1, "rehearsal": rehearsal, "steps": []}
    end = time.monotonic() + DEADLINE_SECONDS
    for limit, title, command, judge in steps(folder, rehearsal):
        start = time.monotonic()
        seconds = 600 if rehearsal else min(limit, end - start)
        outcome, output = run_step(command, judge, seconds, env)
        timings = timings_in(output)
        rest = [line for line in output.splitlines() if not line.startswith("options=")]
        spent = round(time.monotonic() - start, 1)
        print(f"== {title}: {outcome} in {spent} s")
        print(*map(summary_of, timings), *rest, "", sep="\n", flush=True)
        step = {"title": title, "outcome": outcome, "seconds": spent}
        report["steps"].append({**step, "output": rest, "timings": timings})
        path.write_text(json.dumps(report, indent=1), encoding="utf-8")

    failed = [step["title"] for step in report["steps"] if step["outcome"] == "failed"]
    print("FAILED:" if failed else "No check failed.", *failed, sep="\n  ")
    print(f"The report is {path}.")
    return int(bool(failed))


if __name__ == "__main__":
    sys.exit(main())
