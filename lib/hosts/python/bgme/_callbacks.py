"""Python functions that C calls, through which no exception may pass."""

from __future__ import annotations

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any


class Guard:
    """Holds back the first exception of its callbacks until the library has returned."""

    def __init__(self) -> None:
        self.error: BaseException | None = None

    def wrap(self, function: Callable[..., Any], on_error: Any) -> Callable[..., Any]:
        def guarded(*arguments: Any) -> Any:
            try:
                return function(*arguments)
            except BaseException as error:
                self.error = self.error or error
                return on_error

        return guarded

    def _interrupt(self, *_: object) -> None:
        self.error = self.error or KeyboardInterrupt()

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        """Python would raise Ctrl-C as a callback begins, before its `try`, so that waits too."""
        takes_signal = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if takes_signal:
            signal.signal(signal.SIGINT, self._interrupt)
        try:
            yield
        finally:
            if takes_signal:
                signal.signal(signal.SIGINT, signal.default_int_handler)
            error, self.error = self.error, None
            if error is not None:
                raise error from error.__cause__
