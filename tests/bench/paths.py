"""Times whole runs from a source through a filter to an output, beside ffmpeg and an OpenCV script.

Prints a Markdown table of milliseconds from start to exit, as medians of runs that take turns. A
live path keeps the pace of its source, so its row has processor time instead.
"""

import argparse
import contextlib
import itertools
import math
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from footage import CLIP, Footage, network_camera
from path_commands import FILTERS, FOLDERS, OUTPUTS, PICTURES, SOURCES, Job
from stage import display, scratch_folder

# The frames of a conversion; the frames of a live run, and their rate.
SIZES = {"320x240": (300, 45, 30), "1920x1080": (30, 15, 10), "7680x4320": (3, 3, 1)}
ENOUGH_SECONDS = 1.5  # a program that has had this much of a row gets no further turn

Cell = tuple[str, str, str]


def usual_cells(size: str) -> Iterator[Cell]:
    """Each source, filter and output with fixed partners, and then common jobs."""
    small = size == "320x240"
    yield from ((source, "gaussian", "raw") for source in SOURCES if source not in PICTURES)
    yield from ((source, name, source) for source in ("raw", "y4m") for name in FILTERS
                if (source, name) != ("raw", "gaussian"))
    yield from (("y4m", "gaussian", output) for output in OUTPUTS if output not in ("raw", "y4m"))
    yield from (("mp4", name, "mp4") for name in ("none", "median"))
    yield from ((source, "median", "folder") for source in FOLDERS)
    yield ("jpgs", "resize", "npy")
    yield from ((kind, "median", "picture") for kind in (PICTURES if small else PICTURES[:2]))


def is_live(cell: Cell) -> bool:
    return cell[0] in ("gst", "http") or cell[2] == "window"


def footage_for(cell: Cell, size: str, clip: Path) -> Footage:
    frames, live_frames, rate = SIZES[size]
    width, height = map(int, size.split("x"))
    if cell[0] in PICTURES or cell[2] == "picture":
        return Footage(clip, width, height, 1, 30)
    return Footage(clip, width, height, *((live_frames, rate) if is_live(cell) else (frames, 30)))


def run_once(command: list[str], piped_file: str | None) -> tuple[float, float, int]:
    """Seconds by the clock and on processors, and the bytes on standard output."""
    shutil.rmtree("out", ignore_errors=True)
    os.mkdir("out")
    with (subprocess.Popen(["cat", piped_file or os.devnull], stdout=subprocess.PIPE) as feeder,
          subprocess.Popen(["wc", "-c"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as counter):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=feeder.stdout, stdout=counter.stdin)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if status != 0:
            sys.exit(f"failed: {' '.join(command)}")
        return seconds, usage.ru_utime + usage.ru_stime, int(counter.communicate()[0])


def race(job: Job, live: bool, runs: int) -> list[float]:
    """Milliseconds for each program, or infinity where it cannot do the job."""
    commands = (job.camfilter(), job.ffmpeg() if shutil.which("ffmpeg") else None, job.opencv())
    times: list[list[float]] = [[], [], []]
    spent = [0.0] * 3
    for turn, (index, command) in itertools.product(range(runs), enumerate(commands)):
        if not command or spent[index] >= ENOUGH_SECONDS:
            continue
        seconds, processor_seconds, piped_bytes = run_once(command, job.piped_file())
        # What a live run has dropped does not count as done.
        done = job.frames_written(piped_bytes) / job.footage.frames if turn == 0 or live else 1
        if done != 1 and not live:
            sys.exit(f"{done:.0%} of the pixels came from: {' '.join(command)}")
        times[index].append(processor_seconds / min(done, 1) if live else seconds)
        spent[index] += seconds
    return [1e3 * statistics.median(each) if each else math.inf for each in times]


def time_cell(cell: Cell, footage: Footage, runs: int) -> list[float]:
    with contextlib.ExitStack() as stack:
        url = stack.enter_context(network_camera(footage)) if cell[0] == "http" else ""
        if cell[2] == "window":
            stack.enter_context(display())
        return race(Job(footage, *cell, url), is_live(cell), runs)


def warm_up(cell: Cell, clip: Path) -> None:
    """Has the cell's kernels built, which they are once for all sizes."""
    source, name, output = cell
    job = Job(Footage(clip, 64, 48, 2, 30), "mjpeg" if source == "http" else source, name,
              "raw" if output == "window" else output, "")
    run_once(job.camfilter(), job.piped_file())


def format_times(times: list[float]) -> str:
    """Ours, the peers', and the lead over the faster of them."""
    lead = min(times[1:]) / times[0]
    told = "" if math.isinf(lead) else f"{lead:.1f}×" if lead >= 0.95 else f"**{lead:.1f}×**"
    return " / ".join("–" if math.isinf(ms) else f"{ms:.0f}" for ms in times) + f" {told}".rstrip()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, choices in (("size", SIZES), ("source", SOURCES), ("filter", FILTERS),
                          ("output", OUTPUTS)):
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=list(choices))
    parser.add_argument("--all", action="store_true",
                        help="every combination of those, and not just the usual ones")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--clip", type=Path, default=CLIP, help="the footage")
    parser.add_argument("--keep", type=Path, help="a folder in which inputs stay for the next run")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    clip = options.clip.resolve(strict=True)
    chosen = list(itertools.product(options.source, options.filter, options.output))
    cells = {size: chosen if options.all else [cell for cell in usual_cells(size) if cell in chosen]
             for size in options.size}
    print("camfilter / ffmpeg / OpenCV\n\n| Source | Filter | Output |", " | ".join(cells), "|")
    print("|---" * (3 + len(cells)) + "|")
    with scratch_folder() as folder:
        os.chdir(options.keep or folder)
        for cell in dict.fromkeys(itertools.chain(*cells.values())):
            warm_up(cell, clip)
            results = (format_times(time_cell(cell, footage_for(cell, size, clip), options.runs))
                       if cell in cells[size] else "" for size in cells)
            print("|", " | ".join(cell) + " (live)" * is_live(cell), "|", " | ".join(results), "|",
                  flush=True)


if __name__ == "__main__":
    main()
