"""The person network at 256x256, beside XNNPACK on the same picture, in turns."""

import ctypes
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from stage import PROGRAM

SIDE, TURNS, RUNS = 256, 10, 50
LIBRARY = Path(PROGRAM).with_name("libperson_networks.so")


def started(name: str, *arguments: object) -> Callable[[], object]:
    if not LIBRARY.exists():
        raise SystemExit("this needs the person model and libxnnpack-dev; run it by ./dev bench")
    library = ctypes.CDLL(str(LIBRARY))
    opener, runner = library[f"{name}_open"], library[f"{name}_run"]
    opener.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(opener(*arguments))
    if not handle:
        raise SystemExit(f"{name} could not load the network")
    return lambda: runner(handle)


class Xnnpack:
    """Fill `picture` with RGB from 0 to 1, call `run`, and find the probabilities in `result`."""

    def __init__(self, threads: int) -> None:
        self.picture = np.zeros((SIDE + 1, SIDE, 3), np.float32)[:SIDE]  # it reads past the end
        self.result = np.zeros((SIDE, SIDE), np.float32)
        self.run = started("xnnpack", self.picture.ctypes, self.result.ctypes, threads)


def main() -> None:
    photograph = cv2.imread("/usr/share/doc/opencv-doc/examples/data/messi5.jpg")
    pixels = cv2.cvtColor(cv2.resize(photograph, (SIDE, SIDE)), cv2.COLOR_BGR2BGRA)
    result = np.zeros((SIDE, SIDE), np.float32)
    runs = {"camfilter": started("ours", pixels.ctypes, result.ctypes, b"cpu")}
    peers = {threads: Xnnpack(threads) for threads in {1, len(os.sched_getaffinity(0))}}
    for threads, peer in peers.items():
        peer.picture[:] = pixels[:, :, 2::-1] / 255
        runs[f"XNNPACK, {threads} threads"] = peer.run

    walls: dict[str, list[float]] = {name: [] for name in runs}
    used = dict.fromkeys(runs, 0.0)
    for turn in range(TURNS):
        for name in list(runs)[::1 if turn % 2 else -1]:
            used[name] -= time.process_time()
            for _ in range(RUNS):
                start = time.perf_counter()
                runs[name]()
                walls[name].append(time.perf_counter() - start)
            used[name] += time.process_time()
    for name in runs:
        print(f"{name:22}{1000 * statistics.median(walls[name]):6.2f} ms, "
              f"{1000 * used[name] / (TURNS * RUNS):.2f} ms of processor time")
    print(f"The results differ by at most {np.abs(result - peers[1].result).max():.1g}.")


if __name__ == "__main__":
    main()
