"""Resident memory over 10,000 frames of 1080p, median 5x5, in the window and through pipes.

What the drivers and libraries take is the same run on a frame of 16x16. Then the peak
of converting a short clip, and one ten times as long.
"""

import contextlib
import os
import re
import subprocess
from pathlib import Path

from footage import CLIP, Footage
from stage import PROGRAM, display, scratch_folder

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


def peak_megabytes(footage: Footage, form: str) -> float:
    """By GNU time, since a child of Python starts with Python's own peak."""
    subprocess.run(["time", "-f", "%M", "-o", "peak", PROGRAM, "-i", footage.file(form),
                    "-f", "median=5", "-y", "-o", f"out.{form}"], check=True)
    return int(Path("peak").read_text()) * 1024 / 1e6


def print_conversions() -> None:
    with scratch_folder() as folder, contextlib.chdir(folder):
        for width, height, frames, form in ((1920, 1080, 30, "y4m"), (1280, 720, 100, "mp4")):
            _, short, long = (peak_megabytes(Footage(CLIP, width, height, count, 30), form)
                              for count in (frames, frames, 10 * frames))
            print(f"{form} {width}x{height}: {short:.0f} MB for {frames} frames, "
                  f"{long:.0f} MB for {10 * frames}", flush=True)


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
    print_conversions()


if __name__ == "__main__":
    main()
