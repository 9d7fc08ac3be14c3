"""The command line."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

from .errors import ModelError, printable
from .model import convert


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `bgme-ufo` and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="bgme-ufo",
        description="Convert a UFO model to a file for bgme's model=FILE, without running its code.",
    )
    parser.add_argument(
        "folder",
        metavar="UFO_DIR",
        help="the model; UFO_DIR-NAME is UFO_DIR --restrict NAME",
    )
    parser.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        default="-",
        help="the file to write (default: stdout)",
    )
    parser.add_argument(
        "--restrict",
        metavar="NAME_OR_CARD",
        help="take the default values of parameters from the model's restrict_NAME.dat, from a card, "
        "or from 'none' (default: restrict_default.dat if there is one)",
    )
    options = parser.parse_args(arguments)
    try:
        _write(options.output, convert(options.folder, options.restrict).encode())
    except ModelError as error:
        print(f"bgme-ufo: {error}", file=sys.stderr)
        return 1
    except OSError as error:
        print(
            printable(f"bgme-ufo: cannot write {options.output}: {error.strerror}"),
            file=sys.stderr,
        )
        return 1
    return 0


def _write(path: str, data: bytes) -> None:
    """A regular file is replaced only by a complete one."""
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        with open(
            sys.stdout.fileno() if path == "-" else path, "wb", closefd=path != "-"
        ) as stream:
            stream.write(data)
        return
    path = os.path.realpath(path)
    temporary = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with open(temporary, "xb") as stream:
            stream.write(data)
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
