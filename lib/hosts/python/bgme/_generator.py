"""Cross sections and unweighted events."""

from __future__ import annotations

import contextlib
import ctypes
import errno
import gzip
import io
import math
import os
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from ctypes import byref, c_double, c_void_p
from pathlib import Path
from typing import Any, Union

import numpy as np
from numpy.typing import NDArray

from bgme import _generator_library as c
from bgme._arrays import count
from bgme._callbacks import Guard
from bgme._generator_library import check, generator_library
from bgme._lhe import Events, parse_lhe
from bgme._library import Error, to_c
from bgme._models import with_model_files
from bgme._options import joined
from bgme._process import Process

RESULTS = """cross_section_pb error_pb width_gev width_error_gev tail_index heavy_tail network
    cut_efficiency unweighting_efficiency points points_left bad_points share_outside_pdf
    parton_missing_in_pdf subprocesses plans channels stopped events overweight_events
    overweight_share largest_weight""".split()
DOUBTS = {
    "bad_points": "some matrix elements were no number, so the result may be too low",
    "heavy_tail": "the weights have a heavy tail, so the error is doubtful",
    "parton_missing_in_pdf": "the process takes a quark that the PDF lacks",
}

Progress = Union[bool, Callable[[dict[str, float]], object]]
Codes = NDArray[np.intc]
Momenta = NDArray[np.float64]


def _event(n_legs: int, pdg: Any, momenta: Any) -> tuple[Codes, Momenta]:
    return np.array(pdg[:n_legs], np.intc), np.reshape(momenta[: 4 * n_legs], (-1, 4))


def _show(results: Mapping[str, float]) -> None:
    value, error, unit = "cross_section_pb", "error_pb", "pb"
    if "width_gev" in results:
        value, error, unit = "width_gev", "width_error_gev", "GeV"
    line = f"{results['points']:.0f} points, {results['events']:.0f} events"
    if value in results:
        line += f": {results[value]:.6g} +- {results.get(error, math.nan):.2g} {unit}"
    print(f"\r{line:70}", end="", file=sys.stderr, flush=True)


