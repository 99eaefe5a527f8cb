"""What the window costs: the time to the first frame, the load at rest, and each frame's way.

With `unswapped.so` preloaded, a frame ends once OpenGL has finished drawing it, and is not swapped.
That leaves out what a virtual display adds by copying each frame back from a GPU.
"""

import contextlib
import os
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from stage import PROGRAM, display, read_column, scratch_folder

STARTS, SETTLING_SECONDS, SECONDS = 9, 4, 5
UNSWAPPED = {"LD_PRELOAD": str(Path(PROGRAM).with_name("unswapped.so"))}


@contextlib.contextmanager
def running(*arguments: str, **setting: str) -> "Iterator[subprocess.Popen[bytes]]":
    with subprocess.Popen((PROGRAM, "-q", *arguments), env={**os.environ, **setting},
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.kill()


def first_frame_ms(chain: str) -> float:
    """A frame's latency line is printed once it has been swapped."""
    start = time.monotonic()
    with running("-i", "demo", "-f", chain, "--print-latency") as process:
        assert process.stdout
        process.stdout.readline()
        return (time.monotonic() - start) * 1e3


def load_of(process: "subprocess.Popen[bytes]") -> float:
    """In percent of a core, of all its threads."""
    def used() -> float:
        return time.clock_gettime(~process.pid << 3 | 2)

    before = used()
    time.sleep(SECONDS)
    if process.poll() is not None:
        sys.exit("camfilter ended before its load was measured")
    return (used() - before) / SECONDS * 100


def print_rest() -> None:
    with running("-i", "demo", "-f", "median=5") as process:
        time.sleep(SETTLING_SECONDS)
        subprocess.run(("xdotool", "search", "--name", "^camfilter", "key", "space"), check=True,
                       capture_output=True)
        print(f"paused: {load_of(process):.2f}% of a core")
    for what, source in (("a pipe", "- --input-format bgra --size 1280x720"),
                         ("a camera", "no-such-camera --wait")):
        with running("-i", *source.split()) as process:
            time.sleep(SETTLING_SECONDS)
            print(f"waiting for {what}: {load_of(process):.2f}% of a core")


def feed(process: "subprocess.Popen[bytes]", frame_bytes: int, rate: int) -> None:
    assert process.stdin
    frame = np.random.default_rng(0).bytes(frame_bytes)
    with contextlib.suppress(BrokenPipeError):
        while process.returncode is None:
            time.sleep(-time.monotonic() % (1 / rate))
            os.write(process.stdin.fileno(), frame)


def print_flow(stats: Path, form: str, width: int, height: int, rate: int, swapped: bool) -> None:
    source = ("demo",) if form == "demo" else ("-", "--input-format", form)
    pixel_bytes = {"bgra": 4, "yuyv": 2, "nv12": 1.5}.get(form, 0)
    with running("-i", *source, "--size", f"{width}x{height}", "--fps", str(rate), "-f", "median=5",
                 "--stats", str(stats), "-y", **({} if swapped else UNSWAPPED)) as process:
        feeder = threading.Thread(target=feed,
                                  args=(process, int(width * height * pixel_bytes), rate))
        feeder.start()
        time.sleep(SETTLING_SECONDS)
        before = len(read_column(stats, "frame"))
        load = load_of(process)
        process.terminate()
        process.wait()
        feeder.join()
    times, decode, draw, total = (np.array(read_column(stats, name)[before:], float)
                                  for name in ("time_s", "decode_ms", "draw_ms", "total_ms"))
    median, worst = np.percentile((total - decode)[draw > 0], (50, 99))
    print(f"{f'{width}x{height} {form} at {rate}':24}{'swapped' if swapped else 'drawn':8}"
          f"{np.median(decode):8.2f}{median:8.2f}{worst:8.2f}"
          f"{np.count_nonzero(draw[1:]) / (times[-1] - times[0]):7.1f}{load:7.1f}%", flush=True)


def main() -> None:
    with scratch_folder() as folder, display():
        with running("-i", "demo", "-f", "median=5", "--duration", "15") as process:
            process.wait()  # fills the caches, also with the keys' filters
        for chain in ("none", "median=5"):
            times = [first_frame_ms(chain) for _ in range(STARTS)]
            print(f"first frame of the demo, {chain}: {statistics.median(times):.0f} ms")
        if "flow" not in sys.argv:
            print_rest()
        print(f"{'median 5, in ms':24}{'until':8}{'decode':>8}{'p50':>8}{'p99':>8}{'fps':>7}"
              f"{'a core':>8}")
        for form, width, height, rate in (
            ("yuyv", 1920, 1080, 30), ("bgra", 1920, 1080, 30), ("demo", 1920, 1080, 30),
            ("nv12", 3840, 2160, 60), ("bgra", 3840, 2160, 60),
        ):
            for swapped in (False, True):
                print_flow(folder / "stats.csv", form, width, height, rate, swapped)


if __name__ == "__main__":
    main()
