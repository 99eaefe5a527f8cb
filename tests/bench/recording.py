"""Capture-to-screen delay of the demo with median 5x5, in turns with and without recording."""

import csv
import os
import statistics
import subprocess
import time
from pathlib import Path

from stage import PROGRAM, display, scratch_folder

TURNS, SECONDS = 4, 2.5


def measure(size: str, folder: Path) -> None:
    stats = folder / f"{size}.csv"
    command = (PROGRAM, "-i", "demo", "--size", size, "-f", "median=5", "--no-overlay", "-q",
               "--stats", str(stats))
    turns: list[list[dict[str, str]]] = [[], []]
    with subprocess.Popen(command, env={**os.environ, "XDG_VIDEOS_DIR": str(folder)}) as process:
        time.sleep(2 * SECONDS)  # for the keys' filters to be built
        for turn in range(TURNS):
            before = stats.read_text().count("\n") - 1
            time.sleep(SECONDS)
            turns[turn % 2] += list(csv.DictReader(stats.read_text().splitlines()))[before:-1]
            subprocess.run(("xdotool", "search", "--name", "^camfilter", "key", "r"), check=True,
                           capture_output=True)
        process.terminate()
    if len(list(folder.glob("*.mp4"))) != TURNS // 2:
        raise SystemExit("the key did not start a recording")
    for name, rows in zip(("watching", "recording"), turns):
        delays = statistics.quantiles((float(row["total_ms"]) for row in rows), n=20)
        print(f"{size:10}{name:10} p50 {delays[9]:5.1f} ms  p95 {delays[18]:5.1f} ms  "
              f"{sum(int(row['dropped']) for row in rows)} dropped of {len(rows)}", flush=True)


def main() -> None:
    with display():
        for size in ("640x480", "1280x720", "1920x1080"):
            with scratch_folder() as folder:
                measure(size, folder)


if __name__ == "__main__":
    main()
