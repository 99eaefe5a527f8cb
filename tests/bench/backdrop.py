"""`background` and `chromakey` beside lean OpenCV pipelines and ffmpeg, in ms for each frame.

    backdrop.py CLIP [WxH...]

CLIP shows a person. For `chromakey`, its room is replaced by a green screen first. The filters
are timed alone, and then in whole runs on Y4M, through pipes and from file to file.
"""

import functools
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from person_networks import SIDE, Xnnpack
from stage import PROGRAM, read_column, scratch_folder

FRAMES, WARM_UP = 60, 10
GREEN = "0x32b446"
FFMPEG = "ffmpeg -v error -y"
FFMPEG_KEY = f"[0]chromakey={GREEN}:0.1:0.05,despill[person];[1][person]overlay=shortest=1"


def run(words: str, folder: Path) -> float:
    """Runs a shell command, and gives its seconds."""
    start = time.perf_counter()
    subprocess.run(words, shell=True, cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def median_ms(work: Callable[[Any], object], frames: list[Any]) -> float:
    times = []
    for frame in frames:
        start = time.perf_counter()
        work(frame)
        times.append((time.perf_counter() - start) * 1e3)
    return statistics.median(times[WARM_UP:])


class Lean:
    """OpenCV on three channels, into buffers that are kept. XNNPACK runs the network."""

    def __init__(self, picture: Any, threads: int) -> None:
        self.picture, self.size = picture, picture.shape[1::-1]
        self.result, self.blurred, self.three = (np.empty_like(picture) for _ in range(3))
        self.mask, self.plane = (np.empty(picture.shape[:2], np.uint8) for _ in range(2))
        self.planes = [self.mask.copy() for _ in range(3)]
        self.weights = [np.empty(picture.shape[:2], np.float32) for _ in range(2)]
        self.network = Xnnpack(threads)

    def blend(self, frame: Any, behind: Any) -> None:
        small = cv2.cvtColor(cv2.resize(frame, (SIDE, SIDE)), cv2.COLOR_BGR2RGB)
        np.multiply(small, np.float32(1 / 255), out=self.network.picture)
        self.network.run()
        cv2.resize(self.network.result, self.size, self.weights[0])
        cv2.subtract(1.0, self.weights[0], self.weights[1])
        cv2.blendLinear(frame, behind, *self.weights, self.result)

    def blur(self, frame: Any) -> None:
        small = cv2.resize(frame, None, fx=1 / 8, fy=1 / 8)
        small = cv2.GaussianBlur(small, (0, 0), 0.03 * small.shape[0])
        self.blend(frame, cv2.resize(small, self.size, self.blurred))

    def replace(self, frame: Any) -> None:
        self.blend(frame, self.picture)

    def key(self, frame: Any) -> None:
        """A hard edge, and green held to the greater of red and blue."""
        cv2.inRange(cv2.cvtColor(frame, cv2.COLOR_BGR2HSV, self.three), (45, 80, 40),
                    (85, 255, 255), self.mask)
        blue, green, red = cv2.split(frame, self.planes)
        cv2.min(green, cv2.max(blue, red, self.plane), green)
        cv2.copyTo(self.picture, self.mask, cv2.merge(self.planes, self.result))


def read_frames(path: Path) -> list[Any]:
    video = cv2.VideoCapture(str(path))
    return [video.read()[1] for _ in range(FRAMES)]


def time_filters(folder: Path, size: str) -> None:
    picture = cv2.imread(str(folder / "wall.png"))
    # XNNPACK's idle threads spin, so one may be quicker than all.
    leans = [Lean(picture, threads) for threads in {1, len(os.sched_getaffinity(0))}]
    for chain, clip, peer in (("background", "room.y4m", Lean.blur),
                              ("background=wall.png", "room.y4m", Lean.replace),
                              ("chromakey=behind=wall.png", "screen.y4m", Lean.key)):
        run(f"'{PROGRAM}' -i {clip} -f {chain} -o - --stats stats.csv -y", folder)
        times = read_column(folder / "stats.csv", "filter_ms")[WARM_UP:]
        ours = statistics.median(map(float, times))
        frames = read_frames(folder / clip)
        theirs = min(median_ms(functools.partial(peer, lean), frames) for lean in leans)
        print(f"{size:11}{chain:27}{ours:8.2f}   OpenCV{theirs:8.2f}{theirs / ours:8.1f}x",
              flush=True)


def time_runs(folder: Path, size: str) -> None:
    commands = {
        "none": f"'{PROGRAM}' -y -i {{}} -o {{}}",
        "background": f"'{PROGRAM}' -y -i {{}} -f background -o {{}}",
        "background=wall.mp4": f"'{PROGRAM}' -y -i {{}} -f background=wall.mp4 -o {{}}",
        "chromakey=behind=wall.png": f"'{PROGRAM}' -y -i {{}} -f chromakey=behind=wall.png -o {{}}",
        "ffmpeg's key": f"{FFMPEG} -i {{}} -stream_loop -1 -i wall.y4m -filter_complex "
                        f"'{FFMPEG_KEY}' -f yuv4mpegpipe {{}}",
    }
    for name, command in commands.items():
        clip = "screen.y4m" if "key" in name else "room.y4m"
        piped = run(f"cat {clip} | {command.format('-', '-')} | cat", folder)
        filed = run(command.format(clip, "out.y4m"), folder)
        print(f"{size:11}{name:27}{piped * 1e3 / FRAMES:8.2f} piped{filed * 1e3 / FRAMES:8.2f} "
              "from a file, with the start", flush=True)


def main(clip: Path, sizes: list[str]) -> None:
    for size in sizes:
        with scratch_folder() as folder:
            (folder / "clip").symlink_to(clip.resolve())
            run(f"{FFMPEG} -stream_loop -1 -i clip -frames:v {FRAMES} -s {size} -pix_fmt yuv420p "
                f"room.y4m && '{PROGRAM}' -i room.y4m -f background={GREEN} -o screen.y4m && "
                f"{FFMPEG} -f lavfi -i testsrc2=s={size}:r=30:d=1 -preset veryfast wall.mp4 "
                "-frames:v 1 wall.png -frames:v 1 wall.y4m", folder)
            time_filters(folder, size)
            time_runs(folder, size)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2:] or ["1280x720", "1920x1080"])
