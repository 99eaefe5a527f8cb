"""Milliseconds for `color`, `lut` and `enhance` at 1080p, beside ffmpeg and OpenCV.

ffmpeg gets the pixel format that suits each filter best, and all cores. Its time is what more
copies of the filter add to a run. The picture is still and shows nobody, so the person
analysis adds little to the time of `enhance`. Arguments go to camfilter-bench.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from stage import PROGRAM, scratch_folder

FRAMES = 10


def write_cube(path: Path, size: int, axes: int) -> None:
    axis = np.linspace(0, 1, size)
    blue, green, red = np.meshgrid(axis, axis, axis, indexing="ij") if axes == 3 else [axis] * 3
    entries = np.stack([0.9 * red**0.8 + 0.1 * green, green**1.2, 0.1 + 0.8 * blue], -1)
    np.savetxt(path, entries.reshape(-1, 3), "%.6f", header=f"LUT_{axes}D_SIZE {size}", comments="")


def time_ffmpeg(graph: str, pixels: str, copies: int) -> float:
    def run(count: int) -> float:
        source = f"testsrc2=s=1920x1080:d=0.01,format={pixels},loop={FRAMES - 1}:1"
        start = time.perf_counter()
        subprocess.run(["ffmpeg", "-v", "error", "-filter_complex", source + f",{graph}" * count,
                        "-f", "null", "-"], check=True)
        return time.perf_counter() - start

    return (min(run(1 + copies), run(1 + copies)) - min(run(1), run(1))) * 1e3 / copies / FRAMES


def time_opencv_table() -> float:
    frame = np.random.default_rng(0).integers(0, 256, (1080, 1920, 3), np.uint8)
    table, result, times = frame[:1, :256].copy(), frame.copy(), []
    for _ in range(20):
        start = time.perf_counter()
        cv2.LUT(frame, table, result)
        times.append(time.perf_counter() - start)
    return statistics.median(times) * 1e3


def main() -> None:
    with scratch_folder() as folder:
        curves, lattice = folder / "1d.cube", folder / "3d.cube"
        write_cube(curves, 1024, 1)
        write_cube(lattice, 33, 3)
        subprocess.run([str(Path(PROGRAM).with_name("camfilter-bench")), "--brief", "-f",
                        f"color=1,color=0.2:1.2:1.3,lut={curves},lut={lattice},enhance",
                        *sys.argv[1:]], check=True)
        print(f"\nOpenCV LUT, three tables    {time_opencv_table():8.3f}")
        for graph, pixels, copies in (("eq=brightness=0.1", "yuv420p", 40),
                                      ("eq=1.2:0.05:1.3", "yuv420p", 40),
                                      (f"lut1d={curves}", "gbrp", 2),
                                      (f"lut3d={lattice}", "gbrp", 2),
                                      (f"lut3d={lattice}", "gbrp16", 2)):
            name = f"ffmpeg {graph.split('=/')[0]}"
            print(f"{name:28}{time_ffmpeg(graph, pixels, copies):8.3f} in {pixels}", flush=True)


if __name__ == "__main__":
    main()
