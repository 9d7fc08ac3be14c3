"""Run clang-tidy once on each C and C++ file: tidy.py BUILD_DIRECTORY FILE..."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# These folders and files need headers from outside, so they are checked where the build found those.
OPTIONAL = {"cuda", "sherpa", "device_cuda.c", "lheh5.c", "mpi_module.c"}
OPTIONAL |= {"lhapdf_linked.cpp", "test_lheh5.c"}

# With its default of 225000 steps a function, the analyser is several times slower.
ANALYSER = ["-Xclang", "-analyzer-config", "-Xclang", "max-nodes=20000"]

Entry = dict[str, str]


def entries_for(build: Path, sources: list[Path]) -> dict[Path, Entry]:
    """One command for each file: the build's first, or a plain one as a host would use."""
    built: dict[Path, Entry] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        built.setdefault((build / entry["file"]).resolve(), entry)
    entries = {}
    for source in sources:
        path = source.relative_to(ROOT)
        if source in built:
            command = re.sub(r" -fno-tree-\S+", "", built[source]["command"])
            entries[source] = built[source] | {"command": command}
        elif OPTIONAL.intersection(path.parts):
            print(f"clang-tidy: passing over {path}, which this build leaves out")
        else:
            compiler = "cc -std=gnu11" if source.suffix == ".c" else "c++ -std=c++17"
            command = f"{compiler} -I. -Iinclude -c {path}"
            entries[source] = {
                "directory": str(ROOT),
                "file": str(path),
                "command": command,
            }
    return entries


def main() -> int:
    build, *sources = (Path(argument).resolve() for argument in sys.argv[1:])
    entries = entries_for(build, sources)
    database = build / "tidy"
    database.mkdir(exist_ok=True)
    (database / "compile_commands.json").write_text(json.dumps(list(entries.values())))
    # Warnings are the compiler's job, and Clang need not know each of GCC's flags.
    extra = [f"--extra-arg={flag}" for flag in ["-w", *ANALYSER]]

    def passes(source: Path) -> bool:
        command = ["clang-tidy", "--quiet", "-p", str(database), *extra, str(source)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode:
            remarks = re.sub(r"\d+ warnings? generated\.\n", "", result.stderr)
            print(result.stdout + remarks, end="", flush=True)
        return result.returncode == 0

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        failures = sum(not ok for ok in pool.map(passes, entries))
    print(f"clang-tidy: {len(entries)} files, {failures} with findings")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
