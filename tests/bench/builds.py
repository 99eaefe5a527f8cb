"""What a filter's first build costs, with the drivers' caches empty.

First the time from start to exit on one small frame. Then, in a window at 30 frames a second, the
longest pause between frames while keys ask for filters that have to be built.
"""

import os
import subprocess
import sys
import time

from stage import PROGRAM, display, read_column, scratch_folder

FILTERS = [f"median={size}" for size in (3, 5, 7, 9, 11, 13, 15, 17)] + [
    f"gaussian={size}" for size in (3, 9, 15, 31, 33, 49, 255)]


def cold(folder: object) -> dict[str, str]:
    return {**os.environ, "POCL_CACHE_DIR": f"{folder}/pocl", "CUDA_CACHE_PATH": f"{folder}/cuda"}


def time_first_runs(filters: list[str]) -> None:
    print(f"{'seconds':14}{'first run':>10}{'next run':>10}{'build':>10}")
    for chain in filters:
        command = (PROGRAM, "-i", "demo", "--size", "64x64", "--frames", "1", "--no-window",
                   "-f", chain)
        with scratch_folder() as folder:
            times = []
            for _ in range(2):
                start = time.perf_counter()
                subprocess.run(command, env=cold(folder), check=True)
                times.append(time.perf_counter() - start)
        print(f"{chain:14}{times[0]:10.2f}{times[1]:10.2f}{times[0] - times[1]:10.2f}", flush=True)


def time_pauses() -> None:
    with display(), scratch_folder() as folder:
        command = (PROGRAM, "-i", "demo", "--size", "640x480", "--duration", "14",
                   "--stats", str(folder / "stats.csv"))
        with subprocess.Popen(command, env=cold(folder), stdout=subprocess.DEVNULL):
            subprocess.run("xdotool search --sync --onlyvisible --name ^camfilter windowfocus "
                           "sleep 1 key 9 sleep 3 key plus plus plus".split(), check=True)
        times = [float(text) for text in read_column(folder / "stats.csv", "time_s")]
        filters = dict.fromkeys(read_column(folder / "stats.csv", "filter"))
    pause, start = max((later - earlier, earlier) for earlier, later in zip(times, times[1:]))
    print(f"\nlongest time between frames: {pause * 1e3:.0f} ms, at {start:.1f} s, through",
          ", ".join(filters))


if __name__ == "__main__":
    time_first_runs(sys.argv[1:] or FILTERS)
    time_pauses()
