"""Where the libraries and headers are: in the wheel, or in a separate installation."""

from __future__ import annotations

import ctypes
import os
import shutil
import subprocess
from pathlib import Path

# Only a package that came with its libraries has this folder.
_OWN_HEADERS = Path(__file__).parent / "include"


class _SymbolInfo(ctypes.Structure):
    """Dl_info"""

    _fields_ = (("file", ctypes.c_char_p), ("rest", ctypes.c_void_p * 3))


def own_libraries() -> Path:
    """The folder into which meson-python put the libraries and the tool."""
    import importlib.metadata  # Slow to import, and only a wheel needs it.

    package = importlib.metadata.distribution("bgme")
    return Path(str(package.locate_file(".bgme.mesonpy.libs")))


def open_library(soname: str) -> ctypes.CDLL:
    """Open libbgme."""
    if chosen := os.environ.get("BGME_LIBRARY"):
        return ctypes.CDLL(chosen)
    if _OWN_HEADERS.is_dir():
        return ctypes.CDLL(str(own_libraries() / soname))
    try:
        return ctypes.CDLL(soname)
    except OSError as error:
        query = ["pkg-config", "--variable=libdir", "bgme"]
        if shutil.which(query[0]):
            found = subprocess.run(query, capture_output=True, text=True, check=False)
            if found.returncode == 0:
                return ctypes.CDLL(os.path.join(found.stdout.strip(), soname))
        hint = "install bgme with Meson, or set BGME_LIBRARY to the library's path"
        raise OSError(f"{error}; {hint}") from None


def get_library_dir() -> str:
    """The folder of the libbgme in use, for a linker's -L and -rpath."""
    from bgme._library import library  # That module imports this one.

    info = _SymbolInfo()
    ctypes.CDLL(None).dladdr(library().bgme_version, ctypes.byref(info))
    return os.path.dirname(os.path.abspath(os.fsdecode(info.file)))


def get_include() -> str:
    """The folder that holds bgme/bgme.h, for a compiler's -I."""
    if _OWN_HEADERS.is_dir():
        return str(_OWN_HEADERS)
    for prefix in Path(get_library_dir()).parents:
        if (prefix / "include" / "bgme" / "bgme.h").is_file():
            return str(prefix / "include")
    raise OSError(f"no folder above {get_library_dir()} has include/bgme/bgme.h")