@contextlib.contextmanager
def _replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A file that takes the place of `path` once it is complete, if it was begun at all."""
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, "Is a folder", os.fspath(path))
    if os.path.exists(path) and not os.path.isfile(path):
        yield Path(path)
        return
    target = Path(path).resolve()
    try:
        temporary = tempfile.TemporaryDirectory(dir=target.parent, prefix=".bgme")
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    with temporary as folder:
        new = Path(folder, target.name)
        yield new
        if new.exists() and new.stat().st_size:
            new.replace(target)


class Generator:
    """A collision such as "e+ e- > z j j", or a decay. One thread at a time may use it.

    Settings are keywords, as in sqrt_s=1000 and pt_min=20, or a string. `options` are those of a
    Process, as a string or a dict.

    `cut(pdg, momenta)` says whether to keep an event that has passed the cuts of the settings, and
    `scales(pdg, momenta)` gives its mu_R and mu_F in GeV. With `comm`, a communicator as mpi4py has
    them, ranks that make the same calls share the work, and rank 0 gets the events.

    In the methods, `progress` is True for a line on standard error, or a function that takes the
    results so far and returns True to stop the run. Of the Generator's methods, such functions may
    call only results().
    """

    _handle = c_void_p()  # For __del__, in case __init__ fails before it has set one.

    def __init__(
        self,
        process: str,
        settings: str = "",
        options: str | Mapping[str, object] | None = "",
        *,
        cut: Callable[[Codes, Momenta], object] | None = None,
        scales: Callable[[Codes, Momenta], tuple[float, float]] | None = None,
        comm: Any = None,
        **keywords: object,
    ) -> None:
        if not isinstance(settings, str):
            raise TypeError(
                f"settings must be a string, or keywords as in sqrt_s=1000, not {settings!r}"
            )
        self._process, self._settings = process, joined(settings, keywords)
        if isinstance(options, Mapping):
            self._options = joined("", options)
        else:
            self._options = joined("" if options is None else options, {})
        self._files: dict[str, bytes] = {}
        self._lock, self._is_running = threading.RLock(), False
        self._guard, self._is_first_rank = Guard(), comm is None or comm.rank == 0
        self._failures: list[str] = []
        self._callbacks: list[Any] = []
        self._handle = c_void_p()
        with with_model_files(self._options, self._files) as text:
            try:
                check(
                    generator_library().bgme_generator_create(
                        to_c(process),
                        to_c(self._settings),
                        to_c(text),
                        byref(self._handle),
                    )
                )
            except Error as error:
                if str(error).startswith("unknown setting"):
                    hint = "parameters and options such as MT and threads go into `options`"
                    error.args = (f"{error}; {hint}",)
                raise
        self._connect(cut, scales, comm)

    def _connect(self, cut: Any, scales: Any, comm: Any) -> None:
        failures, library = self._failures, generator_library()

        def of_event(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
            def call(_: int, n_legs: int, pdg: Any, momenta: Any, *more: Any) -> Any:
                if failures:
                    return 0
                failures.append(name)
                result = function(_event(n_legs, pdg, momenta), *more)
                failures.clear()
                return result

            return self._guard.wrap(call, 0)

        def keeps(event: tuple[Codes, Momenta]) -> bool:
            answer = cut(*event)
            if answer is None:
                raise TypeError("`cut` must return whether to keep the event, not None")
            return bool(answer)

        def set_scales(event: tuple[Codes, Momenta], mur: Any, muf: Any) -> None:
            answer = scales(*event)
            if not np.iterable(answer):
                raise TypeError(f"`scales` must return mu_R and mu_F, not {answer!r}")
            mur[0], muf[0] = answer

        def gather(_: int, mine: int, size: int, everyones: int) -> int:
            parts = b"".join(comm.allgather(ctypes.string_at(mine, size)))
            if len(parts) != size * comm.size:
                return 1
            ctypes.memmove(everyones, parts, len(parts))
            return 0

        if cut is not None:
            self._callbacks.append(c.Cut(of_event("cut", keeps)))
            check(
                library.bgme_generator_set_cut(self._handle, self._callbacks[-1], None)
            )
        if scales is not None:
            self._callbacks.append(c.Scales(of_event("scales", set_scales)))
            check(
                library.bgme_generator_set_scales(
                    self._handle, self._callbacks[-1], None
                )
            )
        if comm is not None:
            self._callbacks.append(c.Gather(self._guard.wrap(gather, 1)))
            check(
                library.bgme_generator_set_ranks(
                    self._handle, comm.rank, comm.size, self._callbacks[-1], None
                )
            )

    def __del__(self) -> None:
        if self._handle:
            generator_library().bgme_generator_destroy(self._handle)

    def __reduce__(self) -> str:
        raise TypeError("a Generator cannot be copied; use save() and load()")

    def __repr__(self) -> str:
        return (
            f"bgme.Generator({self._process!r}, {self._settings!r}, {self._options!r})"
        )

    @property
    def process(self) -> Process:
        """The group of its subprocesses, which can be evaluated but not changed."""
        address = generator_library().bgme_generator_process(self._handle)
        group = Process._borrowed(address, self, None)
        # A copy needs the options that the generator has added.
        added = {key: group._option(key) for key in ("rescue", "seed")}
        group._options = joined(self._options, added)
        return group

    def results(self) -> dict[str, float]:
        """The figures that the run has so far, such as "cross_section_pb" and "error_pb"."""
        results, value = {}, c_double()
        read = generator_library().bgme_generator_result
        with self._in_use():
            for name in RESULTS:
                check(read(self._handle, to_c(name), byref(value)))
                if not math.isnan(value.value):
                    results[name] = value.value
        return results

    @contextlib.contextmanager
    def _in_use(self) -> Iterator[None]:
        if not self._lock.acquire(blocking=False):
            raise RuntimeError("another thread is using this Generator")
        try:
            yield
        finally:
            self._lock.release()

    def _call(self, function: Any, *arguments: Any, monitor: Any = None) -> None:
        with self._in_use():
            if self._is_running:
                raise RuntimeError(
                    "a callback may call only results() on its Generator"
                )
            if self._failures:
                raise RuntimeError(
                    f"`{self._failures[0]}` has failed, which spoilt this Generator; make a new one"
                )
            set_monitor = generator_library().bgme_generator_set_monitor
            with self._guard.call():
                self._is_running = True
                try:
                    check(set_monitor(self._handle, monitor or c.Monitor(), None))
                    status = function(self._handle, *arguments)
                finally:
                    set_monitor(self._handle, c.Monitor(), None)
                    self._is_running = False
            check(status)

    def _run(
        self, progress: Progress, function: Any, *arguments: Any
    ) -> dict[str, float]:
        shows = progress is True and self._is_first_rank
        watch = progress if callable(progress) else _show if shows else None

        def stops(*_: int) -> bool:
            if self._guard.error is None and watch:
                # A count, as from a file's write(), is no request to stop.
                answer = watch(self.results())
                if isinstance(answer, (bool, np.bool_)) and answer:
                    return True
            return self._guard.error is not None

        monitor = c.Monitor(self._guard.wrap(stops, True))
        try:
            self._call(function, *arguments, monitor=monitor)
        finally:
            if shows:
                _show(self.results())
                print(file=sys.stderr)
        return self.results()

    def _warn(self, results: Mapping[str, float]) -> None:
        for name, doubt in DOUBTS.items():
            if results.get(name):
                warnings.warn(f"{name}: {doubt}", RuntimeWarning, stacklevel=3)

    def _sink(self, write: Callable[[bytes], object]) -> Any:
        def take(_: int, address: int, size: int) -> int:
            write(ctypes.string_at(address, size))
            return 0

        return c.Sink(self._guard.wrap(take, 1))

    def integrate(self, progress: Progress = False) -> dict[str, float]:
        """Measure the cross section to the setting `rel_error`, and return the results."""
        results = self._run(progress, generator_library().bgme_generator_integrate)
        self._warn(results)
        return results

    def generate(self, n_events: int, progress: Progress = False) -> Events:
        """New events as arrays, after integrating as far as is still needed."""
        n_events = count("n_events", n_events)
        file, write = io.BytesIO(), generator_library().bgme_generator_write_lhe
        self._warn(self._run(progress, write, n_events, self._sink(file.write), None))
        if not file.tell():
            file.write(b"<LesHouchesEvents>\n</LesHouchesEvents>\n")
        file.seek(0)
        return parse_lhe(io.TextIOWrapper(file, "utf-8", "replace"), "the events")

    def write(
        self, path: str | os.PathLike[str], n_events: int, progress: Progress = False
    ) -> dict[str, float]:
        """Write new events as LHE, gzipped for ".gz", or as LHEH5 for ".h5" and ".hdf5".

        After an exception, an existing file is as it was. Returns the results.
        """
        n_events, library = count("n_events", n_events), generator_library()
        suffix = Path(path).suffix.lower()
        with _replacing(path) as new, contextlib.ExitStack() as stack:
            files: list[Any] = []

            def write(data: bytes) -> None:
                if not files:
                    opener: Any = gzip.open if suffix == ".gz" else open
                    files.append(stack.enter_context(opener(new, "wb")))
                files[0].write(data)

            if suffix in (".h5", ".hdf5"):
                arguments = [
                    library.bgme_generator_write_lheh5,
                    n_events,
                    to_c(str(new)),
                ]
            else:
                arguments = [
                    library.bgme_generator_write_lhe,
                    n_events,
                    self._sink(write),
                    None,
                ]
            results = self._run(progress, *arguments)
        self._warn(results)
        return results

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the state after integrating, for load() or `bgme generate --load`."""
        state = io.BytesIO()
        self._call(
            generator_library().bgme_generator_save, self._sink(state.write), None
        )
        with _replacing(path) as new:
            new.write_bytes(state.getvalue())

    def load(self, path: str | os.PathLike[str]) -> None:
        """Take a saved state in place of integrating."""
        state = Path(path).read_bytes()
        self._call(generator_library().bgme_generator_load, state, len(state))
