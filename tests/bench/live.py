"""Programs that get their frames at a camera's pace, and what each frame costs them."""

import contextlib
import fcntl
import itertools
import math
import os
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar

Process = subprocess.Popen[bytes]
Item = TypeVar("Item")

RATE = 30
WARM_UP_FRAMES, PATIENCE_SECONDS = 20, 60


def in_turns(contenders: Sequence[Item], rounds: int, first: int = 0) -> Iterator[Item]:
    """Each of them once in a round, and in each round another one first."""
    for start in range(first, first + rounds):
        for place in range(len(contenders)):
            yield contenders[(start + place) % len(contenders)]


def processor_seconds(process: Process) -> float:
    """Of all the threads that it has now."""
    return sum(int(path.read_text().split()[0]) * 1e-9
               for path in Path(f"/proc/{process.pid}/task").glob("*/schedstat"))


def widen(pipe: IO[bytes] | None) -> IO[bytes]:
    assert pipe
    fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)
    return pipe


@contextlib.contextmanager
def busy_core() -> Iterator[None]:
    """Stands in for the call's own program."""
    with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as process:
        try:
            yield
        finally:
            process.kill()


def camera_order(frames: list[bytes]) -> Iterator[bytes]:
    """Forward and back for ever, so that there is no cut."""
    return itertools.cycle(frames + frames[-2:0:-1])


def feed(pipe: IO[bytes], frames: list[bytes], written: list[float]) -> None:
    """Notes when each write began. It ends with the pipe's reader."""
    due = time.monotonic()
    with contextlib.suppress(OSError, ValueError):
        for frame in camera_order(frames):
            due = max(due + 1 / RATE, time.monotonic())
            time.sleep(max(due - time.monotonic(), 0))
            written.append(time.monotonic())
            os.write(pipe.fileno(), frame)


def drain(pipe: IO[bytes], frame_bytes: int, read: list[float]) -> None:
    """Notes when each frame was complete."""
    with open(os.dup(pipe.fileno()), "rb") as stream:
        frame = bytearray(frame_bytes)
        while stream.readinto(frame):
            read.append(time.monotonic())


@dataclass
class Cost:
    processor_ms: float  # for each frame
    delay_ms: float  # it is NaN where frames cannot be paired
    rate: float


def median_cost(costs: list[Cost]) -> Cost:
    return Cost(statistics.median(cost.processor_ms for cost in costs),
                statistics.median(cost.delay_ms for cost in costs),
                statistics.median(cost.rate for cost in costs))


class Session:
    """Feeds the first of some processes, which may be joined by pipes, until they end."""

    def __init__(self, processes: list[Process], frames: list[bytes]) -> None:
        self.processes = processes
        self.written: list[float] = []
        self.read: list[float] = []
        threading.Thread(target=feed, args=(widen(processes[0].stdin), frames, self.written),
                         daemon=True).start()

    def read_from(self, pipe: IO[bytes] | None, frame_bytes: int) -> None:
        threading.Thread(target=drain, args=(widen(pipe), frame_bytes, self.read),
                         daemon=True).start()

    def measure(self, seconds: float, done: list[float]) -> Cost:
        """`done` grows by one for each frame that gets through."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while len(done) < WARM_UP_FRAMES or time.monotonic() < done[0] + 1:
            if time.monotonic() > deadline or any(p.poll() is not None for p in self.processes):
                return Cost(math.nan, math.nan, 0)
            time.sleep(0.05)
        first, used = len(done), sum(map(processor_seconds, self.processes))
        time.sleep(seconds)
        last, used = len(done), sum(map(processor_seconds, self.processes)) - used
        delays = [end - start for start, end in zip(self.written[first:], self.read[first:last])]
        return Cost(1e3 * used / max(last - first, 1),
                    1e3 * statistics.median(delays) if delays else math.nan,
                    (last - first) / seconds)
