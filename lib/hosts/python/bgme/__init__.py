"""Tree-level squared matrix elements for arrays of events.

The work is done by libbgme, which is opened on first use: the file that the environment variable
BGME_LIBRARY names, else the one that came with this package, else the one that the loader or
pkg-config finds.
"""

from bgme._device import CudaArray
from bgme._generator import Generator
from bgme._lhe import Events, read_lhe
from bgme._library import Error, EventStatus, Status, version
from bgme._location import get_include, get_library_dir
from bgme._models import card_options, pdg
from bgme._pdf import Pdf
from bgme._process import Choice, EventError, Process, exists
from bgme._rambo import rambo
from bgme._sampler import Sampler

__all__ = [
    "Choice",
    "CudaArray",
    "Error",
    "EventError",
    "EventStatus",
    "Events",
    "Generator",
    "Pdf",
    "Process",
    "Sampler",
    "Status",
    "card_options",
    "exists",
    "get_include",
    "get_library_dir",
    "pdg",
    "rambo",
    "read_lhe",
    "version",
]
