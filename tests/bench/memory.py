"""Resident memory over 10,000 frames of 1080p, median 5x5, in the window and through pipes.

What the drivers and libraries take is the same run on a frame of 16x16.
"""

import os
import re
import subprocess
from pathlib import Path

from stage import PROGRAM, display

FRAMES = 10_000
WAYS = {"window": (), "pipe": ("-o", "-", "--output-format", "bgra")}


def resident_megabytes(way: str, width: int, height: int, marks: list[int]) -> list[float]:
    """After each of these numbers of frames has been written."""
    command = (PROGRAM, "-i", "-", "--input-format", "bgra", "--size", f"{width}x{height}",
               "-f", "median=5", *WAYS[way])
    frame, readings = os.urandom(width * height * 4), []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        for number in range(1, marks[-1] + 1):
            process.stdin.write(frame)
            if number in marks:
                status = Path(f"/proc/{process.pid}/status").read_text()
                readings.append(int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6)
    return readings


def main() -> None:
    marks = [FRAMES // 10, FRAMES // 2, FRAMES]
    print(f"{'MB':8}{'16x16':>8}", *(f"{mark:>8}" for mark in marks), f"{'ours':>8}")
    with display():
        for way in WAYS:
            resident_megabytes(way, 1920, 1080, [1000])  # compiling would swell the process
            (base,) = resident_megabytes(way, 16, 16, [30 * FRAMES])
            sizes = resident_megabytes(way, 1920, 1080, marks)
            print(f"{way:8}{base:8.1f}", *(f"{size:8.1f}" for size in sizes),
                  f"{max(sizes) - base:8.1f}", flush=True)


if __name__ == "__main__":
    main()
