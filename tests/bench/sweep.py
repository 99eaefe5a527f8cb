"""What a dragged slider costs, with the drivers' caches empty.

A value is set 30 times a second for three seconds, on the demo at 1280x720 and 30 frames a second,
and then left alone while its special program is built. Frames are timed as their rows of --stats
arrive. Arguments go to camfilter.
"""

import csv
import itertools
import json
import os
import socket
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path

from stage import PROGRAM, scratch_folder

RATE, STEPS, REST_SECONDS = 30, 90, 4
PIXELATE = Path(__file__).parents[2] / "assets/pixelate.cl"

SWEEPS: tuple[tuple[str, str, Callable[[int], object]], ...] = (
    ("gaussian=sigma=1", "gaussian.sigma", lambda step: round(1.1 + step / 10, 1)),
    ("gaussian=5", "gaussian.size", lambda step: 7 + 2 * step),
    ("sharpen", "sharpen.sigma", lambda step: round(1.1 + step / 20, 2)),
    ("bilateral=3", "bilateral.size", lambda step: 5 + 2 * (step % 4)),
    ("denoise,gamma", "gamma.value", lambda step: round(0.5 + step / 100, 2)),
    ("resize=1280x720", "resize.size", lambda step: f"{1278 - 4 * step}x{718 - 2 * step}"),
    (f"kernel={PIXELATE}", "kernel.size", lambda step: 17 + step),
)


def collect(lines: Iterable[str], rows: list[tuple[float, str]]) -> None:
    for row in csv.DictReader(line for line in lines if not line.startswith("Filter:")):
        rows.append((time.monotonic(), row["filter"]))


def drag(path: Path, name: str, value: Callable[[int], object]) -> list[tuple[float, str]]:
    """When each value was sent, and the chain that it made."""
    sent = []
    with socket.socket(socket.AF_UNIX) as client:
        client.connect(str(path))
        replies = client.makefile()
        start = time.monotonic()
        for step in range(STEPS):
            time.sleep(max(start + step / RATE - time.monotonic(), 0))
            now = time.monotonic()
            request = json.dumps({"command": ["set", f"{name}={value(step)}"]})
            client.sendall(request.encode() + b"\n")
            sent.append((now, json.loads(replies.readline())["message"]))
    return sent


def time_sending(path: Path, *words: str) -> float:
    start = time.monotonic()
    subprocess.run([PROGRAM, "-q", "--socket", str(path), "--send", *words], check=True)
    return (time.monotonic() - start) * 1e3


def measure(chain: str, name: str, value: Callable[[int], object]) -> None:
    rows: list[tuple[float, str]] = []
    with scratch_folder() as folder:
        cold = {**os.environ, "DISPLAY": "", "XDG_CACHE_HOME": str(folder),
                "POCL_CACHE_DIR": f"{folder}/pocl", "CUDA_CACHE_PATH": f"{folder}/cuda"}
        command = [PROGRAM, "-q", "--no-config", "-i", "demo", "-f", chain, "--stats", "-",
                   "--socket", f"{folder}/s", *sys.argv[1:]]
        with subprocess.Popen(command, env=cold, stdout=subprocess.PIPE, text=True) as process:
            reader = threading.Thread(target=collect, args=(process.stdout, rows))
            reader.start()
            while len(rows) < 3 and process.poll() is None:
                time.sleep(0.01)
            sent = drag(folder / "s", name, value)
            time.sleep(REST_SECONDS)
            times = [when for when, _ in rows[2:]]
            time_sending(folder / "s", "toggle", "denoise")
            sending = [time_sending(folder / "s", "toggle", "denoise") for _ in range(20)]
            process.terminate()
            reader.join()
    # A value has acted once a frame shows it, or one that was sent after it.
    waits = []
    for step, (start, _) in enumerate(sent):
        chains = {chain for _, chain in sent[step:step + 3]}
        waits.append(min((when for when, shown in rows if when > start and shown in chains),
                         default=float("inf")) - start)
    gap = max(later - earlier for earlier, later in itertools.pairwise(times))
    print(f"{name:16}{statistics.median(waits) * 1e3:12.0f}{max(waits) * 1e3:8.0f}{gap * 1e3:14.0f}"
          f"{statistics.median(sending):18.1f}", flush=True)


if __name__ == "__main__":
    print(f"{'ms':16}{'to a frame':>12}{'at most':>8}{'longest gap':>14}{'--send toggle':>18}")
    for sweep in SWEEPS:
        measure(*sweep)
