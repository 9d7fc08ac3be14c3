"""The `bgme` command of a wheel, which hands over to the program beside the libraries."""

import os
import signal
import sys

from bgme._location import own_libraries


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(own_libraries() / "bgme", sys.argv)
