"""Capture-to-screen delay of the demo with median 5x5, while a key turns something on and off."""

import csv
import os
import statistics
import subprocess
import time
from pathlib import Path

from stage import PROGRAM

TURNS, SECONDS = 4, 2.5


def measure(size: str, folder: Path, key: str, names: tuple[str, str]) -> str:
    """Prints a line for off and one for on, and returns the program's messages."""
    stats, log = folder / f"{size}.csv", folder / "log"
    command = (PROGRAM, "-i", "demo", "--size", size, "-f", "median=5", "--no-overlay", "-v",
               "--stats", str(stats))
    environment = {**os.environ, "XDG_VIDEOS_DIR": str(folder)}
    turns: list[list[dict[str, str]]] = [[], []]
    with log.open("w") as file, subprocess.Popen(command, env=environment, stderr=file) as process:
        time.sleep(2 * SECONDS)  # for the keys' filters to be built
        for turn in range(TURNS):
            before = stats.read_text().count("\n") - 1
            time.sleep(SECONDS)
            turns[turn % 2] += list(csv.DictReader(stats.read_text().splitlines()))[before:-1]
            subprocess.run(("xdotool", "search", "--name", "^camfilter", "key", key), check=True,
                           capture_output=True)
        process.terminate()
    for name, rows in zip(names, turns):
        delays = statistics.quantiles((float(row["total_ms"]) for row in rows), n=20)
        print(f"{size:10}{name:10} p50 {delays[9]:5.1f} ms  p95 {delays[18]:5.1f} ms  "
              f"{sum(int(row['dropped']) for row in rows)} dropped of {len(rows)}", flush=True)
    return log.read_text()
