"""Times whole runs from a source through a filter to an output, beside ffmpeg and an OpenCV script.

Prints a Markdown table of milliseconds from start to exit, as medians of runs that take turns. A
live path keeps the pace of its source, so its row has processor time instead.
"""

import argparse
import contextlib
import itertools
import math
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from footage import CLIP, Footage, network_camera
from live import in_turns
from path_commands import FILTERS, FOLDERS, OUTPUTS, PICTURES, SOURCES, Job
from stage import display, scratch_folder

# The frames of a conversion; the frames of a live run, and their rate.
SIZES = {"320x240": (300, 45, 30), "1920x1080": (30, 15, 10), "7680x4320": (3, 3, 1)}
ENOUGH_SECONDS = 1.0  # a program that has had this much of a row gets no further turn
PATIENCE_SECONDS, PATIENCE_FACTOR = 4, 3  # a peer is stopped after both this and so many times ours
PATIENCE_BEFORE_OURS = 12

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


def footage_for(cell: Cell, size: str, options: argparse.Namespace) -> Footage:
    frames, live_frames, rate = SIZES[size]
    width, height = map(int, size.split("x"))
    if cell[0] in PICTURES or cell[2] == "picture":
        return Footage(options.clip, width, height, 1, 30)
    if is_live(cell):
        return Footage(options.clip, width, height, options.frames or live_frames, rate)
    return Footage(options.clip, width, height, options.frames or frames, 30)


@dataclass
class Run:
    seconds: float
    processor_seconds: float
    piped_bytes: int
    stopped: bool


def run_once(command: list[str], piped_file: str | None, patience: float = 3600) -> Run:
    shutil.rmtree("out", ignore_errors=True)
    os.mkdir("out")
    with (subprocess.Popen(["cat", piped_file or os.devnull], stdout=subprocess.PIPE) as feeder,
          subprocess.Popen(["wc", "-c"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as counter):
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=feeder.stdout, stdout=counter.stdin)
        handle = os.pidfd_open(process.pid)
        stopped = not select.select([handle], [], [], patience)[0]
        seconds = time.perf_counter() - start
        os.close(handle)
        if stopped:
            os.kill(process.pid, signal.SIGKILL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode != 0 and not stopped:
            sys.exit(f"failed: {' '.join(command)}")
        return Run(seconds, usage.ru_utime + usage.ru_stime, int(counter.communicate()[0]), stopped)


@dataclass(order=True)
class Result:
    milliseconds: float = math.inf  # where it cannot do the job
    stopped: bool = False

    def __str__(self) -> str:
        if math.isinf(self.milliseconds):
            return "–"
        return f"{'>' * self.stopped}{self.milliseconds:.0f}"


def race(job: Job, live: bool, runs: int, first: int) -> list[Result]:
    commands = (job.camfilter(), job.ffmpeg() if shutil.which("ffmpeg") else None, job.opencv())
    job.preload()
    turns: list[list[Result]] = [[], [], []]
    spent, patience = [0.0] * 3, float(PATIENCE_BEFORE_OURS)
    for index in in_turns(range(len(commands)), runs, first):
        command, turn = commands[index], len(turns[index])
        if not command or spent[index] >= ENOUGH_SECONDS:
            continue
        run = run_once(command, job.piped_file(), patience if index else 3600)
        if turn == index == 0:
            patience = max(PATIENCE_SECONDS, PATIENCE_FACTOR * run.seconds)
        checked = (turn == 0 or live) and not run.stopped
        done = job.frames_written(run.piped_bytes) / job.footage.frames if checked else 1
        if done != 1 and not live:
            sys.exit(f"{done:.1%} of the pixels came from: {' '.join(command)}")
        # A live run is charged for the frames that it has dropped.
        seconds = run.processor_seconds / min(done, 1) if live else run.seconds
        turns[index].append(Result(1e3 * seconds, run.stopped))
        spent[index] += run.seconds
    return [sorted(results)[len(results) // 2] if results else Result() for results in turns]


def time_cell(cell: Cell, footage: Footage, runs: int, first: int) -> list[Result]:
    with contextlib.ExitStack() as stack:
        url = stack.enter_context(network_camera(footage)) if cell[0] == "http" else ""
        if cell[2] == "window":
            stack.enter_context(display())
        results = race(Job(footage, *cell, url), is_live(cell), runs, first)
    return results


def warm_up(cell: Cell, clip: Path) -> None:
    """Has the cell's kernels built, which they are once for all sizes."""
    source, name, output = cell
    job = Job(Footage(clip, 64, 48, 2, 30), "mjpeg" if source == "http" else source, name,
              "raw" if output == "window" else output, "")
    run_once(job.camfilter(), job.piped_file())


def format_results(results: list[Result]) -> str:
    """Ours, the peers', and the lead over the faster of them, in bold where it is a loss."""
    best = min(results[1:])
    lead = best.milliseconds / results[0].milliseconds
    told = f"{'>' * best.stopped}{lead:.1f}×"
    ending = "" if math.isinf(lead) else f" ({told})" if lead >= 0.95 else f" (**{told}**)"
    return " / ".join(map(str, results)) + ending


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, choices in (("size", SIZES), ("source", SOURCES), ("filter", FILTERS),
                          ("output", OUTPUTS)):
        parser.add_argument(f"--{name}", nargs="+", choices=choices, default=list(choices))
    parser.add_argument("--all", action="store_true",
                        help="every combination of those, and not just the usual ones")
    parser.add_argument("--frames", type=int, help="in each clip or folder")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--clip", type=Path, default=CLIP, help="the footage")
    parser.add_argument("--keep", type=Path, help="a folder in which inputs stay for the next run")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    options.clip = options.clip.resolve(strict=True)
    chosen = list(itertools.product(options.source, options.filter, options.output))
    cells = {size: chosen if options.all else [cell for cell in usual_cells(size) if cell in chosen]
             for size in options.size}
    print("camfilter / ffmpeg / OpenCV\n\n| Source | Filter | Output |", " | ".join(cells), "|")
    print("|---" * (3 + len(cells)) + "|")
    with scratch_folder() as folder:
        os.chdir(options.keep or folder)
        for first, cell in enumerate(dict.fromkeys(itertools.chain(*cells.values()))):
            warm_up(cell, options.clip)
            results = (format_results(time_cell(cell, footage_for(cell, size, options),
                                                options.runs, first))
                       if cell in cells[size] else "" for size in cells)
            print("|", " | ".join(cell) + " (live)" * is_live(cell), "|", " | ".join(results), "|",
                  flush=True)


if __name__ == "__main__":
    main()
