"""Run other programs, and keep what they generate."""

from __future__ import annotations

import re
import resource
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path


class NoResult(Exception):
    """Why a cell of the table stays empty."""


def run(
    *command: str | Path,
    stdin: str = "",
    cwd: Path | None = None,
    limit: int | None = None,
    timeout: int | None = None,
) -> str:
    """A command's output.

    `limit` is in CPU seconds, so that a busy machine does not trip it. A command that times itself
    must get a `timeout` instead: under a limit, Linux advances its CPU clock only once a tick.
    """

    def set_limit() -> None:
        if limit is not None:
            resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))

    def cpu_time() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = cpu_time()
    try:
        done = subprocess.run(
            command,
            input=stdin,
            cwd=cwd,
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            preexec_fn=set_limit,
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        raise NoResult(f"not done in {timeout} s") from None
    # MadGraph's launcher reports success even if the limit has ended the program that it started.
    if limit is not None and cpu_time() - start > 0.9 * limit:
        raise NoResult(f"not done in {limit} s")
    if done.returncode == 0:
        return done.stdout
    # The end of the output, without the frames that some programs draw around a message.
    lines = (
        re.sub("[\u2500-\u257f]", "", done.stderr.strip() or done.stdout)
    ).splitlines()
    message = " ".join([line for line in lines if line.strip()][-3:])
    raise NoResult(textwrap.shorten(message, 300) or f"exit status {done.returncode}")


@dataclass
class Cache:
    """A folder for each generated process. Failures are kept too, so that a rerun only times."""

    root: Path
    # CPU seconds for each step of a generation; 0 uses only what is there.
    limit: int

    def folder(self, name: str, generate: Callable[[Path], None]) -> Path:
        folder = self.root / name
        done, failed = folder / "done", folder / "failed"
        if done.exists():
            return folder
        if failed.exists():
            old_limit, reason = failed.read_text().split("\n", 1)
            if self.limit <= int(old_limit):
                raise NoResult(reason)
        if self.limit == 0:
            raise NoResult("not generated")
        print(f"generating {folder}", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        try:
            generate(folder)
        except (NoResult, FileNotFoundError) as reason:
            failed.write_text(f"{self.limit}\n{reason}")
            raise NoResult(reason) from None
        done.touch()
        return folder
