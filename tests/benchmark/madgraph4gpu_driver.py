"""Load one build of madgraph4gpu. Print each event's |M|^2, then the best CPU microseconds per event."""

from __future__ import annotations

import json
import math
import sys
import time
from ctypes import CDLL, byref, c_bool, c_double, c_int, c_void_p

# Multiples of every vector length. A size is skipped if a call would outlast the measurement.
BATCH_SIZES = (16, 128, 1024)
ROUNDS = 3
# The library takes the strong coupling with each event, and not from its card.
STRONG_COUPLING = math.sqrt(4 * math.pi * 0.118)


class Batch:
    """The events, repeated to a fixed number, behind the interface that MadEvent calls."""

    def __init__(self, library: CDLL, events: list[list[float]], size: int) -> None:
        self.size, self.sequence = size, library.fbridgesequence_nomultichannel_
        bridge, shape = c_void_p(), (size, len(events[0]) // 4, 4)
        library.fbridgecreate_(byref(bridge), *(byref(c_int(n)) for n in shape))
        numbers = [x for i in range(size) for x in events[i % len(events)]]
        doubles, integers = c_double * size, c_int * size
        self.values = doubles()
        self.arguments = (
            byref(bridge),
            (c_double * len(numbers))(*numbers),
            doubles(*[STRONG_COUPLING] * size),
            doubles(*[0.5] * size),  # Picks a helicity,
            doubles(*[0.5] * size),  # and a colour flow.
            None,  # No diagram is chosen.
            self.values,
            integers(),
            integers(),
            byref(c_bool(False)),  # Do not stop after finding the helicities.
        )
        # The first call spends time on finding the helicities that vanish.
        self.sequence(*self.arguments)

    def seconds_per_event(self, duration: float) -> float:
        calls, start = 0, time.process_time()
        while True:
            # Reading the clock after every call would show in the fastest ones.
            for _ in range(1 + calls // 16):
                self.sequence(*self.arguments)
                calls += 1
            if (spent := time.process_time() - start) > duration:
                return spent / (calls * self.size)


def main() -> None:
    job = json.load(sys.stdin)
    library, events, seconds = CDLL(job["library"]), job["events"], job["seconds"]
    values: list[float] = []
    best = math.inf
    for size in (size for size in BATCH_SIZES if size >= len(events)):
        if values and size * best > seconds:
            break
        batch = Batch(library, events, size)
        values = batch.values[: len(events)]
        for _ in range(ROUNDS):
            duration = seconds / (ROUNDS * len(BATCH_SIZES))
            best = min(best, batch.seconds_per_event(duration))
    print(*values, 1e6 * best)


if __name__ == "__main__":
    main()
