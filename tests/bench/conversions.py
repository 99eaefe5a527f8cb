"""Times whole conversions, from start to exit, beside ffmpeg and a Python loop over OpenCV.

Each result is checked before it is timed. Times are medians of runs that take turns.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import cv2

from stage import PROGRAM, scratch_folder

HERE = Path(__file__).resolve().parent
SAMPLES = Path("/usr/share/doc/opencv-doc/examples/data")
PHOTOGRAPHS = ("aloeL", "leuvenA", "building", "baboon", "fruits", "home", "starry_night", "aero1")
FFMPEG = ("ffmpeg", "-v", "error", "-nostdin")


@dataclass
class Race:
    """Both commands write `output`, of which `fingerprint` must give the same."""

    name: str
    source: Callable[[], str]
    output: str
    chain: str
    peer: str
    peer_command: Callable[[str, str], list[str]]
    fingerprint: Callable[[str], object]


@cache
def clip(size: str, frames: int, kind: str) -> str:
    """Real footage, with a sensor's noise. An MP4 has sound."""
    name = f"{size}-{frames}.{kind}"
    words = (f"-f lavfi -i sine=d={frames / 30} -preset ultrafast " if kind == "mp4" else "") + (
        f"-vf setpts=N/30/TB,scale={size},noise=alls=8:allf=t -r 30 -frames:v {frames} "
        f"-pix_fmt yuv420p {name}")
    subprocess.run([*FFMPEG, "-stream_loop", "-1", "-i", SAMPLES / "vtest.avi", *words.split()],
                   check=True)
    return name


@cache
def photographs(size: str, count: int, kind: str) -> str:
    folder = Path(f"{size}-{count}-{kind}")
    folder.mkdir()
    for number in range(count):
        picture = cv2.imread(str(SAMPLES / f"{PHOTOGRAPHS[number % len(PHOTOGRAPHS)]}.jpg"))
        cv2.imwrite(str(folder / f"{number}.{kind}"),
                    cv2.resize(picture, [int(side) for side in size.split("x")]))
    return str(folder)


def ffmpeg_command(filters: str, source: str, output: str) -> list[str]:
    """With the encoder settings that camfilter uses."""
    encoding = "-crf 18 -preset veryfast -c:a copy" if output.endswith(".mp4") else ""
    return [*FFMPEG, "-i", source, "-vf", filters, "-pix_fmt", "yuv420p", *encoding.split(), output]


def opencv_command(source: str, output: str) -> list[str]:
    return [sys.executable, "-B", str(HERE / "opencv_loop.py"), "7", source, output]


def streams_of(video: str) -> bytes:
    """ffmpeg's filters are not OpenCV's to the byte, so only the amount of work is compared."""
    entries = "stream=codec_name,width,height,pix_fmt,nb_read_packets"
    return subprocess.check_output(
        ["ffprobe", "-v", "error", "-count_packets", "-show_entries", entries, video])


def pixels_of(folder: str) -> dict[str, int]:
    return {path.name: hash(cv2.imread(str(path)).tobytes()) for path in Path(folder).iterdir()}


def races() -> Iterator[Race]:
    def video(size: str, frames: int, kind: str, chain: str, filters: str) -> Race:
        return Race(f"{kind} {size} x{frames}", partial(clip, size, frames, kind), f"out.{kind}",
                    chain, f"ffmpeg {filters}", partial(ffmpeg_command, filters), streams_of)

    for size, frames in (("1920x1080", 120), ("320x240", 30), ("320x240", 900)):
        yield video(size, frames, "y4m", "median=5", "median=radius=2")
        for sigma in (1, 2, 3) if size == "1920x1080" else (2,):
            for form in ("format=gbrap,", ""):
                yield video(size, frames, "y4m", f"gaussian=sigma={sigma}",
                            f"{form}gblur=sigma={sigma}")
    yield video("1920x1080", 60, "mp4", "median=5", "median=radius=2")
    yield video("1920x1080", 60, "mp4", "gaussian=sigma=2", "format=gbrap,gblur=sigma=2")
    for size, count, kind in (("4000x3000", 4, "jpg"), ("1920x1080", 16, "jpg"),
                              ("1920x1080", 16, "png"), ("640x480", 64, "jpg"),
                              ("320x240", 1, "jpg"), ("320x240", 1, "png")):
        yield Race(f"{kind} {size} x{count}", partial(photographs, size, count, kind), "out/",
                   "median=7", "OpenCV loop", opencv_command, pixels_of)


def measure(command: list[str], output: str) -> float:
    shutil.rmtree("out", ignore_errors=True)
    Path(output).unlink(missing_ok=True)
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def run_race(race: Race, runs: int) -> None:
    ours = [PROGRAM, "-i", race.source(), "-f", race.chain, "-o", race.output]
    commands = (ours, race.peer_command(race.source(), race.output))
    measure(ours, race.output)  # warms the caches
    expected = race.fingerprint(race.output)
    times: list[list[float]] = [[], []]
    for run in range(runs):
        for command, seconds in zip(commands, times):
            seconds.append(measure(command, race.output))
        if run == 0 and race.fingerprint(race.output) != expected:
            sys.exit(f"{race.name}, {race.chain}: camfilter and {race.peer} disagree")
    own, peer = (statistics.median(seconds) for seconds in times)
    print(f"{race.name:20}{race.chain:18}{own:7.3f} s {peer:7.3f} s {peer / own:5.1f}x  "
          f"{race.peer}", flush=True)


def peak_megabytes(source: str, output: str) -> float:
    """By GNU time, since a child of Python starts with Python's own peak."""
    measure(["time", "-f", "%M", "-o", "peak", PROGRAM, "-i", source, "-f", "median=5",
             "-o", output], output)
    return int(Path("peak").read_text()) / 1024


def run_memory() -> None:
    for size, frames, kind in (("1920x1080", 30, "y4m"), ("1280x720", 100, "mp4")):
        _, short, long = (peak_megabytes(clip(size, count, kind), f"out.{kind}")
                          for count in (frames, frames, 10 * frames))
        print(f"memory, {kind} {size}: {short:.0f} MB for {frames} frames, "
              f"{long:.0f} MB for {10 * frames}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the lines that have all of these")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    with scratch_folder() as folder:
        os.chdir(folder)
        print(f"{'':38}{'camfilter':>9} {'peer':>9}")
        for race in races():
            if all(word in f"{race.name} {race.chain} {race.peer}" for word in options.words):
                run_race(race, options.runs)
        if options.words in ([], ["memory"]):
            run_memory()


if __name__ == "__main__":
    main()
