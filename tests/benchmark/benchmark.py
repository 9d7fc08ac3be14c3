"""Time bgme, and the peers that are installed, in turns on one core.

All do the same work: |M|^2 in double precision, summed over all colours and helicities. A peer
must reproduce the reference values to be counted, and so must bgme with any model but its
default. Nothing is downloaded.
Without a licence for Symbolica, only one pyAmpliCol may run on a machine at a time.
The results go to table.md and times.json in the output folder, and docs/figures/performance.py
plots the latter.
"""

from __future__ import annotations

import argparse
import fnmatch
import platform
import re
import shutil
import sys
from pathlib import Path

import report
from columns import Bgme, Column, ConvertedSm
from measure import measure
from models import BUILT_IN, Models
from peer_madgraph import MadGraph
from peer_madgraph4gpu import MadGraph4Gpu
from peer_pyamplicol import PyAmpliCol
from programs import Cache, NoResult, run
from rows import Row, all_rows

BUILD = Path(__file__).resolve().parents[2] / "build"


def program(name: str) -> Path:
    """Links are not followed, as that would take a Python out of its virtual environment."""
    if not (found := shutil.which(name)):
        raise argparse.ArgumentTypeError(f"{name} is not a program")
    return Path(found).absolute()


def directory(name: str) -> Path:
    if not Path(name).is_dir():
        raise argparse.ArgumentTypeError(f"{name} is not a folder")
    return Path(name).absolute()


def count(text: str) -> int:
    if (number := int(text)) < 0:
        raise ValueError
    return number


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add(
        "rows",
        nargs="*",
        metavar="ROW",
        help="a name or pattern, such as 'gg_ttx*' (default: all)",
    )
    add("--skip", action="append", default=[], metavar="ROW", help="rows to leave out")
    add("--list", action="store_true", help="print the names of the rows, and stop")
    add(
        "--bgme",
        type=program,
        default=str(BUILD / "lib/tool/bgme"),
        metavar="PROGRAM",
        help="the tool (default: the one that ./dev build makes)",
    )
    add(
        "--options",
        action="append",
        default=[],
        metavar="O",
        help="add a column for bgme with these options; may be repeated",
    )
    add("--madgraph", type=program, metavar="PROGRAM", help="mg5_aMC; needs gfortran")
    add(
        "--madgraph4gpu",
        type=directory,
        metavar="FOLDER",
        help="its epochX/cudacpp, with *.sa folders built with FPTYPE=d; the fastest build of each counts",
    )
    add("--pyamplicol", type=program, metavar="PYTHON", help="a Python that has it")
    add(
        "--models",
        type=directory,
        metavar="FOLDER",
        help="has UFO models: sm adds a column, heft lets MadGraph do the HEFT row, and SMEFTsim_topU3l_MwScheme_UFO adds the SMEFT row",
    )
    add(
        "--output",
        type=Path,
        default=BUILD / "benchmark",
        metavar="FOLDER",
        help="default: build/benchmark",
    )
    add(
        "--cache",
        type=Path,
        metavar="FOLDER",
        help="for the peers' generated processes (default: cache in the output folder)",
    )
    add(
        "--generation-limit",
        type=count,
        default=180,
        metavar="S",
        help="CPU seconds for a step of generation; a higher one retries what failed, and 0 uses only the cache (default: 180)",
    )
    add(
        "--timeout",
        type=count,
        default=60,
        metavar="S",
        help="seconds for a run of bgme or madgraph4gpu (default: 60)",
    )
    add(
        "--rounds",
        type=count,
        default=3,
        metavar="N",
        help="the best counts; 0 only fills the cache (default: 3)",
    )
    add(
        "--seconds",
        type=float,
        default=0.15,
        metavar="S",
        help="for each cell in each round (default: 0.15)",
    )
    return parser


def chosen_rows(wanted: list[str], skipped: list[str], models: Models) -> list[Row]:
    rows = all_rows()

    def matching(patterns: list[str]) -> set[str]:
        names: set[str] = set()
        for pattern in patterns:
            if not (found := fnmatch.filter((row.name for row in rows), pattern)):
                raise ValueError(f"no row matches {pattern}; --list names them")
            names.update(found)
        return names

    names = matching(wanted or ["*"]) - matching(skipped)
    for row in rows:
        if row.model not in BUILT_IN and not models.folder(row.model):
            if row.name in names and row.name in wanted:
                needed = row.model.partition("-")[0]
                raise ValueError(
                    f"{row.name} needs a --models folder that has {needed}"
                )
            names.discard(row.name)
    return [row for row in rows if row.name in names]


def chosen_columns(arguments: argparse.Namespace, models: Models) -> list[Column]:
    tool, timeout = arguments.bgme, arguments.timeout
    setup = tool, timeout, models
    version = run(tool, "--version").split()[-1]
    columns: list[Column] = [
        Bgme("bgme", f"version {version}, default options, in batches", *setup),
        Bgme("one a call", "bgme with one event a call", *setup, "", ["--batch=1"]),
    ]
    for options in arguments.options:
        columns.append(Bgme(options, "bgme with this, in batches", *setup, options))
    if models.folder("sm"):
        columns.append(
            ConvertedSm("UFO sm", "bgme with MadGraph's sm, converted", *setup)
        )
    folder = arguments.cache or arguments.output / "cache"
    cache = Cache(folder.absolute(), arguments.generation_limit)
    if arguments.madgraph:
        columns.append(MadGraph(arguments.madgraph, cache, models))
    if arguments.madgraph4gpu:
        columns.append(MadGraph4Gpu(arguments.madgraph4gpu, timeout))
    if arguments.pyamplicol:
        columns.append(PyAmpliCol(arguments.pyamplicol, cache))
    return columns


def processor() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(
        r"model name\s*: (.*)", info.read_text() if info.exists() else ""
    )
    return str(names[0]) if names else platform.machine()


def benchmark(arguments: argparse.Namespace) -> int:
    models = Models(arguments.models, arguments.output)
    rows = chosen_rows(arguments.rows, arguments.skip, models)
    if arguments.list:
        print("\n".join(f"{row.name:18} {row.label}" for row in rows))
        return 0
    method = (
        f"CPU µs per event on one core of {processor()}, "
        f"the best of {arguments.rounds} interleaved rounds."
    )
    results = report.Results(method, chosen_columns(arguments, models), [])
    arguments.output.mkdir(parents=True, exist_ok=True)
    files = {"table.md": report.markdown, "times.json": report.as_json}
    for row in rows:
        cells = measure(row, results.columns, arguments.rounds, arguments.seconds)
        print(report.row_line(row, cells), file=sys.stderr)
        results.rows.append((row, cells))
        # After every row, so that an interrupted run keeps what it has.
        for name, render in files.items():
            (arguments.output / name).write_text(render(results), encoding="utf-8")
    print(report.markdown(results), end="")
    return 1 if any(cells[0].failures for _, cells in results.rows) else 0


def main() -> int:
    parser = make_parser()
    try:
        return benchmark(parser.parse_args())
    except (NoResult, OSError, ValueError) as error:
        parser.error(str(error))
