"""Print the CPU time and memory that the tool takes for some events and for ten times as many.

Usage: python3 tests/faults/scaling.py build/lib/tool/bgme
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

REFERENCE = Path(__file__).resolve().parents[1] / "reference" / "gg_ttxg.txt"
PROCESS, CODES = "g g > t t~ g", (21, 21, 6, -6, 21)
COUNTS = (20_000, 200_000)


def lhe_event(row):
    numbers = row.split()
    lines = ["<event>", f"{len(CODES)} 1 1.0 91.2 0.0078 0.118"]
    for leg, code in enumerate(CODES):
        energy, *momentum = numbers[4 * leg : 4 * leg + 4]
        status = -1 if leg < 2 else 1
        lines.append(f"{code} {status} 0 0 0 0 {' '.join(momentum)} {energy} 0 0 9")
    return "\n".join([*lines, "</event>\n"])


def write(path, head, record, count, tail=""):
    with path.open("w") as file:
        file.write(head)
        file.writelines(record for _ in range(count))
        file.write(tail)


def measure(command):
    """CPU seconds and peak MiB. GNU time forks from a small process, and Python would not."""
    run = subprocess.run(
        ["/usr/bin/time", "--format=%U %S %M", *map(os.fspath, command)],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        check=True,
    )
    user, system, kibibytes = map(float, run.stderr.split()[-3:])
    return f"{user + system:8.2f} s {kibibytes / 1024:6.1f} MiB"


def main(tool):
    row = REFERENCE.read_text().splitlines()[-1]
    head, tail = "<LesHouchesEvents>\n<init>\n</init>\n", "</LesHouchesEvents>\n"
    with tempfile.TemporaryDirectory() as folder:
        table, events = Path(folder, "table"), Path(folder, "events")
        for count in COUNTS:
            write(table, f"# process: {PROCESS}\n", row + "\n", count)
            write(events, head, lhe_event(row), count, tail)
            for name, arguments in {
                "eval, table": ["eval", table],
                "eval, LHE": ["eval", events],
                "reweight": ["reweight", "--set", "aS=0.13", events],
            }.items():
                print(f"{name:12}{count:8} events {measure([tool, *arguments])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
