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
                if self.error is None:
                    self.error = error
                return on_error

        return guarded

    @contextlib.contextmanager
    def call(self) -> Iterator[None]:
        """Python runs a signal's handler as a callback begins, before its `try`, so guard those too."""
        handlers = {}
        try:
            if threading.current_thread() is threading.main_thread():
                for number in signal.valid_signals():
                    if callable(handler := signal.getsignal(number)):
                        guarded = self.wrap(handler, None)
                        handlers[number] = handler, guarded
                        signal.signal(number, guarded)
            yield
        finally:
            for number, (handler, guarded) in handlers.items():
                if signal.getsignal(number) is guarded:
                    signal.signal(number, handler)
            error, self.error = self.error, None
            if error is not None:
                raise error from error.__cause__
