"""Tree-level squared matrix elements for arrays of events.

The work is done by libbgme, which is opened on first use: the file that the environment variable
BGME_LIBRARY names, else the one that came with this package, else the one that the loader or
pkg-config finds.
"""

from bgme._device import CudaArray
from bgme._library import Error, EventStatus, Status, version
from bgme._location import get_include, get_library_dir
from bgme._process import Choice, EventError, Process, exists

__all__ = [
    "Choice",
    "CudaArray",
    "Error",
    "EventError",
    "EventStatus",
    "Process",
    "Status",
    "exists",
    "get_include",
    "get_library_dir",
    "version",
]
